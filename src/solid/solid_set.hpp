#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/function_ref.hpp"
#include "scene/model.hpp"
#include "solid/box_index.hpp"
#include "solid/lane_vectors.hpp"
#include "solid/shape_sweep.hpp"
#include "solid/solid.hpp"

namespace volery {

/// A view of a world's solids, which `Solids` owns. Queries allocate nothing, and may run on many
/// threads at once.
struct SolidSet {
  struct Entry {
    Box3f swept;  ///< Round the solid and its passage. It may be infinite.
    Box3f box;    ///< That, and where boids sense it coming.
    Primitive primitive;
    Motion motion;
    SpeciesSet species;
    const BakedSurface* surface = nullptr;
    Solid solid;
    std::size_t obstacle = 0;  ///< Its index in `Model::obstacles`.
    int part = 0;
    Vec3d shift;  ///< From the obstacle to this image of it, across the seams that it straddles.
    bool is_tank = false;  ///< Or a plane: it has no end, so the way out of it may be very long.

    /// Until boids have made way: whether it is new or changed, and how it came here, if it did.
    bool changed = false;
    const ShapeSweep* shape_sweep = nullptr;
    /// Whether boids may be in it as its passage begins, since it didn't stop them before.
    bool may_hold_boids = false;

    /// As `Passage::pace_at`.
    double pace_at(Vec3d point) const { return shape_sweep->pace_at(point - shift); }

    /// Whether it is a tank that stops a species in at most some of its states.
    bool is_state_tank_of(std::size_t species_index) const {
      return is_tank && !species[species_index];
    }

    bool is_open_mesh() const {
      return surface && surface->obstacle.mesh && surface->tree.has_sheets();
    }
  };

  struct Contact {
    Hit hit;
    const Entry* entry = nullptr;
  };

  Bounds bounds;
  double scale = 0;  ///< The largest coordinate in the world's box.
  std::uint64_t dodge_key = 0;
  std::span<const Entry> entries;
  const BoxIndex* index = nullptr;

  // Which solids the queries meet, and when.
  SpeciesSet species = SpeciesSet().set();  ///< Those that stop any of these.
  SpeciesSet tank_species;                  ///< A tank counts only if it also stops all of these.
  bool unchanged_only = false;
  double moment = 1;  ///< Of the passages.

  bool empty() const { return entries.empty(); }

  /// Takes a `Role::index`.
  SolidSet stopping(std::size_t role) const {
    SolidSet some = *this;
    some.species.reset().set(role);
    return some;
  }

  /// Leaves out the tanks that stop a species in only some of its states.
  SolidSet without_state_tanks(std::size_t species_index) const {
    SolidSet some = *this;
    some.tank_species.reset().set(species_index);
    return some;
  }

  /// What a boid near `point` keeps from every surface, so that rounding can't put it inside.
  double skin(Vec3d point) const { return 0x1p-22 * std::max(largest(absolute(point)), scale); }

  /// Calls `visit(entry, solid)` for at least the solids that reach into `box`, in the model's
  /// order.
  template <class Visit>
  void for_each_in(const Box3d& box, const Visit& visit) const {
    if (empty()) return;
    const Box3f rounded{Vec3f(box.low), Vec3f(box.high)};  // which keeps order, and so overlaps
    const auto offer = [&](std::size_t i) {
      const Entry& entry = entries[i];
      if (!entry.swept.overlaps(rounded)) return;
      if ((entry.species & species).none() || (unchanged_only && entry.changed)) return;
      if (entry.is_tank && (tank_species & ~entry.species).any()) return;
      if (moment == 1 || !entry.shape_sweep) return visit(entry, entry.solid);
      visit(entry, solid_of(entry));
    };
    constexpr std::size_t kFew = 8;  // not worth the index
    if (entries.size() > kFew)
      return index->for_each(
          [&](const BoxIndex::Bucket& bucket) { return bucket.overlapping(rounded); }, offer);
    for (std::size_t i = 0; i < entries.size(); ++i) offer(i);
  }

  /// As it is at `moment`.
  Solid solid_of(const Entry& entry) const {
    if (moment == 1 || !entry.shape_sweep) return entry.solid;
    return entry.shape_sweep->at(moment).moved(entry.shift).solid(entry.part);
  }

  /// The first in the model of the solids that contain the point, or null.
  const Entry* container(Vec3d point) const;

  /// Whether an open mesh is above the point and on all sides of it, as a hut with no floor is.
  bool is_indoors(Vec3d point) const;

  /// The distance to the nearest surface, at most `reach`.
  double clearance(Vec3d point, double reach) const;

  /// A box's edges and a cylinder's rims count as sharp beyond the sweep's margin too.
  std::optional<Contact> first_contact(const Sweep& sweep) const;

  /// The same for a ball of any size, exactly, which may start within a solid.
  std::optional<Contact> cast(const Sweep& ball) const;

  /// How far a ray with a unit direction gets before it meets a solid, at most `reach`.
  float free_length(Vec3f origin, Vec3f direction, float reach) const;

  /// A unit vector across `direction` that is the boid's own, for when no side is better.
  Vec3d side(std::uint32_t id, Vec3d direction) const;
};

/// The steps of up to `kMaxLanes` boids. What one gets never depends on the others.
struct Moves {
  std::uint32_t count = 0;
  const std::uint32_t* id = nullptr;
  ConstAxes from{};
  Axes to{}, velocity{};
  LaneBits lanes = ~0U;  ///< The others are left alone.
};

/// Takes a lane whose boid has run into a solid that it wasn't touching, and that solid.
using HitReader = FunctionRef<void(std::uint32_t, const SolidSet::Entry&)>;

/// Corrects steps that have bounced off the walls but are not yet wrapped. Leaves each boid free
/// and within the walls, and wraps it. `touching` has at least those that meet a solid.
void collide_with_solids(const SolidSet& set, const Behavior& species, float negligible,
                         const Moves& moves, LaneBits touching, HitReader hit);

/// As far toward `desired` as sliding along surfaces and walls gets, in a line that meets no solid.
/// A point that would meet one beyond a seam stays.
Vec3f slide_toward(const SolidSet& set, Vec3f from, Vec3f desired);

/// A point of the world's box near `point` that is free, and clear of all surfaces by a skin. Where
/// there is a choice, no unchanged solid lies between the two.
std::optional<Vec3f> nearest_free_point(const SolidSet& set, Vec3f point);

/// The same, but a point that no solid contains stays.
inline std::optional<Vec3f> free_point(const SolidSet& set, Vec3f point) {
  return set.container(Vec3d(point)) ? nearest_free_point(set, point) : point;
}

/// The point `margin` past the nearest surface of a solid that contains `point`.
Vec3d exit_from(const Solid& solid, Vec3d point, double margin);

/// Where the solids' passages leave a point.
struct Carried {
  Vec3f position;
  const SolidSet::Entry* squeezed_by = nullptr;  ///< Then the position may be within a solid.
};
Carried carry(SolidSet set, Vec3f point, double body_radius);

}  // namespace volery
