#include "world/behavior/path_progress.hpp"

namespace volery {
namespace {

std::size_t legs_of(const Goal& goal) { return goal.path.size() - (goal.loop ? 0 : 1); }

Vec3d leg_of(const Goal& goal, std::size_t i) {
  return goal.path[(i + 1) % goal.path.size()] - goal.path[i];
}

/// From the path's start, within one round.
double distance_gone(const PathProgress& progress, const Goal& goal, double time) {
  double whole = 0;
  for (std::size_t i = 0; i < legs_of(goal); ++i) whole += length(leg_of(goal, i));
  const double along = progress.along + goal.speed * (time - progress.since);
  return goal.loop && whole > 0 ? along - whole * std::floor(along / whole)
                                : std::clamp(along, 0.0, whole);
}

}  // namespace

PathProgress PathProgress::edited(const Goal* before, const Goal& after, double time) const {
  if (!after.loop && (!before || before->path != after.path)) return {time, 0};
  if (!before || before->path.size() == 1) return {};
  if (before->speed == after.speed && before->loop == after.loop) return *this;
  return {time, distance_gone(*this, *before, time)};
}

PathProgress::Moment PathProgress::at(const Goal& goal, double time) const {
  double left = distance_gone(*this, goal, time);
  for (std::size_t i = 0; i < legs_of(goal); ++i) {
    const Vec3d leg = leg_of(goal, i);
    // The sum of the legs may round to less than the last one's end.
    if (left < length(leg) * (1 - 1e-12))
      return {goal.path[i] + unit(leg) * left, unit(leg) * goal.speed};
    left -= length(leg);
  }
  return {goal.loop ? goal.path.front() : goal.path.back(), {}};
}

}  // namespace volery
