package driver

import (
	"github.com/specloom/specloom/internal/gomodel/call"
	"github.com/specloom/specloom/internal/machine"
)

func (s *Stepper) Judge() (accepting bool, violations []machine.Violation, err error) {
	s.violations, s.err = s.violations[:0], nil
	accepting = s.model.Signature.HasAccepting
	for i := range s.model.Conditions {
		c := &s.model.Conditions[i]
		holds, panicked := s.evaluate(i)
		if s.judged[i]++; !panicked && isSampled(s.judged[i]) {
			for range repeats(&c.Method, s.judged[i]) {
				if again, _ := s.evaluate(i); again != holds {
					s.failUnrepeatable(&c.Method)
				}
			}
		}
		switch {
		case panicked:
			s.violations = append(s.violations, machine.Violation{Kind: "panic", Name: c.Name, Message: s.Call.Reason, Place: s.place})
			s.Call.Reason = ""
		case !holds && !c.Accepting:
			s.violations = append(s.violations, machine.Violation{Kind: "invariant", Name: c.Name, Place: c.Place})
		}
		accepting = accepting && (holds || !c.Accepting)
	}
	return accepting, s.violations, s.err
}

func (s *Stepper) evaluate(i int) (holds, panicked bool) {
	generated := &s.binding.Conditions[i]
	finished := s.protect(func() { holds = generated.Holds() })
	if generated.Restore != nil {
		generated.Restore()
	}
	if panicked = s.Call.Status == call.Panicked; !finished && !panicked || s.Call.Choices.Any() {
		c := &s.model.Conditions[i]
		s.fail(c.Place, "return false in place of a failed guard", "%s is a condition, so it cannot use Require, RequireBound or Choose", c.Name)
	}
	s.clearCall()
	return holds && finished, panicked
}

// clearCall forgets what a method that is not a rule did to the call.
func (s *Stepper) clearCall() {
	s.Call.Status, s.Call.Requirements = call.Running, s.Call.Requirements[:0]
	if s.Call.Choices.Any() {
		s.Call.Choices = call.Choices{}
	}
}
