// One group of animals in open space, about its own center.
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

  /// For each animal in turn, the indices of the `count` nearest others, nearest first. The cloud
  /// must have that many.
  std::vector<std::uint32_t> neighbors(std::size_t count, const Runner& runner) const;

 private:
  std::vector<Vec3d> points_;
};

}  // namespace volery
