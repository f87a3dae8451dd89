#include "sweep/sweep.hpp"

#include "cuda/diagnosis.hpp"
#include "cuda/prediction.hpp"
#include "gpu/gpu_stage.hpp"
#include "report/publish.hpp"
#include "sweep/builder.hpp"
#include "sweep/cell_log.hpp"
#include "sweep/group_order.hpp"
#include "sweep/limits.hpp"
#include "sweep/preparation.hpp"
#include "sweep/progress.hpp"
#include "sweep/remembered.hpp"
#include "sweep/repro.hpp"
#include "sweep/run_queue.hpp"
#include "sweep/timings.hpp"
#include "sweep/work_queue.hpp"
#include "util/folders.hpp"
#include "util/interrupt.hpp"
#include "util/notice.hpp"
#include "util/parallel.hpp"

#include <algorithm>
#include <format>
#include <ranges>

namespace cusweep {
namespace {

// A message may start with its cause.
void set_error(CellResult& result, const std::string& message) {
  const auto named = to_lower(message).contains("no space left on device")
                         ? "disk-full"
                         : message.substr(0, message.find(':'));
  result.reason.clear();
  result.error = message;
  result.cause = std::ranges::contains(known_causes(), named) ? named : "";
}

struct ProjectState {
  ProjectState(const Project& project, const std::vector<fs::path>& left_out, const Store& store)
      : source(project.root, left_out),
        shared(store, program_identity() + project.name + project.path.string()) {}

  SourceSnapshot source;
  SharedWork shared;
};

class Sweep {
public:
  Sweep(Engine& engine, const Matrix& matrix, const SweepOptions& options, Report& report,
        std::vector<size_t> tried)
      : m_engine(engine),
        m_matrix(matrix),
        m_options(options),
        m_report(report),
        m_tried(std::move(tried)) {}

  void run() {
    // Cells of other shards count too: `merge` refuses reports whose sources differ.
    for (const auto& result : m_report.cells) {
      const auto& project = m_matrix.projects.at(result.cell.project);
      const auto state = m_projects.try_emplace(project.name, project, m_own_files, m_store).first;
      m_report.sources[project.name] = state->second.source.record();
    }
    try {
      m_engine.remove_leftovers();
      prepare();
      build(settle_without_building());
    } catch (const Interrupted&) {
      notice("Interrupted. The same command carries on from here.");
    }
    m_runs.finish();
  }

  void write_bundle_if_asked() const {
    if (!m_options.bundle.empty()) {
      write_bundle(m_options.bundle, m_report, m_options.out, m_packages, m_store);
    }
  }

private:
  void prepare() {
    std::vector<const Coordinates*> cells;
    cells.reserve(m_tried.size());
    for (const auto index : m_tried) {
      cells.push_back(&m_report.cells[index].cell);
    }
    m_prepared = prepare_environments(m_engine, m_retrier, m_matrix, m_options.lock, cells, m_jobs);
  }

  const Prepared& prepared_for(const Coordinates& cell) const {
    return m_prepared.at(environment_key(m_matrix.projects.at(cell.project), cell.axes));
  }

  BuildSite site_of(const Coordinates& cell) {
    auto& state = m_projects.at(cell.project);
    return {m_matrix.projects.at(cell.project), *prepared_for(cell).environment, state.source,
            m_plain ? nullptr : &state.shared};
  }

  bool needs_package(const Project& project) const {
    return project.run_mode != RunMode::none &&
           (m_gpus.gpu_count() > 0 || !m_options.bundle.empty());
  }

  // Ends the cells that need no container, and gives the others in groups that can share one.
  std::vector<std::deque<size_t>> settle_without_building() {
    std::vector<std::deque<size_t>> groups;
    std::map<std::pair<const Prepared*, std::string>, size_t> group_of;
    for (const auto index : m_tried) {
      auto& result = m_report.cells[index];
      const auto& prepared = prepared_for(result.cell);
      if (!prepared.environment) {
        end_unprepared(result, prepared);
      } else if (!end_if_remembered(result)) {
        const auto entry = group_of.try_emplace({&prepared, result.cell.project}, groups.size());
        groups.resize(group_of.size());
        groups[entry.first->second].push_back(index);
      }
    }
    // A group's first cell feeds the rest, so it should be one that builds.
    const auto may_fail = [&](size_t index) {
      return std::pair(!m_report.cells[index].predicted.empty(), index);
    };
    for (auto& group : groups) {
      std::ranges::sort(group, {}, may_fail);
    }
    return groups;
  }

  GroupTraits traits_of(const std::deque<size_t>& group) const {
    const auto& first = m_report.cells[group.front()];
    const auto cuda = first.cell.axes.find("cuda");
    return {first.cell.project, prepared_for(first.cell).environment->image,
            cuda != first.cell.axes.end() ? cuda->second : "", !first.predicted.empty()};
  }

  void end_unprepared(CellResult& result, const Prepared& prepared) {
    result.reason = prepared.impossible;
    result.cause = prepared.impossible.empty() ? "" : "image-not-found";
    if (!prepared.error.empty()) {
      set_error(result, prepared.error);
    }
    if (prepared.setup_failure) {
      result.build.emplace().failure = prepared.setup_failure;
      write_log(result, "", prepared.setup_log);
    }
    m_progress.cell_ended(result);
  }

  bool end_if_remembered(CellResult& result) {
    const auto site = site_of(result.cell);
    if (m_plain || m_options.rerun || site.project.network) {
      return false;
    }
    const auto recipe = make_recipe(site.project, result.cell.axes, site.environment);
    const auto outcome = recall_build(m_store, remembered_key(site, result.cell, recipe));
    if (!outcome || (!outcome->record.failure && needs_package(site.project) &&
                     (outcome->package.empty() || !package_is_whole(outcome->package, m_store)))) {
      return false;
    }
    result.cached = true;
    take_outcome(result, site, recipe, *outcome);
    return true;
  }

  void build(std::vector<std::deque<size_t>> groups) {
    const auto traits = groups |
                        std::views::transform([&](const auto& group) { return traits_of(group); }) |
                        std::ranges::to<std::vector>();
    const size_t long_groups = std::ranges::count(traits, false, &GroupTraits::expected_to_fail);
    const auto extra = m_options.jobs == 0 ? extra_builds(m_engine.info(), m_jobs, long_groups) : 0;
    std::vector<std::deque<size_t>> ordered;
    for (const auto index : opening_order(traits, m_jobs + extra)) {
      ordered.push_back(std::move(groups[index]));
    }
    WorkQueue queue(std::move(ordered), long_groups, m_jobs, extra);
    const auto workers = std::min(m_jobs, queue.remaining());
    if (workers == 0) {
      return;
    }
    notice(std::format("Building {}, {} at a time", count_of(queue.remaining(), "cell"), workers));
    m_progress.start_building(queue.remaining());
    MachineShare machine;
    SpareContainers spares(m_engine);
    for_each_in_parallel(workers + extra, workers + extra, [&](size_t worker) {
      Builder builder(m_engine, machine, spares);
      for (auto item = queue.next({}); item;
           item = worker < workers ? queue.next(item->group) : queue.next_in(item->group)) {
        if (item->leaves_cells) {
          builder.pass_on_container();
        }
        if (item->upcoming) {
          spares.start_for(site_of(m_report.cells[*item->upcoming].cell));
        }
        auto& result = m_report.cells[item->cell];
        // More compilers than cores slow each other down, but keep the cores busy at the end.
        // In a build that fails, they would only do work that is thrown away.
        const bool one_more = item->near_the_end && m_options.jobs == 0 && result.predicted.empty();
        const auto parallel = compilers_per_build(m_engine.info(), workers, one_more);
        guarded(result, [&] { build_one(builder, result, parallel); });
        throw_if_interrupted();
        m_progress.build_ended();
      }
    });
  }

  void build_one(Builder& builder, CellResult& result, int parallel) {
    const auto site = site_of(result.cell);
    const auto recipe = make_recipe(site.project, result.cell.axes, site.environment);
    const CellJob job{result.cell, recipe, parallel,
                      needs_package(site.project) ? &m_store : nullptr};
    BuildOutcome outcome;
    m_retrier.attempt(result.cell.id, [&] {
      outcome = builder.build(site, job);
      if (m_options.repro && !outcome.record.failure) {
        result.repro = check_reproducibility(m_engine, builder.container(), job, outcome.artifacts);
      }
    });
    const auto& failure = outcome.record.failure;
    if (!m_plain && !site.project.network && (!failure || failure->cause != "timeout")) {
      remember_build(m_store, remembered_key(site, result.cell, recipe), outcome);
    }
    take_outcome(result, site, recipe, outcome);
  }

  void take_outcome(CellResult& result, const BuildSite& site, const Recipe& recipe,
                    const BuildOutcome& outcome) {
    result.build = outcome.record;
    result.notes = outcome.notes;
    result.reason.clear();
    write_log(result, describe_recipe(recipe), outcome.log);
    if (!outcome.record.failure && needs_package(site.project)) {
      const std::lock_guard lock(m_packages_mutex);
      m_packages[result.cell.id] = outcome.package;
    }
    if (outcome.record.failure) {
      m_progress.cell_ended(result);
    } else if (site.project.run_mode == RunMode::none || m_gpus.gpu_count() == 0) {
      result.reason = site.project.run_mode == RunMode::none ? "the project has nothing to run"
                                                             : m_gpus.why_no_gpu();
      m_progress.cell_ended(result);
    } else {
      result.reason = k_interrupted_reason;
      m_runs.add([this, &result, package = outcome.package, environment = &site.environment] {
        guarded(result, [&] { run_one(result, package, environment); });
      });
    }
  }

  void run_one(CellResult& result, const std::string& package, const Environment* environment) {
    m_retrier.attempt(result.cell.id, [&] {
      auto attempt = result;
      attempt.reason.clear();
      m_gpus.run(package, environment, attempt);
      result = std::move(attempt);
    });
    m_progress.cell_ended(result);
  }

  // Whatever goes wrong with one cell, the others carry on.
  void guarded(CellResult& result, const std::function<void()>& work) {
    try {
      throw_if_interrupted();
      work();
    } catch (const Interrupted&) {
      return;
    } catch (const std::exception& error) {
      set_error(result, error.what());
      m_progress.cell_ended(result);
    }
  }

  void write_log(CellResult& result, const std::string& commands, const std::string& output) {
    const auto path = log_path(result.cell.id, "build");
    try {
      const auto text = format_build_log(m_matrix.file, result, commands, output);
      if (try_read_file(m_options.out / path) != text) { // reading is far cheaper than rewriting
        write_file(m_options.out / path, text);
      }
      result.build->log = path;
    } catch (const InfraError& error) {
      result.notes.emplace_back(error.what());
    }
  }

  Engine& m_engine;
  const Matrix& m_matrix;
  const SweepOptions& m_options;
  Report& m_report;
  std::vector<size_t> m_tried;
  std::vector<fs::path> m_own_files = own_files(m_matrix, m_options);
  bool m_plain = m_options.isolate || m_options.repro;
  size_t m_jobs = m_options.jobs > 0 ? m_options.jobs : default_jobs(m_engine.info());
  std::unique_ptr<TempDir> m_scratch = m_plain ? std::make_unique<TempDir>() : nullptr;
  Store m_store = m_plain ? Store(m_scratch->path()) : default_store();
  std::map<std::string, ProjectState> m_projects;
  std::map<std::string, Prepared> m_prepared;
  std::mutex m_packages_mutex;
  std::map<std::string, std::string> m_packages;
  Retrier m_retrier{m_engine};
  Progress m_progress{m_tried.size()};
  GpuStage m_gpus{
      &m_engine,
      m_store,
      {m_options.out, m_matrix.registry, !m_plain, !m_plain && !m_options.rerun, m_plain}};
  RunQueue m_runs{m_gpus.gpu_count()};
};

} // namespace

std::vector<fs::path> own_files(const Matrix& matrix, const SweepOptions& options) {
  std::vector<fs::path> paths{matrix.file, matrix.file.parent_path() / "cusweep.lock", options.out,
                              cache_folder(), data_folder()};
  if (!options.bundle.empty()) {
    paths.push_back(options.bundle);
  }
  paths.append_range(options.not_source);
  for (auto& path : paths) {
    path = fs::absolute(path);
  }
  return paths;
}

void run_sweep(Engine& engine, const Matrix& matrix, const std::vector<PlannedCell>& plan,
               const SweepOptions& options, Report& report) {
  const auto cache_limit = cache_size_limit();
  std::vector<size_t> tried;
  for (const auto& [cell, skipped] : plan) {
    if (skipped.empty()) {
      tried.push_back(report.cells.size());
    }
    auto& result = report.cells.emplace_back();
    result.cell = cell;
    result.reason = skipped.empty() ? k_interrupted_reason : skipped;
    result.predicted = predict_failure(cell.axes).value_or(Prediction{}).cause;
  }
  Sweep sweep(engine, matrix, options, report, std::move(tried));
  sweep.run();
  sweep.write_bundle_if_asked();
  const auto was_built = [](const auto& result) { return result.build && !result.cached; };
  if (!options.isolate && !options.repro && std::ranges::any_of(report.cells, was_built)) {
    remember_seconds(matrix, report);
    default_store().trim(cache_limit);
  }
}

} // namespace cusweep
