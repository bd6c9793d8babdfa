#include "solid/lattice.hpp"

#include <cmath>

namespace volery {
namespace {

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr double kEffort = 0.003;  // A fuzzer would otherwise spend all its time here.
#else
constexpr double kEffort = 1;
#endif

// Each node costs one query, so their number follows the triangles, up to a limit.
double max_coarse_nodes(std::size_t triangles) {
  return std::max(kEffort * std::clamp(64.0 * static_cast<double>(triangles), 4096.0, 20'000.0),
                  64.0);
}
double max_fine_nodes(std::size_t triangles) {
  return kEffort * std::min(32.0 * static_cast<double>(triangles), 450'000.0);
}

constexpr int kMaxCuts = 6;
constexpr float kSlack = 1.02F;

/// The grid's border around the surface, as a fraction of the surface's longest side.
constexpr double kBorder = 0.1;

Lattice::Sample lerp_samples(const Lattice::Sample& a, const Lattice::Sample& b, float part) {
  Lattice::Sample result;
  for (int i = 0; i < 4; ++i) result[i] = a[i] + (b[i] - a[i]) * part;
  return result;
}

// Interpolates trilinearly. The squared distance minus the squared position is concave, so
// interpolation overestimates the first by no more than the second. Subtracting that error keeps a
// lower bound.
Lattice::Sample blend(const Lattice::Sample* near, Lattice::Strides strides, Vec3f fraction,
                      float spacing) {
  const auto row = [&](const auto* first) { return lerp_samples(first[0], first[1], fraction[0]); };
  const auto layer = [&](const auto* first) {
    return lerp_samples(row(first), row(first + strides.row), fraction[1]);
  };
  Lattice::Sample sample = lerp_samples(layer(near), layer(near + strides.layer), fraction[2]);
  sample[3] -= spacing * spacing * dot(fraction, Vec3f::splat(1) - fraction);
  return sample;
}

template <class Visit>
void for_each_place(Vec3<int> counts, const Visit& visit) {
  for (int z = 0; z < counts[2]; ++z)
    for (int y = 0; y < counts[1]; ++y)
      for (int x = 0; x < counts[0]; ++x) visit(Vec3<int>{x, y, z});
}

class LatticeBaker {
 public:
  LatticeBaker(Lattice& lattice, const TriangleTree& surface, int dimensions)
      : lattice_(lattice),
        surface_(surface),
        dimensions_(dimensions),
        axis_mask_{1, 1, dimensions == 3 ? 1 : 0} {}

  void add_coarse_nodes() {
    const Vec3<int> counts = fit();
    for_each_place(counts,
                   [&](Vec3<int> node) { lattice_.nodes.push_back(exact_sample(Vec3d(node))); });
    lattice_.bricks.resize(lattice_.nodes.size());
    lattice_.blurs.resize(lattice_.nodes.size());
  }

  void add_bricks(const std::vector<Vec3<int>>& cells) {
    const auto nodes_for = [&](int cuts) {
      return cells.size() * (cuts + 1) * (cuts + 1) * (cuts * axis_mask_[2] + 1);
    };
    int& cuts = lattice_.cuts;
    while (cuts < kMaxCuts &&
           static_cast<double>(nodes_for(cuts + 1)) <= max_fine_nodes(surface_.triangles().size()))
      ++cuts;
    if (cuts == 1) return;
    lattice_.fine = {cuts + 1, (cuts + 1) * (cuts + 1) * axis_mask_[2]};
    lattice_.nodes.reserve(lattice_.nodes.size() + nodes_for(cuts));
    for (const Vec3<int>& cell : cells) {
      lattice_.bricks[lattice_.coarse.of(cell)] = static_cast<std::int32_t>(lattice_.nodes.size());
      for_each_place(axis_mask_ * cuts + Vec3<int>::splat(1),
                     [&](Vec3<int> node) { lattice_.nodes.push_back(fine_node(cell, node)); });
    }
  }

  /// Estimates each cell's interpolation error. Interpolation is exact beside a flat face, so the
  /// error is sampled on the edges, where the true offset is 0, and at one point of each cell,
  /// which may lie between two faces.
  void add_blurs(const std::vector<Vec3<int>>& cells) {
    const Triangles& triangles = surface_.triangles();
    const double max_probes = std::max(kEffort * 1e6 / static_cast<double>(triangles.size()), 1.0);
    for (std::size_t i = 0; i < triangles.size(); ++i) {
      for (int side = 0; side < 3; ++side) {
        const auto [from, to] = triangles[i].edge(side);
        // One corner is enough for a triangle that is smaller than the spacing.
        const double steps = length(to - from) / lattice_.fine_spacing() + (side == 0 ? 1 : 0);
        const int probes = static_cast<int>(std::min(steps, max_probes));
        for (int k = 0; k < probes; ++k) record_error(from + (to - from) * k / probes, {});
      }
    }
    for (const Vec3<int>& cell : cells) {
      const Vec3d place = Vec3d(cell) + Vec3d{0.45, 0.55, 0.42} * Vec3d(axis_mask_);
      record_error(point_at(place), offset_of(exact_sample(place)));
    }
  }

  std::vector<Vec3<int>> cells_near() const {
    std::vector<Vec3<int>> cells;
    for_each_place(lattice_.last_cell + Vec3<int>::splat(1), [&](Vec3<int> cell) {
      if (is_within(blended(cell, Vec3f(axis_mask_) * 0.5F), 0.5F)) cells.push_back(cell);
    });
    return cells;
  }

 private:
  static Vec3f offset_of(const Lattice::Sample& sample) {
    return {sample[0], sample[1], sample[2]};
  }

  Vec3d point_at(Vec3d place) const {
    return Vec3d(lattice_.box.low) + place * double{lattice_.spacing};
  }

  /// Records the interpolation error at a point in all cells within half a fine spacing of it.
  void record_error(Vec3d point, Vec3f true_offset) {
    const Vec3f own(point * Vec3d(axis_mask_));
    const float blur = length(offset_of(lattice_.at(own)) - true_offset);
    const auto cell_at = [&](float shift) {
      const Vec3f near = lattice_.box.clamp(own + Vec3f::splat(shift * lattice_.fine_spacing()));
      return min_each(Vec3<int>((near - lattice_.box.low) / lattice_.spacing), lattice_.last_cell);
    };
    const Vec3<int> first = cell_at(-0.5F);
    for_each_place(cell_at(0.5F) - first + Vec3<int>::splat(1), [&](Vec3<int> step) {
      float& cell_error = lattice_.blurs[lattice_.coarse.of(first + step)];
      cell_error = std::max(cell_error, blur);
    });
  }

  /// Chooses the coarse grid's spacing and box, and returns its number of nodes along each axis.
  Vec3<int> fit() {
    const Vec3d size = surface_.box().size() * Vec3d(axis_mask_);
    const double border = std::max(largest(size) * kBorder, kSmallestValue);
    Vec3<int> counts{1, 1, 1};
    double spacing = border / 32;
    do {
      spacing *= 1.05;
      for (int k = 0; k < dimensions_; ++k)
        counts[k] = static_cast<int>((size[k] + 2 * border) / spacing) + 2;
    } while (1.0 * counts[0] * counts[1] * counts[2] >
             max_coarse_nodes(surface_.triangles().size()));
    lattice_.spacing = static_cast<float>(spacing);
    lattice_.box.low = Vec3f((surface_.box().low - Vec3d::splat(border)) * Vec3d(axis_mask_));
    lattice_.box.high = lattice_.box.low + Vec3f(counts - Vec3<int>::splat(1)) * lattice_.spacing;
    lattice_.last_cell = counts - Vec3<int>::splat(1) - axis_mask_;
    lattice_.coarse = {counts[0], counts[0] * counts[1] * axis_mask_[2]};
    return counts;
  }

  /// Queries the triangles at a position that is given in coarse cells.
  Lattice::Sample exact_sample(Vec3d place) const {
    const Vec3d point = point_at(place);
    const Vec3f offset(point - surface_.nearest(point, kInfinity, kSlack).value_or(point));
    return {offset[0], offset[1], offset[2], dot(offset, offset) / kSlack};
  }

  Lattice::Sample blended(Vec3<int> cell, Vec3f fraction) const {
    return blend(&lattice_.nodes[lattice_.coarse.of(cell)], lattice_.coarse, fraction,
                 lattice_.spacing);
  }

  bool is_within(const Lattice::Sample& sample, float cells) const {
    return sample[3] < cells * cells * lattice_.spacing * lattice_.spacing;
  }

  /// Reuses a node that a neighboring brick shares. Far from the surface it interpolates the coarse
  /// grid, because a query there costs more and gains less.
  Lattice::Sample fine_node(Vec3<int> cell, Vec3<int> node) const {
    for (int k = 0; k < dimensions_; ++k) {
      if (node[k] > 0 || cell[k] == 0) continue;
      Vec3<int> before = cell, same = node;
      --before[k];
      same[k] = lattice_.cuts;
      if (const std::int32_t brick = lattice_.bricks[lattice_.coarse.of(before)])
        return lattice_.nodes[brick + lattice_.fine.of(same)];
    }
    const Vec3d fraction = Vec3d(node) / lattice_.cuts;
    const Lattice::Sample rough = blended(cell, Vec3f(fraction));
    return is_within(rough, 0.5F) ? exact_sample(Vec3d(cell) + fraction) : rough;
  }

  Lattice& lattice_;
  const TriangleTree& surface_;
  int dimensions_;
  Vec3<int> axis_mask_;  ///< 1 on each axis that the world has, and 0 on z in 2D.
};

}  // namespace

Lattice::Lattice(const TriangleTree& surface, int dimensions) {
  LatticeBaker baker(*this, surface, dimensions);
  baker.add_coarse_nodes();
  const std::vector<Vec3<int>> cells = baker.cells_near();
  baker.add_bricks(cells);
  baker.add_blurs(cells);
}

Lattice::Sample Lattice::at(Vec3f point) const {
  const Vec3f inner = box.clamp(point);
  const Vec3f steps = (inner - box.low) * (1 / spacing);
  const Vec3<int> cell = min_each(Vec3<int>(steps), last_cell);
  const Vec3f fraction = steps - Vec3f(cell);
  Sample sample;
  if (const std::int32_t brick = bricks[coarse.of(cell)]) {
    const Vec3f fine_steps = fraction * static_cast<float>(cuts);
    const Vec3<int> part = min_each(Vec3<int>(fine_steps), Vec3<int>::splat(cuts - 1));
    sample = blend(&nodes[brick + fine.of(part)], fine, fine_steps - Vec3f(part), fine_spacing());
  } else {
    sample = blend(&nodes[coarse.of(cell)], coarse, fraction, spacing);
  }
  // The surface is inside the box, so the squared distances to the box and from there to the
  // surface add up to a lower bound.
  const Vec3f outside = point - inner;
  return {sample[0] + outside[0], sample[1] + outside[1], sample[2] + outside[2],
          std::max(sample[3] - kRounding * spacing * spacing, 0.F) + dot(outside, outside)};
}

double Lattice::distance_lower_bound(Vec3d point) const {
  const Vec3f near(Box3d{{}, {}}.grown(kFarthest).clamp(point));
  return std::sqrt(double{at(near)[3]}) * (1 - 1e-5) - 1e-4 * spacing;
}

}  // namespace volery
