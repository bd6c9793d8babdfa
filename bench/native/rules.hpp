// Volery's three rules as plain scalar code, for the peers that only find neighbors.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string>

#include "volery/scene.hpp"

namespace bench {

template <int D>
using Point = std::array<float, D>;

template <int D>
struct Boid {
  Point<D> position, velocity;
  std::uint32_t id;
};

template <int D>
float dot(const Point<D>& a, const Point<D>& b) {
  float sum = 0;
  for (int k = 0; k < D; ++k) sum += a[k] * b[k];
  return sum;
}

/// The keys of a scene with one species, `boid`, in a square or cubic torus.
struct Rules {
  explicit Rules(const volery::Scene& scene) {
    const auto key = [&](const std::string& path) {
      return static_cast<float>(scene.get("species.boid." + path).number());
    };
    side = static_cast<float>(scene.get("world.size").list().front().number());
    dt = static_cast<float>(scene.get("world.dt").number());
    radius = key("vision.radius");
    cos_half_angle = std::cos(key("vision.angle") * std::numbers::pi_v<float> / 360);
    separation_radius = key("separation.radius");
    separation = key("separation.weight");
    alignment = key("alignment.weight");
    cohesion = key("cohesion.weight");
    least_speed = key("speed.min");
    most_speed = key("speed.max");
  }

  float side, dt, radius, cos_half_angle, separation_radius;
  float separation, alignment, cohesion, least_speed, most_speed;
};

/// Adds up what one boid sees, and then moves it.
template <int D>
class Steering {
 public:
  Steering(const Rules& rules, const Boid<D>& boid)
      : rules_(rules),
        boid_(boid),
        cone_(rules.cos_half_angle * std::abs(rules.cos_half_angle) *
              dot<D>(boid.velocity, boid.velocity)) {}

  /// `origin` is the boid's position in the image of the torus where `other` stands.
  void meet(const Boid<D>& other, const Point<D>& origin) {
    Point<D> d;
    for (int k = 0; k < D; ++k) d[k] = other.position[k] - origin[k];
    const float d2 = dot<D>(d, d);
    if (d2 >= rules_.radius * rules_.radius || other.id == boid_.id) return;
    ++neighbors_;
    // Signed squares compare the angle without a square root.
    const float ahead = dot<D>(d, boid_.velocity);
    if (ahead * std::abs(ahead) < cone_ * d2) return;
    ++seen_;
    const float near2 = rules_.separation_radius * rules_.separation_radius;
    const float push = d2 < near2 ? 1 / std::max(d2, near2 * 1e-4F) : 0;
    for (int k = 0; k < D; ++k) {
      offsets_[k] += d[k];
      velocities_[k] += other.velocity[k];
      pushes_[k] -= d[k] * push;
    }
  }

  /// How many lay within the radius, seen or not.
  int neighbors() const { return neighbors_; }

  Boid<D> moved() const {
    Boid<D> next = boid_;
    const float share = 1 / static_cast<float>(std::max(seen_, 1));
    for (int k = 0; k < D && seen_ > 0; ++k) {
      next.velocity[k] +=
          rules_.dt * (rules_.cohesion * offsets_[k] * share + rules_.separation * pushes_[k] +
                       rules_.alignment * (velocities_[k] * share - boid_.velocity[k]));
    }
    const float speed = std::sqrt(dot<D>(next.velocity, next.velocity));
    const float scale = std::clamp(speed, rules_.least_speed, rules_.most_speed) / speed;
    for (int k = 0; k < D; ++k) {
      next.velocity[k] *= scale;
      float& x = next.position[k];
      x += rules_.dt * next.velocity[k];
      if (x < 0) x += rules_.side;
      if (x >= rules_.side) x -= rules_.side;
    }
    return next;
  }

 private:
  const Rules& rules_;
  const Boid<D>& boid_;
  float cone_;
  Point<D> offsets_{}, velocities_{}, pushes_{};
  int neighbors_ = 0, seen_ = 0;
};

}  // namespace bench
