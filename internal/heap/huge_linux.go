package heap

import (
	"runtime"
	"syscall"
)

// Go has no setting for huge pages, but it uses a freed block before it takes more memory.
func useHugePages() {
	_ = syscall.Madvise(make([]byte, headroom*2/3), syscall.MADV_HUGEPAGE) // only advice
	runtime.GC()
}
