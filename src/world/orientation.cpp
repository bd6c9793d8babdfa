#include "world/orientation.hpp"

#include <algorithm>
#include <cmath>

namespace volery {
namespace {

constexpr float kLevelingTime = 0.5F;  // seconds
constexpr float kBankingTime = 0.15F;  // seconds
constexpr float kSteepestBank = 1.7F;  // its tangent: about 60 degrees

Vec3f sky(int dimensions) { return dimensions == 2 ? Vec3f{0, 0, 1} : Vec3f{0, 1, 0}; }

Vec3f square_to(Vec3f axis, Vec3f v) { return v - axis * dot(axis, v); }

/// As `unit`, but with no branch, so that a loop of them runs on vectors.
Vec3f scaled_to_one(Vec3f v) { return v * (1 / std::sqrt(dot(v, v) + 1e-30F)); }

/// 0 for a velocity too small to have a direction.
Vec3f direction_of(Vec3f velocity) {
  return dot(velocity, velocity) > 1e-30F ? unit(velocity) : Vec3f{};
}

/// Takes `up` along the shortest turn between two facings, which adds no roll.
Vec3f carry(Vec3f up, Vec3f from, Vec3f to) {
  const float agreement = 1 + dot(from, to);
  if (agreement > 0.01F) up -= (from + to) * (dot(up, to) / agreement);
  return unit(square_to(to, up));
}

/// Rolls toward level. The pull fades in vertical flight, where level has no meaning.
Vec3f level_out(Vec3f up, Vec3f facing, float dt) {
  const Vec3f level = square_to(facing, sky(3));
  const Vec3f left = cross(up, facing);
  float lean = dot(level, left);
  if (dot(level, up) < 0) lean = lean < 0 ? -length(level) : length(level);  // upside down
  return unit(up + left * (lean * length(level) * dt / (dt + kLevelingTime)));
}

}  // namespace

void keep_orientations(Flock& flock) { flock.keep(kBank, kColumns - kBank); }

void reset_orientation(Flock& flock, std::uint32_t slot, int dimensions) {
  Vec3f facing = direction_of(flock.get(kVelocity, slot));
  if (facing == Vec3f{}) facing = {1, 0, 0};
  Vec3f up = square_to(facing, sky(dimensions));
  if (dot(up, up) < 1e-8F) up = square_to(facing, {1, 0, 0});
  flock[kBank][slot] = 0;
  flock.set(kFacing, slot, facing);
  flock.set(kUp, slot, unit(up));
  flock.set(kLastFacing, slot, facing);
  flock.set(kLastPosition, slot, flock.get(kPosition, slot));
}

void follow_step(Flock& flock, Range slots, const Species& species, const Model& model) {
  const auto dt = static_cast<float>(model.dt);
  // Scenes have no gravity, so a turn is judged against gaining top speed in one second.
  const float hard_turn = std::max(static_cast<float>(species.speed.max), 1e-12F);
  for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot) {
    const Vec3f before = flock.get(kFacing, slot);
    flock.set(kLastFacing, slot, before);
    flock.set(kLastPosition, slot, flock.get_spare(kPosition, slot));
    const Vec3f velocity = flock.get(kVelocity, slot);
    const Vec3f facing = direction_of(velocity);
    if (facing == Vec3f{}) continue;

    Vec3f up = flock.get(kUp, slot);
    if (model.bounds.dimensions == 3) up = level_out(carry(up, before, facing), facing, dt);
    const float turn = dot(velocity - flock.get_spare(kVelocity, slot), cross(up, facing));
    const float wanted = kSteepestBank * turn / (std::abs(turn) + 2 * hard_turn * dt);
    float& bank = flock[kBank][slot];
    bank += (wanted - bank) * dt / (dt + kBankingTime);
    if (std::abs(bank) < 1e-9F) bank = 0;  // before it decays into slow subnormal numbers
    flock.set(kFacing, slot, facing);
    flock.set(kUp, slot, up);
  }
}

Bearings::Bearings(const Flock& flock, Range slots, float part, const Bounds& bounds)
    : position_(flock, kPosition, slots), facing_(flock, kFacing, slots), up_(flock, kUp, slots) {
  const std::uint32_t count = slots.size();
  if (part < 1) {
    go_back(Vectors(flock, kLastPosition, slots), 1 - part, count, bounds);
    turn_back(Vectors(flock, kLastFacing, slots), 1 - part, count);
  }
  const float* bank = flock[kBank] + slots.begin;
  for (std::uint32_t i = 0; i < count; ++i)
    up_.set(i, scaled_to_one(up_[i] + cross(up_[i], facing_[i]) * bank[i]));
}

Bearings::Vectors::Vectors(const Flock& flock, Column first, Range slots) {
  for (int k = 0; k < 3; ++k) {
    if (flock.keeps(first + k)) {
      std::copy_n(flock[first + k] + slots.begin, slots.size(), axes[k].begin());
    } else {
      axes[k].fill(0);
    }
  }
}

void Bearings::go_back(const Vectors& last, float share, std::uint32_t count,
                       const Bounds& bounds) {
  for (std::uint32_t i = 0; i < count; ++i) {
    Vec3f travel = position_[i] - last[i];
    // Few boids cross an edge, and the others need no division.
    bool crossed = false;
    for (int k = 0; k < 3; ++k)
      crossed |= bounds.wraps(k) && 2 * std::abs(travel[k]) >= bounds.size(k);
    if (crossed) travel = Vec3f(bounds.nearest_image(Vec3d(travel)));
    position_.set(i, bounds.wrapped(position_[i] - travel * share));
  }
}

void Bearings::turn_back(const Vectors& last, float share, std::uint32_t count) {
  for (std::uint32_t i = 0; i < count; ++i) {
    const Vec3f blend = facing_[i] * (1 - share) + last[i] * share;
    if (dot(blend, blend) <= 1e-6F) continue;  // halfway through turning on the spot
    const Vec3f facing = scaled_to_one(blend);
    up_.set(i, carry(up_[i], facing_[i], facing));
    facing_.set(i, facing);
  }
}

}  // namespace volery
