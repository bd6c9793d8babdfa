#include "animation/clip_sampler.hpp"

#include <cmath>

#include "base/text.hpp"

namespace volery {
namespace {

constexpr double kFramesPerSecond = 30;
/// A short clip, such as a wingbeat, may be played slowly, so it gets at least this many intervals.
constexpr double kMinIntervals = 24;
/// In lengths of the model.
constexpr double kFarthestVertex = 1e4;

Affine rotation_to_plus_z(Forward forward) {
  constexpr std::array kAhead{Vec3d{0, 0, 1}, Vec3d{0, 0, -1}, Vec3d{1, 0, 0}, Vec3d{-1, 0, 0}};
  const Vec3d ahead = kAhead[static_cast<std::size_t>(forward)];
  return {{Vec3d{ahead[2], 0, ahead[0]}, Vec3d{0, 1, 0}, Vec3d{-ahead[0], 0, ahead[2]}}, {}};
}

/// Takes out root motion, where the last frame is the first one in another place.
void remove_root_motion(std::vector<ClipFrame>& frames) {
  const std::vector<Vec3f>&first = frames.front().positions, &last = frames.back().positions;
  Vec3d sum;
  for (std::size_t i = 0; i < first.size(); ++i) sum += Vec3d(last[i] - first[i]);
  const Vec3f travel(sum / static_cast<double>(first.size()));
  if (length(travel) < 0.01F) return;
  for (std::size_t i = 0; i < first.size(); ++i)
    if (length(last[i] - first[i] - travel) > 0.25F * length(travel)) return;
  for (std::size_t i = 0; i < frames.size(); ++i)
    for (Vec3f& position : frames[i].positions)
      position -= travel * (static_cast<float>(i) / static_cast<float>(frames.size() - 1));
}

void shade_flat(std::span<const Vec3f> corners, bool mirrors, std::span<Vec3f> normals) {
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    const Vec3f normal = unit(cross(corners[i + 1] - corners[i], corners[i + 2] - corners[i]));
    normals[i] = normals[i + 1] = normals[i + 2] = mirrors ? -normal : normal;
  }
}

}  // namespace

double frame_count(const Rig::Clip& clip) {
  if (clip.duration == 0) return 1;
  return std::max(std::round(clip.duration * kFramesPerSecond), kMinIntervals) + 1;
}

std::size_t baked_vertex_count(const Rig::Primitive& primitive) {
  return primitive.normals.empty() ? primitive.indices.size() : primitive.vertex_count();
}

std::size_t baked_vertex_count(const Rig& rig) {
  std::size_t count = 0;
  for (const Rig::Primitive& primitive : rig.primitives) count += baked_vertex_count(primitive);
  return count;
}

std::size_t source_vertex(const Rig::Primitive& primitive, std::size_t baked) {
  return primitive.normals.empty() ? primitive.indices[baked] : baked;
}

ClipSampler::ClipSampler(const Rig& rig, Forward forward)
    : rig_(rig), to_model_(rotation_to_plus_z(forward)) {
  const RigPose pose(rig, rig.clips.front(), 0);
  Box3d box;
  for (const Rig::Primitive& primitive : rig.primitives) {
    mirrors_.push_back(pose.mirrors(primitive));
    for (const std::uint32_t index : primitive.indices)
      box.add(to_model_.point(pose.vertex(primitive, index).position));
  }
  // Wings may span more than the length, but what stands upright is measured by its height.
  const double size = std::max(box.size()[2], box.size()[1]);
  if (!(size > 0 && std::isfinite(size))) fail("it has neither a length nor a height");
  for (Vec3d& axis : to_model_.axes) axis = axis / size;
  to_model_.origin = -box.center() / size;
  rest_ = frame(rig.clips.front(), 0);
}

ClipFrame ClipSampler::frame(const Rig::Clip& clip, double time) const {
  const RigPose pose(rig_, clip, time);
  ClipFrame result;
  result.positions.reserve(rest_.positions.size());
  result.normals.reserve(rest_.positions.size());
  for (std::size_t part = 0; part < rig_.primitives.size(); ++part) {
    const Rig::Primitive& primitive = rig_.primitives[part];
    const std::size_t count = baked_vertex_count(primitive);
    for (std::size_t i = 0; i < count; ++i) {
      const PosedVertex vertex = pose.vertex(primitive, source_vertex(primitive, i));
      const Vec3d position = to_model_.point(vertex.position);
      const Vec3d normal = unit(to_model_.vector(vertex.normal));
      if (!(length(position) < kFarthestVertex && length(normal) < 2))
        fail("{} puts a vertex more than {} times its length away",
             clip.name.empty() ? "its rest pose" : "its clip " + excerpt(clip.name),
             kFarthestVertex);
      result.positions.emplace_back(position);
      result.normals.emplace_back(normal);
    }
    if (primitive.normals.empty())
      shade_flat(std::span(result.positions).last(count), mirrors_[part],
                 std::span(result.normals).last(count));
  }
  return result;
}

std::vector<ClipFrame> ClipSampler::frames(const Rig::Clip& clip) const {
  std::vector<ClipFrame> all(static_cast<std::size_t>(frame_count(clip)));
  const auto intervals = static_cast<double>(std::max<std::size_t>(all.size() - 1, 1));
  for (std::size_t i = 0; i < all.size(); ++i)
    all[i] = frame(clip, clip.duration * static_cast<double>(i) / intervals);
  remove_root_motion(all);
  return all;
}

}  // namespace volery
