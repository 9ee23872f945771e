package main

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/specloom/specloom/bench/internal/table"
)

// A family is a kind of project that comes in three sizes, with a script of all that is worth timing on it.
// A line of a script is a command, or "mcp TOOL ARGUMENTS", or "ui VIEW". In it, $RUN is the number
// of the run, so that each change is a new one, $N is the size, and $LIVE is a scenario that can fire.
type family struct {
	name, script string
	sizes        [3]int
	build        func(size int) project
}

var families = []family{
	{"scenarios, with 50 traces each (5 in the smallest)", "spec.txt", [3]int{20, 200, 2000}, buildSpec},
	{"states in a chain, each with its own command", "chain.txt", [3]int{20, 200, 2000}, buildChain},
	{"instances of history", "history.txt", [3]int{20, 500, 5000}, buildHistory},
	{"edges of a graph", "graph.txt", [3]int{100, 100_000, 1_000_000}, func(edges int) project { return newRing(edges / ringSteps) }},
	{"steps deep, in a Cord slice", "slice.txt", [3]int{20, 200, 2000}, buildSlice},
	{"transitions for a suite to cover", "suite.txt", [3]int{100, 5000, 50_000}, buildSuite},
}

// notes are printed under the table of the family that makes them.
var notes []string

func wideGroup() {
	for _, f := range families {
		if strings.Contains(f.name, *match) {
			attempt(f.name, f.measure)
		}
	}
}

func (f family) lines() (lines []string) {
	for line := range strings.Lines(string(must(embedded.ReadFile("scripts/" + f.script)))) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}

func (f family) measure() {
	lines, sizes := f.lines(), []int{f.sizes[0], scaled(f.sizes[1]), scaled(f.sizes[2])}
	var costs [][]cost
	for _, size := range sizes {
		costs = append(costs, f.perform(lines, size))
	}
	printTable("By the number of "+f.name, "job", count(sizes[0]), count(sizes[1]), count(sizes[2]), "growth: time, memory")
	for i, line := range lines {
		printRow(fmt.Sprintf("`%.60s`", line), costs[0][i].inFull(), costs[1][i].inFull(), costs[2][i].inFull(), growth(costs[1][i], costs[2][i]))
	}
	for _, note := range notes {
		fmt.Printf("\n%s\n", note)
	}
	notes = nil
}

// perform runs the script on a new project, and returns the cost of each line. That of one which failed is zero.
func (f family) perform(lines []string, size int) []cost {
	s := &session{project: f.build(size)}
	defer s.close()
	var jobs []func(int) cost
	for i, line := range lines {
		jobs = append(jobs, func(run int) (c cost) {
			if i == 0 {
				s.close() // each run starts its own servers
			}
			line := strings.NewReplacer("$RUN", strconv.Itoa(run+1), "$N", strconv.Itoa(size)).Replace(line)
			attempt(fmt.Sprintf("`%.60s` with %s %s", line, count(size), f.name), func() { c = s.perform(line) })
			return c
		})
	}
	return repeat(jobs...)
}

func (s *session) perform(line string) cost {
	if strings.Contains(line, "$LIVE") { // a seed, or an edit, can make any one scenario inconsistent
		var found struct{ Reachable []string }
		s.specloom("reach", "summary", "--json").decode(&found)
		line = strings.ReplaceAll(line, "$LIVE", found.Reachable[0])
	}
	switch front, rest, _ := strings.Cut(line, " "); front {
	case "mcp":
		tool, arguments, _ := strings.Cut(rest, " ")
		return s.callTool(tool, cmp.Or(arguments, "{}"))
	case "ui":
		return s.showView(rest)
	}
	args := must(shellquote.Split(line))
	if strings.Contains(line, "-bound") { // the search is meant to be cut short
		o := s.run(3, nil, program(), args...)
		expect(o.exit != 2, "%.400s", o.text())
		return o.cost
	}
	return s.specloom(args...).cost
}

func buildSpec(size int) project {
	p, traces := newProject(), 50*size
	if size <= 20 {
		traces = 5 * size
	}
	w := p.writeTable(size, table.Enums, traces)
	p.writeWith("steps.jsonl", func(out io.Writer) { w.WriteSteps(out, traces, newRandom()) })
	p.writeWith("actions.jsonl", func(out io.Writer) { w.WriteActions(out, size, size/20, newRandom()) })
	p.write("drafts/whole.spec", w.Spec())
	p.write("drafts/batch.json", `[{"kind": "PredicateAdd", "pred_type": "action", "pred_name": "batched", "pred_src": "a.qty > 7"}, {"kind": "PredicateRemove", "pred_name": "batched"}]`)
	p.write("drafts/step.iml", expand("type state = { at : int }\ntype action = { by : int }\n"+
		"let step (s : state) (a : action) = «if s.at = # && a.by > # then { at = s.at + 1 } else¦\n  » s\n", size/10))
	p.succeed(program(), w.EditThreshold(0)...)
	p.check(new(verdicts), nil)
	return p
}

// buildChain is as unlike a table as can be: its runs are long, its keys are strings, and its last guard excludes all the others.
func buildChain(states int) project {
	p := newProject()
	p.write("chain.spec", expand(model("chain.spec.txt"), states))
	p.writeWith("steps.jsonl", func(out io.Writer) {
		for i := range states {
			fmt.Fprintf(out, `{"kind": "log", "given": %d, "when": "command %[1]d", "then": %d}`+"\n", i, i+1)
		}
	})
	return p
}

// buildHistory makes each instance by one small change.
func buildHistory(instances int) project {
	s := &session{project: newProject()}
	s.writeTable(20, table.Enums, 100)
	s.succeed(program(), "ch", "data", "doc-add", "--art-id", "start", "--text", "Starts the history.")
	before := folderBytes(s.path(".specloom"))
	const change = `{"changes": [{"kind": "TransitionEdit", "trans_name": "step0", "description": "Version %d."}]}`
	for i := range instances {
		s.callTool("apply", fmt.Sprintf(change, i))
	}
	s.close()
	notes = append(notes, fmt.Sprintf("After %s changes to one line, the history has grown by %s bytes for each.",
		count(instances), count(int(folderBytes(s.path(".specloom"))-before)/instances)))
	return s.project
}

func folderBytes(dir string) (total int64) {
	check(fs.WalkDir(os.DirFS(dir), ".", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			total += must(entry.Info()).Size()
		}
		return err
	}))
	return total
}

func buildSlice(depth int) project {
	const states = 125 // which the ring reaches in three steps
	p := newRing(states)
	p.write("deep.cord", fmt.Sprintf("config All { action all Ring; }\nmachine Deep() : All { _{%d} || construct model program }", depth))
	inner := 1 + 5 + 25 + states*(depth-3)
	p.explore(counts{inner + states, ringSteps * inner}, "Deep")
	return p
}

func buildSuite(transitions int) project {
	p := newRing(transitions / ringSteps)
	p.write("adapter.sh", fmt.Sprintf("exec python3 adapter.py %d state", transitions/ringSteps))
	return p
}
