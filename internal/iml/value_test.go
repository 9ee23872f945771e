package iml_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/iml"
	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/seeded"
	"github.com/specloom/specloom/internal/smt"
)

func checkRoundTrips(t tester, program *iml.Program, v eval.Value, typ *types.Type) {
	t.Helper()
	shown := eval.Show(v, typ)
	checkEqual(t, "through text", read(t, program, shown.String(), typ), v, typ)
	data, err := json.Marshal(shown)
	if err != nil {
		t.Fatalf("%s: %v", shown, err)
	}
	original := string(data)
	got, err := eval.ReadJSON(data, typ)
	switch unwritable := strings.Contains(original, `{"_":true}`); {
	case string(data) != original:
		t.Fatalf("reading %s changed it to %s", original, data)
	case (err != nil) != unwritable:
		t.Fatalf("%s: %v", data, err)
	case !unwritable:
		checkEqual(t, "through JSON", got, v, typ)
	}
}

var notHoles = regexp.MustCompile(`of_list|'_'|\{l\|.*?\|l\}`)

func TestValuesRoundTrip(t *testing.T) {
	w := newWorld(t)
	seeded.Check(t, func(t *rapid.T) {
		typ := w.drawType(t)
		v := drawValue(t, typ, rapid.Bool().Draw(t, "partial"))
		checkRoundTrips(t, w.program, v, typ)
		text := eval.Show(v, typ).String()
		if v.Complete() == strings.Contains(notHoles.ReplaceAllString(text, ""), "_") {
			t.Fatalf("%s: complete is %t", text, v.Complete())
		}
		if v.Complete() {
			checkEqual(t, "as a program", call(t, compile(t, w.program, text, nil, typ)), v, typ)
			codec := eval.NewCodec(typ)
			checkEqual(t, "packed", codec.Read(codec.Append(nil, v), nil), v, typ)
		}
	})
}

func TestEqualityHasOneMeaning(t *testing.T) {
	w := newWorld(t)
	seeded.Check(t, func(t *rapid.T) {
		typ := w.drawType(t)
		a, b := drawValue(t, typ, false), drawValue(t, typ, false)
		if rapid.Bool().Draw(t, "copy") {
			b = read(t, w.program, eval.Show(a, typ).String(), typ)
		}
		want := eval.Show(a, typ).String() == eval.Show(b, typ).String()
		for name, got := range map[string]bool{
			"Equal":        eval.Equal(a, b),
			"AppendKey":    bytes.HasPrefix(eval.AppendKey(nil, a), eval.AppendKey(nil, b)),
			"Codec":        bytes.Equal(eval.NewCodec(typ).Append(nil, a), eval.NewCodec(typ).Append(nil, b)),
			"Differences":  eval.Differences(a, b, typ) == nil,
			"encode.Equal": encode.Equal(encode.Const(a, typ), encode.Const(b, typ), typ).IsTrue(),
		} {
			if got != want {
				t.Fatalf("%s says %t for %s and %s", name, got, eval.Show(a, typ), eval.Show(b, typ))
			}
		}
	})
}

func TestLeaves(t *testing.T) {
	w := newWorld(t)
	seeded.Check(t, func(t *rapid.T) {
		typ := w.drawType(t)
		unknown, err := encode.Fresh("s", typ)
		if err != nil {
			t.Fatal(err)
		}
		v := drawValue(t, typ, false)
		variables, constants := encode.Leaves(unknown, typ), encode.Leaves(encode.Const(v, typ), typ)
		model := smt.Model{}
		for i, variable := range variables {
			if !variable.IsVar() || variable.Sort() != constants[i].Sort() {
				t.Fatalf("leaf %d is not a variable of the sort of its constant", i)
			}
			model[variable.Text()] = constants[i]
		}
		if len(model) != len(constants) {
			t.Fatalf("%d names for %d leaves", len(model), len(constants))
		}
		checkEqual(t, "assigned", encode.Decode(unknown, typ, model), v, typ)
		checkEqual(t, "rebuilt", encode.Decode(encode.FromLeaves(constants, typ), typ, nil), v, typ)
		// Constants have zeros in their unused payloads, and nothing else may stand there.
		plain := encode.UnusedAreZero(unknown, typ)
		if !model.Eval(plain).IsTrue() || encode.CountLeaves(typ) != len(variables) {
			t.Fatal("the leaves of a constant are not plain, or are miscounted")
		}
		for i, other := range encode.Leaves(encode.Const(drawValue(t, typ, false), typ), typ) {
			changed := maps.Clone(model)
			changed[variables[i].Text()] = other
			if other.ID() != constants[i].ID() && eval.Equal(encode.Decode(unknown, typ, changed), v) && changed.Eval(plain).IsTrue() {
				t.Fatalf("leaf %d is unused, but need not be zero", i)
			}
			flag := smt.Var("flag", smt.BoolSort)
			choice := slices.Clone(constants)
			choice[i] = smt.Ite(flag, other, constants[i])
			checkEqual(t, "chosen", encode.Decode(encode.FromLeaves(choice, typ), typ, smt.Model{"flag": smt.True}), encode.Decode(unknown, typ, changed), typ)
		}

		partial := drawValue(t, typ, true)
		filled := encode.Decode(encode.Fill(partial, unknown, typ), typ, model)
		if !filled.Complete() || eval.Differences(partial, filled, typ) != nil {
			t.Fatalf("%s is filled to %s", eval.Show(partial, typ), eval.Show(filled, typ))
		}
	})
}

func TestRewritingAValueIsLikeRewritingItsLeaves(t *testing.T) {
	var constructors []string
	for i := range 20 {
		constructors = append(constructors, fmt.Sprintf("C%d%s", i, []string{"", " of int", " of bool option * int list"}[i%3]))
	}
	typ := load(t, "type wide = "+strings.Join(constructors, " | ")+"\ntype t = wide * wide").Type("t")
	unknown, err := encode.Fresh("s", typ)
	if err != nil {
		t.Fatal(err)
	}
	seeded.Check(t, func(t *rapid.T) {
		rewritten := func(v eval.Value) (encode.Value, smt.ID) {
			at := smt.Substitute(encode.Leaves(unknown, typ), encode.Leaves(encode.Const(v, typ), typ))
			got := encode.Rewrite(unknown, typ, at.Apply)
			checkEqual(t, "rewritten", encode.Decode(got, typ, nil), v, typ)
			terms := encode.AppendTerms(nil, got)
			if len(terms) > 24 {
				t.Fatalf("%s has %d terms", eval.Show(v, typ), len(terms))
			}
			return got, smt.Fingerprint(terms...)
		}
		a, b := drawValue(t, typ, false), drawValue(t, typ, false)
		for _, b := range []eval.Value{b, eval.Tuple(a.Part(0), b.Part(1)), a} {
			x, xTerms := rewritten(a)
			y, yTerms := rewritten(b)
			if same := eval.Equal(a, b); encode.Equal(x, y, typ) != smt.Bool(same) || same != (xTerms == yTerms) {
				t.Fatalf("%s and %s are compared wrongly", eval.Show(a, typ), eval.Show(b, typ))
			}
		}
	})
}

func TestATableIsTurnedIntoATermOnce(t *testing.T) {
	program := load(t, "type t = (int, int) Map.t * int")
	typ, constants := program.Type("t"), encode.NewConstants()
	first := read(t, program, "Map.of_list ~default:0 (List.map (fun k -> k, 1) (0 -- 100)), 0", typ)
	tableIn := func(v eval.Value) *smt.Term { return encode.Leaves(constants.Const(v, typ), typ)[0] }
	table := tableIn(first)
	if tableIn(eval.Tuple(first.Part(0), eval.Number(num.Int(1)))) != table || table.ID() != encode.Leaves(encode.Const(first, typ), typ)[0].ID() {
		t.Error("the second state has another term for the table")
	}
	if constants.Size() != 100 {
		t.Errorf("a table of 100 entries counts as %d", constants.Size())
	}
}

func TestFillTakesFromTheSamePlace(t *testing.T) {
	program := load(t, bank)
	state := program.Type("state")
	unknown, err := encode.Fresh("s", state)
	if err != nil {
		t.Fatal(err)
	}
	v := encode.Fill(read(t, program, "{ status = Frozen; rate = 1.0; last = Some (Split (1, _)) }", state), unknown, state)
	model := smt.Model{"s.credit": smt.Int(num.Int(7)), "s.last.Some.Split.0": smt.Int(num.Int(8)), "s.last.Some.Split.1": smt.Int(num.Int(9))}
	checkEqual(t, "filled", encode.Decode(v, state, model), read(t, program, "{ credit = 7; status = Frozen; rate = 1.0; last = Some (Split (1, 9)) }", state), state)
}

func TestWrittenForms(t *testing.T) {
	program := load(t, bank+"type nested = int option option type several = unit * bool * string * real")
	for _, c := range []struct{ typ, text, json string }{
		{"int", "-123456789012345678901234567890", "-123456789012345678901234567890"},
		{"real", "-1.0 /. 3.0", `"-1/3"`},
		{"several", `((), true, "é\n", 0.125)`, `[[],true,"é\n",0.125]`},
		{"string", `"a\xff"`, `{"hex":"61ff"}`},
		{"nested", "None", "null"},
		{"nested", "Some None", `{"tag":"Some","value":null}`},
		{"nested", "Some (Some 1)", `{"tag":"Some","value":1}`},
		{"op", "Split (1, 2)", `{"tag":"Split","value":[1,2]}`},
		{"op", "Split _", `{"tag":"Split"}`},
		{"op", "Split (1, _)", `{"tag":"Split","value":[1,{"_":true}]}`},
		{"state", "{ credit = _; status = Frozen; rate = 2.0; last = Some Deposit }", `{"status":"Frozen","rate":2,"last":"Deposit"}`},
	} {
		typ := program.Type(c.typ)
		shown := eval.Show(read(t, program, c.text, typ), typ)
		if data, err := shown.MarshalJSON(); shown.String() != c.text || string(data) != c.json || err != nil {
			t.Errorf("%s is shown as %s and %s (%v)", c.text, shown, data, err)
		}
	}
	action := program.Type("action")
	if got := fmt.Sprint(eval.Show(read(t, program, "{ op = Deposit }", action), action).Fields(), eval.Show(eval.Bool(true), types.Bool).Fields()); got != "[{op Deposit} {qty _}] []" {
		t.Errorf("the fields are %s", got)
	}
}

// outcome describes a value that was read, or the error.
func outcome(v eval.Value, typ *types.Type, err error) string {
	if mismatch, ok := errors.AsType[*eval.MismatchError](err); ok {
		return fmt.Sprintf("mismatch: %v; %s", mismatch, mismatch.Hint)
	}
	if err != nil {
		return "error: " + err.Error()
	}
	return eval.Show(v, typ).String()
}

func TestReadJSON(t *testing.T) {
	program := load(t, "type ledger = { log : int list; cash : (string, int) Map.t; seen : int Set.t; initial : LChar.t }\n"+bank)
	for _, c := range []struct{ typ, json, want string }{
		{"action", ` { "qty" : 1e2, "\u006fp": {"value": {"memo": "x"}, "tag": "Transfer"} } `, `{ op = Transfer { qty = _; memo = "x" }; qty = 100 }`},
		{"op", `{"tag":"Deposit"}`, "Deposit"},
		{"real", "0.1", "0.1"},
		{"action", `{"fee":1}`, "mismatch: fee: type `action` has no field `fee`; add a field `fee : int` to type `action`"},
		{"action", `{"qtty":1.5}`, "mismatch: did you mean `qty`? … `qtty : real`"},
		{"action", `{"Fee Paid":1}`, "mismatch: begins with a small letter"},
		{"action", `{"op":{"tag":"Transfer","value":{"to":"x"}}}`, "mismatch: op.Transfer.to:  … `to : string` to the constructor `Transfer`"},
		{"state", `{"status":"Closed"}`, "mismatch: status:  … add the constructor `Closed` to type `status`"},
		{"state", `{"status":"active"}`, "mismatch: did you mean `Active`?"},
		{"op", `{"tag":"Close","value":true}`, "mismatch: add the constructor `Close of bool`"},
		{"op", `{"tag":"Deposit","value":1}`, "mismatch: holds nothing … `Deposit of int`"},
		{"op", `"Split"`, "mismatch: needs a value of type `int * int`"},
		{"op", `{"value":[1,"x"],"tag":"Split"}`, "mismatch: Split.1: expected `int`, found `\"x\"`"},
		{"op", `{"tag":"Split","value":[1,2,3]}`, "mismatch: the 2 items of `int * int`, found 3"},
		{"op", `{"tag":"Split","value":[]}`, "mismatch: found 0"},
		{"op", `{"tag":1}`, "mismatch: expected `op`"},
		{"op", `{"Split":[1,2]}`, "mismatch: expected `op`"},
		{"op", `{}`, "mismatch: expected `op`"},
		{"state", `{"credit":1.5}`, "mismatch: credit:  … from `int` to `real`"},
		{"state", `{"credit":null}`, "mismatch: from `int` to `int option`"},
		{"state", `{"rate":"1/0"}`, "mismatch: rate: expected `real`"},
		{"state", `{"last":{"tag":"Close"}}`, "mismatch: last.Some:  … add the constructor `Close` to type `op`"},
		{"state", `[1]`, "mismatch: write an object"},
		{"string", `{"hex":"f"}`, "mismatch: expected `string`"},
		{"string", `{"hex":1}`, "mismatch: expected `string`"},
		{"string", `{}`, "mismatch: expected `string`"},
		{"state", `{"credit":1,"rate":1,"cr\u0065dit":1}`, `error: the key "credit" is given twice`},
		{"op", `{"tag":"Split","tag":"Deposit"}`, "error: twice"},
		{"op", `{"value":[1,2],"tag":"Split","value":[1,2]}`, "error: twice"},
		{"string", `{"hex":"","hex":"00"}`, "error: twice"},
		{"state", `{"credit":1`, "error: ends too soon"},
		{"state", ``, "error: ends too soon"},
		{"state", `{"credit":1,}`, "error: malformed JSON, at byte"},
		{"op", `{"tag":"Split","value":[1,2,]}`, "error: malformed JSON"},
		{"ledger", `{"log":[1,2],"cash":{"entries":[["b",2],["a",0]],"default":0},"seen":[3,3],"initial":"x"}`,
			`{ log = [1; 2]; cash = Map.of_list ~default:0 [("b", 2)]; seen = Set.of_list [3]; initial = 'x' }`},
		{"ledger", `{"log":[1,"2"]}`, "mismatch: log.1: expected `int`"},
		{"ledger", `{"log":{"tag":"::"}}`, "mismatch: expected `int list` … an array"},
		{"ledger", `{"log":"[]"}`, "mismatch: expected `int list` … an array"},
		{"ledger", `{"cash":{"a":1}}`, `mismatch: cash: expected … "default"`},
		{"ledger", `{"cash":{"entries":[]}}`, `mismatch: cash: expected … "default"`},
		{"ledger", `{"cash":{"default":0,"entries":[["a"]]}}`, "mismatch: cash.entries.0: expected the 2 items"},
		{"ledger", `{"initial":256}`, "mismatch: a number up to 255"},
		{"int", `1 2`, "error: more after the value"},
		{"string", "\"\xff\"", "error: invalid UTF-8"},
		{"int", `1e999999999`, "error: too large"},
	} {
		v, err := eval.ReadJSON([]byte(c.json), program.Type(c.typ))
		if got := outcome(v, program.Type(c.typ), err); got != c.want && !hasParts(got, c.want) {
			t.Errorf("%s\n\t got: %s\n\twant: %s", c.json, got, c.want)
		}
	}
}

func TestReadText(t *testing.T) {
	program := load(t, bank)
	for _, c := range []struct{ typ, text, want string }{
		{"action", "{ op = Transfer { qty = 2 * 3 } }", "{ op = Transfer { qty = 6; memo = _ }; qty = _ }"},
		{"action", "{}", "{ op = _; qty = _ }"},
		{"action", "_", "_"},
		{"state", "{ fresh with credit = -1; rate = _ }", "{ credit = -1; status = Active; rate = _; last = None }"},
		{"status", "if within 0 1 2 then Active else Frozen", "Frozen"},
		{"action", "{ fee = 1 }", "mismatch: add a field `fee : int` to type `action`"},
		{"state", "{ status = Closed }", "mismatch: status:  … add the constructor `Closed` to type `status`"},
		{"state", "{ last = Deposit }", "mismatch: last:  … the value after `Some`"},
		{"state", "{ last = Some (Split (1, 2.5)) }", "mismatch: last.Some.Split.1: expected `int`, found `2.5`"},
		{"state", "{ rate = 1 }", "mismatch: such as `1.0`"},
		{"op", "Close 1", "mismatch: `Close of int`"},
		{"op", "Deposit 1", "mismatch: holds nothing"},
		{"op", "Split", "mismatch: write `Split _`"},
		{"op", "Split (1, 2, 3)", "mismatch: found 3"},
		{"action", "{ qty = 1; qty = 2 }", "error: 1:12: the field `qty` is given twice"},
		{"action", "{ qty = 1 + _ }", "error: `_` is not a value"},
		{"action", "{ qty = many }", "error: unknown name `many`"},
		{"action", "{ Other.qty = 1 }", "error: unknown module `Other`"},
		{"action", "{ qty = 1", "error: expected `}`"},
	} {
		v, err := program.ReadText(span(c.text), program.Type(c.typ))
		if got := outcome(v, program.Type(c.typ), err); got != c.want && !hasParts(got, c.want) {
			t.Errorf("%s\n\t got: %s\n\twant: %s", c.text, got, c.want)
		}
	}
}

func TestDifferences(t *testing.T) {
	program := load(t, bank)
	state := program.Type("state")
	want := read(t, program, "{ credit = 1; status = Active; rate = 1.0; last = Some (Split (1, 2)) }", state)
	for text, differences := range map[string][]string{
		"{ credit = 1; last = Some (Split _) }":         nil,
		"{ credit = 2; last = Some (Split (_, 3)) }":    {"{credit 1 2}", "{last.Some.Split.1 2 3}"},
		"{ status = Frozen; last = Some (Transfer _) }": {"{status Active Frozen}", "{last.Some Split (1, 2) Transfer _}"},
	} {
		var got []string
		for _, d := range eval.Differences(want, read(t, program, text, state), state) {
			got = append(got, fmt.Sprint(d))
		}
		if !slices.Equal(got, differences) {
			t.Errorf("%s: got %q", text, got)
		}
	}
}
