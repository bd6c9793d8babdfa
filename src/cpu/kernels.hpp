// The step's arithmetic, as compiled for one SIMD target.
#pragma once

#include "rules/step_view.hpp"
#include "rules/trace.hpp"

namespace volery {

/// A neighbor graph in the making.
struct GraphView {
  std::optional<float>
      radius2;  ///< Without it, the graph is of the flockmates that each boid sees.
  std::span<const std::uint32_t* const> rows;  ///< By species, and then by slot.
  std::uint32_t* starts = nullptr;             ///< Where the pairs of each row begin.
  std::uint32_t* others = nullptr;
  float* offsets = nullptr;
};

/// Wherever a kernel takes `slots`, they begin at a multiple of `kMaxLanes`, and end at one or at
/// the flock's end.
struct Kernels {
  /// Writes the unit vectors of some velocities.
  void (*find_headings)(ConstAxes velocities, Axes headings, Range slots);

  /// Notes who changes state.
  void (*watch_triggers)(const StepView& world, std::size_t species, Range slots);

  /// Senses, steers and moves some boids of one species.
  void (*step)(const StepView& world, std::size_t species, Range slots);

  /// After `step`: at least as far as any boid of the species has gone.
  float (*max_displacement)(const StepView& world, std::size_t species);

  /// After `step` and `max_displacement`: notes who has been caught or has arrived on the way.
  void (*find_encounters)(const StepView& world, std::size_t species, Range slots);

  /// Records what `step` would work out for one boid.
  void (*explain)(const StepView& world, std::size_t species, std::uint32_t slot, Trace& trace);

  /// Writes some boids' pairs. While there are no `others`, it writes their number to `starts`.
  void (*list_pairs)(const StepView& world, std::size_t species, Range slots,
                     const GraphView& graph);

  /// The `turbulence` urge that a boid of the species would feel at a point.
  Vec3f (*turbulence_at)(const StepView& world, std::size_t species, Vec3f point);
};

Kernels kernels_for(SimdTarget target);

}  // namespace volery
