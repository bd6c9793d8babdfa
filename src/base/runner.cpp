#include "base/runner.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"

#ifdef VOLERY_WITH_TBB
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <optional>
#endif

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#define VOLERY_HAS_MXCSR
#endif

namespace volery {
namespace {

#ifdef VOLERY_WITH_TBB
class TbbJobs final : public Jobs {
 public:
  explicit TbbJobs(int threads) : threads_(threads), arena_(threads) {
    // An arena is only a cap: more threads than cores must be allowed for the whole process.
    if (threads > tbb::info::default_concurrency())
      permit_.emplace(tbb::global_control::max_allowed_parallelism, threads);
  }

  int threads() const override { return threads_; }

  void for_each(std::size_t count, Task task, void* context) override {
    arena_.execute([&] {
      tbb::parallel_for(
          std::size_t{0}, count, [&](std::size_t i) { task(context, i); },
          tbb::simple_partitioner());
    });
  }

 private:
  int threads_;
  std::optional<tbb::global_control> permit_;
  tbb::task_arena arena_;
};
#endif

}  // namespace

#ifdef VOLERY_HAS_MXCSR
// MinGW's `fesetenv` leaves this register alone.
DefaultFloats::DefaultFloats() : control_(_mm_getcsr()) { _mm_setcsr(_MM_MASK_MASK); }
DefaultFloats::~DefaultFloats() { _mm_setcsr(control_); }
#else
DefaultFloats::DefaultFloats() {
  std::fegetenv(&environment_);
  std::fesetenv(FE_DFL_ENV);
}
DefaultFloats::~DefaultFloats() { std::fesetenv(&environment_); }
#endif

Runner::Runner(std::shared_ptr<Jobs> jobs, int threads) : jobs_(std::move(jobs)) {
  if (jobs_) return;
  if (threads < 0 || threads > kMostThreads)
    fail("threads must be from 1 to {}, or 0 for all cores, not {}", kMostThreads, threads);
#ifdef VOLERY_WITH_TBB
  if (threads == 0) threads = tbb::info::default_concurrency();
  if (threads > 1) jobs_ = std::make_shared<TbbJobs>(threads);
#endif
}

void Runner::for_each(std::size_t count, FunctionRef<void(std::size_t)> task) const {
  if (count < 2 || threads() == 1) {
    for (std::size_t i = 0; i < count; ++i) task(i);
    return;
  }
  const auto run = [](void* context, std::size_t i) {
    const DefaultFloats floats;
    (*static_cast<FunctionRef<void(std::size_t)>*>(context))(i);
  };
  jobs_->for_each(count, run, &task);
}

}  // namespace volery
