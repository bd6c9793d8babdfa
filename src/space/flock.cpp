// The kRecord column holds a permutation of all record indices up to the capacity, so the slots
// past the last boid are the free list.
#include "space/flock.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace volery {
namespace {

/// A SIMD load may start one past the last boid.
constexpr std::size_t kPadding = kMaxLanes + 1;

/// Gathers `Count` arrays in one pass, so that `order` is read once for all of them.
template <std::size_t Count>
void gather_arrays(const Cell* const* live, Cell* const* back, const std::uint32_t* order,
                   Range part) {
  std::array<const Cell*, Count> from;
  std::array<Cell*, Count> to;
  std::copy_n(live, Count, from.begin());
  std::copy_n(back, Count, to.begin());
  for (std::size_t i = part.begin; i < part.end; ++i) {
    const std::size_t slot = order[i];
    for (std::size_t k = 0; k < Count; ++k) to[k][i] = from[k][slot];
  }
}

}  // namespace

Flock::Flock(int dimensions) : dimensions_(dimensions) {
  for (const Column column : {kId, kPosition, kVelocity}) keep(column);
}

void Flock::allocate(Column column, std::uint32_t capacity) {
  const auto fit = [](AlignedVector<Cell>& array, std::size_t size) {
    array.reserve(size);  // `resize` alone could allocate up to twice as much
    array.resize(std::max(size, array.size()));
  };
  if (is_cold(column))
    return fit(records_, std::size_t{capacity} * kRecordOffsets.back() + kPadding);
  for (int k = 0; k < cells_of(column, dimensions_); ++k) {
    fit(live_[column][k], capacity + kPadding);
    if (is_hot(column)) fit(back_[column][k], capacity + kPadding);
  }
  if (column != kRecord) return;
  const std::uint32_t numbered = keeps(kRecord) ? capacity_ : 0;
  std::iota(array<std::uint32_t>(kRecord) + numbered, array<std::uint32_t>(kRecord) + capacity,
            numbered);
}

void Flock::reserve(std::uint32_t size) {
  if (size <= capacity_) return;
  const std::uint32_t capacity = std::max(size, capacity_ + capacity_ / 4);
  for (const Column column : kAllColumns)
    if (keeps(column)) allocate(column, capacity);
  capacity_ = capacity;
}

void Flock::keep(Column column) {
  if (keeps(column)) return;
  if (is_cold(column)) keep(kRecord);
  allocate(column, capacity_);
  kept_[column] = true;
}

void Flock::keep_if(bool wanted, Column column) {
  if (wanted) return keep(column);
  if (!keeps(column)) return;
  // Assigning a copy would keep the arrays' memory, and `array` must be null from now on.
  for (Arrays* arrays : {&live_, &back_})
    for (AlignedVector<Cell>& cells : (*arrays)[column]) AlignedVector<Cell>().swap(cells);
  kept_[column] = false;
}

void Flock::grow(std::uint32_t size) {
  reserve(size);
  for (const Column column : kAllColumns) {
    for (int k = 0; k < kept_cells(column) && column != kRecord; ++k) {
      const CellsBySlot<Cell> added = cells<Cell>(column, k);
      for (std::uint32_t slot = size_; slot < size; ++slot) added[slot] = {};
    }
  }
  size_ = size;
}

void Flock::append(const Flock& other, std::uint32_t slot) {
  grow(size_ + 1);
  for (const Column column : kAllColumns)
    for (int k = 0; k < other.kept_cells(column) && keeps(column) && kColumnInfo[column].saved; ++k)
      cells<Cell>(column, k)[size_ - 1] = other.cells<Cell>(column, k)[slot];
}

bool Flock::has_any(Column column) const {
  const auto any = [&](const auto* values) {
    return values && std::any_of(values, values + size_, [](auto x) { return x != 0; });
  };
  return kColumnInfo[column].type == CellType::kFloat ? any(array(column)) : any(words(column));
}

void Flock::swap_slots(std::uint32_t a, std::uint32_t b) {
  for (const Column column : kAllColumns)
    for (int k = 0; k < kept_cells(column) && is_hot(column); ++k)
      std::swap(live_[column][k][a], live_[column][k][b]);
}

void Flock::with_first(std::uint32_t count, FunctionRef<void()> sort) {
  // A sort ends by swapping the buffers, unless there is nothing to sort.
  for (const Column column : kAllColumns)
    if (count > 0 && count < size_ && is_hot(column)) copy_to_back(column, {count, size_});
  const std::uint32_t all = std::exchange(size_, count);
  try {
    sort();
  } catch (...) {
    size_ = all;
    throw;
  }
  size_ = all;
}

void Flock::copy_from(const Flock& other, const Runner& runner) {
  std::bitset<kColumnCount> stored;
  for (const Column column : kAllColumns) stored[column] = is_hot(column) || is_cold(column);
  // The free records are listed up to the capacity, so that has to match too.
  if (capacity_ != other.capacity_ || ((kept_ ^ other.kept_) & stored).any()) {
    // Assigning in place would keep the memory of dropped columns, whose `array` must be null.
    *this = Flock(other);
    return;
  }
  size_ = other.size_;
  runner.for_ranges(capacity_, 65536, [&](Range slots) {
    for (const Column column : kAllColumns)
      for (int k = 0; k < kept_cells(column) && is_hot(column); ++k)
        std::copy_n(&other.live_[column][k][slots.begin], slots.size(),
                    &live_[column][k][slots.begin]);
    if (!keeps(kRecord)) return;
    const std::size_t width = kRecordOffsets.back();
    std::copy_n(&other.records_[slots.begin * width], slots.size() * width,
                &records_[slots.begin * width]);
  });
}

void Flock::copy_to_back(Column column, Range slots) {
  for (int k = 0; k < kept_cells(column); ++k)
    std::copy_n(&live_[column][k][slots.begin], slots.size(), &back_[column][k][slots.begin]);
}

void Flock::remove(std::uint32_t slot) { swap_slots(slot, --size_); }

void Flock::remove(std::span<const std::uint32_t> slots, const Runner& runner) {
  if (slots.empty()) return;
  std::array<Cell*, 3 * kColumnCount> arrays{};
  std::size_t count = 0;
  for (const Column column : kAllColumns)
    for (int k = 0; k < kept_cells(column) && is_hot(column); ++k)
      arrays[count++] = live_[column][k].data();
  for (std::size_t i = 0; keeps(kRecord) && i < slots.size(); ++i)
    scratch()[i] = words(kRecord)[slots[i]];

  runner.for_ranges(static_cast<std::uint32_t>(count), size_ < 16384 ? count : 1, [&](Range some) {
    for (Cell* cells : std::span(arrays).subspan(some.begin, some.size()))
      for (std::size_t i = 0; i < slots.size(); ++i)
        std::copy(cells + slots[i] + 1, cells + (i + 1 < slots.size() ? slots[i + 1] : size_),
                  cells + slots[i] - i);
  });
  size_ -= static_cast<std::uint32_t>(slots.size());
  if (keeps(kRecord)) std::copy_n(scratch(), slots.size(), words(kRecord) + size_);
}

Axes Flock::back_axes(Column column) {
  const auto axis = [&](int k) { return reinterpret_cast<float*>(back_[column][k].data()); };
  return {axis(0), axis(1), axis(2)};
}

void Flock::gather(const std::uint32_t* order, Range part) {
  std::array<const Cell*, 3 * kColumnCount> from{};
  std::array<Cell*, 3 * kColumnCount> to{};
  std::size_t count = 0;
  for (const Column column : kAllColumns) {
    for (int k = 0; k < kept_cells(column) && is_hot(column); ++k) {
      from[count] = live_[column][k].data();
      to[count++] = back_[column][k].data();
    }
  }
  constexpr std::array kGatherers{gather_arrays<1>, gather_arrays<2>, gather_arrays<3>,
                                  gather_arrays<4>, gather_arrays<5>};
  constexpr std::uint32_t kChunk = 2048;  // keeps `order` in the first-level cache
  for (std::uint32_t begin = part.begin; begin < part.end; begin += kChunk)
    for (std::size_t done = 0; done < count; done += kGatherers.size())
      kGatherers[std::min(count - done, kGatherers.size()) - 1](
          &from[done], &to[done], order, {begin, std::min(begin + kChunk, part.end)});
}

/// Sorts don't move the cold records, so reading them in slot order gradually loses cache locality.
/// This reorders them once most are scattered.
void Flock::tidy_records() {
  constexpr std::uint32_t kSamples = 64, kNearby = 16;
  if (!keeps(kRecord) || size_ < 2 * kSamples) return;
  // Sample pairs of adjacent slots. A pair is scattered if its records are more than `kNearby`
  // apart, in either direction: the unsigned subtraction wraps around.
  const auto* record_of = array<std::uint32_t>(kRecord);
  std::uint32_t scattered = 0;
  for (std::uint32_t i = 0; i < kSamples; ++i) {
    const std::uint32_t slot = size_ / kSamples * i;
    scattered +=
        static_cast<std::uint32_t>(record_of[slot + 1] - record_of[slot] + kNearby > 2 * kNearby);
  }
  if (scattered >= kSamples * 3 / 4) order_records();
}

void Flock::order_records() {
  auto* record_of = array<std::uint32_t>(kRecord);
  // Rotate each cycle of the permutation in place, which needs no second buffer.
  using Record = std::array<Cell, kRecordOffsets.back()>;
  auto* records = reinterpret_cast<Record*>(records_.data());
  for (std::uint32_t start = 0; start < capacity_; ++start) {
    const Record first = records[start];
    std::uint32_t slot = start;
    for (; record_of[slot] != start; slot = std::exchange(record_of[slot], slot))
      records[slot] = records[record_of[slot]];
    records[slot] = first;
    record_of[slot] = slot;
  }
}

void Flock::swap_all() {
  if (keeps(kRecord))
    std::copy(&live_[kRecord][0][size_], &live_[kRecord][0][capacity_], &back_[kRecord][0][size_]);
  for (const Column column : kAllColumns)
    if (is_hot(column)) swap(column);
}

}  // namespace volery
