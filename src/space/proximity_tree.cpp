#include "space/proximity_tree.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace volery {
namespace {

constexpr std::uint32_t kFanOut = ProximityView::kFanOut;

/// The coordinate of unused entries. It is beyond any radius, and has a finite square.
constexpr float kUnused = 1e18F;

/// Numbers the cells of a box along a Morton curve. Each bit of a number halves the cells' longest
/// side, so they stay nearly cubic in a flat box.
class MortonCells {
 public:
  static constexpr int kMaxAxisBits = 8;

  MortonCells(const Box3f& bounds, int bits) : low_(bounds.low) {
    std::array<std::array<std::uint32_t, kMaxAxisBits>, 3> places{};
    std::array<int, 3> halvings{};
    Vec3f side = bounds.size();
    for (int bit = bits - 1; bit >= 0 && largest(side) > 1e-18F; --bit) {
      const int k = largest_axis(side);
      places[k][halvings[k]++] = 1U << bit;
      side[k] = halvings[k] < kMaxAxisBits ? side[k] / 2 : 0;
    }
    for (int k = 0; k < 3; ++k) {
      spread_[k][0] = 0;
      std::uint32_t cells = 1;
      for (int i = halvings[k] - 1; i >= 0; --i, cells *= 2)
        for (std::uint32_t cell = 0; cell < cells; ++cell)
          spread_[k][cells + cell] = spread_[k][cell] | places[k][i];
      last_[k] = static_cast<float>(cells - 1);
      per_length_[k] = cells > 1 ? static_cast<float>(cells) / bounds.size()[k] : 0;
    }
  }

  /// Returns the bits of a cell's number that come from the coordinate `x` on axis `k`.
  std::uint32_t bits_along(int k, float x) const {
    return spread_[k][static_cast<int>(std::min((x - low_[k]) * per_length_[k], last_[k]))];
  }

 private:
  Vec3f low_, per_length_, last_;
  std::array<std::array<std::uint32_t, 1U << kMaxAxisBits>, 3> spread_;
};

/// Sets one entry of a node to the bounds of its child's first `count` entries.
void fit_entry(ProximityView::Node& node, std::uint32_t entry,
               const ProximityView::Coordinates& low, const ProximityView::Coordinates& high,
               std::uint32_t count) {
  Box3f box;
  for (std::uint32_t i = 0; i < count; ++i)
    box.add(Box3f{{low[0][i], low[1][i], low[2][i]}, {high[0][i], high[1][i], high[2][i]}});
  for (int k = 0; k < 3; ++k) {
    node.low[k][entry] = box.low[k];
    node.high[k][entry] = box.high[k];
  }
}

void mark_unused(ProximityView::Coordinates& coordinates) {
  for (auto& axis : coordinates) axis.fill(kUnused);
}

}  // namespace

ProximityView ProximityTree::build(const Flock& flock, const Box3f& bounds, const Runner& runner) {
  fill_leaves(flock, bounds, runner);
  fill_nodes({.size = flock.size()}, runner);
  return {leaves_.data(), nodes_.data(), flock.size()};
}

// This is a counting sort, with one cell for every 4 to 8 boids. It is stable, so the boids of a
// crowded cell keep the order of the flock's own index.
void ProximityTree::fill_leaves(const Flock& flock, const Box3f& bounds, const Runner& runner) {
  const int bits = std::min(static_cast<int>(std::bit_width(flock.size() / 8)),
                            flock.dimensions() * MortonCells::kMaxAxisBits);
  const MortonCells cells(bounds, bits);
  const ConstAxes at = flock.axes(kPosition);
  keys_.resize(flock.size());
  runner.for_ranges(flock.size(), 16384, [&](Range part) {
    for (std::uint32_t slot = part.begin; slot < part.end; ++slot)
      keys_[slot] = cells.bits_along(0, at[0][slot]) | cells.bits_along(1, at[1][slot]) |
                    (at[2] ? cells.bits_along(2, at[2][slot]) : 0);
  });

  starts_.assign(std::size_t{1} << bits, 0);
  for (const std::uint32_t key : keys_) ++starts_[key];
  std::exclusive_scan(starts_.begin(), starts_.end(), starts_.begin(), 0U);
  leaves_.resize((flock.size() + kFanOut - 1) / kFanOut);
  mark_unused(leaves_.back().positions);
  leaves_.back().slots.fill(0);
  for (std::uint32_t slot = 0; slot < keys_.size(); ++slot) {
    const std::uint32_t place = starts_[keys_[slot]]++;
    ProximityView::Leaf& leaf = leaves_[place / kFanOut];
    for (int k = 0; k < 3; ++k) leaf.positions[k][place % kFanOut] = at[k] ? at[k][slot] : 0;
    leaf.slots[place % kFanOut] = slot;
  }
}

void ProximityTree::fill_nodes(const ProximityView& shape, const Runner& runner) {
  std::size_t total = 0;
  for (int level = 1; level <= shape.root_level(); ++level) total += shape.count_at(level);
  nodes_.resize(total);

  ProximityView::Node* nodes = nodes_.data() + total;
  for (int level = 1; level <= shape.root_level(); ++level) {
    const ProximityView::Node* below = nodes;
    nodes -= shape.count_at(level);
    mark_unused(nodes[shape.count_at(level) - 1].low);
    mark_unused(nodes[shape.count_at(level) - 1].high);
    const std::uint32_t entries_below = level == 1 ? shape.size : shape.count_at(level - 2);
    runner.for_ranges(shape.count_at(level - 1), 1024, [&](Range children) {
      for (std::uint32_t i = children.begin; i < children.end; ++i)
        fit_entry(nodes[i / kFanOut], i % kFanOut, level == 1 ? leaves_[i].positions : below[i].low,
                  level == 1 ? leaves_[i].positions : below[i].high,
                  std::min(kFanOut, entries_below - i * kFanOut));
    });
  }
}

}  // namespace volery
