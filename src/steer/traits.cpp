#include <cfloat>
#include <cmath>

#include "base/random.hpp"
#include "steer/stage.hpp"

namespace volery {
namespace {

/// A fan in 2D. In 3D, a sunflower spiral, which gives each ray an equal area of the cone's cap.
std::vector<Vec3f> spread_rays(int count, double angle, int dimensions) {
  constexpr double kGoldenAngle = 137.50776405003785;
  std::vector<Vec3f> rays;
  for (int m = 0; m < count; ++m) {
    const double share = (m + 0.5) / count;
    if (dimensions == 2 || count == 1) {
      const CosSin bearing = cos_sin(angle * (share - 0.5));
      rays.emplace_back(Vec3d{bearing.cos, bearing.sin, 0});
    } else {
      const double ahead = 1 - (1 - cos_sin(angle / 2).cos) * share;
      const double aside = std::sqrt(1 - ahead * ahead);
      const CosSin around = cos_sin(kGoldenAngle * m);
      rays.emplace_back(Vec3d{ahead, aside * around.cos, aside * around.sin});
    }
  }
  return rays;
}

}  // namespace

Traits::Traits(const Species& species, const Model& model)
    : vision2(squared(species.vision.radius)),
      separation2(species.separation.weight == 0 ? 0 : squared(species.separation.radius)),
      epsilon(std::max(static_cast<float>(species.separation.radius / 100), 1e-12F)),
      sees_whole_flock(species.vision.radius == kUnlimited && species.vision.nearest == 0),
      rays(spread_rays(species.vision.rays, species.vision.angle, model.bounds.dimensions)),
      rays_at_rest(spread_rays(species.vision.rays, 360, model.bounds.dimensions)),
      spread_key(random_key(model.seed, Purpose::kSpread)),
      twins_key(random_key(model.seed, Purpose::kTwins)) {
  const Bounds& world = model.bounds;
  for (int k = 0; k < 3; ++k) {
    feels_walls = feels_walls || world.edges[k] == Edge::kSteer;
    period[k] = world.wraps(k) ? world.size(k) : kNowhere;
    const float rounding = 4 * FLT_EPSILON * (std::abs(world.low[k]) + std::abs(world.high[k]));
    one_image2 = std::min(one_image2, squared(std::max(0.49F * period[k] - rounding, 0.F)));
  }
  if (species.vision.angle < 360) {
    // A boid on the cone's very edge is seen, however the arithmetic rounds.
    const double cos = cos_sin(species.vision.angle / 2).cos - 4e-7;
    cone = static_cast<float>(cos * std::abs(cos));
  }
  if (const double degrees = species.limits.turn * model.dt; degrees < 180) turn = cos_sin(degrees);
}

}  // namespace volery
