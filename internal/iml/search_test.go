package iml_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/iml"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/seeded"
)

const walks = `
type tag = Bare | One of int | Two of int * int
type row = { id : int; name : string; tag : tag; on : bool }
type query = { k : int; text : string; mark : tag }
let rec look k = function [] -> -1 | r :: rest -> if r.id = k then String.length r.name else look k rest
let rec count k acc l = match l with r :: rest when r.id = k -> count k (acc + 1) rest | _ :: rest -> count k acc rest | [] -> acc
let rec rising k = function [] -> k | r :: rest -> if r.id = k then rising (k + 1) rest else rising k rest
let rec after k = function [] -> [] | r :: rest -> if r.id = k then rest else after k rest
let rec from k l = match l with [] -> [] | r :: rest -> if r.id = k then l else from k rest
let rec later k = function [] -> 0 | r :: rest -> if r.id = k then (fun () -> List.length rest) () else later k rest
let rec position k = function [] -> 0 | r :: rest -> if r.id = k then 0 else 1 + position k rest
let rec offset k at = function [] -> at | r :: rest -> if r.id = k then at else offset k (at + 1) rest
let rec pair k = function r :: (next :: _ as rest) -> if r.id = k then next.id else pair k rest | _ -> 0
let rec flip k = function [] -> true | r :: rest -> r.id = k || not (flip k rest)
let rec other k j = function [] -> 0 | r :: rest -> if r.id = k then 1 + other j j rest else other k j rest
let rec whole k = function { id; _ } :: rest when id <> k -> whole k rest | l -> l
let rec both k l = match k, l with _, [] -> 0 | _, r :: rest -> if r.id = k then 1 else both k rest
let rec first = function [] -> 0 | { tag = One 1; id; _ } :: _ -> id | _ :: rest -> first rest
`

func TestSearchingAConstantListIsLikeSearchingAnyOther(t *testing.T) {
	tags := rapid.SampledFrom([]string{"Bare", "One 0", "One 1", "Two (0, 1)", "Two (1, 1)"})
	names := rapid.SampledFrom([]string{"", "a", strings.Repeat("b", 300), strings.Repeat("b", 301)})
	numbers := rapid.SampledFrom([]string{"0", "1", "2", "3", "(-1)", "99999999999999999999"})
	atom := rapid.SampledFrom([]string{
		"r.id = q.k", "q.k = r.id", "r.id <> q.k", "r.id = 1", "r.id < q.k", "r.id = q.k + 1", "r.name = q.text", "r.tag = q.mark", "r.on", "r.id = r.id",
		"r = { id = q.k; name = q.text; tag = q.mark; on = true }",
		"(match r.tag with Two (_, n) when n = q.k -> true | _ -> false)",
		"(match q.mark with Two (_, n) when n = r.id -> true | _ -> false)",
		"(match r.tag, q.mark with One n, One m -> n = m | _ -> false)",
	})
	var condition func(t *rapid.T, depth int) string
	condition = func(t *rapid.T, depth int) string {
		if depth == 0 {
			return atom.Draw(t, "atom")
		}
		form := rapid.SampledFrom([]string{"(%s && %s)", "(%s && %s)", "(%s || %s)", "not (%s && %s)"}).Draw(t, "form")
		return fmt.Sprintf(form, condition(t, rapid.IntRange(0, depth-1).Draw(t, "depth")), condition(t, depth-1))
	}
	searches := []string{
		"List.exists (fun r -> #) rows", "List.for_all (fun r -> #) rows", "List.find (fun r -> #) rows", "List.filter (fun r -> #) rows",
		"List.filter_map (fun r -> if # then Some r.id else None) rows",
		"List.fold_left (fun n r -> if # then 2 * n + r.id else n) q.k rows",
		"List.fold_right (fun r n -> if # then 2 * n + r.id else n) rows q.k",
		"List.fold_left (fun n r -> if r.id = n then n + 1 else n) q.k rows",
		"List.mem { id = q.k; name = q.text; tag = q.mark; on = true } rows",
		"look q.k rows", "count q.k 0 rows", "rising q.k rows", "after q.k rows", "from q.k rows", "later q.k rows",
		"position q.k rows", "offset q.k 0 rows", "pair q.k rows", "flip q.k rows", "other q.k 1 rows", "first rows",
		"whole q.k rows", "both q.k rows",
	}
	program := load(t, walks)
	query := program.Type("query")
	seeded.Check(t, func(t *rapid.T) {
		var rows []string
		for range 16 {
			rows = append(rows, fmt.Sprintf("{ id = %s; name = %q; tag = %s; on = %t }", numbers.Draw(t, "id"), names.Draw(t, "name"), tags.Draw(t, "tag"), rapid.Bool().Draw(t, "on")))
		}
		list := compile(t, program, "["+strings.Join(rows, "; ")+"]", nil, nil)
		items := call(t, list)
		q := read(t, program, fmt.Sprintf("{ k = %s; text = %q; mark = %s }", numbers.Draw(t, "k"), names.Draw(t, "text"), tags.Draw(t, "mark")), query)
		test := condition(t, rapid.IntRange(0, 2).Draw(t, "depth"))
		for _, search := range searches {
			text := strings.ReplaceAll(search, "#", test)
			f := compile(t, program, text, []iml.Param{{Name: "q", Type: query}, {Name: "rows", Type: list.Result}}, nil)
			want := call(t, f, q, items)
			for _, given := range []eval.Value{eval.Missing, q} {
				if got, err := f.Given(given, items).Call(q, items); err != nil || !eval.Equal(got, want) {
					t.Fatalf("%s is %s (%v), but should be %s", text, eval.Show(got, f.Result), err, eval.Show(want, f.Result))
				}
			}
		}
	})
}

func TestASearchOfAConstantListSkipsOtherItems(t *testing.T) {
	const rows = `let rows = List.map (fun id -> { id; name = Int.to_string id; tag = One (id mod 2); on = true }) (0 -- 500)
let pairs = List.map (fun r -> r.id, r.name) rows
let numbered k = List.mem_assoc k pairs`
	program := load(t, walks+rows)
	defer program.Ration(0)() // a long recursion now fails
	for _, text := range []string{
		"numbered k", "List.assoc k pairs <> None", "look k rows = 3", "count k 0 rows = 1",
		"List.exists (fun r -> r.on && r.tag = One 1 && k = r.id) rows",
		"not (List.for_all (fun r -> r.id <> k || r.name = \"\") rows)",
		"List.length (List.filter (fun (j, _) -> j = k) pairs) = 1",
		"List.mem (k - 498) [" + strings.Repeat("0; ", 500) + "1]",
	} {
		f := compile(t, program, text, []iml.Param{{Name: "k", Type: types.Int}}, types.Bool)
		if found, err := f.Call(eval.Number(num.Int(499))); err != nil || !found.Bool() {
			t.Errorf("%.80s is %t (%v)", text, found.Bool(), err)
		}
	}
}

func TestAGivenItemBeforeAConstantListCopiesNoneOfIt(t *testing.T) {
	const items = 2000
	program := load(t, fmt.Sprintf("let table = 0 -- %d", items))
	f := compile(t, program, "List.mem n (k :: table)", []iml.Param{{Name: "k", Type: types.Int}, {Name: "n", Type: types.Int}}, types.Bool)
	k := eval.Number(num.Int(-1))
	allocations := testing.AllocsPerRun(3, func() {
		if found, err := f.Given(k, eval.Missing).Call(k, k); err != nil || !found.Bool() {
			t.Errorf("it is %t (%v)", found.Bool(), err)
		}
	})
	if allocations > items/2 {
		t.Errorf("%v allocations", allocations)
	}
}
