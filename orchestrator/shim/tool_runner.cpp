#include "shim/tool_runner.hpp"

#include "agent/layout.hpp"
#include "shim/agent_link.hpp"
#include "util/compression.hpp"
#include "util/folders.hpp"
#include "util/hash.hpp"

#include <unistd.h>

#include <thread>

namespace cusweep {
namespace {

// Values travel compressed, as the engine copies each byte several times.
void publish_bytes(const std::string& key, std::string_view bytes) {
  ask_agent({{"op", "put"}, {"key", key}}, compressed(bytes));
}

std::optional<std::string> found_bytes(const std::optional<Message>& answer) {
  return answer && answer->head.value("found", false) ? decompressed(answer->body) : std::nullopt;
}

// Waits while another cell works on the key, though not for ever: its shim may have been killed.
std::optional<std::string> fetch_or_claim(const std::string& key) {
  using namespace std::chrono_literals;
  for (auto waited = 0ms; waited < 10min;) {
    const auto answer = ask_agent({{"op", "get"}, {"key", key}, {"claim", true}});
    if (!answer || !answer->head.value("busy", false)) {
      return found_bytes(answer);
    }
    const auto pause = std::min(20ms + waited / 20, 500ms);
    std::this_thread::sleep_for(pause);
    waited += pause;
  }
  return std::nullopt;
}

std::optional<std::string> fetch_bytes(const std::string& key) {
  return found_bytes(ask_agent({{"op", "get"}, {"key", key}}));
}

std::optional<Json> decoded(const std::optional<std::string>& bytes) {
  return bytes ? std::optional(Json::from_cbor(bytes->data(), bytes->data() + bytes->size()))
               : std::nullopt;
}

// Each part follows its size and a colon. A file is two parts: its kind, and its content.
std::string pack_result(int status, std::string_view out, std::string_view err,
                        const Strings& outputs) {
  std::string packed;
  const auto add = [&](std::string_view part) {
    packed.append(std::to_string(part.size())).append(":").append(part);
  };
  add(std::to_string(status));
  add(out);
  add(err);
  for (const auto& path : outputs) {
    const auto content = status == 0 ? try_read_file(path) : std::nullopt;
    add(!content ? "missing" : access(path.c_str(), X_OK) == 0 ? "program" : "file");
    add(content ? std::string_view(*content) : "");
  }
  return packed;
}

std::string_view next_part(std::string_view& packed) {
  const auto colon = packed.find(':');
  const auto size = parse_integer(packed.substr(0, colon));
  if (colon == std::string_view::npos || !size) {
    throw NotShareable();
  }
  const auto part = packed.substr(colon + 1, *size);
  packed.remove_prefix(colon + 1 + part.size());
  return part;
}

} // namespace

ShimSettings read_settings() {
  const auto text = try_read_file(layout::k_shim_settings);
  return text ? Json::parse(*text).get<ShimSettings>() : ShimSettings{};
}

// The tunables give glibc's allocator huge pages; shim/preload/ has the rest. A heap that
// grows in small steps would touch each huge page before all of it is mapped.
Variables with_speedups(Variables env) {
  for (const auto& [name, ours] :
       Variables{{"GLIBC_TUNABLES", "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x2000000"},
                 {"LD_PRELOAD", layout::k_preload}}) {
    const auto theirs = environment_variable(name.c_str());
    env[name] = theirs.empty() ? ours : theirs.starts_with(ours) ? theirs : ours + ":" + theirs;
  }
  return env;
}

ToolRunner::ToolRunner(ShimSettings settings, Variables env)
    : m_settings(std::move(settings)), m_env(std::move(env)) {}

std::string ToolRunner::resolve(const std::string& name) const {
  const auto path = m_env.find("PATH");
  const auto program = name.contains("/")
                           ? fs::path(name)
                           : find_program(name, path != m_env.end() ? path->second : "");
  if (program && program->lexically_normal().parent_path() == layout::k_compilers) {
    return name.ends_with("++") ? m_settings.cxx : m_settings.cc;
  }
  return program ? program->string() : name;
}

bool ToolRunner::is_cell_compiler(const std::string& name) const {
  const auto program = resolve(name);
  std::error_code missing;
  return fs::equivalent(program, m_settings.cc, missing) ||
         fs::equivalent(program, m_settings.cxx, missing);
}

ProcessResult ToolRunner::attempt(Strings command) const {
  command[0] = resolve(command[0]);
  return run_process({command, with_speedups(m_env)});
}

void ToolRunner::take(const ProcessResult& result) {
  out += result.out;
  err += result.err;
  status = result.status;
}

void ToolRunner::add(const ToolRunner& part) {
  take({part.status, part.out, part.err});
  observed.add(part.observed);
}

ProcessResult ToolRunner::run_quietly(const Strings& command) const {
  auto result = attempt(command);
  if (result.status != 0) {
    throw NotShareable();
  }
  return result;
}

void ToolRunner::run(const Strings& command) {
  take(run_quietly(command));
}

void ToolRunner::observe_program(const std::string& name) {
  const auto path = m_env.find("PATH");
  if (name.contains("/") || path == m_env.end()) {
    observed.note(name);
    return;
  }
  for (const auto& folder : split(path->second, ":")) {
    observed.note(fs::path(folder) / name);
  }
}

bool ToolRunner::unpack_result(std::string_view packed, const Strings& outputs) {
  ProcessResult result;
  result.status = static_cast<int>(parse_integer(next_part(packed)).value());
  result.out = next_part(packed);
  result.err = next_part(packed);
  for (const auto& path : outputs) {
    const auto kind = next_part(packed);
    const auto content = next_part(packed);
    // Tools replace a regular file, as it may be a hard link. They don't make its folder.
    if (const auto old = fs::symlink_status(path); !fs::exists(fs::absolute(path).parent_path()) ||
                                                   (fs::exists(old) && !fs::is_regular_file(old))) {
      return false;
    }
    if (kind != "missing") {
      fs::remove(path);
      write_file(path, content, kind == "program" ? 0777 : 0666);
    }
  }
  take(result);
  return true;
}

void ToolRunner::share(const std::string& key, const Strings& outputs,
                       const std::function<bool()>& work) {
  if (const auto entry = fetch_or_claim(key)) {
    if (!unpack_result(*entry, outputs)) {
      throw NotShareable();
    }
    return;
  }
  const auto abandon = [&] { ask_agent({{"op", "abandon"}, {"key", key}}); };
  try {
    const auto out_before = out.size();
    const auto err_before = err.size();
    if (work()) {
      publish_bytes(key,
                    pack_result(status, out.substr(out_before), err.substr(err_before), outputs));
    } else {
      abandon();
    }
  } catch (...) {
    abandon();
    throw;
  }
}

std::string ToolRunner::publish_result(const Strings& outputs) const {
  const auto packed = pack_result(status, out, err, outputs);
  auto key = hash_bytes(packed);
  publish_bytes(key, packed);
  return key;
}

bool ToolRunner::restore_result(const std::string& key, const Strings& outputs) {
  const auto packed = fetch_bytes(key);
  return packed && unpack_result(*packed, outputs);
}

std::optional<Json> fetch_shared(const std::string& key) {
  return decoded(fetch_bytes(key));
}

std::optional<Json> fetch_shared_or_claim(const std::string& key) {
  return decoded(fetch_or_claim(key));
}

void publish_shared(const std::string& key, const Json& value) {
  std::string encoded;
  Json::to_cbor(value, encoded);
  publish_bytes(key, encoded);
}

} // namespace cusweep
