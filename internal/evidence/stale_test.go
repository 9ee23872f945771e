package evidence

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/seeded"
)

func TestIndexedQuotesAgreeWithScanning(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		letters := rapid.SampledFrom([]rune("ab é"))
		file := quotedFile{text: rapid.StringOf(letters).Draw(t, "text"), scans: maxScans - 2}
		for range 10 {
			quote := rapid.StringOfN(letters, 0, 4, -1).Draw(t, "quote")
			if got := file.contains(quote); got != strings.Contains(file.text, quote) {
				t.Fatalf("%q in %q: %v", quote, file.text, got)
			}
		}
		if file.scans > maxScans {
			t.Fatalf("the file was scanned %d times", file.scans)
		}
	})
}
