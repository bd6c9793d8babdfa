#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "scene/model.hpp"
#include "solid/geometry.hpp"

namespace volery {

/// How a point lies to the nearest surface, from either side.
struct Gap {
  double distance = kInfinity;
  Vec3d normal;  ///< From the surface toward the point.
};

/// Limits to where a shape is solid. The ball is centered in the box.
struct Extent {
  Box3d box;
  double radius = 0;
};

/// One shape, in the world's coordinates. In a 2D world every normal has z = 0.
class Solid {
 public:
  virtual ~Solid() = default;

  /// None for planes and tanks, which have no end.
  virtual std::optional<Extent> extent() const = 0;

  virtual bool holds(Vec3d point) const = 0;

  /// Exact within `reach`. A larger gap may be reported as infinite.
  virtual Gap gap(Vec3d point, double reach) const = 0;

  /// The first touch by a sweep that starts outside.
  virtual std::optional<Hit> hit(const Sweep& sweep) const = 0;

  /// Quick, and never above the distance to the surface.
  virtual double least_distance(Vec3d point) const { return gap(point, kInfinity).distance; }

  /// The gap to steer by. It may be rough, and its normal may shrink where it would else jump.
  virtual Gap felt(Vec3d point, double reach) const { return gap(point, reach); }

  virtual bool is_plane() const { return false; }

  /// Whether the surface curves up from every tangent, so that no boid can slide along one.
  virtual bool is_bowl() const { return false; }
};

/// The solids of a sphere, capsule, plane or box. A box-shaped tank is a plane for each wall.
std::vector<std::unique_ptr<Solid>> make_primitives(const Obstacle& obstacle, int dimensions);

}  // namespace volery
