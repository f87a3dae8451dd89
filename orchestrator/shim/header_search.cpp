#include "shim/header_search.hpp"

#include "shim/tool_runner.hpp"
#include "util/folders.hpp"

#include <algorithm>
#include <cstring>
#include <set>

namespace cusweep {
namespace {

// gcc passes over a `#pragma once` header that equals one it has read, and leaves no marker of it.
void add_included_names(std::set<std::string>& names, std::string_view text) {
  constexpr std::string_view word = "include";
  for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const auto rest = text.substr(at + word.size(), text.find('\n', at) - at - word.size());
    const auto start = rest.find_first_not_of(" \t");
    if (start != std::string_view::npos && (rest[start] == '"' || rest[start] == '<')) {
      names.emplace(rest.substr(start + 1, rest.find_first_of("\">", start + 1) - start - 1));
    }
  }
}

// These depend on files that were not read, or on the clock.
bool looks_beyond_its_includes(std::string_view text) {
  return std::ranges::any_of(
      std::array{"__has_include", "__has_embed", "#embed", "__TIME", "__DATE"},
      [&](const char* word) { return mentions(text, word); });
}

// Each path is noted as far as it exists.
void note_rivals(Observations& observed, const std::string& folder,
                 const std::set<std::string>& tails) {
  if (const auto& state = observed.note(folder); state.empty() || is_state_of_image_file(state)) {
    return;
  }
  for (const auto& tail : tails) {
    for (size_t end = 0; end != std::string::npos;) {
      end = tail.find('/', end + 1);
      end = observed.note(folder + "/" + tail.substr(0, end)).empty() ? std::string::npos : end;
    }
  }
}

} // namespace

std::optional<std::string_view> after(std::string_view text, std::string_view word) {
  const auto* found = memmem(text.data(), text.size(), word.data(), word.size());
  if (found == nullptr) {
    return std::nullopt;
  }
  return text.substr(static_cast<const char*>(found) - text.data() + word.size());
}

std::vector<ReadFile> entered_files(std::string_view text, const std::string& source) {
  std::vector<ReadFile> files{{source}};
  std::set<std::string_view> seen{source};
  constexpr std::string_view marker = "\n# 1 \"";
  for (auto rest = after(text, marker); rest; rest = after(*rest, marker)) {
    const auto line = rest->substr(0, rest->find('\n'));
    const auto path = line.substr(0, line.rfind('"'));
    const auto flags = line.substr(path.size());
    if (flags.starts_with("\" 1") && !path.starts_with('<') && seen.insert(path).second) {
      files.push_back({std::string(path), flags.contains("3")});
    }
  }
  return files;
}

// A header could have been asked for by any tail of its path, and looked for in any folder that
// the build has written to.
Observations observe_reading(const CompilerCommand& command, const std::vector<ReadFile>& files) {
  Observations observed;
  observed.complete = std::ranges::none_of(command.preprocessor, looks_beyond_its_includes);
  std::set<std::string> folders{".", "/usr/local/include"};
  folders.insert(command.include_folders.begin(), command.include_folders.end());
  for (const auto* name : k_include_path_variables) {
    std::ranges::move(split(environment_variable(name), ":"),
                      std::inserter(folders, folders.end()));
  }
  std::set<std::string> tails;
  for (const auto& file : files) {
    const auto& state = observed.note(file.path);
    if (state.empty()) {
      throw NotShareable(); // a name with escapes, or a file that is gone already
    }
    if (!is_state_of_image_file(state)) {
      const auto text = read_file(file.path);
      observed.complete = observed.complete && !looks_beyond_its_includes(text);
      folders.insert(file.path.contains("/") ? file.path.substr(0, file.path.rfind('/')) : ".");
      add_included_names(tails, text);
    }
    for (size_t start = 0; start != std::string::npos; start = file.path.find('/', start + 1)) {
      tails.insert(file.path.substr(file.path[start] == '/' ? start + 1 : start));
    }
  }
  for (const auto& folder : observed.complete ? folders : std::set<std::string>{}) {
    note_rivals(observed, folder, tails);
  }
  return observed;
}

} // namespace cusweep
