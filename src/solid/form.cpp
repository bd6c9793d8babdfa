#include "solid/form.hpp"

namespace volery {
namespace {

constexpr Vec3d kOwnAxis{1, 0, 0};

bool is_rod(Shape shape) { return shape == Shape::kCapsule || shape == Shape::kCylinder; }

Vec3d axis_of(const Stance& stance) { return Rotation(stance.turn).axis(0); }

Vec3d signs_of(Vec3d v) { return {v[0] < 0 ? -1.0 : 1, v[1] < 0 ? -1.0 : 1, v[2] < 0 ? -1.0 : 1}; }

Solid wall_of_box(const Form& box, int wall) {
  const Vec3d axis = Rotation(box.stance.turn).axis(wall / 2);
  const Vec3d inward = wall % 2 == 0 ? axis : -axis;
  return Solid(Plane(box.stance.at - inward * box.size[wall / 2], inward));
}

/// A cylindrical tank is a capsule whose ends are cut off by two planes.
Solid part_of_rod(const Form& rod, int part) {
  const Vec3d axis = axis_of(rod.stance);
  const Segment core{rod.stance.at, rod.stance.at + axis * rod.size[0]};
  if (part > 0) return Solid(part == 1 ? Plane(core.from, axis) : Plane(core.to, -axis));
  if (rod.shape == Shape::kCylinder && !rod.inside)
    return Solid(Cylinder(core.from, axis, rod.size[0], rod.size[1]));
  return Solid(Capsule(core, rod.size[1], rod.inside));
}

}  // namespace

Form Form::of(const Obstacle& obstacle, const BakedSurface* surface, int dimensions) {
  Form form{obstacle.shape,
            obstacle.inside,
            dimensions,
            surface,
            obstacle.species,
            {obstacle.at, Turn::of_angles(obstacle.rotation)},
            {0, obstacle.radius, 0}};
  if (is_rod(form.shape)) {
    form.size[0] = length(obstacle.to - obstacle.at);
    if (form.size[0] > 0)
      form.stance.turn = Turn::between(kOwnAxis, unit(obstacle.to - obstacle.at));
  } else if (form.shape == Shape::kPlane) {
    form.stance.turn = Turn::between(kOwnAxis, obstacle.normal);
  } else if (form.shape == Shape::kBox) {
    form.size = obstacle.size / 2;
  } else if (form.shape == Shape::kMesh || form.shape == Shape::kHull) {
    form.size = signs_of(obstacle.scale) * largest(absolute(obstacle.scale));
  }
  return form;
}

int Form::parts() const {
  if (shape == Shape::kBox) return inside ? 2 * dimensions : 1;
  if (shape == Shape::kCylinder) return inside ? 3 : 1;
  return shape == Shape::kSphere || shape == Shape::kCapsule || shape == Shape::kPlane || surface
             ? 1
             : 0;
}

Solid Form::solid(int part) const {
  if (shape == Shape::kTerrain) return Solid(TerrainSolid(*surface, stance.at));
  if (surface) return Solid(MeshSolid(*surface, stance.at, stance.turn, size));
  if (shape == Shape::kPlane) return Solid(Plane(stance.at, axis_of(stance)));
  if (shape != Shape::kBox) return part_of_rod(*this, part);
  return inside ? wall_of_box(*this, part)
                : Solid(Cuboid(stance.at, size, Rotation(stance.turn), dimensions));
}

Box3d Form::extent() const {
  Box3d box;
  for (int part = 0; part < parts(); ++part) box.add(solid(part).extent().value_or(kAllSpace));
  return box;
}

double Form::reach() const {
  if (shape == Shape::kPlane || shape == Shape::kTerrain) return kInfinity;
  if (surface)
    return (length(surface->center) + length(surface->tree.box().size()) / 2) * std::abs(size[0]);
  return shape == Shape::kBox ? length(size) : size[0] + size[1];
}

Stance Form::stance_beside(const Stance& other) const {
  if (shape == Shape::kSphere) return {stance.at, other.turn};
  if (stance.turn == other.turn || (!is_rod(shape) && shape != Shape::kPlane)) return stance;
  return {stance.at, Turn::between(axis_of(other), axis_of(stance)) * other.turn};
}

bool Form::is_kin_of(const Form& other) const {
  return shape == other.shape && inside == other.inside && surface == other.surface &&
         signs_of(size) == signs_of(other.size);
}

Passage::Passage(const Form& from, const Form& to) : from_(from), to_(to) {
  to_.stance = to.stance_beside(from.stance);
  const Vec3d growth = absolute(to.size - from.size);
  const double growing = growth == Vec3d{} ? 0
                         : to.surface      ? growth[0] * to.reach() / std::abs(to.size[0])
                                           : growth[0] + growth[1] + growth[2];
  sliding_ = length(to.stance.at - from.stance.at) + growing;
  turning_ = length(from.stance.turn.pace_toward(to_.stance.turn));
}

Form Passage::at(double moment) const {
  Form form = from_;
  form.stance = {from_.stance.at + (to_.stance.at - from_.stance.at) * moment,
                 from_.stance.turn.toward(to_.stance.turn, moment)};
  form.size += (to_.size - from_.size) * moment;
  return form;
}

double Passage::pace_at(Vec3d point) const {
  const double lever = std::max(length(point - from_.stance.at), length(point - to_.stance.at));
  return std::min(sliding_ + turning_ * lever, top_pace());
}

double Passage::top_pace() const {
  return turning_ == 0 ? sliding_ : sliding_ + turning_ * std::max(from_.reach(), to_.reach());
}

}  // namespace volery
