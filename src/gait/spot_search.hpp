#pragma once

#include <memory>
#include <vector>

#include "solid/posed_shape.hpp"

namespace volery {

/// The places on one obstacle where a bird can sit, in the obstacle's own frame. They are a
/// function of its shape and of which way is roughly up, so they stay put while it moves or rocks.
class FoundSpots {
 public:
  FoundSpots(const Obstacle& obstacle, const PosedShape& posed, double spacing);

  /// Whether the same spots would be found for these arguments.
  bool suit(const Obstacle& obstacle, const PosedShape& posed, double spacing) const;

  struct Spot {
    Vec3f at;
    Vec3f along;  ///< The direction of the ridge or rail that it is on, or 0.
  };
  const std::vector<Spot>& spots() const { return spots_; }

 private:
  Obstacle obstacle_;
  Vec3d size_, up_;
  double spacing_;
  std::vector<Spot> spots_;
};

}  // namespace volery
