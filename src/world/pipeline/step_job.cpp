#include "world/pipeline/step_job.hpp"

#include <algorithm>
#include <cmath>

#include "world/edit/model_edits.hpp"
#include "world/step/step.hpp"

namespace volery {
namespace {

/// Building the index and updating the poses each take about a tenth of a step and can't be split,
/// so more slices would make no frame shorter.
constexpr std::uint32_t kSlicesPerStep = 10;

#ifdef __EMSCRIPTEN__
constexpr bool kHasThreads = false;
#else
constexpr bool kHasThreads = true;
#endif

}  // namespace

StepJob::StepJob(Engine& stepper, Engine& result, std::vector<Replay> edits, bool has_thread)
    : stepper_(stepper),
      result_(result),
      edits_(std::move(edits)),

      step_slices_(kSlicesPerStep) {
  if constexpr (kHasThreads) {
    if (!has_thread) return;
    step_slices_ = 1;
    thread_ = std::async(std::launch::async, [this] { run_until(slice_count()); });
  }
}

StepJob::~StepJob() {
  is_canceled_ = true;
  if (thread_.valid()) thread_.wait();
}

void StepJob::run_until(std::uint32_t slices) {
  const DefaultFloats floats;
  for (; slices_done_ < slices && !is_canceled_; ++slices_done_) {
    if (slices_done_ == 0) {
      for (const Replay& edit : std::exchange(edits_, {})) edit(stepper_);
      stepper_.unsettled().events.clear();
    }
    if (slices_done_ + 1 == slice_count()) {
      mirror_state(result_, stepper_);
    } else {
      step_once(stepper_, {slices_done_, step_slices_, &is_canceled_});
    }
  }
}

bool StepJob::poll(double share) {
  if (thread_.valid())
    return thread_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  const double due = std::min(share, 1.0) * slice_count();
  run_until(static_cast<std::uint32_t>(std::round(due)));
  return slices_done_ == slice_count();
}

void StepJob::finish() {
  if (thread_.valid()) thread_.get();
  run_until(slice_count());
}

}  // namespace volery
