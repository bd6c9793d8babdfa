// A counting sort. The atomic scatter leaves each cell's boids in arbitrary order, so each boid
// then finds its final slot by counting those in its cell that sort before it.
#include "gpu/sorter.hpp"

#include "shader/lanes.hpp"
// The header above must come first.
#include "space/cell_number-inl.hpp"

namespace volery::gpu {
namespace {

/// The number of values that one invocation of the prefix sum handles.
constexpr std::uint32_t kScanned = 16;

std::uint32_t divide_up(std::uint32_t count, std::uint32_t each) {
  return (count + each - 1) / each;
}

}  // namespace

BoxLevels::BoxLevels(std::uint32_t boids)
    : capacity(2 * std::bit_ceil(divide_up(boids, 1U << kLeafBits))) {
  while (std::uint64_t{1} << (kLeafBits + kFanBits * top) < boids) ++top;
}

void Sorter::sort(Queue& queue, Columns& boids, IndexView& index) {
  queue.reserve(keys_, boids.size());
  queue.reserve(order_, boids.size());
  if (index.kind == IndexKind::kTree) {
    tree_.find_keys(queue, boids, index.bounds, keys_);
    sort_by_keys(queue, boids, boids.size(), TreeOrder::kCornerBits,
                 [&](const Words& slot) { return load(keys_.address(), slot); });
  } else {
    sort_by_keys(queue, boids, index.cells.count(), 0, [&](const Words& slot) {
      return cell_number(index.cells, boids.front(kPosition), slot);
    });
  }
  index.cell_starts = starts_.address();
  if (index.kind == IndexKind::kTree || index.cells.folded()) fit_boxes(queue, boids, index);
}

/// A key is a cell's number, followed by `low_bits` that order boids within the cell.
void Sorter::sort_by_keys(Queue& queue, Columns& boids, std::uint32_t cells, std::uint32_t low_bits,
                          FunctionRef<Words(const Words&)> key_of) {
  // Each cell's entry first holds its count, then its write cursor, which ends up as the next
  // cell's start.
  const std::size_t max_cells = Cells::max_count(boids.size());
  queue.reserve(starts_, max_cells + max_cells / (kScanned - 1) + 16 * kScanned);
  queue.fill(starts_, 0, std::size_t{cells} + 1);
  std::uint32_t* entries = starts_.address(1);
  queue.run(counting_, boids.size(), [&](const Words& slot) {
    const Words key = key_of(slot);
    store(key, keys_.address(), slot);
    Array(entries).atomic(spv::OpAtomicIAdd, key >> broadcast_word(low_bits), 1);
  });
  scan(queue, entries, cells, starts_.address(1 + max_cells + kScanned));
  queue.run(scattering_, boids.size(), [&](const Words& slot) {
    const Words cell = load(keys_.address(), slot) >> broadcast_word(low_bits);
    store(slot, order_.address(), Array(entries).atomic(spv::OpAtomicIAdd, cell, 1));
  });
  rank(queue, boids, low_bits);
  gather(queue, boids);
}

/// Computes an exclusive prefix sum in place. `values` must be padded to a multiple of `kScanned`,
/// and `spare` is scratch memory for the block sums.
void Sorter::scan(Queue& queue, std::uint32_t* values, std::uint32_t count, std::uint32_t* spare) {
  const std::uint32_t parts = divide_up(count, kScanned);
  const auto part_at = [&](const Words& part) {
    const Array array(values);
    const Words first = part * kScanned;
    std::array<Words, kScanned> read;
    for (std::uint32_t i = 0; i < kScanned; ++i) read[i] = array.after(first, i);
    return read;
  };
  if (parts > 1) {
    queue.run(summing_, parts, [&](const Words& part) {
      Words sum = 0;
      for (const Words& value : part_at(part)) sum = sum + value;
      store(sum, spare, part);
    });
    scan(queue, spare, parts, spare + divide_up(parts, kScanned) * kScanned);
  }
  queue.run(spreading_, parts, [&](const Words& part) {
    const std::array read = part_at(part);
    const Array array(values);
    Words sum = 0;
    VOLERY_IF (parts > 1) sum = load(spare, part);
    for (std::uint32_t i = 0; i < kScanned; ++i) {
      array.set(part * kScanned + i, sum);
      sum = sum + read[i];
    }
  });
}

/// Ranks each boid within its cell by key and id. The back buffer of the ids receives the old slot
/// of each new one.
void Sorter::rank(Queue& queue, const Columns& boids, std::uint32_t low_bits) {
  queue.run_search(ranking_, boids.size(), [&](const Words& place, WorkMeter& meter) {
    const Array order(order_.address()), keys(keys_.address()), starts(starts_.address());
    const Array ids(boids.array<std::uint32_t>(kId));
    const Words slot = order[place], key = keys[slot], id = ids[slot];
    const Words cell = key >> broadcast_word(low_bits), end = starts.after(cell, 1);
    Words to = starts[cell];
    meter.charge(end - to);
    VOLERY_IF (meter.may_continue()) {
      for_range(to, end, [&](const Words& i) {
        const Words other = order[i], other_key = keys[other];
        to = select(other_key < key || (other_key == key && ids[other] < id), to + 1, to);
      });
      store(slot, boids.array<std::uint32_t>(kId, 0, Columns::kBack), to);
    }
  });
}

/// Copies the hot columns into their new order. In a void submit the ranks may be incomplete, so
/// the boids keep their old order.
void Sorter::gather(Queue& queue, Columns& boids) {
  queue.run(gathering_, boids.size(), [&](const Words& to) {
    const Words ranked = load(boids.array<std::uint32_t>(kId, 0, Columns::kBack), to);
    const Words slot = select(queue.status().is_void(), to, ranked);
    // A compiler can't tell that the arrays don't overlap, so it would wait for each load in turn
    // if a store came between them.
    std::vector<Words> values;
    boids.for_each_hot([&](Column column, int axis) {
      values.push_back(load(boids.array<std::uint32_t>(column, axis), slot));
    });
    auto value = values.begin();
    boids.for_each_hot([&](Column column, int axis) {
      store(*value++, boids.array<std::uint32_t>(column, axis, Columns::kBack), to);
    });
  });
  queue.if_discarded([&boids] { boids.swap_all(); });
  boids.swap_all();
}

/// Builds the `BoxLevels` bounding boxes bottom-up, and points `index` to them.
void Sorter::fit_boxes(Queue& queue, const Columns& boids, IndexView& index) {
  const BoxLevels levels(boids.size());
  const int dimensions = boids.dimensions();
  queue.reserve(boxes_, std::size_t{levels.capacity} * 2 * dimensions);
  const auto sides = [&](int side, std::uint32_t level) {
    Axes axes{};
    for (int k = 0; k < dimensions; ++k)
      axes[k] = boxes_.address<float>(std::size_t{levels.capacity} * (2 * k + side + 1) -
                                      (levels.capacity >> level));
    return axes;
  };
  Axes lows = boids.axes(kPosition), highs = lows;
  for (std::uint32_t level = 0, parts = boids.size(); level <= levels.top; ++level) {
    const std::uint32_t fan = 1U << (level == 0 ? BoxLevels::kLeafBits : BoxLevels::kFanBits);
    queue.run(boxing_, divide_up(parts, fan), [&](const Words& box) {
      const Words first = box * broadcast_word(fan);
      for (int k = 0; k < dimensions; ++k) {
        Floats low = load(lows[k], first), high = load(highs[k], first);
        for_range(first + 1, least(first + broadcast_word(fan), broadcast_word(parts)),
                  [&](const Words& i) {
                    low = least(low, load(lows[k], i));
                    high = most(high, load(highs[k], i));
                  });
        store(low, sides(0, level)[k], box);
        store(high, sides(1, level)[k], box);
      }
    });
    parts = divide_up(parts, fan);
    lows = sides(0, level);
    highs = sides(1, level);
  }
  index.kind = IndexKind::kTree;
  for (int k = 0; k < dimensions; ++k) {
    index.node_low[k] = sides(0, 0)[k];
    index.node_high[k] = sides(1, 0)[k];
  }
}

}  // namespace volery::gpu
