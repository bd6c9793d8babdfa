// Meshes, hulls and terrains as solids.
#pragma once

#include <memory>

#include "solid/lattice.hpp"
#include "solid/rotation.hpp"
#include "solid/shape.hpp"
#include "solid/triangles.hpp"

namespace volery {

/// What is slow to work out for a mesh, hull or terrain. It holds however the obstacle is moved,
/// turned, mirrored or evenly scaled.
struct BakedSurface {
  /// Null if a 2D world's plane misses the shape, or if a terrain is all holes.
  static std::shared_ptr<const BakedSurface> of(const Obstacle& obstacle, int dimensions);
  BakedSurface(Obstacle source, int world_dimensions, Vec3d middle, Shell shell);

  /// Whether `of` would give the same for another obstacle.
  bool fits(const Obstacle& other, int world_dimensions) const;

  Obstacle obstacle;  ///< As it was baked: at 0, unturned, and with 1 as its largest scale.
  int dimensions;
  Vec3d center;  ///< Of that obstacle. The triangles are moved from there to 0, where floats are
                 ///< fine.
  TriangleTree tree;
  Lattice lattice;
};

class MeshSolid {
 public:
  /// `scale` has one size on all axes, and its signs mirror.
  MeshSolid(const BakedSurface& surface, Vec3d at, const Quatd& turn, Vec3d scale);

  std::optional<Box3d> extent() const;
  bool contains(Vec3d point) const;
  Gap gap(Vec3d point, double reach) const;
  std::optional<Hit> hit(const Sweep& sweep) const;
  Primitive primitive(Vec3d center) const;

  const BakedSurface& surface() const { return *surface_; }
  Vec3d local(Vec3d point) const { return rotation_.undo(point - center_) / scale_; }
  Box3d box() const;

 private:
  Vec3d in_world(Vec3d direction) const;

  const BakedSurface* surface_;
  Rotation rotation_;
  double scale_;
  Vec3d center_;
};

/// A terrain has no bottom. Its triangles do, so deeper points are lifted to a level among the
/// skirts, below which nothing changes with depth.
class TerrainSolid {
 public:
  TerrainSolid(const BakedSurface& surface, Vec3d at);

  std::optional<Box3d> extent() const;
  bool contains(Vec3d point) const;
  Gap gap(Vec3d point, double reach) const;
  std::optional<Hit> hit(const Sweep& sweep) const;
  Primitive primitive(Vec3d center) const;

  /// Over or under a point. None at a hole or past the rim.
  std::optional<Top> top(Vec3d point) const { return ground_.top(point[0], point[2]); }

 private:
  Vec3d lifted(Vec3d point) const { return {point[0], std::max(point[1], level_), point[2]}; }
  std::optional<Hit> hit_during(const Sweep& sweep, double begin, double end) const;

  MeshSolid mesh_;
  Ground ground_;
  double level_;
};

}  // namespace volery
