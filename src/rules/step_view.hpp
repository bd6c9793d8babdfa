// All that the kernels read and write during a step, as plain data: numbers, and arrays of them.
#pragma once

#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "base/trig.hpp"
#include "route/ground_route.hpp"
#include "rules/direction_view.hpp"
#include "rules/event_queue.hpp"
#include "rules/flight_view.hpp"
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

/// The value of `SpeciesConstants::negligible` in all but scenes of a tiny scale.
inline constexpr float kUsuallyNegligible = 0x1p-40F;

/// A rule takes a plain Euler step while its rate × dt is at most `kShortStep`. `kLongStep` is the
/// same threshold with a margin for rounding.
inline constexpr float kShortStep = 0.3F, kLongStep = kShortStep * (1 + 0x1p-20F);

/// Constants for wrapping, derived from the world's bounds.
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

/// Constants derived from a species' behavior.
struct SpeciesConstants {
  SpeciesConstants() = default;
  SpeciesConstants(const Behavior& species, const Model& model, double dt);

  float vision2 = 0, separation2 = 0;  ///< Squared radii.

  /// Separation treats any smaller distance as this one, to keep its force finite.
  float epsilon = 0;

  /// A boid is in the cone if cos·|cos| of its bearing exceeds this.
  float cone = kAllRound;
  static constexpr float kAllRound = -2;

  CosSin half_angle{-1, 0};  ///< Half the view cone's angle.
  bool narrow_view = false;  ///< Whether the cone covers less than a tenth of all directions.

  bool sees_whole_flock = false;
  bool steers_from_walls = false;

  /// The dt, in seconds, by which the stability of the rules is judged. It is 0 for Vicsek's and
  /// Couzin's models, which are discrete maps and need no such limit.
  double euler_dt = 0;

  float drag_rate = 0;  ///< The larger of the weights of `cruise` and `level`, times `euler_dt`.

  /// Multiplied by a rule's weight, these give its rate × dt for alignment, and the square of that
  /// for cohesion and separation. Under `unit` and `reynolds` steering, they assume the species'
  /// top speed.
  float alignment_rate = 0, cohesion_rate2 = 0, separation_rate2 = 0;
  /// The fraction of the field of view that is within the separation radius.
  float separation_share = 0;

  /// The largest turn in one step, if there is a limit.
  std::optional<CosSin> max_turn;

  /// A component of a position or velocity below this is stored as 0. It would otherwise decay into
  /// the subnormal numbers, which are slow on a CPU and which a GPU may flush to 0.
  float negligible = 0;

  /// The keys of the random draws that stay the same for a whole run.
  std::uint64_t spread_key = 0, coincident_key = 0;
};

/// Returns a species' rays as unit vectors of (forward, sideways, up): first those of a moving
/// boid, and then those of one at rest, which point in all directions.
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

/// A `PairRule`'s piecewise linear function of the distance.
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

/// A `PlacePursuit`, with the goal or obstacle that it names.
struct PlacePursuitView {
  const char* name;
  Subject subject;
  float weight, radius, lead;
  bool chases;
};

struct SpeciesView;

/// The data that all states of a species share. The arrays are sorted by its spatial index, and
/// those that the scene doesn't need are null.
struct FlockView {
  std::uint32_t species = 0;  ///< The index in `StepView::species`.
  const SpeciesView* state_views = nullptr;
  std::uint32_t state_count = 0;
  std::span<const TriggerView> triggers;
  bool weighs_flockmates = false;  ///< Whether their masses differ.
  /// Whether all states fly, with the same limits except on speed.
  bool states_move_alike = false;
  bool hunted = false;  ///< Whether anyone can catch them.

  /// Whether a species that flocks with this one reads its headings, masses or totals.
  bool needs_headings = false, needs_masses = false, needs_totals = false;

  std::uint32_t size = 0;  ///< In a step, it leaves out the dormant boids, which come last.
  const std::uint32_t *ids = nullptr, *states = nullptr, *entered = nullptr, *lod_levels = nullptr;
  ConstAxes positions{}, velocities{}, headings{}, forces{};
  const float *masses = nullptr, *age_offsets = nullptr;
  std::array<const std::uint32_t*, kTraits> traits{};
  IndexView index;
  Totals totals;
  Headcount headcount{};  ///< Filled only if some trigger has `follows`.
  /// An upper bound on any boid's move in this step. It is set after the move, if a search needs
  /// it.
  float max_displacement = 0;

  // The step writes these arrays, so a boid may read only its own slot of them.
  Axes next_positions{}, next_velocities{}, held_steering{};
  float *held_min_speeds = nullptr, *held_max_speeds = nullptr, *nearest_hints = nullptr,
        *wait_roundings = nullptr;
  std::uint32_t *next_states = nullptr, *waits = nullptr, *recent_events = nullptr,
                *footings = nullptr, *arrivals = nullptr, *entering_tank = nullptr;
  DirectionColumns direction;
  FlightColumns flight;
};

/// A species, or a species in one of its states.
struct SpeciesView : Behavior, SpeciesConstants, FlockView {
  bool acts = false;  ///< False for a species that has states, since its boids use their views.
  std::span<const Pursuit> flees, chases;
  std::span<const PlacePursuitView> place_pursuits;
  std::span<const PairRuleView> pairs;
  /// The largest radius of this species' bodies that collide, or a negative number if none does.
  float collision_radius = -1;
  double loop_period = 0;         ///< As `Model::loop_period`.
  const Vec3f* rays = nullptr;    ///< As `ray_directions` gives them.
  std::uint32_t senses_with = 0;  ///< A bit for each state whose search for neighbors it can share.

  /// The state of the boid in a slot, or the species if that has none.
  const SpeciesView& role_at(std::size_t slot) const {
    return states ? state_views[states[slot]] : *this;
  }
  std::span<const SpeciesView> roles() const {
    return states ? std::span(state_views, state_count) : std::span(this, 1);
  }

  /// An obstacle that a boid chases isn't avoided.
  bool chases_obstacle(std::size_t obstacle) const {
    return std::any_of(place_pursuits.begin(), place_pursuits.end(), [&](const auto& pursuit) {
      return pursuit.chases && pursuit.weight > 0 && pursuit.subject.kind == Subject::kObstacle &&
             pursuit.subject.index == obstacle;
    });
  }

  Footing footing_at(std::size_t slot) const {
    return footings ? static_cast<Footing>(footings[slot]) : kAirborne;
  }

  bool sleeps(std::size_t slot) const { return lod_levels && lod_levels[slot] >= kAsleep; }

  /// Whether the summed steering has yet to go through `after_drag`, which inertia does earlier.
  bool needs_drag_gain() const { return drag_rate > kLongStep && !has_inertia(); }

  /// Whether the lanes of a packet may take their step in separate groups.
  bool steps_in_groups() const { return states || footings || lod_levels; }

  /// Returns the column of per-boid values of a trait, or null if there is none or this state
  /// ignores it.
  const std::uint32_t* column(Trait trait) const {
    return heeded_traits[index_of(trait)] ? traits[index_of(trait)] : nullptr;
  }
  /// Whether the trait may be nonzero for some boid.
  bool has(Trait trait) const { return usual(trait) != 0 || column(trait); }
  double value_at(Trait trait, std::size_t slot) const {
    return column(trait) && column(trait)[slot] != 0 ? trait_value(column(trait)[slot])
                                                     : usual(trait);
  }

  Vec3f position_at(std::size_t slot) const {
    return {positions[0][slot], positions[1][slot], positions[2] ? positions[2][slot] : 0};
  }
  PendingEvent make_event(PendingEvent::Kind kind, std::uint32_t slot,
                          std::size_t about = PendingEvent::kNothing) const {
    return {kind, ids[slot], species, slot, static_cast<std::uint32_t>(about), position_at(slot)};
  }
};

/// A goal or point obstacle, where it is now.
struct GoalView {
  Vec3f position, velocity;
  float weight = 0, radius2 = 0, inner_radius2 = 0, arrive = 0;
  SpeciesSet species;
  RouteView route;  ///< For fliers in 3D. Its arrays are null if the goal has no such route.
  std::span<const GroundRoute> ground_routes;
  std::uint32_t handle = 0;  ///< Set only if `arrive` is above 0.
};

struct StepView {
  Bounds bounds;
  Torus torus;
  Vec3f wind;
  Vec3d shift;  ///< The total that shifts of the origin have added to all positions.
  double dt = 0, time = 0;
  std::uint64_t seed = 0, step = 0;
  std::span<const SpeciesView> species;  ///< The views of their states follow in the same array.
  std::span<const GoalView> goals;
  std::span<const StreamView> streams;  ///< These and the formations are those with some weight.
  std::span<const FormationView> formations;
  SolidSet solids;
  EventQueue* event_queue = nullptr;

  /// The view of the boids that steer ahead, if there are any. Its `dt` is the time for which they
  /// hold the result, and it alone has `holds_steering` set.
  const StepView* steering_ahead = nullptr;
  bool holds_steering = false;
};

static_assert(std::is_trivially_copyable_v<StepView> && std::is_trivially_copyable_v<SpeciesView> &&
              std::is_trivially_copyable_v<GoalView> &&
              std::is_trivially_copyable_v<SolidSet::Entry>);

}  // namespace volery
