#include "route/wave.hpp"

#include <algorithm>

namespace volery {
namespace {

/// A cell that is this well seen from the source is in plain sight.
constexpr float kPlainSight = 200;

/// Clearing this many cells costs as much as finishing one.
constexpr std::size_t kClearedAtOnce = 16;

/// Up to 3 next to a solid, so that a way keeps to the middle of a door.
float slowness(Signpost sign) {
  const float tightness =
      static_cast<float>(std::max(Signpost::kMaxRoom - sign.room(), 0)) / Signpost::kMaxRoom;
  return 1 + 2 * tightness * tightness;
}

/// The length at which a flat front gets to a cell, given its lengths at the neighbors.
float front_from(const std::array<float, 3>& upwind, float step) {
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

Vec3f way_between(const RouteGrid& grid, RouteCell cell, Vec3d place) {
  Vec3d way = place - Vec3d(cell);
  for (int k = 0; k < 3; ++k)
    if (grid.bounds.wraps(k)) way[k] -= grid.counts[k] * std::floor(way[k] / grid.counts[k] + 0.5);
  return Vec3f(way);
}

std::uint32_t packed(Vec3f direction) {
  constexpr int kBits = Signpost::kDirectionBits;
  const float scale = ((1 << (kBits - 1)) - 1) / std::max(largest(absolute(direction)), 1e-20F);
  std::uint32_t word = 0;
  for (int k = 0; k < 3; ++k)
    word |= static_cast<std::uint32_t>(static_cast<int>(direction[k] * scale) & ((1 << kBits) - 1))
            << kBits * k;
  return word;
}

}  // namespace

void Wave::start(const Field& field, const WaveSource& source) {
  if (!ended() || nodes_.size() != field.grid.size()) nodes_.assign(field.grid.size(), {});
  for (std::vector<std::uint32_t>& cells : queues_) cells.clear();
  cleared_ = current_ = taken_ = waiting_ = 0;
  source_ = source.place;
  for (std::uint32_t bit = 0; bit < 64; ++bit) {
    const std::optional<RouteCell> cell = field.grid.within(source.seed(bit));
    if ((source.seeds >> bit & 1) == 0 || !cell) continue;
    Node& node = nodes_[field.grid.number(*cell)];
    node.seed = true;
    queue(field.grid.number(*cell), node, length(way_between(field.grid, *cell, source_)));
  }
}

void Wave::queue(std::uint32_t cell, Node& node, float length) {
  const auto queue_of = [&](float any) {
    return std::max(static_cast<std::size_t>(any * kQueuesPerCell), current_);
  };
  const bool is_there = node.length < kUnreached && queue_of(node.length) == queue_of(length);
  node.length = length;
  if (is_there) return;
  queues_[queue_of(length) % kQueues].push_back(cell);
  ++waiting_;
}

std::optional<std::uint32_t> Wave::next() {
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

std::uint32_t Wave::spread(const Field& field, std::uint32_t work) {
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

// A cell sees the source as well as its neighbors on the straight way there do.
void Wave::finish(const Field& field, std::uint32_t number) {
  const RouteCell cell = cell_in(field.grid.counts, number);
  Node& node = nodes_[number];
  node.finished = true;
  const Vec3f straight = way_between(field.grid, cell, source_);
  Vec3f downhill;
  float seen = 0, weights = 0;
  for (int k = 0; k < 3; ++k) {
    const float side = node.side[k], weight = std::max(std::abs(straight[k]) - 0.5F, 0.F);
    downhill[k] = side * std::max(node.length - node.upwind[k], 0.F);
    if (side * straight[k] > 0) seen += weight * static_cast<float>(node.sight[k]);
    weights += weight;
  }
  const float sight = node.seed || weights == 0 ? 255 : seen / weights + 0.5F;
  std::uint32_t& word = field.signposts[number];
  word = (word & Signpost::kSurveyed) | packed(node.seed ? straight : downhill) |
         (sight < kPlainSight ? 1U : 0U) << Signpost::kDetourShift | 1U << Signpost::kReachedShift;
  field.lengths[number] = node.length * static_cast<float>(field.grid.side);
  pass_on(field, cell, node.length, static_cast<std::uint8_t>(sight));
}

void Wave::pass_on(const Field& field, RouteCell cell, float length, std::uint8_t sight) {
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
      node.sight[k] = sight;
      queue(beside, node, front_from(node.upwind, slowness(sign)));
    }
  }
}

void Wave::clear_some(const Field& field) {
  for (const std::size_t end = std::min(cleared_ + kClearedAtOnce, nodes_.size()); cleared_ < end;
       ++cleared_)
    if (!std::exchange(nodes_[cleared_], {}).finished)
      field.signposts[cleared_] &= Signpost::kSurveyed;
}

}  // namespace volery
