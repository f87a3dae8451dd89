#pragma once

#include "audit/assembler.hpp"
#include "util/json.hpp"
#include "util/process.hpp"

namespace cusweep {

// What one call of nvcc really used.
struct NvccCall {
  std::string folder;
  Strings args;
  std::string toolkit;       // "12.9.86"
  std::string host_compiler; // "gcc 12.2.0", "clang 14.0.6"; empty if nvcc never got that far
  Strings code;              // "sm_80", "compute_80"
  Strings sources;           // absolute
  std::string output;        // absolute
  bool probe = false;        // a build system trying the compiler
  int status = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NvccCall, folder, args, toolkit, host_compiler, code, sources,
                                   output, probe, status)

struct AuditRequest {
  std::string arch;    // the cell's value; empty for the project's own list
  std::string project; // the project's folder, which patterns are relative to
  std::string build;   // the build's folder, likewise
  Strings artifacts;
  Strings arch_specific;
  bool runtime_device_code = false;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AuditRequest, arch, project, build, artifacts, arch_specific,
                                   runtime_device_code)

// What the agent saw of a build.
struct BuildEvidence {
  Strings made; // the regular files that it created or changed, absolute
  std::vector<NvccCall> calls;
  fs::path toolkit;       // holds bin/ptxas
  fs::path source_root{}; // the copied folder, if the project is below it

  // Static libraries below these, the toolkit and the source hold code that others compiled.
  std::vector<fs::path> library_folders{"/usr/lib", "/usr/lib64", "/usr/local", "/opt"};

  Remembering remembering{}; // of what ptxas says; empty if nothing is shared
};

struct AuditResult {
  std::string cause; // empty if it passed
  std::string blame;
  std::string line; // names the artifact and the source file
  std::string fix;
  Strings embedded;
  std::string coverage;
  Strings artifacts; // those judged, absolute
  Strings warnings;

  // Each distinct list of codes that one of the project's fatbins offers a GPU, `arch_specific`
  // ones aside.
  std::vector<Strings> code_sets;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AuditResult, cause, blame, line, fix, embedded, coverage,
                                   artifacts, warnings, code_sets)

// Judges a build that exited 0. It runs where the files are: inside the container.
// Throws InfraError.
AuditResult audit_build(const AuditRequest& request, const BuildEvidence& evidence);

} // namespace cusweep
