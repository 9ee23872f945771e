package importers

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/evidence"
	"github.com/specloom/specloom/internal/spec"
	"github.com/specloom/specloom/internal/system"
)

const markdown = "---\ntitle: x\n---\n" + `Orders
======
**REQ-1**: An order has
a quantity. <!-- specloom: accept, is_open -->

<!-- specloom: fill -->
Fills add up.

~~~
- code
~~~

## REQ-2.1 Limits
1. Never overfill.
   - REQ-1 again

| id | text |
|---|---|
| FR_3 | Cancel. |

<!-- REQ-4 was dropped.

REQ-5 too. -->

> - [x] REQ-6 Quoted.

REQ-7 Tagged below.
<!-- specloom: below -->

    REQ-8 is code.

[link]: other.md
`

const gherkin = `@specloom:is_open
Feature: Orders
  Background:
    Given an order

  @slow @specloom:fill
  Scenario Outline: A fill
    When it says
      """
      Scenario: not one
      """
    @specloom:take
    Examples: small
      | n |

  # specloom: cancel
  Example: A fill
    Then nothing
`

const source = `x = "specloom: no"
# specloom: fits, take
# Why.
@cached
def fill(order):
    order.left -= n  # specloom: take
//specloom:rule
`

const itf = `{"vars": [], "states": [
 {"#meta": {}, "m::bank::lastPaid": {"tag": "None", "value": {"#tup": []}}, "m::bank::mode": {"tag": "Open", "value": {}}, "mbt::actionTaken": "init"},
 {"m::bank::lastPaid": {"tag": "Some", "value": {"#tup": [{"#bigint": "18446744073709551617"}, true]}}, "m::bank::mode": "open",
  "mbt::actionTaken": "pay_in", "mbt::nondetPicks": {"amount": {"tag": "Some", "value": {"#bigint": "-5"}}, "who": {"tag": "None", "value": {"#tup": []}}}},
 {"m::bank::extra": 1, "m::bank::mode": "open"}]}`

func describe(f *Found) (all []string) {
	for _, a := range f.Artifacts {
		if a.Content == nil {
			all = append(all, fmt.Sprint(a.ID, " ", a.Given, " ", a.When, " ", a.Then))
		} else {
			all = append(all, a.ID+" "+strings.Join(strings.Fields(a.Text+a.SrcCode), " "))
		}
	}
	for _, l := range f.Links {
		all = append(all, l.ArtID+" > "+l.CompName)
	}
	return all
}

func compile(t testing.TB, text string) *system.System {
	sys := system.Compile(spec.Parse(diag.NewSource("", text)))
	if !sys.HasInputs() {
		t.Fatal(sys.BaseErrors)
	}
	return sys
}

func readers(t testing.TB) map[string]func(*Found, *diag.Source) error {
	sys := compile(t, "type mode = Open | Shut\ntype state = { last_paid : (int * bool) option; mode : mode }\ntype action = PayIn of int | Close")
	return map[string]func(*Found, *diag.Source) error{
		markdown: (*Found).Markdown, gherkin: (*Found).Gherkin,
		source: func(f *Found, src *diag.Source) error { f.Tags(src); return nil },
		itf: func(f *Found, src *diag.Source) error {
			return f.ITF(src, "r", sys)
		},
	}
}

func TestImporters(t *testing.T) {
	const paid = `{"last_paid":[18446744073709551617,true],"mode":"Open"}`
	read := readers(t)
	for text, want := range map[string][]string{
		markdown: {
			"f#REQ-1 **REQ-1**: An order has a quantity.", "f#orders-76b473 Fills add up.", "f#REQ-2.1 Never overfill.", "f#REQ-1~2 REQ-1 again",
			"f#FR_3 | FR_3 | Cancel. |", "f#REQ-6 REQ-6 Quoted.", "f#REQ-7 REQ-7 Tagged below.",
			"f#REQ-1 > accept", "f#REQ-1 > is_open", "f#orders-76b473 > fill", "f#REQ-7 > below",
		},
		gherkin: {
			"f#background Background: Given an order", `f#a-fill Scenario Outline: A fill When it says """ Scenario: not one """ @specloom:take Examples: small | n |`,
			"f#a-fill~2 Example: A fill Then nothing", "f#background > is_open", "f#a-fill > is_open", "f#a-fill > fill", "f#a-fill > take", "f#a-fill~2 > is_open", "f#a-fill~2 > cancel",
		},
		source: {
			"f#fits,take # specloom: fits, take # Why. @cached def fill(order):", "f#take order.left -= n # specloom: take",
			"f#fits,take > fits", "f#fits,take > take", "f#take > take",
		},
		itf: {`r:1 {"last_paid":null,"mode":"Open"} {"tag":"PayIn","value":-5} ` + paid, "r:2 " + paid + `  {"extra":1,"mode":"Open"}`},
	} {
		for _, variant := range []string{text, diag.ByteOrderMark + strings.ReplaceAll(text, "\n", "\r\n")} {
			var f Found
			if err := read[text](&f, diag.NewSource("f", variant)); err != nil || !slices.Equal(describe(&f), want) {
				t.Errorf("%v:\n%s", err, strings.Join(describe(&f), "\n"))
			}
		}
	}
}

func TestITFCollections(t *testing.T) {
	sys := compile(t, `type mode = Open | Shut
type state = { cash : (string, int) Map.t; seen : mode Set.t; queue : mode list }
type action = Tick
init start: { cash = Map.const 7; seen = Set.empty; queue = [] }`)
	const open = `{"tag": "Open", "value": {"#tup": []}}`
	const state = `{"cash": {"#map": [["ann", {"#bigint": "1"}]]}, "seen": {"#set": [` + open + `]}, "queue": ["shut", ` + open + `]}`
	var f Found
	err := f.ITF(diag.NewSource("f", `{"states": [`+state+`,`+state+`]}`), "r", sys)
	if want := `{"cash":{"default":7,"entries":[["ann",1]]},"queue":["Shut","Open"],"seen":["Open"]}`; err != nil || string(f.Artifacts[0].Then) != want {
		t.Errorf("%v: %s", err, describe(&f))
	}
}

func TestFaults(t *testing.T) {
	read := readers(t)
	for _, c := range [][3]string{
		{markdown, "a\n\n```go\nb", "f:3: this block of code is never closed"},
		{markdown, "a\n" + strings.Repeat("> - ", 1e5), "f:2: quotes and lists are nested more than"},
		{markdown, strings.Repeat("a ", maxMarkdown), "the limit for Markdown"},
		{itf, `{"states": [{}, {"n": ` + strings.Repeat("[", 9000) + strings.Repeat("]", 9000) + `}]}`, "values are nested more than"},
		{gherkin, "# language: fr\n", "f:1: only Gherkin's English"},
		{gherkin, "Scenario: a\n\"\"\"\n", "f:2: this doc string is never closed"},
		{itf, `{"states": [{}, {`, "f:1:18: malformed JSON"},
		{itf, `{"states": [{}, {"n": 1, "n": 2}]}`, "f:1:26: malformed JSON: the key `n` is given twice"},
		{itf, `{"states": [{}, null]}`, "not an ITF trace"},
		{itf, `{"states": [{}]}`, "not an ITF trace"},
	} {
		if err := read[c[0]](&Found{}, diag.NewSource("f", c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%.80q: %v", c[1], err)
		}
	}
}

// Whatever is imported is well-formed evidence, and quotes its file.
func FuzzImporters(f *testing.F) {
	all := readers(f)
	for text := range all {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		for _, read := range all {
			var found Found
			if read(&found, diag.NewSource("f", text)) != nil {
				continue
			}
			lines, err := found.Text()
			set := evidence.Parse([]evidence.File{{Name: "e", Text: lines}})
			if err != nil || len(set.Errors) > 0 {
				t.Fatal(err, set.Errors)
			}
			for _, a := range set.Artifacts {
				if !strings.Contains(strings.Join(strings.Fields(text), " "), strings.Join(strings.Fields(a.Text+a.SrcCode), " ")) {
					t.Fatalf("%q is not in the file", a.Text+a.SrcCode)
				}
			}
		}
	})
}

func TestStackedTagsQuoteTheirCodeAndLittleElse(t *testing.T) {
	var f Found
	f.Tags(diag.NewSource("f.py", strings.Repeat("# specloom: take\n", 100)+"def take():\n  # specloom: fill\n  fill()\n"))
	for i, a := range f.Artifacts[:100] {
		if want := strings.Repeat("# specloom: take\n", min(100-i, maxQuoted-1)) + "def take():"; a.SrcCode != want {
			t.Fatalf("the tag on line %d quotes %q", i+1, a.SrcCode)
		}
	}
	if got := f.Artifacts[100].SrcCode; got != "# specloom: fill\n  fill()" {
		t.Errorf("the last quotes %q", got)
	}
}
