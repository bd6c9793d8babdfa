// The CPU's kernels, as a table of functions that were compiled for one SIMD target.
#pragma once

#include "rules/step_view.hpp"
#include "rules/trace.hpp"

namespace volery {

/// The arrays that `list_pairs` fills: a neighbor graph in compressed sparse rows.
struct GraphView {
  /// The squared search radius. If it is empty, each boid is linked to the flockmates that it sees.
  std::optional<float> radius2;
  std::span<const std::uint32_t* const> rows;  ///< `rows[species][slot]` is a boid's row.
  std::uint32_t* starts = nullptr;             ///< The index of each row's first pair.
  std::uint32_t* others = nullptr;
  float* offsets = nullptr;
};

/// Wherever a kernel takes `slots`, they begin at a multiple of `kMaxLanes`, and end at one or at
/// the flock's end.
struct Kernels {
  /// Writes the unit vectors of some velocities.
  void (*find_headings)(ConstAxes velocities, Axes headings, Range slots);

  /// Tests the triggers, and queues an event for each boid that changes state.
  void (*watch_triggers)(const StepView& world, std::size_t species, Range slots);

  /// Senses, steers and moves some boids of one species.
  void (*step)(const StepView& world, std::size_t species, Range slots);

  /// Returns an upper bound on the distance that any boid of the species has moved. Call it after
  /// `step`.
  float (*max_displacement)(const StepView& world, std::size_t species);

  /// Queues the catches and the arrivals at goals that happened during the move. Call it after
  /// `step` and `max_displacement`.
  void (*find_encounters)(const StepView& world, std::size_t species, Range slots);

  /// Records the terms of one boid's acceleration, and its neighbors, without moving it.
  void (*explain)(const StepView& world, std::size_t species, std::uint32_t slot, Trace& trace);

  /// Writes the pairs of some boids. If `graph.others` is null, it only counts them, and writes
  /// each row's count to `graph.starts`.
  void (*list_pairs)(const StepView& world, std::size_t species, Range slots,
                     const GraphView& graph);

  /// The `turbulence` urge that a boid of the species would feel at a point.
  Vec3f (*turbulence_at)(const StepView& world, std::size_t species, Vec3f point);
};

Kernels kernels_for(SimdTarget target);

}  // namespace volery
