#pragma once

#include <array>
#include <vector>

#include "solid/triangle_tree.hpp"

namespace volery {

/// A sparse distance field: a grid whose nodes store their offsets from a surface, for lookups in
/// constant time. Cells near a detailed surface are bricks, which have a finer grid of their own.
/// The kernels repeat `at` in SIMD, so its fields are public.
struct Lattice {
  /// The surface must have triangles.
  Lattice(const TriangleTree& surface, int dimensions);

  /// The spacing of the nodes next to the surface.
  float fine_spacing() const { return spacing / static_cast<float>(cuts); }

  /// The first three values are the offset from the surface, which is accurate to about one spacing
  /// and fades to 0 midway between two surfaces. The fourth is a lower bound on the squared
  /// distance, up to rounding.
  using Sample = std::array<float, 4>;
  Sample at(Vec3f point) const;

  double distance_lower_bound(Vec3d point) const;

  /// Nodes are stored with x varying fastest, then y. In 2D the layer stride is 0.
  struct Strides {
    int row = 0, layer = 0;
    std::size_t of(Vec3<int> node) const {
      const int number = node[0] + node[1] * row + node[2] * layer;
      return static_cast<std::size_t>(number);
    }
  };

  /// `at` subtracts this from a squared distance to allow for rounding, in squared spacings.
  static constexpr float kRounding = 1e-4F;

  Box3f box;
  float spacing = 0;
  Vec3<int> last_cell;
  int cuts = 1;  ///< The number of fine cells along a brick's side.
  Strides coarse, fine;
  std::vector<std::int32_t> bricks;  ///< By cell, its brick's first node, or 0.
  std::vector<float> blurs;          ///< By cell, an estimate of the largest error of an offset.
  std::vector<Sample> nodes;
};

}  // namespace volery
