#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <span>
#include <vector>

#include "base/aligned.hpp"
#include "base/runner.hpp"
#include "base/simd.hpp"
#include "base/vec3.hpp"
#include "space/columns.hpp"

namespace volery {

/// Four bytes of per-boid data, of either `CellType`.
struct alignas(4) Cell {
  std::array<std::byte, 4> bytes{};
};

/// Indexes one component of a column by slot, whether the column is hot or cold.
template <class T>
struct CellsBySlot {
  T* first;
  const std::uint32_t* records;  ///< Null unless the column is cold.

  T& operator[](std::size_t slot) const {
    return first[records ? std::size_t{records[slot]} * kRecordOffsets.back() : slot];
  }
};

/// The boids of one species. A boid's index in the arrays is its slot, which changes at every sort.
/// Only the columns that are kept take memory, and their arrays are padded for vector loads.
class Flock {
 public:
  explicit Flock(int dimensions = 2);

  int dimensions() const { return dimensions_; }
  std::uint32_t size() const { return size_; }

  /// Allocates capacity, so that growing to this size can't fail.
  void reserve(std::uint32_t size);

  /// Grows the flock to `size`, with the new boids zero-initialized.
  void grow(std::uint32_t size);

  /// Adds a copy of another flock's boid. It leaves out the columns that this flock doesn't keep.
  void append(const Flock& other, std::uint32_t slot);

  /// Removes a boid by moving the last one into its slot.
  void remove(std::uint32_t slot);
  /// Removes the boids in `slots`, which must be ascending. The others keep their order, which
  /// makes the next sort cheaper.
  void remove(std::span<const std::uint32_t> slots, const Runner& runner);

  void swap_slots(std::uint32_t a, std::uint32_t b);

  /// Runs `sort` on the flock as if it had only its first `count` boids. The others stay where they
  /// are.
  void with_first(std::uint32_t count, FunctionRef<void()> sort);

  /// Takes the boids of a flock that has as many axes, and reuses its own memory for them.
  void copy_from(const Flock& other, const Runner& runner);

  bool keeps(Column column) const { return kept_[column]; }

  /// Returns whether any boid has a nonzero value in a hot, one-component column.
  bool has_any(Column column) const;

  /// Allocates a column, zero-filled, unless it exists already.
  void keep(Column column);
  /// Allocates or frees a hot column.
  void keep_if(bool wanted, Column column);

  /// The arrays of a hot or derived column, which are null if it isn't kept.
  template <class T = float>
  T* array(Column column, int axis = 0) {
    return reinterpret_cast<T*>(live_[column][axis].data());
  }
  template <class T = float>
  const T* array(Column column, int axis = 0) const {
    return reinterpret_cast<const T*>(live_[column][axis].data());
  }
  std::uint32_t* words(Column column) { return array<std::uint32_t>(column); }
  const std::uint32_t* words(Column column) const { return array<std::uint32_t>(column); }
  /// Reads one boid's integer value, or 0 if the column isn't kept.
  std::uint32_t word(Column column, std::uint32_t slot) const {
    return keeps(column) ? words(column)[slot] : 0;
  }
  std::uint32_t* ids() { return array<std::uint32_t>(kId); }
  const std::uint32_t* ids() const { return array<std::uint32_t>(kId); }
  Axes axes(Column column) { return {array(column, 0), array(column, 1), array(column, 2)}; }
  ConstAxes axes(Column column) const {
    return {array(column, 0), array(column, 1), array(column, 2)};
  }

  /// Gives access by slot to one component of any kept column, hot or cold.
  template <class T = float>
  CellsBySlot<T> cells(Column column, int axis = 0) {
    if (!is_cold(column)) return {array<T>(column, axis), nullptr};
    return {reinterpret_cast<T*>(records_.data()) + kRecordOffsets[column] + axis,
            array<std::uint32_t>(kRecord)};
  }
  template <class T = float>
  CellsBySlot<const T> cells(Column column, int axis = 0) const {
    return const_cast<Flock*>(this)->cells<const T>(column, axis);
  }

  /// These read and write a float column as a vector, up to its third cell. A column that isn't
  /// kept reads as 0, and ignores writes.
  Vec3f get(Column column, std::uint32_t slot) const {
    Vec3f value;
    for (int k = 0; k < std::min(kept_cells(column), 3); ++k) value[k] = cells(column, k)[slot];
    return value;
  }
  void set(Column column, std::uint32_t slot, Vec3f value) {
    for (int k = 0; k < std::min(kept_cells(column), 3); ++k) cells(column, k)[slot] = value[k];
  }

  /// Each hot column has a back buffer, which takes its new state while the old is being read.
  Axes back_axes(Column column);
  void swap(Column column) { live_[column].swap(back_[column]); }
  void copy_to_back(Column column, Range slots);

  /// Copies the boids at slots `order[i]` to the back buffers' slots `i`, for each `i` of `part`.
  void gather(const std::uint32_t* order, Range part);

  /// Swaps the front and back buffers of all hot columns. Call it after gathering every slot.
  void swap_all();

  /// Calls `order_records` if a sample shows that sorting has scattered most of the cold records.
  void tidy_records();

  /// Reorders the cold records so that record `i` belongs to slot `i`.
  void order_records();
  AlignedVector<Cell>& records() { return records_; }

  /// Returns one cell of scratch memory per boid, which the next sort overwrites. It is the back
  /// buffer of a hot column that a step changes in place, and is null if that isn't kept.
  template <class T = std::uint32_t>
  T* scratch(Column column = kId) const {
    return reinterpret_cast<T*>(back_[column][0].data());
  }

 private:
  using Arrays = std::array<std::array<AlignedVector<Cell>, 3>, kColumnCount>;

  int kept_cells(Column column) const { return keeps(column) ? cells_of(column, dimensions_) : 0; }
  void allocate(Column column, std::uint32_t capacity);

  int dimensions_;
  std::uint32_t size_ = 0, capacity_ = 0;
  std::bitset<kColumnCount> kept_;
  Arrays live_;
  mutable Arrays back_;
  AlignedVector<Cell> records_;
};

}  // namespace volery
