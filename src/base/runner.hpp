#pragma once

#include <algorithm>
#include <cfenv>
#include <cstdint>
#include <memory>

#include "base/function_ref.hpp"
#include "volery/jobs.hpp"

namespace volery {

/// Boids `begin` to `end - 1` of one array.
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

/// Sets IEEE defaults while it lives: a host's thread may round differently or flush to zero.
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

/// Spreads work over a job system, or runs it in place where there is none or too little work.
class Runner {
 public:
  Runner() = default;

  /// Without `jobs` it takes the built-in thread pool. 0 threads means all cores.
  Runner(std::shared_ptr<Jobs> jobs, int threads);

  std::size_t threads() const { return jobs_ ? std::max(jobs_->threads(), 1) : 1; }

  /// How many tasks to cut `count` items into, each of at least `grain`.
  std::size_t tasks(std::size_t count, std::size_t grain, std::size_t per_thread = 1) const {
    if (threads() == 1) return 1;
    return std::clamp<std::size_t>(count / grain, 1, threads() * per_thread);
  }

  /// If tasks throw, one of their exceptions is thrown here, once none of them runs any more.
  void for_each(std::size_t count, FunctionRef<void(std::size_t)> task) const;

  /// Covers `count` items with ranges of at least `grain`.
  void for_ranges(std::uint32_t count, std::size_t grain, FunctionRef<void(Range)> task) const {
    const std::size_t parts = tasks(count, grain, 4);
    for_each(parts, [&](std::size_t i) { task(part_of({0, count}, i, parts)); });
  }

 private:
  std::shared_ptr<Jobs> jobs_;
};

}  // namespace volery
