package testgen

import (
	"cmp"
	"iter"
	"slices"

	"github.com/specloom/specloom/internal/tour"
)

const (
	mostCheckedAlone = 20_000 // edges
	tourLength       = 200    // steps, after which a tour of the default suite ends
	maxProbes        = 12     // calls that are tried after the last step of an exercise
	mostLoopsTried   = 10_000 // calls that change nothing, over all exercises, that each come before each of those
)

// A Request says what is left to cover.
type Request struct {
	Checks bool             // follow each edge with checks of where it led
	Wanted func(*Edge) bool // nil for all; otherwise there are no extra tours
	Avoid  func(*Edge) bool // edges that the system has shown it does not take; may be nil
}

// A round is the planning of one request.
type round struct {
	*Planner
	Request
	ways *tour.WaysOut[*Edge]
}

// Plan returns tests for the edges that are wanted. The same request gives the same tests.
func (p *Planner) Plan(request Request) ([]Test, error) {
	r := &round{Planner: p, Request: request}
	all := r.Wanted == nil
	if all {
		r.Wanted = func(*Edge) bool { return true }
	}
	if r.Avoid == nil {
		r.Avoid = func(*Edge) bool { return false }
	}
	var starts []int
	for _, n := range p.Space.Starts {
		starts = append(starts, n.index)
	}
	r.ways = p.graph.WaysOut(starts, r.Avoid)
	if p.Strategy == Requirements {
		r.selectRequirements()
	}
	var tests []Test
	if p.Strategy == Long {
		tests = r.tours(r.segments, 0)
	} else {
		tests = r.shortTests()
	}
	tests = append(r.exerciseTests(), tests...)
	if p.Strategy == Both && all {
		tests = append(tests, r.tours(sureEdges, tourLength)...)
	}
	return withoutPrefixes(tests), p.Space.Err()
}

func (r *round) shortTests() (tests []Test) {
	run := make([]*Edge, 0, tourLength) // with room for the checks and the way to rest
	for _, node := range r.ways.Nodes() {
		run = r.ways.Append(run[:0], node)
		wayOut := len(run)
		for _, path := range r.paths(r.Nodes[node]) {
			run = append(run[:wayOut], path...)
			for checked := range r.checked(run) {
				tests = append(tests, r.finish(checked))
			}
		}
	}
	return tests
}

// Aims returns what an edge is evidence of: its requirements, or for a spec its scenarios.
func (s *Space) Aims(e *Edge) []string {
	if s.Signature.Actions[e.own.Action].Request != "" {
		return e.Labels
	}
	return e.Step.Requirements
}

// selectRequirements keeps the first edge that has each requirement.
func (r *round) selectRequirements() {
	met, kept := map[string]bool{}, map[*Edge]bool{}
	consider := func(e *Edge) {
		for _, aim := range r.Space.Aims(e) {
			if !met[aim] && r.wants(e) {
				met[aim], kept[e] = true, true
			}
		}
	}
	for _, node := range r.ways.Nodes() {
		for e := range r.Nodes[node].edges {
			consider(e)
		}
	}
	for _, exercise := range r.exercises {
		consider(exercise.Steps[len(exercise.Steps)-1])
	}
	r.Wanted = func(e *Edge) bool { return kept[e] }
}

func (r *round) wants(e *Edge) bool { return !e.Stall && r.Wanted(e) && !r.Avoid(e) }

// paths returns runs from a node that between them take its wanted edges. Edges of one action that
// change nothing share a run, unless each can be checked alone: in a shared run, a call could undo
// what a faulty one before it did.
func (r *round) paths(n *Node) (paths [][]*Edge) {
	share := !r.Checks || r.Space.sampled || len(r.Edges) > mostCheckedAlone
	edges := loopsFirst(n, r.wants)
	for start, i := 0, 1; i <= len(edges); i++ {
		if i == len(edges) || !share || !edges[i].isLoop() || r.Checks && edges[i].Name != edges[start].Name {
			paths, start = append(paths, edges[start:i:i]), i
		}
	}
	return paths
}

// loopsFirst returns some edges of a node. One that leaves comes last, or a tour would have to come back.
func loopsFirst(n *Node, wanted func(*Edge) bool) []*Edge {
	edges := make([]*Edge, 0, len(n.Moves()))
	for _, loops := range []bool{true, false} {
		for e := range n.edges {
			if e.isLoop() == loops && wanted(e) {
				edges = append(edges, e)
			}
		}
	}
	return edges
}

// checked lists a run with each of the checks of its end. It appends to the run, so each is valid until the next.
func (r *round) checked(run []*Edge) iter.Seq[[]*Edge] {
	return func(yield func([]*Edge) bool) {
		if !r.Checks {
			yield(run)
			return
		}
		settled := append(run, settle(endOf(nil, run))...) //nolint:gocritic // as the comment says
		for _, check := range r.checksOf(endOf(nil, settled)) {
			if !yield(append(settled, check...)) {
				return
			}
		}
	}
}

// segments returns runs from a node that between them take and check its wanted edges.
func (r *round) segments(n *Node) (segments [][]*Edge) {
	for _, path := range r.paths(n) {
		for checked := range r.checked(path) {
			segments = append(segments, slices.Clone(checked))
		}
	}
	return segments
}

// sureEdges returns a run for each sure edge of a node.
func sureEdges(n *Node) [][]*Edge {
	edges := loopsFirst(n, func(e *Edge) bool { return e.Sure })
	segments := make([][]*Edge, len(edges))
	for i, e := range edges {
		if segments[i] = edges[i : i+1 : i+1]; e.Refused { // twice, as a refusal that changes something may let the same call through
			segments[i] = []*Edge{e, e}
		}
	}
	return segments
}

// exerciseTests follows each exercise with the machine's own calls, which lie on the boundaries of its last state.
func (r *round) exerciseTests() (tests []Test) {
	for _, t := range r.exercises {
		if !r.wants(t.Steps[len(t.Steps)-1]) || slices.ContainsFunc(t.Steps, r.Avoid) {
			continue
		}
		add := func(run []*Edge) {
			test := r.finish(run)
			test.Purpose = t.Purpose
			tests = append(tests, test)
		}
		for checked := range r.checked(slices.Clip(t.Steps)) {
			add(checked)
		}
		run := slices.Concat(t.Steps, settle(endOf(nil, t.Steps)))
		if !r.Checks || endOf(nil, run).checks == nil { // as it is if they ran out of their budget
			continue
		}
		for probe := range r.probesOf(endOf(nil, run)) {
			add(slices.Concat(run, probe))
		}
	}
	return tests
}

// probesOf lists runs from a node: the calls that change nothing, and then one that leaves. If the first are many,
// the runs share them out, or a spec with hundreds of refusals would repeat them all in each.
func (r *round) probesOf(n *Node) iter.Seq[[]*Edge] {
	return func(yield func([]*Edge) bool) {
		var loops []*Edge
		exits := sureEdges(n)
		for ; len(exits) > 0 && exits[0][0].isLoop(); exits = exits[1:] {
			loops = append(loops, exits[0][0])
		}
		if exits = exits[:min(len(exits), maxProbes)]; len(exits) == 0 {
			yield(loops)
		}
		for i, exit := range exits {
			own := loops
			if len(loops)*len(r.exercises) > mostLoopsTried {
				own = loops[i*len(loops)/len(exits) : (i+1)*len(loops)/len(exits)]
			}
			if !yield(slices.Concat(own, exit)) {
				return
			}
		}
	}
}

// tours strings segments together. A limit of 0 is none.
func (r *round) tours(segmentsOf func(*Node) [][]*Edge, limit int) (tests []Test) {
	for run := range r.ways.Tours(func(node int) [][]*Edge { return segmentsOf(r.Nodes[node]) }, limit) {
		tests = append(tests, r.finish(run))
	}
	return tests
}

// compareRuns is an order in which a run comes just before those that begin with it.
func compareRuns(a, b []*Edge) int {
	for i := range min(len(a), len(b)) {
		switch x, y := a[i], b[i]; {
		case x == y:
		case x.Index != y.Index:
			return x.Index - y.Index
		default: // neither is the planner's
			return cmp.Or(x.index-y.index, cmp.Compare(x.From.bytes, y.From.bytes), cmp.Compare(x.To.bytes, y.To.bytes), cmp.Compare(x.Result, y.Result))
		}
	}
	return len(a) - len(b)
}

// withoutPrefixes drops each test that another begins with, and keeps the order of the rest.
func withoutPrefixes(tests []Test) []Test {
	order := make([]int, len(tests))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(compareRuns(tests[a].Steps, tests[b].Steps), b-a) })
	dropped := make([]bool, len(tests))
	for i := 1; i < len(order); i++ {
		short, long := &tests[order[i-1]], &tests[order[i]]
		if dropped[order[i-1]] = len(short.Steps) <= len(long.Steps) && slices.Equal(short.Steps, long.Steps[:len(short.Steps)]); dropped[order[i-1]] {
			long.Purpose = cmp.Or(long.Purpose, short.Purpose)
		}
	}
	kept := tests[:0]
	for i, t := range tests {
		if !dropped[i] {
			kept = append(kept, t)
		}
	}
	return kept
}

// AllAims returns the aims of all the edges, sorted.
func (p *Planner) AllAims() (aims []string) {
	for _, e := range p.Edges {
		aims = append(aims, p.Space.Aims(e)...)
	}
	return union(aims, nil)
}
