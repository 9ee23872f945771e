package behavior

import "github.com/specloom/specloom/internal/behavior/formula"

const (
	// maxPicks bounds the rows of a let. Each is an alternative that every state inside it may hold.
	maxPicks = 10_000
	// maxNestedPicks bounds the product of the rows of lets that have no step between them.
	maxNestedPicks = 100_000
	// maxFormula bounds the nodes of a formula, which can double with each machine that passes it on.
	maxFormula = 1_000_000
)

// Rough costs, in bytes.
const (
	termCost   = 400
	moveCost   = 250
	shapeCost  = 300
	nodeCost   = 400
	linkCost   = 150
	edgeCost   = 100
	vertexCost = 150
	// A move or a comparison that is soon dropped takes no memory, but counts for its time.
	passingMoveCost = 25
	comparisonCost  = 10
)

// allowance is how many bytes the terms may take, and so may each search of a construct.
func (e *engine) allowance() int64 { return e.maxMemory / 4 }

// spend counts memory that the search's own limit does not see.
func (e *engine) spend(bytes int) {
	if e.memory += int64(bytes); e.memory > e.allowance() {
		formula.Fail(e.plan.Place, "look for recursion that never ends, or many behaviours joined by `|||`, `&`, `->` or `let`; set StateBound, or raise --max-memory",
			"the behaviour of machine `%s` has too many states of its own to keep in memory", e.plan.Name)
	}
}
