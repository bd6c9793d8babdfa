#include "thread_pool.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "base/limits.hpp"

#ifndef _WIN32
#include <pthread.h>
#include <sched.h>
#endif

namespace volery::python {
namespace {

/// The phases of a step follow each other faster than a sleeping thread wakes.
constexpr std::chrono::microseconds kPatience{200};

/// One call of `Jobs::for_each`.
struct Batch {
  Jobs::Task task;
  void* context;
  std::size_t count;
  int most_helpers;
  std::atomic<int> helpers = 0;
  std::atomic<std::size_t> next = 0;

  bool wants_help() const { return helpers < most_helpers && next < count; }

  void drain() {
    for (std::size_t i = next++; i < count; i = next++) task(context, i);
  }
};

/// The caller works too, so a batch ends even if no worker ever comes.
class Pool {
 public:
  void run(Batch& batch) {
    {
      const std::lock_guard lock(mutex_);
      open_.push_back(&batch);
      hire(batch.most_helpers);
      ++posted_;
    }
    for (int i = 0; i < batch.most_helpers; ++i) wake_.notify_one();
    batch.drain();
    {
      const std::lock_guard lock(mutex_);
      std::erase(open_, &batch);
    }
    while (batch.helpers > 0) std::this_thread::yield();
  }

 private:
  /// Worlds that step at once get more workers between them, up to one for each core.
  void hire(int least) {
    int asked = 0;
    for (const Batch* batch : open_) asked += batch->most_helpers;
    try {
      for (; workers_ < std::max(least, std::min(asked, cores_ - 1)); ++workers_)
        std::thread([this] { work(); }).detach();
    } catch (const std::exception&) {
      // The system has no more threads to give, so those that there are will do.
    }
  }

  [[noreturn]] void work() {
    for (;;) {
      const std::uint64_t seen = posted_;
      if (Batch* batch = join_a_batch()) {
        batch->drain();
        --batch->helpers;
      } else {
        await_post_after(seen);
      }
    }
  }

  Batch* join_a_batch() {
    const std::lock_guard lock(mutex_);
    for (Batch* batch : open_) {
      if (!batch->wants_help()) continue;
      ++batch->helpers;
      return batch;
    }
    return nullptr;
  }

  void await_post_after(std::uint64_t seen) {
    const auto bedtime = std::chrono::steady_clock::now() + kPatience;
    while (std::chrono::steady_clock::now() < bedtime) {
      if (posted_ != seen) return;
      std::this_thread::yield();
    }
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [&] { return posted_ != seen; });
  }

  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<Batch*> open_;
  std::atomic<std::uint64_t> posted_ = 0;
  int workers_ = 0;
  int cores_ = cores();
};

/// Never destroyed, since its workers live as long as the process. A forked child has none of
/// them, and may have the lock stuck, so it starts afresh.
Pool* the_pool = [] {
#ifndef _WIN32
  pthread_atfork(nullptr, nullptr, [] { the_pool = new Pool; });
#endif
  return new Pool;
}();

class PooledJobs final : public Jobs {
 public:
  explicit PooledJobs(int threads) : threads_(threads) {}

  int threads() const override { return threads_; }

  void for_each(std::size_t count, Task task, void* context) override {
    const auto useful = static_cast<int>(std::min<std::size_t>(threads_, count));
    Batch batch{task, context, count, useful - 1};
    the_pool->run(batch);
  }

 private:
  int threads_;
};

}  // namespace

int cores() {
#ifdef __linux__
  // A cluster's job is often given only some of its machine's cores.
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    return CPU_COUNT(&allowed);
#endif
  return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
}

Options pooled(int threads, const std::string& simd) {
  if (threads > kMostThreads)
    throw Error("threads must be at most " + std::to_string(kMostThreads) + ", not " +
                std::to_string(threads));
  return {1, simd, std::make_shared<PooledJobs>(threads > 0 ? threads : cores())};
}

}  // namespace volery::python
