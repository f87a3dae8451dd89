#include "shim/agent_link.hpp"
#include "shim/command_runner.hpp"
#include "shim/operations.hpp"
#include "shim/recent_values.hpp"
#include "util/error.hpp"
#include "util/tar.hpp"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <mutex>
#include <thread>

namespace cusweep {
namespace {

using namespace std::chrono_literals;

class StdioAgent : public Agent {
public:
  [[noreturn]] void serve() {
    std::thread([this] { receive(); }).detach();
    std::thread([this] { send_heartbeats(); }).detach();
    while (true) {
      auto request = next_message();
      m_busy = true;
      try {
        auto reply = perform(std::move(request));
        reply.head["op"] = "done";
        tell(reply.head, reply.body);
      } catch (const std::exception& error) {
        tell({{"op", "failed"}}, error.what());
      }
      m_busy = false;
    }
  }

  ExecResult exec(const ExecRequest& request) override { return run_watched(request); }

  ExecResult exec_build(const ExecRequest& request) override {
    const auto set_building = [this](bool building) {
      const std::lock_guard lock(m_shim_mutex);
      m_building = building;
    };
    set_building(true);
    auto result = exec(request);
    set_building(false);
    return result;
  }

  void tell(const Json& head, std::string_view body) override {
    const std::lock_guard lock(m_output_mutex);
    try {
      send_message(m_stream, head, body);
    } catch (const InfraError&) {
      quit();
    }
  }

  Message ask(const Json& head, std::string_view body) override {
    tell(head, body);
    return next_message();
  }

  Message use_store(const Json& head, const std::string& body) override {
    const std::string key = head.at("key");
    if (head.at("op") != "get") {
      tell(head, body);
      if (head.at("op") == "put") {
        m_recent.keep(key, body);
      }
      return {};
    }
    if (auto value = m_recent.find(key)) {
      return {{{"found", true}}, std::move(*value)};
    }
    auto answer = ask(head, {});
    if (answer.head.value("found", false)) {
      m_recent.keep(key, answer.body);
    }
    return answer;
  }

  void serve_shims() override {
    std::thread([this, listener = listen_for_shims()] {
      while (true) {
        answer_shim(FileDescriptor(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC)));
      }
    }).detach();
  }

private:
  // cusweep is gone, perhaps by kill -9: nothing of ours may go on.
  [[noreturn]] static void quit() {
    kill_watched();
    _exit(0);
  }

  void receive() {
    MessageReader reader(m_stream);
    try {
      while (true) {
        if (auto message = reader.next(1h)) {
          const std::lock_guard lock(m_inbox_mutex);
          m_inbox.push_back(std::move(*message));
          m_arrived.notify_one();
        }
      }
    } catch (const InfraError&) {
      quit();
    }
  }

  Message next_message() {
    std::unique_lock lock(m_inbox_mutex);
    m_arrived.wait(lock, [this] { return !m_inbox.empty(); });
    auto message = std::move(m_inbox.front());
    m_inbox.pop_front();
    return message;
  }

  void send_heartbeats() {
    while (true) {
      std::this_thread::sleep_for(2s);
      if (m_busy) {
        tell({{"op", "heartbeat"}}, {});
      }
    }
  }

  Message perform(Message request) {
    std::string chunks;
    for (; request.head["op"] == "chunk"; request = next_message()) {
      chunks += request.body;
    }
    if (request.head["op"] == "unpack") {
      extract_tar(chunks, request.head.at("folder").get<std::string>());
      return {};
    }
    request.body.insert(0, chunks);
    return find_operation(request.head["op"])(*this, request);
  }

  void answer_shim(const FileDescriptor& connection) {
    try {
      DescriptorStream stream(connection.get(), connection.get());
      const auto request = connection ? MessageReader(stream).next(1min) : std::nullopt;
      const auto answer = request ? answer_for(*request) : Message{};
      send_message(stream, answer.head, answer.body);
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): that shim was killed
    }
  }

  Message answer_for(const Message& request) {
    const std::lock_guard lock(m_shim_mutex);
    const auto& kind = request.head.at("op");
    if (m_building && kind == "record") {
      evidence.calls.push_back(request.head.get<NvccCall>());
    } else if (m_building && (kind == "get" || kind == "put" || kind == "abandon")) {
      return use_store(request.head, request.body);
    }
    return {};
  }

  DescriptorStream m_stream{STDIN_FILENO, STDOUT_FILENO};
  std::mutex m_output_mutex;
  std::mutex m_inbox_mutex;
  std::condition_variable m_arrived;
  std::deque<Message> m_inbox;
  std::atomic<bool> m_busy = false;
  std::mutex m_shim_mutex; // no shim's exchange may outlast the command that it belongs to
  bool m_building = false;
  RecentValues m_recent{size_t{64} << 20};
};

// Docker leaves the file empty in a container without a network.
void name_loopback() {
  if (getpid() == 1 && try_read_file("/etc/hosts").value_or("").empty()) {
    write_file("/etc/hosts", "127.0.0.1 localhost cusweep\n::1 ip6-localhost ip6-loopback\n");
  }
}

} // namespace

int serve_as_agent() {
  prctl(PR_SET_DUMPABLE, 0); // or a build could speak for us, through /proc/1/fd
  name_loopback();
  std::signal(SIGPIPE, SIG_IGN);
  umask(022);
  StdioAgent().serve();
}

} // namespace cusweep
