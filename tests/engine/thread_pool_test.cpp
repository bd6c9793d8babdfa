#include <atomic>
#include <chrono>
#include <ctime>
#include <filesystem>
#include <thread>

#include "base/runner.hpp"
#include "engine/support.hpp"

#ifdef __linux__
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace volery {
namespace {

/// Whether as many tasks as there are threads all run at one time.
bool all_threads_meet(const Runner& runner) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  std::atomic<std::size_t> arrived = 0;
  std::atomic<bool> met = true;
  runner.for_each(runner.threads(), [&](std::size_t) {
    for (++arrived; arrived < runner.threads() && met; std::this_thread::yield())
      if (std::chrono::steady_clock::now() > deadline) met = false;
  });
  return met;
}

TEST(ThreadPool, RunsAsManyThreadsAsAskedFor) { EXPECT_TRUE(all_threads_meet(Runner({}, 5))); }

TEST(ThreadPool, ATaskThatRunsOutOfMemoryThrowsInItsCaller) {
  const Runner runner({}, 3);
  const auto fail_in_some = [](std::size_t i) {
    if (i % 2 == 1) throw std::bad_alloc();
  };
  EXPECT_THROW(runner.for_each(40, fail_in_some), std::bad_alloc);
  EXPECT_TRUE(all_threads_meet(runner));
}

TEST(ThreadPool, RunsEachTaskOnceWhileCallersComeAndGo) {
  std::vector<std::thread> callers(4);
  for (std::thread& caller : callers) {
    caller = std::thread([] {
      for (int round = 0; round < 200; ++round) {
        std::vector<int> runs(37);
        Runner({}, 3).for_each(runs.size(), [&](std::size_t i) { ++runs[i]; });
        ASSERT_EQ(runs, std::vector<int>(37, 1));
      }
    });
  }
  for (std::thread& caller : callers) caller.join();
}

#ifdef __linux__

std::ptrdiff_t living_threads() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

TEST(PoolThreads, EndWithThePoolsLastUser) {
  const std::ptrdiff_t before = living_threads();
  {
    const Runner runner({}, 4);
    ASSERT_TRUE(all_threads_meet(runner));
    EXPECT_EQ(living_threads(), before + 3);
  }
  // The kernel lists a thread for a moment after it has been joined.
  for (int tries = 0; tries < 1000 && living_threads() > before; ++tries) usleep(1000);
  EXPECT_EQ(living_threads(), before);
}

TEST(PoolThreads, SleepWhenIdle) {
  const Runner runner({}, 4);
  ASSERT_TRUE(all_threads_meet(runner));
  const std::clock_t busy_before = std::clock();
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  EXPECT_LT(std::clock() - busy_before, CLOCKS_PER_SEC / 10);
}

TEST(PoolThreads, StartAnewInTheChildOfAFork) {
  auto runner = std::make_unique<Runner>(nullptr, 3);
  ASSERT_TRUE(all_threads_meet(*runner));
  const pid_t child = fork();
  if (child == 0) {
    const bool met = all_threads_meet(*runner);
    runner.reset();
    _exit(met ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(all_threads_meet(*runner));
}

TEST(PoolThreads, NeverStartForAWorldWithAJobSystem) {
  struct InPlace final : Jobs {
    int threads() const override { return 4; }
    void for_each(std::size_t count, Task task, void* context) override {
      for (std::size_t i = 0; i < count; ++i) task(context, i);
    }
  };
  const std::ptrdiff_t before = living_threads();
  World world(Scene::from_text("world.size = [900, 900]\nspecies.bird.count = 20000"),
              {0, "auto", std::make_shared<InPlace>()});
  world.step();
  EXPECT_EQ(living_threads(), before);
}

#endif

}  // namespace
}  // namespace volery
