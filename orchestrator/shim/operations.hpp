#pragma once

#include "agent/exec.hpp"
#include "agent/message.hpp"
#include "audit/audit.hpp"

namespace cusweep {

// What the agent offers to the operations that cusweep asks of it.
class Agent {
public:
  virtual ~Agent() = default;

  // Runs a command to its end, then kills whatever it left running.
  virtual ExecResult exec(const ExecRequest& request) = 0;

  // Starts to listen for the shims. They are heard during `exec_build`, which is otherwise `exec`.
  virtual void serve_shims() = 0;
  virtual ExecResult exec_build(const ExecRequest& request) = 0;

  // Sends a message to the caller's listener; `ask` also waits for its answer.
  virtual void tell(const Json& head, std::string_view body = {}) = 0;
  virtual Message ask(const Json& head, std::string_view body = {}) = 0;

  // A "get", "put" or "abandon" for the project's part of the store.
  virtual Message use_store(const Json& head, const std::string& body = {}) = 0;

  BuildEvidence evidence; // of the last build
};

// An operation returns its reply, or throws to fail the call.
using Operation = Message (*)(Agent& agent, const Message& request);

// Throws InfraError for an unknown name.
Operation find_operation(const std::string& name);

// Serves cusweep over stdin and stdout until the input ends.
int serve_as_agent();

} // namespace cusweep
