// What a viewer or an editor needs beyond the scene's keys: debug drawing, colliders and picking.
// No call changes a result. A species is given by its index or handle, and any other item by a path
// such as "obstacles.rock". An unknown item, or a point that isn't finite, is an `Error`.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "volery/world.hpp"

namespace volery::debug {

/// An axis-aligned bounding box.
struct Aabb {
  Vector low{}, high{};
};

/// The structure in which the next step will search for a species' boids.
struct SpatialIndex {
  enum class Kind : std::uint8_t { kBruteForce, kGrid, kTree };

  /// A point lies in the cell floor((point - origin) * cells_per_unit), on each axis.
  struct Grid {
    Vector origin{};
    Vector cells_per_unit{};                      ///< It is 0 on an axis that isn't divided.
    std::array<std::int32_t, 3> first{}, last{};  ///< The lowest and highest occupied cells.
  };

  Kind kind = Kind::kBruteForce;
  Aabb bounds;              ///< It holds all of the boids.
  Grid grid;                ///< Only a grid fills this in.
  std::vector<Aabb> nodes;  ///< Only a tree has these.
};

/// Returns nothing for a species that has no boids.
VOLERY_API std::optional<SpatialIndex> spatial_index(World& world, std::uint32_t species);

/// Returns the acceleration that turbulence now gives at each point, in the species' start state.
VOLERY_API std::vector<Vector> sample_turbulence(World& world, std::uint32_t species,
                                                 std::span<const Vector> points);

struct RouteSample {
  Vector direction{};   ///< A unit vector, or 0 where no way leads to the goal.
  bool detour = false;  ///< Whether the way leads around a solid, and not straight to the goal.
};

/// Samples a goal's flow field at each point, for the first of the species' states that it pulls.
/// For walkers it samples the floor under each point. The result is empty if the goal has no route
/// or doesn't pull the species.
VOLERY_API std::vector<RouteSample> sample_route(World& world, std::string_view goal,
                                                 std::uint32_t species,
                                                 std::span<const Vector> points);

/// Returns where the next step will see a goal or a point obstacle. Unlike `World::placement`, this
/// isn't interpolated after `advance`.
VOLERY_API Vector goal_position(World& world, std::string_view goal);

/// Returns the places at which boids can sit on a perch, such as "perches.wire".
VOLERY_API std::vector<Vector> perch_spots(const World& world, std::string_view perch);

/// Returns evenly spaced points along the smoothed path of a goal, or none if it has no width.
VOLERY_API std::vector<Vector> stream_curve(const World& world, std::string_view goal);

/// Returns the seconds after which a spinning formation repeats the motion of a species in one of
/// its states, or else 0. A species without states has the state 0.
VOLERY_API double loop_period(const World& world, std::uint32_t species, std::uint32_t state);

struct TriangleMesh {
  std::vector<Vector> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;
};

/// Builds the collider of a mesh, hull or terrain in local space: scaled, but before its
/// `Placement`, and before a 2D world slices it at z = 0. Other solids have no triangles.
VOLERY_API TriangleMesh collision_mesh(const World& world, std::string_view solid);

/// Identifies the vertices or heights that a solid was given, as a key for a cache of meshes.
/// Solids that share them give equal pointers. It is null for all shapes but meshes and terrains.
VOLERY_API std::shared_ptr<const void> mesh_asset(const World& world, std::string_view solid);

/// Returns the offset from a solid's `Placement` of each copy of it. There is one copy, unless the
/// solid straddles a wrapped edge.
VOLERY_API std::vector<Vector> periodic_images(const World& world, std::string_view solid);

struct RayHit {
  Handle obstacle = 0;
  float distance = 0;  ///< It is 0 if the ray starts within the solid.
};

/// Returns each solid that a segment meets, once, and the nearest first. Ties go to the first by
/// name. A segment of no length finds the solids that contain its point.
VOLERY_API std::vector<RayHit> raycast_all(const World& world, Vector from, Vector to);

/// Returns a place near `point` at which `World::add` takes a boid of the species, if one is found:
/// within the world's edges, and outside the solids. A point that is free already is unchanged.
VOLERY_API std::optional<Vector> find_free_point(const World& world, std::uint32_t species,
                                                 Vector point);

/// Returns the `speed.max` of "species.NAME" or "species.NAME.states.NAME" or, if that is inf, the
/// finite speed that other defaults follow.
VOLERY_API double nominal_speed(const Scene& scene, std::string_view path);

}  // namespace volery::debug
