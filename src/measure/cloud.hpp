// One group of animals, about its own center.
#pragma once

#include "measure/sample.hpp"

namespace volery {

/// Returns the indices of a sample's largest group. Without a link, that is everyone.
std::vector<std::uint32_t> members_of(const Sample& sample, std::optional<double> link,
                                      const Runner& runner);

class Cloud {
 public:
  /// Takes at least one animal of a sample, each at its image that is nearest to their center.
  Cloud(const Sample& sample, std::span<const std::uint32_t> members, const Runner& runner);

  const std::vector<Vec3d>& points() const { return points_; }
  Vec3d offset(std::size_t from, std::size_t to) const {
    return bounds_.nearest_image(points_[to] - points_[from]);
  }

  /// For each animal in turn, the indices of the `count` nearest others, nearest first. The cloud
  /// must have that many.
  std::vector<std::uint32_t> neighbors(std::size_t count, const Runner& runner) const;

 private:
  Bounds bounds_;
  std::vector<Vec3d> points_;
};

}  // namespace volery
