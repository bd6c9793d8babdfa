#pragma once

#include <algorithm>
#include <cfenv>
#include <cstdint>
#include <memory>

#include "base/function_ref.hpp"
#include "volery/jobs.hpp"

namespace volery {

/// A half-open range of array indices, from `begin` to `end - 1`.
struct Range {
  std::uint32_t begin = 0, end = 0;
  std::uint32_t size() const { return end - begin; }
};

/// The `index`-th of `parts` nearly equal parts of `whole`.
inline Range part_of(Range whole, std::size_t index, std::size_t parts) {
  const auto cut = [&](std::uint64_t i) {
    return whole.begin + static_cast<std::uint32_t>(whole.size() * i / parts);
  };
  return {cut(index), cut(index + 1)};
}

/// A scope guard that sets the default floating-point environment, because a host's thread may use
/// another rounding mode or flush subnormals to zero.
class DefaultFloats {
 public:
  DefaultFloats();
  ~DefaultFloats();
  DefaultFloats(const DefaultFloats&) = delete;
  DefaultFloats& operator=(const DefaultFloats&) = delete;

 private:
  [[maybe_unused]] std::fenv_t environment_{};  // each platform uses one of these
  [[maybe_unused]] unsigned control_ = 0;
};

/// Runs parallel loops on a job system, or on the calling thread if there is none or the work is
/// small.
class Runner {
 public:
  Runner() = default;

  /// Without `jobs` it takes the built-in thread pool. 0 threads means all cores.
  Runner(std::shared_ptr<Jobs> jobs, int threads);

  std::size_t threads() const { return jobs_ ? std::max(jobs_->threads(), 1) : 1; }

  /// Returns how many tasks to split `count` items into, so that each gets at least `grain` items
  /// and there are at most `per_thread` tasks per thread.
  std::size_t tasks(std::size_t count, std::size_t grain, std::size_t per_thread = 1) const {
    if (threads() == 1) return 1;
    return std::clamp<std::size_t>(count / grain, 1, threads() * per_thread);
  }

  /// Runs `task(i)` in parallel for each `i` below `count`. If tasks throw, one of the exceptions
  /// is rethrown here, after all running tasks have ended.
  void for_each(std::size_t count, FunctionRef<void(std::size_t)> task) const;

  /// Splits `count` items into ranges of at least `grain`, and runs `task` on them in parallel.
  void for_ranges(std::uint32_t count, std::size_t grain, FunctionRef<void(Range)> task) const {
    const std::size_t parts = tasks(count, grain, 4);
    for_each(parts, [&](std::size_t i) { task(part_of({0, count}, i, parts)); });
  }

 private:
  std::shared_ptr<Jobs> jobs_;
};

}  // namespace volery
