#include "audit/audit.hpp"

#include "audit/assembler.hpp"
#include "audit/patterns.hpp"
#include "audit/subjects.hpp"
#include "util/error.hpp"

#include <algorithm>
#include <format>

namespace cusweep {
namespace {

class Audit {
public:
  Audit(const AuditRequest& request, const BuildEvidence& evidence)
      : m_request(request),
        m_targets(parse_targets(request.arch).value_or(Targets{})),
        m_subjects(request, evidence, m_targets, m_result),
        m_assembler(evidence.toolkit, evidence.remembering) {}

  const AuditResult& run() {
    record_codes();
    if (m_subjects.all().empty()) {
      judge_lack_of_code();
    } else if (m_targets.empty()) {
      warn_of_uneven_lists();
    } else {
      auto weakest = Coverage::native;
      for (const auto& target : m_targets) {
        weakest = std::min(weakest, judge(target.arch));
      }
      m_result.coverage = m_result.failed() ? "" : coverage_name(weakest);
    }
    return m_result;
  }

private:
  void record_codes() {
    std::set<Strings> sets;
    Strings all;
    for (const auto& subject : m_subjects.all()) {
      if (!subject.piece.link_input) {
        const auto codes = subject.piece.fatbin->codes();
        all.append_range(codes);
        if (!subject.arch_specific) {
          sets.insert(codes);
        }
      }
    }
    m_result.embedded = sorted_codes(all);
    m_result.code_sets.assign(sets.begin(), sets.end());
  }

  void judge_lack_of_code() {
    if (!m_request.runtime_device_code) {
      const auto count = m_result.artifacts.size();
      m_result.fail(
          "no-device-code", "project",
          count == 0 ? "the build made no program, library or device code"
                     : std::format("the build compiled no device code into {}{}",
                                   short_path(m_result.artifacts.front(), m_request),
                                   count > 1 ? " or " + count_of(count - 1, "other file") : ""),
          "Look in the log for why the build left CUDA out. If the project has no kernels to "
          "compile until it runs (NVRTC), say `device_code: runtime`.");
      return;
    }
    // NVRTC knows the archs that its toolkit does. Newer GPUs take its PTX; older ones, nothing.
    for (const auto& target : m_targets) {
      const auto& known = m_assembler.known_gpus();
      if (!known.empty() && target.arch.number < *known.begin()) {
        m_result.fail(
            "arch-removed", "toolchain",
            std::format(
                "this toolkit compiles nothing for {}, at run time either: it starts at sm_{}",
                target.arch.sm(), *known.begin()),
            "Use an older toolkit for this GPU.");
      }
    }
  }

  // With no arch axis nothing is promised, but `embedded` must not read as a promise.
  void warn_of_uneven_lists() {
    for (const auto& code : m_result.embedded) {
      const int gpu = Arch::parse(code.substr(code.find('_') + 1)).value_or(Arch{}).number;
      const auto lacking = std::ranges::find_if(m_subjects.all(), [&](const Subject& subject) {
        return !subject.arch_specific && serving_entry(subject.piece, gpu) == nullptr;
      });
      if (lacking != m_subjects.all().end()) {
        m_result.warn(std::format("{} can't load on sm_{}, though other code was built for it",
                                  m_subjects.describe(*lacking), gpu));
      }
    }
  }

  void fail_to_load(const Subject& subject, int gpu) {
    const auto& fatbin = *subject.piece.fatbin;
    m_result.fail(
        "no-kernel-image", "project",
        std::format("{} has only {}, so it can't load on sm_{}", m_subjects.describe(subject),
                    join(fatbin.codes(), ", "), gpu),
        fatbin.device_linked
            ? std::format("Give the compile steps and the device link the same arch list, with "
                          "sm_{} in it. A device link keeps no PTX, and the audit does not count "
                          "on the driver linking the objects again.",
                          gpu)
            : std::format("Add sm_{}, or PTX for an older arch, to this file's arch list; a build "
                          "finds the cell's in $CUDA_ARCH and $CUDA_GENCODE. If the file serves "
                          "only some GPUs by design, list it under `arch_specific:`.",
                          gpu));
  }

  // nvcc does not assemble PTX for the GPUs that will, so it may hold what they lack.
  std::string ptx_rejection(const Subject& subject, const CodeEntry& ptx, int gpu) {
    if (!m_assembler.known_gpus().contains(gpu)) {
      m_result.warn(std::format(
          "only PTX serves sm_{}, and this toolkit can't assemble it for that arch", gpu));
      return {};
    }
    const auto [known, is_new] = m_rejections.try_emplace({gpu, ptx.stored});
    if (is_new) {
      known->second = m_assembler.rejection(
          ptx, gpu,
          subject.piece.fatbin->relocatable || subject.product->binary.kind == BinaryKind::ptx);
    }
    return known->second;
  }

  Coverage judge(Arch arch) {
    const int gpu = arch.number;
    std::optional<Coverage> weakest;
    bool has_variant = arch.suffix == 0;
    for (const auto& subject : m_subjects.all()) {
      const auto* entry = serving_entry(subject.piece, gpu);
      if (entry == nullptr && !subject.arch_specific) {
        fail_to_load(subject, gpu);
      }
      if (entry == nullptr || subject.piece.link_input) {
        continue;
      }
      // Assembling is slow, and after a failure it can't change the verdict.
      const bool assemble = entry->kind == CodeKind::ptx && !m_result.failed();
      if (const auto why = assemble ? ptx_rejection(subject, *entry, gpu) : ""; !why.empty()) {
        if (!subject.arch_specific) {
          m_result.fail(
              why.contains("requires .target") ? "feature-needs-newer-arch" : "no-kernel-image",
              "project",
              std::format("{} serves sm_{} only by {} PTX, which ptxas rejects: {}",
                          m_subjects.describe(subject), gpu, entry->name(), why),
              std::format("Guard that code with __CUDA_ARCH__, and build SASS for sm_{} so that "
                          "nvcc checks it.",
                          gpu));
        }
        continue;
      }
      if (entry->kind == CodeKind::lto) {
        m_result.warn(m_subjects.describe(subject) + " is LTO IR that the build never linked");
      }
      has_variant |= entry->arch == arch;
      weakest = std::min(weakest.value_or(Coverage::native), coverage_of(entry, gpu));
    }
    if (!weakest && !m_result.failed() && !m_request.runtime_device_code) {
      m_result.fail("no-kernel-image", "project",
                    std::format("{} is `arch_specific`, and no other code serves sm_{}",
                                m_subjects.describe(m_subjects.all().front()), gpu),
                    std::format("Build some of the kernels for sm_{}, or exclude that arch.", gpu));
    }
    if (weakest && !has_variant) {
      m_result.warn(
          std::format("the code loads on sm_{}, but none of it was built for {}", gpu, arch.sm()));
    }
    return weakest.value_or(Coverage::ptx);
  }

  const AuditRequest& m_request;
  Targets m_targets;
  Findings m_result;
  Subjects m_subjects;
  Assembler m_assembler;
  std::map<std::pair<int, std::string_view>, std::string> m_rejections;
};

} // namespace

AuditResult audit_build(const AuditRequest& request, const BuildEvidence& evidence) {
  try {
    return Audit(request, evidence).run();
  } catch (const InputError& damage) {
    // Large entries are unpacked only when they are needed, so damage in one shows this late.
    Findings findings;
    findings.fail("no-kernel-image", "project",
                  std::string("the build's device code is ") + damage.what(),
                  "Run `cusweep inspect --arch` on the artifacts to find the file.");
    return findings;
  }
}

} // namespace cusweep
