#include "animation/clip_mixer.hpp"

#include <algorithm>
#include <cmath>

namespace volery {
namespace {

using Once = ClipMixer::Once;

constexpr int kNoTrack = -1;
/// The lift changes by at most this many lengths of the model in the time of a fade.
constexpr float kLiftPerFade = 0.5F;

float fraction_of(float cycles) { return cycles - std::floor(cycles); }

/// The one or two clips that should be playing.
struct ClipBlend {
  const PlayedClip* main = nullptr;
  const PlayedClip* other = nullptr;
  float share = 0;  ///< The weight of `other`, which is at most a half.
  bool is_once = false;

  float mixed(float PlayedClip::*member) const {
    return other ? main->*member + (other->*member - main->*member) * share : main->*member;
  }
};

ClipBlend blend_of(const std::vector<PlayedClip>& loops, float drive) {
  std::size_t upper = loops.size() - 1;
  while (upper > 0 && drive <= loops[upper].blend_start) --upper;
  const PlayedClip& clip = loops[upper];
  if (upper == 0 || drive >= clip.blend_end) return {&clip};
  const float share = (drive - clip.blend_start) / (clip.blend_end - clip.blend_start);
  if (share > 0.5F) return {&clip, &loops[upper - 1], 1 - share};
  return {&loops[upper - 1], &clip, share};
}

/// A short clip that plays once would be all fade, so a fade takes at most a third of it.
float fade_of(const Playlist& playlist, const PlayedClip& once) {
  return once.rate * playlist.fade > 1.F / 3 ? 1 / (3 * once.rate) : playlist.fade;
}

bool has_ended(const Playlist& playlist, const PlayedClip& once, float progress) {
  return !playlist.loops.empty() &&
         (once.rate == 0 || progress >= kClipEnd - once.rate * fade_of(playlist, once));
}

ClipTrack new_track(const PlayedClip& clip, bool plays_once, const MixerInput& input) {
  if (plays_once) return {clip.index, true};
  return {clip.index, false, clip.follows_phase ? fraction_of(input.phase + clip.phase_offset) : input.own};
}

float weight_of(const ClipMixer& mixer, int track) { return track == 1 ? mixer.weight : 1 - mixer.weight; }

int track_of_loop(const ClipMixer& mixer, const PlayedClip* clip) {
  const int heavier = mixer.weight > 0.5F ? 1 : 0;
  for (const int track : {heavier, 1 - heavier})
    if (clip && mixer.tracks[track].clip == clip->index && !mixer.tracks[track].plays_once) return track;
  return kNoTrack;
}

/// Finds the tracks of the blend's two clips, and starts them on silent tracks where it can.
std::array<int, 2> assign_tracks(ClipMixer& mixer, const ClipBlend& blend, const MixerInput& input) {
  std::array<int, 2> found{kNoTrack, kNoTrack};
  if (!blend.is_once) {
    found = {track_of_loop(mixer, blend.main), track_of_loop(mixer, blend.other)};
  } else if (mixer.once != Once::kWaiting) {
    found[0] = static_cast<int>(mixer.once);
  }
  const std::array clips{blend.main, blend.other};
  for (int i = 0; i < 2; ++i) {
    for (int track = 0; track < 2 && clips[i] && found[i] == kNoTrack; ++track) {
      if (weight_of(mixer, track) != 0 || found[1 - i] == track) continue;
      mixer.tracks[track] = new_track(*clips[i], blend.is_once, input);
      found[i] = track;
      if (blend.is_once) mixer.once = static_cast<Once>(track);
    }
  }
  return found;
}

/// A walk that is blended with standing takes shorter steps, and so more of them.
float cycles_on_foot(const ClipBlend& blend, const MixerInput& input) {
  const float longest = std::max(blend.main->stride, blend.other ? blend.other->stride : 0);
  if (longest == 0) return input.cycles;
  return input.drive * input.dt / std::max(blend.mixed(&PlayedClip::stride), 0.1F * longest);
}

void advance_track(ClipTrack& track) {
  if (track.plays_once) {
    track.advance = std::clamp(kClipEnd - track.progress, 0.F, std::max(track.advance, 0.F));
    track.progress += track.advance;
  } else {
    track.progress = fraction_of(track.progress + track.advance);
  }
}

/// Moves a value toward a target by at most `most`, and returns the change.
float move_toward(float& value, float target, float most) {
  const float before = value;
  value = std::clamp(target, before - most, before + most);
  return value - before;
}

}  // namespace

ClipMixer ClipMixer::started(const Playlist& playlist, const MixerInput& input, float age) {
  ClipMixer mixer;
  if (const std::optional<PlayedClip>& once = playlist.once) {
    const float progress = std::min(age * once->rate, kClipEnd);
    if (!has_ended(playlist, *once, progress)) {
      mixer.tracks[0] = {once->index, true, progress};
      mixer.once = Once::kOnFirstTrack;
      mixer.lift = once->lift;
      return mixer;
    }
  }
  const ClipBlend blend = blend_of(playlist.loops, input.drive);
  mixer.tracks = {new_track(*blend.main, false, input),
                  new_track(blend.other ? *blend.other : *blend.main, false, input)};
  mixer.weight = blend.share;
  mixer.lift = blend.mixed(&PlayedClip::lift);
  return mixer;
}

float ClipMixer::step(const Playlist& playlist, const MixerInput& input) {
  constexpr float kMostCycles = 64;
  ClipBlend blend;
  float fade = playlist.fade;
  if (const std::optional<PlayedClip>& clip = playlist.once) {
    if (once < Once::kWaiting && has_ended(playlist, *clip, tracks[static_cast<int>(once)].progress))
      once = Once::kOver;
    if (once == Once::kOver && playlist.loops.empty()) once = Once::kWaiting;
    if (once != Once::kOver) blend = {.main = &*clip, .is_once = true};
    if (blend.is_once || tracks[0].plays_once || tracks[1].plays_once) fade = fade_of(playlist, *clip);
  }
  if (!blend.is_once) blend = blend_of(playlist.loops, input.drive);
  const auto [main, other] = assign_tracks(*this, blend, input);

  // A track whose clip is no longer wanted keeps its pace while it fades out.
  const float cycles = std::min(cycles_on_foot(blend, input), kMostCycles);
  const auto set_pace = [&](int track, const PlayedClip* clip) {
    if (track != kNoTrack)
      tracks[track].advance = clip->follows_phase ? cycles : std::min(clip->rate * input.dt, kMostCycles);
  };
  set_pace(main, blend.main);
  set_pace(other, blend.other);
  for (ClipTrack& track : tracks) advance_track(track);

  const float most = input.dt / std::max(fade, 1e-9F);
  if (main != kNoTrack && other != kNoTrack) {
    weight_change = move_toward(weight, other == 1 ? blend.share : 1 - blend.share, most);
  } else if (main != kNoTrack || other != kNoTrack) {
    weight_change = move_toward(weight, static_cast<float>(std::max(main, other)), most);
  } else {
    // Neither clip is wanted, so the lighter one hurries to make room.
    weight_change = move_toward(weight, weight > 0.5F ? 1 : 0, 2 * most);
  }
  lift_change = move_toward(lift, blend.mixed(&PlayedClip::lift), kLiftPerFade * most);
  return cycles;
}

}  // namespace volery
