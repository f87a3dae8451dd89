#include "sweep/work_queue.hpp"

#include <algorithm>

namespace cusweep {

WorkQueue::WorkQueue(std::vector<std::deque<size_t>> groups, size_t long_groups, size_t workers,
                     size_t extra)
    : m_groups(std::move(groups)), m_long_groups(long_groups), m_workers(workers), m_extra(extra) {
  for (const auto& group : m_groups) {
    m_remaining += group.size();
  }
}

// With fewer long groups left than workers, their first cells would come last, and keep the
// others waiting. So would those of the last short groups.
bool WorkQueue::should_open_early() const {
  return m_opened < m_long_groups
             ? m_long_groups - m_opened <= (m_long_groups - m_extra) % m_workers
             : m_workers > 1 && m_opened < m_groups.size() &&
                   m_groups.size() - m_opened <= m_workers;
}

std::optional<WorkQueue::Item> WorkQueue::next(std::optional<size_t> last_group) {
  const std::lock_guard lock(m_mutex);
  if (m_remaining == 0) {
    return std::nullopt;
  }
  const auto opened_before = m_opened;
  auto group = should_open_early() || !last_group ? m_groups.size() : *last_group;
  while (group == m_groups.size() || m_groups[group].empty()) {
    group =
        m_opened < m_groups.size()
            ? m_opened++
            : std::ranges::max_element(m_groups, {}, &std::deque<size_t>::size) - m_groups.begin();
  }
  auto item = take_from(group);
  if (m_opened > opened_before && group >= m_extra && group + m_workers < m_groups.size()) {
    item.upcoming = m_groups[group + m_workers].front();
  }
  item.leaves_cells = last_group && group != *last_group && !m_groups[*last_group].empty();
  return item;
}

std::optional<WorkQueue::Item> WorkQueue::next_in(size_t group) {
  const std::lock_guard lock(m_mutex);
  return m_groups[group].empty() ? std::nullopt : std::optional(take_from(group));
}

WorkQueue::Item WorkQueue::take_from(size_t group) {
  Item item{group, m_groups[group].front(), {}};
  const bool one_crowded_round = m_extra > 0 && m_long_groups == m_workers + m_extra;
  item.near_the_end = m_opened >= m_long_groups && !one_crowded_round;
  m_groups[group].pop_front();
  --m_remaining;
  return item;
}

size_t WorkQueue::remaining() const {
  const std::lock_guard lock(m_mutex);
  return m_remaining;
}

} // namespace cusweep
