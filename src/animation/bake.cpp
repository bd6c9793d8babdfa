#include "animation/bake.hpp"

#include <cmath>

#include "animation/simplify.hpp"
#include "base/limits.hpp"

namespace volery {
namespace {

float packed_normal(Vec3f normal) {
  float packed = 0;
  for (const float x : normal.at) packed = 256 * packed + std::round(127 + 127 * x);
  return packed;
}

/// Adds a primitive's vertices, and returns its triangles.
std::vector<std::uint32_t> add_primitive(BakedModel& model, const ClipSampler& sampler,
                                         std::size_t index) {
  const Rig::Primitive& primitive = sampler.rig().primitives[index];
  const auto first = static_cast<std::uint32_t>(model.vertices.size());
  for (std::size_t i = 0; i < baked_vertex_count(primitive); ++i) {
    ModelVertex& vertex = model.vertices.emplace_back();
    vertex.position = sampler.rest().positions[first + i].at;
    vertex.normal = sampler.rest().normals[first + i].at;
    const std::size_t source = source_vertex(primitive, i);
    if (!primitive.uvs.empty()) std::copy_n(&primitive.uvs[2 * source], 2, vertex.uv.begin());
    if (!primitive.colors.empty())
      std::copy_n(&primitive.colors[4 * source], 4, vertex.color.begin());
  }
  std::vector<std::uint32_t> indices = primitive.indices;
  for (std::uint32_t i = 0; i < indices.size(); ++i)
    indices[i] = first + (primitive.normals.empty() ? i : indices[i]);
  for (std::size_t i = 0; sampler.mirrors(index) && i < indices.size(); i += 3)
    std::swap(indices[i + 1], indices[i + 2]);
  return indices;
}

void add_parts(BakedModel& model, const ClipSampler& sampler) {
  const Rig& rig = sampler.rig();
  for (const ModelMaterial& material : rig.materials) model.parts.push_back({material, {}, {}});
  for (std::size_t i = 0; i < rig.primitives.size(); ++i) {
    const std::vector<std::uint32_t> added = add_primitive(model, sampler, i);
    std::vector<std::uint32_t>& indices = model.parts[rig.primitives[i].material].indices;
    indices.insert(indices.end(), added.begin(), added.end());
  }
  for (ModelPart& part : model.parts) part.far_indices = simplified(model.vertices, part.indices);
}

void add_frames(BakedModel& model, std::uint32_t clip, std::span<const ClipFrame> frames,
                Box3f& box) {
  const std::size_t first = model.poses.size() / 4;
  model.clips[clip].frames = static_cast<std::uint32_t>(frames.size());
  model.poses[4 * std::size_t{clip}] = static_cast<float>(first);
  model.poses[4 * std::size_t{clip} + 1] = static_cast<float>(frames.size() - 1);
  for (const ClipFrame& frame : frames) {
    for (std::size_t i = 0; i < frame.positions.size(); ++i) {
      const Vec3f at = frame.positions[i];
      model.poses.insert(model.poses.end(), {at[0], at[1], at[2], packed_normal(frame.normals[i])});
      box.add(at);
    }
  }
}

}  // namespace

BakedModel bake_model(const ClipSampler& sampler, const std::set<std::uint32_t>& clips) {
  const Rig& rig = sampler.rig();
  BakedModel model;
  model.images = rig.images;
  add_parts(model, sampler);
  for (const Rig::Clip& clip : rig.clips)
    model.clips.push_back({clip.name, static_cast<float>(clip.duration)});

  // A clip that isn't baked shows the rest pose, which follows the table.
  constexpr std::size_t kTable = kMaxClips + 1;
  for (std::size_t i = 0; i < kTable; ++i)
    model.poses.insert(model.poses.end(), {static_cast<float>(kTable), 0,
                                           static_cast<float>(model.vertices.size()), 0});
  Box3f box;
  add_frames(model, 0, {&sampler.rest(), 1}, box);
  for (const std::uint32_t clip : clips)
    if (clip != 0) add_frames(model, clip, sampler.frames(rig.clips[clip]), box);
  constexpr std::size_t kRow = 4 * std::size_t{BakedModel::kPoseWidth};
  model.poses.resize((model.poses.size() + kRow - 1) / kRow * kRow);
  model.bounds = {box.low.at, box.high.at};
  return model;
}

}  // namespace volery
