#pragma once

#include "environment/agent_container.hpp"
#include "report/report.hpp"
#include "sweep/recipe.hpp"
#include "sweep/shared_work.hpp"
#include "sweep/source_snapshot.hpp"

namespace cusweep {

// What the cells of one project in one environment have in common.
struct BuildSite {
  const Project& project;
  const Environment& environment;
  const SourceSnapshot& source;
  SharedWork* shared; // null if nothing may be shared
};

struct CommandResult {
  Completion completion;
  std::string output;
  std::vector<NvccCall> calls;
};

// What an environment's tools say they are.
struct ToolVersions {
  std::string nvcc;
  std::string host_compiler; // "gcc 12.2.0"
  std::string glibc;
  std::string cmake;
};

ContainerSpec container_spec(const BuildSite& site);
ShimSettings shim_settings(const BuildSite& site, const ToolVersions& versions);

// A running container that holds a fresh copy of the source. Calls throw InfraError.
class BuildContainer {
public:
  BuildContainer(Engine& engine, const BuildSite& site);

  const BuildSite& site() const { return m_site; }
  const ToolVersions& versions() const { return m_versions; }
  AgentSession& agent() { return m_container.agent(); }

  // Runs a command with the shim at work.
  CommandResult run(const ExecRequest& request);

  AuditResult audit(const AuditRequest& request);

  // A small command of our own, which must succeed. Gives its output.
  std::string query(const Strings& args);

  // Undoes the last build. False if it left a trace, so the next one needs a new container.
  bool restore();

private:
  ToolVersions probe_versions();
  Message call_with_store(const std::string& operation, const Json& request);

  BuildSite m_site;
  AgentContainer m_container;
  ToolVersions m_versions;
};

} // namespace cusweep
