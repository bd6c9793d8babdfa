// The eigenvectors of a sum of outer products.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "base/vec3.hpp"

namespace volery {

class PrincipalAxes {
 public:
  struct Axis {
    double variance;  ///< The sum of the squares along it.
    Vec3d direction;
  };

  void add(const Vec3d& v) {
    for (int k = 0; k < 3; ++k) matrix_[k] += v * v[k];
  }

  /// Returns the axes by rising variance. In 2D, only the first two count. Jacobi's method needs
  /// only square roots, so it gives the same bits everywhere.
  std::array<Axis, 3> solve(int dimensions) const {
    constexpr int kSweeps = 12;
    std::array<Vec3d, 3> m = matrix_, vectors{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (int turn = 0; turn < 3 * kSweeps; ++turn) {
      const int p = turn % 3, q = (p + 1) % 3;
      if (std::abs(m[p][q]) <= 1e-20 * (m[p][p] + m[q][q])) continue;
      const double ratio = (m[q][q] - m[p][p]) / (2 * m[p][q]);
      const double tangent =
          std::copysign(1.0, ratio) / (std::abs(ratio) + std::sqrt(ratio * ratio + 1));
      const double cos = 1 / std::sqrt(tangent * tangent + 1), sin = tangent * cos;
      const auto rotate = [&](auto& a, auto& b) {
        const auto old = a;
        a = old * cos - b * sin;
        b = old * sin + b * cos;
      };
      rotate(m[p], m[q]);
      for (Vec3d& row : m) rotate(row[p], row[q]);
      rotate(vectors[p], vectors[q]);
    }
    std::array<Axis, 3> axes{};
    for (int k = 0; k < 3; ++k) axes[k] = {std::max(m[k][k], 0.0), vectors[k]};
    std::stable_sort(axes.begin(), axes.begin() + dimensions,
                     [](const Axis& a, const Axis& b) { return a.variance < b.variance; });
    return axes;
  }

 private:
  std::array<Vec3d, 3> matrix_{};
};

}  // namespace volery
