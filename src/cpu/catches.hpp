// Works out exactly which hunter has caught a boid in a step, if any has.
#pragma once

#include <array>
#include <tuple>

#include "rules/step_view.hpp"

namespace volery {

/// Within what distance a hunter in some state catches a species.
inline double catch_distance(const SpeciesView& hunter, std::uint32_t prey) {
  for (const Pursuit& chase : hunter.chases)
    if (chase.other == prey) return chase.reach;
  return 0;
}

/// The first catch of each of up to `kMaxLanes` consecutive prey.
class FirstCatches {
 public:
  FirstCatches(const StepView& world, const SpeciesView& prey, Range slots)
      : world_(world), prey_(prey), slots_(slots) {}

  /// Tests one hunter against some lanes.
  void offer(LaneBits lanes, const SpeciesView& hunters, std::uint32_t slot);

  void note_all() const {
    for_each_lane(caught_, [&](std::uint32_t lane) { note(lane); });
  }

 private:
  struct Catch {
    double time, distance;  ///< The time is a part of the step.
    std::uint32_t id, species, slot;

    auto rank() const { return std::tuple(time, distance, id); }
  };

  void note(std::uint32_t lane) const;

  const StepView& world_;
  const SpeciesView& prey_;
  Range slots_;
  LaneBits caught_ = 0;
  std::array<Catch, kMaxLanes> catches_;  ///< Only those of `caught_` have values.
};

}  // namespace volery
