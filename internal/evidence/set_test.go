package evidence

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/specloom/specloom/internal/diag"
)

func parseLines(lines ...string) *Set {
	return Parse([]File{{"evidence/e.jsonl", strings.Join(lines, "\n") + "\n"}})
}

func idsOf(artifacts []*Artifact) []string {
	var ids []string
	for _, a := range artifacts {
		ids = append(ids, a.ID)
	}
	return ids
}

func TestFaultyLines(t *testing.T) {
	for _, test := range []struct{ line, want, hint string }{
		{`hello`, "2: this line is not a JSON object", "one JSON object"},
		{`[1]`, "2: this line is not a JSON object", "one JSON object"},
		{`{"kind":"test","given":{"x":1`, "2:30: malformed JSON: the line ends", "on one line"},
		{`{"kind":"test",}`, "2:15: malformed JSON", "commas"},
		{`{"kind":"test" "id":"x"}`, "2:16: malformed JSON", "commas"},
		{"{\"kind\":\"doc\",\"text\":\"\xff\"}", "2:23: malformed JSON: invalid UTF-8", "UTF-8"},
		{`{"kind":"test"},`, "2:16: there is more after", "no comma"},
		{`{"version":2,"kind":"film"}`, "2:12: this line has evidence format version 2", "upgrade"},
		{`{"id":"x"}`, "2: this line has no `kind`", "test, log, doc, src, link"},
		{`{"kind":"tests"}`, `2:9: unknown kind of evidence "tests"`, "did you mean `test`?"},
		{`{"kind":"test","then_":{}}`, "2:16: a test has no key `then_`", "did you mean `then`?"},
		{`{"kind":"doc","text":"é","given":{}}`, "2:26: a doc has no key `given`", "its keys are"},
		{`{"kind":"test","when":1,"when":2}`, "2:25: the key `when` is given twice", "remove one"},
		{`{"kind":"test","run":7}`, "2:22: `run` must be a string", "quotes"},
		{`{"kind":"test","refused":"yes"}`, "2:26: `refused` must be true or false", "quotes"},
		{`{"kind":"link","art_id":"a"}`, "2: a link needs `comp_name`", "string"},
		{`{"kind":"src","id":"a","src_code":"x"}`, "2:20: the id `a` is already used at evidence/e.jsonl:1", "another id"},
	} {
		s := parseLines(`{"kind":"doc","id":"a","text":"x"}`, test.line, `{"version":1,"kind":"doc","id":"b","text":"x"}`)
		if got := idsOf(s.Artifacts); !slices.Equal(got, []string{"a", "b"}) || len(s.Errors) != 1 {
			t.Errorf("%s: artifacts %v, errors %v", test.line, got, s.Errors)
			continue
		}
		if d := s.Errors[0]; !strings.HasPrefix(d.Error(), "evidence/e.jsonl:"+test.want) || !strings.Contains(d.Hint, test.hint) || d.SourceLine != test.line {
			t.Errorf("%s:\n got %v (%s)\nwant %s (%s)", test.line, d, d.Hint, test.want, test.hint)
		}
	}
}

func TestALineIsReadAloneWhateverCameBefore(t *testing.T) {
	lines := []string{
		`{"kind":"test","name":"a"}`, `{"kind": "test", "name": "longer"}`, `{"kind":"log","name":"a"}`, `{"kind":"test","n\u0061me":"a"}`,
		`{"kind":"test","kind":"test"}`, `{"name":"a","kind":"test"}`, `{"kind":"test","name":"a",`, `{"kind":"test"}`, `{"kind":"test","nome":"a"}`,
		`{"kind":"doc","text":"x"}`, `{"kind":"doc","text":""}`, `{"kind":"test","text":"x"}`, `hello`, `{}`,
	}
	for _, before := range lines {
		for _, line := range lines {
			var used, fresh LineReader
			var got, want Artifact
			_ = used.Read(NewPlace("e", 1, before), &got)
			fault, wantFault := used.Read(NewPlace("e", 2, line), &got), fresh.Read(NewPlace("e", 2, line), &want)
			if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(fault, wantFault) {
				t.Errorf("%s after %s: got %+v, %v; want %+v, %v", line, before, got, fault, want, wantFault)
			}
		}
	}
}

func TestLayoutChangesNothing(t *testing.T) {
	clean := parseLines(`{"kind":"log","when":{"qty":1}}`, `{"kind":"doc","text":"é"}`)
	untidy := Parse([]File{{"e", diag.ByteOrderMark + ` { "when" : { "qty": 1 }, "kind": "log", "run": null } ` + "\r\n\r\n \t\r\n" + `{"kind":"doc","text":"\u00e9"}`}})
	if len(untidy.Errors) > 0 || !slices.Equal(idsOf(clean.Artifacts), idsOf(untidy.Artifacts)) || untidy.Artifacts[1].Line != 4 {
		t.Errorf("ids %v and %v, errors %v", idsOf(clean.Artifacts), idsOf(untidy.Artifacts), untidy.Errors)
	}
}

func TestIdenticalLinesStayDistinct(t *testing.T) {
	const step = `{"kind":"log","when":"Tick","run":"r"}`
	stem := parseLines(step).Artifacts[0].ID
	got := idsOf(parseLines(step, step, step, `{"kind":"doc","text":"x","id":"`+stem+`-2"}`).Artifacts)
	if want := []string{stem, stem + "-3", stem + "-4", stem + "-2"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestManyLinesKeepTheirOrder(t *testing.T) {
	var lines, want []string
	for i := range 2000 {
		lines, want = append(lines, fmt.Sprintf(`{"kind":"test","id":"t%d"}`, i)), append(want, fmt.Sprint("t", i))
	}
	s := Parse([]File{{"b", strings.Join(lines[700:], "\n")}, {"a", strings.Join(lines[:700], "\n")}})
	if !slices.Equal(idsOf(s.Artifacts), want) {
		t.Error("the artifacts are not in the order of the files' names and lines")
	}
}

func TestLost(t *testing.T) {
	const a, b, rawA = `{"kind":"test","id":"a","when":1}` + "\n", `{"kind":"doc","id":"b","text":"x"}` + "\n", `{"kind":"test","id":"a"}` + "\n"
	for _, test := range []struct {
		after []File
		want  string
	}{
		{[]File{{"1", a + b + "more\n"}}, "[] []"},
		{[]File{{"1", b}, {"2", a}}, "[] []"},
		{[]File{{"1", b}}, "[a] []"},
		{[]File{{"1", rawA + b}}, "[] [a]"},
		{nil, "[a b] []"},
	} {
		removed, emptied := Lost([]File{{"1", a + b}}, test.after)
		if got := fmt.Sprint(idsOf(removed), idsOf(emptied)); got != test.want {
			t.Errorf("%v: got %s, want %s", test.after, got, test.want)
		}
	}
}

// Every line is accounted for, whatever it holds, and matching it does not fail.
func FuzzParse(f *testing.F) {
	f.Add(`{"kind":"test","id":"t","given":"{ balance = 1 }","when":{"tag":"Deposit"},"then":{"balance":2},"run":"r"}`)
	f.Add("\uFEFF{\"kind\":\"doc\",\"text\":\"\\ud800\"}\r\n\r\n{\"kind\":\"link\",\"art_id\":\"t\",\"comp_name\":\"x\"}")
	f.Add("{\"kind\":\"log\"}\n{\"kind\":\"log\"}\n{\"kind\":\"log\",\"when\":[{]}\n{")
	a := analyze(f, newSolver(f), bank)
	f.Fuzz(func(t *testing.T, text string) {
		s := Parse([]File{{"e", text}})
		lines := 0
		for line := range strings.Lines(text) {
			if strings.Trim(strings.TrimPrefix(line, diag.ByteOrderMark), blanks) != "" {
				lines++
			}
		}
		if got := len(s.Artifacts) + len(s.Links) + len(s.Errors); got != lines {
			t.Fatalf("%d of %d lines are accounted for", got, lines)
		}
		for _, artifact := range s.Artifacts {
			if artifact.ID == "" || s.Artifact(artifact.ID) != artifact {
				t.Fatalf("the id %q does not lead to its artifact", artifact.ID)
			}
		}
		r, err := Options{}.Match(s, a)
		if err != nil || slices.ContainsFunc(r.Errors, func(d *diag.Diagnostic) bool { return d.Line == 0 || d.Hint == "" }) {
			t.Fatal(err, r.Errors)
		}
	})
}
