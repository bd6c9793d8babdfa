// Builds render meshes for solid obstacles.
#pragma once

#include <vector>

#include "draw/look.hpp"
#include "scene/model.hpp"

namespace volery::draw {

struct SolidVertex {
  vec3 position, normal;
};

/// Returns the obstacle without its position, rotation and motion, which `solid_mesh` ignores, so
/// that instances of one shape compare equal.
Obstacle drawn_form(Obstacle obstacle);

/// Returns a triangle list in local space, before the obstacle's `Placement`. In a 2D world,
/// primitives keep their thickness so that they are shaded.
std::vector<SolidVertex> solid_mesh(const Obstacle& obstacle, Surface surface,
                                    const Bounds& bounds);

/// Returns the mesh's cross-section at z = 0, as pairs of line segment endpoints.
std::vector<vec3> outline_of(const std::vector<SolidVertex>& triangles);

}  // namespace volery::draw
