// How the reference keeps account of one boid's acceleration, and of how far floats may stray.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "engine/reference.hpp"

namespace volery::reference {

inline constexpr double kDegree = std::numbers::pi / 180;

/// What floats may lose of a length in the tests' worlds, which stay within 100 of the origin.
inline constexpr double kBlur = 2e-5;

inline Vec3d vec(const Vector& v) { return Vec3d(Vec3f(v)); }
inline Vec3d cap(Vec3d x, double most) { return length(x) > most ? unit(x) * most : x; }
inline double angle_between(Vec3d a, Vec3d b) { return std::atan2(length(cross(a, b)), dot(a, b)); }

struct Other {
  const Boid* boid;
  Vec3d d;
  double distance;
  bool mate;
};

/// A vector, and how far off floats may have it.
struct Blurred {
  Vec3d value;
  double slack = 0;

  Blurred direction() const { return {unit(value), slack / std::max(length(value), 1e-30)}; }
};

class Account {
 protected:
  Account(const Model& model, Species species, const Boid& boid)
      : model_(model),
        species_(std::move(species)),
        self_(boid),
        p_(vec(boid.position)),
        v_(vec(boid.velocity)) {}

  bool less(double a, double b, double blur = kBlur) {
    out_.too_close |= std::abs(a - b) < blur;
    return a < b;
  }

  Vec3d offset_to(Vec3d point) const {
    Vec3d d = point - p_;
    for (int k = 0; k < 3; ++k)
      if (model_.bounds.wraps(k)) d[k] = std::remainder(d[k], model_.bounds.size(k));
    return d;
  }

  /// Exactly halfway round, either image is the nearest.
  void mind_halfway(Vec3d d) {
    for (int k = 0; k < 3; ++k)
      if (model_.bounds.wraps(k)) less(std::abs(d[k]), model_.bounds.size(k) / 2);
  }

  void add(const Blurred& share, double weight) {
    out_.acceleration += share.value * weight;
    out_.acceleration_slack += (share.slack + 1e-6 * length(share.value)) * std::abs(weight);
  }

  const Model& model_;
  Species species_;
  const Boid& self_;
  Vec3d p_, v_;
  Outcome out_;
};

}  // namespace volery::reference
