package mcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/specloom/specloom/internal/report"
	"github.com/specloom/specloom/internal/smt"
)

const bankSpec = `type state = { balance : int }
type action = { amount : int }
let fee n = n / 100

init fresh: { balance = 0 }
invariant solvent: s.balance >= 0
action predicate pays_in: a.amount >= 0
action predicate funded: s.balance + a.amount >= 0
transition book: { balance = s.balance + a.amount }

scenario deposit
  when pays_in
  then book

scenario withdraw (goal)
  when not pays_in, funded
  then book
`

func bank(t *testing.T) *client {
	t.Parallel()
	return connect(t, map[string]string{"bank.spec": bankSpec})
}

func TestChangesAndHistory(t *testing.T) {
	c := bank(t)
	const unfund = `"changes": [{"kind": "ScenarioEdit", "scenario_name": "withdraw", "when": {"remove": ["funded"]}}]`
	c.call("apply", `{%s, "dry_run": true}`, unfund).is("status", "dry_run").is("regressions.0.name", "solvent")
	c.call("apply", `{%s, "unless_worse": true}`, unfund).is("status", "worse").has("not kept")
	c.call("status", `{}`).is("instance", "0").is("safe", "true")

	c.call("apply", `{%s, "expect": 0}`, unfund).is("instance", "2").is("after.safe", "false").is("metrics.safety_violations.outcome", "DECLINED")
	c.refused("apply", `{"changes": [], "expect": 1}`, "the current one is 2", "`view` (what: diff, from: 1, to: 2)", "with expect 2")
	c.call("reach", `{"what": "safety"}`).is("safety_violations.0.path", `["withdraw"]`)
	c.call("view", `{"what": "diff", "from": 1, "to": 2}`).is("components.modified.0.name", "withdraw")

	c.call("undo", `{}`).is("instance", "1").is("after.safe", "true")
	c.call("undo", `{"redo": true}`).is("instance", "2")
	c.call("undo", `{"restore": 1}`).is("after.safe", "true")
	c.call("view", `{"what": "instances"}`).is("instances.0.id", "3")

	c.write("bank.spec", bankSpec+"\nscenario rest (otherwise, refused)\n")
	c.call("status", `{}`).is("unrecorded", `["bank.spec"]`).is("progress.complement_regions", "0")
	c.refused("undo", `{}`, "external")
	c.call("undo", `{"external": true}`).is("after.progress.complement_regions", "1")
}

func TestAnEmptyFolderStaysSoUntilAChangeIsRecorded(t *testing.T) {
	t.Parallel()
	c := connect(t, nil)
	c.call("eval", `{"expression": "1. /. 3."}`).is("value", "1/3")
	c.call("apply", `{"spec": %s, "dry_run": true}`, quoted(bankSpec)).is("after.safe", "true")
	c.refused("apply", `{"changes": [{"kind": "ScenarioRemove", "scenario_name": "x"}]}`, "`x`")
	c.refused("reach", `{"what": "safety"}`, "nothing can be analysed")
	c.refused("undo", `{}`, "no history", "the next `apply`")
	if entries, _ := os.ReadDir(c.dir); len(entries) > 0 {
		t.Fatalf("there is a %s", entries[0].Name())
	}
	c.call("apply", `{"spec": %s, "expect": 0}`, quoted(bankSpec)).is("status", "recorded")
	c.call("status", `{}`).is("spec", "shop.spec").is("safe", "true")
	c.call("undo", `{}`).is("after.progress.complement_regions", "null")
}

func TestEveryQuestionHasAnAnswer(t *testing.T) {
	c := bank(t)
	c.call("apply", `{"changes": [
		{"kind": "ScenarioAdd", "scenario_name": "large", "when": ["(a.amount > 100)"], "refused": true},
		{"kind": "TestTraceAdd", "art_id": "good", "given": {"balance": 1}, "when": {"amount": 1}, "then": {"balance": 2}},
		{"kind": "TestTraceAdd", "art_id": "bad", "given": {"balance": 1}, "when": {"amount": -1}, "then": {"balance": 2}},
		{"kind": "DocAdd", "text": "<b>\"Funds\"</b>\nfirst"}]}`).at("artifacts").has(`["doc-`)
	for _, q := range [][4]string{
		{"view", `"state"`, "forms.6.flags", `["goal"]`},
		{"view", `"state", "name": "solvent"`, "forms.0.verdict", "proved"},
		{"view", `"complement"`, "regions.0.reach", "reachable"},
		{"view", `"conflicts", "name": "large"`, "conflicts.0.contradictory", "true"},
		{"view", `"conflicts", "name": "withdraw"`, "conflicts", "[]"},
		{"view", `"traces"`, "traces.0.id", "bad"},
		{"view", `"traces", "name": "deposit"`, "traces.0.id", "good"},
		{"view", `"links", "name": "good"`, "artifact.then", `{"balance":2}`},
		{"view", `"report"`, "invariants.0.verdict", "proved"},
		{"view", `"diff"`, "components.added.0.name", "large"},
		{"view", `"machines"`, "machines.0.name", "bank.spec"},
		{"reach", `"properties"`, "live", "true"},
		{"reach", `"liveness"`, "goals_unreachable", "[]"},
		{"reach", `"run", "name": "withdraw"`, "run.steps.1.label", "withdraw"},
		{"reach", `"unreachable"`, "unreachable", "[]"},
		{"reach", `"succ", "name": "deposit"`, "scenarios", `["deposit","large","withdraw"]`},
		{"reach", `"pred", "name": "deposit"`, "unknown", "[]"},
		{"reach", `"frontier"`, "scenarios", "[]"},
	} {
		c.call(q[0], `{"what": %s}`, q[1]).is(q[2], q[3])
	}
	c.call("find", `{"text": "FUNDS"}`).is("matches.0.text", `<b>"Funds"</b>`)
	c.call("explore", `{}`).is("complete", "false").is("bound", "sampled")
	c.call("guide", `{}`).has("scenario").is("cut", "")
	c.call("guide", `{"page": "iml"}`).has("# IML")
	c.call("status", `{}`)
	c.write("evidence/late.jsonl", `{"kind": "doc", "id": "late", "text": "Written by hand."}`)
	c.call("find", `{"text": "by hand"}`).is("matches.0.name", "late")
}

func TestNumbersPassExactly(t *testing.T) {
	c := bank(t)
	large := strings.Repeat("9", 60)
	c.call("apply", `{"changes": [{"kind": "TestTraceAdd", "given": {"balance": %s}, "when": {"amount": 1}, "then": {"balance": 1%s}}]}`,
		large, strings.Repeat("0", 60))
	c.call("view", `{"what": "traces"}`).is("traces.0.status", "matched").is("traces.0.given.balance", large)

	huge := strings.Repeat("7", 5000) // past any float
	result, text := c.result("eval", `{"expression": "fee `+huge+`00"}`, false)
	if text.is("value", huge); fmt.Sprint(result.StructuredContent.(map[string]any)["value"]) != huge {
		t.Errorf("the structured content is %v", result.StructuredContent)
	}
	c.result("apply", `{"changes": [{"kind": "TestTraceAdd", "art_id": "huge", "when": {"amount": `+huge+`}}]}`, false)
	_, text = c.result("view", `{"what": "traces", "name": "huge"}`, false)
	text.is("traces.0.when.amount", huge)
}

func TestMistakesSayPlaceCauseAndFix(t *testing.T) {
	c := bank(t)
	for _, mistake := range [][]string{
		{"status", `{"efort": "deep"}`, "no argument `efort`", "did you mean `effort`?"},
		{"status", `{"effort": "great"}`, "one of quick, deep"},
		{"status", `{"limit": 0}`, "1 or more"},
		{"status", `[]`, "must be a JSON object, not []"},
		{"status", `{"limit": 1, "limit": 2}`, "malformed JSON: the key `limit` is given twice"},
		{"status", `{"limit": 1.5}`, "a whole number"},
		{"undo", `{"redo": true, "steps": 2.0}`, "one way"},
		{"view", `{}`, "needs `what`", "state, complement"},
		{"view", `{"what": "conflict"}`, "did you mean `conflicts`?"},
		{"view", `{"what": "complement", "name": "x"}`, "takes no `name`"},
		{"view", `{"what": "state", "name": "depost"}`, "did you mean `deposit`?"},
		{"view", `{"what": "traces", "name": "nothing"}`, "there is no trace"},
		{"view", `{"what": "diff", "from": 1}`, "both", "`view` (what: instances)"},
		{"reach", `{"what": "run"}`, "needs `name`"},
		{"eval", `{"expression": 1}`, "must be a string"},
		{"eval", `{"expression": "1 + fea 2"}`, `"line":1,"column":5`, "did you mean `fee`?"},
		{"apply", `{}`, "exactly one"},
		{"apply", `{"spec": " "}`, "would remove the whole model"},
		{"apply", `{"changes": "[]"}`, "must be an array"},
		{"apply", `{"changes": [{"kind": "InitRemove", "init_name": "fresh"}, {"kind": "PredicateAd"}]}`, `"file":"changes","line":2`, "PredicateAdd"},
		{"undo", `{"redo": true, "steps": 2}`, "one way"},
		{"more", `{"cursor": "x"}`, "ask the question again"},
	} {
		c.refused(mistake[0], mistake[1], mistake[2:]...)
	}
	c.call("apply", `{"changes": [{"kind": "PredicateEdit", "pred_name": "pays_in", "pred_src": "a.amont >= 0"}], "limit": null}`).
		is("after.errors.0.line", "7").is("after.recommendations.0.batch.0.pred_src", "a.amount >= 0")
}

func TestNoRequestNamesACommandOrAFileOutside(t *testing.T) {
	c := bank(t)
	outside := filepath.Dir(c.dir)
	c.write("../model.go", "package model\n")
	paths := []string{"..", "../model.go", "evidence/../../model.go", filepath.Join(outside, "model.go")}
	if os.Symlink("..", filepath.Join(c.dir, "link")) == nil {
		paths = append(paths, "link", "link/model.go")
	}
	for _, path := range paths {
		c.refused("explore", `{"path": `+quoted(path)+`}`, "inside the project")
		c.refused("view", `{"what": "machines", "name": `+quoted(path)+`}`, "inside the project")
	}
	c.write("../other.iml", "let hidden = 1\n")
	c.call("apply", `{"spec": %s, "dry_run": true}`, quoted(`[@@@import "../other.iml"]`+"\n"+bankSpec)).at("after.errors.0").has("outside")
	c.call("apply", `{"changes": [{"kind": "SrcAdd", "file_path": "../other.iml", "src_code": "hidden"}]}`).at("after.warnings").has("outside the project")
	c.refused("guide", `{"page": "../README"}`, "not a value")
	c.refused("status", `{"project": ".."}`, "no argument `project`")
	c.refused("test", `{"path": "../model.go"}`, "inside the project")
	c.refused("test", `{"adapter": "echo"}`, "no argument `adapter`")
	c.refused("test", `{}`, "this server to be started with --adapter")
	c.refused("explore", `{"out": "graph.seexpl"}`, "no argument `out`")
}

func TestLongAnswersComeInPagesThatFitTogether(t *testing.T) {
	c := bank(t)
	var traces []string
	for i := range 45 {
		traces = append(traces, fmt.Sprintf(`{"kind": "TestTraceAdd", "art_id": "t%d", "given": {"balance": 0}, "when": {"amount": %d}}`, i, i))
	}
	c.call("apply", `{"changes": [%s]}`, strings.Join(traces, ","))
	page := c.call("view", `{"what": "traces"}`).is("cut.0.at", "/traces").is("cut.0.shown", "20").is("cut.0.total", "45")
	c.call("undo", `{}`)
	all := page.at("traces").items()
	for page.at("cut").json != "" {
		page = c.call("more", `{"cursor": %s, "limit": 10}`, page.at("cut.0.cursor")).is("from", fmt.Sprint(len(all)))
		all = append(all, page.at("items").items()...)
	}
	for i := range 45 {
		all[i].is("id", fmt.Sprint("t", i))
	}
}

func TestWhatAGoModelPrintsIsInTheAnswer(t *testing.T) {
	t.Parallel()
	c := connect(t, map[string]string{"lamp.go": `package lamp

import (
	"fmt"

	"github.com/specloom/specloom/model"
)

type Lamp struct {
	model.Program
	On bool
}

//specloom:rule
func (l *Lamp) Toggle() {
	fmt.Println("click")
	l.On = !l.On
}
`})
	c.call("explore", `{}`).is("states", "2").is("complete", "true").at("printed").has("click")
	c.call("explore", `{"path": "lamp.go", "state_bound": 1}`).is("complete", "false").is("bound", "StateBound")
	c.refused("status", `{}`, "has a Go model", "`explore`")
}

// silentOnce is a Z3 that takes its first question, says so, and never answers. When it is started again it is the real one.
const silentOnce = `#!/bin/sh
if [ -e "$0.asked" ]; then exec %q "$@"; fi
read -r line; echo '(:version "4.8.12") sat specloom-end'
read -r line; : >"$0.asked"
while read -r line; do :; done
`

func TestACancelledChangeStopsTheSolverAndIsNotRecorded(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("its solver is a shell script")
	}
	z3, err := smt.Find()
	must(t, err)
	silent := filepath.Join(t.TempDir(), "z3")
	must(t, os.WriteFile(silent, fmt.Appendf(nil, silentOnce, z3), 0o777))
	t.Setenv("SPECLOOM_Z3", silent)
	c := connect(t, nil)

	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for _, err := os.Stat(silent + ".asked"); err != nil && ctx.Err() == nil; _, err = os.Stat(silent + ".asked") {
			time.Sleep(time.Millisecond)
		}
		cancel()
	}()
	const needsZ3 = "\nverify fun n -> n * n >= 0\n"
	if _, err := c.send(ctx, "apply", `{"effort": "deep", "spec": `+quoted(bankSpec+needsZ3)+`}`); !errors.Is(err, context.Canceled) {
		t.Fatalf("it ended with %v", err)
	}
	c.call("status", `{}`).is("started", "false")
	c.call("apply", `{"spec": %s}`, quoted(bankSpec)).is("after.safe", "true").is("after.warnings", "")
}

func TestCallsAtOnceTakeTurns(t *testing.T) {
	c := bank(t)
	const calls = 8
	failures := make(chan error)
	for i := range calls {
		go func() {
			_, err := c.send(t.Context(), "apply", fmt.Sprintf(`{"changes": [{"kind": "DocAdd", "text": "rule %d"}]}`, i))
			failures <- err
		}()
	}
	for range calls {
		must(t, <-failures)
	}
	if found := c.call("find", `{"text": "rule"}`).at("matches").items(); len(found) != calls {
		t.Errorf("it kept %s", found)
	}
}

func TestStandardOutputIsOnlyForTheProtocol(t *testing.T) {
	for input, flags := range map[string][]string{"hello\n": {"mcp"}, "": {"mcp", "--json", "--project", "missing"}} {
		var stderr bytes.Buffer
		cmd := exec.Command(program, flags...)
		cmd.Dir, cmd.Stdin, cmd.Stderr = t.TempDir(), strings.NewReader(input), &stderr
		if output, err := cmd.Output(); err == nil || len(output) > 0 || !strings.Contains(stderr.String(), "hint") {
			t.Errorf("%v: %v, with %q and %q", flags, err, output, &stderr)
		}
	}
}

func TestABrokenSpecCanBeViewed(t *testing.T) {
	t.Parallel()
	c := connect(t, map[string]string{"a.spec": bankSpec + "\npredicate p: true\nscenario deposit\n  when (\ntransition : s\n"})
	c.call("view", `{"what": "state", "name": "deposit"}`).is("forms.0.status", "invalid").is("forms.1.status", "invalid")
	c.write("a.spec", "type state = {\n"+bankSpec)
	c.call("view", `{"what": "state"}`).is("forms.0.status", "invalid")
	c.refused("view", `{"what": "complement"}`, "nothing can be analysed", `"file":"a.spec"`)
}

func TestEachKindOfAdviceIsOnTheFirstPage(t *testing.T) {
	var all []report.Recommendation
	for range firstAdvice {
		all = append(all, report.Recommendation{Kind: report.Gap})
	}
	if got := recommend(append(all, report.Recommendation{Kind: report.UnmatchedTrace})); len(got) != firstAdvice+1 || got[1].Kind != report.UnmatchedTrace {
		t.Errorf("got %v", got)
	}
}

func TestAProjectAboveCountsOnlyInTheSameRepository(t *testing.T) {
	t.Parallel()
	connect(t, map[string]string{"../bank.spec": bankSpec}).call("status", `{}`).is("started", "false").is("spec", "shop.spec")
	connect(t, map[string]string{"../bank.spec": bankSpec, "../.git": ""}).call("status", `{}`).is("spec", "bank.spec")
}
