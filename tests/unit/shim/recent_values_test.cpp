#include "shim/recent_values.hpp"

#include <gtest/gtest.h>

namespace cusweep {
namespace {

TEST(RecentValues, GiveTheLastValueOfAKey) {
  RecentValues values(40);
  EXPECT_EQ(values.find("a"), std::nullopt);
  values.keep("a", "first");
  values.keep("a", "second");
  EXPECT_EQ(values.find("a"), "second");
  values.keep("a", "too long to be kept");
  EXPECT_EQ(values.find("a"), std::nullopt);
}

TEST(RecentValues, CountAReplacedValueNoLonger) {
  RecentValues values(40);
  values.keep("a", "kept");
  for (int i = 0; i < 10; ++i) {
    values.keep("b", "123456789");
  }
  EXPECT_EQ(values.find("a"), "kept");
}

TEST(RecentValues, ForgetOldOnesToStayWithinTheirSize) {
  RecentValues values(40);
  for (const auto* key : {"a", "b", "c", "d"}) {
    values.keep(key, "123456789");
  }
  EXPECT_EQ(values.find("a"), "123456789");
  values.keep("e", "new");
  EXPECT_EQ(values.find("a"), std::nullopt);
  EXPECT_EQ(values.find("e"), "new");
}

} // namespace
} // namespace cusweep
