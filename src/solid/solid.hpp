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

/// One shape of any kind, as plain data.
class Solid {
 public:
  using AnyShape = std::variant<Plane, Capsule, Cylinder, Cuboid, MeshSolid, TerrainSolid>;

  Solid() : shape_(Plane({}, {})) {}
  explicit Solid(const AnyShape& shape) : shape_(shape) {}

  /// None for planes and tanks, which have no end.
  std::optional<Box3d> extent() const;

  bool contains(Vec3d point) const;

  /// Exact within `reach`. A larger gap may be reported as infinite.
  Gap gap(Vec3d point, double reach) const;

  /// The first touch by a sweep that starts outside.
  std::optional<Hit> hit(const Sweep& sweep) const;

  /// Floats serve it best near `center`.
  Primitive primitive(Vec3d center) const;

  /// Whether the surface curves up from every tangent, so that no boid can slide along one.
  bool is_concave() const;

  /// Null for any other shape.
  const TerrainSolid* terrain() const { return std::get_if<TerrainSolid>(&shape_); }

 private:
  template <class Use>
  auto visit(const Use& use) const {
    return std::visit(use, shape_);
  }

  AnyShape shape_;
};

}  // namespace volery
