// The loops over a batch have no branches, so that compilers run them on vectors.
#include "world/pose/orientation.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <cmath>

namespace volery {
namespace {

Vec3f sky(int dimensions) { return dimensions == 2 ? Vec3f{0, 0, 1} : Vec3f{0, 1, 0}; }

HWY_FLATTEN void follow_batch(Flock& flock, Range slots, PoseRates<float> rates) {
  const BatchVectors before(flock, kFacing, slots);
  const BatchVectors velocity(flock, kVelocity, slots);
  const BatchVectors old_velocity = BatchVectors::from_back(flock, kVelocity, slots);
  BatchVectors facing = before;
  BatchVectors up(flock, kUp, slots);
  const std::size_t count = slots.size();
  for (std::size_t i = 0; i < count; ++i) facing.set(i, facing_along(velocity[i], before[i]));
  if (flock.dimensions() == 3) {
    for (std::size_t i = 0; i < count; ++i) up.set(i, carry(up[i], before[i], facing[i]));
    for (std::size_t i = 0; i < count; ++i) up.set(i, level_out(up[i], facing[i], rates.leveling));
  }
  BatchVectors bank(flock, kBank, slots);
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3f change = velocity[i] - old_velocity[i];
    bank.set(i, {next_bank(bank[i][0], change, up[i], facing[i], rates), 0, 0});
  }
  bank.store(flock, kBank, slots);
  if (flock.keeps(kAnimation)) {
    BatchVectors animation(flock, kAnimation, slots);
    for (std::size_t i = 0; i < count; ++i)
      animation.set(
          i, next_beat(animation[i], velocity[i], velocity[i] - old_velocity[i], facing[i], rates));
    animation.store(flock, kAnimation, slots);
  }
  BatchVectors::from_back(flock, kPosition, slots).store(flock, kLastPosition, slots);
  before.store(flock, kLastFacing, slots);
  facing.store(flock, kFacing, slots);
  up.store(flock, kUp, slots);
}

}  // namespace

void keep_orientations(Flock& flock) {
  for (const Column column : kOrientationColumns) flock.keep(column);
}

void reset_orientation(Flock& flock, std::uint32_t slot) {
  const Vec3f velocity = flock.get(kVelocity, slot);
  const Vec3f facing = has_direction(velocity) ? unit(velocity) : Vec3f{1, 0, 0};
  Vec3f up = square_to(facing, sky(flock.dimensions()));
  if (dot(up, up) < 1e-8F) up = square_to(facing, Vec3f{1, 0, 0});
  flock.set(kBank, slot, {});
  flock.set(kFacing, slot, facing);
  flock.set(kUp, slot, unit(up));
  flock.set(kLastFacing, slot, facing);
  flock.set(kLastPosition, slot, flock.get(kPosition, slot));
}

void update_orientations(Flock& flock, Range slots, const PoseRates<float>& rates) {
  const auto records = flock.cells(kBank);
  for (std::uint32_t first = slots.begin; first < slots.end; first += kOrientedAtOnce) {
    const Range batch{first, std::min(first + kOrientedAtOnce, slots.end)};
    for (std::uint32_t next = batch.end; next < std::min(batch.end + kOrientedAtOnce, slots.end);
         ++next)
      hwy::Prefetch(&records[next]);
    follow_batch(flock, batch, rates);
  }
}

BatchVectors::BatchVectors(const Flock& flock, Column column, Range slots) {
  if (!is_cold(column)) {
    for (int k = 0; k < 3; ++k) load(k, flock.array(column, k), slots);
    return;
  }
  // A cold column's cells lie side by side, and after the last come others or padding.
  const auto [cells, records] = flock.cells(column);
  for (std::size_t i = 0, count = slots.size(); i < count; ++i) {
    const float* first = cells + std::size_t{records[slots.begin + i]} * kRecordOffsets.back();
    set(i, {first[0], first[1], first[2]});
  }
}

BatchVectors BatchVectors::from_back(Flock& flock, Column column, Range slots) {
  BatchVectors batch;
  for (int k = 0; k < 3; ++k) batch.load(k, flock.back_axes(column)[k], slots);
  return batch;
}

void BatchVectors::load(int axis, const float* array, Range slots) {
  if (array) {
    std::copy_n(array + slots.begin, slots.size(), axes_[axis].begin());
  } else {
    axes_[axis].fill(0);
  }
}

void BatchVectors::store(Flock& flock, Column column, Range slots) const {
  const auto cells = flock.cells(column);
  const bool vector = cells_of(column, 3) == 3;
  for (std::uint32_t i = 0; i < slots.size(); ++i) {
    float* first = &cells[slots.begin + i];
    first[0] = axes_[0][i];
    if (!vector) continue;
    first[1] = axes_[1][i];
    first[2] = axes_[2][i];
  }
}

PoseBatch::PoseBatch(const Flock& flock, Range slots, float part, const Bounds& bounds)
    : position_(flock, kPosition, slots), facing_(flock, kFacing, slots), up_(flock, kUp, slots) {
  const std::size_t count = slots.size();
  if (part < 1) {
    go_back(flock, slots, 1 - part, bounds);
    turn_back(flock, slots, 1 - part);
  }
  const BatchVectors bank(flock, kBank, slots);
  for (std::size_t i = 0; i < count; ++i)
    up_.set(i, direction_of(up_[i] + cross(up_[i], facing_[i]) * bank[i][0]));
}

void PoseBatch::go_back(const Flock& flock, Range slots, float share, const Bounds& bounds) {
  const BatchVectors last(flock, kLastPosition, slots);
  const BatchVectors now = position_;
  const std::size_t count = slots.size();
  for (std::size_t i = 0; i < count; ++i) position_.set(i, now[i] - (now[i] - last[i]) * share);
  // The few boids that crossed a wrapped edge go back the short way.
  for (int k = 0; k < 3; ++k) {
    if (!bounds.wraps(k)) continue;
    const float half = bounds.size(k) / 2;
    for (std::size_t i = 0; i < count; ++i) {
      if (std::abs(now[i][k] - last[i][k]) < half) continue;
      const Vec3f travel(bounds.nearest_image(Vec3d(now[i] - last[i])));
      position_.set(i, bounds.wrapped(now[i] - travel * share));
    }
  }
}

HWY_FLATTEN void PoseBatch::turn_back(const Flock& flock, Range slots, float share) {
  const BatchVectors last(flock, kLastFacing, slots);
  const BatchVectors now = facing_;
  const std::size_t count = slots.size();
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3f blend = now[i] * (1 - share) + last[i] * share;  // 0 halfway through a reversal
    facing_.set(i, pick(dot(blend, blend) > 1e-6F, direction_of(blend), now[i]));
  }
  for (std::size_t i = 0; i < count; ++i) up_.set(i, carry(up_[i], now[i], facing_[i]));
}

}  // namespace volery
