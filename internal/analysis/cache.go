package analysis

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"os"
	"path/filepath"

	"github.com/specloom/specloom/internal/smt"
)

// A Cache carries work from one analysis to the next. Answers and proofs are keyed by the content
// of their question, and runs are replayed before use, so it is right for any spec.
type Cache struct {
	attached    []byte
	memo        *smt.Memo
	conclusions map[smt.ID]string      // how each target was proved, why each search gave up, and the traps
	runs        map[string]*storedStep // the last step of each, by target
	current     map[smt.ID]string      // those used since the cache was loaded or last pruned
	changed     bool
}

type cacheFile struct {
	Memo        *smt.Memo
	Conclusions map[smt.ID]string
	Runs        *storedRuns
	Attached    *[]byte
}

// NewCache returns an empty cache.
func NewCache() *Cache {
	return &Cache{memo: smt.NewMemo(), conclusions: map[smt.ID]string{}, current: map[smt.ID]string{}, runs: map[string]*storedStep{}}
}

// LoadCache reads a cache that Save wrote with the same version, which must name this build of
// Specloom and of Z3. A file that is absent, damaged or of another version gives an empty cache.
func LoadCache(path, version string) *Cache {
	c := NewCache()
	data, err := os.ReadFile(path)
	if err != nil || len(data) < sha256.Size || !bytes.Equal(data[:sha256.Size], seal(version, data[sha256.Size:])) {
		return c
	}
	var runs storedRuns
	if gob.NewDecoder(bytes.NewReader(data[sha256.Size:])).Decode(&cacheFile{c.memo, c.conclusions, &runs, &c.attached}) != nil {
		return NewCache()
	}
	c.runs = runs.link()
	return c
}

// Save writes the cache, if it has changed. A torn write only fails the seal, so none is guarded against.
func (c *Cache) Save(path, version string) error {
	if !c.changed && !c.memo.Grown() {
		return nil
	}
	if len(c.conclusions) > maxConclusions {
		c.conclusions, c.current = c.current, map[smt.ID]string{}
	}
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(cacheFile{c.memo, c.conclusions, flatten(c.runs), &c.attached}); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	c.changed = false
	return os.WriteFile(path, append(seal(version, body.Bytes()), body.Bytes()...), 0o600)
}

// Attach keeps the caller's own verdicts in the cache, to be saved, versioned and erased with it.
func (c *Cache) Attach(data []byte) { c.attached, c.changed = data, true }

// Attached returns what was last given to Attach.
func (c *Cache) Attached() []byte { return c.attached }

// Each edit makes new questions of the proofs. The old ones serve undo, until there are this many.
const maxConclusions = 50_000

func (c *Cache) conclude(key smt.ID, how string) {
	c.changed = c.changed || c.conclusions[key] != how
	c.conclusions[key], c.current[key] = how, how
}

func seal(version string, body []byte) []byte {
	hash := sha256.New()
	hash.Write([]byte(version))
	hash.Write(body)
	return hash.Sum(nil)
}
