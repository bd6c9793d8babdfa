#pragma once

#include "scene/obstacle.hpp"
#include "solid/geometry.hpp"
#include "solid/rotation.hpp"

namespace volery {

class Solid;
struct BakedSurface;

/// A position, and a rotation about it.
struct Transform {
  Vec3d at;
  Quatd rotation;

  bool operator==(const Transform&) const = default;
};

/// Which rotations leave a shape unchanged: none, those about its local x axis, or all.
enum class Symmetry : std::uint8_t { kNone, kAxial, kSpherical };

/// An obstacle at one moment, as plain data that can be interpolated. Its functions dispatch to
/// the files in `shapes/`.
struct PosedShape {
  /// A mesh, hull or terrain needs its `surface`, and has no parts without one.
  static PosedShape of(const Obstacle& obstacle, const BakedSurface* surface, int dimensions);

  /// Most shapes are one `Solid`. A tank with flat walls has one for each wall.
  int parts() const;
  Solid solid(int part) const;

  /// The bounding box of all parts. It is infinite for a plane or tank.
  Box3d extent() const;

  PosedShape moved(Vec3d by) const {
    PosedShape other = *this;
    if (by != Vec3d{}) other.transform.at += by;
    return other;
  }

  /// The local x axis in world space, which is a plane's normal or a capsule's or cylinder's axis.
  Vec3d axis() const { return Rotation(transform.rotation).axis(0); }

  /// The radius of a sphere about `transform.at` that holds the surface. It may be infinite.
  double bounding_radius() const;

  /// Returns its transform, with any rotation that its symmetry hides taken from `other`, so that
  /// interpolating between the two doesn't spin it needlessly.
  Transform transform_aligned_with(const Transform& other) const;

  /// Whether moving, rotating and resizing can turn it into the other.
  bool can_sweep_to(const PosedShape& other) const;

  bool operator==(const PosedShape&) const = default;

  ShapeKind shape = ShapeKind::kSphere;
  bool inside = false;
  int dimensions = 3;
  const BakedSurface* surface = nullptr;
  SpeciesSet species;
  Transform transform;
  Vec3d size;  ///< Each shape's `pose` says what it keeps here. A negative value mirrors.
};

}  // namespace volery
