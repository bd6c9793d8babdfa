#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "solid/box_tree.hpp"
#include "solid/solids.hpp"
#include "solid/surfaces.hpp"

namespace volery {

/// A bit for each boid of a group.
using Lanes = std::uint32_t;

/// Calls `visit(i)` for each bit that is set, from the lowest.
template <class Visit>
void for_each_lane(Lanes lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<std::uint32_t>(std::countr_zero(lanes)));
}

template <class Arrays>
Vec3f read_lane(const Arrays& arrays, std::uint32_t i, int dimensions) {
  return {arrays[0][i], arrays[1][i], dimensions == 3 ? arrays[2][i] : 0};
}

inline void write_lane(const Axes& arrays, std::uint32_t i, int dimensions, Vec3f value) {
  for (int k = 0; k < dimensions; ++k) arrays[k][i] = value[k];
}

/// A world's solids, found by place.
class SolidSet {
 public:
  struct Member {
    std::unique_ptr<Solid> solid;
    std::size_t obstacle = 0;  ///< Its place in `Model::obstacles`.
    Vec3f center;              ///< Of a ball round the solid, which may be infinite.
    float radius = 0;

    /// The boids that may be within `reach` of the solid.
    Lanes lanes_near(const Group& boids, int dimensions, double reach) const;
  };

  struct Touch {
    Hit hit;
    const Solid* solid = nullptr;
  };

  SolidSet() = default;
  SolidSet(const Model& model, const SolidSet& before);

  bool empty() const { return endless_.empty() && bounded_.empty(); }
  const Bounds& bounds() const { return bounds_; }

  /// What a boid near `point` keeps from every surface, so that rounding can't put it inside.
  double skin(Vec3d point) const { return 0x1p-22 * std::max(largest(absolute(point)), scale_); }

  /// Calls `visit(member)` for at least the solids that reach into `box`, in a fixed order.
  template <class Visit>
  void for_each_in(const Box3d& box, const Visit& visit) const {
    for (const Member& member : endless_) visit(member);
    tree_.for_each([&](const Box3d& other) { return box.overlaps(other); },
                   [&](std::uint32_t i) { visit(bounded_[i]); });
  }

  /// The first in the model of the solids that hold the point, or null.
  const Member* holder(Vec3d point) const;

  /// The distance to the nearest surface, at most `reach`.
  double clearance(Vec3d point, double reach) const;

  std::optional<Touch> first_touch(const Sweep& sweep) const;

  /// A unit vector across `direction` that is the boid's own, for when no side is better.
  Vec3d side(std::uint32_t id, Vec3d direction) const;

 private:
  std::shared_ptr<const Surface> surface_for(const Obstacle& obstacle, const SolidSet& before);
  void add(std::unique_ptr<Solid> solid, std::size_t obstacle, std::vector<Box3d>& boxes);

  Bounds bounds_;
  double scale_ = 0;  ///< The largest coordinate in the world's box.
  std::uint64_t dodge_key_ = 0;
  std::vector<std::shared_ptr<const Surface>> surfaces_;
  std::vector<Member> endless_, bounded_;
  BoxTree tree_;
};

/// The box round a group's points.
template <class Arrays>
Box3d box_round(const Arrays& points, std::uint32_t count, int dimensions) {
  Box3f box;
  for (std::uint32_t i = 0; i < count; ++i) box.add(read_lane(points, i, dimensions));
  return {Vec3d(box.low), Vec3d(box.high)};
}

// The work behind the calls of `Solids`, each in a file of its own.
void avoid_solids(const SolidSet& set, const Species& species, const Group& boids, Axes push);
void stop_at_solids(const SolidSet& set, const Species& species, const Group& boids, Axes position,
                    Axes velocity);

/// A point of the world's box near `point` that is free, and clear of all surfaces by a skin.
std::optional<Vec3f> find_room(const SolidSet& set, Vec3f point);

/// The point `margin` past the nearest surface of a solid that holds `point`.
Vec3d exit_from(const Solid& solid, Vec3d point, double margin);

}  // namespace volery
