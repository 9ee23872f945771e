package smt

import "slices"

// A Hull is roughly where any of many formulas can hold, and is far quicker to test than they are.
// It has joined bounds for each group of formulas that bound the same terms.
type Hull []Bounds

// NewHull takes the formulas as one group if they would make many.
func NewHull(formulas []*Term) (h Hull) {
	const maxGroups = 8
	var groups [][]*Term
	for _, formula := range formulas {
		i := slices.IndexFunc(groups, func(group []*Term) bool {
			return slices.EqualFunc(group[0].Bounds().limits, formula.Bounds().limits, func(a, b limit) bool { return a.subject.id == b.subject.id })
		})
		if i >= 0 {
			groups[i] = append(groups[i], formula)
		} else if groups = append(groups, []*Term{formula}); len(groups) > maxGroups {
			groups = [][]*Term{formulas}
			break
		}
	}
	for _, group := range groups {
		h = append(h, combineBounds(group, true, Bounds.join))
	}
	return h
}

// Excludes reports whether it is plain that none of the formulas can hold under the substitution.
func (h Hull) Excludes(s *Substitution) bool {
	isOutside := func(l limit) bool {
		value := s.Apply(l.subject)
		return value.IsConst() && !l.values.has(value)
	}
	return !slices.ContainsFunc(h, func(b Bounds) bool { return !b.empty && !slices.ContainsFunc(b.limits, isOutside) })
}
