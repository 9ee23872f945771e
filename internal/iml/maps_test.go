package iml_test

import (
	"bytes"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/iml"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/seeded"
	"github.com/specloom/specloom/internal/smt"
)

// A plainSet says of each number up to some bound whether it is a member. Its last key stands for all the others.
type plainSet map[int]bool

func integer(n int) eval.Value { return eval.Number(num.Int(int64(n))) }

func (s plainSet) exceptions() []int {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(key int) bool { return s[key] == s[len(s)-1] })
}

func (s plainSet) value(t *types.Type) eval.Value {
	loose := []eval.Value{eval.Bool(s[len(s)-1])}
	for _, key := range s.exceptions() {
		loose = append(loose, integer(key), eval.Bool(s[key]))
	}
	return eval.Map(t, loose...)
}

func randomSet(random *rand.Rand, keys int) plainSet {
	s, density, others := plainSet{}, math.Pow(random.Float64(), 3), random.IntN(2) == 0
	for key := range keys + 1 {
		s[key] = others != (key < keys && random.Float64() < density)
	}
	return s
}

// The sizes lie on both sides of those at which a map changes its shape.
func TestLargeSetsAgreeWithGoMaps(t *testing.T) {
	program := load(t, "type set = int Set.t")
	set := program.Type("set")
	codec := eval.NewCodec(set)
	params := []iml.Param{{Name: "a", Type: set}, {Name: "b", Type: set}, {Name: "k", Type: types.Int}}
	member := compile(t, program, "Set.mem k a", params, types.Bool)
	operations := []struct {
		*iml.Func
		want func(inA, inB, isK bool) bool
	}{
		{compile(t, program, "Set.add k a", params, set), func(a, _, k bool) bool { return a || k }},
		{compile(t, program, "Set.remove k a", params, set), func(a, _, k bool) bool { return a && !k }},
		{compile(t, program, "Set.union a b", params, set), func(a, b, _ bool) bool { return a || b }},
		{compile(t, program, "Set.diff a b", params, set), func(a, b, _ bool) bool { return a && !b }},
		{compile(t, program, "Set.inter b a", params, set), func(a, b, _ bool) bool { return a && b }},
		{compile(t, program, "Set.complement a", params, set), func(a, _, _ bool) bool { return !a }},
	}
	seeded.Check(t, func(t *rapid.T) {
		keys := rapid.SampledFrom([]int{40, 64, 100, 400}).Draw(t, "keys")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		want := randomSet(random, keys)
		got := want.value(set)
		for range 4 {
			operation, other, k := operations[random.IntN(len(operations))], randomSet(random, keys), random.IntN(keys)
			got = call(t, operation.Func, got, other.value(set), integer(k))
			for key, in := range want {
				want[key] = operation.want(in, other[key], key == k)
			}
			var listed []int
			for key := range got.Entries() {
				listed = append(listed, key.Tag())
			}
			if k = random.IntN(keys + 1); !slices.Equal(listed, want.exceptions()) || call(t, member, got, got, integer(k)).Bool() != want[k] {
				t.Fatalf("got %s, but want the exceptions %v", eval.Show(got, set), want.exceptions())
			}
			if built := want.value(set); !eval.Equal(got, built) || !bytes.Equal(codec.Append(nil, got), codec.Append(nil, built)) {
				t.Fatalf("%s has two forms", eval.Show(got, set))
			}
		}
		checkEqual(t, "packed", codec.Read(codec.Append(nil, got), new(eval.Scratch)), got, set)
		checkRoundTrips(t, program, got, set)
	})
}

func TestAMapIsFilledAndEmptiedKeyByKey(t *testing.T) {
	program := load(t, "let fill value keys m = List.fold_left (fun m k -> Map.add (String.of_int k) (value k) m) m keys")
	text := `let full = fill (fun k -> k + 1) (0 -- 10000) (Map.const 0) in
		Map.get "777" full = 778 && Map.get "x" full = 0
		&& fill (fun _ -> 0) (20 -- 10000) full = fill (fun k -> k + 1) (List.rev (0 -- 20)) (Map.const 0)`
	if !call(t, compile(t, program, text, nil, types.Bool)).Bool() {
		t.Error("the maps differ")
	}
}

func TestTheSolverGetsALongTableAsOneConstant(t *testing.T) {
	program := load(t, `let triple = Map.of_list ~default:0 (List.map (fun k -> k, 3 * k) (0 -- 1500))
		let broken = Map.const (1 / 0)`)
	encoding, err := compile(t, program, "Map.get 1499 triple", nil, types.Int).Encoding(nil)
	if err != nil || encoding.Value.Term().ID() != smt.Int(num.Int(3*1499)).ID() {
		t.Errorf("the key is not looked up: %v", err)
	}
	if encoding, _ = compile(t, program, "Map.get 1 broken", nil, types.Int).Encoding(nil); len(encoding.Hazards) != 1 {
		t.Errorf("a division by zero gives %d warnings", len(encoding.Hazards))
	}
}

func TestALargeDefaultCountsOnce(t *testing.T) {
	program := load(t, "let fill keys = List.fold_left (fun m k -> Map.add k [ k ] m) (Map.const (0 -- 1000)) keys")
	if !call(t, compile(t, program, "fill (0 -- 4000) = fill ((2000 -- 4000) @ (0 -- 2000))", nil, types.Bool)).Bool() {
		t.Error("the maps differ")
	}
}
