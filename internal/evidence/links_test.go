package evidence

import (
	"fmt"
	"testing"
)

func TestOnlyTheFirstMisspeltNamesAreLookedFor(t *testing.T) {
	const many = 50
	var lines []string
	for i := range many {
		lines = append(lines, fmt.Sprintf(`{"kind":"doc","id":"d%d","text":"x"}`, i))
		for _, name := range []string{"depossit", fmt.Sprint("withdraw", i)} {
			lines = append(lines, fmt.Sprintf(`{"kind":"link","art_id":"d%d","comp_name":%q}`, i, name))
		}
	}
	r, err := Options{}.Match(parseLines(lines...), analyze(t, newSolver(t), bank))
	if err != nil || len(r.Dangling) != 2*many {
		t.Fatal(err, len(r.Dangling))
	}
	meant := map[string]int{}
	for _, link := range r.Dangling {
		meant[link.Meant]++
	}
	if meant["deposit"] != many || meant["withdraw"] != 19 {
		t.Errorf("suggested: %v", meant)
	}
}
