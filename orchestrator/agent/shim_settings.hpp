#pragma once

#include "util/json.hpp"

namespace cusweep {

// What the shim reads from `layout::k_shim_settings`. A file, as some builds clear the environment.
struct ShimSettings {
  std::string cc;
  std::string cxx;
  std::string host_compiler; // "gcc 12.2.0"
  std::string image;         // identifies the compilers and the system's headers
  std::string environment;   // and the toolkit too
  std::string source_names;  // a hash of the source files' names, and of which headers are twins
  bool share = false;        // otherwise the shim only records
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShimSettings, cc, cxx, host_compiler, image, environment,
                                   source_names, share)

} // namespace cusweep
