#include "solid/solid.hpp"

namespace volery {

std::optional<Box3d> Solid::extent() const {
  return visit([](const auto& shape) { return shape.extent(); });
}

bool Solid::contains(Vec3d point) const {
  return visit([&](const auto& shape) { return shape.contains(point); });
}

Gap Solid::gap(Vec3d point, double reach) const {
  return visit([&](const auto& shape) { return shape.gap(point, reach); });
}

std::optional<Hit> Solid::hit(const Sweep& sweep) const {
  return visit([&](const auto& shape) { return shape.hit(sweep); });
}

Primitive Solid::primitive(Vec3d center) const {
  Primitive flat = visit([&](const auto& shape) { return shape.primitive(center); });
  const float size = flat.kind == Primitive::kSurface ? 0 : largest(flat.size);
  flat.rounding += 1e-5F * (largest(absolute(flat.at)) + size);
  return flat;
}

bool Solid::is_concave() const {
  return visit([](const auto& shape) { return shape.is_concave(); });
}

}  // namespace volery
