#include "world/pipeline/pipeline.hpp"

#include <algorithm>
#include <cmath>

#include "world/behavior/sensing.hpp"
#include "world/edit/boid_edits.hpp"
#include "world/edit/model_edits.hpp"
#include "world/pose/poses.hpp"

namespace volery {

Pipeline::Pipeline(const Options& options, bool has_thread)
    : has_thread_(has_thread),
      stepper_(std::make_unique<Engine>(options)),
      result_(std::make_unique<Engine>(options)) {
  stepper_->profiler.take();  // This turns the timing on.
}

void Pipeline::drop_step() {
  job_.reset();
  log_.clear();
  replayed_ = log_size_ = 0;
  is_log_whole_ = false;
}

void Pipeline::start(Engine& front) {
  std::vector<Replay> edits = std::exchange(log_, {});
  const bool is_in_step = is_log_whole_;
  drop_step();
  if (!is_in_step) {
    edits.clear();
    copy_state(*stepper_, front);
    copy_state(*result_, front);
  }
  job_.emplace(*stepper_, *result_, std::move(edits), has_thread_);
  is_log_whole_ = true;
  Clock after = front.unsettled().clock;
  ++after.step;
  time_after_job_ = after.time(front.model().dt);
  may_use_ids_ = !front.model().emitters.empty();
  may_kill_ = has_deaths(front.unsettled(), front.cache);
}

bool Pipeline::catch_up(Engine& front) {
  try {
    job_->finish();
    // A read starts to keep poses, and isn't recorded.
    if (front.unsettled().has_poses && !result_->unsettled().has_poses)
      log_.emplace_back([](Engine& engine) { start_poses(engine.settled()); });
    if (front.unsettled().has_animation && !result_->unsettled().has_animation)
      log_.emplace_back([](Engine& engine) { start_animation(engine.settled()); });
  } catch (...) {
    drop_step();
    throw;
  }
  try {
    for (; replayed_ < log_.size(); ++replayed_) log_[replayed_](*result_);
    return true;
  } catch (const std::exception&) {
    drop_step();
    return false;
  }
}

void Pipeline::publish(Front& front, bool keeps_events, CueRunner run_cues) {
  if (!job_) {
    run_cues(front->unsettled().time());
    start(*front);
  }
  // An edit acts one step late, so a cue is made one step early.
  run_cues(time_after_job_);
  while (!job_ || !catch_up(*front)) start(*front);
  if (keeps_events) {
    front->unsettled().events.append(result_->unsettled().events);
    front->unsettled().events.swap(result_->unsettled().events);
  }
  front->profiler.add(stepper_->profiler.take());
  std::swap(front->profiler, result_->profiler);
  front.swap(result_);
  front->unsettled().clock.left_over.reset();
  is_late_ = false;
  start(*front);
}

void Pipeline::step(Front& front, std::uint64_t steps, bool keeps_events, CueRunner run_cues) {
  if (!keeps_events) front->unsettled().events.clear();
  for (std::uint64_t i = 0; i < steps; ++i) publish(front, keeps_events || i > 0, run_cues);
}

int Pipeline::advance(Front& front, double seconds, int max_steps, CueRunner run_cues) {
  const double due = front->unsettled().clock.left_over.value_or(0) +
                     steps_in_frame(front->model(), seconds, max_steps);
  front->unsettled().events.clear();
  // Edits that drop every step would otherwise stop the world for good.
  const bool must_wait = !job_ && is_late_;
  if (!job_) {
    // Interpolating the first step takes the poses from before it.
    run_cues(front->unsettled().time());
    start_poses(front->committed());
    start(*front);
  }
  bool is_complete = false;
  try {
    is_complete = job_->poll(due + kStepRounding);
  } catch (...) {
    drop_step();
    throw;
  }
  const double whole = std::floor(due + kStepRounding);
  if (whole >= 1 && !is_complete && !must_wait) {
    is_late_ = true;
    front->unsettled().clock.left_over = 1;
    return 0;
  }
  // Steps that are slower than the frames would make each frame longer than the last.
  const int steps =
      static_cast<int>(std::min<double>(whole, is_late_ ? std::min(max_steps, 1) : max_steps));
  step(front, steps, false, run_cues);
  front->unsettled().clock.left_over = std::max(due - whole, 0.0);
  return steps;
}

void Pipeline::record(Engine& front, std::size_t boids, FunctionRef<Replay()> make) {
  if (!job_) return;
  try {
    log_.push_back(make());
    log_size_ += 1 + boids;
    // The log of a world that is edited and never advanced would grow for ever.
    const std::size_t limit = 16384 + 16 * front.unsettled().boids.count();
    if (log_size_ <= limit || (job_->has_thread() && !job_->poll(0)) || !catch_up(front)) return;
    log_.clear();
    replayed_ = log_size_ = 0;
    is_log_whole_ = false;
  } catch (const std::exception&) {
    drop_step();
  }
}

void Pipeline::reserve_ids(Engine& front) {
  if (!job_ || !may_use_ids_ || !catch_up(front)) return;
  const std::uint64_t next = result_->unsettled().boids.ids().next_id();
  // The step's births fill a part of a new count, so the front may have spawned too many for it.
  const IdTable& ids = front.unsettled().boids.ids();
  std::vector<Id> surplus;
  for (std::size_t rank = ids.size(); rank > 0 && ids.at(rank - 1) >= next; --rank)
    surplus.push_back(ids.at(rank - 1));
  if (!surplus.empty()) remove_boids(front, surplus);
  front.unsettled().boids.set_next_id(next);
}

Engine& Pipeline::latest(Engine& front) {
  const DefaultFloats floats;
  record(front, 0, [] { return [](Engine& engine) { engine.committed(); }; });
  if (!job_ || !catch_up(front)) return front;
  result_->unsettled().clock.left_over = front.unsettled().clock.left_over;
  return *result_;
}

}  // namespace volery
