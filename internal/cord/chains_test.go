package cord_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/seeded"
)

// A setting is what a config says of C: the values that it allows, or those that it only proposes.
type setting struct{ text, block, domain string }

var settings = []setting{
	{text: "action void C(int x) where x in {1};", block: "1"},
	{text: "action void C(int x) where x in 1..2;", block: "12"},
	{text: "action void C(int x); domain int = {1};", domain: "1"},
	{text: "action void C(int x); domain int = {2};", domain: "2"},
}

func (s setting) inside(outer setting) setting {
	return setting{block: cmp.Or(s.block, outer.block), domain: cmp.Or(s.domain, outer.domain)}
}

// A station is a step of a chain, or a gap. It takes the letters that it matches, if any station proposes them.
type station struct {
	proposes, matches string
	gap               bool
}

func (s setting) station(pattern string) station {
	matches := common(cmp.Or(pattern, "12"), cmp.Or(s.block, "12"))
	if pattern == "" && s.block == "" {
		return station{proposes: s.domain, matches: matches}
	}
	return station{proposes: matches, matches: matches}
}

func (s setting) gap() station {
	c := s.station("")
	return station{"ab" + c.proposes, "ab" + c.matches, true}
}

// part returns a random part of a chain, under a setting.
func (g *generator) part(depth int, under setting) (string, []station) {
	switch form := g.pick(5 + 3*depth); form {
	case 0:
		return "A", []station{{proposes: "a", matches: "a"}}
	case 1:
		return "C", []station{under.station("")}
	case 2:
		return "(let int x in C(x))", []station{under.station("")}
	case 3:
		return "C(2)", []station{under.station("2")}
	case 4:
		return "(let int x where x in {1} in {. x > 0 .}: C(x))", []station{under.station("1")}
	case 5:
		first, stations := g.part(depth-1, under)
		second, more := g.part(depth-1, under)
		if g.pick(3) == 0 {
			second, stations = "...; "+second, append(stations, under.gap())
		}
		return first + "; " + second, append(stations, more...)
	}
	own := settings[g.pick(len(settings))]
	body, stations := g.part(depth-1, own.inside(under))
	n := len(g.machines)
	g.machines = append(g.machines, fmt.Sprintf("config K%d { action void A(); action void B(); %s } machine M%d() : K%d { %s }\n", n, own.text, n, n, body))
	return fmt.Sprint("M", n), stations
}

// follow adds the runs from a set of stations, and forgets none of them on the way.
func follow(stations []station, active []int, run string, into meaning) {
	for _, i := range slices.Clone(active) {
		if i < len(stations) && stations[i].gap {
			active = append(active, i+1)
		}
	}
	if into.taken[run] = true; slices.Contains(active, len(stations)) {
		into.accepted[run] = true
	}
	for _, letter := range letters {
		var next []int
		proposed := false
		for _, i := range active {
			if i == len(stations) || !strings.ContainsRune(stations[i].matches, letter) {
				continue
			}
			if proposed = proposed || strings.ContainsRune(stations[i].proposes, letter); !stations[i].gap {
				i++
			}
			next = append(next, i)
		}
		if proposed && len(run) < longest {
			follow(stations, next, run+string(letter), into)
		}
	}
}

func TestChainsOfPartsWithTheirOwnValuesAgreeWithKeepingEveryPart(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		g := &generator{T: t}
		own := settings[g.pick(len(settings))]
		g.rulesOfC = own.text
		var parts []string
		var stations []station
		for range 2 + g.pick(3) {
			text, more := g.part(g.pick(3), own)
			parts, stations = append(parts, text), slices.Concat(stations, []station{own.gap()}, more)
		}
		want := meaning{runs{}, runs{}, runs{}}
		follow(stations, []int{0}, "", want)
		g.compare(g.observe("...; "+strings.Join(parts, "; ...; "), false), want)
	})
}
