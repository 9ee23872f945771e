// Package heap paces Go's collector for a program whose heap is mostly small.
//
// By default the collector first runs at 4 MB, and again each time that the heap doubles. In a
// command that is over in milliseconds, that is a quarter of all the work, and frees little.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	headroom = 48 << 20 // bytes that may be allocated between two collections, however little is live
	smallest = 4 << 20  // Go paces a smaller heap as if it had this size
)

// Pace leaves the collector some headroom from now on, unless GOGC is set.
func Pace() {
	if os.Getenv("GOGC") == "" {
		pace(0)
	}
}

func pace(live uint64) {
	debug.SetGCPercent(max(100, int(100*headroom/max(live, smallest))))
	// The next collection frees the marker, which sets the pace of the one after.
	runtime.AddCleanup(new(*byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		pace(sample[0].Value.Uint64())
	}, struct{}{})
}

var hugePages sync.Once

// Expect says that an input of so many bytes is about to be worked on. If it is large, the next part of the heap gets
// huge pages: touching small ones for the first time is otherwise a sixth of the time of a change.
func Expect(bytes int) {
	const large = 256 << 10 // below this, asking costs more than it saves
	if bytes >= large {
		hugePages.Do(func() { go useHugePages() })
	}
}
