#include "solid/shapes/mesh.hpp"

#include <utility>

#include "base/limits.hpp"

namespace volery {

MeshSolid::MeshSolid(const BakedSurface& surface, Vec3d at, const Quatd& rotation, Vec3d scale)
    : surface_(&surface),
      rotation_(Rotation(rotation).mirrored(scale)),
      scale_(std::abs(scale[0])),
      per_scale_(1 / scale_),
      center_(at + rotation_(surface.center) * scale_) {
  const Vec3d up = absolute(rotation_.unrotate(kSkyward));
  if (surface.dimensions == 3 && largest(up) > 1 - 1e-15) vertical_axis_ = largest_axis(up);
}

std::optional<Box3d> MeshSolid::extent() const {
  if (surface_->obstacle.inside) return std::nullopt;
  return box();
}

bool MeshSolid::contains(Vec3d point) const {
  return surface_->tree.encloses(local(point)) != surface_->obstacle.inside;
}

Gap MeshSolid::gap(Vec3d point, double reach) const {
  const Vec3d inner = local(point);
  if (surface_->lattice.distance_lower_bound(inner) * scale_ > reach) return {};
  const std::optional<Vec3d> nearest = surface_->tree.nearest(inner, reach / scale_);
  if (!nearest) return {};
  const Vec3d offset = to_world(inner - *nearest);
  return {length(offset) * scale_, unit(offset)};
}

std::optional<Hit> MeshSolid::hit(const Sweep& sweep) const {
  std::optional<Hit> first = surface_->tree.hit(
      {local(sweep.from), rotation_.unrotate(sweep.move) / scale_, sweep.margin / scale_});
  if (first) first->normal = to_world(first->normal);
  return first;
}

void MeshSolid::for_each_span_in_tree(Vec3d point, HeightSpanReader visit) const {
  const Sweep line{local(point), rotation_.unrotate(kSkyward), 0};
  const Sweep thick{line.from, line.move, 1e-9 * largest(surface_->tree.box().size())};
  surface_->tree.boxes().for_each([&](const Box3d& box) { return !span_in(box, thick).empty(); },
                                  [&](std::uint32_t index) {
                                    const Triangle triangle = surface_->tree.triangles()[index];
                                    if (const std::optional<double> time = triangle.crossing(line))
                                      visit(span_at(point[1] + *time * scale_, triangle.area()));
                                  });
}

void MeshSolid::for_each_wall_point(Vec3d point, double reach,
                                    FunctionRef<void(Vec3d)> visit) const {
  if (!may_have_wall_near(point, reach)) return;
  const Vec3d inner = local(point), up = rotation_.unrotate(kSkyward);
  const double reach2 = reach * reach / (scale_ * scale_);
  surface_->tree.boxes().for_each([&](const Box3d& box) { return box.distance2(inner) <= reach2; },
                                  [&](std::uint32_t index) {
                                    const Triangle triangle = surface_->tree.triangles()[index];
                                    if (surface_->dimensions == 3 && !is_wall(triangle.area(), up))
                                      return;
                                    const Vec3d offset = triangle.nearest(inner) - inner;
                                    if (dot(offset, offset) <= reach2)
                                      visit(point + to_world(offset) * scale_);
                                  });
}

Primitive MeshSolid::primitive(Vec3d /*center*/) const {
  const auto axis = [&](int k) { return Vec3f(rotation_.axis(k)); };
  return {Primitive::kSurface,
          surface_->obstacle.inside,
          Vec3f(center_),
          {axis(0), axis(1), axis(2)},
          Vec3f(Vec3d{scale_, 1 / scale_, -2.0 * kFarthest}),
          static_cast<float>(1e-5 * largest(box().size()))};
}

Box3d MeshSolid::box() const {
  const Vec3d half = surface_->tree.box().size() * (scale_ / 2);
  Vec3d reach;
  for (int k = 0; k < surface_->dimensions; ++k) reach += absolute(rotation_.axis(k)) * half[k];
  return {center_ - reach, center_ + reach};
}

Vec3d MeshSolid::to_world(Vec3d direction) const {
  return rotation_({direction[0], direction[1], surface_->dimensions == 2 ? 0 : direction[2]});
}

// A mesh that misses the plane of a 2D world has no surface, and its scale stands in.
double MeshShape::bounding_radius(const PosedShape& mesh) {
  if (!mesh.surface) return mesh.size[0] + mesh.size[1];
  return (length(mesh.surface->center) + length(mesh.surface->tree.box().size()) / 2) *
         std::abs(mesh.size[0]);
}

Triangles MeshShape::triangles(const Obstacle& obstacle, int /*dimensions*/) {
  const Mesh& mesh = *obstacle.mesh;
  return transformed({{mesh.vertices.begin(), mesh.vertices.end()}, mesh.triangles}, obstacle);
}

Triangles MeshShape::transformed(Triangles triangles, const Obstacle& obstacle) {
  const Rotation rotation(Quatd::of_angles(obstacle.rotation));
  for (Vec3d& vertex : triangles.vertices) vertex = obstacle.at + rotation(vertex * obstacle.scale);
  if (obstacle.scale[0] * obstacle.scale[1] * obstacle.scale[2] < 0)
    for (auto& corners : triangles.corners) std::swap(corners[1], corners[2]);
  return triangles;
}

}  // namespace volery
