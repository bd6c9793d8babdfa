// The way that a boid has gone in one step, and when two such ways come close.
#pragma once

#include "rules/step_view.hpp"

namespace volery {

/// A straight line from time 0 to 1, which is folded where it bounces off a wall. It isn't wrapped.
class StepPath {
 public:
  StepPath(Vec3d from, Vec3d move) : from_(from), move_(move) {}

  /// Of a boid whose step has been taken. Where a solid has turned it aside, the path is the line
  /// to where it ended, the short way around a wrapped world.
  StepPath(const StepView& world, const SpeciesView& species, std::uint32_t slot);

  Vec3d at(double time) const;

  /// The time of the next bounce, or else 1.
  double straight_until(double time) const;

 private:
  Vec3d from_, move_;
  Vec3d bounces_ = Vec3d::splat(1);  ///< The time of each axis's bounce.
};

/// A stretch of a step in which two paths are within some distance.
struct Approach {
  double entry, closest;  ///< Times.

  /// Ranks encounters by their times. Those that hold from the start are below 0, nearest first.
  double order;
};

/// Offers the approaches to within less than `radius`, in the order of time, until `take` returns
/// true.
void find_approach(const Bounds& bounds, const StepPath& a, const StepPath& b, double radius,
                   FunctionRef<bool(const Approach&)> take);

}  // namespace volery
