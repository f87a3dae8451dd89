#include "sweep/build_container.hpp"

#include "agent/compiler_identity.hpp"
#include "agent/layout.hpp"

#include <re2/re2.h>

namespace cusweep {
namespace {

std::string first_match(const std::string& text, const char* pattern) {
  std::string match;
  RE2::PartialMatch(text, pattern, &match);
  return match;
}

} // namespace

ContainerSpec container_spec(const BuildSite& site) {
  return {.image = site.environment.image,
          .mounts = site.environment.mounts,
          .network = site.project.network};
}

ShimSettings shim_settings(const BuildSite& site, const ToolVersions& versions) {
  return {.cc = site.environment.cc,
          .cxx = site.environment.cxx,
          .host_compiler = versions.host_compiler,
          .image = site.environment.image_content,
          .environment = site.environment.identity,
          .source_names = site.source.names_hash(),
          .share = site.shared != nullptr};
}

BuildContainer::BuildContainer(Engine& engine, const BuildSite& site)
    : m_site(site), m_container(engine, container_spec(site)), m_versions(probe_versions()) {
  agent().unpack("/", [&](const ByteSink& sink) {
    write_compiler_scripts(sink, shim_settings(site, m_versions));
  });
  agent().unpack(layout::k_source, [&](const ByteSink& sink) { site.source.write_tar(sink); });
  agent().call("begin", {});
}

ToolVersions BuildContainer::probe_versions() {
  const auto& environment = m_site.environment;
  const auto ask_once = [&](const std::string& subject, const Strings& command) {
    const auto key = "versions/" + subject + "/" + shell_join(command);
    auto answer = m_site.shared != nullptr ? m_site.shared->get(key) : std::nullopt;
    if (!answer) {
      answer = query(command);
      if (m_site.shared != nullptr) {
        m_site.shared->put(key, *answer);
      }
    }
    return *answer;
  };
  const auto nvcc = ask_once(environment.identity, {layout::k_nvcc, "--version"});
  const auto macros = ask_once(environment.image_content, macro_listing_command(environment.cxx));
  const auto rest = ask_once(environment.image_content,
                             {"sh", "-c", "getconf GNU_LIBC_VERSION; cmake --version; true"});
  return {.nvcc = first_match(nvcc, R"(, V([\d.]+))"),
          .host_compiler = compiler_from_macros(macros),
          .glibc = first_match(rest, R"(glibc ([\d.]+))"),
          .cmake = first_match(rest, R"(cmake version ([\d.]+))")};
}

std::string BuildContainer::query(const Strings& args) {
  auto result = agent().exec({args, base_variables(m_site.environment), "/", 120});
  if (!result.completion.succeeded()) {
    throw InfraError(shell_join(args) + " failed in the environment: " + result.output);
  }
  return std::move(result.output);
}

Message BuildContainer::call_with_store(const std::string& operation, const Json& request) {
  std::optional<SharedWork::Client> client;
  if (m_site.shared != nullptr) {
    client.emplace(*m_site.shared);
  }
  return agent().call(operation, request, {}, [&](const Message& question) {
    auto answer = client ? client->answer(question) : Message{};
    // The agent waits for no other answer.
    return question.head.value("op", "") == "get" ? std::optional(std::move(answer)) : std::nullopt;
  });
}

CommandResult BuildContainer::run(const ExecRequest& request) {
  auto reply = call_with_store("build", request);
  return {reply.head.get<Completion>(), std::move(reply.body),
          reply.head.at("calls").get<std::vector<NvccCall>>()};
}

AuditResult BuildContainer::audit(const AuditRequest& request) {
  return call_with_store("audit", request).head.get<AuditResult>();
}

bool BuildContainer::restore() {
  return agent().call("restore", {}).head.value("clean", false);
}

} // namespace cusweep
