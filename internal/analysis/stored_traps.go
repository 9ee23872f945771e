package analysis

import (
	"encoding/json/v2"
	"strconv"

	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// storedTraps is how the cache holds what a search for traps found.
type storedTraps struct {
	Complete bool
	Goals    []string
	Ends     []smt.ID    // of each trap's state. A run that is replayed with constructors renamed could end elsewhere.
	Runs     *storedRuns // by position
}

// cachedTraps searches only if the steps or the goals have changed, as that takes longer than all the rest of an analysis that is cached.
func (r *reach) cachedTraps(goals []*system.Scenario, search func() trapped) trapped {
	terms := []*smt.Term{r.fingerprint()}
	for _, t := range r.targets {
		terms = append(terms, smt.String(t.key), t.formula)
	}
	for _, sc := range r.Steps {
		terms = append(append(terms, smt.Bool(sc.Goal)), sc.Effect...)
	}
	for _, goal := range goals {
		terms = append(terms, smt.String(goal.Name))
	}
	deepest, own := smt.Fingerprint(terms...), smt.Fingerprint(append(terms, r.Solver.Setting())...)
	text := r.cache.conclusions[deepest]
	if text == "" || r.effort == Deep {
		text = r.cache.conclusions[own]
	}
	found, known := r.replayTraps(text)
	if !known {
		found = search()
		text = r.storeTraps(found)
	}
	if r.undisturbed() {
		if r.cache.conclude(own, text); r.effort == Deep {
			r.cache.conclude(deepest, text)
		}
	}
	return found
}

func (r *reach) storeTraps(found trapped) string {
	stored, runs := storedTraps{Complete: found.complete, Goals: found.goals}, map[string]*storedStep{}
	for i, end := range found.ends {
		stored.Ends, runs[strconv.Itoa(i)] = append(stored.Ends, smt.Fingerprint(r.leavesOf(end.state)...)), r.store(end)
	}
	stored.Runs = flatten(runs)
	text, _ := json.Marshal(stored) // what cannot be written does not read back, and is found again
	return string(text)
}

func (r *reach) replayTraps(text string) (found trapped, known bool) {
	var stored storedTraps
	if json.Unmarshal([]byte(text), &stored) != nil {
		return trapped{}, false
	}
	found = trapped{complete: stored.Complete, goals: stored.Goals}
	runs, p := stored.Runs.link(), r.newReplayer(len(stored.Ends))
	for i, end := range stored.Ends {
		run := p.replay(runs[strconv.Itoa(i)])
		if !run.whole || smt.Fingerprint(r.leavesOf(run.end.state)...) != end {
			return trapped{}, false
		}
		found.ends = append(found.ends, run.end)
	}
	return found, true
}
