#include "sweep/cell_build.hpp"

#include "gpu/gpu_stage.hpp"
#include "sweep/canary.hpp"
#include "sweep/cmake_detection.hpp"
#include "sweep/verdict.hpp"

#include <algorithm>
#include <format>
#include <ranges>

namespace cusweep {
namespace {

class CellBuilder {
public:
  CellBuilder(BuildContainer& container, const CellJob& job) : m_container(container), m_job(job) {}

  // The completion of the last command, with the output and calls of all.
  CommandResult run_commands() {
    const auto& recipe = m_job.recipe;
    auto result = recipe.configure.empty() ? CommandResult{} : configure();
    if (!result.completion.succeeded() || result.completion.out_of_memory) {
      return result;
    }
    auto build = run(recipe.build, m_job.parallel);
    // Which of several failures comes first would depend on timing, and with it the cause.
    if (const auto first = build.output.find("\nFAILED: ");
        !recipe.configure.empty() && m_job.parallel > 1 && !build.completion.timed_out &&
        !build.completion.out_of_memory && first != build.output.rfind("\nFAILED: ")) {
      append(result, {build.completion, "", std::move(build.calls)});
      build = run(recipe.build, 1);
    }
    append(result, std::move(build));
    return result;
  }

private:
  static void append(CommandResult& all, CommandResult next) {
    next.completion.disk_full |= all.completion.disk_full;
    all.completion = next.completion;
    all.output += next.output;
    all.calls.append_range(next.calls | std::views::as_rvalue);
  }

  CommandResult run(const Strings& command, int parallel) {
    const auto env = with_job_limit(m_job.recipe.env, parallel);
    auto result = m_container.run({command, env, m_job.recipe.audit.project, m_seconds_left});
    if (result.completion.status == 127 && result.output.starts_with("can't run " + command[0])) {
      throw InfraError("the environment is damaged or incomplete: " + result.output);
    }
    m_seconds_left -= result.completion.seconds;
    return result;
  }

  CommandResult configure() {
    const auto& recipe = m_job.recipe;
    CmakeDetection detection(m_container, recipe, recipe.audit.arch);
    if (auto failure = detection.known_failure()) {
      return std::move(*failure);
    }
    if (detection.seed()) {
      auto seeded = run(recipe.configure, 1);
      // Only a plain configure step may fail a cell, if the container can be made plain again.
      if (seeded.completion.succeeded() || seeded.completion.timed_out || !m_container.restore()) {
        return seeded;
      }
    }
    auto result = run(recipe.configure, 1);
    if (!result.completion.succeeded() && result.output.contains("identification is unknown")) {
      // CMake keeps the reason to itself.
      result.output += m_container.query(
          {"sh", "-c",
           R"(cd "$0/CMakeFiles"; cat CMakeError.log CMakeConfigureLog.yaml 2>&-; true)",
           recipe.audit.build});
    }
    detection.learn(result);
    return result;
  }

  BuildContainer& m_container;
  const CellJob& m_job;
  double m_seconds_left = static_cast<double>(m_container.site().project.timeout.count());
};

std::string describe_calls(const std::vector<NvccCall>& calls) {
  std::string text;
  for (const auto& call : calls) {
    if (!call.probe && !call.sources.empty()) {
      text += std::format("# nvcc {} with {} for {}: {}\n", call.toolkit, call.host_compiler,
                          join(call.code, " "), join(call.sources, " "));
    }
  }
  return text;
}

void audit_and_pack(BuildContainer& container, const CellJob& job, BuildOutcome& outcome) {
  const auto audit = container.audit(job.recipe.audit);
  outcome.record.embedded = audit.embedded;
  outcome.record.coverage = audit.coverage;
  outcome.notes = audit.warnings;
  outcome.artifacts = audit.artifacts;
  const auto& site = container.site();
  if (!audit.cause.empty()) {
    outcome.record.failure = {"audit", audit.cause, audit.blame, audit.line, audit.fix};
  } else if (job.package_store != nullptr) {
    outcome.package = pack_for_run({site.project, job.cell, site.environment, job.recipe.audit,
                                    audit, job.recipe.env, container.agent()},
                                   *job.package_store);
  }
}

} // namespace

BuildOutcome build_cell(BuildContainer& container, const CellJob& job) {
  const auto start = std::chrono::steady_clock::now();
  const auto& site = container.site();
  const auto& versions = container.versions();
  const auto& axes = job.cell.axes;
  BuildOutcome outcome;
  auto& record = outcome.record;
  record.image = site.environment.image;
  record.toolkit_source = site.environment.toolkit_source;
  record.nvcc = versions.nvcc;
  record.host_compiler = split(versions.host_compiler, " ").back();
  record.glibc = versions.glibc;
  record.cmake = versions.cmake;

  auto& failure = record.failure = judge_environment(axes, versions);
  if (!failure) {
    const auto build = CellBuilder(container, job).run_commands();
    outcome.log = build.output + "\n" + describe_calls(build.calls);
    failure = judge_build(site.project, axes, versions, build);
  }
  if (!failure) {
    audit_and_pack(container, job, outcome);
  } else if (failure->blame == "project" && failure->cause != "timeout" &&
             canary_fails_with(container, axes, failure->cause)) {
    failure->blame = "toolchain";
  }
  record.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return outcome;
}

} // namespace cusweep
