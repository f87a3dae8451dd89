#include "audit/assembler.hpp"

#include "util/error.hpp"
#include "util/hash.hpp"
#include "util/process.hpp"

namespace cusweep {
namespace {

[[noreturn]] void throw_failure(const ProcessResult& result) {
  throw InfraError("ptxas failed with status " + std::to_string(result.status) + ": " + result.err);
}

} // namespace

std::string Assembler::once(const std::string& question,
                            const std::function<std::string()>& work) const {
  if (!m_remembering) {
    return work();
  }
  return m_remembering(
      Hasher().add(std::to_string(fs::file_size(m_program))).add(question).digest(), work);
}

const std::set<int>& Assembler::known_gpus() {
  if (!m_known_gpus) {
    m_known_gpus.emplace();
    const auto ask = [&] {
      auto result = run_process({{m_program, "--help"}});
      if (result.status != 0) {
        throw_failure(result);
      }
      return std::move(result.out);
    };
    const auto help = fs::exists(m_program) ? once("help", ask) : "";
    const auto option = std::min(help.find("\n--gpu-name"), help.size());
    const auto paragraph = help.substr(option, help.find("\n--", option + 1) - option);
    for (const auto& word : split(paragraph, "'")) {
      if (const auto arch = Arch::parse(word); arch && word.starts_with("sm_")) {
        m_known_gpus->insert(arch->number);
      }
    }
  }
  return *m_known_gpus;
}

std::string Assembler::rejection(const CodeEntry& ptx, int gpu, bool incomplete) const {
  const auto text = ptx.content();
  // OptiX has a compiler of its own, and calls that only it knows.
  if (text.contains("_optix_")) {
    return {};
  }
  Strings options{"-arch=" + Arch{gpu, ptx.arch.suffix}.sm()};
  if (incomplete) {
    options.emplace_back("--compile-only");
  }
  return once(join(options, " ") + "\n" + text, [&] { return assemble(text, options); });
}

std::string Assembler::assemble(const std::string& ptx, const Strings& options) const {
  const TempDir folder;
  write_file(folder.path() / "code.ptx", ptx);
  Command command{{m_program, "code.ptx", "-o", "/dev/null"}};
  command.args.append_range(options);
  command.folder = folder.path();
  const auto result = run_process(command);
  if (result.status == 0) {
    return {};
  }
  const bool killed = result.status > 128 && result.status < 255;
  for (const auto& line : split(result.err + result.out, "\n")) {
    const auto colon = line.find(" : ");
    if (!killed && colon != std::string::npos && !line.contains("Memory allocation") &&
        (line.substr(0, colon).contains("error") || line.substr(0, colon).contains("fatal"))) {
      return line.substr(colon + 3);
    }
  }
  throw_failure(result);
}

} // namespace cusweep
