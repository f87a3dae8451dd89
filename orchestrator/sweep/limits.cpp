#include "sweep/limits.hpp"

#include "util/folders.hpp"

#include <re2/re2.h>

#include <algorithm>

namespace cusweep {
namespace {

size_t compilers_in_memory(const EngineInfo& engine) {
  constexpr uint64_t per_compiler = uint64_t{2} << 30;
  return std::max<size_t>(1, engine.memory / per_compiler);
}

} // namespace

size_t default_jobs(const EngineInfo& engine) {
  return std::clamp<size_t>(engine.cores, 1, compilers_in_memory(engine));
}

int compilers_per_build(const EngineInfo& engine, size_t builds, bool one_more) {
  const auto by_cores = engine.cores / builds + (one_more ? 1 : 0);
  return static_cast<int>(
      std::max<size_t>(1, std::min(by_cores, compilers_in_memory(engine) / builds)));
}

size_t extra_builds(const EngineInfo& engine, size_t jobs, size_t long_builds) {
  const auto in_last_round = long_builds % jobs;
  const bool pays = long_builds > jobs && 2 * in_last_round <= jobs;
  return pays && jobs + in_last_round <= compilers_in_memory(engine) ? in_last_round : 0;
}

uint64_t cache_size_limit() {
  const auto text = environment_variable("CUSWEEP_CACHE_SIZE");
  double amount = 10;
  std::string unit = "g";
  if (!text.empty() &&
      !RE2::FullMatch(to_lower(text), R"(\s*(\d{1,6}(?:\.\d+)?)\s*([kmgt])(?:i?b)?\s*)", &amount,
                      &unit)) {
    throw InputError("CUSWEEP_CACHE_SIZE is '" + text + "'; write it as 500M or 20G");
  }
  const auto unit_bytes = uint64_t{1} << (10 * (std::string_view("kmgt").find(unit) + 1));
  return static_cast<uint64_t>(amount * static_cast<double>(unit_bytes));
}

} // namespace cusweep
