// The reference's steering round spheres, capsules and planes.
#pragma once

#include "engine/reference_account.hpp"

namespace volery::reference {

class Avoidance : protected Account {
 protected:
  using Account::Account;

  /// The distance from a point to a solid's surface, and the normal there.
  static std::pair<double, Vec3d> gap_to(const Obstacle& solid, Vec3d point) {
    if (solid.shape == ShapeKind::kPlane)
      return {dot(point - solid.at, solid.normal), solid.normal};
    Vec3d nearest = solid.at;
    if (solid.shape == ShapeKind::kCapsule) {
      const Vec3d axis = solid.to - solid.at;
      nearest += axis * std::clamp(dot(point - solid.at, axis) / dot(axis, axis), 0.0, 1.0);
    }
    return {length(point - nearest) - solid.radius, unit(point - nearest)};
  }

  Blurred turn_from(Vec3d away) {
    const Vec3d h = unit(v_);
    const double approach = std::max(0.0, -dot(h, away));
    const Vec3d aside = away - h * dot(away, h);
    if (approach == 0) return {{}, 1e-5};
    out_.too_close |= length(aside) < 2e-3 * approach;  // head-on, the engine draws a side
    return {unit(aside) * approach, 1e-5 * (1 + approach / length(aside))};
  }

  double closeness(const Obstacle& solid) const {
    const double gap = gap_to(solid, p_).first - species_.body.radius;
    return std::clamp(1 - gap / species_.avoid.distance, 0.0, 1.0);
  }

  /// How surely the boid would pass a solid, on a course `u`.
  Blurred miss(const Obstacle& solid, Vec3d u) {
    const auto [distance, normal] = gap_to(solid, p_);
    if (solid.shape == ShapeKind::kPlane) return {};
    if (!less(dot(u, normal), 0)) return {{1, 0, 0}};
    const double body = species_.body.radius, gap = std::max(distance - body, body);
    const double way = std::min(gap / -dot(u, normal), 4 * (species_.avoid.distance + body));
    const double room = gap_to(solid, p_ + u * way).first - body;
    return {{std::clamp(16 * room / gap, 0.0, 1.0), 0, 0}, 32 * kBlur / gap};
  }

  struct Opening {
    Blurred relief;
    double passed = 0;
  };

  Opening opening(Vec3d u) {
    const Vec3d h = unit(v_);
    Blurred needless;
    Vec3d net_side;
    double sides = 0, passed = 0, urgency = 0;
    for (const Obstacle& solid : model_.obstacles) {
      const double c = closeness(solid);
      if (c == 0) continue;
      const Vec3d away = gap_to(solid, p_).second * c;
      net_side += away - u * dot(away, u);
      sides += length(away - u * dot(away, u));
      const auto [m, blur] = miss(solid, u);
      const double against = std::max(-dot(u, away), 0.0);
      const Blurred turn = solid.shape == ShapeKind::kPlane ? Blurred{} : turn_from(away);
      needless = {needless.value + (turn.value - u * (against * c * c * c)) * m[0],
                  needless.slack + turn.slack + 3 * blur};
      passed += against * m[0];
      urgency += std::max(-dot(h, away), 0.0) * m[0];
    }
    if (sides == 0) return {};
    const Vec3d all = needless.value - cap((u - h * dot(u, h)) * 4, 1) * std::min(urgency, 1.0);
    const double flanked = std::min(2 * (1 - length(net_side) / sides), 1.0);
    return {{all * flanked, needless.slack * flanked + length(all) * 1e-5 / sides},
            passed * flanked};
  }

  void add_avoid() {
    Vec3d from_planes;
    for (const Obstacle& solid : model_.obstacles) {
      const auto [distance, normal] = gap_to(solid, p_);
      out_.too_close |= species_.vision.rays > 0 && distance < species_.vision.radius;
      const double c = closeness(solid);
      add({normal * std::pow(c, 4), 1e-5}, species_.avoid.weight);
      if (solid.shape == ShapeKind::kPlane) {
        from_planes += normal * c;
      } else {
        add(turn_from(normal * c), species_.avoid.weight);
      }
    }
    if (model_.obstacles.empty()) return;
    add(turn_from(from_planes), species_.avoid.weight);
    const Opening ahead = opening(unit(v_)), wished = wish_weight_ > 0 ? opening(wish_) : Opening{};
    out_.too_close |= wished.passed > 1e-6 && std::abs(wished.passed - ahead.passed) < 1e-4;
    add(wished.passed > ahead.passed ? wished.relief : ahead.relief, -species_.avoid.weight);
  }

  /// A move that may touch a solid, on this side of a seam or the other, is not judged here.
  void mind_solids(double travel) {
    for (const Obstacle& solid : model_.obstacles)
      for (const Vec3d point : {p_, out_.position})
        out_.too_close |= gap_to(solid, point).first < travel + species_.body.radius + 1e-3;
  }

  Vec3d wish_;  ///< Toward the strongest goal.
  double wish_weight_ = 0;
};

}  // namespace volery::reference
