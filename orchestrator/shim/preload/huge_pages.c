// Preloaded into compilers, which spend a fifth of a small file's time on page faults. The
// allocators of cicc and gcc can't be told to ask for huge pages, and many kernels give them only
// when asked.
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved
void* mmap(void* address, size_t size, int access, int flags, int file, off_t offset) {
  const size_t huge_page = 2 << 20;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  void* memory = (void*)syscall(SYS_mmap, address, size, access, flags, file, offset);
  if (memory != MAP_FAILED && (flags & MAP_ANONYMOUS) != 0 && size >= huge_page) {
    madvise(memory, size, MADV_HUGEPAGE);
  }
  return memory;
}
