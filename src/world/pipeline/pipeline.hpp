#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "world/pipeline/step_job.hpp"
#include "world/step/step.hpp"

namespace volery {

/// Takes a world's steps ahead of time, on a thread or in slices, with three engines:
/// - The front is the world's own. The host reads and edits it as usual, and it never steps.
/// - The stepper takes the steps, and then mirrors itself into the result.
/// - The result gets the edits that the host has made meanwhile, and is swapped with the front.
///
/// The stepper gets those edits before its next step, so all three have the same model by then.
/// The front is always a sound world. Whenever anything goes wrong, the step under way is dropped,
/// and the next one starts from the front.
class Pipeline {
 public:
  using Front = std::unique_ptr<Engine>;

  Pipeline(const Options& options, bool has_thread);

  /// As the calls of `World`.
  void step(Front& front, std::uint64_t steps, bool keeps_events, CueRunner run_cues);
  int advance(Front& front, double seconds, int max_steps, CueRunner run_cues);

  /// Notes an edit that the front has taken, which holds values for `boids` boids.
  void record(Engine& front, std::size_t boids, FunctionRef<Replay()> make);

  /// Comes before an edit that may spawn boids, so that they get ids which the step under way
  /// leaves free. It waits for that step only if it can give out any.
  void reserve_ids(Engine& front);

  /// Says that an edit has spawned as many boids as a count lacked, which deaths may change.
  void note_recount() { may_use_ids_ = may_use_ids_ || may_kill_; }

  /// Waits for the step under way, and returns its result with all edits so far committed.
  Engine& latest(Engine& front);

  void wait_for_step(Engine& front) {
    if (job_) catch_up(front);
  }

  void drop_step();
  bool has_thread() const { return has_thread_; }

 private:
  void start(Engine& front);

  /// Waits for the next step, shows it, and starts the one after it.
  void publish(Front& front, bool keeps_events, CueRunner run_cues);

  /// Completes the job, and brings its result up to date. It returns false if that refuses an edit.
  bool catch_up(Engine& front);

  bool has_thread_;
  std::unique_ptr<Engine> stepper_, result_;
  std::optional<StepJob> job_;

  std::vector<Replay> log_;    ///< The edits since the job began.
  std::size_t replayed_ = 0;   ///< How many of them the result has.
  std::size_t log_size_ = 0;   ///< The edits, and the boids that they hold values for.
  bool is_log_whole_ = false;  ///< Whether it leads from the stepper to the result.
  bool may_use_ids_ = false, may_kill_ = false;  ///< Both are about the step under way.

  double time_after_job_ = 0;
  bool is_late_ = false;  ///< Whether the job has been due, and wasn't complete.
};

}  // namespace volery
