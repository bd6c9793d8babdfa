// Updates a rendered boid's facing, up vector and bank from its velocity. `T` is a float, or a lane
// that is recorded for the GPU. There are no branches, so that compilers can vectorize loops over
// these functions.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>

#include "scene/behavior.hpp"

namespace volery {

/// Selects with a bit mask, since compilers turn `?:` on floats into a branch.
inline float pick(bool first, float a, float b) {
  std::array<std::uint32_t, 2> bits{};
  std::memcpy(&bits[0], &a, sizeof a);
  std::memcpy(&bits[1], &b, sizeof b);
  const std::uint32_t mask = 0 - static_cast<std::uint32_t>(first);
  const std::uint32_t picked = (bits[0] & mask) | (bits[1] & ~mask);
  std::memcpy(&a, &picked, sizeof a);
  return a;
}

template <class Flag, class T>
inline Vec3<T> pick(Flag first, Vec3<T> a, Vec3<T> b) {
  return {pick(first, a[0], b[0]), pick(first, a[1], b[1]), pick(first, a[2], b[2])};
}

/// Flushes a tiny number to 0, before it decays into the subnormal range.
template <class T>
inline T flush_to_zero(T x) {
  using std::abs;
  return pick(abs(x) < 1e-9F, T(0), x);
}

/// Returns the part of `v` that is perpendicular to the unit vector `axis`.
template <class T>
inline Vec3<T> square_to(Vec3<T> axis, Vec3<T> v) {
  return v - axis * dot(axis, v);
}

template <class T>
inline auto has_direction(Vec3<T> v) {
  return dot(v, v) > 1e-24F;
}

/// Normalizes `v`. The result is near 0 if `v` is too short to have a direction.
template <class T>
inline Vec3<T> direction_of(Vec3<T> v) {
  using std::sqrt;
  return v * (1.F / sqrt(dot(v, v) + 1e-32F));
}

template <class T>
inline Vec3<T> facing_along(Vec3<T> velocity, Vec3<T> before) {
  return pick(has_direction(velocity), direction_of(velocity), before);
}

/// Rotates `up` by the shortest rotation between two facings, which adds no roll.
template <class T>
inline Vec3<T> carry(Vec3<T> up, Vec3<T> from, Vec3<T> to) {
  const T agreement = 1.F + dot(from, to);
  const auto reversed = agreement <= 0.01F;
  const T share = pick(reversed, T(0), dot(up, to)) / pick(reversed, T(1), agreement);
  return direction_of(square_to(to, up - (from + to) * share));
}

/// Rolls `up` toward level by the fraction `share`. The correction fades in vertical flight, where
/// level is undefined.
template <class T>
inline Vec3<T> level_out(Vec3<T> up, Vec3<T> facing, T share) {
  using std::sqrt;
  const Vec3<T> level = square_to(facing, {T(0), T(1), T(0)});
  const Vec3<T> left = cross(up, facing);
  const T flatness = sqrt(dot(level, level));
  const T lean = dot(level, left);
  const T pull = pick(dot(level, up) < 0.F, pick(lean < 0.F, -flatness, flatness), lean);
  const Vec3<T> rolled = direction_of(up + left * (pull * flatness * share));
  return {flush_to_zero(rolled[0]), flush_to_zero(rolled[1]), flush_to_zero(rolled[2])};
}

/// The constants of a pose update, which are the same for a whole species.
template <class T>
struct PoseRates {
  T leveling, banking;  ///< The fraction of the remaining error that one step removes.
  T hard_turn;  ///< The sideways change of velocity in one step that gives half the maximum bank.
  T steepest;   ///< The tangent of the maximum bank.
  T beat;       ///< Wingbeats in a step of level flight.
  T per_climb,
      per_gain;  ///< The effort per unit of upward speed, and per unit of speed gained in one step.
};

inline PoseRates<float> pose_rates_of(const Behavior& species, double step, int dimensions) {
  constexpr float kMaxBankTangent = 1.7F;                      // about 60 degrees
  constexpr float kLevelingTime = 0.5F, kBankingTime = 0.15F;  // seconds
  const auto dt = static_cast<float>(step);
  // Scenes have no gravity, so a turn is judged against gaining top speed in one second.
  const float top_speed = std::max(static_cast<float>(species.speed.max), 1e-12F);
  return {dt / (dt + kLevelingTime),
          dt / (dt + kBankingTime),
          2 * top_speed * dt,
          kMaxBankTangent * static_cast<float>(species.look.bank),
          static_cast<float>(species.look.beat * step),
          dimensions == 3 ? 1.2F / top_speed : 0,
          0.6F / (top_speed * dt)};
}

/// Returns the next tangent of the bank angle. `change` is the step's change of velocity.
template <class T>
inline T next_bank(T bank, Vec3<T> change, Vec3<T> up, Vec3<T> facing, const PoseRates<T>& rates) {
  using std::abs;
  const T turn = dot(change, cross(up, facing));
  const T wanted = rates.steepest * turn / (abs(turn) + rates.hard_turn);
  return flush_to_zero(bank + (wanted - bank) * rates.banking);
}

template <class T>
inline T fraction_of(T x) {
  return x - floor(x);
}

/// Returns the fractional part of `x`, which must not be negative. Unlike `floor`, this vectorizes
/// with SSE2.
inline float fraction_of(float x) {
  const float small = pick(x < 0x1p23F, x, 0.F);
  return small - static_cast<float>(static_cast<std::int32_t>(small));
}

/// Advances an animation, which is (phase, effort, cycles in the last step).
template <class T>
inline Vec3<T> next_animation(Vec3<T> animation, T wanted_effort, T cycles,
                              const PoseRates<T>& rates) {
  return {fraction_of(animation[0] + cycles),
          flush_to_zero(animation[1] + (wanted_effort - animation[1]) * rates.banking),
          pick(cycles < 1.F, cycles, T(1))};
}

/// The efforts of a glide and of level flight.
inline constexpr float kMinFlightEffort = 0.3F, kLevelFlight = 0.6F;

/// Advances the wingbeat, which is harder and faster while the boid climbs or accelerates.
template <class T>
inline Vec3<T> next_beat(Vec3<T> animation, Vec3<T> velocity, Vec3<T> change, Vec3<T> facing,
                         const PoseRates<T>& rates) {
  const T effort =
      kLevelFlight + velocity[1] * rates.per_climb + dot(change, facing) * rates.per_gain;
  const T held =
      pick(effort < kMinFlightEffort, T(kMinFlightEffort), pick(effort < 1.F, effort, T(1)));
  return next_animation(animation, held, rates.beat * (animation[1] + (1 - kLevelFlight)), rates);
}

}  // namespace volery
