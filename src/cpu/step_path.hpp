// The path that a boid took in one step, and when two such paths come close.
#pragma once

#include "rules/step_view.hpp"

namespace volery {

/// A straight line from time 0 to 1, which is folded where it bounces off a wall. It isn't wrapped.
class StepPath {
 public:
  StepPath(Vec3d from, Vec3d move) : from_(from), move_(move) {}

  /// Reconstructs a boid's path after the step. If a solid deflected the boid, the path is the
  /// straight line to its end point, the short way around a wrapped world.
  StepPath(const StepView& world, const SpeciesView& species, std::uint32_t slot);

  Vec3d at(double time) const;

  /// Returns the time of the first bounce after `time`, or 1 if there is none.
  double straight_until(double time) const;

 private:
  Vec3d from_, move_;
  Vec3d bounces_ = Vec3d::splat(1);  ///< When each axis bounces, or 1 if it doesn't.
};

/// An interval of a step during which two paths are within some distance of each other.
struct Approach {
  /// When it begins and when the gap is smallest, as fractions of the step.
  double entry, closest;

  /// The key that sorts encounters by time. It is negative if the paths start within the distance,
  /// and then sorts the nearest first.
  double order;
};

/// Calls `take` for each approach to less than `radius`, earliest first, until it returns true.
void find_approach(const Bounds& bounds, const StepPath& a, const StepPath& b, double radius,
                   FunctionRef<bool(const Approach&)> take);

}  // namespace volery
