#include "audit/assembler.hpp"

#include "util/error.hpp"

#include <gmock/gmock.h>

namespace cusweep {
namespace {

TEST(Assembler, KnowsNoGpuInAToolkitWithoutPtxas) {
  const TempDir toolkit;
  EXPECT_THAT(Assembler(toolkit.path(), {}).known_gpus(), testing::IsEmpty());
}

TEST(Assembler, SharesNothingFromAPtxasThatCannotListItsArchs) {
  const TempDir toolkit;
  write_file(toolkit.path() / "bin/ptxas", "#!/bin/sh\nkill -9 $$\n", 0755);
  Strings shared;
  Assembler assembler(toolkit.path(),
                      [&](const auto&, const auto& work) { return shared.emplace_back(work()); });
  EXPECT_THAT([&] { assembler.known_gpus(); },
              testing::ThrowsMessage<InfraError>(testing::HasSubstr("status 137")));
  EXPECT_THAT(shared, testing::IsEmpty());
}

} // namespace
} // namespace cusweep
