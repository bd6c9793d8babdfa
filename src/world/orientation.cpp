#include "world/orientation.hpp"

#include <cmath>

namespace volery {
namespace {

constexpr float kLevelingTime = 0.5F;  // seconds
constexpr float kBankingTime = 0.15F;  // seconds
constexpr float kSteepestBank = 1.7F;  // its tangent: about 60 degrees

Vec3f sky(int dimensions) { return dimensions == 2 ? Vec3f{0, 0, 1} : Vec3f{0, 1, 0}; }

Vec3f square_to(Vec3f axis, Vec3f v) { return v - axis * dot(axis, v); }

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

/// From the images of the x, y and z axes. The largest part is found first, for accuracy.
Quaternion rotation_of(Vec3f x, Vec3f y, Vec3f z) {
  const std::array<Quaternion, 4> scaled{{
      {1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]},
      {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
      {x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
      {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]},
  }};
  std::size_t best = 3;
  for (std::size_t i = 0; i < 3; ++i)
    if (scaled[i][i] > scaled[best][best]) best = i;
  Quaternion q = scaled[best];
  const float scale = 0.5F / std::sqrt(q[best]);
  for (float& part : q) part *= scale;
  return q;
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

Pose pose_between(const Flock& flock, std::uint32_t slot, float part, const Bounds& bounds) {
  Vec3f position = flock.get(kPosition, slot);
  Vec3f facing = flock.get(kFacing, slot);
  Vec3f up = flock.get(kUp, slot);
  if (part < 1) {
    const Vec3f travel(bounds.nearest_image(Vec3d(position - flock.get(kLastPosition, slot))));
    position = bounds.wrapped(position - travel * (1 - part));
    const Vec3f blend = facing * part + flock.get(kLastFacing, slot) * (1 - part);
    if (dot(blend, blend) > 1e-6F) {
      up = carry(up, facing, unit(blend));
      facing = unit(blend);
    }
  }
  up = unit(up + cross(up, facing) * flock[kBank][slot]);
  return {position.at, rotation_of(cross(up, facing), up, facing)};
}

}  // namespace volery
