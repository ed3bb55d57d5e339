#include "tickmarch/server/hosting/base/worker_pool.h"

#include <gtest/gtest.h>

#include <future>
#include <latch>

#include "tickmarch/sim/base/thread_pool.h"

namespace tickmarch::server {
namespace {

using TaskKind = WorkerPool::Kind;

struct WorkerPoolTest : ::testing::Test {
  void TearDown() override {
    release.set_value();
    while (WorkerPool::runaways() > 0) std::this_thread::yield();
  }
  std::shared_ptr<WorkerPool::Task> block(TaskKind kind) {
    return pool.submit(kind, [released = released] { released.wait(); });
  }
  std::shared_ptr<WorkerPool::Task> start_blocked(TaskKind kind) {
    const auto task = block(kind);
    while (!task->has_started()) std::this_thread::yield();
    return task;
  }
  bool runs_a_tick() {
    bool ran = false;
    pool.wait(*pool.submit(TaskKind::Tick, [&] { ran = true; }));
    return ran;
  }

  std::promise<void> release;
  std::shared_future<void> released = release.get_future().share();
  WorkerPool pool{1};
};

TEST_F(WorkerPoolTest, LongTicksAndPreparationsHoldUpNoOtherTick) {
  start_blocked(TaskKind::Preparation);
  start_blocked(TaskKind::Preparation);
  std::vector<std::shared_ptr<WorkerPool::Task>> waiting(20);
  for (auto& task : waiting) task = block(TaskKind::Preparation);
  for (int i = 0; i < WorkerPool::kSpareThreads; ++i) start_blocked(TaskKind::Tick);
  EXPECT_TRUE(runs_a_tick());
  for (const auto& task : waiting) EXPECT_FALSE(task->has_started());
}

TEST_F(WorkerPoolTest, MatchesThatWaitForOneMapHoldUpNoneOnAnother) {
  const int slow_map = 0, other_map = 0;
  const auto wait_for_map = [released = released] { released.wait(); };
  pool.submit(TaskKind::MapPreparation, wait_for_map, &slow_map);
  std::vector<std::shared_ptr<WorkerPool::Task>> waiting(20);
  for (auto& task : waiting) task = pool.submit(TaskKind::Preparation, wait_for_map, &slow_map);
  pool.wait(*pool.submit(TaskKind::Preparation, [] {}, &other_map));
  for (const auto& task : waiting) EXPECT_FALSE(task->has_started());

  std::exchange(release, {}).set_value();
  for (const auto& task : waiting) pool.wait(*task);
}

TEST_F(WorkerPoolTest, AnAbandonedTaskCostsThePoolNoThread) {
  for (int i = 0; i < 20; ++i) {
    pool.abandon(*start_blocked(i % 2 == 0 ? TaskKind::Tick : TaskKind::Preparation));
  }
  EXPECT_EQ(WorkerPool::runaways(), 20);
  EXPECT_TRUE(runs_a_tick());
}

TEST_F(WorkerPoolTest, AHelperThatNeverReturnsIsAbandonedWithItsTask) {
  auto both = std::make_shared<std::latch>(3);
  {
    WorkerPool two(2);
    const auto task =
        two.submit(TaskKind::Tick, [both, released = released, executor = two.executor()] {
          sim::ThreadPool(1, executor).run(2, [&](std::uint32_t) {
            both->count_down();
            released.wait();
          });
        });
    both->arrive_and_wait();
    two.abandon(*task);
  }  // the pool must not wait for either
  EXPECT_EQ(WorkerPool::runaways(), 2);
}

TEST(SharedLoops, IdleWorkersHelpWithATasksLoop) {
  WorkerPool pool(3);
  std::latch all_three(3);
  std::array<std::thread::id, 3> threads;
  pool.wait(*pool.submit(TaskKind::Tick, [&] {
    sim::ThreadPool(1, pool.executor()).run(3, [&](std::uint32_t job) {
      threads[job] = std::this_thread::get_id();
      all_three.arrive_and_wait();
    });
  }));
  std::ranges::sort(threads);
  EXPECT_EQ(std::ranges::adjacent_find(threads), threads.end());
}

TEST(SharedLoops, EachJobOfManyLoopsAtOnceRunsOnce) {
  WorkerPool pool(4);
  std::vector<std::vector<int>> runs(3, std::vector<int>(50));
  std::vector<std::shared_ptr<WorkerPool::Task>> tasks;
  tasks.reserve(runs.size());
  for (std::vector<int>& counts : runs) {
    tasks.push_back(pool.submit(TaskKind::Tick, [&] {
      sim::ThreadPool loops(1, pool.executor());
      for (int loop = 0; loop < 500; ++loop) loops.run(50, [&](auto job) { ++counts[job]; });
    }));
  }
  for (const auto& task : tasks) pool.wait(*task);
  for (const std::vector<int>& counts : runs) EXPECT_EQ(counts, std::vector<int>(50, 500));
}

TEST(SharedLoops, AnExceptionOnAHelperReachesTheCaller) {
  WorkerPool pool(2);
  for (sim::Executor* executor : {pool.executor(), static_cast<sim::Executor*>(nullptr)}) {
    std::latch both(2);
    const auto throw_on_helper = [&, caller = std::this_thread::get_id()](std::uint32_t) {
      both.arrive_and_wait();
      if (std::this_thread::get_id() != caller) throw std::bad_alloc();
    };
    EXPECT_THROW(sim::ThreadPool(2, executor).run(2, throw_on_helper), std::bad_alloc);
  }
}

}  // namespace
}  // namespace tickmarch::server
