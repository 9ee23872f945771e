package machine

// A Holder is a stepper that can keep states unpacked and change them in place, so that a step costs
// what it touches and not the size of the state. Using a held state unloads the stepper's own.
type Holder interface {
	Stepper
	// CanTake reports whether a held state may be asked to take an action.
	CanTake(action int) bool
	// MaxHeld returns how many held states there is room for.
	MaxHeld() int
	// NewHeld returns a place for one state.
	NewHeld() Held
}

// A Held is a state that is kept unpacked.
type Held interface {
	// Load sets the state.
	Load(state []byte)
	// Take is Try for a single call, but the state becomes the one after it, and outcomes have no State.
	Take(action int, values [][]Scalar, visit Visitor) (Change, error)
	// Judge is that of a Stepper.
	Judge() (accepting bool, violations []Violation, err error)
	// Pack returns the state's bytes, which are the caller's to keep.
	Pack() []byte
}

// A Change is what a call did to a held state.
type Change uint8

const (
	Untouched Change = iota // every outcome leaves the state as it was
	Advanced                // the call has one outcome, which is Taken
	Spoiled                 // the outcomes mean nothing, and the state has to be loaded again
)
