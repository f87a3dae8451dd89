#include "sweep/group_order.hpp"

#include <algorithm>
#include <ranges>

namespace cusweep {
namespace {

size_t common_work(const GroupTraits& a, const GroupTraits& b) {
  if (a.project != b.project) {
    return 0;
  }
  return (a.image == b.image ? 2 : 0) + (a.toolkit == b.toolkit ? 1 : 0);
}

} // namespace

std::vector<size_t> opening_order(const std::vector<GroupTraits>& groups, size_t workers) {
  // Keeps the time linear in the number of groups.
  constexpr size_t most_candidates = 32;
  auto order = std::views::iota(size_t{0}, groups.size()) | std::ranges::to<std::vector>();
  const auto failing = std::ranges::stable_partition(
      order, [&](size_t index) { return !groups[index].expected_to_fail; });
  for (auto next = order.begin(); next != failing.begin(); ++next) {
    const auto running = std::ranges::subrange(order.begin(), next) | std::views::reverse |
                         std::views::take(std::min(workers - 1, most_candidates));
    const auto clashes = [&](size_t index) {
      return std::ranges::fold_left(running, size_t{0}, [&](size_t sum, size_t other) {
        return sum + common_work(groups[index], groups[other]);
      });
    };
    const auto candidates_end = std::ranges::next(next, most_candidates, failing.begin());
    const auto best = std::ranges::min_element(next, candidates_end, {}, clashes);
    std::rotate(next, best, best + 1);
  }
  return order;
}

} // namespace cusweep
