#include "shim/stand_ins.hpp"

#include "agent/layout.hpp"
#include "shim/agent_link.hpp"
#include "shim/compiler_id.hpp"
#include "shim/host_compile.hpp"
#include "shim/nvcc_record.hpp"
#include "shim/nvcc_steps.hpp"
#include "shim/remembered_call.hpp"
#include "util/folders.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace cusweep {
namespace {

// Set for whatever our nvcc starts, so that the compiler's stand-in keeps out of its way.
constexpr const char* k_inside_nvcc = "CUSWEEP_INSIDE_NVCC";

[[noreturn]] void become(const std::string& program, Strings args, const Variables& env = {}) {
  for (const auto& [name, value] : env) {
    setenv(name.c_str(), value.c_str(), 1);
  }
  std::vector<char*> pointers;
  pointers.reserve(args.size() + 1);
  for (auto& arg : args) {
    pointers.push_back(arg.data());
  }
  pointers.push_back(nullptr);
  execv(program.c_str(), pointers.data());
  std::perror(program.c_str());
  _exit(127);
}

// nvcc finds its toolkit, and names itself in messages, by argv[0].
int run_real_nvcc(Strings args, int output, const Variables& env = {}) {
  args[0] = layout::k_nvcc;
  const pid_t child = fork();
  if (child == 0) {
    if (output >= 0) {
      dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
      dup2(output, STDOUT_FILENO);
      dup2(output, STDERR_FILENO);
    }
    become(layout::k_real_nvcc, args, env);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child) {
    throw_errno("can't run nvcc");
  }
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

// All that it prints is taken as `err`.
ProcessResult capture_real_nvcc(const Strings& args, const Variables& env = {}) {
  const FileDescriptor output(memfd_create("nvcc", MFD_CLOEXEC));
  ProcessResult result;
  result.status = run_real_nvcc(args, output.get(), env);
  result.err = read_file("/proc/self/fd/" + std::to_string(output.get()));
  return result;
}

NvccPlan ask_for_plan(const Strings& args) {
  Strings dry_run{args[0], "--dryrun"};
  for (size_t i = 1; i < args.size(); ++i) {
    // With threads, the plan is full of redirections.
    if (args[i] == "-t" || args[i] == "--threads") {
      ++i;
    } else if (!args[i].starts_with("--threads=") &&
               !(args[i].starts_with("-t") && parse_integer(args[i].substr(2)))) {
      dry_run.push_back(args[i]);
    }
  }
  const auto result = capture_real_nvcc(dry_run);
  auto plan = parse_nvcc_plan(result.status == 0 ? result.err : "");
  plan.threaded = dry_run.size() <= args.size();
  return plan;
}

// A pipe can be read only once, and our own streams are not those of the tools that we start.
ShimSettings settings_for(const Strings& args) {
  const auto names_a_stream = [](const std::string& arg) {
    std::error_code missing;
    return arg.contains("/dev/std") || arg.contains("/dev/fd/") || arg.contains("/proc/") ||
           fs::is_fifo(arg, missing);
  };
  auto settings = read_settings();
  settings.share = settings.share && std::ranges::none_of(args, names_a_stream);
  return settings;
}

// True if `work` ended without an exception; what it printed is then passed on.
bool try_sharing(ToolRunner& tools, const std::function<void()>& work) {
  if (!tools.settings().share) {
    return false;
  }
  try {
    work();
  } catch (const std::exception&) {
    return false;
  }
  write_all(STDOUT_FILENO, tools.out);
  write_all(STDERR_FILENO, tools.err);
  return true;
}

void record(const NvccCall& call) {
  Json head = call;
  head["op"] = "record";
  ask_agent(head);
}

} // namespace

int stand_in_for_nvcc(const Strings& args) {
  setenv(k_inside_nvcc, "1", 1);
  const auto options = effective_nvcc_options({args.begin() + 1, args.end()});
  // These compile nothing.
  if (has_option(options, {"--version", "-V", "--help", "-h"})) {
    return run_real_nvcc(args, -1);
  }
  const auto settings = settings_for(options);
  RememberedCall remembered(settings, options);
  std::optional<NvccCall> replayed;
  if (ToolRunner tools(settings, {});
      try_sharing(tools, [&] { replayed = remembered.replay(tools); }) && replayed) {
    record(*replayed);
    return replayed->status;
  }
  const auto plan = ask_for_plan(args);
  ToolRunner tools(settings, plan.env);
  auto call = describe_nvcc_call(tools, options, plan);
  const auto share = [&] {
    if (is_plain_compiler_id(call)) {
      share_compiler_id(tools, call, [&] { return capture_real_nvcc(args, with_speedups({})); });
      call.status = tools.status;
    } else {
      const auto outputs = run_nvcc_steps(tools, plan, call, options);
      call.status = tools.status;
      remembered.keep(call, tools, outputs);
    }
  };
  const bool shared = try_sharing(tools, share);
  remembered.release();
  if (!shared) {
    call.status = run_real_nvcc(args, -1);
  }
  record(call);
  return call.status;
}

int stand_in_for_compiler(const Strings& args) {
  ToolRunner tools(settings_for(args), {});
  auto command = args;
  command[0] = args[0].ends_with("++") ? tools.settings().cxx : tools.settings().cc;
  if (is_host_compiler_id(command) &&
      try_sharing(tools, [&] { share_host_compiler_id(tools, command); })) {
    return 0;
  }
  if (!environment_variable(k_inside_nvcc).empty()) {
    become(command[0], command);
  }
  if (const auto toolkit = toolkit_in_arguments(args); !toolkit.empty()) {
    // An nvcc that is not the cell's is at work.
    NvccCall call;
    call.folder = fs::current_path();
    call.toolkit = toolkit;
    record(call);
  }
  const auto parsed = parse_compiler_command(command);
  if (parsed && parsed->mode == "-c" &&
      try_sharing(tools, [&] { compile_shared(tools, *parsed, TempDir("/tmp").path()); })) {
    return 0;
  }
  // A compilation that could not be shared is made again with nothing of ours in its way.
  become(command[0], command, tools.settings().share && !parsed ? with_speedups({}) : Variables{});
}

} // namespace cusweep
