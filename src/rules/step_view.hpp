// All that the kernels read and write during a step, as plain data: numbers, and arrays of them.
#pragma once

#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "base/trig.hpp"
#include "route/route_view.hpp"
#include "rules/event_queue.hpp"
#include "rules/life_view.hpp"
#include "scene/behavior.hpp"
#include "solid/solid_set.hpp"
#include "space/index_view.hpp"

namespace volery {

struct Model;

/// Exceeds any coordinate and any distance between boids, yet has a finite square.
inline constexpr float kFarAway = 1e18F;

/// Exceeds the square of any distance between boids.
inline constexpr float kInfinite2 = 1e33F;

inline float squared(double length) {
  return static_cast<float>(std::min<double>(length * length, kInfinite2));
}

/// What `SpeciesConstants::negligible` is, unless a scene is on a tiny scale.
inline constexpr float kUsuallyNegligible = 0x1p-40F;

/// Up to this rate × dt, a rule takes a plain Euler step. A long step is above it by more than
/// rounding.
inline constexpr float kShortStep = 0.3F, kLongStep = kShortStep * (1 + 0x1p-20F);

/// What follows from the world's box.
struct Torus {
  Torus() = default;
  explicit Torus(const Bounds& bounds);

  /// How far apart the world's images are along each axis, or `kFarAway` if it doesn't wrap.
  Vec3f period;

  /// Along each axis, no nearest image is farther than this.
  Vec3f max_offset;

  /// A search up to this squared radius can't meet two images of one boid.
  float one_image2 = kInfinite2;
};

/// What follows from a species' behavior.
struct SpeciesConstants {
  SpeciesConstants() = default;
  SpeciesConstants(const Behavior& species, const Model& model);

  float vision2 = 0, separation2 = 0;  ///< Squared radii.

  /// Separation's ε.
  float epsilon = 0;

  /// A boid is in the cone if cos·|cos| of its bearing exceeds this.
  float cone = kAllRound;
  static constexpr float kAllRound = -2;

  CosSin half_angle{-1, 0};  ///< Of the cone.
  bool narrow_view = false;  ///< It holds under a tenth of all directions.

  bool sees_whole_flock = false;
  bool steers_from_walls = false;

  /// The step that rates are judged by. It is 0 for Vicsek's and Couzin's models, which are maps.
  double euler_dt = 0;

  float drag_rate = 0;  ///< The higher of the rates of `cruise` and `level`, times that step.

  /// What a weight of 1 gives as a rate × dt for alignment, and as the square of one for the
  /// others. Under `unit` and `reynolds` steering, these are for the species' own top speed.
  float alignment_rate = 0, cohesion_rate2 = 0, separation_rate2 = 0;
  float separation_share =
      0;  ///< The part of the field of view that is within the separation radius.

  /// The largest turn in one step, if there is a limit.
  std::optional<CosSin> max_turn;

  /// A step stores a smaller part of a position or velocity as 0. It would otherwise decay into the
  /// subnormal numbers, which are slow on a CPU and which a GPU may flush to 0.
  float negligible = 0;

  /// Keys of the draws that hold for a whole run.
  std::uint64_t spread_key = 0, coincident_key = 0;
};

/// A species' rays as unit vectors of (ahead, sideways, up): first those of a moving boid, and then
/// those of one at rest, which spreads them all round.
std::vector<Vec3f> ray_directions(const Behavior& species, int dimensions);

/// Sums over a whole flock.
struct Totals {
  double count = 0, mass = 0;
  Vec3d moment, velocity, heading;

  void add(const Totals& other) {
    count += other.count;
    mass += other.mass;
    moment += other.moment;
    velocity += other.velocity;
    heading += other.heading;
  }
};

/// A function of the distance, as a `PairRule` has it.
struct Curve {
  Curve(std::span<const float> knots, double radius);

  const float* values = nullptr;  ///< Null if it is 0 everywhere.
  float last = 0;                 ///< The index of the value at the radius.
  float per_length = 0;           ///< How many values there are to a unit of distance.

  std::size_t size() const { return values ? static_cast<std::size_t>(last) + 2 : 0; }
};

struct PairRuleView {
  explicit PairRuleView(const PairRule& rule);

  const char* name;
  std::uint32_t other;
  float radius2;
  Curve pull, align;
  bool mean;
};

struct SpeciesView;

/// What all states of a species share. The arrays are sorted by its index, and those that no one
/// needs are null.
struct FlockView {
  std::uint32_t species = 0;  ///< Its index.
  const SpeciesView* state_views = nullptr;
  std::uint32_t state_count = 0;
  std::span<const TriggerView> triggers;
  bool weighs_flockmates = false;  ///< Whether their masses differ.
  bool states_move_alike = false;  ///< They all fly, and no limit but the speed's differs.
  bool hunted = false;             ///< Whether anyone can catch them.

  /// What the species that flock with this one read of it.
  bool needs_headings = false, needs_masses = false, needs_totals = false;

  std::uint32_t size = 0;
  const std::uint32_t *ids = nullptr, *states = nullptr, *entered = nullptr;
  ConstAxes positions{}, velocities{}, headings{}, forces{};
  const float *masses = nullptr, *age_offsets = nullptr;
  std::array<const std::uint32_t*, kTraits> traits{};
  IndexView index;
  Totals totals;
  Headcount headcount{};  ///< Only if a trigger follows.
  float max_displacement =
      0;  ///< Of any boid in this step, once it is taken, if a search needs that.

  // What the step writes. Of these, a boid reads only its own.
  Axes next_positions{}, next_velocities{};
  float *nearest_hints = nullptr, *wait_roundings = nullptr;
  std::uint32_t *next_states = nullptr, *waits = nullptr, *recent_events = nullptr,
                *footings = nullptr, *arrivals = nullptr, *entering_tank = nullptr;
};

/// A species, or a species in one of its states.
struct SpeciesView : Behavior, SpeciesConstants, FlockView {
  bool acts = false;  ///< False for a species whose states act for it.
  std::span<const Pursuit> flees, chases;
  std::span<const PairRuleView> pairs;
  const Vec3f* rays = nullptr;    ///< As `ray_directions` gives them.
  std::uint32_t senses_with = 0;  ///< A bit for each state whose search for neighbors it can share.

  /// The state of the boid in a slot, or the species if that has none.
  const SpeciesView& role_at(std::size_t slot) const {
    return states ? state_views[states[slot]] : *this;
  }
  std::span<const SpeciesView> roles() const {
    return states ? std::span(state_views, state_count) : std::span(this, 1);
  }

  Footing footing_at(std::size_t slot) const {
    return footings ? static_cast<Footing>(footings[slot]) : kAirborne;
  }

  /// A trait's column, if there is one and it counts.
  const std::uint32_t* column(Trait trait) const {
    return heeded_traits[index_of(trait)] ? traits[index_of(trait)] : nullptr;
  }
  /// Whether it may be other than 0 for some boid.
  bool has(Trait trait) const { return usual(trait) != 0 || column(trait); }
  double value_at(Trait trait, std::size_t slot) const {
    return column(trait) && column(trait)[slot] != 0 ? trait_value(column(trait)[slot])
                                                     : usual(trait);
  }

  Vec3f position_at(std::size_t slot) const {
    return {positions[0][slot], positions[1][slot], positions[2] ? positions[2][slot] : 0};
  }
  PendingEvent note(PendingEvent::Kind kind, std::uint32_t slot,
                    std::size_t about = PendingEvent::kNothing) const {
    return {kind, ids[slot], species, slot, static_cast<std::uint32_t>(about), position_at(slot)};
  }
};

/// A goal or point obstacle, where it is now.
struct GoalView {
  Vec3f position, velocity;
  float weight = 0, radius2 = 0, arrive = 0;
  SpeciesSet species;
  RouteView route;           ///< Without one, its arrays are null.
  std::uint32_t handle = 0;  ///< Only with an `arrive`.
};

struct StepView {
  Bounds bounds;
  Torus torus;
  Vec3f wind;
  Vec3d shift;  ///< What shifts of the origin have added to all places.
  double dt = 0, time = 0;
  std::uint64_t seed = 0, step = 0;
  std::span<const SpeciesView> species;  ///< Their states follow them in the same array.
  std::span<const GoalView> goals;
  SolidSet solids;
  EventQueue* event_queue = nullptr;
};

static_assert(std::is_trivially_copyable_v<StepView> && std::is_trivially_copyable_v<SpeciesView> &&
              std::is_trivially_copyable_v<GoalView> &&
              std::is_trivially_copyable_v<SolidSet::Entry>);

}  // namespace volery
