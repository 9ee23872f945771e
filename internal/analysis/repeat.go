package analysis

import "slices"

const (
	repeatedRuns  = 8
	shortPrelude  = 4   // steps, which chance repeats often enough
	repeatedSteps = 100 // for each run
)

// repeatRuns takes the longest runs to scenarios again and again, each from where it ended. A step that needs
// a long prelude, such as giving up on a job after its retries, is seldom taken twice by chance.
func (s *scout) repeatRuns() {
	rare := slices.DeleteFunc(slices.Clone(s.targets), func(t *target) bool {
		return t.scenario == nil || t.run == nil || t.run.depth > repeatedSteps || len(t.scenario.Transitions) == 0
	})
	slices.SortStableFunc(rare, func(a, b *target) int { return b.run.depth - a.run.depth })
	for _, t := range rare[:min(len(rare), repeatedRuns)] {
		if s.repeated[t] || !s.busy() {
			continue
		}
		s.repeated[t] = true
		s.shrink(t)
		end, steps := t.run, t.run.path()[1:]
		for len(steps) > shortPrelude && end.depth < repeatedSteps {
			next := s.repeat(end, steps)
			if !s.meet(next) {
				break
			}
			end = next
		}
		s.tryFrom(end.path()[len(steps):])
	}
	s.expand()
}

// repeat takes some steps again. Where an action no longer suits, as when it names what is used up, it looks for another.
func (s *scout) repeat(from *node, steps []*node) *node {
	for i := 0; i < len(steps) && from != nil; i++ {
		sc := steps[i].scenario
		next := s.fire(from, sc, steps[i].action)
		if next == nil {
			s.refusals[sc.Index] = min(s.refusals[sc.Index], 0) // a loop that has helped is worth a question
			next = s.step(from, sc)
		}
		from = next
	}
	return from
}
