#include "world/state/columns.hpp"

#include <algorithm>
#include <functional>

namespace volery {

void keep_behavior_columns(Flock& flock, const Species& species) {
  const bool delays = species.has_trigger([](const Trigger& trigger) { return trigger.delay > 0; });
  for (const Column column : {kState, kEntered}) flock.keep_if(!species.states.empty(), column);
  for (const Column column : {kNextState, kWait}) flock.keep_if(delays, column);
  // These three are kept from when a boid first needs them.
  if (!delays) flock.keep_if(false, kWaitRounding);
  if (species.states.empty())
    for (const Column column : {kAgeOffset, kEnteringTank}) flock.keep_if(false, column);
  flock.keep_if(species.has_trigger([](const Trigger& trigger) { return trigger.on.has_value(); }),
                kRecentEvents);
  flock.keep_if(species.lands(), kFooting);
  flock.keep_if(species.ever(Gait::kPerch), kSpot);
  flock.keep_if(species.ever(Gait::kWalk) && flock.dimensions() == 3, kSwerve);
  // These are kept from when a boid first needs them, too.
  if (!species.ever(Gait::kPerch))
    for (const Column column : {kWaypointCount, kWaypoint1, kWaypoint2, kWaypoint3, kSpotShift})
      flock.keep_if(false, column);
  flock.keep_if(species.has_lod(), kLodLevel);
  for (const Column column : {kHeldSteering, kHeldMinSpeed, kHeldMaxSpeed})
    flock.keep_if(species.may_coast(), column);
  const auto in_any_role = [&](bool (Behavior::*test)() const) {
    return std::any_of(species.roles().begin(), species.roles().end(), std::mem_fn(test));
  };
  for (const Column column : kMemoryColumns)
    flock.keep_if(in_any_role(&Behavior::remembers), column);
  flock.keep_if(in_any_role(&Behavior::has_inertia), kTurnRate);
  flock.keep_if(in_any_role(&Behavior::has_own_heading), kOwnHeading);
}

}  // namespace volery
