// What the kernels read of gaits and triggers.
#pragma once

#include <array>
#include <cstdint>

#include "base/limits.hpp"
#include "volery/events.hpp"

namespace volery {

/// A boid's current mode of locomotion. These numbers are part of the checkpoint format.
enum Footing : std::uint8_t {
  kAirborne,  ///< In free flight, moved only by the steering rules.
  kRising,
  kGliding,  ///< Descending to the ground.
  kHoming,   ///< Flying to its spot on a perch.
  kGrounded,
  kPerched
};

/// How a boid takes a step, by its distance from the observers. These numbers are part of the
/// checkpoint format.
enum LodLevel : std::uint8_t {
  kFullRate,
  kSteersAhead,  ///< It steers for this step and the next few, and then moves like one that coasts.
  kCoasting,     ///< It moves with the acceleration that it holds.
  kAsleep,       ///< It stays as it is, but others sense it.
  kDormant       ///< It is asleep where no one who is awake could sense it, and so isn't indexed.
};

/// Returns an event's bit in a boid's `recent_events`.
constexpr std::uint32_t event_bit(EventKind kind) { return 1U << static_cast<int>(kind); }

/// What a trigger's `near` or `far` names, or what a boid flees or chases.
struct Subject {
  enum Kind : std::uint8_t { kNone, kSpecies, kGoal, kObstacle };
  Kind kind = kNone;
  std::uint32_t index = 0;
};

/// A `Trigger` with its times in steps.
struct TriggerView {
  static constexpr std::uint8_t kNoState = UINT8_MAX;

  std::uint32_t from = 0, to = 0;
  std::uint32_t soonest = 0, latest = 0, delay = 0;
  float rounding = 0;               ///< The part of a step by which `soonest` was rounded up.
  std::uint32_t recent_events = 0;  ///< The `event_bit` of the trigger's `on`, or 0.
  double chance = 1;                ///< The probability of firing in one step.
  std::uint64_t key = 0;            ///< The key of its random draws.
  Subject near_to, far_from;
  float radius = 0, follows = 0;
  /// For each species, the state that has the same name as `to`, or `kNoState`.
  std::array<std::uint8_t, kMaxSpecies> to_of_species{};
};

/// How many of a species are in each state.
using Headcount = std::array<std::uint32_t, kMaxStates>;

}  // namespace volery
