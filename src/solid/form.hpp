#pragma once

#include "solid/solid.hpp"

namespace volery {

/// Where a solid is, and how it is turned about that point.
struct Transform {
  Vec3d at;
  Quatd rotation;

  bool operator==(const Transform&) const = default;
};

/// An obstacle at one moment, as plain data that can be blended. Rods and normals lie along its x.
struct PosedShape {
  /// A mesh, hull or terrain needs its `surface`, and without one has no solid.
  static PosedShape of(const Obstacle& obstacle, const BakedSurface* surface, int dimensions);

  /// One, or for a tank with flat walls, one for each wall.
  int parts() const;
  Solid solid(int part) const;

  /// The bounding box of all parts. It is infinite for a plane or tank.
  Box3d extent() const;

  PosedShape moved(Vec3d by) const {
    PosedShape other = *this;
    if (by != Vec3d{}) other.transform.at += by;
    return other;
  }

  /// How far its surface reaches from `stance.at`, which may be without end.
  double reach() const;

  /// Its stance, but for a shape that is the same all round its axis, with no twist from `other`.
  Transform transform_aligned_with(const Transform& other) const;

  /// Whether moving, turning and resizing can make the other of it.
  bool can_sweep_to(const PosedShape& other) const;

  bool operator==(const PosedShape&) const = default;

  ShapeKind shape = ShapeKind::kSphere;
  bool inside = false;
  int dimensions = 3;
  const BakedSurface* surface = nullptr;
  SpeciesSet species;
  Transform transform;
  Vec3d size;  ///< A rod's length and radius, a box's half sides, or a surface's scale.
};

/// A form's way to another, from moment 0 to 1.
class ShapeSweep {
 public:
  ShapeSweep(const PosedShape& from, const PosedShape& to);

  PosedShape at(double moment) const;

  /// The most by which the distance from a point to the surface can change in a whole passage.
  double pace_at(Vec3d point) const;

  /// The same for any point near the surface.
  double top_pace() const;

 private:
  PosedShape from_, to_;
  double sliding_, turning_;
};

}  // namespace volery
