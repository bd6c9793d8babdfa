#include "world/step/lod.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "world/pose/poses.hpp"

namespace volery {
namespace {

using BySpecies = std::array<double, kMaxSpecies>;

/// For each species, the distance from the observers beyond which no boid that is awake can sense
/// or catch one of it.
BySpecies dormant_distances(const Model& model) {
  BySpecies distances{};
  double widest_body = 0, by_anyone = 0;
  for (const Species& species : model.species) {
    for (const Role& role : species.roles()) {
      const auto senses = [&](std::uint32_t other, double radius) {
        distances[other] = std::max(distances[other], species.lod_far + radius);
      };
      widest_body = std::max(widest_body, role.body.radius);
      // Separation and vision take in every species.
      by_anyone = std::max(by_anyone, species.lod_far + role.vision.radius);
      for (const Pursuit& threat : role.flees) senses(threat.other, threat.radius);
      for (const PairRule& rule : role.pairs) senses(rule.other, rule.radius);
      // A catch counts anywhere along the hunter's move.
      const double fastest = species.speed.flight * (1 + role.speed.spread) + length(model.wind);
      if (role.body.collides)
        by_anyone =
            std::max(by_anyone, species.lod_far + 2 * (role.body.radius + fastest * model.dt));
      for (const Pursuit& prey : role.chases)
        senses(prey.other, std::max(prey.radius, prey.reach + 2 * fastest * model.dt));
    }
    for (const Trigger& trigger : species.triggers)
      if (trigger.near_to.starts_with("species.") || trigger.far_from.starts_with("species."))
        by_anyone = std::max(by_anyone, species.lod_far + trigger.radius);
  }
  // A ray meets a body before its center. The last factor covers rounding.
  for (double& distance : distances) distance = std::max(distance, by_anyone + widest_body) * 1.001;
  return distances;
}

/// Assigns the levels of one species. Its loops over a batch have no branches, so that compilers
/// run them on vectors.
class LodAssigner {
 public:
  LodAssigner(const WorldState& world, const Species& species, Flock& flock, double dormant)
      : model_(world.model),
        flock_(flock),
        near2_(species.may_coast() ? squared(species.lod_near) : kInfinite2),
        far2_(squared(species.lod_far)),
        dormant2_(squared(dormant)),
        // Species take turns, so that the work of steering is spread over the steps.
        is_turn_((world.clock.step + species.index) % coasting_interval(model_.dt) == 0) {}

  void assign(Range slots) {
    for (std::uint32_t first = slots.begin; first < slots.end; first += kBatch)
      assign_batch(first, std::min(kBatch, slots.end - first));
  }

  std::uint32_t dormant_count() const { return dormant_count_; }
  bool any_steers_ahead() const { return any_steers_ahead_; }

 private:
  static constexpr std::uint32_t kBatch = 256;
  using Floats = std::array<float, kBatch>;

  /// The squared distances to the nearest observer, or 0 if there is none.
  Floats distances2(std::uint32_t first, std::uint32_t count) const {
    const Bounds& bounds = model_.bounds;
    Floats nearest;
    nearest.fill(model_.observers.empty() ? 0 : kInfinite2);
    for (const Observer& observer : model_.observers) {
      const Vec3f at = bounds.wrapped(Vec3f(observer.at));
      Floats sum{};
      for (int k = 0; k < bounds.dimensions; ++k) {
        const float* positions = flock_.array(kPosition, k) + first;
        const float period = bounds.wraps(k) ? bounds.size(k) : kFarAway, center = at[k];
        for (std::uint32_t i = 0; i < count; ++i) {
          const float direct = std::abs(positions[i] - center);
          const float shortest = std::min(direct, period - direct);
          sum[i] += shortest * shortest;
        }
      }
      for (std::uint32_t i = 0; i < count; ++i) nearest[i] = std::min(nearest[i], sum[i]);
    }
    return nearest;
  }

  void assign_batch(std::uint32_t first, std::uint32_t count) {
    const Floats distance2 = distances2(first, count);
    std::uint32_t* levels = flock_.words(kLodLevel) + first;
    std::array<std::uint32_t, kBatch> before;
    std::copy_n(levels, count, before.begin());
    const float near2 = near2_, far2 = far2_, dormant2 = dormant2_;
    const std::uint32_t if_coasting = is_turn_ ? kSteersAhead : kCoasting;
    std::uint32_t dormant = 0, fall_asleep = 0, steer_ahead = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      const bool was_coasting = before[i] - kSteersAhead < 2;
      std::uint32_t level = was_coasting ? if_coasting : std::uint32_t{kSteersAhead};
      level = distance2[i] > near2 ? level : std::uint32_t{kFullRate};
      level = distance2[i] > far2 ? std::uint32_t{kAsleep} : level;
      level = distance2[i] > dormant2 ? std::uint32_t{kDormant} : level;
      levels[i] = level;
      dormant += std::uint32_t{level == kDormant};
      steer_ahead |= std::uint32_t{level == kSteersAhead};
      fall_asleep |= std::uint32_t{level >= kAsleep} & std::uint32_t{before[i] < kAsleep};
    }
    dormant_count_ += dormant;
    if (steer_ahead != 0) any_steers_ahead_ = true;

    // A perched boid doesn't steer, and so has nothing to coast with when it leaves.
    if (const std::uint32_t* footings = flock_.words(kFooting); footings && steer_ahead != 0)
      for (std::uint32_t i = 0; i < count; ++i)
        if (footings[first + i] == kPerched && levels[i] == kSteersAhead) levels[i] = kFullRate;
    // The time in a state stands still in sleep.
    if (std::uint32_t* entered = flock_.words(kEntered))
      for (std::uint32_t i = 0; i < count; ++i)
        entered[first + i] += std::uint32_t{levels[i] >= kAsleep};
    for (std::uint32_t i = 0; i < count && fall_asleep != 0; ++i)
      if (levels[i] >= kAsleep && before[i] < kAsleep) freeze_pose(flock_, first + i);
  }

  const Model& model_;
  Flock& flock_;
  float near2_, far2_, dormant2_;
  bool is_turn_;  ///< Whether the boids that coast steer in this step.
  std::atomic<std::uint32_t> dormant_count_ = 0;
  std::atomic<bool> any_steers_ahead_ = false;
};

/// Swaps only the boids that are on the wrong side, which are few after the first time.
void move_dormant_past(Flock& flock, std::uint32_t indexed) {
  const std::uint32_t* levels = flock.words(kLodLevel);
  std::uint32_t other = indexed;
  for (std::uint32_t slot = 0; slot < indexed; ++slot) {
    if (levels[slot] != kDormant) continue;
    while (levels[other] == kDormant) ++other;
    flock.swap_slots(slot, other);
  }
}

}  // namespace

int coasting_interval(double dt) {
  constexpr double kSeconds = 0.1;  // Flocks keep their look at 10 steps a second.
  return static_cast<int>(std::clamp(std::round(kSeconds / dt), 2.0, 8.0));
}

LodPlan assign_lod(WorldState& world) {
  const BySpecies dormant = dormant_distances(world.model);
  LodPlan plan;
  for (const Species& species : world.model.species) {
    Flock& flock = world.boids.write()[species.index];
    plan.indexed[species.index] = flock.size();
    if (!species.has_lod()) continue;
    LodAssigner assigner(world, species, flock, dormant[species.index]);
    world.runner.for_ranges(flock.size(), 32768, [&](Range slots) { assigner.assign(slots); });
    plan.indexed[species.index] -= assigner.dormant_count();
    plan.steer_ahead[species.index] = assigner.any_steers_ahead();
    move_dormant_past(flock, plan.indexed[species.index]);
  }
  return plan;
}

void for_each_awake_run(const Flock& flock, Range slots, FunctionRef<void(Range)> visit) {
  const std::uint32_t* levels = flock.words(kLodLevel);
  if (!levels) return visit(slots);
  const auto is_awake = [](std::uint32_t level) { return level < kAsleep; };
  const std::uint32_t* last = levels + slots.end;
  for (const std::uint32_t* end = levels + slots.begin; end != last;) {
    const std::uint32_t* begin = std::find_if(end, last, is_awake);
    end = std::find_if_not(begin, last, is_awake);
    if (begin != end)
      visit({static_cast<std::uint32_t>(begin - levels), static_cast<std::uint32_t>(end - levels)});
  }
}

}  // namespace volery
