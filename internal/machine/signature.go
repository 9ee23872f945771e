package machine

// A Signature is what can be known about a machine without running it.
type Signature struct {
	Name    string
	Actions []Action
	// HasAccepting is set if the model says which states accept. Only then can it deadlock.
	HasAccepting bool
	// Sampled is set if the machine's own parameter values are only some of those possible,
	// so that no search of it is complete.
	Sampled bool
	// SampledStart is set if even its initial states are only some of those possible.
	SampledStart bool
	// OwnRefusals is set if each refusal is an action of its own, so that none says why another is not enabled.
	OwnRefusals bool
	// Starts tells a system under test which initial state is meant, by the JSON of that state.
	Starts map[string]Start

	// What Cord can name, beside the actions.
	State     []Param  // the fields of the state
	Queries   []Action // the boolean methods, or the predicates on the state
	Objects   []Type   // the pointers to each type of object
	Constants []Global
}

// A Start is the name of a spec's init, or the arguments of a Go model's Init as a JSON object.
type Start struct{ Name, Args string }

// An Action is a kind of step: a rule, or a scenario.
type Action struct {
	Label   string
	Alias   string // another name for it: the constructor of a spec's action
	Refusal bool   // it is only ever refused
	Event   bool   // the system takes this step by itself
	Params  []Param
	Results []Type

	Request string // what a system under test calls it, if not Label. Actions may share one
	Due     bool   // an event that the system must take even in an accepting state
}

// A Param is a parameter of an action, or a field of a composite type.
type Param struct {
	Name string
	Type Type
	// Domain describes the machine's own values for the parameter. It is empty if there are none.
	Domain  string
	Sampled bool // those values are only some of the possible ones
}

// A Type says how to read a scalar.
type Type struct {
	Name      string // as the model spells it
	Kind      Kind
	Bits      int        // the width of a number; 0 for 64, or no limit
	Constants []Constant // the members of an enum
	Fields    []Param    // the fields of a struct or record
	Key, Elem *Type      // a list has an Elem, a set has a Key, and a map has both
}

// IDs says where a JSON value has ids: values that the system chooses, and for which the model has
// numbers of its own. It is nil if there are none. That of a recursive type leads back to itself.
type IDs struct {
	Here   bool            // the value is an id, unless it is null
	Fields map[string]*IDs // of an object, by key
	Cases  map[string]*IDs // of the "value" of an object, by its "tag"
	Items  []*IDs          // of an array, by position
	Each   *IDs            // of every item of an array
	// Unordered marks a set or a map, in which the place of an id does not say which it is.
	Unordered bool
}

// A Constant is a named value.
type Constant struct {
	Name  string
	Value Scalar
}

// A Global is a constant of the model's own package.
type Global struct {
	Constant
	Type Type
}

// A Scalar is an argument or a result, in a form that is cheap to copy and to compare with ==.
// The field that its kind does not use is zero.
type Scalar struct {
	Int  int64
	Text string
}

// A Kind says how the values of a type are held in scalars.
type Kind uint8

const (
	Bool      Kind = iota // Int is 0 or 1
	Int                   // Int
	Uint                  // Int holds the bits of a uint64
	Float                 // Int holds the bits of a float64
	String                // Text
	Composite             // Text is compact JSON
	// Object is a pointer. Int numbers it from 1 among the objects of its type, in the state
	// before the step for an argument and after it for a result. Nil is the zero scalar, and an
	// object outside the state has its JSON in Text.
	Object
)
