// Preloaded into gcc, which asks for the real path of every system header that it looks for. glibc
// answers with a system call for each part of the path; most paths need only one.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// glibc's own realpath, under a name that does not lead back here.
char* checked_real_path(const char* path, char* result, size_t room) __asm__("__realpath_chk");

static bool is_real_but_for_links(const char* path) {
  return path[0] == '/' && !strstr(path, "/.") && !strstr(path, "//") &&
         path[strlen(path) - 1] != '/';
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved
char* realpath(const char* path, char* result) {
  if (path && result && is_real_but_for_links(path)) {
    struct open_how how = {.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};
    const int file = (int)syscall(SYS_openat2, AT_FDCWD, path, &how, sizeof(how));
    if (file >= 0) {
      close(file);
      return memmove(result, path, strlen(path) + 1);
    }
    if (errno == ENOENT) {
      return nullptr;
    }
  }
  return checked_real_path(path, result, PATH_MAX);
}
