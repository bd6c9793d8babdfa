// A solid obstacle, as the model has it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/vec3.hpp"
#include "scene/species_set.hpp"
#include "scene/surface.hpp"

namespace volery {

/// A point is not solid, and becomes a `Goal`.
enum class ShapeKind : std::uint8_t {
  kSphere,
  kBox,
  kCapsule,
  kPlane,
  kMesh,
  kTerrain,
  kPoint,
  kCylinder,
  kHull
};

/// When a mesh is only thin walls, even where it is closed. They are in the order of the choices.
enum class Hollow : std::uint8_t { kNever, kAlways, kByWinding };

/// A solid obstacle. In a 2D world the solid is its slice at z = 0.
struct Obstacle {
  std::string name;  ///< Its whole path, such as "obstacles.rock".
  ShapeKind shape = ShapeKind::kSphere;
  /// The center of a sphere or box, an end of a capsule or cylinder, a point of a plane, a mesh's
  /// origin, or the corner of a terrain with the least x and z, at the height of its lowest sample.
  Vec3d at;
  Vec3d to;           ///< A capsule's or cylinder's other end.
  double radius = 0;  ///< Of a sphere, capsule or cylinder.
  /// A box's whole sides, or a terrain's extent along x, from lowest to highest sample, and along
  /// z.
  Vec3d size;
  Vec3d normal;               ///< A plane's unit normal, which points to the free side.
  Vec3d rotation;             ///< Of a box, mesh or hull: about x, then y, then z, all fixed axes.
  Vec3d scale;                ///< Of a mesh or hull, before its rotation. A negative one mirrors.
  bool inside = false;        ///< A tank: boids live inside the shape.
  Vec3d velocity, spin;       ///< Its own motion. The spin is about `at`.
  SpeciesSet species;         ///< Whom it stops.
  std::vector<Vec3d> points;  ///< Of a hull.
  std::shared_ptr<const Mesh> mesh;
  std::shared_ptr<const Heights> heights;
  Hollow hollow = Hollow::kNever;
  bool flip_diagonal = false;  ///< Of a terrain.

  bool has_triangles() const { return mesh || heights || shape == ShapeKind::kHull; }
  bool is_unbounded() const { return inside || shape == ShapeKind::kPlane; }
  bool moves() const { return velocity != Vec3d{} || spin != Vec3d{}; }
  bool operator==(const Obstacle&) const = default;
};

}  // namespace volery
