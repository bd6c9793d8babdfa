#include "solid/shape_sweep.hpp"

#include <algorithm>

namespace volery {

ShapeSweep::ShapeSweep(const PosedShape& from, const PosedShape& to, bool spins)
    : from_(from), to_(to) {
  to_.transform = to.transform_aligned_with(from.transform);
  turn_ = (spins ? to : to_).transform.rotation * from.transform.rotation.inverse();
  const Vec3d growth = absolute(to.size - from.size);
  const double growth_speed = growth == Vec3d{} ? 0
                              : to.surface ? growth[0] * to.bounding_radius() / std::abs(to.size[0])
                                           : growth[0] + growth[1] + growth[2];
  linear_speed_ = length(to.transform.at - from.transform.at) + growth_speed;
  angular_speed_ = length(from.transform.rotation.angular_velocity_to(to_.transform.rotation));
}

Vec3d ShapeSweep::attached(Vec3d point) const {
  return to_.transform.at + Rotation(turn_)(point - from_.transform.at);
}

PosedShape ShapeSweep::at(double moment) const {
  PosedShape posed = from_;
  posed.transform = {from_.transform.at + (to_.transform.at - from_.transform.at) * moment,
                     from_.transform.rotation.nlerp(to_.transform.rotation, moment)};
  posed.size += (to_.size - from_.size) * moment;
  return posed;
}

double ShapeSweep::pace_at(Vec3d point) const {
  const double lever =
      std::max(length(point - from_.transform.at), length(point - to_.transform.at));
  return std::min(linear_speed_ + angular_speed_ * lever, max_speed());
}

double ShapeSweep::max_speed() const {
  return angular_speed_ == 0 ? linear_speed_
                             : linear_speed_ + angular_speed_ * std::max(from_.bounding_radius(),
                                                                         to_.bounding_radius());
}

}  // namespace volery
