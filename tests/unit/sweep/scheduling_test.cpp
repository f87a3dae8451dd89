#include "support/engines.hpp"
#include "sweep/group_order.hpp"
#include "sweep/limits.hpp"
#include "sweep/shared_work.hpp"
#include "sweep/work_queue.hpp"

namespace cusweep {
namespace {

TEST(OpeningOrder, PartsGroupsThatWouldWaitForEachOtherAndEndsWithFailures) {
  const std::vector<GroupTraits> groups{{"p", "gcc14", "12.4", true},
                                        {"p", "gcc11", "12.4"},
                                        {"p", "gcc11", "12.9"},
                                        {"p", "gcc12", "12.4"},
                                        {"p", "gcc12", "12.9"}};
  EXPECT_EQ(opening_order(groups, 1), (std::vector<size_t>{1, 2, 3, 4, 0}));
  EXPECT_EQ(opening_order(groups, 2), (std::vector<size_t>{1, 4, 2, 3, 0}));
}

TEST(OpeningOrder, SeesNothingInCommonBetweenProjects) {
  EXPECT_EQ(opening_order({{"a", "gcc", "12.4"}, {"a", "gcc", "12.9"}, {"b", "gcc", "12.4"}}, 2),
            (std::vector<size_t>{0, 2, 1}));
}

TEST(WorkQueue, KeepsAWorkerInItsGroupAndThenHelpsTheLongest) {
  WorkQueue queue({{0}, {1, 2}, {3, 4, 5}}, 2, 2);
  EXPECT_EQ(queue.next({})->cell, 0);
  EXPECT_EQ(queue.next({})->cell, 1);
  EXPECT_EQ(queue.next(0)->cell, 3);
  EXPECT_EQ(queue.next(1)->cell, 2);
  EXPECT_EQ(queue.next(1)->cell, 4);
  EXPECT_EQ(queue.next(2)->cell, 5);
  EXPECT_FALSE(queue.next(2));
}

TEST(WorkQueue, AnnouncesEachLaterGroupOnce) {
  WorkQueue queue({{0, 1}, {2}, {3}}, 3, 1);
  EXPECT_EQ(queue.next({})->upcoming, 2);
  EXPECT_FALSE(queue.next(0)->upcoming);
  EXPECT_EQ(queue.next(0)->upcoming, 3);
  EXPECT_FALSE(queue.next(1)->upcoming);
}

TEST(WorkQueue, OpensAnOddLastGroupBeforeTheOthersEnd) {
  WorkQueue queue({{0, 1}, {2, 3}, {4, 5}}, 3, 2);
  EXPECT_EQ(queue.next({})->cell, 0);
  EXPECT_FALSE(queue.next({})->near_the_end);
  const auto early = queue.next(0).value();
  EXPECT_EQ(early.cell, 4);
  EXPECT_TRUE(early.leaves_cells);
  EXPECT_TRUE(early.near_the_end);
  EXPECT_EQ(queue.next(1)->cell, 3);
  const auto helping = queue.next(1).value();
  EXPECT_EQ(helping.cell, 1);
  EXPECT_FALSE(helping.leaves_cells);
  EXPECT_EQ(queue.next(2)->cell, 5);
}

TEST(WorkQueue, LeavesOnlyLaterCellsForTheEnd) {
  WorkQueue queue({{0, 1}, {2, 3}, {4, 5}}, 2, 2);
  EXPECT_EQ(queue.next({})->cell, 0);
  EXPECT_EQ(queue.next({})->cell, 2);
  EXPECT_EQ(queue.next(0)->cell, 4);
  EXPECT_EQ(queue.next(1)->cell, 3);
  EXPECT_EQ(queue.next(1)->cell, 1);
}

TEST(WorkQueue, GivesAnExtraWorkerOneGroupSoThatTheLastRoundIsFull) {
  WorkQueue queue({{0, 1}, {2, 3}, {4, 5}, {6}, {7}}, 5, 2, 1);
  EXPECT_FALSE(queue.next({})->upcoming);
  EXPECT_EQ(queue.next({})->upcoming, 6);
  EXPECT_EQ(queue.next({})->upcoming, 7);
  EXPECT_EQ(queue.next_in(0)->cell, 1);
  EXPECT_FALSE(queue.next_in(0));
  EXPECT_EQ(queue.next(1)->cell, 3);
  EXPECT_EQ(queue.next(1)->cell, 6);
  EXPECT_EQ(queue.next(2)->cell, 5);
  EXPECT_TRUE(queue.next(2)->near_the_end);
  EXPECT_EQ(queue.remaining(), 0);
}

TEST(Limits, AllowExtraBuildsOnlyForAThinLastRoundAndWithinMemory) {
  EngineInfo engine;
  engine.memory = uint64_t{12} << 30;
  EXPECT_EQ(extra_builds(engine, 4, 9), 1);
  EXPECT_EQ(extra_builds(engine, 4, 6), 2);
  EXPECT_EQ(extra_builds(engine, 4, 7), 0);
  EXPECT_EQ(extra_builds(engine, 4, 8), 0);
  EXPECT_EQ(extra_builds(engine, 4, 1), 0);
  engine.memory = uint64_t{10} << 30;
  EXPECT_EQ(extra_builds(engine, 4, 6), 0);
}

TEST(Limits, FitBuildsToCoresAndMemory) {
  EngineInfo engine;
  engine.cores = 64;
  engine.memory = uint64_t{16} << 30;
  EXPECT_EQ(default_jobs(engine), 8);
  EXPECT_EQ(compilers_per_build(engine, 2, true), 4);
  engine.cores = 4;
  EXPECT_EQ(compilers_per_build(engine, 2, false), 2);
  EXPECT_EQ(compilers_per_build(engine, 2, true), 3);
  engine.memory = 1 << 20;
  EXPECT_EQ(default_jobs(engine), 1);
}

TEST(Limits, ReadTheCacheSizeAsPeopleWriteIt) {
  const auto limit = [](const std::string& text) {
    const test::ScopedVariables set(Variables{{"CUSWEEP_CACHE_SIZE", text}});
    return cache_size_limit();
  };
  EXPECT_EQ(limit("500M"), 500 << 20);
  EXPECT_EQ(limit("1.5 GiB"), 1536 << 20);
  EXPECT_THROW(limit("500"), InputError);
}

TEST(SharedWork, GivesAKeyToOneBuilderAndFreesItWhenThatOneEnds) {
  const TempDir folder;
  const Store store(folder.path());
  SharedWork work(store, "project");
  const Message claim{{{"op", "get"}, {"key", "k"}, {"claim", true}}};
  SharedWork::Client waiter(work);
  {
    SharedWork::Client builder(work);
    EXPECT_EQ(builder.answer(claim).head["found"], false);
    EXPECT_EQ(waiter.answer(claim).head["busy"], true);
  }
  EXPECT_EQ(waiter.answer(claim).head["found"], false);
  waiter.answer({{{"op", "put"}, {"key", "k"}}, "object"});
  EXPECT_EQ(SharedWork::Client(work).answer(claim).body, "object");

  SharedWork other(store, "another project");
  EXPECT_EQ(SharedWork::Client(other).answer(claim).head["found"], false);
}

} // namespace
} // namespace cusweep
