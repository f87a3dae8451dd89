#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <vector>

namespace cusweep {

// Hands out cells in groups that can share a container and work. A group's first cell is slow and
// feeds the rest. A worker stays with its group; then it opens a new one, so that no one waits for
// another's first cell; and at the end workers join the group with most left, so that no core is
// idle.
class WorkQueue {
public:
  struct Item {
    size_t group;
    size_t cell;
    std::optional<size_t> upcoming; // the first cell of a group that will be opened soon
    bool leaves_cells = false;      // the worker's last group is not done
    bool near_the_end = false;      // cores will fall idle, as no long group is left to open
  };

  // Groups are opened in this order, and a group's cells handed out in theirs. Those after the
  // first `long_groups` are expected to end quickly. `extra` more workers each do one of the
  // first groups, and then stop.
  WorkQueue(std::vector<std::deque<size_t>> groups, size_t long_groups, size_t workers,
            size_t extra = 0);

  std::optional<Item> next(std::optional<size_t> last_group);
  std::optional<Item> next_in(size_t group);
  size_t remaining() const;

private:
  bool should_open_early() const;
  Item take_from(size_t group);

  mutable std::mutex m_mutex;
  std::vector<std::deque<size_t>> m_groups;
  size_t m_long_groups;
  size_t m_workers;
  size_t m_extra;
  size_t m_opened = 0;
  size_t m_remaining = 0;
};

} // namespace cusweep
