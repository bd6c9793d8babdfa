// The reference's gains, which keep the rules stable when a step is long.
#pragma once

#include <array>

#include "engine/reference_avoidance.hpp"

namespace volery::reference {

class LongStep : protected Avoidance {
 protected:
  using Avoidance::Avoidance;

  /// The step that rates are judged by. A map has none.
  double euler_dt() const { return picks_direction(species_.steering) ? 0 : model_.dt; }

  static double damping_gain(double x) { return x <= 0.3 ? 1 : (1 - 0.49 / (x + 0.4)) / x; }

  static double stiffness_gain(double x2, double neighbors = 0) {
    const double room = 0.84 / std::max(neighbors, 4.0);
    return x2 <= 0.09 ? 1 : (0.09 + 1 / (1 / room + 1 / (x2 - 0.09))) / x2;
  }

  /// For cohesion, alignment and separation.
  std::array<double, 3> stable_weights(double mates) const {
    double wc = species_.cohesion.weight, wa = species_.alignment.weight,
           ws = species_.separation.weight;
    const double dt = euler_dt(), top = model_.species[self_.species].speed.max;
    const double radius = species_.separation.radius;
    const double spacing = radius > 0 ? radius / 2 : species_.vision.radius;
    const double pushes = radius > 0 ? ws : 0;
    const double stiffness =
        species_.steering == Steering::kForce
            ? std::max(wc,
                       pushes / std::pow(spacing, static_cast<int>(species_.separation.falloff)))
            : std::max(wc, pushes) / spacing * (species_.steering == Steering::kUnit ? 1 : top);
    const double spring =
        stiffness_gain(stiffness * dt * dt,
                       mates * std::pow(radius / species_.vision.radius, model_.bounds.dimensions));
    wc *= spring;
    ws *= spring;
    if (species_.steering == Steering::kUnit) {
      wa = std::min(wa, mates * top / dt);
    } else if (wa > 0) {
      wa = std::min(wa * damping_gain(wa * dt),
                    mates > 0 || wa * dt > 0.3 ? mates / (mates + 1) / dt : wa);
    }
    const double all = (std::max(wc, 0.0) + std::max(wa, 0.0) + std::max(ws, 0.0)) * dt;
    const double shared = species_.steering == Steering::kReynolds ? 1 / std::max(all, 1.0) : 1;
    return {wc * shared, wa * shared, ws * shared};
  }

  struct Drag {
    double along, across, level;  ///< Rates times dt: along the heading, across it and vertically.
    double gain_across;
  };

  Drag drag() const {
    const double along = std::max(species_.cruise.weight, 0.0) * euler_dt(), speed = length(v_);
    const double across =
        along * (speed > 0 ? std::max(1 - species_.cruise.speed / speed, 0.0) : 1);
    const double level = std::max(species_.level.weight, 0.0) * euler_dt();
    return {along, across, level, damping_gain(std::max(across, std::min(along, level)))};
  }

  Vec3d noise_under_drag(Vec3d x) const {
    const auto factor = [](double gain, double loss) { return std::sqrt(gain * (1 - loss / 2)); };
    const auto [along, across, level, gain] = drag();
    const double vertical = gain * damping_gain(gain * level);
    const Vec3d ahead = unit(v_) * dot(x, unit(v_));
    x = ahead * factor(damping_gain(along), along * damping_gain(along)) +
        (x - ahead) * factor(gain, across * gain);
    x[1] *= factor(vertical, (across + level) * vertical) / factor(gain, across * gain);
    return x;
  }

  /// Solves M·result = x by Cramer's rule, where M holds the inverses of the drag's gains.
  Vec3d damped_by_drag(Vec3d x) const {
    const auto [along, across, level, gain] = drag();
    const double extra = 1 / damping_gain(along) - 1 / gain;
    std::array<Vec3d, 3> columns;
    for (int k = 0; k < 3; ++k) {
      columns[k] = unit(v_) * (unit(v_)[k] * extra);
      columns[k][k] += 1 / (k == 1 ? gain * damping_gain(gain * level) : gain);
    }
    const auto [a, b, c] = columns;
    return Vec3d{dot(x, cross(b, c)), dot(x, cross(c, a)), dot(x, cross(a, b))} /
           dot(a, cross(b, c));
  }
};

}  // namespace volery::reference
