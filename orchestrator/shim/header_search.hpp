#pragma once

#include "shim/compiler_command.hpp"
#include "shim/observations.hpp"

namespace cusweep {

// What follows the first `word`. Several times faster than `find` on megabytes of source text.
std::optional<std::string_view> after(std::string_view text, std::string_view word);

inline bool mentions(std::string_view text, std::string_view word) {
  return after(text, word).has_value();
}

struct ReadFile {
  std::string path;
  bool system = false;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReadFile, path, system)

// The source, and the files that line markers such as `# 1 "a.h" 1 3` enter in its preprocessed
// text.
std::vector<ReadFile> entered_files(std::string_view text, const std::string& source);

// Notes the files that `command` has read, and the paths that could have been found in their place.
// Throws NotShareable.
Observations observe_reading(const CompilerCommand& command, const std::vector<ReadFile>& files);

} // namespace cusweep
