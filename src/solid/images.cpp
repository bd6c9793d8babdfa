#include "solid/images.hpp"

#include <cmath>

namespace volery {
namespace {

/// The world's box is rounded to floats and a solid isn't, so a solid that fits it exactly may seem
/// to protrude by this much.
double rounding_along(int axis, const Bounds& bounds) {
  return 0x1p-22 * (std::abs(bounds.low[axis]) + std::abs(bounds.high[axis]));
}

bool repeats_along(int axis, const Bounds& bounds, const Box3d& extent) {
  const double size = extent.size()[axis];
  return bounds.wraps(axis) && size >= 0 &&
         size <= bounds.size(axis) + rounding_along(axis, bounds);
}

}  // namespace

Images::Images(const Bounds& bounds, const Box3d& extent, Vec3d velocity) {
  for (int k = 0; k < bounds.dimensions; ++k) {
    if (!bounds.wraps(k)) continue;
    const double rounding = rounding_along(k, bounds), size = bounds.size(k);
    const double low = bounds.low[k] + rounding, high = bounds.high[k] - rounding;
    const bool straddles = (extent.low[k] < bounds.low[k] - rounding && extent.high[k] > low) ||
                           (extent.high[k] > bounds.high[k] + rounding && extent.low[k] < high);
    if (!repeats_along(k, bounds, extent) || (!straddles && velocity[k] == 0)) continue;
    periods_.low[k] = std::floor((bounds.low[k] - extent.high[k]) / size) + 1;
    periods_.high[k] = std::clamp(std::ceil((bounds.high[k] - extent.low[k]) / size) - 1,
                                  periods_.low[k], periods_.low[k] + 1);
  }
}

Images Images::with(const Images& before) const {
  Images both = *this;
  both.periods_.add(before.periods_);
  return largest(both.periods_.size()) > 2 ? *this : both;
}

std::size_t Images::count() const {
  const Vec3d counts = periods_.size() + Vec3d::splat(1);
  return static_cast<std::size_t>(counts[0] * counts[1] * counts[2]);
}

Vec3d Images::shift(const Bounds& bounds, std::size_t image) const {
  Vec3d shift;
  for (int k = 0; k < bounds.dimensions; ++k) {
    const std::size_t count = static_cast<std::size_t>(periods_.size()[k]) + 1;
    shift[k] = (periods_.low[k] + static_cast<double>(image % count)) * bounds.size(k);
    image /= count;
  }
  return shift;
}

Box3d Images::around(const Bounds& bounds, const Box3d& box) const {
  const Vec3d size(bounds.high - bounds.low);
  return {box.low + periods_.low * size, box.high + periods_.high * size};
}

Vec3d shift_into_box(const Bounds& bounds, const Box3d& extent, Vec3d velocity) {
  Vec3d shift;
  for (int k = 0; k < bounds.dimensions; ++k) {
    if (velocity[k] == 0 || !repeats_along(k, bounds, extent)) continue;
    const double size = bounds.size(k);
    shift[k] = -size * std::floor((extent.center()[k] - bounds.low[k]) / size);
  }
  return shift;
}

}  // namespace volery
