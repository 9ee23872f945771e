package smt

import (
	"maps"
	"math"
	"slices"
)

const (
	sampleBatch   = 16 // samples that are tried at once
	sampleBatches = 32
	// A sample that needs more recursion is passed over, as the solver might not have found it.
	sampleUnfoldings = 32
)

// Samples are the models of earlier questions. Where many questions combine the same few conditions,
// one of these tends to answer the next, and each condition is evaluated on each only once.
// The zero value has none.
type Samples struct {
	models   []Model
	formulas map[ID]*Sampled
	values   map[sampledSubject]*[sampleBatch]*Term // many conditions compare one term with different constants
}

type sampledSubject struct {
	id    ID
	batch int
}

// A Sampled is a formula, with what is known of the samples that satisfy it.
type Sampled struct {
	formula   *Term
	conjuncts []*Sampled // if it has several
	linear    bool
	tried     uint32                // a bit for each batch
	holds     [sampleBatches]uint16 // a bit for each sample
}

// Of returns a formula in the form that the other methods take.
func (s *Samples) Of(formula *Term) *Sampled {
	if known := s.formulas[formula.id]; known != nil {
		return known
	}
	if s.formulas == nil {
		s.formulas, s.values = map[ID]*Sampled{}, map[sampledSubject]*[sampleBatch]*Term{}
	}
	f := &Sampled{formula: formula, linear: true}
	if s.formulas[formula.id] = f; formula.op == OpAnd {
		for _, arg := range formula.args {
			conjunct := s.Of(arg)
			f.conjuncts, f.linear = append(f.conjuncts, conjunct), f.linear && conjunct.linear
		}
		return f
	}
	f.linear = isLinear(formula) && !slices.ContainsFunc(Functions(formula), func(called *Function) bool {
		return called.body == nil || !isLinear(called.body)
	})
	return f
}

// isLinear reports whether a term has only logic, linear arithmetic, data and calls.
func isLinear(term *Term) bool {
	linear := true
	Walk(func(t *Term) {
		linear = linear && (t.op <= OpAdd || t.op == OpMul && t.args[1].IsConst() || OpConstruct <= t.op && t.op <= OpField || t.fn != nil)
	}, term)
	return linear
}

// suitSamples leaves out the questions that bounds answer sooner. It also leaves out
// those that the solver may not decide, as their answers would then depend on what was asked before.
func suitSamples(question []*Sampled) bool {
	return !slices.ContainsFunc(question, func(f *Sampled) bool { return !f.linear }) &&
		slices.ContainsFunc(question, func(f *Sampled) bool { return !f.formula.Bounds().Inhabited() })
}

// Add keeps the model of a question. The variables that it leaves out have the last one's values, so that they vary too.
func (s *Samples) Add(question []*Sampled, model Model) {
	if len(s.models) == sampleBatch*sampleBatches || !suitSamples(question) {
		return
	}
	whole := Model{}
	if len(s.models) > 0 {
		whole = maps.Clone(s.models[len(s.models)-1])
	}
	maps.Copy(whole, model)
	s.models = append(s.models, whole)
}

// Satisfy reports whether a sample shows that the formulas can all be true at once.
func (s *Samples) Satisfy(question []*Sampled) bool {
	if !suitSamples(question) {
		return false
	}
	for batch := range len(s.models) / sampleBatch {
		if s.satisfying(question, batch) != 0 {
			return true
		}
	}
	return false
}

// satisfying returns a bit for each sample of a batch in which all the formulas hold.
func (s *Samples) satisfying(formulas []*Sampled, batch int) uint16 {
	all := uint16(math.MaxUint16)
	for _, f := range formulas {
		if f.tried&(1<<batch) == 0 {
			f.tried, f.holds[batch] = f.tried|1<<batch, s.evaluate(f, batch)
		}
		if all &= f.holds[batch]; all == 0 {
			break
		}
	}
	return all
}

func (s *Samples) evaluate(f *Sampled, batch int) (holds uint16) {
	if f.conjuncts != nil {
		return s.satisfying(f.conjuncts, batch)
	}
	if f.formula.op == OpNot {
		return s.compare(f.formula.args[0], false, batch)
	}
	return s.compare(f.formula, true, batch)
}

// compare returns a bit for each sample of a batch in which a formula has that truth.
func (s *Samples) compare(formula *Term, truth bool, batch int) (matches uint16) {
	subject, allowed := formula.comparison()
	values := s.values[sampledSubject{subject.id, batch}]
	if values == nil {
		if values = s.valuesOf(subject, batch); subject != formula {
			s.values[sampledSubject{subject.id, batch}] = values
		}
	}
	for i, value := range values {
		if value.IsConst() && allowed.has(value) == truth {
			matches |= 1 << i
		}
	}
	return matches
}

func (s *Samples) valuesOf(t *Term, batch int) *[sampleBatch]*Term {
	var values [sampleBatch]*Term
	for i := range values {
		at := SubstituteFunc(s.models[batch*sampleBatch+i].value)
		if t.calls {
			at.work = newFolding(sampleUnfoldings, nil)
		}
		values[i] = at.Apply(t)
	}
	return &values
}
