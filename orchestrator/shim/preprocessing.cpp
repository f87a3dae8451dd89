#include "shim/preprocessing.hpp"

#include "agent/layout.hpp"
#include "util/folders.hpp"
#include "util/hash.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstring>

namespace cusweep {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Preprocessed::Result, status, text_hash, messages, files,
                                   observed, includes_in_assembly, expands_macros_late)

namespace {

// Stands in for an arch's number. It is an error in an #if that needs it and in a pasted token, and
// shows in the text otherwise. So a run that succeeds without showing it is the same for any arch.
constexpr std::string_view k_no_arch = "+cusweep_no_arch/0";

// As in `#pragma pack(ALIGNMENT)`. The exceptions are those that system headers are full of.
bool has_pragma_that_takes_macros(std::string_view text) {
  constexpr std::string_view marker = "\n#pragma ";
  constexpr std::array harmless{
      "GCC diagnostic", "GCC visibility", "GCC system_header", "clang diagnostic", "nv_", "diag_"};
  for (auto rest = after(text, marker); rest; rest = after(*rest, marker)) {
    if (std::ranges::none_of(harmless,
                             [&](const char* start) { return rest->starts_with(start); })) {
      return true;
    }
  }
  return false;
}

// An #error leaves gcc's text whole, and will be there again. Other failures may pass.
bool met_only_error_directives(const ProcessResult& result) {
  return result.status == 1 && result.err.contains("error: #error") &&
         !result.err.contains("fatal error");
}

} // namespace

std::optional<CompilerCommand> without_arch(CompilerCommand command) {
  auto& words = command.preprocessor;
  const auto sets_arch = [](const auto& word) { return word.starts_with("-D__CUDA_ARCH__="); };
  if (std::ranges::any_of(words, sets_arch) && std::ranges::contains(words, "-D__CUDACC__")) {
    return std::nullopt;
  }
  bool changed = false;
  for (auto& word : words) {
    if (sets_arch(word) || word.starts_with("-D__CUDA_ARCH_LIST__=")) {
      const Strings archs(std::ranges::count(word, ',') + 1, std::string(k_no_arch));
      word = word.substr(0, word.find('=') + 1) + join(archs, ",");
      changed = true;
    }
  }
  return changed ? std::optional(std::move(command)) : std::nullopt;
}

Hasher reading_key(const ToolRunner& tools, const CompilerCommand& command) {
  auto request = command.words("-E", "");
  for (const auto* name : k_include_path_variables) {
    request.push_back(environment_variable(name));
  }
  const auto text = shell_join(request);
  // Toolkits share a run that does not search theirs. If it reads a header of one all the same,
  // its observations hold for no other.
  const bool searches_toolkit = text.contains(fs::path(layout::k_cuda).parent_path().native());
  Hasher key;
  key.add("preprocess")
      .add(searches_toolkit ? tools.settings().environment : tools.settings().image);
  key.add(tools.resolve(command.compiler)).add(fs::current_path().string());
  key.add(text).add(native_processor(command.options));
  key.add(hash_of_file(command.source)).add(environment_variable("SOURCE_DATE_EPOCH"));
  return key;
}

bool includes_files_in_assembly(std::string_view text) {
  return mentions(text, ".incbin") || mentions(text, ".include ");
}

Preprocessed::Preprocessed(ToolRunner& tools, CompilerCommand command, std::string output)
    : m_tools(tools), m_command(std::move(command)), m_output(std::move(output)) {
  const auto archless = without_arch(m_command);
  const auto archless_key = archless ? key_of(*archless) : "";
  m_for_any_arch = archless && recall(archless_key);
  if (const auto key = m_for_any_arch ? "" : key_of(m_command); !m_for_any_arch && !recall(key)) {
    m_for_any_arch = archless && run_without_arch(*archless, archless_key);
    if (!m_for_any_arch) {
      run_as_it_is(key);
    }
  }
  tools.observed.add(m_result.observed);
}

std::string Preprocessed::key_of(const CompilerCommand& command) const {
  return reading_key(m_tools, command).add(m_tools.settings().source_names).digest();
}

bool Preprocessed::recall(const std::string& key) {
  const auto stored = fetch_shared(key);
  if (!stored) {
    return false;
  }
  auto result = stored->get<Result>();
  if (!result.observed.still_hold()) {
    return false;
  }
  m_result = std::move(result);
  return true;
}

bool Preprocessed::run_without_arch(const CompilerCommand& archless, const std::string& key) {
  const auto failed_key = key + "/failed";
  if (fetch_shared(failed_key)) {
    return false;
  }
  auto words = archless.words("-E", m_output);
  words.emplace_back("-Wfatal-errors");
  const auto result = m_tools.attempt(words);
  const auto text =
      result.status == 0 && result.err.empty() ? try_read_file(m_output) : std::nullopt;
  if (!text || mentions(*text, "cusweep_no_arch")) {
    publish_shared(failed_key, true);
    return false;
  }
  take_run(*text, key);
  return true;
}

void Preprocessed::run_as_it_is(const std::string& key) {
  // gcc deletes the text after an error, but it still tells which files were read.
  const FileDescriptor deleted(open(m_output.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0666));
  const auto result = m_tools.attempt(m_command.words("-E", m_output));
  if (result.status != 0 && !met_only_error_directives(result)) {
    throw NotShareable();
  }
  m_result.status = result.status;
  m_result.messages = result.err;
  const auto text = result.status == 0 ? try_read_file(m_output) : try_read_to_end(deleted.get());
  if (!text || text->empty()) {
    throw NotShareable();
  }
  take_run(*text, key);
}

void Preprocessed::take_run(std::string_view text, const std::string& key) {
  m_written = true;
  m_result.text_hash = hash_bytes(text);
  m_result.files = entered_files(text, m_command.source);
  m_result.includes_in_assembly = includes_files_in_assembly(text);
  m_result.expands_macros_late = has_pragma_that_takes_macros(text);
  m_result.observed = observe_reading(m_command, m_result.files);
  if (m_result.observed.complete) {
    publish_shared(key, m_result);
  }
}

void Preprocessed::write_text() {
  if (!std::exchange(m_written, true)) {
    m_tools.run_quietly(m_command.words("-E", m_output));
    if (hash_of_file(m_output) != m_result.text_hash) {
      throw NotShareable();
    }
  }
}

std::string Preprocessed::sources_hash() const {
  Hasher hasher;
  for (const auto& file : m_result.files) {
    const auto& state = m_result.observed.states.at(file.path);
    hasher.add(is_state_of_image_file(state) ? "" : state);
  }
  return hasher.digest();
}

std::string Preprocessed::late_definitions() const {
  return m_result.expands_macros_late
             ? shell_join(without_arch(m_command).value_or(m_command).preprocessor)
             : "";
}

} // namespace cusweep
