// The place of an animal that is tracked as several parts.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/vec3.hpp"

namespace volery {

/// The mean of one animal's parts, from row to row. A part that is missing would shift the mean, so
/// it stays where it last was on the body.
class BodyCenter {
 public:
  /// Takes each part, of which at least one is there. It gives none for a row in which a part that
  /// comes back would shift the center further than the animal has moved.
  std::optional<Vec3d> update(std::span<const std::optional<Vec3d>> parts);

 private:
  std::optional<Vec3d> mean_move(std::span<const std::optional<Vec3d>> parts, bool only_seen) const;

  std::vector<std::optional<Vec3d>> last_;  ///< Where each part was or, if missing, is taken to be.
  std::vector<bool> was_seen_;
  Vec3d center_;
};

}  // namespace volery
