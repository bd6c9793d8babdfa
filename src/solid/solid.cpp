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

void Solid::for_each_span(Vec3d point, HeightSpanReader read) const {
  visit([&](const auto& shape) { shape.for_each_span(point, read); });
}

bool Solid::may_have_wall_near(Vec3d point, double reach) const {
  if (const MeshSolid* triangles = mesh()) return triangles->may_have_wall_near(point, reach);
  return !terrain() && (!plane() || plane()->has_wall()) && gap(point, reach).distance <= reach;
}

void Solid::for_each_wall_point(Vec3d point, double reach, FunctionRef<void(Vec3d)> read) const {
  if (const MeshSolid* triangles = mesh())
    return triangles->for_each_wall_point(point, reach, read);
  if (!may_have_wall_near(point, reach)) return;
  const Gap nearest = gap(point, reach);
  read(point - nearest.normal * nearest.distance);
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
