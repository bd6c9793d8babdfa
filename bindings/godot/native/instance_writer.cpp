#include "instance_writer.hpp"

#include <algorithm>

namespace volery::godot {
namespace {

constexpr std::size_t kMotionFloats = 8, kClipFloats = 8, kColorFloats = 4, kCustomFloats = 4;

/// The textures have at most this many boids in a row, and their rows are whole.
constexpr std::size_t kBoidsPerRow = 1024;

/// Godot uploads a whole buffer however few instances are visible, so it shrinks as well as grows.
std::size_t capacity_for(std::size_t count, std::size_t capacity) {
  if (count <= capacity && capacity <= 2 * count + kBoidsPerRow) return capacity;
  const std::size_t wanted = capacity == 0 ? count : count + count / 8;
  return wanted <= kBoidsPerRow ? wanted
                                : (wanted + kBoidsPerRow - 1) / kBoidsPerRow * kBoidsPerRow;
}

void resize(const Variant& array, std::size_t size) {
  if (array.size() != size && array.call("resize", {static_cast<std::int64_t>(size)}).whole() != 0)
    throw std::bad_alloc();
}

/// Where a MultiMesh has the parts of one instance, in floats. Its matrix comes first.
struct InstanceLayout {
  std::size_t custom, stride;
};

/// The memory of a batch, or of the copies that it is gathered from. What isn't wanted is null.
struct InstanceArrays {
  float *instances, *motion, *clips;
};

InstanceArrays reserve(InstanceBatch& batch, std::size_t count, std::size_t stride) {
  batch.count = count;
  const std::size_t capacity = capacity_for(count, batch.instances.size() / stride);
  const auto texture = [&](const Variant& bytes, std::size_t floats) -> float* {
    if (bytes.is_nil()) return nullptr;
    resize(bytes, capacity * floats * sizeof(float));
    return bytes.packed<float>(kBytes).data();
  };
  resize(batch.instances, capacity * stride);
  return {batch.instances.packed<float>(kFloats).data(), texture(batch.motion, kMotionFloats),
          texture(batch.clips, kClipFloats)};
}

void gather(const InstanceArrays& from, std::span<const std::uint32_t> rows, std::size_t stride,
            const InstanceArrays& to) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::copy_n(from.instances + rows[i] * stride, stride, to.instances + i * stride);
    if (to.motion)
      std::copy_n(from.motion + rows[i] * kMotionFloats, kMotionFloats,
                  to.motion + i * kMotionFloats);
    if (to.clips)
      std::copy_n(from.clips + rows[i] * kClipFloats, kClipFloats, to.clips + i * kClipFloats);
  }
}

/// Colors and scales the instances. A shader moves a vertex before the instance's matrix applies,
/// so this also takes the travel into the model's axes.
template <std::size_t kAxes>
void finish(const InstanceArrays& arrays, std::size_t count, const InstanceLayout& layout,
            const DrawSettings& settings) {
  const float unscale = settings.scale != 0 ? 1 / (settings.scale * settings.scale) : 0;
  for (std::size_t i = 0; i < count; ++i) {
    float* matrix = arrays.instances + i * layout.stride;
    float gain = unscale;
    if (settings.has_colors) std::fill_n(matrix + 4 * kAxes, kColorFloats, 1.0F);
    if (const auto state = static_cast<std::size_t>(matrix[layout.custom + 2]);
        state < settings.state_scales.size()) {
      const float factor = settings.state_scales[state];
      for (std::size_t k = 0; k < 4 * kAxes; ++k) matrix[k] *= k % 4 < 3 ? factor : 1;
      gain /= factor * factor;
    }
    if (!arrays.motion) continue;
    float* travel = arrays.motion + i * kMotionFloats;
    glm::vec4 sum(0);
    for (std::size_t k = 0; k < kAxes; ++k) {
      const float* row = matrix + 4 * k;
      sum += glm::vec4(row[0], row[1], row[2], row[3]) * (travel[k] * gain);
    }
    travel[0] = sum.x;
    travel[1] = sum.y;
    travel[2] = sum.z;
  }
}

void hide(float* instances, std::span<const Id> ids, std::size_t stride, std::size_t axes,
          const std::vector<Id>& hidden) {
  for (std::size_t i = 0; i < ids.size(); ++i)
    if (std::binary_search(hidden.begin(), hidden.end(), ids[i]))
      for (std::size_t row = 0; row < axes; ++row)
        std::fill_n(instances + i * stride + 4 * row, 3, 0.0F);
}

/// Takes the matrix of a 3D instance.
bool is_far(const float* matrix, std::span<const glm::vec3> eyes, float distance) {
  return std::all_of(eyes.begin(), eyes.end(), [&](const glm::vec3& eye) {
    const glm::vec3 offset = glm::vec3(matrix[3], matrix[7], matrix[11]) - eye;
    return dot(offset, offset) > distance * distance;
  });
}

}  // namespace

BoundingBox InstanceWriter::write(World& world, DrawnFlock& flock, InstanceOrder order,
                                  std::span<const glm::vec3> eyes,
                                  std::array<InstanceBatch, 2>& batches) {
  flock.written = 0;
  if (!flock.is_seen) return {};
  const DrawSettings& settings = flock.settings;
  const bool flat = world.dimensions() == 2;
  const std::size_t custom = (flat ? 8 : 12) + (settings.has_colors ? kColorFloats : 0);
  const InstanceLayout layout{custom, custom + kCustomFloats};
  const std::size_t all = world.count(settings.species);
  Buffers buffers{.capacity = all,
                  .layout = flat ? MatrixLayout::kRows2x4 : MatrixLayout::kRows3x4,
                  .scale = settings.scale,
                  .only_species = settings.species,
                  .any_order = order == InstanceOrder::kAny};

  std::size_t count = all;
  if (order != InstanceOrder::kAllById && !flock.planes.empty()) {
    buffers.frustum = flock.planes;
    count = world.read(buffers);
    // Copying and sorting cost more than leaving out a few boids saves.
    if (count > (order == InstanceOrder::kAny ? all - all / 4 : all / 4)) {
      buffers.frustum = {};
      count = all;
    }
  }
  if (count == 0) return {};

  BoundingBox box;
  buffers.bounds = &box;
  const auto room = [&](auto& array, std::size_t width) {
    array.resize(std::max(array.size(), all * width));
    return array.data();
  };
  if (!settings.hidden.empty()) buffers.ids = {room(ids_, 1)};
  const auto read_into = [&](const InstanceArrays& arrays) {
    const std::size_t bytes = layout.stride * sizeof(float);
    buffers.matrices = {arrays.instances, bytes};
    buffers.motion = {arrays.motion};
    world.read(buffers, {.animation = {arrays.instances + custom, bytes}, .clips = {arrays.clips}});
    (flat ? finish<2> : finish<3>)(arrays, count, layout, settings);
    if (!settings.hidden.empty())
      hide(arrays.instances, {ids_.data(), count}, layout.stride, flat ? 2 : 3, settings.hidden);
  };
  const bool splits =
      !flat && settings.far_distance > 0 && !eyes.empty() && order != InstanceOrder::kAllById;
  if (count == all && !splits) {
    read_into(reserve(batches[0], count, layout.stride));
  } else {
    const InstanceArrays read{room(instances_, layout.stride),
                              batches[0].motion.is_nil() ? nullptr : room(motion_, kMotionFloats),
                              batches[0].clips.is_nil() ? nullptr : room(clips_, kClipFloats)};
    if (order == InstanceOrder::kById) buffers.ids = {room(ids_, 1)};
    read_into(read);
    for (std::vector<std::uint32_t>& rows : rows_) rows.clear();
    for (std::uint32_t row = 0; row < count; ++row)
      rows_[splits && is_far(read.instances + row * layout.stride, eyes, settings.far_distance) ? 1
                                                                                                : 0]
          .push_back(row);
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      std::vector<std::uint32_t>& rows = rows_[i];
      if (order == InstanceOrder::kById)
        std::sort(rows.begin(), rows.end(), [&](auto a, auto b) { return ids_[a] < ids_[b]; });
      if (!rows.empty())
        gather(read, rows, layout.stride, reserve(batches[i], rows.size(), layout.stride));
    }
  }

  flock.written = count;
  for (std::size_t k = 0; k < 3; ++k) {
    box.low[k] -= settings.radius;
    box.high[k] += settings.radius;
  }
  return box;
}

}  // namespace volery::godot
