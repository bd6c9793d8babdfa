// How one boid's pose is stored and set. It is for drawing, and never feeds back into the motion.
#pragma once

#include <array>
#include <cstddef>

#include "space/flock.hpp"
#include "volery/buffers.hpp"

namespace volery {

// With a deduced type, GCC 12 puts this in a writable section in some files, which MinGW can't
// link.
inline constexpr std::array<Column, 4> kOrientationColumns{kRotation, kLastRotation, kLastPosition,
                                                           kBank};

/// A boid's cold columns. They fill one cache line, which the kernels take in four groups of four.
struct PoseRecord {
  /// Unit quaternions, bank included, whose dot product is 0 or more.
  Quaternion rotation{0, 0, 0, 1}, last_rotation{0, 0, 0, 1};
  Vector last_position{};
  float bank = 0;  ///< The tangent of its angle.
  float phase = 0, effort = 0;
  float cycles = 0, effort_change = 0;  ///< What the last step added to those two.
};
static_assert(sizeof(PoseRecord) == sizeof(Cell) * kRecordOffsets.back());
static_assert(offsetof(PoseRecord, rotation) == sizeof(Cell) * kRecordOffsets[kRotation]);
static_assert(offsetof(PoseRecord, last_rotation) == sizeof(Cell) * kRecordOffsets[kLastRotation]);
static_assert(offsetof(PoseRecord, last_position) == sizeof(Cell) * kRecordOffsets[kLastPosition]);
static_assert(offsetof(PoseRecord, bank) == sizeof(Cell) * kRecordOffsets[kBank]);
static_assert(offsetof(PoseRecord, phase) == sizeof(Cell) * kRecordOffsets[kAnimation]);

void keep_orientations(Flock& flock);

/// The flock must keep orientations.
inline PoseRecord& pose_record(Flock& flock, std::uint32_t slot) {
  return reinterpret_cast<PoseRecord*>(flock.records().data())[flock.words(kRecord)[slot]];
}

/// Where a rotation takes the x, y and z axes.
using Basis = std::array<Vec3f, 3>;

Quaternion rotation_of(const Basis& basis);

/// Returns the rotation that turns a model's +Z to the unit vector `facing`, and its +Y as near to
/// `up` as that allows.
Quaternion look_rotation(Vec3f facing, Vec3f up);

}  // namespace volery
