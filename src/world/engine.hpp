#pragma once

#include "world/behavior/event_resolver.hpp"
#include "world/device/device.hpp"
#include "world/edit/pending_edits.hpp"
#include "world/step/profiler.hpp"
#include "world/step/step_cache.hpp"

namespace volery {

/// The parts of a running world. It knows models, not scenes or files. What is done with it is in
/// free functions, in the folders step, edit and query. One that throws `Error` changes nothing.
///
/// An edit of the solids leaves the boids where they are, so that many edits cost one pass over
/// them. Hence there are several ways to the state.
class Engine {
  WorldState state_;

 public:
  explicit Engine(const Options& options) : state_(options), device(state_, cache) {}
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// For a read: with the pending edits applied, so that each boid is where it can be.
  WorldState& settled() {
    profiler.time(&Profile::apply_edits, [&] { pending.preview(state_); });
    return state_;
  }

  /// For a step, a change of the boids or a checkpoint: with those edits applied for good.
  WorldState& committed() {
    profiler.time(&Profile::apply_edits, [&] { pending.commit(state_); });
    return state_;
  }

  /// For another edit of the model: with those edits pending again, if a read has applied them.
  WorldState& editable() {
    profiler.time(&Profile::apply_edits, [&] { pending.revert(state_); });
    return state_;
  }

  /// For what those edits can't change, such as ids and the model, and for checking a call's
  /// arguments, since a call that is refused must not commit them.
  WorldState& unsettled() { return state_; }
  const WorldState& unsettled() const { return state_; }
  const Model& model() const { return state_.model; }

  /// The solids as those edits leave them, though the boids may still be inside.
  const Solids& solids() {
    state_.solids.update_index();
    return state_.solids;
  }

  /// The settled state as the kernels read it. It is good until any change.
  const StepView& view() {
    settled();
    return profiler.time(&Profile::build_index,
                         [&]() -> const StepView& { return cache.view(state_); });
  }

  PendingEdits pending;
  StepCache cache;
  EventResolver event_resolver;
  Device device;
  Profiler profiler;
};

}  // namespace volery
