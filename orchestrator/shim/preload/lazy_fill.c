// Preloaded into cudafe++, which fills 128 MB with one byte and then hardly uses them. Private
// mappings of one filled tile read the same, and cost nothing until they are touched.
#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

constexpr size_t k_tile = 1 << 20;
constexpr size_t k_least_lazy_size = 32 * k_tile;

// glibc's own memset, under a name that does not lead back here.
void* checked_fill(void* start, int byte, size_t size, size_t room) __asm__("__memset_chk");

static void fill(char* start, const char* end, int byte) {
  checked_fill(start, byte, end - start, end - start);
}

// Maps `tile` over what follows it, and gives the end of the part that is now filled.
static char* repeat(char* tile, const char* end) {
  char* next = tile + k_tile;
  const int file = (int)syscall(SYS_memfd_create, "fill", MFD_CLOEXEC);
  if (write(file, tile, k_tile) == k_tile) {
    while (next + k_tile <= end &&
           mmap(next, k_tile, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, file, 0) == next) {
      next += k_tile;
    }
  }
  close(file);
  return next;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved
void* memset(void* memory, int byte, size_t size) {
  // Another program's block could be a mapped file, as a linker's output is.
  if (size < k_least_lazy_size || strcmp(program_invocation_short_name, "cudafe++") != 0) {
    return checked_fill(memory, byte, size, size);
  }
  char* start = memory;
  char* tile = start + (-(uintptr_t)start % k_tile);
  fill(start, tile + k_tile, byte);
  fill(repeat(tile, start + size), start + size, byte);
  return memory;
}
