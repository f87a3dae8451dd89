#pragma once

#include "engine/engine.hpp"

namespace cusweep {

// As many builds at once as the engine's machine has cores and memory for.
size_t default_jobs(const EngineInfo& engine);

// A build's share of the machine while `builds` run, and `one_more` compiler if memory allows.
int compilers_per_build(const EngineInfo& engine, size_t builds, bool one_more);

// How many builds to start beyond `jobs` in the first round, so that `long_builds` don't end with
// a round in which most cores are idle. None if memory has no room for them.
size_t extra_builds(const EngineInfo& engine, size_t jobs, size_t long_builds);

// $CUSWEEP_CACHE_SIZE in bytes. Throws InputError.
uint64_t cache_size_limit();

} // namespace cusweep
