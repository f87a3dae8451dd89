#pragma once

#include <array>
#include <string_view>

// Where things are inside every container. Fixed paths are what lets cells share work.
namespace cusweep::layout {

constexpr const char* k_helpers = "/cusweep/helpers"; // a volume with `helper_programs()`
constexpr const char* k_shim = "/cusweep/helpers/cusweep-shim";
constexpr const char* k_preload = "/cusweep/helpers/cusweep-preload.so";
constexpr const char* k_source = "/work/source"; // the project's `root`
constexpr const char* k_build = "/work/build";   // the default CMake build
constexpr const char* k_work = "/work";
constexpr const char* k_cuda = "/usr/local/cuda";

// The cell's compiler under its usual names, each a script that calls the shim.
constexpr const char* k_compilers = "/cusweep/bin";
constexpr const char* k_shim_settings = "/cusweep/settings.json";
constexpr const char* k_agent_socket = "/cusweep/agent.socket";

// The vendor's nvcc is renamed to `k_real_nvcc`, and `k_nvcc` is an executable file that holds
// `k_nvcc_script`. A symlink would mislead projects that resolve it to find the toolkit.
constexpr const char* k_nvcc = "/usr/local/cuda/bin/nvcc";
constexpr const char* k_real_nvcc = "/usr/local/cuda/bin/.nvcc-real";
constexpr const char* k_nvcc_script = "#!/cusweep/helpers/cusweep-shim nvcc\n";

// The variables that tell a build how many compilers to run at once.
constexpr std::array<std::string_view, 2> k_job_variables{"CMAKE_BUILD_PARALLEL_LEVEL", "MAX_JOBS"};

// Whether a build's variable is one of those that hold the cell's arch.
constexpr bool names_the_arch(std::string_view variable) {
  return variable == "CUDA_ARCH" || variable == "CUDAARCHS" || variable == "CUDA_GENCODE" ||
         variable == "TORCH_CUDA_ARCH_LIST" || variable == "MATRIX_ARCH";
}

} // namespace cusweep::layout
