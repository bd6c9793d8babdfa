// Reads a glTF's animations.
#include <algorithm>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "io/gltf/gltf_parts.hpp"

namespace volery {
namespace {

/// Returns nothing for a channel that moves no part of the shape.
std::optional<Rig::Channel> read_channel(GltfDocument& document, const cgltf_animation_channel& in,
                                         const NodeOrder& order, const Rig& rig) {
  if (!in.target_node || in.target_path == cgltf_animation_path_type_invalid) return {};
  Rig::Channel out;
  out.node = order[in.target_node - document.data().nodes];
  out.property = static_cast<Rig::Property>(in.target_path - cgltf_animation_path_type_translation);
  out.interpolation = static_cast<Rig::Interpolation>(in.sampler->interpolation);
  const bool morphs = out.property == Rig::Property::kMorphWeights;
  const std::size_t width = morphs ? rig.nodes[out.node].morph_weights.size()
                            : out.property == Rig::Property::kRotation ? 4
                                                                       : 3;
  if (width == 0 || in.sampler->input->count == 0) return {};
  out.times = document.floats(*in.sampler->input, 1, "keyframe times");
  out.values = document.floats(*in.sampler->output, morphs ? 1 : width, "keyframe values");
  if (!std::is_sorted(out.times.begin(), out.times.end())) fail("its keyframe times go backward");
  const std::uint64_t needed = std::uint64_t{out.times.size()} * width *
                               (out.interpolation == Rig::Interpolation::kCubicSpline ? 3 : 1);
  if (out.values.size() != needed)
    fail("a channel's {} keyframes need {} numbers, and it has {}", out.times.size(), needed,
         out.values.size());
  return out;
}

/// A clip without a name gets the one that three.js would give it.
std::string unique_clip_name(const cgltf_animation& animation, const Rig& rig) {
  std::string name = gltf_name(animation.name);
  const std::string suffix = fmt::format("_{}", rig.clips.size() - 1);
  if (name.empty()) name = "animation" + suffix;
  while (std::any_of(rig.clips.begin(), rig.clips.end(),
                     [&](const Rig::Clip& clip) { return clip.name == name; }))
    name += suffix;
  return name;
}

}  // namespace

void read_clips(GltfDocument& document, const NodeOrder& order, Rig& rig) {
  const cgltf_data& data = document.data();
  if (data.animations_count > kMaxClips)
    fail("it has {} clips, and the most is {}", data.animations_count, kMaxClips);
  for (const cgltf_animation& animation : gltf_list(data.animations, data.animations_count)) {
    Rig::Clip clip{unique_clip_name(animation, rig), 0, 0, {}};
    double end = 0;
    try {
      for (const cgltf_animation_channel& each :
           gltf_list(animation.channels, animation.channels_count)) {
        std::optional<Rig::Channel> channel = read_channel(document, each, order, rig);
        if (!channel) continue;
        const double first = channel->times.front(), last = channel->times.back();
        clip.start = clip.channels.empty() ? first : std::min(clip.start, first);
        end = clip.channels.empty() ? last : std::max(end, last);
        clip.channels.push_back(std::move(*channel));
      }
    } catch (const Error& error) {
      fail("in the clip {}, {}", excerpt(clip.name), error.what());
    }
    clip.duration = end - clip.start;
    rig.clips.push_back(std::move(clip));
  }
}

}  // namespace volery
