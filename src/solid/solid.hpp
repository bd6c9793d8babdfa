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

  /// Converts it for the kernels. A plane is anchored near `center`, where precision matters.
  Primitive primitive(Vec3d center) const;

  /// Whether the surface curves into the free space, so that sliding along a tangent leads into the
  /// solid.
  bool is_concave() const;

  /// Returns null unless it is a terrain.
  const TerrainSolid* terrain() const { return std::get_if<TerrainSolid>(&shape_); }

 private:
  template <class Use>
  auto visit(const Use& use) const {
    return std::visit(use, shape_);
  }

  AnyShape shape_;
};

}  // namespace volery
