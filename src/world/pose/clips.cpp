#include "world/pose/clips.hpp"

#include <algorithm>
#include <cmath>

#include "animation/clip_mixer.hpp"
#include "base/random.hpp"
#include "rules/life_view.hpp"
#include "world/pose/orientation.hpp"

namespace volery {
namespace {

// These are the positions of the upper bits of a cue.
constexpr int kPlaysOnceShift = 16, kOnceShift = 18, kPlaylistShift = 20;

/// The columns of one flock, a boid at a time.
class MixerColumns {
 public:
  MixerColumns(const WorldState& world, const Species& species, Flock& flock)
      : roles_(species.roles()),
        dt_(static_cast<float>(world.model.dt)),
        look_key_(random_key(world.model.seed, Purpose::kLook)),
        flock_(flock),
        velocities_(flock.axes(kVelocity)),
        mixes_(flock.axes(kClipMix)),
        changes_(flock.axes(kClipChange)),
        lifts_(flock.array(kLift)),
        lift_changes_(flock.array(kLiftChange)),
        cues_(flock.words(kClipCue)),
        cued_steps_(flock.words(kClipEntered)),
        states_(flock.words(kState)),
        entered_steps_(flock.words(kEntered)),
        footings_(flock.words(kFooting)) {}

  void reset(std::uint32_t slot, std::uint64_t step) {
    const std::uint32_t age = entered_steps_ ? static_cast<std::uint32_t>(step) - entered_steps_[slot] : 0;
    store(slot, ClipMixer::started(playlist(slot), input(slot, pose_record(flock_, slot)), static_cast<float>(age) * dt_));
  }

  void update(std::uint32_t slot) {
    PoseRecord& record = pose_record(flock_, slot);
    ClipMixer mixer = load(slot);
    if (cues_[slot] >> kPlaylistShift != playlist_number(slot) ||
        (cued_steps_ && cued_steps_[slot] != entered_steps_[slot]))
      mixer.once = ClipMixer::Once::kWaiting;
    const float cycles = mixer.step(playlist(slot), input(slot, record));
    store(slot, mixer);
    if (cycles == record.cycles) return;
    const float phase = record.phase - record.cycles + cycles;
    record.phase = phase - std::floor(phase);
    record.cycles = cycles;
  }

 private:
  std::uint32_t state(std::uint32_t slot) const { return states_ ? states_[slot] : 0; }
  bool is_down(std::uint32_t slot) const { return footings_ && footings_[slot] >= kGrounded; }
  std::uint32_t playlist_number(std::uint32_t slot) const { return 2 * state(slot) + (is_down(slot) ? 1 : 0); }

  const Playlist& playlist(std::uint32_t slot) const {
    const Role& role = roles_[state(slot)];
    return is_down(slot) && role.gait != Gait::kFly ? role.on_foot : role.in_air;
  }

  /// The boid's own numbers are those that `LifeBuffers::animation` has.
  MixerInput input(std::uint32_t slot, const PoseRecord& record) const {
    const std::uint32_t drawn = random_word(look_key_, flock_.ids()[slot]);
    const Vec3f velocity{velocities_[0][slot], velocities_[1][slot], velocities_[2] ? velocities_[2][slot] : 0};
    return {dt_, is_down(slot) ? length(velocity) : record.effort,
            record.phase - record.cycles + static_cast<float>(drawn & 0xff) / 256, record.cycles,
            static_cast<float>(drawn >> 8) * 0x1p-24F};
  }

  ClipMixer load(std::uint32_t slot) const {
    const std::uint32_t cue = cues_[slot];
    const auto track = [&](int k) {
      return ClipTrack{static_cast<std::uint8_t>(cue >> 8 * k), (cue >> (kPlaysOnceShift + k) & 1) != 0,
                       mixes_[k][slot], changes_[k][slot]};
    };
    return {{track(0), track(1)}, static_cast<ClipMixer::Once>(cue >> kOnceShift & 3), mixes_[2][slot], 0, lifts_[slot], 0};
  }

  void store(std::uint32_t slot, const ClipMixer& mixer) {
    std::uint32_t cue = playlist_number(slot) << kPlaylistShift | static_cast<std::uint32_t>(mixer.once) << kOnceShift;
    for (int k = 0; k < 2; ++k) {
      const ClipTrack& track = mixer.tracks[k];
      cue |= std::uint32_t{track.clip} << 8 * k | static_cast<std::uint32_t>(track.plays_once) << (kPlaysOnceShift + k);
      mixes_[k][slot] = track.progress;
      changes_[k][slot] = track.advance;
    }
    cues_[slot] = cue;
    if (cued_steps_) cued_steps_[slot] = entered_steps_[slot];
    mixes_[2][slot] = mixer.weight;
    changes_[2][slot] = mixer.weight_change;
    lifts_[slot] = mixer.lift;
    lift_changes_[slot] = mixer.lift_change;
  }

  const std::span<const Role> roles_;
  const float dt_;
  const std::uint64_t look_key_;
  Flock& flock_;
  const Axes velocities_, mixes_, changes_;
  float *lifts_, *lift_changes_;
  std::uint32_t *cues_, *cued_steps_;
  const std::uint32_t *states_, *entered_steps_, *footings_;
};

}  // namespace

void keep_mixers(Flock& flock, const Species& species, bool has_animation) {
  // A state that is entered again plays its `once` again, which only the step of entry can tell.
  const bool replays = std::any_of(species.states.begin(), species.states.end(),
                                   [](const Role& state) { return state.on_foot.once || state.in_air.once; });
  for (const Column column : kMixerColumns)
    flock.keep_if(has_animation && species.mixes_clips() && (column != kClipEntered || replays), column);
}

bool has_same_clips(const Species& before, const Species& after) {
  return before.mixes_clips() == after.mixes_clips() &&
         std::equal(before.roles().begin(), before.roles().end(), after.roles().begin(), after.roles().end(),
                    [](const Role& a, const Role& b) { return a.on_foot == b.on_foot && a.in_air == b.in_air; });
}

void reset_clips(const WorldState& world, const Species& species, Flock& flock, Range slots) {
  if (!flock.keeps(kClipCue)) return;
  MixerColumns columns(world, species, flock);
  for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot) columns.reset(slot, world.clock.step);
}

void update_clips(const WorldState& world, const Species& species, Flock& flock, Range slots) {
  if (!flock.keeps(kClipCue)) return;
  MixerColumns columns(world, species, flock);
  for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot) columns.update(slot);
}

}  // namespace volery
