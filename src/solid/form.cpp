#include "solid/form.hpp"

namespace volery {
namespace {

constexpr Vec3d kOwnAxis{1, 0, 0};

bool is_rod(ShapeKind shape) {
  return shape == ShapeKind::kCapsule || shape == ShapeKind::kCylinder;
}

Vec3d axis_of(const Transform& transform) { return Rotation(transform.rotation).axis(0); }

Vec3d signs_of(Vec3d v) { return {v[0] < 0 ? -1.0 : 1, v[1] < 0 ? -1.0 : 1, v[2] < 0 ? -1.0 : 1}; }

Solid wall_of_box(const PosedShape& box, int wall) {
  const Vec3d axis = Rotation(box.transform.rotation).axis(wall / 2);
  const Vec3d inward = wall % 2 == 0 ? axis : -axis;
  return Solid(Plane(box.transform.at - inward * box.size[wall / 2], inward));
}

/// A cylindrical tank is a capsule whose ends are cut off by two planes.
Solid part_of_rod(const PosedShape& rod, int part) {
  const Vec3d axis = axis_of(rod.transform);
  const Segment core{rod.transform.at, rod.transform.at + axis * rod.size[0]};
  if (part > 0) return Solid(part == 1 ? Plane(core.from, axis) : Plane(core.to, -axis));
  if (rod.shape == ShapeKind::kCylinder && !rod.inside)
    return Solid(Cylinder(core.from, axis, rod.size[0], rod.size[1]));
  return Solid(Capsule(core, rod.size[1], rod.inside));
}

}  // namespace

PosedShape PosedShape::of(const Obstacle& obstacle, const BakedSurface* surface, int dimensions) {
  PosedShape form{obstacle.shape,
                  obstacle.inside,
                  dimensions,
                  surface,
                  obstacle.species,
                  {obstacle.at, Quatd::of_angles(obstacle.rotation)},
                  {0, obstacle.radius, 0}};
  if (is_rod(form.shape)) {
    form.size[0] = length(obstacle.to - obstacle.at);
    if (form.size[0] > 0)
      form.transform.rotation = Quatd::between(kOwnAxis, unit(obstacle.to - obstacle.at));
  } else if (form.shape == ShapeKind::kPlane) {
    form.transform.rotation = Quatd::between(kOwnAxis, obstacle.normal);
  } else if (form.shape == ShapeKind::kBox) {
    form.size = obstacle.size / 2;
  } else if (form.shape == ShapeKind::kMesh || form.shape == ShapeKind::kHull) {
    form.size = signs_of(obstacle.scale) * largest(absolute(obstacle.scale));
  }
  return form;
}

int PosedShape::parts() const {
  if (shape == ShapeKind::kBox) return inside ? 2 * dimensions : 1;
  if (shape == ShapeKind::kCylinder) return inside ? 3 : 1;
  return shape == ShapeKind::kSphere || shape == ShapeKind::kCapsule ||
                 shape == ShapeKind::kPlane || surface
             ? 1
             : 0;
}

Solid PosedShape::solid(int part) const {
  if (shape == ShapeKind::kTerrain) return Solid(TerrainSolid(*surface, transform.at));
  if (surface) return Solid(MeshSolid(*surface, transform.at, transform.rotation, size));
  if (shape == ShapeKind::kPlane) return Solid(Plane(transform.at, axis_of(transform)));
  if (shape != ShapeKind::kBox) return part_of_rod(*this, part);
  return inside ? wall_of_box(*this, part)
                : Solid(Cuboid(transform.at, size, Rotation(transform.rotation), dimensions));
}

Box3d PosedShape::extent() const {
  Box3d box;
  for (int part = 0; part < parts(); ++part) box.add(solid(part).extent().value_or(kAllSpace));
  return box;
}

double PosedShape::reach() const {
  if (shape == ShapeKind::kPlane || shape == ShapeKind::kTerrain) return kInfinity;
  if (surface)
    return (length(surface->center) + length(surface->tree.box().size()) / 2) * std::abs(size[0]);
  return shape == ShapeKind::kBox ? length(size) : size[0] + size[1];
}

Transform PosedShape::transform_aligned_with(const Transform& other) const {
  if (shape == ShapeKind::kSphere) return {transform.at, other.rotation};
  if (transform.rotation == other.rotation || (!is_rod(shape) && shape != ShapeKind::kPlane))
    return transform;
  return {transform.at, Quatd::between(axis_of(other), axis_of(transform)) * other.rotation};
}

bool PosedShape::can_sweep_to(const PosedShape& other) const {
  return shape == other.shape && inside == other.inside && surface == other.surface &&
         signs_of(size) == signs_of(other.size);
}

ShapeSweep::ShapeSweep(const PosedShape& from, const PosedShape& to) : from_(from), to_(to) {
  to_.transform = to.transform_aligned_with(from.transform);
  const Vec3d growth = absolute(to.size - from.size);
  const double growing = growth == Vec3d{} ? 0
                         : to.surface      ? growth[0] * to.reach() / std::abs(to.size[0])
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
  return turning_ == 0 ? sliding_ : sliding_ + turning_ * std::max(from_.reach(), to_.reach());
}

}  // namespace volery
