#include "base/thread_pool.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <new>
#include <thread>
#include <utility>
#include <vector>

#if !defined(_WIN32) && !defined(__EMSCRIPTEN__)
#include <pthread.h>
#include <sched.h>
#define VOLERY_CAN_FORK
#endif

namespace volery {
namespace {

/// How long an idle worker spins before it sleeps. The gaps between a step's phases are shorter
/// than the time that a sleeping thread takes to wake.
constexpr std::chrono::microseconds kSpinTime{200};

/// One call of `Jobs::for_each`.
struct Loop {
  Jobs::Task task;
  void* context;
  std::size_t count;
  int max_helpers;
  Loop* earlier = nullptr;  ///< The next entry in the linked list of running loops.
  std::atomic<int> helpers = 0;
  std::atomic<std::size_t> next = 0;

  bool wants_help() const { return helpers < max_helpers && next < count; }

  void drain() {
    for (std::size_t i = next++; i < count; i = next++) task(context, i);
  }
};

/// The calling thread runs tasks too, so a loop completes even if no worker joins it.
class Pool {
 public:
  void run(Loop& loop) {
    open(loop);
    loop.drain();
    close(loop);
    while (loop.helpers > 0) std::this_thread::yield();
  }

  /// Stops and joins all workers. A later loop starts new ones.
  void stop() {
    std::vector<std::thread> leaving;
    {
      const std::lock_guard lock(mutex_);
      leaving.swap(workers_);
      ++generation_;
      ++posted_;
    }
    wake_.notify_all();
    for (std::thread& worker : leaving) worker.join();
  }

 private:
  /// Spins to take the mutex, which is held for nanoseconds. Blocking on it would cost tens of
  /// microseconds.
  std::unique_lock<std::mutex> spin_lock() {
    while (!mutex_.try_lock()) std::this_thread::yield();
    return {mutex_, std::adopt_lock};
  }

  void open(Loop& loop) {
    {
      const std::unique_lock lock = spin_lock();
      loop.earlier = std::exchange(latest_, &loop);
      start_workers(loop.max_helpers);
      ++posted_;
    }
    for (int i = 0; i < loop.max_helpers; ++i) wake_.notify_one();
  }

  void close(const Loop& loop) {
    const std::unique_lock lock = spin_lock();
    Loop** link = &latest_;
    while (*link != &loop) link = &(*link)->earlier;
    *link = loop.earlier;
  }

  /// Grows the pool to at least `min_workers`. If several worlds step concurrently, it grows to the
  /// sum of their requests, up to one worker per core other than the caller's.
  void start_workers(int min_workers) {
    int asked = 0;
    for (const Loop* loop = latest_; loop; loop = loop->earlier) asked += loop->max_helpers;
    const std::size_t wanted = std::max(min_workers, std::min(asked, cores_ - 1));
    try {
      while (workers_.size() < wanted) workers_.emplace_back(&Pool::work, this, generation_.load());
    } catch (const std::exception&) {
      // The system can't create more threads, so continue with the existing ones.
    }
  }

  /// A worker's main loop, which ends when `stop` increments `generation_`. It reads `posted_`
  /// before looking for work, so that a loop posted in between can't be missed.
  void work(std::uint64_t generation) {
    for (std::uint64_t seen = posted_; generation == generation_; seen = posted_) {
      if (Loop* loop = join_a_loop()) {
        loop->drain();
        --loop->helpers;
      } else {
        await_post_after(seen);
      }
    }
  }

  Loop* join_a_loop() {
    const std::unique_lock lock = spin_lock();
    Loop* loop = latest_;
    while (loop && !loop->wants_help()) loop = loop->earlier;
    if (loop) ++loop->helpers;
    return loop;
  }

  /// Waits until `posted_` differs from `seen`. It first spins, yielding the core, and then sleeps.
  void await_post_after(std::uint64_t seen) {
    const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
    while (std::chrono::steady_clock::now() < deadline) {
      if (posted_ != seen) return;
      std::this_thread::yield();
    }
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [&] { return posted_ != seen; });
  }

  std::mutex mutex_;
  std::condition_variable wake_;
  Loop* latest_ = nullptr;
  std::atomic<std::uint64_t> posted_ = 0, generation_ = 0;
  std::vector<std::thread> workers_;
  int cores_ = usable_cores();
};

/// The pool is never destroyed, because a world may outlive any static object. A forked child has
/// none of the workers and may inherit a locked mutex, so it constructs a new pool in place.
Pool& the_pool() {
  alignas(Pool) static std::array<std::byte, sizeof(Pool)> storage;
  static Pool* const pool = [] {
#ifdef VOLERY_CAN_FORK
    pthread_atfork(nullptr, nullptr, [] { new (storage.data()) Pool; });
#endif
    return new (storage.data()) Pool;
  }();
  return *pool;
}

class PooledJobs final : public Jobs {
 public:
  explicit PooledJobs(int threads) : threads_(threads) { ++users; }
  PooledJobs(const PooledJobs&) = delete;
  PooledJobs& operator=(const PooledJobs&) = delete;
  ~PooledJobs() override {
    if (--users == 0) pool_.stop();
  }

  int threads() const override { return threads_; }

  void for_each(std::size_t count, Task task, void* context) override {
    const auto useful = static_cast<int>(std::clamp<std::size_t>(count, 1, threads_));
    Loop loop{task, context, count, useful - 1};
    pool_.run(loop);
  }

 private:
  static inline std::atomic<std::size_t> users = 0;

  Pool& pool_ = the_pool();
  int threads_;
};

}  // namespace

int usable_cores() {
#ifdef __linux__
  // A cluster's job is often given only some of its machine's cores.
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    return CPU_COUNT(&allowed);
#endif
  return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
}

std::shared_ptr<Jobs> pooled_jobs(int threads) { return std::make_shared<PooledJobs>(threads); }

}  // namespace volery
