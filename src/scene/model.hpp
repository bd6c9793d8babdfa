// A scene as the engine reads it: plain values, checked, with every default filled in.
// Lengths are in the scene's units, times in seconds, angles in degrees. In 2D every z is 0.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scene/bounds.hpp"
#include "scene/direction.hpp"
#include "scene/obstacle_list.hpp"
#include "scene/species.hpp"

namespace volery {

/// A goal, or a point obstacle with its weight negated.
struct Goal {
  std::string name;         ///< Its whole path, such as "goals.roost" or "obstacles.post".
  std::vector<Vec3d> path;  ///< The corners of its path, or its one position.
  bool loop = true;
  double speed = 0, weight = 0, radius = kUnlimited, inner_radius = 0, arrive = 0;
  std::optional<double> route;  ///< If it has a route, the side of the cells for fliers in 3D.
  /// The side of the finest cells on the ground and in 2D, if the scene sets it.
  std::optional<double> ground_resolution;
  SpeciesSet species;                    ///< Whom it pulls.
  std::shared_ptr<const Stream> stream;  ///< It carries the boids, in place of that pull.
};

struct Perch {
  std::string name;
  std::vector<Vec3f> spots;
  Vec3f along;  ///< The direction of a line of spots, and 0 for single points.
  double spacing = 0;
  /// The sorted paths of the obstacles on which its spots are found instead.
  std::vector<std::string> on{};
  bool operator==(const Perch&) const = default;
};

struct Emitter {
  std::string name;
  std::uint32_t species = 0;
  Vec3d at;
  double radius = 0;
  std::optional<Vec3d> heading;  ///< A unit vector. Without it, the species' own.
  double rate = 0;
  std::uint32_t limit = 0;
};

struct Sink {
  std::string name;
  Vec3d at;
  double radius = 0;
  SpeciesSet species;
};

struct Observer {
  std::string name;
  Vec3d at;
};

struct Model {
  Bounds bounds;
  double dt = 0;
  std::uint64_t seed = 0;
  Vec3d wind;
  IndexKind index = IndexKind::kAuto;
  std::vector<Species> species;  ///< Each list is sorted by name.
  std::vector<Goal> goals;
  ObstacleList obstacles;
  std::vector<Perch> perches;
  std::vector<Emitter> emitters;
  std::vector<Sink> sinks;
  std::vector<Observer> observers;
  std::vector<Formation> formations;
  std::vector<Cue> cues;

  /// The formation with the greatest weight among those for a `Role::index`, or null.
  const Formation* formation_of(std::size_t role) const {
    const Formation* best = nullptr;
    for (const Formation& each : formations)
      if (each.species[role] && each.weight > (best ? best->weight : 0)) best = &each;
    return best;
  }

  /// The seconds after which a role's motion repeats, or 0 if it doesn't.
  double loop_period(std::size_t role) const {
    const Formation* formation = formation_of(role);
    return formation ? formation->period() : 0;
  }

  /// One more than the highest `Role::index`.
  std::size_t role_count() const {
    std::size_t roles = species.size();
    for (const Species& each : species) roles += each.states.size();
    return roles;
  }

  bool has_states() const {
    return std::any_of(species.begin(), species.end(),
                       [](const Species& each) { return !each.states.empty(); });
  }
};

}  // namespace volery
