// The part of the model that the kernels read. A change here recompiles them.
#pragma once

#include <bitset>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "base/vec3.hpp"
#include "scene/species_set.hpp"
#include "scene/traits.hpp"

namespace volery {

inline constexpr double kUnlimited = std::numeric_limits<double>::infinity();

enum class Steering : std::uint8_t { kForce, kUnit, kReynolds, kVicsek, kCouzin, kNone };
enum class NoiseKind : std::uint8_t { kAngle, kVector };
enum class Update : std::uint8_t { kForward, kBackward };
enum class Match : std::uint8_t { kVelocity, kHeading };
enum class Gait : std::uint8_t { kFly, kWalk, kPerch };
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

/// Fleeing or chasing a goal or an obstacle.
struct PlacePursuit {
  std::string name;            ///< Such as "flees.player".
  std::string obstacle, goal;  ///< The paths that it may mean. An obstacle comes first.
  double weight = 0, radius = 0, lead = 0;
  bool chases = false;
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
    bool collides = false;
  } body;
  struct {
    double weight = 0, border = 0;
  } cohesion;
  struct {
    double weight = 0;
  } level;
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
    double slope = 0, step = 0, friction = 0;
  } walk;
  struct {
    double bank = 1, beat = 0, stride = 1;
  } look;
  struct {
    double force = kUnlimited, turn = kUnlimited;
  } limits;
  struct {
    double interval = 0;
  } reaction;
  struct {
    double inertia = 0, damping = 1;
  } turning;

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
    double diffusion = 0, rotation = 0;
  } noise;
  Update update = Update::kForward;
  struct {
    double repulsion = 0, orientation = 0, attraction = 0;
    bool normalize = false, overlap = false;
  } zones;

  /// The traits that count: those whose keys have an effect, unless a state sets them itself.
  std::bitset<kTraits> heeded_traits;

  /// Whether it acts on what it last saw of its neighbors.
  bool remembers() const { return reaction.interval > 0; }
  bool has_inertia() const { return turning.inertia > 0; }
  /// Whether it has a heading apart from its velocity.
  bool has_own_heading() const { return noise.rotation > 0; }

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

}  // namespace volery
