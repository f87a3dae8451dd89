#include "support/paths.hpp"

#include <dlfcn.h>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <span>

namespace cusweep {
namespace {

constexpr size_t k_size = size_t{64} << 20;
constexpr char k_byte = '\xdb';

template <typename Function>
Function* preloaded(const char* name) {
  static void* const library =
      dlopen((test::program().parent_path() / "cusweep-preload.so").c_str(), RTLD_NOW);
  if (library == nullptr) {
    throw std::runtime_error(dlerror());
  }
  return reinterpret_cast<Function*>(dlsym(library, name));
}

// Calls the preloaded library's memset as a program of this name would.
void fill_as(std::string name, std::span<char> memory) {
  const auto fill = preloaded<void*(void*, int, size_t)>("memset");
  char* own_name = std::exchange(program_invocation_short_name, name.data());
  EXPECT_EQ(fill(memory.data(), k_byte, memory.size()), memory.data());
  program_invocation_short_name = own_name;
}

size_t resident_bytes() {
  return parse_integer(split(read_file("/proc/self/statm"), " ").at(1)).value() * getpagesize();
}

class LazyFill : public testing::Test {
protected:
  void TearDown() override { munmap(m_block.data(), m_block.size()); }

  // As malloc's blocks, it neither starts nor ends at a page's edge.
  std::span<char> inner() const { return m_block.subspan(48, k_size + 24); }

  void expect_only_the_inner_part_filled() const {
    const std::string_view all(m_block);
    EXPECT_EQ(all.find_first_not_of('\0'), 48);
    EXPECT_EQ(all.find_first_not_of(k_byte, 48), 48 + inner().size());
    EXPECT_EQ(all.find_last_not_of('\0'), 47 + inner().size());
  }

private:
  std::span<char> m_block{static_cast<char*>(mmap(nullptr, k_size + 4096, PROT_READ | PROT_WRITE,
                                                  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
                          k_size + 4096};
};

TEST_F(LazyFill, ReadsAsFilledWithoutTakingTheMemory) {
  const auto before = resident_bytes();
  fill_as("cudafe++", inner());
  EXPECT_LT(resident_bytes(), before + (k_size / 4));
  expect_only_the_inner_part_filled();
}

TEST_F(LazyFill, ShowsAWriteOnlyWhereItWasMade) {
  fill_as("cudafe++", inner());
  inner()[k_size / 2] = 'x';
  const std::string_view filled(inner());
  EXPECT_EQ(filled.find_first_not_of(k_byte), k_size / 2);
  EXPECT_EQ(filled.find_last_not_of(k_byte), k_size / 2);
}

TEST_F(LazyFill, FillsPlainlyWhenNoFileCanBeOpened) {
  fill_as("cudafe++", inner().first(1)); // loads the library
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  const rlimit none{0, files.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &none), 0);
  fill_as("cudafe++", inner());
  setrlimit(RLIMIT_NOFILE, &files);
  expect_only_the_inner_part_filled();
}

TEST(LazyFillElsewhere, ReachesTheFileThatALinkerHasMapped) {
  const FileDescriptor file(memfd_create("output", MFD_CLOEXEC));
  ASSERT_EQ(ftruncate(file.get(), k_size), 0);
  void* output = mmap(nullptr, k_size, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  fill_as("ld.gold", {static_cast<char*>(output), k_size});
  munmap(output, k_size);
  EXPECT_EQ(try_read_to_end(file.get()).value().find_first_not_of(k_byte), std::string::npos);
}

TEST(PreloadedRealPath, AnswersAsGlibcDoes) {
  const TempDir folder;
  const std::string root = fs::canonical(folder.path());
  write_file(root + "/real/a.h", "");
  fs::create_directory_symlink("real", root + "/linked");
  fs::create_symlink("a.h", root + "/real/alias.h");
  fs::create_symlink("nowhere", root + "/dangling");
  fs::create_symlink("loop", root + "/loop");
  const auto answer = [](auto* function, const std::string& path) {
    std::array<char, PATH_MAX> result{};
    return function(path.c_str(), result.data()) ? result.data() : std::to_string(errno);
  };
  const auto ours = preloaded<char*(const char*, char*)>("realpath");
  ASSERT_NE(ours, &realpath);
  Strings paths{"", "/", ".", "missing", root + "/" + std::string(PATH_MAX, 'x')};
  for (const auto* tail :
       {"real/a.h", "real", "real/", "real/.", "real//a.h", "real/../real/a.h", "real/alias.h",
        "linked/a.h", "linked/missing", "missing/a.h", "real/a.h/b.h", "dangling", "loop"}) {
    paths.push_back(root + "/" + tail);
  }
  for (const auto& path : paths) {
    EXPECT_EQ(answer(ours, path), answer(realpath, path)) << path;
  }
}

} // namespace
} // namespace cusweep
