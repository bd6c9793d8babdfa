// The constants with which a boid's orientation and animation follow its motion.
#pragma once

#include <algorithm>

#include "base/trig.hpp"
#include "scene/behavior.hpp"

namespace volery {

/// They are the same for all boids of one species and state. `T` is a float, or one for each lane.
template <class T>
struct PoseRates {
  T leveling, banking;  ///< The fraction of the remaining error that one step removes.
  T hard_turn;  ///< The sideways change of velocity in one step that gives half the maximum bank.
  T steepest;   ///< The tangent of the maximum bank.
  T beat;       ///< Wingbeats in a step of level flight.
  /// The beat is scaled by the effort times the first of these, plus the second.
  T beat_per_effort, beat_at_rest;
  T per_climb;  ///< The effort per unit of upward speed.
  T per_gain;   ///< The effort per unit of speed gained in one step.
};

/// The efforts of a glide and of level flight.
inline constexpr float kMinFlightEffort = 0.3F, kLevelFlight = 0.6F;

/// With a `loop_period` above 0, the wings keep a steady beat that repeats after as many seconds.
inline PoseRates<float> pose_rates_of(const Behavior& role, double step, int dimensions,
                                      double loop_period) {
  constexpr float kMaxBankTangent = 1.7F;                      // about 60 degrees
  constexpr float kLevelingTime = 0.5F, kBankingTime = 0.15F;  // seconds
  const auto dt = static_cast<float>(step);
  // Scenes have no gravity, so a turn is judged against gaining top speed in one second.
  const double in_the_air = role.gait == Gait::kWalk ? role.speed.flight : role.speed.max;
  const float top_speed = std::max(static_cast<float>(in_the_air), 1e-12F);
  return {dt / (dt + kLevelingTime),
          dt / (dt + kBankingTime),
          2 * top_speed * dt,
          kMaxBankTangent * static_cast<float>(role.look.bank),
          static_cast<float>(looping_rate(role.look.beat, loop_period) * step),
          loop_period > 0 ? 0.F : 1.F,
          loop_period > 0 ? 1.F : 1 - kLevelFlight,
          dimensions == 3 ? 1.2F / top_speed : 0,
          0.6F / (top_speed * dt)};
}

/// The most cycles by which one step advances an animation.
inline constexpr float kMaxCycles = 64;

}  // namespace volery
