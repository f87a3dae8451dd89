#pragma once

#include "binary/fatbin.hpp"
#include "util/file.hpp"
#include "util/text.hpp"

#include <functional>
#include <set>

namespace cusweep {

// Gives what `work` gives, or what it gave for this key in another cell with the same ptxas.
using Remembering =
    std::function<std::string(const std::string& key, const std::function<std::string()>& work)>;

// The toolkit's ptxas, standing in for the driver's JIT compiler.
class Assembler {
public:
  // `remembering` may be empty.
  Assembler(const fs::path& toolkit, Remembering remembering)
      : m_program(toolkit / "bin" / "ptxas"), m_remembering(std::move(remembering)) {}

  // The archs that it compiles for; none if the toolkit has no ptxas.
  const std::set<int>& known_gpus();

  // Why it rejects the PTX for a known GPU; empty if it takes it. `incomplete` PTX may call
  // functions that a later link supplies. Throws InfraError.
  std::string rejection(const CodeEntry& ptx, int gpu, bool incomplete) const;

private:
  std::string once(const std::string& question, const std::function<std::string()>& work) const;
  std::string assemble(const std::string& ptx, const Strings& options) const;

  fs::path m_program;
  Remembering m_remembering;
  std::optional<std::set<int>> m_known_gpus;
};

} // namespace cusweep
