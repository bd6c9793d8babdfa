#include "scene/playlists.hpp"

#include <algorithm>
#include <set>

#include "animation/model_asset.hpp"
#include "base/text.hpp"

namespace volery {
namespace {

using ClipIndices = std::vector<std::uint32_t>;
/// Words in the names of clips, from the likeliest to the least likely.
using ClipWords = std::initializer_list<std::string_view>;

const ModelAsset& model_of(const Lookup& role) { return *role.item().asset.model; }
const std::vector<Rig::Clip>& clips_in(const Lookup& role) { return model_of(role).rig().clips; }

/// Whether a word of a name begins with `start`, as one of "fox_run" and "FoxRunning" does with
/// "run".
bool has_word(std::string_view name, std::string_view start) {
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
  const std::string folded = lower(name);
  for (std::size_t at = folded.find(start); at != std::string::npos;
       at = folded.find(start, at + 1))
    if (at == 0 || !is_small(folded[at - 1]) || (is_capital(name[at]) && is_small(name[at - 1])))
      return true;
  return false;
}

/// For each list of words, takes the clip with the shortest name that has its likeliest word.
ClipIndices clips_called(const Lookup& role, std::initializer_list<ClipWords> lists) {
  const std::vector<Rig::Clip>& clips = clips_in(role);
  ClipIndices found;
  for (const ClipWords words : lists) {
    std::uint32_t best = 0;
    for (const auto* word = words.begin(); word != words.end() && best == 0; ++word)
      for (std::uint32_t i = 1; i < clips.size(); ++i)
        if (has_word(clips[i].name, *word) &&
            (best == 0 || clips[i].name.size() < clips[best].name.size()))
          best = i;
    if (best != 0 && std::find(found.begin(), found.end(), best) == found.end())
      found.push_back(best);
  }
  return found;
}

ClipIndices flying_clips(const Lookup& role) {
  return clips_called(role, {{"glid", "soar"}, {"fly", "flight", "flap", "swim"}});
}

/// Takes the clips that a key names. An empty name is none.
ClipIndices clips_named_by(const Lookup& role, std::string_view key) {
  const std::vector<Rig::Clip>& clips = clips_in(role);
  const Value value = role.get(key);
  ClipIndices indices;
  for (const Value& name : value.is_list() ? value.list() : Value::List(1, value)) {
    if (name.text().empty()) continue;
    std::vector<std::string> others;
    std::uint32_t index = 1;
    for (; index < clips.size() && clips[index].name != name.text(); ++index)
      others.push_back(excerpt(clips[index].name));
    if (index == clips.size())
      role.refuse_at(key,
                     fmt::format("names {}, which is not a clip of {}: it has {}",
                                 excerpt(name.text()), role.cite("look.model"),
                                 others.empty() ? "none" : fmt::to_string(fmt::join(others, ", "))),
                     ErrorCode::kNotFound);
    if (std::find(indices.begin(), indices.end(), index) != indices.end())
      role.refuse(key, "names a clip twice");
    indices.push_back(index);
  }
  if (indices.size() > kMaxBlendedClips)
    role.refuse(key, fmt::format("names more than {} clips", kMaxBlendedClips));
  return indices;
}

/// A boid that has no clip to play stays in the rest pose.
ClipIndices loops_of(const Lookup& role) {
  ClipIndices loops = clips_named_by(role, "look.clip");
  if (loops.empty() && role.get("look.once").text().empty()) loops.push_back(0);
  return loops;
}

/// On its way to the ground or a perch, a boid plays what its species flies with.
ClipIndices loops_in_air(const Lookup& role) {
  if (role.is("gait", "fly")) return loops_of(role);
  ClipIndices loops;
  for (const Lookup& state : role.stateless().states())
    if (loops.empty() && state.is("gait", "fly")) loops = clips_named_by(state, "look.clip");
  if (loops.empty()) loops = flying_clips(role);
  if (loops.empty()) loops = clips_named_by(role, "look.clip");
  return loops.empty() ? ClipIndices{0} : loops;
}

/// Returns all that a species plays, and checks that it can be baked.
std::set<std::uint32_t> played_clips(const Lookup& species) {
  std::set<std::uint32_t> played{0};
  for (const Lookup& role : species.roles())
    for (const ClipIndices& clips :
         {loops_of(role), loops_in_air(role), clips_named_by(role, "look.once")})
      played.insert(clips.begin(), clips.end());
  double frames = 0;
  for (const std::uint32_t clip : played) frames += frame_count(clips_in(species)[clip]);
  const std::size_t vertices = baked_vertex_count(model_of(species).rig());
  if (const std::size_t most = std::min(kMaxFrames, kMaxPoseTexels / vertices);
      frames > static_cast<double>(most))
    species.refuse(
        "look.model",
        fmt::format("needs {:g} frames for the clips that are played, and the most for its {} "
                    "vertices is {}; play fewer or shorter clips, or simplify it",
                    frames, vertices, most));
  return played;
}

/// Runs a job on the model, and names the file in an error.
template <class Job>
auto with_model(const Lookup& role, const Job& job) {
  try {
    return job(model_of(role), role.choice<Forward>("look.forward"));
  } catch (const Error& error) {
    role.refuse("look.model", fmt::format("can't be baked: {}", error.what()));
  }
}

ClipMotion motion_of(const Lookup& role, std::uint32_t clip) {
  return with_model(
      role, [&](const ModelAsset& model, Forward forward) { return model.motion(forward, clip); });
}

/// No clip plays more often than this in a second, which keeps the rate of the shortest finite.
double rate_of(const Rig::Clip& clip) {
  return clip.duration > 0 ? std::min(1 / clip.duration, 1000.0) : 0;
}

PlayedClip played_clip(const Lookup& role, std::uint32_t index, bool is_on_foot) {
  const ClipMotion motion = motion_of(role, index);
  PlayedClip clip{static_cast<std::uint8_t>(index),
                  static_cast<float>(rate_of(clips_in(role)[index]))};
  clip.phase_offset = is_on_foot ? motion.footfall : motion.upstroke;
  // A walker's position is its body's center, which is its radius above the ground.
  if (is_on_foot)
    clip.lift = static_cast<float>(std::max(
        -motion.floor - role.number("body.radius") / role.number("look.size"), -kLargestValue));
  return clip;
}

/// Spreads the blend from each clip to the next over the middle of the gap between their `knots`.
void set_blends(std::vector<PlayedClip>& loops, const std::vector<double>& knots) {
  for (std::size_t i = 1; i < loops.size(); ++i) {
    // Standing gives way early, since a walk can be played as slowly as need be.
    const auto [start, end] = knots[i - 1] == 0 ? std::pair(0.02, 0.4) : std::pair(0.35, 0.65);
    loops[i].blend_start = static_cast<float>(knots[i - 1] + (knots[i] - knots[i - 1]) * start);
    loops[i].blend_end = static_cast<float>(knots[i - 1] + (knots[i] - knots[i - 1]) * end);
  }
}

std::vector<PlayedClip> wingbeats_of(const Lookup& role) {
  std::vector<PlayedClip> loops;
  for (const std::uint32_t index : loops_in_air(role))
    loops.push_back(played_clip(role, index, false));
  // A much longer clip than the last is a glide, and no wingbeat.
  for (PlayedClip& clip : loops) clip.follows_phase = 2 * clip.rate >= loops.back().rate;
  // These are the efforts of a glide, of level flight and of the hardest climb.
  set_blends(loops,
             loops.size() == 4 ? std::vector{0.3, 0.6, 0.8, 1.0} : std::vector{0.3, 0.6, 1.0});
  return loops;
}

std::vector<PlayedClip> gaits_of(const Lookup& role, const Role& out) {
  const ClipIndices indices = loops_of(role);
  const double measured = stride_of_clips(role), size = role.number("look.size");
  // A stride that a species gives isn't meant for the states in which it stands or pecks.
  const bool must_travel = role.given_by_state("look.stride") ||
                           (role.given("look.stride") && role.state_name().empty());
  std::vector<PlayedClip> loops;
  std::vector<double> speeds;
  for (const std::uint32_t index : indices) {
    PlayedClip& clip = loops.emplace_back(played_clip(role, index, true));
    double stride = motion_of(role, index).stride * size;
    if (stride > 0) stride *= out.look.stride / measured;
    if (stride == 0 && (loops.size() > 1 || (indices.size() == 1 && must_travel)))
      stride = out.look.stride;
    clip.stride = out.gait == Gait::kWalk ? static_cast<float>(stride) : 0;
    clip.follows_phase = clip.stride > 0;
    speeds.push_back(double{clip.stride} * clip.rate);
  }
  // Each clip plays at the speed that it was authored for, if they are in that order.
  if (std::adjacent_find(speeds.begin(), speeds.end(), std::greater_equal()) != speeds.end())
    for (std::size_t i = 0; i < speeds.size(); ++i)
      speeds[i] = out.speed.max * static_cast<double>(i) / static_cast<double>(speeds.size() - 1);
  set_blends(loops, speeds);
  return loops;
}

}  // namespace

Value default_clips(const Lookup& role) {
  if (!role.item().asset.model) return Value::List();
  const ClipWords standing{"idle", "stand", "sit", "perch"};
  ClipIndices found =
      role.is("gait", "fly") ? flying_clips(role)
      : role.is("gait", "walk")
          ? clips_called(role, {standing, {"walk", "hop"}, {"trot"}, {"run", "gallop"}})
          : clips_called(role, {standing});
  if (found.empty() && clips_in(role).size() > 1) found.push_back(1);
  Value::List names;
  for (const std::uint32_t index : found) names.emplace_back(clips_in(role)[index].name);
  return names;
}

double beat_of_clips(const Lookup& role) {
  const ClipIndices loops = loops_in_air(role);
  return loops.empty() ? 0 : rate_of(clips_in(role)[loops.back()]);
}

double stride_of_clips(const Lookup& role) {
  if (!role.is("gait", "walk")) return 0;
  const std::set<std::uint32_t> played = played_clips(role.stateless());
  for (const std::uint32_t index : loops_of(role))
    if (const double stride = played.contains(index) ? motion_of(role, index).stride : 0;
        stride > 0)
      return stride * role.number("look.size");
  return 0;
}

void check_clips(const Lookup& species) {
  // The species' own keys are checked even if every state overrides them.
  for (const char* key : {"look.clip", "look.once"}) clips_named_by(species, key);
  played_clips(species);
}

void fill_playlists(const Lookup& role, Role& out) {
  const bool flies = out.gait == Gait::kFly;
  out.in_air.fade = out.on_foot.fade = static_cast<float>(role.number("look.fade"));
  out.in_air.loops = wingbeats_of(role);
  if (!flies) out.on_foot.loops = gaits_of(role, out);
  for (const std::uint32_t once : clips_named_by(role, "look.once"))
    (flies ? out.in_air : out.on_foot).once = played_clip(role, once, !flies);
}

std::shared_ptr<const BakedModel> baked_model_of(const Lookup& species) {
  if (!species.item().asset.model) return nullptr;
  check_clips(species);
  const std::set<std::uint32_t> played = played_clips(species);
  return with_model(species, [&](const ModelAsset& model, Forward forward) {
    return model.baked(forward, played);
  });
}

}  // namespace volery
