#pragma once

#include <optional>
#include <variant>

#include "solid/shapes/box.hpp"
#include "solid/shapes/capsule.hpp"
#include "solid/shapes/cylinder.hpp"
#include "solid/shapes/mesh.hpp"
#include "solid/shapes/plane.hpp"
#include "solid/shapes/terrain.hpp"

namespace volery {

/// One collider of any kind, as plain data in world space. In a 2D world every normal has z = 0.
class Solid {
 public:
  using AnyShape = std::variant<Plane, Capsule, Cylinder, Cuboid, MeshSolid, TerrainSolid>;

  Solid() : shape_(Plane({}, {})) {}
  explicit Solid(const AnyShape& shape) : shape_(shape) {}

  /// The bounding box. Planes and tanks are unbounded, and have none.
  std::optional<Box3d> extent() const;

  bool contains(Vec3d point) const;

  /// The distance to the surface, which is exact within `reach`. A larger one may be reported as
  /// infinite.
  Gap gap(Vec3d point, double reach) const;

  /// The first hit of a sweep that starts outside.
  std::optional<Hit> hit(const Sweep& sweep) const;

  /// Visits the parts of the vertical line through a point that are inside it, in any order.
  void for_each_span(Vec3d point, HeightSpanReader read) const;

  /// Whether something that vertical lines could miss may be within `reach`. A terrain has nothing
  /// of that kind, nor has a gentle plane or a gentle part of a mesh.
  bool may_have_wall_near(Vec3d point, double reach) const;

  /// Visits the nearest point of each such thing within `reach`.
  void for_each_wall_point(Vec3d point, double reach, FunctionRef<void(Vec3d)> read) const;

  /// Converts it for the kernels. A plane is anchored near `center`, where precision matters.
  Primitive primitive(Vec3d center) const;

  /// Whether the surface curves into the free space, so that sliding along a tangent leads into the
  /// solid.
  bool is_concave() const;

  /// Returns null unless it is a terrain.
  const TerrainSolid* terrain() const { return std::get_if<TerrainSolid>(&shape_); }
  /// Returns null unless it is a mesh or hull.
  const MeshSolid* mesh() const { return std::get_if<MeshSolid>(&shape_); }
  const Plane* plane() const { return std::get_if<Plane>(&shape_); }

 private:
  template <class Use>
  auto visit(const Use& use) const {
    return std::visit(use, shape_);
  }

  AnyShape shape_;
};

}  // namespace volery
