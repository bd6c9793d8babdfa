#pragma once

#include "gpu/queue.hpp"

namespace volery::gpu {

/// One species' columns in device memory. Hot columns are double-buffered as in a `Flock`. Poses
/// stay on the host, and in a flock that has them `kRecord` holds each boid's slot on the host.
class Columns {
 public:
  enum Side : std::uint8_t { kFront, kBack };

  /// A load may begin at any boid and take this many words.
  static constexpr std::uint32_t kWidestLoad = 4;

  /// Returns whether a flock has a column that the device needs too.
  static bool takes(const Flock& flock, Column column) {
    return is_hot(column) && !is_for_drawing(column) && flock.keeps(column);
  }

  std::uint32_t size() const { return size_; }
  int dimensions() const { return dimensions_; }
  bool has(Column column) const { return held_[column]; }
  bool is_mirrored() const { return has(kRecord); }

  void upload(Queue& queue, const Flock& flock);

  /// Queues a download of the front buffers into the flock's back buffers.
  void download(Queue& queue, Flock& flock) const;

  /// Queues a download of a step's results into a mirrored flock's back buffers, in its own order.
  void download_step(Queue& queue, Flock& flock);
  std::size_t words_of_step() const;

  /// Swaps a step's results to the front, here and in a mirrored flock.
  void commit_step();
  void commit_step(Flock& flock) const;

  /// Returns the first saved column whose bits differ from the flock's, if any.
  std::optional<Column> find_difference(Queue& queue, const Flock& flock) const;

  /// Allocates device memory for a column.
  void keep(Queue& queue, Column column);

  /// These return device addresses, or null if the column or axis doesn't exist.
  template <class T = float>
  T* array(Column column, int axis = 0, Side side = kFront) const {
    if (!has(column) || axis >= cells_of(column, dimensions_)) return nullptr;
    const Location location = locate(column, axis, side);
    return location.buffer.address<T>(location.offset);
  }
  Axes axes(Column column, Side side = kFront) const {
    return {array(column, 0, side), array(column, 1, side), array(column, 2, side)};
  }
  ConstAxes front(Column column) const {
    return {array(column, 0), array(column, 1), array(column, 2)};
  }

  /// Calls `visit(column, axis)` for each hot array.
  template <class Visit>
  void for_each_hot(const Visit& visit) const {
    for (const Column column : kAllColumns)
      for (int k = 0; has(column) && is_hot(column) && k < cells_of(column, dimensions_); ++k)
        visit(column, k);
  }

  void swap_all();

 private:
  struct Location {
    const Buffer& buffer;
    std::size_t offset;
  };
  Location locate(Column column, int axis, Side side) const;
  void download(Queue& queue, Column column, int axis, void* to) const;

  /// Returns the words from one array to the next, padded so that each starts on a cache line.
  std::size_t stride() const { return (std::size_t{size_} + kWidestLoad + 31) / 32 * 32; }

  /// Drivers limit both the size and the number of allocations. So each array of a large flock has
  /// one of its own, and the arrays of a small flock's column share one.
  bool is_large() const { return size_ > 1U << 18; }

  std::uint32_t size_ = 0;
  int dimensions_ = 2;
  std::bitset<kColumnCount> held_, swapped_;
  std::array<std::array<Buffer, 6>, kColumnCount> buffers_;
  Buffer reordered_;  ///< One array in the host's order.
  Kernel numbering_{"copy"}, reordering_{"copy"};
};

}  // namespace volery::gpu
