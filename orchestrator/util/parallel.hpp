#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <thread>
#include <vector>

namespace cusweep {

// Calls `work` with each number below `count`. Then throws what the lowest of them threw.
inline void for_each_in_parallel(size_t count, size_t threads,
                                 const std::function<void(size_t)>& work) {
  std::vector<std::exception_ptr> errors(count);
  std::atomic<size_t> next = 0;
  const auto take_turns = [&] {
    for (size_t i = 0; (i = next++) < count;) {
      try {
        work(i);
      } catch (...) {
        errors[i] = std::current_exception();
        next = count;
      }
    }
  };
  std::vector<std::jthread> running(std::min(count, threads));
  std::ranges::generate(running, [&] { return std::jthread(take_turns); });
  running.clear();
  for (const auto& error : errors) {
    if (error) {
      std::rethrow_exception(error);
    }
  }
}

} // namespace cusweep
