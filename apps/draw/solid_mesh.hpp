// Builds render meshes for solid obstacles.
#pragma once

#include <vector>

#include "draw/look.hpp"
#include "draw/scene_cache.hpp"

namespace volery::draw {

struct SolidVertex {
  vec3 position, normal;
};

/// Returns a triangle list in local space, before the obstacle's `Placement`. In a 2D world,
/// primitives keep their thickness so that they are shaded.
std::vector<SolidVertex> solid_mesh(const World& world, const SceneCache::Solid& solid,
                                    Surface surface, const WorldBounds& bounds);

/// Returns the mesh's cross-section at z = 0, as pairs of line segment endpoints.
std::vector<vec3> outline_of(const std::vector<SolidVertex>& triangles);

}  // namespace volery::draw
