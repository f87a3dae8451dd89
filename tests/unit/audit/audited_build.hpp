#pragma once

#include "audit/audit.hpp"
#include "support/workshop.hpp"

#include <gmock/gmock.h>

namespace cusweep {

// A real build, with the evidence that the agent would gather of it.
class AuditedBuild : public testing::Test {
protected:
  void SetUp() override {
    SKIP_WITHOUT_TOOLKITS();
    shop.emplace();
    request.project = shop->source();
    request.build = shop->build();
  }

  // `arguments` name sources by their file name, and end in "-o FILE".
  void nvcc(const std::string& codes, const std::string& arguments) {
    NvccCall call;
    call.code = split(codes, " ");
    call.args = split(test::gencode(codes) + " " + arguments, " ");
    for (auto& word : call.args) {
      if (word.ends_with(".cu")) {
        call.sources.push_back(shop->source() / word);
        word.insert(0, "../source/");
      }
    }
    call.output = shop->nvcc(join(call.args, " "));
    calls.push_back(call);
  }

  // Links on the host only, as CMake does.
  void link(const std::string& arguments) {
    shop->shell("g++ -Wl,--unresolved-symbols=ignore-all " + arguments);
  }

  AuditResult audit(const std::string& arch) {
    BuildEvidence evidence{{}, calls, shop->toolkit(), {}, {libraries.path()}, remembering};
    for (const auto& entry : fs::recursive_directory_iterator(shop->build())) {
      if (entry.is_regular_file() && !entry.is_symlink()) {
        evidence.made.push_back(entry.path());
      }
    }
    request.arch = arch;
    return audit_build(request, evidence);
  }

  // The coverage of a pass, or the cause of a failure.
  std::string verdict(const std::string& arch) {
    const auto result = audit(arch);
    return result.cause.empty() ? result.coverage : result.cause;
  }

  std::optional<test::Workshop> shop;
  TempDir libraries;
  AuditRequest request;
  std::vector<NvccCall> calls;
  Remembering remembering;
};

} // namespace cusweep
