#pragma once

#include <string>
#include <vector>

namespace cusweep {

// What decides which work two groups of cells have in common.
struct GroupTraits {
  std::string project;
  std::string image;   // C and C++ objects are the same in each toolkit
  std::string toolkit; // ptxas mostly gets the same from each compiler
  bool expected_to_fail = false;
};

// The order in which to open groups, as indices. Those that run at the same time should have
// little in common, or one waits for each step of the other. Groups that are expected to fail are
// short, which suits the end.
std::vector<size_t> opening_order(const std::vector<GroupTraits>& groups, size_t workers);

} // namespace cusweep
