#pragma once

#include "gpu/queue.hpp"

namespace volery::gpu {

/// One species' columns in device memory. Hot columns are double-buffered as in a `Flock`, and here
/// the cold records are too.
class Columns {
 public:
  enum Side : std::uint8_t { kFront, kBack };

  std::uint32_t size() const { return size_; }
  int dimensions() const { return dimensions_; }
  bool has(Column column) const { return held_[column]; }

  void upload(Queue& queue, Flock& flock);

  /// Queues a download into the flock's back buffers and `records`, which are valid after
  /// `Queue::finish`.
  void download(Queue& queue, Flock& flock, AlignedVector<Cell>& records) const;

  /// Allocates device memory for a column.
  void keep(Queue& queue, Column column);

  /// These return device addresses, or null if the column or axis doesn't exist.
  template <class T = float>
  T* array(Column column, int axis = 0, Side side = kFront) const {
    if (!has(column) || axis >= cells_of(column, dimensions_)) return nullptr;
    return buffers_[column].address<T>(offset_of(column, axis, side));
  }
  Axes axes(Column column, Side side = kFront) const {
    return {array(column, 0, side), array(column, 1, side), array(column, 2, side)};
  }
  ConstAxes front(Column column) const {
    return {array(column, 0), array(column, 1), array(column, 2)};
  }
  float* records(Side side) const { return records_[side].address<float>(); }

  /// Calls `visit(column, axis)` for each hot array.
  template <class Visit>
  void for_each_hot(const Visit& visit) const {
    for (const Column column : kAllColumns)
      for (int k = 0; has(column) && is_hot(column) && k < cells_of(column, dimensions_); ++k)
        visit(column, k);
  }

  void swap(Column column) { swapped_.flip(column); }
  void swap_all();
  void swap_records();

 private:
  std::size_t offset_of(Column column, int axis, Side side) const {
    const bool second = swapped_[column] != (side == kBack);
    return stride() * (axis + (second ? cells_of(column, dimensions_) : 0));
  }

  /// Returns the words from one array to the next, padded so that each starts on a cache line.
  std::size_t stride() const { return (std::size_t{size_} + 32) / 32 * 32; }

  std::uint32_t size_ = 0;
  int dimensions_ = 2;
  std::bitset<kColumnCount> held_, swapped_;
  std::array<Buffer, kColumnCount> buffers_;
  std::array<Buffer, 2> records_;
};

}  // namespace volery::gpu
