package workspace

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/specloom/specloom/internal/analysis"
	"github.com/specloom/specloom/internal/smt"
)

// CacheDir returns the folder of Specloom's caches. It is outside all projects, so that none can plant a verdict.
func CacheDir() (string, error) {
	if dir := os.Getenv("SPECLOOM_CACHE"); dir != "" {
		return dir, nil
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "specloom"), err
}

// programStamp tells one build of a program from another, without reading or running it.
func programStamp(path string, err error) string {
	info, statErr := os.Stat(path)
	if err != nil || statErr != nil {
		return ""
	}
	return fmt.Sprintf("%d-%d", info.Size(), info.ModTime().UnixNano())
}

// buildStamp marks stored results, which another build might have worked out differently.
var buildStamp = sync.OnceValue(func() string { return programStamp(os.Executable()) })

// toolsVersion names this build and that of Z3. It is empty if either cannot be told from another.
func toolsVersion() string {
	solverStamp := programStamp(smt.Find())
	if buildStamp() == "" || solverStamp == "" {
		return ""
	}
	return buildStamp() + " " + solverStamp
}

// A project has a cache file in each of these.
const (
	verdictsFolder  = "verdicts"
	exercisesFolder = "exercises"
)

// A cacheFile is one of a project's caches, and where it is kept.
type cacheFile struct {
	*analysis.Cache
	path    string // empty if it cannot be kept
	version string // of the tools
	about   string // what else it is valid for
}

func cachePath(project, folder string) (string, error) {
	dir, err := CacheDir()
	sum := sha256.Sum256([]byte(project))
	return filepath.Join(dir, folder, fmt.Sprintf("%x", sum[:12])), err
}

func loadCache(project, folder, about string) cacheFile {
	c := cacheFile{Cache: analysis.NewCache(), version: toolsVersion(), about: about}
	if path, err := cachePath(project, folder); err == nil && c.version != "" {
		c.Cache, c.path = analysis.LoadCache(path, c.version+about), path
	}
	return c
}

// verdicts returns the project's cache. It reads the file once, and again only if Z3 has been replaced.
func (w *Workspace) verdicts() *analysis.Cache {
	if w.cache.Cache == nil || w.cache.version != toolsVersion() {
		w.cache = loadCache(w.Dir(), verdictsFolder, "")
	}
	return w.cache.Cache
}

// save keeps the cache for the next process. Failing to costs only time, and `doctor` reports it.
func (c *cacheFile) save() {
	if c.path != "" {
		_ = c.Save(c.path, c.version+c.about)
	}
}

// eraseCache drops the project's caches, whose questions and runs can hold values from its evidence.
func (w *Workspace) eraseCache() error {
	w.cache = cacheFile{}
	for _, folder := range []string{verdictsFolder, exercisesFolder} {
		// With no cache folder, nothing was kept.
		if path, err := cachePath(w.Dir(), folder); err == nil {
			if err := os.RemoveAll(path); err != nil {
				return err
			}
		}
	}
	return nil
}
