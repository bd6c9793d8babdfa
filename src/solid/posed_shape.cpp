#include "solid/posed_shape.hpp"

#include "solid/shapes/dispatch.hpp"
#include "solid/solid.hpp"

namespace volery {

PosedShape PosedShape::of(const Obstacle& obstacle, const BakedSurface* surface, int dimensions) {
  PosedShape posed{obstacle.shape,
                   obstacle.inside,
                   dimensions,
                   surface,
                   obstacle.species,
                   {obstacle.at, Quatd::of_angles(obstacle.rotation)},
                   {}};
  visit_shape(obstacle.shape, [&](auto kind) { kind.pose(obstacle, posed); });
  return posed;
}

int PosedShape::parts() const {
  return visit_shape(shape, [&](auto kind) { return kind.parts(*this); });
}

Solid PosedShape::solid(int part) const {
  return visit_shape(shape, [&](auto kind) { return kind.template part<Solid>(*this, part); });
}

Box3d PosedShape::extent() const {
  Box3d box;
  for (int part = 0, count = parts(); part < count; ++part)
    box.add(solid(part).extent().value_or(kAllSpace));
  return box;
}

double PosedShape::bounding_radius() const {
  return visit_shape(shape, [&](auto kind) { return kind.bounding_radius(*this); });
}

Transform PosedShape::transform_aligned_with(const Transform& other) const {
  const Symmetry symmetry = visit_shape(shape, [](auto kind) { return decltype(kind)::kSymmetry; });
  if (symmetry == Symmetry::kSpherical) return {transform.at, other.rotation};
  if (symmetry == Symmetry::kNone || transform.rotation == other.rotation) return transform;
  return {transform.at, Quatd::between(Rotation(other.rotation).axis(0), axis()) * other.rotation};
}

bool PosedShape::can_sweep_to(const PosedShape& other) const {
  return shape == other.shape && inside == other.inside && surface == other.surface &&
         signs_of(size) == signs_of(other.size);
}

}  // namespace volery
