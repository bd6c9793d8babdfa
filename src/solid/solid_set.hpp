#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "solid/batch.hpp"
#include "solid/box_tree.hpp"
#include "solid/solids.hpp"
#include "solid/surfaces.hpp"

namespace volery {

/// A world's solids, found by place.
class SolidSet {
 public:
  struct Member {
    std::unique_ptr<Solid> solid;
    std::size_t obstacle = 0;  ///< Its place in `Model::obstacles`.
    Vec3f center;              ///< Of a ball round the solid, which may be infinite.
    float radius = 0;

    /// The points that may be within `reach` of the solid.
    LaneBits lanes_near(const Batch& points, double reach) const;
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
                   [&](std::uint32_t shelf) {
                     for_each_lane(shelves_[shelf].overlapping(box), [&](std::uint32_t i) {
                       visit(bounded_[shelf * kShelfSize + i]);
                     });
                   });
  }

  /// The first in the model of the solids that hold the point, or null.
  const Member* holder(Vec3d point) const;

  /// The distance to the nearest surface, at most `reach`.
  double clearance(Vec3d point, double reach) const;

  std::optional<Touch> first_touch(const Sweep& sweep) const;

  /// A unit vector across `direction` that is the boid's own, for when no side is better.
  Vec3d side(std::uint32_t id, Vec3d direction) const;

 private:
  static constexpr std::uint32_t kShelfSize = 32;

  /// The boxes of solids that are near each other, which are tested all at once.
  struct Shelf {
    std::array<std::array<float, kShelfSize>, 3> low{}, high{};
    std::uint32_t count = 0;

    LaneBits overlapping(const Box3d& box) const;
  };

  void shelve(const std::vector<Box3d>& boxes);
  std::shared_ptr<const BakedSurface> surface_for(const Obstacle& obstacle, const SolidSet& before);
  void add(std::unique_ptr<Solid> solid, std::size_t obstacle, std::vector<Box3d>& boxes);

  Bounds bounds_;
  double scale_ = 0;  ///< The largest coordinate in the world's box.
  std::uint64_t dodge_key_ = 0;
  std::vector<std::shared_ptr<const BakedSurface>> surfaces_;
  std::vector<Member> endless_, bounded_;
  std::vector<Shelf> shelves_;  ///< For `bounded_`, in its order.
  BoxTree tree_;                ///< Over the shelves.
};

// The work behind the calls of `Solids`, each in a file of its own.
void avoid_solids(const SolidSet& set, const Species& species, const Group& boids, Axes push);
void stop_at_solids(const SolidSet& set, const Species& species, const Group& boids, Axes position,
                    Axes velocity);

/// A point of the world's box near `point` that is free, and clear of all surfaces by a skin.
std::optional<Vec3f> find_room(const SolidSet& set, Vec3f point);

/// The point `margin` past the nearest surface of a solid that holds `point`.
Vec3d exit_from(const Solid& solid, Vec3d point, double margin);

}  // namespace volery
