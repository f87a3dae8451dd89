#include "support/sweeps.hpp"
#include "util/folders.hpp"

#include <gmock/gmock.h>
#include <re2/re2.h>

#include <future>

namespace cusweep::test {
namespace {

using testing::HasSubstr;

// All of a cell that no shortcut may change.
Strings observed(const SweepResult& sweep, const std::string& id) {
  static const RE2 telling("^SEEN |(?i:warning|error|fatal)|^# nvcc .* for ");
  static const RE2 temporary(R"(\S*tmpxft_[0-9a-f]{8}_)");
  const auto& cell = sweep.cell(id);
  Strings lines{sweep.verdict(id), cell["build"]["embedded"].dump()};
  for (auto line : split(sweep.logs.at(id), "\n")) {
    RE2::GlobalReplace(&line, temporary, "");
    if (RE2::PartialMatch(line, telling)) {
      lines.push_back(line);
    }
  }
  return lines;
}

class Sharing : public testing::Test {
protected:
  void SetUp() override {
    SKIP_WITHOUT_ENGINE(EngineKind::docker);
    folder.emplace().copy("tests/projects/sharing");
  }

  void set_matrix(const std::string& axes) const {
    const auto file = folder->path() / "cusweep.yaml";
    write_file(file, read_file(file) + "matrix: {os: debian12, " + axes + "}\n");
  }

  static void expect_same(const SweepResult& shared, const SweepResult& isolated) {
    ASSERT_EQ(shared.logs.size(), isolated.cells.size()) << shared.err << isolated.err;
    for (const auto& [id, log] : isolated.logs) {
      EXPECT_EQ(observed(shared, id), observed(isolated, id)) << id;
    }
  }

  std::optional<SweepFolder> folder;
};

TEST_F(Sharing, GivesWhatIsolationGives) {
  const auto named = environment_variable("CUSWEEP_TEST_SHARING");
  const auto toolkits = named.empty() ? "12.9,13.2" : named;
  set_matrix("cuda: [" + toolkits + "], gcc: 12, arch: [70, 80, 90]");
  const auto shared = folder->run();
  expect_same(shared, folder->run({"--isolate"}));

  // The projects did tell the cells apart.
  const auto last = "/cuda" + split(toolkits, ",").back() + "-gcc12-debian12-";
  EXPECT_THAT(shared.log("cmake" + last + "sm_90"), HasSubstr("SEEN archs: 0 900 word:TRUE"));
  EXPECT_THAT(shared.log("script" + last + "sm_80"), HasSubstr("SEEN optimised: 1\n"));
  EXPECT_THAT(shared.log("script" + last + "sm_90"), HasSubstr("SEEN optimised: 90\n"));
  EXPECT_THAT(shared.log("script" + last + "sm_90"),
              HasSubstr("SEEN compared\nSEEN pasted 1\nSEEN quoted 900\n"));
  for (const auto& toolkit : split(toolkits, ",")) {
    const auto line = "SEEN toolkit " + toolkit + "\n";
    EXPECT_THAT(shared.log("script/cuda" + toolkit + "-gcc12-debian12-sm_90"),
                HasSubstr(line + line + line));
  }
  for (const auto* seen :
       {"headers: 90 64", "same gave 1", "searched gave 2", "thin gave 90", "HOST ended with",
        "DEVICE ended with", "a pipe was read\n", "STOPPED_IN=GENERATED*10 ended with",
        "REJECTED_IN=800 ended with", "left alone: 90", "nothing preloaded", "twins parted",
        "installed gave 7"}) {
    EXPECT_THAT(shared.log("fixed" + last + "sm_90"), HasSubstr(std::string("SEEN ") + seen));
  }
  EXPECT_EQ(shared.verdict("werror" + last + "sm_80"), "built native");
  EXPECT_EQ(shared.verdict("werror" + last + "sm_90"), "build unknown project");
}

TEST_F(Sharing, HoldsAcrossCompilersEditsDamageAndTwoSweepsAtOnce) {
  set_matrix("cuda: 12.9, gcc: [11, 12], arch: 80, project: cmake");
  auto other = std::async(std::launch::async, [&] { return folder->run(); });
  const auto first = folder->run();
  expect_same(other.get(), first);

  size_t count = 0;
  for (const auto& entry : fs::recursive_directory_iterator(folder->env.at("CUSWEEP_CACHE"))) {
    if (entry.is_regular_file() && ++count % 3 == 0) {
      fs::resize_file(entry, entry.file_size() / 2);
    }
  }
  EXPECT_GT(count, 20);
  for (const auto& [name, from, to] :
       {std::tuple{"plain.cpp", "word", "WORD"}, {"anonymous.cuh", "= 1", "= 2"}}) {
    const auto file = folder->path() / "cmake" / name;
    const auto time = fs::last_write_time(file);
    write_file(file, replace_all(read_file(file), from, to));
    fs::last_write_time(file, time);
  }
  const auto edited = folder->run();
  EXPECT_THAT(edited.log("gcc11"), HasSubstr("WORD:TRUE"));
  expect_same(edited, folder->run({"--isolate"}));
}

TEST_F(Sharing, SeesAMacroThatOnlyAPragmaUses) {
  set_matrix("cuda: 12.9, clang: 14, arch: [80, 90], project: packed");
  const auto sweep = folder->run();
  EXPECT_THAT(sweep.log("sm_80"), HasSubstr("SEEN size 16\n"));
  EXPECT_THAT(sweep.log("sm_90"), HasSubstr("SEEN size 9\n"));
}

TEST_F(Sharing, KeepsTheCacheWithinItsCap) {
  set_matrix("cuda: 12.9, gcc: 12, arch: 80, project: werror");
  folder->env["CUSWEEP_CACHE_SIZE"] = "20k";
  EXPECT_EQ(folder->run().verdict("werror"), "built native");
  size_t bytes = 0;
  for (const auto& entry : fs::recursive_directory_iterator(folder->env.at("CUSWEEP_CACHE"))) {
    bytes += entry.is_regular_file() ? entry.file_size() : 0;
  }
  EXPECT_LE(bytes, 20 << 10);
}

} // namespace
} // namespace cusweep::test
