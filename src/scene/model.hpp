// A scene as the engine reads it: plain values, checked, with every default filled in.
// Lengths are in the scene's units, times in seconds, angles in degrees. In 2D every z is 0.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/limits.hpp"
#include "base/vec3.hpp"
#include "scene/bounds.hpp"
#include "scene/surface.hpp"
#include "scene/traits.hpp"
#include "volery/events.hpp"

namespace volery {

inline constexpr double kUnlimited = std::numeric_limits<double>::infinity();

enum class IndexKind : std::uint8_t { kAuto, kGrid, kTree, kBrute };
enum class Steering : std::uint8_t { kForce, kUnit, kReynolds, kVicsek, kCouzin, kNone };
enum class NoiseKind : std::uint8_t { kAngle, kVector };
enum class Update : std::uint8_t { kForward, kBackward };
enum class Match : std::uint8_t { kVelocity, kHeading };
enum class Gait : std::uint8_t { kFly, kWalk, kPerch };
/// A point is not solid, and becomes a `Goal`.
enum class Shape : std::uint8_t {
  kSphere,
  kBox,
  kCapsule,
  kPlane,
  kMesh,
  kTerrain,
  kPoint,
  kCylinder,
  kHull
};

/// Whether a steering has cohesion, alignment and separation.
constexpr bool has_rules(Steering steering) { return steering <= Steering::kReynolds; }

/// Whether it flies at one speed, and chooses only which way.
constexpr bool picks_direction(Steering steering) {
  return steering == Steering::kVicsek || steering == Steering::kCouzin;
}

/// Each number is the power of the distance that divides the offset.
enum class Falloff : std::uint8_t { kProportional, kConstant, kInverse, kInverseSquare };

/// Fleeing or chasing one species.
struct Pursuit {
  std::uint32_t other = 0;  ///< Its index in `Model::species`.
  double weight = 0, radius = 0;
  double lead = 0, reach = 0;  ///< Of a chase. Prey within `reach` is caught.
};

/// A pull and an alignment that are functions of the distance to each boid of one species.
struct PairRule {
  std::string name;         ///< Such as "pairs.morse".
  std::uint32_t other = 0;  ///< Its index in `Model::species`.
  double radius = 0;
  /// At even distances from 0 to the radius, and then the last one again. Empty where all are 0.
  std::vector<float> pull, align;
  bool mean = false;
};

/// By `Role::index`.
using SpeciesSet = std::bitset<kMostSpecies>;

/// How a species moves. It is plain data, which the kernels read as it is.
struct Behavior {
  double mass = 0;
  Steering steering = Steering::kForce;
  SpeciesSet flocks_with;  ///< Includes the species itself.

  struct {
    double radius = 0, angle = 0;
    int nearest = 0, rays = 0;  ///< 0 is off.
    int hits = 0;
  } vision;
  struct {
    double radius = 0;
  } body;
  struct {
    double weight = 0;
  } cohesion, level;
  struct {
    double weight = 0;
    Match match = Match::kVelocity;
  } alignment;
  struct {
    double weight = 0, radius = 0;
    Falloff falloff = Falloff::kInverse;
  } separation;
  struct {
    double min = 0, max = 0, spread = 0;
    double ease = kUnlimited;
    double flight = 0;       ///< The highest `max` in any state.
    bool unlimited = false;  ///< Then `max` limits nothing, and is only the scale of speeds.
  } speed;
  Gait gait = Gait::kFly;
  struct {
    double slope = 0, friction = 0;
  } walk;
  struct {
    double bank = 1, beat = 0, stride = 1;
  } look;
  struct {
    double force = kUnlimited, turn = kUnlimited;
  } limits;

  struct {
    double weight = 0, margin = 0;
    bool ramp = true;
  } walls;
  struct {
    double weight = 0, speed = 0;
  } cruise;
  struct {
    double weight = 0, size = 0, period = 0;
  } turbulence;
  struct {
    double weight = 0, period = 0;
  } wander;
  struct {
    double weight = 0, distance = 0;
  } avoid;
  struct {
    double weight = 0;
    Vec3d direction;  ///< A unit vector, or 0.
  } prefers;

  struct {
    double amount = 0;  ///< Radians, unless it is a vector.
    NoiseKind kind = NoiseKind::kAngle;
    double diffusion = 0;
  } noise;
  Update update = Update::kForward;
  struct {
    double repulsion = 0, orientation = 0, attraction = 0;
    bool normalize = false, overlap = false;
  } zones;

  /// The traits that count: those whose keys have an effect, unless a state sets them itself.
  std::bitset<kTraits> heeded_traits;

  double top_speed() const { return speed.unlimited ? kUnlimited : speed.max; }

  /// What a boid has that has no value of its own.
  double usual(Trait trait) const {
    switch (trait) {
      case Trait::kCohesion: return cohesion.weight;
      case Trait::kAlignment: return alignment.weight;
      case Trait::kSeparation: return separation.weight;
      case Trait::kTopSpeed: return top_speed();
      case Trait::kCruise: return cruise.speed;
      case Trait::kNoise: return noise.amount;
      case Trait::kDiffusion: return noise.diffusion;
      case Trait::kPreference: return prefers.weight;
    }
    return 0;
  }
};

/// A species, or one of its states.
struct Role : Behavior {
  std::string name;
  /// A species' is its place in `Model::species`. Those of all states follow, species by species.
  std::uint32_t index = 0;
  std::vector<Pursuit> flees, chases;  ///< All states of a species list the same others.
  std::vector<PairRule> pairs;
  std::vector<std::uint32_t> perches;  ///< Where it may sit, by index in `Model::perches`.
};

/// A change of state, and the conditions that must all hold for it.
struct Trigger {
  std::string name;
  std::uint32_t from = 0;  ///< A bit for each state.
  std::uint32_t to = 0;
  std::array<double, 2> after{};
  double rate = kUnlimited;
  std::string near_to, far_from;  ///< Whole paths, such as "species.dog", or empty.
  double radius = 0, follows = 0, delay = 0;
  std::optional<EventKind> on;
};

struct Species : Role {
  std::uint32_t count = 0;
  struct Spawn {
    Vec3d at;
    std::optional<double> radius;  ///< Without it, the whole box.
    std::optional<Vec3d> heading;  ///< A unit vector. Without it, each boid draws its own.
    std::optional<double> speed;   ///< Without it, halfway between the boid's limits.
  } spawn;
  std::vector<Role> states;
  std::uint32_t start = 0;
  std::vector<Trigger> triggers;

  /// What its boids may be: its states, or else itself.
  std::span<const Role> roles() const {
    return states.empty() ? std::span(static_cast<const Role*>(this), 1) : std::span(states);
  }
  const Role& role(std::uint32_t state) const { return roles()[state]; }

  /// Whether its boids may ever be other than flying.
  bool lands() const { return ever(Gait::kWalk) || ever(Gait::kPerch); }
  bool ever(Gait wanted) const {
    const std::span<const Role> all = roles();
    return std::any_of(all.begin(), all.end(),
                       [&](const Role& each) { return each.gait == wanted; });
  }
};

/// A goal, or a point obstacle with its weight negated.
struct Goal {
  std::string name;         ///< Its whole path, such as "goals.roost" or "obstacles.post".
  std::vector<Vec3d> path;  ///< The corners of its path, or its one position.
  bool loop = true;
  double speed = 0, weight = 0, radius = kUnlimited, arrive = 0;
  std::optional<double> route;  ///< The side of its route's cells, if it has a route.
  SpeciesSet species;           ///< Whom it pulls.
};

/// A solid obstacle. In a 2D world the solid is its slice at z = 0.
struct Obstacle {
  std::string name;  ///< Its whole path, such as "obstacles.rock".
  Shape shape = Shape::kSphere;
  /// The center of a sphere or box, an end of a capsule or cylinder, a point of a plane, a mesh's
  /// origin, or the corner of a terrain with the least x and z, at the height of its lowest sample.
  Vec3d at;
  Vec3d to;           ///< A capsule's or cylinder's other end.
  double radius = 0;  ///< Of a sphere, capsule or cylinder.
  /// A box's whole sides, or a terrain's extent along x, from lowest to highest sample, and along
  /// z.
  Vec3d size;
  Vec3d normal;               ///< A plane's unit normal, which points to the free side.
  Vec3d rotation;             ///< Of a box, mesh or hull: about x, then y, then z, all fixed axes.
  Vec3d scale;                ///< Of a mesh or hull, before its rotation. A negative one mirrors.
  bool inside = false;        ///< A tank: boids live inside the shape.
  Vec3d velocity, spin;       ///< Its own motion. The spin is about `at`.
  SpeciesSet species;         ///< Whom it stops.
  std::vector<Vec3d> points;  ///< Of a hull.
  std::shared_ptr<const Mesh> mesh;
  std::shared_ptr<const Heights> heights;

  bool has_triangles() const { return mesh || heights || shape == Shape::kHull; }
  bool is_unbounded() const { return inside || shape == Shape::kPlane; }
  bool moves() const { return velocity != Vec3d{} || spin != Vec3d{}; }
  bool operator==(const Obstacle&) const = default;
};

struct Perch {
  std::string name;
  std::vector<Vec3f> spots;
  Vec3f along;  ///< The direction of a line of spots, and 0 for single points.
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

struct Model {
  Bounds bounds;
  double dt = 0;
  std::uint64_t seed = 0;
  Vec3d wind;
  IndexKind index = IndexKind::kAuto;
  std::vector<Species> species;  ///< Each list is sorted by name.
  std::vector<Goal> goals;
  std::vector<Obstacle> obstacles;
  std::vector<Perch> perches;
  std::vector<Emitter> emitters;
  std::vector<Sink> sinks;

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
