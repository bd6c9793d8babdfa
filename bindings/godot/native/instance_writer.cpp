#include "instance_writer.hpp"

#include <algorithm>
#include <numeric>

namespace volery::godot {
namespace {

constexpr std::size_t kMotionFloats = 8, kColorFloats = 4, kCustomFloats = 4;

/// The motion texture has at most this many boids in a row, and its rows are whole.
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

/// A shader moves a vertex before the instance's matrix applies, so it needs the travel there.
template <std::size_t kAxes>
void travel_to_model(const float* instances, std::size_t stride, float* motion, std::size_t count,
                     float scale) {
  const float gain = scale != 0 ? 1 / (scale * scale) : 0;
  for (std::size_t i = 0; i < count; ++i) {
    const float* matrix = instances + i * stride;
    float* travel = motion + i * kMotionFloats;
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

}  // namespace

BoundingBox InstanceWriter::write(World& world, DrawnFlock& flock, InstanceOrder order,
                                  const Variant& instances, const Variant& motion) {
  flock.written = 0;
  if (!flock.is_seen) return {};
  const bool flat = world.dimensions() == 2, has_motion = !motion.is_nil();
  const std::size_t matrix = flat ? 8 : 12;
  const std::size_t custom = matrix + (flock.settings.has_colors ? kColorFloats : 0);
  const std::size_t stride = custom + kCustomFloats;
  const std::size_t all = world.count(flock.settings.species);
  Buffers buffers{.capacity = all,
                  .layout = flat ? MatrixLayout::kRows2x4 : MatrixLayout::kRows3x4,
                  .scale = flock.settings.scale,
                  .only_species = flock.settings.species,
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

  const std::size_t capacity = capacity_for(count, instances.size() / stride);
  resize(instances, capacity * stride);
  if (has_motion) resize(motion, capacity * kMotionFloats * sizeof(float));
  float* const to_instances = instances.packed<float>(kFloats).data();
  float* const to_motion = has_motion ? motion.packed<float>(kBytes).data() : nullptr;

  BoundingBox box;
  buffers.bounds = &box;
  const auto read_into = [&](float* floats, float* motions) {
    buffers.matrices = {floats, stride * sizeof(float)};
    if (has_motion) buffers.motion = {motions};
    world.read(buffers, {.animation = {floats + custom, stride * sizeof(float)}});
  };
  if (count == all) {
    read_into(to_instances, to_motion);
  } else {
    if (instances_.size() < all * stride || ids_.size() < all) {
      instances_.resize(all * stride);
      motion_.resize(all * kMotionFloats);
      ids_.resize(all);
    }
    rows_.resize(count);
    std::iota(rows_.begin(), rows_.end(), 0U);
    if (order == InstanceOrder::kById) buffers.ids = {ids_.data()};
    read_into(instances_.data(), motion_.data());
    if (order == InstanceOrder::kById)
      std::sort(rows_.begin(), rows_.end(), [&](auto a, auto b) { return ids_[a] < ids_[b]; });
    for (std::size_t i = 0; i < count; ++i) {
      std::copy_n(&instances_[rows_[i] * stride], stride, to_instances + i * stride);
      if (has_motion)
        std::copy_n(&motion_[rows_[i] * kMotionFloats], kMotionFloats,
                    to_motion + i * kMotionFloats);
    }
  }
  if (flock.settings.has_colors)
    for (std::size_t i = 0; i < count; ++i)
      std::fill_n(to_instances + i * stride + matrix, kColorFloats, 1.0F);
  if (has_motion)
    (flat ? travel_to_model<2> : travel_to_model<3>)(to_instances, stride, to_motion, count,
                                                     buffers.scale);

  flock.written = count;
  for (std::size_t k = 0; k < 3; ++k) {
    box.low[k] -= flock.settings.radius;
    box.high[k] += flock.settings.radius;
  }
  return box;
}

}  // namespace volery::godot
