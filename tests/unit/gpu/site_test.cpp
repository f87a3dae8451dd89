#include "gpu/runner.hpp"
#include "packages.hpp"
#include "util/embedded.hpp"
#include "util/version.hpp"

#include <gmock/gmock.h>
#include <re2/re2.h>

namespace cusweep {
namespace {

std::string run_in_site(Site& site, const std::string& script) {
  return site.run({{"sh", "-c", script}, {{"PATH", "/usr/bin:/bin"}}, "/work/build", 60}, "")
      .output;
}

TEST(Site, ProgramsFindThePathsTheyWereBuiltAt) {
  const TempDir folder;
  const Store store(folder.path());
  Site site;
  site.place({test::make_layer(
                 store, {{"build/test", "#!/bin/sh\ncat /work/source/data link ../source/data"},
                         {"build/link", "->/work/source/data"},
                         {"source/data", "x"}})},
             store);
  EXPECT_EQ(run_in_site(site, "/work/build/test"), "xxx");
}

TEST(Site, ACellSeesNothingOfTheLastAndUnchangedFilesDoNotMoveAgain) {
  const TempDir folder;
  const Store store(folder.path() / "first");
  const auto source = test::make_layer(store, {{"source/large", "tree"}});
  Site site;
  site.place({source, test::make_layer(store, {{"build/a", "1"}, {"build/b", "2"}})}, store);
  run_in_site(site, "echo changed >a; mkdir -p left/over; touch ../source/litter");

  const Store without_source(folder.path() / "second");
  site.place({source, test::make_layer(without_source, {{"build/a", "1"}})}, without_source);
  EXPECT_EQ(run_in_site(site, "cat a ../source/large; echo * ../source/*"),
            "1treea ../source/large\n");
}

TEST(Site, WritesNothingThroughALink) {
  const TempDir folder;
  const Store store(folder.path() / "store");
  const auto outside = folder.path() / "outside";
  fs::create_directory(outside);
  const auto link = test::make_layer(store, {{"build/link", "->" + outside.string()}});
  const auto file = test::make_layer(store, {{"build/link/file", "text"}});
  Site site;
  EXPECT_THROW(site.place({link, file}, store), InfraError);
  site.place({link}, store);
  site.place({file}, store);
  EXPECT_TRUE(fs::is_empty(outside));
}

TEST(Site, TestsSeeNoStubsAndOnlyTheirOwnGpu) {
  const Package package{.env = {{"LD_LIBRARY_PATH", "/usr/local/cuda/lib64/stubs:/work/build/lib"},
                                {"CUDA_VISIBLE_DEVICES", "0,1"}}};
  auto env = test_variables({{"LD_LIBRARY_PATH", "/driver"}, {"CUDA_VISIBLE_DEVICES", "GPU-1"}},
                            package, test::shell_test(""), {"/packed"});
  EXPECT_EQ(env["LD_LIBRARY_PATH"], "/work/build/lib:/packed:/driver");
  EXPECT_EQ(env["CUDA_VISIBLE_DEVICES"], "GPU-1");
}

TEST(Site, TheDynamicHelpersLoadUnderTheGlibcOfCentos7) {
  for (const auto* name : {"cusweep-probe", "cusweep-counter.so", "cusweep-preload.so"}) {
    re2::StringPiece bytes(find_embedded(helper_programs(), name));
    const RE2 pattern("GLIBC_([0-9.]+)", RE2::Latin1);
    int found = 0;
    for (std::string version; RE2::FindAndConsume(&bytes, pattern, &version); ++found) {
      EXPECT_TRUE(Version::parse(version) <= Version::parse("2.17"))
          << name << " needs " << version;
    }
    EXPECT_GT(found, 0);
  }
}

} // namespace
} // namespace cusweep
