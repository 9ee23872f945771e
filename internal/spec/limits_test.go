package spec

import (
	"strings"
	"testing"

	"github.com/specloom/specloom/internal/change"
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml"
	"github.com/specloom/specloom/internal/iml/syntax"
)

func TestUnreadableFilesAreNeitherReadNorEdited(t *testing.T) {
	for want, text := range map[string]string{
		"format version 2":       "\uFEFF(* A later format. *)\n[@@@specloom 2]\n" + bank,
		"end in CR alone":        strings.ReplaceAll(bank, "\n", "\r"),
		"larger than 16 MiB":     bank + strings.Repeat("\n", syntax.MaxFileBytes),
		"more than 200000 forms": strings.Repeat("scenario x\n", maxForms+1),
	} {
		s := parse(text)
		_, errs := iml.Load(s.Base)
		_, applied := Apply(s, []change.Change{{Kind: change.ScenarioAdd, ScenarioName: "more"}})
		_, model := ParseModel(s.Source)
		if len(s.Forms()) != 0 || len(errs) != 1 {
			t.Fatalf("%s: %d forms, and the errors %v", want, len(s.Forms()), errs)
		}
		for _, err := range []error{errs[0], applied, model} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
}

func applyToBank(text string) (*Spec, error) {
	changes, err := change.ParseBatch(diag.NewSource("batch", text))
	if err != nil {
		return nil, err
	}
	return Apply(parse(bank), changes)
}

func TestLimitsOfClausesAndBatches(t *testing.T) {
	names := strings.Repeat("p,", MaxClauseSize+1)
	if errs := parse("scenario x when " + names).Scenarios[0].Errors; len(errs) != 1 || !strings.Contains(errs[0].Message, "more than 1000") {
		t.Errorf("got %v", errs)
	}
	for want, batch := range map[string]string{
		"more than 1000 parts":  `[{"kind": "ScenarioAdd", "scenario_name": "x", "when": "` + names + `"}]`,
		"100 may edit the base": "[" + strings.Repeat(`{"kind": "BaseEdit", "src": ""},`, 101) + "{}]",
		"max depth":             strings.Repeat("[", 100_000),
		"could not be read":     `[{"kind": "BaseEdit", "src": "[@@@specloom 3]"}]`,
	} {
		if _, err := applyToBank(batch); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzBatch checks that a batch is either refused with a message, or gives a spec that a model can describe.
func FuzzBatch(f *testing.F) {
	f.Add(`[{"kind":"PredicateAdd","pred_type":"state","pred_name":"p","pred_src":"s.x > (* c *) \"a\"","description":"d"},{"kind":"Rename","old_name":"p","new_name":"q"}]`)
	f.Add(`[{"kind":"ScenarioAdd","scenario_name":"x","on":"A r","given":["not p","(1 = 1)"],"then":"t","emits":"1","goal":true}]`)
	f.Add(`[{"kind":"ScenarioEdit","scenario_name":"withdraw","when":"-funded,+(a)","given":{"add":["g"]}},{"kind":"ScenarioRemove","scenario_name":"deposit"}]`)
	f.Add(`[{"kind":"BaseEdit","src":"type state = int\ninit x: 1"},{"kind":"PredicateEdit","pred_name":"funded","pred_type":"state"}]`)
	f.Fuzz(func(t *testing.T, text string) {
		s, err := applyToBank(text)
		if err != nil {
			if err.Error() == "" {
				t.Fatal("an error says nothing")
			}
			return
		}
		for _, form := range s.Forms() {
			if form.garbled {
				t.Fatalf("%s is garbled: %v\n%s", form.Name, form.Errors, s.Source.Text)
			}
		}
		if changes := Difference(s, parse(s.Source.Text)); len(changes) > 0 {
			t.Fatalf("the spec differs from itself: %v", changes)
		}
	})
}
