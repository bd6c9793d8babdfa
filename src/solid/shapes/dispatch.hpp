// Each kind of shape has a file in this folder, with a struct of static members:
//
//   pose(obstacle, posed)       sets `posed.size`, and may replace the rotation
//   parts(posed)                counts the colliders that make up the shape
//   part<Result>(posed, index)  returns one of them as a `Solid`, which isn't yet defined here
//   bounding_radius(posed)      bounds the distance of its surface from its origin
//   kSymmetry                   says which rotations leave it unchanged
//   kBaked                      is true if it needs a `BakedSurface`
//
// A baked shape also has:
//
//   baked_scale(obstacle)            returns the part of its scale that is baked in
//   triangles(obstacle, dimensions)  returns its triangles in world space
//   shell(triangles)                 groups those into closed parts and open sheets
#pragma once

#include <cstdlib>

#include "solid/shapes/box.hpp"
#include "solid/shapes/capsule.hpp"
#include "solid/shapes/cylinder.hpp"
#include "solid/shapes/hull.hpp"
#include "solid/shapes/mesh.hpp"
#include "solid/shapes/plane.hpp"
#include "solid/shapes/sphere.hpp"
#include "solid/shapes/terrain.hpp"

namespace volery {

/// Calls `visit` with the struct that implements a kind of shape. The switch has no default, so
/// the compiler reports a kind that is missing, and then each member that its struct lacks.
template <class Visit>
auto visit_shape(ShapeKind kind, const Visit& visit) {
  switch (kind) {
    case ShapeKind::kSphere: return visit(SphereShape{});
    case ShapeKind::kBox: return visit(BoxShape{});
    case ShapeKind::kCapsule: return visit(CapsuleShape{});
    case ShapeKind::kPlane: return visit(PlaneShape{});
    case ShapeKind::kMesh: return visit(MeshShape{});
    case ShapeKind::kTerrain: return visit(TerrainShape{});
    case ShapeKind::kPoint: return visit(PointShape{});
    case ShapeKind::kCylinder: return visit(CylinderShape{});
    case ShapeKind::kHull: return visit(HullShape{});
  }
  std::abort();
}

}  // namespace volery
