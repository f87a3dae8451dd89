#include "audited_build.hpp"

namespace cusweep {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using AuditLoading = AuditedBuild;

TEST_F(AuditLoading, CoverageIsTheWeakestWayThatAnArchIsServed) {
  nvcc("sm_80 compute_80", "-c main.cu -o main.o");
  link("main.o -o app");
  const auto result = audit("sm_80");
  EXPECT_EQ(result.coverage, "native");
  EXPECT_THAT(result.embedded, ElementsAre("sm_80", "compute_80"));
  EXPECT_THAT(result.code_sets, ElementsAre(result.embedded));
  EXPECT_THAT(result.artifacts, ElementsAre(shop->build() / "app"));
  EXPECT_THAT(result.warnings, IsEmpty());
  EXPECT_EQ(verdict("sm_86"), "compatible");
  EXPECT_EQ(verdict("sm_90"), "ptx");
  EXPECT_EQ(verdict("sm_75"), "no-kernel-image");
  EXPECT_EQ(verdict("sm_80;sm_86"), "compatible");
  EXPECT_EQ(verdict("sm_75;sm_80"), "no-kernel-image");
}

TEST_F(AuditLoading, OneFileThatLacksTheArchFailsAndIsNamedEvenWhenStripped) {
  nvcc("sm_80 compute_80", "-c main.cu -o main.o");
  nvcc("sm_80", "-c other.cu -o other.o");
  link("-s main.o other.o -o app");
  const auto result = audit("sm_90");
  EXPECT_EQ(result.cause, "no-kernel-image");
  EXPECT_EQ(result.blame, "project");
  EXPECT_EQ(result.line,
            "app: other.cu (kernel other(int*)) has only sm_80, so it can't load on sm_90");
  EXPECT_EQ(result.coverage, "");

  shop->shell("rm *.o");
  EXPECT_EQ(audit("sm_90").line, result.line);
}

TEST_F(AuditLoading, ArtifactsAreNotJudgedOnTheirUnion) {
  nvcc("sm_90", "-c other.cu -o other.o");
  nvcc("sm_80", "-c main.cu -o main.o");
  shop->shell("ar rc libother.a other.o");
  link("main.o -o test");
  EXPECT_THAT(audit("sm_90").line, HasSubstr("test: main.cu"));
  EXPECT_THAT(audit("sm_80").line, HasSubstr("libother.a: other.cu"));

  const auto own_list = audit("");
  EXPECT_EQ(own_list.cause, "");
  EXPECT_THAT(own_list.embedded, ElementsAre("sm_80", "sm_90"));
  EXPECT_THAT(own_list.warnings, ElementsAre(HasSubstr("sm_80"), HasSubstr("sm_90")));
}

TEST_F(AuditLoading, FilesAndLinksWithoutDeviceCodeAreNotJudged) {
  nvcc("sm_90", "-c main.cu -o main.o");
  nvcc("sm_80", "-c host.cu -o host.o");
  nvcc("sm_75", "main.o host.o -o app");
  EXPECT_EQ(verdict("sm_90"), "native");
  EXPECT_THAT(audit("sm_90").embedded, ElementsAre("sm_90"));
}

TEST_F(AuditLoading, ABuildThatFellBackToTheCpuFailsUnlessItCompilesAtRunTime) {
  nvcc("sm_80", "-c host.cu -o host.o");
  link("../source/host.cpp host.o -o app");
  EXPECT_EQ(verdict("sm_80"), "no-device-code");
  EXPECT_EQ(verdict(""), "no-device-code");
  request.runtime_device_code = true;
  EXPECT_EQ(audit("sm_80").cause, "");
  EXPECT_EQ(verdict("sm_30"), "arch-removed");
}

TEST_F(AuditLoading, ArchSpecificCodeServesItsOwnGpuOnly) {
  nvcc("sm_90a compute_90a", "-c hopper_sm90.cu -o hopper.o");
  EXPECT_EQ(verdict("sm_90"), "native");
  EXPECT_EQ(verdict("sm_100"), "no-kernel-image");
  request.arch_specific = {"*_sm90.cu"};
  EXPECT_EQ(verdict("sm_80"), "no-kernel-image") << "nothing at all loads";

  nvcc("sm_80 compute_80", "-c main.cu -o main.o");
  link("main.o hopper.o -o app");
  EXPECT_EQ(verdict("sm_80"), "native");
  EXPECT_THAT(audit("sm_80").code_sets, ElementsAre(ElementsAre("sm_80", "compute_80")));
  EXPECT_EQ(verdict("sm_75"), "no-kernel-image");
  calls.clear();
  request.arch_specific = {"hopper.cu"};
  EXPECT_EQ(verdict("sm_80"), "native") << "with clang, the object's name is the evidence";
  request.arch_specific = {};
  EXPECT_EQ(verdict("sm_80"), "no-kernel-image");
}

TEST_F(AuditLoading, PlainCodeServesACellWithASuffixButIsNoted) {
  nvcc("sm_90", "-c main.cu -o main.o");
  EXPECT_EQ(verdict("sm_90a"), "native");
  EXPECT_THAT(audit("sm_90a").warnings, ElementsAre(HasSubstr("built for sm_90a")));
}

TEST_F(AuditLoading, PtxIsAssembledForTheCellsArch) {
  nvcc("compute_75", "-ptx main.cu -o kernel.ptx");
  EXPECT_EQ(verdict("compute_86"), "ptx");
  EXPECT_EQ(verdict("sm_990"), "ptx");
  EXPECT_THAT(audit("sm_990").warnings, ElementsAre(HasSubstr("can't assemble")));

  shop->shell("sed -i 's/ret;/cp.async.wait_all; ret;/' kernel.ptx");
  const auto result = audit("compute_75");
  EXPECT_EQ(result.cause, "feature-needs-newer-arch");
  EXPECT_THAT(result.line, AllOf(HasSubstr("kernel.ptx: main.cu"), HasSubstr("cp.async")));

  shop->shell("sed -i 's/cp.async.wait_all/no.such.thing/' kernel.ptx");
  EXPECT_EQ(verdict("sm_80"), "no-kernel-image");
}

TEST_F(AuditLoading, WhatPtxasSaidHoldsOnlyForTheSamePtxAndArch) {
  std::map<std::string, std::string> answers;
  remembering = [&](const auto& key, const auto& work) {
    return answers.contains(key) ? answers[key] : answers[key] = work();
  };
  nvcc("compute_75", "-ptx main.cu -o kernel.ptx");
  EXPECT_EQ(verdict("compute_75"), "ptx");
  shop->shell("sed -i 's/ret;/cp.async.wait_all; ret;/' kernel.ptx");
  EXPECT_EQ(verdict("compute_75"), "feature-needs-newer-arch");
  const auto before_another_arch = answers.size();
  verdict("sm_86");
  const auto asked = answers.size();
  EXPECT_EQ(asked, before_another_arch + 1);
  EXPECT_EQ(verdict("compute_75"), "feature-needs-newer-arch");
  EXPECT_EQ(answers.size(), asked);
}

TEST_F(AuditLoading, RelocatableCodeIsJudgedAfterTheDeviceLink) {
  nvcc("sm_80 compute_80", "-dc caller.cu -o caller.o");
  nvcc("sm_80 compute_80", "-dc callee.cu -o callee.o");
  shop->shell("ar rc libcallee.a callee.o");
  nvcc("sm_80 compute_80", "caller.o libcallee.a -o app");
  EXPECT_EQ(verdict("sm_80"), "native");
  EXPECT_THAT(audit("sm_80").embedded, ElementsAre("sm_80"));
  EXPECT_THAT(audit("sm_90").line, HasSubstr("app: the device link of callee.cu, caller.cu"));

  nvcc("sm_90", "caller.o libcallee.a -o app");
  EXPECT_EQ(verdict("sm_90"), "native") << "nvlink assembled the objects' PTX";

  nvcc("compute_80", "caller.o libcallee.a -o app");
  EXPECT_EQ(verdict("compute_90"), "ptx") << "the link is left to the driver";
  EXPECT_EQ(verdict("sm_75"), "no-kernel-image");
}

TEST_F(AuditLoading, ADeviceLinkForAnArchThatItsObjectsLackIsHollow) {
  nvcc("sm_80", "-dc caller.cu -o caller.o");
  nvcc("sm_80", "-dc callee.cu -o callee.o");
  nvcc("sm_80 sm_90", "caller.o callee.o -o app");
  EXPECT_EQ(verdict("sm_80"), "native");
  EXPECT_EQ(verdict("sm_90"), "no-kernel-image");

  nvcc("sm_75", "caller.o callee.o -o app");
  EXPECT_EQ(verdict("sm_75"), "no-kernel-image");
  EXPECT_EQ(verdict("sm_80"), "no-kernel-image");
}

TEST_F(AuditLoading, LtoCodeIsJudgedAfterTheDeviceLink) {
  nvcc("lto_80", "-dc caller.cu -o caller.o");
  nvcc("lto_80", "-dc callee.cu -o callee.o");
  EXPECT_THAT(audit("sm_80").warnings, testing::Contains(HasSubstr("never linked")));
  nvcc("sm_80", "-dlto -dlink caller.o callee.o -o link.o");
  link("caller.o callee.o link.o -o app");
  EXPECT_EQ(verdict("sm_80"), "native");
  EXPECT_THAT(audit("sm_80").warnings, IsEmpty());
  EXPECT_EQ(verdict("sm_90"), "no-kernel-image");
}

} // namespace cusweep
