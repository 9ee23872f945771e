package monitor

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json/v2"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/analysis"
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/evidence"
	"github.com/specloom/specloom/internal/logs"
	"github.com/specloom/specloom/internal/seeded"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/spec"
	"github.com/specloom/specloom/internal/system"
)

// A tank may or may not leak, so that a run can be in several states.
const tank = `type state = { level : int; sealed : bool }
type action = Add of int | Drain of int | Wait | Seal | Smash
init empty: { level = 0; sealed = false }
invariant fits: s.level <= 9
scenario add
  given (not s.sealed)
  on Add n
  then ({ s with level = s.level + n })
scenario drain
  on Drain n
  when (n <= s.level)
  then ({ s with level = s.level - n })
scenario dry (refused)
  on Drain n
  when (n > s.level)
scenario hold (may)
  on Wait
scenario leak (may)
  given (s.level > 0)
  on Wait
  then ({ s with level = s.level - 1 })
scenario seal
  on Seal
  then ({ s with sealed = true })
scenario smash (bad)
  given (s.level = 3)
  on Smash
scenario dent (unspecified)
  given (s.level = 2)
  on Smash
`

type row = map[string]any

func tankMapping() logs.Mapping {
	level := row{"level": "level?"}
	return logs.Mapping{Format: "csv", Key: []any{"tank", "was"}, Unique: "id", Rules: []logs.Rule{
		{If: row{"op": "ping"}, Skip: true},
		{If: row{"op": "add"}, When: "Add", Args: "n", Then: level},
		{If: row{"op": "drain"}, When: "Drain", Args: "n", Then: level},
		{If: row{"op": "fail"}, When: "Drain", Args: "n", Refused: true},
		{If: row{"op": "wait"}, When: "Wait", Then: level},
		{If: row{"op": "smash"}, When: "Smash"},
		{If: row{"op": "seal"}, When: "Seal", End: true},
	}}
}

const header = "id,tank,was,op,n,level\n"

type fatal interface{ Fatal(...any) }

func must[T any](t fatal, value T, err error) T {
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func analyze(t *testing.T) *analysis.Analysis { return analyzeText(t, tank) }

func analyzeText(t *testing.T, text string) *analysis.Analysis {
	solver := smt.NewSolver()
	t.Cleanup(solver.Close)
	a, err := analysis.Validate(system.Compile(spec.Parse(diag.NewSource("tank.spec", text))), solver, analysis.Options{})
	if err != nil || len(a.Valid) != len(a.Scenarios) {
		t.Fatal(err, a.Scenarios)
	}
	return a
}

func tankLog(t fatal, a *analysis.Analysis, name string) *logs.Log {
	log, d := logs.Mapped(name, tankMapping(), "", logs.Types{State: logs.SpecType(a.System.State), Action: logs.SpecType(a.System.Action)})
	if d != nil {
		t.Fatal(d)
	}
	return log
}

func check(t fatal, a *analysis.Analysis, source io.Reader, keeper *Keeper) *Report {
	r, err := Check(context.Background(), source, tankLog(t, a, "log"), SpecJudge(a), Options{Keeper: keeper})
	return must(t, r, err)
}

// drawLog returns the lines of a log, and the tank that each is about.
func drawLog(t *rapid.T) (lines []string, tanks []int) {
	var names [3]int
	for i := range rapid.IntRange(1, 25).Draw(t, "lines") {
		tank := rapid.IntRange(0, 2).Draw(t, "tank")
		op := rapid.SampledFrom(strings.Fields("add add add wait wait wait drain drain fail seal smash ping what")).Draw(t, "op")
		was, n, level := "", fmt.Sprint(rapid.IntRange(0, 4).Draw(t, "n")), ""
		switch rapid.IntRange(0, 19).Draw(t, "twist") {
		case 19, 18:
			was = fmt.Sprintf("t%d.%d", tank, names[tank])
			names[tank]++
		case 17, 16:
			level = fmt.Sprint(rapid.IntRange(0, 4).Draw(t, "level"))
		case 15:
			n = "x"
		case 14:
			n = ""
		case 13, 12:
			if i > 0 {
				lines, tanks = append(lines, lines[i-1]), append(tanks, tanks[i-1])
				continue
			}
		}
		lines, tanks = append(lines, fmt.Sprintf("%d,t%d.%d,%s,%s,%s,%s\n", i, tank, names[tank], was, op, n, level)), append(tanks, tank)
	}
	return lines, tanks
}

func stored(t fatal, a *analysis.Analysis, keeper *Keeper) *evidence.Result {
	text, _ := keeper.Text()
	r, err := evidence.Options{}.Match(evidence.Parse([]evidence.File{{Name: "e.jsonl", Text: text}}), a)
	if must(t, r, err); len(r.Errors) > 0 {
		t.Fatal(r.Errors)
	}
	return r
}

func TestMonitorEqualsImportThenCheck(t *testing.T) {
	a := analyze(t)
	seeded.Check(t, func(t *rapid.T) {
		lines, _ := drawLog(t)
		log, all, few := header+strings.Join(lines, ""), &Keeper{Name: "log"}, &Keeper{Name: "log", Each: 1}
		r := check(t, a, strings.NewReader(log), all)
		if r.Lines != len(lines)+1 || r.Steps() != r.Matched+r.Failed()+r.Raw+r.Unknown+r.Unchecked+r.Unspecified {
			t.Fatalf("the counts do not add up: %+v", r)
		}
		if again := check(t, a, iotest.OneByteReader(strings.NewReader(log)), few); !reflect.DeepEqual(again, r) {
			t.Fatalf("in other batches: %+v, not %+v", again, r)
		}

		whole, links, statuses := stored(t, a, all), map[string]int{}, map[string]evidence.Status{}
		for _, trace := range whole.Traces {
			statuses[trace.ID] = trace.Status
			for _, name := range trace.Scenarios {
				links[name]++
			}
		}
		maps.DeleteFunc(r.Scenarios, func(_ string, count int) bool { return count == 0 })
		if whole.Counts.Raw = 0; whole.Counts != r.Counts || !maps.Equal(links, r.Scenarios) { // unreadable lines are stored raw
			t.Fatalf("stored: %+v %v; monitored: %+v %v", whole.Counts, links, r.Counts, r.Scenarios)
		}

		sample := stored(t, a, few)
		for _, trace := range sample.Traces {
			if trace.Status != statuses[trace.ID] {
				t.Fatalf("%s is %s in the sample, and %s in the whole", trace.ID, trace.Status, statuses[trace.ID])
			}
			for _, name := range trace.Scenarios {
				delete(links, name)
			}
		}
		if len(links) > 0 || (sample.Counts.Failed() > 0) != (r.Failed() > 0) {
			t.Fatalf("the sample lacks %v, or the failures", links)
		}
	})
}

func TestMergedShardsEqualTheWhole(t *testing.T) {
	a := analyze(t)
	seeded.Check(t, func(t *rapid.T) {
		lines, tanks := drawLog(t)
		var reports []*Report
		for shard := range 3 {
			own := slices.Clone(lines)
			for i := range own {
				if tanks[i] != shard {
					own[i] = "\n" // which keeps the numbers of the lines
				}
			}
			data, err := json.Marshal(check(t, a, strings.NewReader(header+strings.Join(own, "")), nil))
			r, err := ReadReport("shard", must(t, data, err))
			must(t, r, err).Files[0].Name += fmt.Sprint(shard)
			reports = append(reports, r)
		}
		merged, err := Merge(reports)
		whole := check(t, a, strings.NewReader(header+strings.Join(lines, "")), nil)
		must(t, merged, err).Files = whole.Files
		whole.Lines, whole.Blank, whole.Skipped = 3*whole.Lines, 2*len(lines), whole.Skipped+2
		got, _ := json.Marshal(merged, json.Deterministic(true))
		if want, _ := json.Marshal(whole, json.Deterministic(true)); !bytes.Equal(got, want) {
			t.Fatalf("merged:\n%s\nwhole:\n%s", got, want)
		}
	})
}

func TestOnlyShardsWithNoStepMayBeAlike(t *testing.T) {
	a := analyze(t)
	for text, refused := range map[string]bool{header: false, header + "1,t,,add,1,\n": true} {
		r := check(t, a, strings.NewReader(text), nil)
		if _, err := Merge([]*Report{r, r}); (err != nil) != refused {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestActionsNeedNoSolverEvenIfTheRunForks(t *testing.T) {
	a := analyze(t)
	log := bytes.NewBufferString(header)
	for i, step := range strings.Fields("add,4 wait, wait, drain,1 add,2 wait, fail,9 seal,") {
		fmt.Fprintf(log, "%d,t,,%s,\n", i, step)
	}
	if r := check(t, a, log, nil); r.Matched != 8 || !r.Complete || a.Solver.Memo.Len() > 0 {
		t.Errorf("%+v, after %d questions", r, a.Solver.Memo.Len())
	}
}

func TestFailuresOfOneKindAreOneFinding(t *testing.T) {
	var log strings.Builder
	log.WriteString(header)
	for i := range 3000 {
		fmt.Fprintf(&log, "a,t%d,,add,5,\nb,u%[1]d,t%[1]d,add,5,\n", i)
	}
	r := check(t, analyze(t), strings.NewReader(log.String()), nil)
	f := r.Failures[0]
	if len(r.Failures) != 1 || f.Count != 3000 || f.Line != 3 || f.Subject != "fits" || f.Key != "t0" || !slices.Equal(f.Aliases, []string{"u0"}) ||
		len(f.Before) != 1 || f.Before[0].Line != 2 || !slices.Contains(r.NeverExercised, "drain") {
		t.Errorf("%+v", r)
	}
}

func TestRunsThatEndAreForgotten(t *testing.T) {
	table := newRuns("", true)
	for i := range 3 * remembered {
		s := &Step{Keys: []string{fmt.Sprint(i / 2)}}
		s.Final = i%2 == 1
		copy(s.Identity[:], fmt.Sprint(i))
		table.route(s)
		table.pass(s)
	}
	if table.made != 1 || len(table.byName) != 0 || len(table.seen) != remembered || table.open != 0 {
		t.Errorf("%d runs were made; %d names and %d identities are left", table.made, len(table.byName), len(table.seen))
	}
}

func TestRunsThatAreOnlyNamedAreForgotten(t *testing.T) {
	table := newRuns("", true)
	for i := range 2 * remembered {
		s := &Step{Fate: logs.Skipped, Keys: []string{fmt.Sprint("old", i), fmt.Sprint("new", i)}}
		s.Line = i + 1
		table.route(s)
	}
	if table.made != remembered+1 || len(table.byName) != 2*remembered || table.begun != 0 {
		t.Errorf("%d runs were made, and %d names are left", table.made, len(table.byName))
	}
}

func TestAnInterruptedCheckIsIncomplete(t *testing.T) {
	a := analyze(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	endless, writer := io.Pipe()
	defer writer.Close() //nolint:errcheck // it cannot fail
	source := io.MultiReader(strings.NewReader(header+"1,t,,add,1,\n"), endless)
	r, err := Check(ctx, source, tankLog(t, a, "log"), SpecJudge(a), Options{Progress: func(*Report) { stop() }})
	if err != nil || r.Matched != 1 || r.Complete || len(r.Doubts) != 1 {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestRunsThatFillTheMemoryEndTheCheck(t *testing.T) {
	defer func(usual uint64) { maxMemory = usual }(maxMemory)
	maxMemory = 64 << 20
	reader, writer := io.Pipe()
	defer reader.Close() //nolint:errcheck // it only stops the writer
	go func() {
		out := bufio.NewWriter(writer)
		_, err := out.WriteString(header)
		for i := 0; err == nil; i++ {
			_, err = fmt.Fprintf(out, "%d,tank%[1]d,,add,1,\n", i)
		}
	}()
	if r := check(t, analyze(t), reader, nil); r.Complete || r.Matched != r.OpenRuns || !strings.Contains(fmt.Sprint(r.Doubts), "open runs take more than") {
		t.Errorf("got %+v", r)
	}
}

func TestANewerReportIsRefusedByName(t *testing.T) {
	_, err := ReadReport("a.json", []byte(`{"version": 2, "files": "of another shape"}`))
	if err == nil || !strings.Contains(err.Error(), "the report a.json has format version 2") {
		t.Error(err)
	}
}
