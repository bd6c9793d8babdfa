// A species with its states and triggers, as the model has it.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "animation/playlist.hpp"
#include "scene/behavior.hpp"
#include "volery/events.hpp"

namespace volery {

/// A species, or one of its states.
struct Role : Behavior {
  std::string name;
  /// A species' is its place in `Model::species`. Those of all states follow, species by species.
  std::uint32_t index = 0;
  std::vector<Pursuit> flees, chases;  ///< All states of a species list the same others.
  std::vector<PlacePursuit> place_pursuits;
  std::vector<PairRule> pairs;
  std::vector<std::uint32_t> perches;  ///< Where it may sit, by index in `Model::perches`.
  Playlist on_foot, in_air;            ///< Without a model, both are empty.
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
    std::string along{};  ///< The whole path of a goal. If that is a stream, it is the region.
  } spawn;
  /// The distances from the nearest observer beyond which its boids coast, and sleep. Windows'
  /// headers define `near` and `far` as macros.
  double lod_near = kUnlimited, lod_far = kUnlimited;
  std::vector<Role> states;
  std::uint32_t start = 0;
  std::vector<Trigger> triggers;

  /// What its boids may be: its states, or else itself.
  std::span<const Role> roles() const {
    return states.empty() ? std::span(static_cast<const Role*>(this), 1) : std::span(states);
  }
  const Role& role(std::uint32_t state) const { return roles()[state]; }

  template <class Test>
  bool has_trigger(const Test& test) const {
    return std::any_of(triggers.begin(), triggers.end(), test);
  }

  bool has_model() const { return !role(0).in_air.loops.empty() || role(0).in_air.once; }
  /// Whether each boid needs a mixer, which it doesn't while all loop one clip by their phase.
  bool mixes_clips() const {
    return has_model() && (!states.empty() || lands() || in_air.once || in_air.loops.size() > 1);
  }

  bool has_lod() const { return std::min(lod_near, lod_far) != kUnlimited; }
  bool may_coast() const { return lod_near < lod_far; }

  /// Whether its boids may ever be other than flying.
  bool lands() const { return ever(Gait::kWalk) || ever(Gait::kPerch); }
  bool ever(Gait wanted) const {
    const std::span<const Role> all = roles();
    return std::any_of(all.begin(), all.end(),
                       [&](const Role& each) { return each.gait == wanted; });
  }
};

}  // namespace volery
