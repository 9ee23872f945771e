package follow

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/machine"
)

// Names are what the log's ids stand for in a state.
type names struct {
	objects []object
	chosen  idList
}

func (n names) equal(other names) bool {
	return slices.Equal(n.objects, other.objects) && n.chosen.equal(other.chosen)
}

// An object is one of a state's, which the log has named.
type object struct {
	id, typeName string
	number       int64
}

// IsChosen reports whether the system chooses the values of a type, for which the model has numbers of its own.
func IsChosen(t *machine.Type) bool { return t.Name == "model.ID" }

// nestsIDs reports whether a composite value has such values in it. Those are not paired.
func nestsIDs(t *machine.Type) bool {
	holds := func(part *machine.Type) bool { return part != nil && (IsChosen(part) || nestsIDs(part)) }
	return t.Kind == machine.Composite && (holds(t.Key) || holds(t.Elem) || slices.ContainsFunc(t.Fields, func(f machine.Param) bool { return holds(&f.Type) }))
}

// unused is a number that no model gives to a value that the system chooses.
const unused = math.MinInt32

func hasObjects(signature *machine.Signature) bool {
	return slices.ContainsFunc(signature.Actions, func(a machine.Action) bool {
		return slices.ContainsFunc(a.Results, func(t machine.Type) bool { return t.Kind == machine.Object })
	})
}

func (n names) numberOf(t *machine.Type, id string) (number int64, paired bool) {
	if IsChosen(t) {
		return n.chosen.numberOf(id)
	}
	if at := slices.IndexFunc(n.objects, func(o object) bool { return o.id == id && o.typeName == t.Name }); at >= 0 {
		return n.objects[at].number, true
	}
	return 0, false
}

// renumber returns the objects that a step has left in the state, with their new numbers.
func renumber(objects []object, instances []machine.Instance) (left []object) {
	if len(objects) == 0 {
		return nil
	}
	left = make([]object, 0, len(objects)+1)
	after := make(map[machine.Instance]int64, len(instances))
	for _, i := range slices.Backward(instances) {
		after[machine.Instance{Type: i.Type, Before: i.Before}] = i.After
	}
	for _, old := range objects {
		if number, stays := after[machine.Instance{Type: old.typeName, Before: old.number}]; stays {
			left = append(left, object{old.id, old.typeName, number})
		}
	}
	return left
}

// bindArguments makes values those of the call, with the number of each object for its id.
func (f *Follower) bindArguments() (bound bool) {
	f.values = f.values[:0]
	for i, arg := range f.args {
		f.values = append(f.values, f.args[i:i+1])
		t := &f.signature.Actions[f.action].Params[i].Type
		if nestsIDs(t) {
			f.undecided = fmt.Sprintf("the ids inside a %s cannot be followed", t.Name)
			return false
		}
		if t.Kind != machine.Object && !IsChosen(t) || arg.Text == "" {
			continue
		}
		number, paired := f.from.names.numberOf(t, arg.Text)
		if !paired {
			if f.unpaired = fmt.Sprintf("the model has no %s that an earlier call returned as %s", t.Name, arg.Text); !IsChosen(t) {
				return false
			}
			number = int64(unused + i)
		}
		f.values[i] = []machine.Scalar{{Int: number}}
	}
	return true
}

// agrees reports whether an outcome has the results that were observed, and returns the names after it.
func (f *Follower) agrees(o *machine.Outcome) (_ names, agrees bool) {
	objects, chosen := renumber(f.from.names.objects, o.Instances), f.from.names.chosen
	for i, seen := range f.results {
		t, result := &f.signature.Actions[f.action].Results[i], o.Results[i]
		switch {
		case nestsIDs(t):
			f.undecided = fmt.Sprintf("the ids inside a %s cannot be followed", t.Name)
		case IsChosen(t):
			if chosen, agrees = chosen.with(idPair{seen.Text, result.Int}); !agrees {
				return names{}, false
			}
		case t.Kind == machine.Object && result.Int > 0 && seen.Text != "":
			named := object{seen.Text, t.Name, result.Int}
			if slices.Contains(objects, named) {
				continue
			}
			if slices.ContainsFunc(objects, func(o object) bool { return o.typeName == t.Name && (o.id == named.id || o.number == named.number) }) {
				return names{}, false
			}
			objects = append(objects, named)
		case t.Kind == machine.Object && result.Text != "" && seen.Text != "": // it has left the state, and its id with it
		case result != seen && (t.Kind != machine.Composite || !fits(decode(result.Text), decode(seen.Text), t)):
			return names{}, false
		}
	}
	return names{objects, chosen}, true
}

func decode(text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // it is JSON, from the model or from a log's reader
	return value
}

// fits reports whether a value of the model is one that was seen, perhaps without some fields of its structs.
func fits(value, seen any, t *machine.Type) bool {
	if t == nil {
		t = &machine.Type{}
	}
	switch seen := seen.(type) {
	case map[string]any:
		members, ok := value.(map[string]any)
		for name, part := range seen {
			partType := t.Elem
			if i := slices.IndexFunc(t.Fields, func(p machine.Param) bool { return p.Name == name }); i >= 0 {
				partType = &t.Fields[i].Type
			}
			member, has := members[name]
			ok = ok && has && fits(member, part, partType)
		}
		return ok && (t.Fields != nil || len(members) == len(seen))
	case []any:
		items, ok := value.([]any)
		if t.Key == nil {
			return ok && slices.EqualFunc(items, seen, func(item, part any) bool { return fits(item, part, t.Elem) })
		}
		for _, item := range items { // of a set or a map, in any order
			ok = ok && slices.ContainsFunc(seen, func(part any) bool { return fits(item, part, nil) })
		}
		return ok && len(items) == len(seen)
	case json.Number:
		number, _ := value.(json.Number)
		x, isNumber := new(big.Rat).SetString(string(number))
		y, _ := new(big.Rat).SetString(string(seen))
		return isNumber && y != nil && x.Cmp(y) == 0
	}
	return value == seen
}
