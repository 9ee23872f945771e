package driver

import (
	"hash/maphash"
	"time"

	"github.com/specloom/specloom/internal/gomodel/wire"
	"github.com/specloom/specloom/internal/machine"
)

// A tally counts the states in which a rule had an outcome, and those in which it had none.
// A refusal may be by chance too. Most calls are refused, so those are sampled apart.
type tally struct{ runs, idle int }

// count adds a state, and returns how many there have been of its kind.
func (t *tally) count(active bool) int {
	n := &t.idle
	if active {
		n = &t.runs
	}
	*n++
	return *n
}

// isSampled reports whether a method may be run again on the n-th state that it runs in.
func isSampled(n int) bool { return n%16 == 0 || n < 1024 }

// repeats says how many more times to run a method on the n-th state that it runs in, to see that
// it gives the same answer. Go shuffles a small map only now and then, so it takes many runs to
// notice that a method depends on the order of one.
func repeats(method *wire.Method, n int) int {
	switch {
	case method.MapOrder != "":
		return 1 + 1024/(n+15)
	case n <= 16 || n%4096 == 0:
		return 1 + 32/n
	}
	return 0
}

// recheck runs a rule again on the loaded state, and fails if its outcomes differ from run to run.
func (s *Stepper) recheck(r *rule, values [][]machine.Scalar, times int) {
	const enough = 100 * time.Millisecond // a rule with very many arguments is its own sample
	if times == 0 || s.err != nil {
		return
	}
	options, visit := s.options, s.visit
	s.configure(machine.Options{Calls: true})
	var outcomes maphash.Hash
	s.visit = func(o *machine.Outcome) {
		maphash.WriteComparable(&outcomes, o.Kind)
		_, _ = outcomes.Write(o.State) // a hash never fails
		for _, result := range o.Results {
			maphash.WriteComparable(&outcomes, result)
		}
	}
	var first uint64
	for run, start := 0, time.Now(); run <= times && (run < 2 || time.Since(start) < enough) && s.err == nil; run++ {
		outcomes.Reset()
		if s.runAll([]*rule{r}, values); run == 0 {
			first = outcomes.Sum64()
		} else if outcomes.Sum64() != first {
			s.failUnrepeatable(&r.Method)
		}
	}
	s.configure(options)
	s.visit, s.outcome = visit, machine.Outcome{}
}

func (s *Stepper) failUnrepeatable(method *wire.Method) {
	const message = "%s is not deterministic: it gave different answers for the same state and arguments"
	if method.MapOrder != "" {
		s.fail(method.MapOrder, "Go goes through a map in random order: range over slices.Sorted(maps.Keys(m)), or make the key a parameter", message, method.Name)
	}
	s.fail(method.Place, "it must not use anything that changes outside the model, such as a package variable, the clock or random numbers", message, method.Name)
}
