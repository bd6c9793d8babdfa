#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <vector>

#include "world/engine.hpp"

namespace volery {

/// Makes an edit again, on another engine.
using Replay = std::function<void(Engine&)>;

/// Edits an engine, takes one step, and mirrors it into another. Until it is complete, nothing else
/// may touch those two. Destroying it cancels the steering, and so waits only briefly.
class StepJob {
 public:
  /// With `has_thread` it starts at once. Else it runs only within the calls below.
  StepJob(Engine& stepper, Engine& result, std::vector<Replay> edits, bool has_thread);
  StepJob(const StepJob&) = delete;
  StepJob& operator=(const StepJob&) = delete;
  ~StepJob();

  /// Without a thread, it works until this share of the job is done. It never waits for one, and
  /// returns whether `finish` wouldn't either.
  bool poll(double share);

  /// Completes the job, and throws what that has thrown.
  void finish();

  bool has_thread() const { return thread_.valid(); }

 private:
  std::uint32_t slice_count() const { return step_slices_ + 1; }  ///< The mirroring is the last.
  void run_until(std::uint32_t slices);

  Engine &stepper_, &result_;
  std::vector<Replay> edits_;
  std::uint32_t step_slices_;
  std::uint32_t slices_done_ = 0;
  std::atomic<bool> is_canceled_ = false;
  std::future<void> thread_;
};

}  // namespace volery
