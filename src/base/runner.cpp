#include "base/runner.hpp"

#include <atomic>
#include <exception>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/thread_pool.hpp"

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#define VOLERY_HAS_MXCSR
#endif

namespace volery {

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
  if (threads < 0 || threads > kMaxThreads)
    fail("threads must be from 1 to {}, or 0 for all cores, not {}", kMaxThreads, threads);
  if (threads == 0) threads = std::min(usable_cores(), kMaxThreads);
  if (threads > 1) jobs_ = pooled_jobs(threads);
}

void Runner::for_each(std::size_t count, FunctionRef<void(std::size_t)> task) const {
  if (count < 2 || threads() == 1) {
    for (std::size_t i = 0; i < count; ++i) task(i);
    return;
  }
  struct Loop {
    FunctionRef<void(std::size_t)> task;
    std::atomic<bool> failed = false;
    std::exception_ptr first_failure = nullptr;
  } loop{task};
  // Catch exceptions and rethrow the first on the calling thread. One that escaped a worker thread,
  // or a host's C job system, would terminate the process.
  const auto run = [](void* context, std::size_t i) noexcept {
    const DefaultFloats floats;
    Loop& shared = *static_cast<Loop*>(context);
    try {
      shared.task(i);
    } catch (...) {
      if (!shared.failed.exchange(true)) shared.first_failure = std::current_exception();
    }
  };
  jobs_->for_each(count, run, &loop);
  if (loop.first_failure) std::rethrow_exception(loop.first_failure);
}

}  // namespace volery
