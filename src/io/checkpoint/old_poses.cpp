#include "io/checkpoint/old_poses.hpp"

#include <algorithm>
#include <numeric>

#include "base/text.hpp"
#include "world/pose/orientation.hpp"

namespace volery {
namespace {

Quaternion banked_rotation(Vec3f facing, Vec3f up, float bank) {
  return look_rotation(facing, up + cross(up, facing) * bank);
}

}  // namespace

bool OldPoses::is_column(std::string_view name) {
  return std::find(kNames.begin(), kNames.end(), name) != kNames.end();
}

void OldPoses::get(CheckpointReader& in, std::string_view name, const Flock& flock) {
  const auto column =
      static_cast<std::size_t>(std::find(kNames.begin(), kNames.end(), name) - kNames.begin());
  if (seen_[column]) fail("the column \"{}\" is repeated, or of the wrong type", name);
  seen_[column] = true;
  in.need(flock.size(), 3 * sizeof(float));
  cells_[column] = in.get_array<float>(std::size_t{3} * flock.size());
}

Vec3f OldPoses::at(OldColumn column, const Flock& flock, std::uint32_t slot) const {
  const float limit = column == kGesture ? 1 : 2;
  Vec3f value;
  for (int k = 0; k < 3; ++k) {
    value[k] = cells_[column][static_cast<std::size_t>(k) * flock.size() + slot];
    if (!(std::abs(value[k]) <= limit))
      fail("boid {} has {} in its {} (expected {} to {})", flock.ids()[slot], value[k],
           kNames[column], -limit, limit);
  }
  return value;
}

void OldPoses::convert(Flock& flock) const {
  if (seen_[kGesture]) flock.keep(kAnimation);
  for (std::uint32_t slot = 0; seen_[kGesture] && slot < flock.size(); ++slot) {
    const Vec3f gesture = at(kGesture, flock, slot);
    PoseRecord& record = pose_record(flock, slot);
    record.phase = gesture[0];
    record.effort = gesture[1];
    record.cycles = gesture[2];
  }
  if (!has_orientations()) return;
  for (const OldColumn column : {kFacing, kUp, kLastFacing})
    if (!seen_[column]) fail("the column \"{}\" is missing", kNames[column]);
  for (const Column column : {kRotation, kLastRotation}) flock.keep(column);
  for (std::uint32_t slot = 0; slot < flock.size(); ++slot) {
    const Vec3f facing = unit(at(kFacing, flock, slot)), up = at(kUp, flock, slot);
    const Vec3f last = unit(at(kLastFacing, flock, slot));
    // Those releases drew a step with its final bank, and turned `up` back by the shortest way.
    const float agreement = 1 + dot(facing, last);
    const Vec3f last_up =
        agreement > 0.01F ? up - (facing + last) * (dot(up, last) / agreement) : up;
    PoseRecord& record = pose_record(flock, slot);
    const Quaternion& now = record.rotation = banked_rotation(facing, up, record.bank);
    Quaternion& before = record.last_rotation = banked_rotation(last, last_up, record.bank);
    if (std::inner_product(now.begin(), now.end(), before.begin(), 0.F) < 0)
      for (float& part : before) part = -part;
  }
}

}  // namespace volery
