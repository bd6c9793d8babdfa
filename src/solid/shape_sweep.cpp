#include "solid/shape_sweep.hpp"

#include <algorithm>

namespace volery {

ShapeSweep::ShapeSweep(const PosedShape& from, const PosedShape& to) : from_(from), to_(to) {
  to_.transform = to.transform_aligned_with(from.transform);
  const Vec3d growth = absolute(to.size - from.size);
  const double growing = growth == Vec3d{} ? 0
                         : to.surface      ? growth[0] * to.bounding_radius() / std::abs(to.size[0])
                                           : growth[0] + growth[1] + growth[2];
  sliding_ = length(to.transform.at - from.transform.at) + growing;
  turning_ = length(from.transform.rotation.pace_toward(to_.transform.rotation));
}

PosedShape ShapeSweep::at(double moment) const {
  PosedShape form = from_;
  form.transform = {from_.transform.at + (to_.transform.at - from_.transform.at) * moment,
                    from_.transform.rotation.toward(to_.transform.rotation, moment)};
  form.size += (to_.size - from_.size) * moment;
  return form;
}

double ShapeSweep::pace_at(Vec3d point) const {
  const double lever =
      std::max(length(point - from_.transform.at), length(point - to_.transform.at));
  return std::min(sliding_ + turning_ * lever, top_pace());
}

double ShapeSweep::top_pace() const {
  return turning_ == 0
             ? sliding_
             : sliding_ + turning_ * std::max(from_.bounding_radius(), to_.bounding_radius());
}

}  // namespace volery
