#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/function_ref.hpp"
#include "scene/behavior.hpp"
#include "scene/bounds.hpp"
#include "scene/obstacle.hpp"
#include "solid/box_index.hpp"
#include "solid/lane_vectors.hpp"
#include "solid/shape_sweep.hpp"
#include "solid/solid.hpp"

namespace volery {

/// A view of a world's solids, which `Solids` owns. Queries allocate nothing, and may run on many
/// threads at once.
struct SolidSet {
  struct Entry {
    Box3f swept;  ///< Bounds the solid over its whole sweep. It may be infinite.
    Box3f box;    ///< `swept`, grown by the extra distance at which boids sense a moving solid.
    Primitive primitive;
    Motion motion;
    SpeciesSet species;
    const BakedSurface* surface = nullptr;
    Solid solid;
    std::size_t obstacle = 0;  ///< Its index in `Model::obstacles`.
    int part = 0;
    Vec3d shift;  ///< The offset of this periodic image from the obstacle.
    /// True for tanks and planes, which are unbounded, so that the exit from one may be far away.
    bool is_tank = false;

    /// Whether it is new or changed since the last `Solids::settle`, and its sweep if it moved.
    bool changed = false;
    const ShapeSweep* shape_sweep = nullptr;
    /// Whether boids may be inside it when its sweep begins, because it didn't collide with them
    /// before.
    bool may_hold_boids = false;

    /// `ShapeSweep::pace_at`, for this image.
    double pace_at(Vec3d point) const { return shape_sweep->pace_at(point - shift); }

    /// Whether it is a tank that doesn't confine the species in all of its states.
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

  // These fields filter the solids that queries see.
  /// A solid counts if it collides with any of these roles.
  SpeciesSet species = SpeciesSet().set();
  SpeciesSet tank_species;  ///< A tank counts only if it also confines all of these.
  bool unchanged_only = false;
  double moment = 1;  ///< The time within the solids' sweeps, from 0 to 1.

  /// Queries scan this many entries without the index, so a view may be narrowed to so few.
  static constexpr std::size_t kMaxLinearScan = 8;

  bool empty() const { return entries.empty(); }

  /// Returns the solids that collide with the role of this `Role::index`.
  SolidSet stopping(std::size_t role) const {
    SolidSet filtered = *this;
    filtered.species.reset().set(role);
    return filtered;
  }

  /// Leaves out the tanks that stop a species in only some of its states.
  SolidSet without_state_tanks(std::size_t species_index) const {
    SolidSet filtered = *this;
    filtered.tank_species.reset().set(species_index);
    return filtered;
  }

  /// The collision margin: how far a boid near `point` stays from every surface, so that rounding
  /// can't put it inside.
  double skin(Vec3d point) const { return 0x1p-22 * std::max(largest(absolute(point)), scale); }

  /// Calls `visit(entry, solid)` for at least the solids that reach into `box`, in the model's
  /// order.
  template <class Visit>
  void for_each_in(const Box3d& box, const Visit& visit) const {
    if (empty()) return;
    // Rounding is monotonic, so no overlap is lost.
    const Box3f rounded{Vec3f(box.low), Vec3f(box.high)};
    const auto consider = [&](std::size_t i) {
      const Entry& entry = entries[i];
      if (!entry.swept.overlaps(rounded)) return;
      if ((entry.species & species).none() || (unchanged_only && entry.changed)) return;
      if (entry.is_tank && (tank_species & ~entry.species).any()) return;
      if (moment == 1 || !entry.shape_sweep) return visit(entry, entry.solid);
      visit(entry, solid_of(entry));
    };
    if (entries.size() > kMaxLinearScan)
      return index->for_each(
          [&](const BoxIndex::Bucket& bucket) { return bucket.overlapping(rounded); }, consider);
    for (std::size_t i = 0; i < entries.size(); ++i) consider(i);
  }

  /// Returns the entry's solid as it is at `moment`.
  Solid solid_of(const Entry& entry) const {
    if (moment == 1 || !entry.shape_sweep) return entry.solid;
    return entry.shape_sweep->at(moment).moved(entry.shift).solid(entry.part);
  }

  /// Returns the first solid, in the model's order, that contains the point, or null.
  const Entry* container(Vec3d point) const;

  /// Whether an open mesh is above the point and on all sides of it, as a hut with no floor is.
  bool is_indoors(Vec3d point) const;

  /// The distance to the nearest surface, at most `reach`.
  double clearance(Vec3d point, double reach) const;

  /// Returns the earliest hit of a sweep. It may be early at a box's edges and a cylinder's rims,
  /// which the margin inflates without rounding them.
  std::optional<Contact> first_contact(const Sweep& sweep) const;

  /// Returns the exact earliest hit of a sphere of any size, which may start inside a solid.
  /// `ignores` takes an index in `Model::obstacles`.
  std::optional<Contact> cast(const Sweep& ball, FunctionRef<bool(std::size_t)> ignores) const;
  std::optional<Contact> cast(const Sweep& ball) const {
    return cast(ball, [](std::size_t) { return false; });
  }

  /// How far a ray with a unit direction gets before it meets a solid, at most `reach`.
  float free_length(Vec3f origin, Vec3f direction, float reach) const;

  /// Returns a random unit vector perpendicular to `direction`, fixed for each boid, to break ties
  /// between sides.
  Vec3d side(std::uint32_t id, Vec3d direction) const;
};

/// The steps of up to `kMaxLanes` boids. No lane's result depends on the others.
struct Moves {
  std::uint32_t count = 0;
  const std::uint32_t* id = nullptr;
  ConstAxes from{};
  Axes to{}, velocity{};
  LaneBits lanes = ~0U;  ///< The lanes to process.
};

/// Receives the lane of a boid that hit a solid that it wasn't already touching, and that solid.
using HitReader = FunctionRef<void(std::uint32_t, const SolidSet::Entry&)>;

/// Resolves collisions for steps that have bounced off the walls but are not yet wrapped. Each boid
/// ends outside all solids, within the walls, and wrapped. `touching` must include every lane that
/// may hit a solid.
void collide_with_solids(const SolidSet& set, const Behavior& species, float negligible,
                         const Moves& moves, LaneBits touching, HitReader hit);

/// Moves toward `desired`, sliding along surfaces and walls, to a point that a free straight line
/// reaches. If the move would hit a solid beyond a seam, it returns `from`.
Vec3f slide_toward(const SolidSet& set, Vec3f from, Vec3f desired);

/// Returns a point in the world's box near `point` that is at least a skin outside all solids, if
/// one is found. It prefers a point that can be reached without crossing an unchanged solid.
std::optional<Vec3f> nearest_free_point(const SolidSet& set, Vec3f point);

/// Like `nearest_free_point`, but a point outside all solids is returned unchanged.
inline std::optional<Vec3f> free_point(const SolidSet& set, Vec3f point) {
  return set.container(Vec3d(point)) ? nearest_free_point(set, point) : point;
}

/// The point `margin` past the nearest surface of a solid that contains `point`.
Vec3d exit_from(const Solid& solid, Vec3d point, double margin);

/// Where the solids' sweeps push a point.
struct Carried {
  Vec3f position;
  /// If set, the point was crushed and may be inside a solid.
  const SolidSet::Entry* squeezed_by = nullptr;
};
Carried carry(SolidSet set, Vec3f point, double body_radius);

}  // namespace volery
