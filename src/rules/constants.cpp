#include <cmath>

#include "base/random.hpp"
#include "rules/step_view.hpp"
#include "scene/model.hpp"

namespace volery {
namespace {

/// Spreads rays over a cone of `angle` degrees: as a fan in 2D, and in 3D as a Fibonacci spiral,
/// which gives each ray an equal area of the cone's cap.
std::vector<Vec3f> spread_rays(int count, double angle, int dimensions) {
  constexpr double kGoldenAngle = 137.50776405003785;
  std::vector<Vec3f> rays;
  for (int m = 0; m < count; ++m) {
    const double share = (m + 0.5) / count;
    if (dimensions == 2 || count == 1) {
      const CosSin pose = cos_sin(angle * (share - 0.5));
      rays.emplace_back(Vec3d{pose.cos, pose.sin, 0});
    } else {
      const double ahead = 1 - (1 - cos_sin(angle / 2).cos) * share;
      const double aside = std::sqrt(1 - ahead * ahead);
      const CosSin around = cos_sin(kGoldenAngle * m);
      rays.emplace_back(Vec3d{ahead, aside * around.cos, aside * around.sin});
    }
  }
  return rays;
}

/// Returns a magnitude that is below the rounding error of both the world's size and a step at top
/// speed.
float negligible_for(const Behavior& species, const Model& model) {
  const double size = largest(model.bounds.high - model.bounds.low);
  const double stride = species.speed.max > 0 ? species.speed.max * std::min(model.dt, 1.0) : size;
  return static_cast<float>(std::min<double>(kUsuallyNegligible, 0x1p-24 * std::min(size, stride)));
}

/// Sets the rates that `stable_weights` uses. Separation's is taken at half its radius, which is
/// about the spacing of a dense flock.
void set_rates(const Behavior& species, int dimensions, SpeciesConstants& constants) {
  const double dt = constants.euler_dt, speed = species.speed.max;
  const double spacing =
      species.separation.radius > 0 ? species.separation.radius / 2 : species.vision.radius;
  double alignment = dt, cohesion = dt * dt, separation = dt * dt;
  if (species.steering == Steering::kForce) {
    for (int n = static_cast<int>(species.separation.falloff); n > 0; --n) separation /= spacing;
  } else if (species.steering == Steering::kUnit) {
    alignment = speed > 0 ? dt / speed : 0;
    cohesion = separation = dt * dt / spacing;
  } else {
    cohesion = separation = dt * dt * speed / spacing;
  }
  const auto finite = [](double x) { return static_cast<float>(std::min<double>(x, kFarAway)); };
  constants.drag_rate = finite(std::max(species.cruise.weight, species.level.weight) * dt);
  constants.alignment_rate = finite(alignment);
  const double share = std::min(species.separation.radius / species.vision.radius, 1.0);
  constants.separation_share = finite(share * share * (dimensions == 3 ? share : 1));
  constants.cohesion_rate2 = finite(cohesion);
  constants.separation_rate2 = species.separation.radius > 0 ? finite(separation) : 0;
}

}  // namespace

std::vector<Vec3f> ray_directions(const Behavior& species, int dimensions) {
  std::vector<Vec3f> rays = spread_rays(species.vision.rays, species.vision.angle, dimensions);
  for (const Vec3f& ray : spread_rays(species.vision.rays, 360, dimensions)) rays.push_back(ray);
  return rays;
}

Curve::Curve(std::span<const float> knots, double radius) {
  if (knots.empty()) return;
  values = knots.data();
  last = static_cast<float>(knots.size() - 2);
  per_length = static_cast<float>(last / radius);
}

PairRuleView::PairRuleView(const PairRule& rule)
    : name(rule.name.c_str()),
      other(rule.other),
      radius2(squared(rule.radius)),
      pull(rule.pull, rule.radius),
      align(rule.align, rule.radius),
      mean(rule.mean) {}

Torus::Torus(const Bounds& bounds) {
  for (int k = 0; k < 3; ++k) {
    period[k] = bounds.wraps(k) ? bounds.size(k) : kFarAway;
    const float rounding = 0x1p-21F * (std::abs(bounds.low[k]) + std::abs(bounds.high[k]));
    max_offset[k] = 0.51F * period[k] + rounding;
    one_image2 = std::min(one_image2, squared(std::max(0.49F * period[k] - rounding, 0.F)));
  }
}

SpeciesConstants::SpeciesConstants(const Behavior& species, const Model& model, double dt)
    : vision2(squared(species.vision.radius)),
      separation2(squared(species.separation.radius)),
      epsilon(std::max(static_cast<float>(species.separation.radius / 100), 1e-12F)),
      sees_whole_flock(species.vision.radius == kUnlimited && species.vision.nearest == 0),
      negligible(negligible_for(species, model)),
      spread_key(random_key(model.seed, Purpose::kSpread)),
      coincident_key(random_key(model.seed, Purpose::kCoincident)) {
  for (const Edge edge : model.bounds.edges)
    steers_from_walls = steers_from_walls || edge == Edge::kSteer;
  if (const double angle = species.vision.angle; angle < 360) {
    half_angle = cos_sin(angle / 2);
    narrow_view = (model.bounds.dimensions == 2 ? angle / 360 : (1 - half_angle.cos) / 2) < 0.1;
    // A boid on the cone's very edge is seen, however the arithmetic rounds.
    const double cos = half_angle.cos - 4e-7;
    cone = static_cast<float>(cos * std::abs(cos));
  }
  if (const double degrees = species.limits.turn * dt; degrees < 180) max_turn = cos_sin(degrees);
  euler_dt = picks_direction(species.steering) ? 0 : dt;
  set_rates(species, model.bounds.dimensions, *this);
}

}  // namespace volery
