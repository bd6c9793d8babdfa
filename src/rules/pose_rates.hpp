// How a drawn boid's facing, back and bank follow its velocity. `T` is a float or a recorded lane.
// There are no branches, so that compilers run loops of these on vectors.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>

#include "scene/behavior.hpp"

namespace volery {

/// Compilers turn `?:` on floats into a branch.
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

/// Cuts a number to 0 before it decays into the subnormal ones.
template <class T>
inline T cut_tiny(T x) {
  using std::abs;
  return pick(abs(x) < 1e-9F, T(0), x);
}

template <class T>
inline Vec3<T> square_to(Vec3<T> axis, Vec3<T> v) {
  return v - axis * dot(axis, v);
}

template <class T>
inline auto has_direction(Vec3<T> v) {
  return dot(v, v) > 1e-24F;
}

/// Near 0 for a vector that has no direction.
template <class T>
inline Vec3<T> direction_of(Vec3<T> v) {
  using std::sqrt;
  return v * (1.F / sqrt(dot(v, v) + 1e-32F));
}

template <class T>
inline Vec3<T> facing_along(Vec3<T> velocity, Vec3<T> before) {
  return pick(has_direction(velocity), direction_of(velocity), before);
}

/// Takes `up` along the shortest turn between two facings, which adds no roll.
template <class T>
inline Vec3<T> carry(Vec3<T> up, Vec3<T> from, Vec3<T> to) {
  const T agreement = 1.F + dot(from, to);
  const auto reversed = agreement <= 0.01F;
  const T share = pick(reversed, T(0), dot(up, to)) / pick(reversed, T(1), agreement);
  return direction_of(square_to(to, up - (from + to) * share));
}

/// Rolls a share of the way to level. The pull fades in vertical flight, where level has no
/// meaning.
template <class T>
inline Vec3<T> level_out(Vec3<T> up, Vec3<T> facing, T share) {
  using std::sqrt;
  const Vec3<T> level = square_to(facing, {T(0), T(1), T(0)});
  const Vec3<T> left = cross(up, facing);
  const T flatness = sqrt(dot(level, level));
  const T lean = dot(level, left);
  const T pull = pick(dot(level, up) < 0.F, pick(lean < 0.F, -flatness, flatness), lean);
  const Vec3<T> rolled = direction_of(up + left * (pull * flatness * share));
  return {cut_tiny(rolled[0]), cut_tiny(rolled[1]), cut_tiny(rolled[2])};
}

/// The parts of one step that are the same for a whole species.
template <class T>
struct PoseRates {
  T leveling, banking;  ///< The shares of the way to go in one step.
  T hard_turn;          ///< A sideways change of velocity that asks for half the steepest bank.
  T steepest;           ///< The tangent of that bank.
  T beat;               ///< Wingbeats in a step of level flight.
  T per_climb,
      per_gain;  ///< The effort that a speed upward takes, and a gain of speed in one step.
};

inline PoseRates<float> pose_rates_of(const Behavior& species, double step, int dimensions) {
  constexpr float kSteepest = 1.7F;                            // about 60 degrees
  constexpr float kLevelingTime = 0.5F, kBankingTime = 0.15F;  // seconds
  const auto dt = static_cast<float>(step);
  // Scenes have no gravity, so a turn is judged against gaining top speed in one second.
  const float top_speed = std::max(static_cast<float>(species.speed.max), 1e-12F);
  return {dt / (dt + kLevelingTime),
          dt / (dt + kBankingTime),
          2 * top_speed * dt,
          kSteepest * static_cast<float>(species.look.bank),
          static_cast<float>(species.look.beat * step),
          dimensions == 3 ? 1.2F / top_speed : 0,
          0.6F / (top_speed * dt)};
}

/// Takes and gives the bank's tangent. `change` is that of the velocity.
template <class T>
inline T next_bank(T bank, Vec3<T> change, Vec3<T> up, Vec3<T> facing, const PoseRates<T>& rates) {
  using std::abs;
  const T turn = dot(change, cross(up, facing));
  const T wanted = rates.steepest * turn / (abs(turn) + rates.hard_turn);
  return cut_tiny(bank + (wanted - bank) * rates.banking);
}

template <class T>
inline T fraction_of(T x) {
  return x - floor(x);
}

/// For a number from 0 up. Unlike `floor`, this runs on the vectors that every x86 processor has.
inline float fraction_of(float x) {
  const float small = pick(x < 0x1p23F, x, 0.F);
  return small - static_cast<float>(static_cast<std::int32_t>(small));
}

/// A gesture is a phase, an effort, and the cycles of the last step.
template <class T>
inline Vec3<T> next_animation(Vec3<T> animation, T wanted_effort, T cycles,
                              const PoseRates<T>& rates) {
  return {fraction_of(animation[0] + cycles),
          cut_tiny(animation[1] + (wanted_effort - animation[1]) * rates.banking),
          pick(cycles < 1.F, cycles, T(1))};
}

/// The efforts of a glide and of level flight.
inline constexpr float kMinInAir = 0.3F, kLevelFlight = 0.6F;

/// Wings beat harder and faster in a climb or a spurt.
template <class T>
inline Vec3<T> next_beat(Vec3<T> animation, Vec3<T> velocity, Vec3<T> change, Vec3<T> facing,
                         const PoseRates<T>& rates) {
  const T effort =
      kLevelFlight + velocity[1] * rates.per_climb + dot(change, facing) * rates.per_gain;
  const T held = pick(effort < kMinInAir, T(kMinInAir), pick(effort < 1.F, effort, T(1)));
  return next_animation(animation, held, rates.beat * (animation[1] + (1 - kLevelFlight)), rates);
}

}  // namespace volery
