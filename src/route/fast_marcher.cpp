#include "route/fast_marcher.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace volery {
namespace {

/// A cell with at least this visibility, out of 255, has a line of sight to the source.
constexpr float kMinVisibility = 200;

/// Clearing this many cells costs as much as finishing one.
constexpr std::size_t kClearedPerWorkUnit = 16;

/// The cost of crossing a cell. It rises from 1 to 3 next to a solid, so that a path keeps to the
/// middle of a door.
float slowness(Signpost sign) {
  const float tightness =
      static_cast<float>(std::max(Signpost::kMaxRoom - sign.room(), 0)) / Signpost::kMaxRoom;
  return 1 + 2 * tightness * tightness;
}

/// Solves the eikonal equation for a cell's path length, given the lengths at its upwind neighbors
/// and its own cost.
float solve_eikonal(const std::array<float, 3>& upwind, float step) {
  const auto [a, b, c] = upwind;
  const float first = std::min({a, b, c});
  const float second = std::max(std::min(a, b), std::min(std::max(a, b), c)) - first;
  if (second >= step) return first + step;
  const float two = (second + std::sqrt(2 * step * step - second * second)) / 2;
  const float third = std::max({a, b, c}) - first;
  if (third >= two) return first + two;
  const float sum = second + third;
  return first +
         (sum + std::sqrt(std::max(sum * sum - 3 * (second * second + third * third - step * step),
                                   0.F))) /
             3;
}

Vec3f offset_between(const RouteGrid& grid, RouteCell cell, Vec3d place) {
  Vec3d offset = place - Vec3d(cell);
  for (int k = 0; k < 3; ++k)
    if (grid.bounds.wraps(k))
      offset[k] -= grid.counts[k] * std::floor(offset[k] / grid.counts[k] + 0.5);
  return Vec3f(offset);
}

std::uint32_t pack_direction(Vec3f direction) {
  constexpr int kBits = Signpost::kDirectionBits;
  const float scale = ((1 << (kBits - 1)) - 1) / std::max(largest(absolute(direction)), 1e-20F);
  std::uint32_t word = 0;
  for (int k = 0; k < 3; ++k)
    word |= static_cast<std::uint32_t>(static_cast<int>(direction[k] * scale) & ((1 << kBits) - 1))
            << kBits * k;
  return word;
}

}  // namespace

void FastMarcher::start(const Field& field, const MarchSource& source) {
  if (!ended() || nodes_.size() != field.grid.size()) nodes_.assign(field.grid.size(), {});
  for (std::vector<std::uint32_t>& cells : queues_) cells.clear();
  cleared_ = current_ = taken_ = waiting_ = 0;
  source_ = source.place;
  for (std::uint32_t bit = 0; bit < 64; ++bit) {
    const std::optional<RouteCell> cell = field.grid.within(source.seed(bit));
    if ((source.seeds >> bit & 1) == 0 || !cell) continue;
    Node& node = nodes_[field.grid.number(*cell)];
    node.seed = true;
    queue(field.grid.number(*cell), node, length(offset_between(field.grid, *cell, source_)));
  }
}

void FastMarcher::queue(std::uint32_t cell, Node& node, float length) {
  const auto queue_of = [&](float any) {
    return std::max(static_cast<std::size_t>(any * kQueuesPerCell), current_);
  };
  const bool is_queued = node.length < kUnreached && queue_of(node.length) == queue_of(length);
  node.length = length;
  if (is_queued) return;
  queues_[queue_of(length) % kQueues].push_back(cell);
  ++waiting_;
}

std::optional<std::uint32_t> FastMarcher::next() {
  while (waiting_ > 0) {
    std::vector<std::uint32_t>& cells = queues_[current_ % kQueues];
    if (taken_ == cells.size()) {
      cells.clear();
      taken_ = 0;
      ++current_;
      continue;
    }
    --waiting_;
    if (const std::uint32_t cell = cells[taken_++]; !nodes_[cell].finished) return cell;
  }
  return std::nullopt;
}

std::uint32_t FastMarcher::advance(const Field& field, std::uint32_t work) {
  std::uint32_t done = 0;
  for (; done < work && !ended(); ++done) {
    if (const std::optional<std::uint32_t> cell = next()) {
      finish(field, *cell);
    } else {
      clear_some(field);
    }
  }
  return done;
}

// Finalizes a cell. Its visibility is a weighted mean of that of its neighbors toward the source.
void FastMarcher::finish(const Field& field, std::uint32_t number) {
  const RouteCell cell = cell_in(field.grid.counts, number);
  Node& node = nodes_[number];
  node.finished = true;
  const Vec3f straight = offset_between(field.grid, cell, source_);
  Vec3f downhill;
  float seen = 0, weights = 0;
  for (int k = 0; k < 3; ++k) {
    const float side = node.side[k], weight = std::max(std::abs(straight[k]) - 0.5F, 0.F);
    downhill[k] = side * std::max(node.length - node.upwind[k], 0.F);
    if (side * straight[k] > 0) seen += weight * static_cast<float>(node.visibility[k]);
    weights += weight;
  }
  const float visibility = node.seed || weights == 0 ? 255 : seen / weights + 0.5F;
  std::uint32_t& word = field.signposts[number];
  word = (word & Signpost::kSurveyed) | pack_direction(node.seed ? straight : downhill) |
         (visibility < kMinVisibility ? 1U : 0U) << Signpost::kDetourShift |
         1U << Signpost::kReachedShift;
  field.lengths[number] = node.length * static_cast<float>(field.grid.side);
  update_neighbors(field, cell, node.length, static_cast<std::uint8_t>(visibility));
}

void FastMarcher::update_neighbors(const Field& field, RouteCell cell, float length,
                                   std::uint8_t visibility) {
  const RouteGrid& grid = field.grid;
  const std::uint32_t number = grid.number(cell);
  const Signpost own{field.signposts[number]};
  for (int k = 0, stride = 1; k < grid.bounds.dimensions; stride *= grid.counts[k++]) {
    for (const int side : {-1, 1}) {
      int step = side;
      if (cell[k] + side < 0 || cell[k] + side == grid.counts[k]) {
        if (!grid.bounds.wraps(k)) continue;
        step -= side * grid.counts[k];
      }
      const std::uint32_t beside = number + static_cast<std::uint32_t>(step * stride);
      Node& node = nodes_[beside];
      const Signpost sign{field.signposts[beside]};
      if (node.finished || node.seed || length >= node.upwind[k] ||
          !(side > 0 ? own : sign).links(k))
        continue;
      node.upwind[k] = length;
      node.side[k] = static_cast<std::int8_t>(-side);
      node.visibility[k] = visibility;
      queue(beside, node, solve_eikonal(node.upwind, slowness(sign)));
    }
  }
}

void FastMarcher::clear_some(const Field& field) {
  for (const std::size_t end = std::min(cleared_ + kClearedPerWorkUnit, nodes_.size());
       cleared_ < end; ++cleared_)
    if (!std::exchange(nodes_[cleared_], {}).finished)
      field.signposts[cleared_] &= Signpost::kSurveyed;
}

}  // namespace volery
