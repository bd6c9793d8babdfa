// Reads the poses of earlier checkpoints, which have vectors where today's have quaternions.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "io/checkpoint/checkpoint.hpp"
#include "space/flock.hpp"

namespace volery {

/// The columns that one flock had in their place. Each has three floats for a boid.
class OldPoses {
 public:
  static bool is_column(std::string_view name);

  /// Reads the cells of such a column. One that is repeated is an `Error`.
  void get(CheckpointReader& in, std::string_view name, const Flock& flock);

  bool has_orientations() const { return seen_[kFacing] || seen_[kUp] || seen_[kLastFacing]; }

  /// Fills the flock's rotations and animation, from the columns that were read and its bank.
  void convert(Flock& flock) const;

 private:
  enum OldColumn : std::uint8_t { kFacing, kUp, kLastFacing, kGesture };
  static constexpr std::array<std::string_view, 4> kNames{"facing", "up", "last facing", "gesture"};

  Vec3f at(OldColumn column, const Flock& flock, std::uint32_t slot) const;

  std::array<bool, kNames.size()> seen_{};
  std::array<std::vector<float>, kNames.size()> cells_;  ///< All x, then all y, then all z.
};

}  // namespace volery
