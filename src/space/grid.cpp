// A parallel counting sort. Each task owns a band, which is a range of cells. Boids barely move in
// a step, so a task finds its boids in a few tiles, which are fixed-size blocks of the old order.
#include "space/grid.hpp"

#include <algorithm>

namespace volery {
namespace {

constexpr std::uint32_t kTile = 1024;
constexpr std::uint32_t kMinBandBoids = 4096;  // the minimum number of boids per task

Range tile_slots(std::size_t tile, std::uint32_t boids) {
  const auto begin = static_cast<std::uint32_t>(tile * kTile);
  return {begin, std::min(begin + kTile, boids)};
}

/// The cells that a search touches on one axis: one range, or two if it wraps around a folded axis.
class Spans {
 public:
  Spans(const Cells::Axis& axis, float low, float high) : axis_(axis) {
    const auto cells = static_cast<std::uint32_t>(axis.count);
    const Range unfolded = axis.span(low, high);
    const std::uint32_t begin = unfolded.begin & axis.mask;
    const std::uint32_t end = ((unfolded.end - 1) & axis.mask) + 1;
    if (unfolded.size() >= cells) {
      spans_[count_++] = {0, cells};
    } else if (begin < end) {
      spans_[count_++] = {begin, end};
    } else {
      spans_[count_++] = {0, end};
      spans_[count_++] = {begin, cells};
    }
  }

  /// Visits the ranges' cell indices on each of `lines`, in ascending order, until `visit` returns
  /// false.
  template <class Visit>
  bool on_lines(Range lines, const Visit& visit) const {
    for (std::uint32_t line = lines.begin; line < lines.end; ++line)
      for (int i = 0; i < count_; ++i)
        if (!visit(axis_.on_line(line, spans_[line % 2 ? count_ - 1 - i : i]))) return false;
    return true;
  }

 private:
  const Cells::Axis& axis_;
  std::array<Range, 2> spans_;
  int count_ = 0;
};

}  // namespace

void Grid::sort(Flock& flock, const Cells& cells, const Scans& scans, const Runner& runner) {
  const std::uint32_t boids = flock.size();
  cells_ = cells;
  starts_.resize(Cells::max_count(boids) + 1);
  keys_.resize(boids + kMaxLanes);
  order_.resize(boids);
  tiles_.resize((boids + kTile - 1) / kTile);
  runner.for_ranges(static_cast<std::uint32_t>(tiles_.size()), 16, [&](Range tiles) {
    for (std::size_t tile = tiles.begin; tile < tiles.end; ++tile)
      tiles_[tile] = scans.number_cells(flock, tile_slots(tile, boids), cells_, keys_.data());
  });

  const std::size_t bands = runner.tasks(boids, kMinBandBoids, 2);
  cuts_.assign(bands + 1, 0);
  for (std::size_t i = 1; i < bands; ++i) cuts_[i] = keys_[part_of({0, boids}, i, bands).begin];
  cuts_[bands] = cells_.count();
  std::sort(cuts_.begin(), cuts_.end());

  starts_[0] = 0;
  runner.for_each(bands, [&](std::size_t i) { sort_band(flock, {cuts_[i], cuts_[i + 1]}); });
  flock.swap_all();
}

/// Visits the old slots whose cells are in the band, and returns how many lie in earlier cells.
template <class Visit>
std::uint32_t Grid::scan_band(std::uint32_t boids, Range band, const Visit& visit) const {
  const std::uint32_t* keys = keys_.data();
  std::uint32_t earlier = 0;
  for (std::size_t tile = 0; tile < tiles_.size(); ++tile) {
    const Range slots = tile_slots(tile, boids);
    const Range spanned = tiles_[tile];
    if (spanned.end <= band.begin) {
      earlier += slots.size();
    } else if (spanned.begin >= band.begin && spanned.end <= band.end) {
      for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot) visit(slot, keys[slot]);
    } else if (spanned.begin < band.end) {
      for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot) {
        earlier += static_cast<std::uint32_t>(keys[slot] < band.begin);
        if (keys[slot] - band.begin < band.size()) visit(slot, keys[slot]);
      }
    }
  }
  return earlier;
}

void Grid::sort_band(Flock& flock, Range band) {
  // Each cell's entry first holds its count, then its write cursor, which ends up as the next
  // cell's start.
  std::uint32_t* entries = starts_.data() + 1;
  std::uint32_t* order = order_.data();
  std::fill(entries + band.begin, entries + band.end, 0);
  Range slots;
  slots.begin = slots.end =
      scan_band(flock.size(), band, [=](std::uint32_t, std::uint32_t cell) { ++entries[cell]; });
  for (std::size_t cell = band.begin; cell < band.end; ++cell)
    slots.end += std::exchange(entries[cell], slots.end);
  scan_band(flock.size(), band,
            [=](std::uint32_t slot, std::uint32_t cell) { order[entries[cell]++] = slot; });
  order_by_id(flock, slots);
  flock.gather(order, slots);
}

/// Sorts each cell's boids by id, so that the order doesn't depend on earlier steps. Insertion sort
/// suits this, because only boids that have just changed cells are out of place.
void Grid::order_by_id(const Flock& flock, Range slots) {
  constexpr std::uint32_t kMaxShift = 32;
  std::uint32_t* order = order_.data();
  const auto rank = [keys = keys_.data(), ids = flock.ids()](std::uint32_t slot) {
    return std::uint64_t{keys[slot]} << 32 | ids[slot];
  };
  std::uint64_t highest = 0;
  for (std::uint32_t i = slots.begin; i < slots.end; ++i) {
    const std::uint32_t slot = order[i];
    const std::uint64_t own = rank(slot);
    if (own >= highest) {
      highest = own;
      continue;
    }
    std::uint32_t to = i;
    for (; to > slots.begin && rank(order[to - 1]) > own; --to) order[to] = order[to - 1];
    order[to] = slot;
    if (i - to > kMaxShift) {  // insertion sort is quadratic in a crowded cell
      const std::uint32_t cell = keys_[slot];
      while (to > slots.begin && keys_[order[to - 1]] == cell) --to;
      std::sort(order + to, order + starts_[cell + 1],
                [&](std::uint32_t a, std::uint32_t b) { return rank(a) < rank(b); });
      i = starts_[cell + 1] - 1;
    }
  }
}

bool list_grid_runs(const IndexView& index, const Box3f& box, RunReader reader) {
  const Spans x(index.cells.axes[0], box.low[0], box.high[0]);
  const Spans y(index.cells.axes[1], box.low[1], box.high[1]);
  const Spans z(index.cells.axes[2], box.low[2], box.high[2]);
  return z.on_lines({0, 1}, [&](Range layers) {
    return y.on_lines(layers, [&](Range rows) {
      return x.on_lines(rows, [&](Range cells) {
        return reader({index.cell_starts[cells.begin], index.cell_starts[cells.end]});
      });
    });
  });
}

}  // namespace volery
