package gomodel_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/specloom/specloom/internal/follow"
	"github.com/specloom/specloom/internal/gomodel"
	"github.com/specloom/specloom/internal/machine"
)

// ballast makes a state large enough to be held, and lets a run show its state.
const ballast = `
//specloom:rule
func (m *M) Start(size int) { m.ballast = strings.Repeat("x", size) }

//specloom:rule
func (m *M) Show() { m.Require(false, "shown") }

//specloom:invariant
func (m *M) Good() bool { return m.a != 2 && len(m.counts) < 3 }

type Plan struct { used int }
var plans = make([]Plan, 3)
func find(among []Plan, n int) *Plan { return &among[n+1] }
type Lists struct { list []int; byKey [2]map[int]int }
var fixedList, fixedMap = []int{1, 2, 3}, map[int]int{1: 1}
func fixed() ([]int, map[int]int) { return fixedList, fixedMap }
func (m *M) note(seen ...any) { m.noted = fmt.Sprint(crc32.ChecksumIEEE([]byte(fmt.Sprint(m.noted, seen)))) }
`

// Each way in which a state that is not decoded could differ from one that is, and each way in which a call can end.
var heldStatements = []string{
	"m.a += n", "m.xs = append(m.xs, n)", "m.xs = append(m.xs, n, m.a, 3, 4, 5)", "m.xs = m.xs[min(1, len(m.xs)):]", "m.xs = m.xs[:len(m.xs)/2]",
	"m.xs, m.in.list = m.in.list, m.xs", "m.in.list = append(m.in.list, n)", "m.in.list = []int{}", "m.in.list = m.xs[len(m.xs)/2:]", "m.xs, _ = fixed()",
	"for i := range m.xs { m.xs[i] += n }", "m.note(m.xs == nil, cap(m.xs), m.in.list == nil, cap(m.in.list))", "r = len(m.xs[:len(m.xs)+5*n])",
	"m.counts[n]++", "delete(m.counts, n)", "m.counts = nil", "_, m.counts = fixed()", "m.counts, m.in.byKey[1] = m.in.byKey[1], m.counts",
	"m.in.byKey[n&1][m.a] = n", "m.in.byKey[0] = m.counts", "m.note(m.counts == nil, m.in.byKey[1] == nil)", "for _, v := range m.counts { m.a += v % 2 }",
	"m.lists[n] = append(m.lists[n], n)", "m.lists[n], m.xs = m.xs, m.lists[n]", "m.lists[n] = m.xs", "m.note(cap(m.lists[n]), m.lists[n] == nil)",
	"m.nodes[n] = &Node{next: m.nodes[0]}", "m.nodes[n] = m.nodes[-n]", "if o := m.nodes[n]; o != nil { o.V++; o.next = o }", "m.idle.Add(m.nodes[n], &Node{})",
	"*m = M{ballast: m.ballast}", "func() { m.need(len(m.xs) != n) }()", "m.need(m.counts[n] == 0); m.counts[n] = 1", "m.counts[n]++; m.need(m.counts[n] < 2)",
	`m.RequireBound(n < 1, "bounded"); m.a--`, "m.counts[n]++; r = 1 / n", "r = m.Choose(2)", "if r = m.Choose(2); r == n { m.counts[n]++ }", "m.counts[n] += m.Choose(2)",
}

var heldVariants = []struct {
	name, fields string
	statements   []string
}{
	{"plain", "", nil},
	{"interior", "row [2]int; at *int", []string{
		"m.note(append(m.xs, 1), append(m.xs, 2))", "m.xs = m.row[:n+1]", "if m.at = &m.a; len(m.xs) > 0 { m.at = &m.xs[0] }", "m.at = new(n)", "if m.at != nil { *m.at++ }",
	}},
	{"global", "plan *Plan", []string{"m.plan = find(plans, n)", "if m.plan != nil { m.plan.used++; m.note(m.plan.used) }"}},
	{"self", "self *M", []string{"if m.self = m; n == 1 { other := *m; m.self = &other }"}},
}

func TestAHeldStateIsFollowedLikeAPackedOne(t *testing.T) {
	t.Parallel()
	for _, variant := range heldVariants {
		t.Run(variant.name, func(t *testing.T) {
			t.Parallel()
			text := strings.Replace(prelude, `"fmt";`, `"fmt"; "hash/crc32"; "strings";`, 1) + "type M struct {\nmodel.Program\n" +
				"ballast, noted string; calls bool; a int; xs []int; in Lists; counts map[int]int; lists map[int][]int; nodes map[int]*Node; idle model.Set[*Node]\n" +
				variant.fields + "\n}\n" + ballast
			statements := slices.Concat(heldStatements, variant.statements)
			for i, statement := range statements {
				text += fmt.Sprintf("\n//specloom:rule\nfunc (m *M) Rule%d(n int) (r int) {\n%s\nreturn r\n}\n", i, statement)
			}
			p, err := gomodel.Load(t.Context(), write(t, filepath.Join(t.TempDir(), "m.go"), text), filepath.Base)
			must(t, err)
			m, err := p.Model("")
			must(t, err)
			follower, err := m.Follow(t.Context(), io.Discard)
			must(t, err)
			defer follower.Close()
			compareHeldWithPacked(t, follower, len(statements))
		})
	}
}

type loggedCall struct {
	rule, n, result int
	flags           byte
}

// compareHeldWithPacked follows random runs. It mends the first failure of each and follows it again, until all are matched.
func compareHeldWithPacked(t *testing.T, follower *gomodel.Follower, rules int) {
	const start, show, firstRule = 0, 1, 2
	random := rand.New(rand.NewPCG(uint64(*firstSeed), 0))
	var runs [][]loggedCall
	for range 3 * *randomModels {
		var calls []loggedCall
		few := random.Perm(rules)[:3+random.IntN(12)]
		for range 5 + random.IntN(5)*random.IntN(10) {
			calls = append(calls, loggedCall{firstRule + few[random.IntN(len(few))], random.IntN(3) - 1, random.IntN(4) / 3, follow.HasResults * byte(random.IntN(2))})
		}
		runs = append(runs, calls)
	}
	padding := regexp.MustCompile(`ballast: "x*"`)
	firstFailures := func(size int64) []follow.Failure {
		var batch follow.Batch
		var positions []int
		for at, more := -1, true; more; at++ { // the runs take turns
			more = false
			for run, calls := range runs {
				switch {
				case at < 0:
					batch.Add(run, start, follow.Initial, []machine.Scalar{{Int: size}})
					for range []int{8, 32, 32, 32, 32, 145}[run%6] { // enough to be held; to be held again; to be near a checkpoint
						batch.Add(run, start, 0, []machine.Scalar{{Int: size}})
						positions = append(positions, at)
					}
				case at == len(calls):
					batch.Add(run, show, follow.Final, nil)
				case at < len(calls):
					scalars := []machine.Scalar{{Int: int64(calls[at].n)}, {Int: int64(calls[at].result)}}
					batch.Add(run, calls[at].rule, calls[at].flags, scalars[:1+calls[at].flags&follow.HasResults/follow.HasResults])
				default:
					continue
				}
				positions, more = append(positions, at), true
			}
		}
		failures, err := follower.Follow(&batch)
		must(t, err)
		first := make([]follow.Failure, len(runs))
		for _, f := range failures {
			if f.Kind != follow.Lost {
				first[batch.Runs[f.Call]] = follow.Failure{Call: positions[f.Call], Kind: f.Kind, Subject: f.Subject, Message: padding.ReplaceAllString(f.Message, "")}
			}
		}
		return first
	}
	for len(runs) > 0 {
		packed, held := firstFailures(0), firstFailures(64)
		var mended [][]loggedCall
		for run, f := range packed {
			calls := runs[run]
			if held[run] != f {
				t.Fatalf("%v\nheld   %+v\npacked %+v", calls, held[run], f)
			}
			if f.Call == len(calls) {
				continue
			}
			if strings.Contains(f.Message, "is refused") {
				calls[f.Call].flags = follow.Refused
			} else {
				calls = slices.Delete(calls, f.Call, f.Call+1)
			}
			mended = append(mended, calls)
		}
		runs = mended
	}
}
