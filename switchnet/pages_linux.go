package switchnet

import (
	"os"
	"syscall"
	"unsafe"
)

// inHugePages asks for a large array that is read at random to lie in huge pages, which spares most
// misses in address translation. It is only advice, so a refusal changes nothing.
func inHugePages[E uint64 | buffer | flitBuffer](s []E) []E {
	const hugePage = 2 << 20
	if size := cap(s) * int(unsafe.Sizeof(*new(E))); size >= 2*hugePage {
		bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), size)
		aligned := -int(uintptr(unsafe.Pointer(&bytes[0]))) & (os.Getpagesize() - 1)
		_ = syscall.Madvise(bytes[aligned:], syscall.MADV_HUGEPAGE)
	}
	return s
}
