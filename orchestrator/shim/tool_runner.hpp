#pragma once

#include "agent/shim_settings.hpp"
#include "shim/observations.hpp"
#include "util/process.hpp"

#include <functional>

namespace cusweep {

// A step was not understood, or failed in a way that may not recur. The real tool then does the
// whole call, so that its diagnostics and status are its own.
class NotShareable : public std::runtime_error {
public:
  NotShareable() : std::runtime_error("not shareable") {}
};

ShimSettings read_settings();

// Adds what saves a toolchain's programs page faults and system calls. Not for a project's own
// programs: one with a sanitizer refuses to start behind a preloaded library.
Variables with_speedups(Variables env);

// Runs the tools of one compiler call, and holds what they print until the call has ended.
class ToolRunner {
public:
  ToolRunner(ShimSettings settings, Variables env);

  const ShimSettings& settings() const { return m_settings; }
  const Variables& env() const { return m_env; }

  // The program that a command's first word runs, seeing through our own compiler scripts.
  std::string resolve(const std::string& name) const;
  bool is_cell_compiler(const std::string& name) const;

  ProcessResult attempt(Strings command) const;
  void take(const ProcessResult& result); // as part of the call's messages and status
  void add(const ToolRunner& part);       // what another has done for this call

  // Throws NotShareable unless it succeeds.
  ProcessResult run_quietly(const Strings& command) const;
  void run(const Strings& command);

  // Restores `outputs` and the messages and status of an earlier `work` with this key, or else does
  // it and shares the result, if `work` gives true. Only one cell does the work of a key; others
  // wait.
  void share(const std::string& key, const Strings& outputs, const std::function<bool()>& work);

  // Shares `outputs` with all that was printed, and gives the key that restores them.
  std::string publish_result(const Strings& outputs) const;
  bool restore_result(const std::string& key, const Strings& outputs);

  // Notes what decides which program `name` is.
  void observe_program(const std::string& name);

  std::string out;
  std::string err;
  int status = 0;
  Observations observed;

private:
  bool unpack_result(std::string_view packed, const Strings& outputs);

  ShimSettings m_settings;
  Variables m_env;
};

// Values that cells share through cusweep's store, without waiting for each other.
std::optional<Json> fetch_shared(const std::string& key);
// This waits if another cell is making the value. If it gives nothing, others wait for ours.
std::optional<Json> fetch_shared_or_claim(const std::string& key);
void publish_shared(const std::string& key, const Json& value);

} // namespace cusweep
