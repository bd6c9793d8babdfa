#include "world/pose/mixer_kernel.hpp"

#include <bit>

#include "rules/life_view.hpp"
#include "world/pose/orientation.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "world/pose/mixer_kernel.cpp"
#include <hwy/foreach_target.h>
// The header above must come first.
#include "world/pose/own_numbers-inl.hpp"
#include "world/pose/transpose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {
namespace {

/// How far a playlist's `once` has come.
enum OnceStage : std::uint8_t { kOnFirstTrack, kOnSecondTrack, kWaiting, kOver };

// These are the positions of the upper bits of a cue.
constexpr int kPlaysOnceShift = 16, kStageShift = 18, kPlaylistShift = 20;

/// The lift changes by at most this many lengths of the model in the time of a fade.
constexpr float kLiftPerFade = 0.5F;

VOLERY_INLINE Floats fraction_of(Floats cycles) { return cycles - Floor(cycles); }
VOLERY_INLINE Mask is(Words x, std::uint32_t value) { return equal(x, broadcast_word(value)); }
VOLERY_INLINE Mask select_mask(Mask mask, Mask yes, Mask no) {
  return Or(And(mask, yes), AndNot(mask, no));
}

/// A `PlayedClip` in each lane. The rate is -1 where it follows the phase.
struct ClipLanes {
  Words index;
  Floats rate, phase_offset, stride, lift;
};

VOLERY_INLINE ClipLanes broadcast_clip(const PlayedClip& clip) {
  return {broadcast_word(clip.index), broadcast(clip.follows_phase ? -1.F : clip.rate),
          broadcast(clip.phase_offset), broadcast(clip.stride), broadcast(clip.lift)};
}

VOLERY_INLINE ClipLanes select_clip(Mask mask, const ClipLanes& yes, const ClipLanes& no) {
  return {select(mask, yes.index, no.index), select(mask, yes.rate, no.rate),
          select(mask, yes.phase_offset, no.phase_offset), select(mask, yes.stride, no.stride),
          select(mask, yes.lift, no.lift)};
}

/// The one or two clips that should be playing.
struct ClipBlend {
  ClipLanes main, other;
  Floats share;  ///< The weight of `other`, which is at most a half.
  Floats fade;   ///< Seconds.
  Mask is_once;
};

struct Track {
  Words clip;
  Mask plays_once;
  Floats progress, advance;  ///< Fractions of the clip: so far, and in the last step.
};

/// The lanes in which a clip is on each of the two tracks.
struct TrackChoice {
  Mask first, second;

  VOLERY_INLINE Mask either() const { return Or(first, second); }
};

/// One vector of consecutive boids.
class MixerPacket {
 public:
  VOLERY_INLINE MixerPacket(const MixerJob& job, std::uint32_t first, std::uint32_t count)
      : job_(job), flock_(job.flock), first_(first), count_(count) {}

  VOLERY_INLINE void run() {
    load_boids();
    if (job_.starts) {
      start();
    } else {
      load_mixers();
      step();
    }
    store_mixers();
  }

 private:
  /// The boids past the range may be another thread's, so a partial vector goes through a copy.
  template <class T>
  VOLERY_INLINE auto read(const T* column) const {
    if (count_ == kLanes) return load(column, first_);
    std::array<T, kLanes> copy{};
    std::copy_n(column + first_, count_, copy.begin());
    return load(copy.data(), 0);
  }

  template <class Lanes, class T>
  VOLERY_INLINE void write(Lanes lanes, T* column) const {
    if (count_ == kLanes) return StoreU(lanes, hn::DFromV<Lanes>(), column + first_);
    std::array<T, kLanes> copy;
    StoreU(lanes, hn::DFromV<Lanes>(), copy.data());
    std::copy_n(copy.begin(), count_, column + first_);
  }

  VOLERY_INLINE Words read_or_zero(Column column) const {
    return flock_.keeps(column) ? read(flock_.words(column)) : broadcast_word(0);
  }

  VOLERY_INLINE void load_boids() {
    const CellsBySlot<float> records = flock_.cells(kRotation);
    for (std::uint32_t lane = 0; lane < kLanes; ++lane)
      records_[lane] = &records[first_ + (lane < count_ ? lane : 0)];
    animation_ = load_quads(records_.data(), kAnimation);
    const Mask is_down = Not(less(read_or_zero(kFooting), broadcast_word(kGrounded)));
    playlists_ =
        ShiftLeft<1>(read_or_zero(kState)) + select(is_down, broadcast_word(1), broadcast_word(0));
    drive_ = animation_[1];
    if (!any(is_down)) return;
    const Vectors<3> velocity = load_xyz(flock_.axes(kVelocity), first_);
    drive_ = select(is_down, Sqrt(dot(velocity, velocity)), drive_);
  }

  VOLERY_INLINE void load_mixers() {
    const Words cue = read(flock_.words(kClipCue)), low_byte = broadcast_word(0xff);
    const auto has_bit = [&](int bit) VOLERY_INLINE_LAMBDA {
      return Not(is(And(cue, broadcast_word(1U << bit)), 0));
    };
    first_track_ = {And(cue, low_byte), has_bit(kPlaysOnceShift), read(flock_.array(kClipMix, 0)),
                    read(flock_.array(kClipChange, 0))};
    second_track_ = {And(ShiftRight<8>(cue), low_byte), has_bit(kPlaysOnceShift + 1),
                     read(flock_.array(kClipMix, 1)), read(flock_.array(kClipChange, 1))};
    weight_ = read(flock_.array(kClipMix, 2));
    lift_ = read(flock_.array(kLift));
    Mask goes_on = equal(ShiftRight<kPlaylistShift>(cue), playlists_);
    if (flock_.keeps(kClipEntered))
      goes_on = And(goes_on, equal(read(flock_.words(kClipEntered)), read(flock_.words(kEntered))));
    stage_ = select(goes_on, And(ShiftRight<kStageShift>(cue), broadcast_word(3)),
                    broadcast_word(kWaiting));
  }

  VOLERY_INLINE void store_mixers() const {
    const auto bit_if = [](Mask mask, int bit) VOLERY_INLINE_LAMBDA {
      return select(mask, broadcast_word(1U << bit), broadcast_word(0));
    };
    write(first_track_.clip + ShiftLeft<8>(second_track_.clip) +
              bit_if(first_track_.plays_once, kPlaysOnceShift) +
              bit_if(second_track_.plays_once, kPlaysOnceShift + 1) +
              ShiftLeft<kStageShift>(stage_) + ShiftLeft<kPlaylistShift>(playlists_),
          flock_.words(kClipCue));
    if (flock_.keeps(kClipEntered)) write(read(flock_.words(kEntered)), flock_.words(kClipEntered));
    write(first_track_.progress, flock_.array(kClipMix, 0));
    write(second_track_.progress, flock_.array(kClipMix, 1));
    write(weight_, flock_.array(kClipMix, 2));
    write(first_track_.advance, flock_.array(kClipChange, 0));
    write(second_track_.advance, flock_.array(kClipChange, 1));
    write(weight_change_, flock_.array(kClipChange, 2));
    write(lift_, flock_.array(kLift));
    write(lift_change_, flock_.array(kLiftChange));
  }

  /// Sets the lanes `in` of a blend to what a playlist's loops ask for. The faster clip is `other`.
  VOLERY_INLINE void choose_loops(const std::vector<PlayedClip>& loops, Mask in,
                                  ClipBlend& blend) const {
    blend.main = select_clip(in, broadcast_clip(loops.front()), blend.main);
    for (std::size_t i = 1; i < loops.size(); ++i) {
      const Floats past = drive_ - broadcast(loops[i].blend_start);
      const Mask reached = And(in, past > zero());
      if (!any(reached)) return;
      if (i > 1) blend.main = select_clip(reached, blend.other, blend.main);
      blend.other = select_clip(reached, broadcast_clip(loops[i]), blend.other);
      const float gain = 1 / std::max(loops[i].blend_end - loops[i].blend_start, 1e-12F);
      blend.share = select(reached, Min(past * broadcast(gain), broadcast(1.F)), blend.share);
    }
  }

  /// Puts the playlist's `once` in their place in the lanes where that hasn't ended.
  VOLERY_INLINE void choose_once(const Playlist& playlist, const PlayedClip& once, Mask in,
                                 ClipBlend& blend) {
    // A short clip would be all fade, so a fade takes at most a third of it.
    const float fade = once.rate * playlist.fade > 1.F / 3 ? 1 / (3 * once.rate) : playlist.fade;
    if (job_.starts)
      first_track_.progress =
          select(in, Min(age() * broadcast(once.rate), broadcast(kClipEnd)), first_track_.progress);
    if (playlist.loops.empty()) {
      stage_ = select(And(in, is(stage_, kOver)), broadcast_word(kWaiting), stage_);
    } else {
      const Floats progress =
          select(is(stage_, kOnSecondTrack), second_track_.progress, first_track_.progress);
      const Mask ends = And(less(stage_, broadcast_word(kWaiting)),
                            progress >= broadcast(once.rate > 0 ? kClipEnd - once.rate * fade : 0));
      stage_ = select(And(in, ends), broadcast_word(kOver), stage_);
    }
    const Mask plays = AndNot(is(stage_, kOver), in);
    blend.main = select_clip(plays, broadcast_clip(once), blend.main);
    blend.share = masked(Not(plays), blend.share);
    blend.is_once = Or(blend.is_once, plays);
    const Mask is_shown = Or(plays, Or(first_track_.plays_once, second_track_.plays_once));
    blend.fade = select(And(in, is_shown), broadcast(fade), blend.fade);
  }

  /// The seconds since each boid entered its state.
  VOLERY_INLINE Floats age() const {
    if (!flock_.keeps(kEntered)) return zero();
    const Words steps = broadcast_word(job_.step) - read(flock_.words(kEntered));
    return as_floats(Min(steps, broadcast_word(1U << 30))) * broadcast(job_.dt);
  }

  VOLERY_INLINE ClipBlend choose_clips() {
    const ClipLanes none = broadcast_clip({});
    ClipBlend blend{none, none, zero(), zero(), broadcast_flag(false)};
    std::array<std::uint32_t, kLanes> numbers;
    StoreU(playlists_, kWords, numbers.data());
    for (Mask left = first_lanes(count_); any(left);) {
      const std::uint32_t number = numbers[std::countr_zero(bits_of(left))];
      const Mask in = is(playlists_, number);
      const Role& role = job_.roles[number / 2];
      const Playlist& playlist =
          number % 2 == 1 && role.gait != Gait::kFly ? role.on_foot : role.in_air;
      blend.fade = select(in, broadcast(playlist.fade), blend.fade);
      if (!playlist.loops.empty()) choose_loops(playlist.loops, in, blend);
      if (playlist.once) choose_once(playlist, *playlist.once, in, blend);
      left = AndNot(in, left);
    }
    const Mask swaps = blend.share > broadcast(0.5F);
    return {select_clip(swaps, blend.other, blend.main),
            select_clip(swaps, blend.main, blend.other),
            select(swaps, broadcast(1.F) - blend.share, blend.share), blend.fade, blend.is_once};
  }

  /// A loop begins in step with the boid's phase, or else at a place of the boid's own.
  VOLERY_INLINE void start_clip(Track& track, Mask lanes, const ClipLanes& clip,
                                Mask is_once) const {
    if (!any(lanes)) return;
    const OwnNumbers own = own_numbers(job_.look_key, read(flock_.ids()));
    const Floats phase = animation_[0] - masked(broadcast_flag(!job_.starts), animation_[2]);
    const Floats progress = select(
        clip.rate < zero(), fraction_of(phase + own.phase_offset + clip.phase_offset), own.number);
    track.clip = select(lanes, clip.index, track.clip);
    track.plays_once = select_mask(lanes, is_once, track.plays_once);
    track.progress = select(lanes, masked(Not(is_once), progress), track.progress);
  }

  static VOLERY_INLINE Floats mixed(Floats main, Floats other, Floats share) {
    return main + (other - main) * share;
  }

  VOLERY_INLINE void start() {
    const Mask never = broadcast_flag(false), all = broadcast_flag(true);
    first_track_ = second_track_ = {broadcast_word(0), never, zero(), zero()};
    stage_ = broadcast_word(kOnFirstTrack);
    const ClipBlend blend = choose_clips();
    const Floats so_far = first_track_.progress;
    start_clip(first_track_, all, blend.main, blend.is_once);
    start_clip(second_track_, blend.share > zero(), blend.other, never);
    first_track_.progress = select(blend.is_once, so_far, first_track_.progress);
    weight_ = blend.share;
    lift_ = mixed(blend.main.lift, blend.other.lift, blend.share);
    weight_change_ = lift_change_ = zero();
  }

  /// If both tracks loop the clip, it takes the heavier one.
  VOLERY_INLINE TrackChoice tracks_looping(Words clip, Mask lanes) const {
    const Mask first = And(lanes, AndNot(first_track_.plays_once, equal(first_track_.clip, clip)));
    const Mask second =
        And(And(lanes, AndNot(second_track_.plays_once, equal(second_track_.clip, clip))),
            Or(Not(first), weight_ > broadcast(0.5F)));
    return {AndNot(second, first), second};
  }

  /// Starts a clip that has no track on a free one, unless the other clip has taken that.
  VOLERY_INLINE void take_free_track(TrackChoice& choice, Mask is_wanted, const TrackChoice& taken,
                                     const ClipLanes& clip, Mask is_once) {
    const Mask waits = AndNot(choice.either(), is_wanted);
    const Mask first = AndNot(taken.first, And(waits, weight_ == broadcast(1.F)));
    const Mask second = AndNot(taken.second, And(waits, weight_ == zero()));
    start_clip(first_track_, first, clip, is_once);
    start_clip(second_track_, second, clip, is_once);
    choice = {Or(choice.first, first), Or(choice.second, second)};
  }

  /// On foot, the phase follows the stride of the clips. A walk that is blended with standing takes
  /// shorter steps, and so more of them.
  VOLERY_INLINE Floats retime_phase(const ClipBlend& blend) const {
    const Floats longest = Max(blend.main.stride, masked(blend.share > zero(), blend.other.stride));
    const Mask walks = And(longest > zero(), first_lanes(count_));
    if (!any(walks)) return animation_[2];
    const Floats stride =
        Max(mixed(blend.main.stride, blend.other.stride, blend.share), longest * broadcast(0.1F));
    const Floats cycles = select(
        walks,
        Min(drive_ * broadcast(job_.dt) / Max(stride, broadcast(1e-18F)), broadcast(kMaxCycles)),
        animation_[2]);
    const Floats phase =
        select(walks, fraction_of(animation_[0] - animation_[2] + cycles), animation_[0]);
    const QuadsByLane animation({phase, animation_[1], cycles, animation_[3]});
    for (std::uint32_t lane = 0; lane < count_; ++lane)
      std::copy_n(animation[lane], 4, records_[lane] + kRecordOffsets[kAnimation]);
    return cycles;
  }

  /// A track whose clip is no longer wanted keeps its pace while it fades out.
  VOLERY_INLINE void advance(Track& track, Mask has_main, Mask has_other, const ClipBlend& blend,
                             Floats cycles) const {
    const Floats rate = select(has_main, blend.main.rate, blend.other.rate);
    const Floats pace =
        select(rate < zero(), cycles, Min(rate * broadcast(job_.dt), broadcast(kMaxCycles)));
    const Floats wanted = select(Or(has_main, has_other), pace, track.advance);
    track.advance = select(track.plays_once,
                           Max(Min(wanted, broadcast(kClipEnd) - track.progress), zero()), wanted);
    track.progress = fraction_of(track.progress + track.advance);
  }

  /// Moves a value toward a target by at most `most`, and returns the change.
  static VOLERY_INLINE Floats move_toward(Floats& value, Floats target, Floats most) {
    const Floats before = value;
    value = Min(Max(target, before - most), before + most);
    return value - before;
  }

  VOLERY_INLINE void step() {
    const ClipBlend blend = choose_clips();
    const Mask has_other = blend.share > zero();
    TrackChoice main = tracks_looping(blend.main.index, Not(blend.is_once));
    main = {Or(main.first, And(blend.is_once, is(stage_, kOnFirstTrack))),
            Or(main.second, And(blend.is_once, is(stage_, kOnSecondTrack)))};
    TrackChoice other = tracks_looping(blend.other.index, has_other);
    take_free_track(main, broadcast_flag(true), other, blend.main, blend.is_once);
    take_free_track(other, has_other, main, blend.other, broadcast_flag(false));
    stage_ = select(And(blend.is_once, main.first), broadcast_word(kOnFirstTrack), stage_);
    stage_ = select(And(blend.is_once, main.second), broadcast_word(kOnSecondTrack), stage_);

    const Floats cycles = retime_phase(blend), one = broadcast(1.F);
    advance(first_track_, main.first, other.first, blend, cycles);
    advance(second_track_, main.second, other.second, blend, cycles);

    // With one wanted clip on a track, that takes all the weight. With none, the lighter track
    // hurries to make room.
    const Mask has_any = Or(main.either(), other.either());
    const Mask favors_second =
        select_mask(has_any, Or(main.second, other.second), weight_ > broadcast(0.5F));
    const Floats target =
        select(And(main.either(), other.either()),
               select(other.second, blend.share, one - blend.share), masked(favors_second, one));
    const Floats most = broadcast(job_.dt) / Max(blend.fade, broadcast(1e-9F));
    weight_change_ = move_toward(weight_, target, select(has_any, most, most + most));
    lift_change_ = move_toward(lift_, mixed(blend.main.lift, blend.other.lift, blend.share),
                               most * broadcast(kLiftPerFade));
  }

  const MixerJob& job_;
  Flock& flock_;
  const std::uint32_t first_, count_;
  std::array<float*, kLanes> records_;
  Quads animation_;
  Words playlists_;  ///< Twice the state, plus 1 for a boid that is down.
  Floats drive_;     ///< The speed on foot, or the effort in the air.
  Track first_track_, second_track_;
  Words stage_;
  Floats weight_, weight_change_;  ///< Of the second track.
  Floats lift_, lift_change_;
};

}  // namespace

void mix_range(const MixerJob& job, Range slots) {
  for (std::uint32_t first = slots.begin; first < slots.end; first += kLanes)
    MixerPacket(job, first, std::min(slots.end - first, kLanes)).run();
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace volery {

inline auto mixer_kernel_of(CompiledFor<HWY_TARGET> /*target*/) { return HWY_NAMESPACE::mix_range; }

#if HWY_ONCE
void run_mixers(SimdTarget target, const MixerJob& job, Range slots) {
  for_target<HWY_TARGETS>(target, [](auto compiled) { return mixer_kernel_of(compiled); })(job,
                                                                                           slots);
}
#endif

}  // namespace volery
