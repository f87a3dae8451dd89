#include "shim/build_operations.hpp"

#include "agent/layout.hpp"
#include "audit/fingerprint.hpp"
#include "shim/host_objects.hpp"
#include "shim/tool_runner.hpp"
#include "shim/workspace.hpp"

#include <algorithm>

namespace cusweep {
namespace {

std::optional<Workspace> g_workspace;

// Compilers and systems often give the same PTX, which then needs assembling only once.
Remembering remembering_by_toolkit(Agent& agent) {
  const auto& calls = agent.evidence.calls;
  const auto call = std::ranges::find_if_not(calls, &std::string::empty, &NvccCall::toolkit);
  if (!read_settings().share || call == calls.end()) {
    return {};
  }
  return [&agent, prefix = "audit/" + call->toolkit + "/"](const auto& key, const auto& work) {
    auto stored = agent.use_store({{"op", "get"}, {"key", prefix + key}});
    if (!stored.head.value("found", false)) {
      stored.body = work();
      agent.use_store({{"op", "put"}, {"key", prefix + key}}, stored.body);
    }
    return std::move(stored.body);
  };
}

} // namespace

Message begin_operation(Agent& agent, const Message& /*request*/) {
  agent.serve_shims();
  g_workspace.emplace();
  return {};
}

Message build_operation(Agent& agent, const Message& request) {
  const auto& calls = agent.evidence.calls;
  const auto earlier = std::ssize(calls);
  auto result = agent.exec_build(request.head.get<ExecRequest>());
  Message reply{result.completion, std::move(result.output)};
  reply.head["calls"] = std::vector(calls.begin() + earlier, calls.end());
  if (const auto missed = call_of_system_compiler(read_settings(), g_workspace.value())) {
    reply.head["calls"].push_back(*missed);
  }
  return reply;
}

Message audit_operation(Agent& agent, const Message& request) {
  agent.evidence.made = g_workspace.value().made_files();
  agent.evidence.toolkit = layout::k_cuda;
  agent.evidence.source_root = layout::k_source;
  agent.evidence.remembering = remembering_by_toolkit(agent);
  return {audit_build(request.head.get<AuditRequest>(), agent.evidence)};
}

Message fingerprint_operation(Agent& /*agent*/, const Message& request) {
  Message reply{{{"fingerprints", Json::object()}}};
  for (const auto& file : request.head.at("files").get<Strings>()) {
    reply.head["fingerprints"][file] = take_fingerprint(file);
  }
  return reply;
}

Message restore_operation(Agent& agent, const Message& /*request*/) {
  agent.evidence = {};
  return {{{"clean", g_workspace.value().restore()}}};
}

} // namespace cusweep
