#include "world/pose/clips.hpp"

#include <algorithm>

#include "base/random.hpp"
#include "world/pose/mixer_kernel.hpp"

namespace volery {
namespace {

void mix_clips(const WorldState& world, const Species& species, Flock& flock, Range slots,
               bool starts) {
  if (!flock.keeps(kClipCue)) return;
  const MixerJob job{flock,
                     species.roles(),
                     static_cast<float>(world.model.dt),
                     random_key(world.model.seed, Purpose::kLook),
                     static_cast<std::uint32_t>(world.clock.step),
                     starts};
  run_mixers(world.simd, job, slots);
}

}  // namespace

void keep_mixers(Flock& flock, const Species& species, bool has_animation) {
  // A state that is entered again plays its `once` again, which only the step of entry can tell.
  const bool replays =
      std::any_of(species.states.begin(), species.states.end(),
                  [](const Role& state) { return state.on_foot.once || state.in_air.once; });
  for (const Column column : kMixerColumns)
    flock.keep_if(has_animation && species.mixes_clips() && (column != kClipEntered || replays),
                  column);
}

bool has_same_clips(const Species& before, const Species& after) {
  return before.mixes_clips() == after.mixes_clips() &&
         std::equal(before.roles().begin(), before.roles().end(), after.roles().begin(),
                    after.roles().end(), [](const Role& a, const Role& b) {
                      return a.on_foot == b.on_foot && a.in_air == b.in_air;
                    });
}

void reset_clips(const WorldState& world, const Species& species, Flock& flock, Range slots) {
  mix_clips(world, species, flock, slots, true);
}

void update_clips(const WorldState& world, const Species& species, Flock& flock, Range slots) {
  mix_clips(world, species, flock, slots, false);
}

}  // namespace volery
