#include "space/flock.hpp"

#include <algorithm>

namespace volery {
namespace {

/// A vector may be loaded from one past the last boid.
constexpr std::size_t kPadding = kMostLanes + 1;

/// Several arrays in one pass, which reads `order` once for all of them.
template <std::size_t Count, class Array>
void gather_arrays(const Array* live, Array* spare, const std::uint32_t* order, Range part) {
  std::array<const typename Array::value_type*, Count> from;
  std::array<typename Array::value_type*, Count> to;
  for (std::size_t k = 0; k < Count; ++k) {
    from[k] = live[k].data();
    to[k] = spare[k].data();
  }
  for (std::size_t i = part.begin; i < part.end; ++i) {
    const std::size_t slot = order[i];
    for (std::size_t k = 0; k < Count; ++k) to[k][i] = from[k][slot];
  }
}

}  // namespace

Flock::Flock(int dimensions) : ids_(kPadding), spare_ids_(kPadding) {
  keep(kPosition, dimensions);
  keep(kVelocity, dimensions);
}

template <class Action>
void Flock::each_array(const Action& action) {
  action(ids_, spare_ids_);
  for (int column = 0; column < kColumns; ++column)
    if (keeps(column)) action(live_[column], spare_[column]);
}

void Flock::reserve(std::uint32_t size) {
  each_array([&](auto& live, auto& spare) {
    for (auto* array : {&live, &spare})
      if (array->capacity() < size + kPadding)
        array->reserve(std::max(size + kPadding, array->capacity() * 3 / 2));
  });
}

void Flock::resize(std::uint32_t size) {
  reserve(size);
  each_array([&](auto& live, auto& spare) {
    live.resize(std::min(size, size_));
    live.resize(size + kPadding);
    spare.resize(size + kPadding);
  });
  size_ = size;
}

void Flock::keep(Column first, int width) {
  for (int column = first; column < first + width; ++column) {
    spare_[column].resize(size_ + kPadding);
    live_[column].resize(size_ + kPadding);
  }
}

void Flock::swap_motion() {
  for (int column = kPosition; column < kVelocity + 3; ++column) live_[column].swap(spare_[column]);
}

void Flock::gather(const std::uint32_t* order, Range part) {
  constexpr std::uint32_t kPiece = 2048;  // keeps `order` in the first-level cache
  for (std::uint32_t begin = part.begin; begin < part.end; begin += kPiece) {
    const Range piece{begin, std::min(begin + kPiece, part.end)};
    gather_arrays<1>(&ids_, &spare_ids_, order, piece);
    for (int column = 0, count = 0; column < kColumns; column += std::max(count, 1)) {
      for (count = 0; count < 3 && column + count < kColumns && keeps(column + count);) ++count;
      if (count == 1) gather_arrays<1>(&live_[column], &spare_[column], order, piece);
      if (count == 2) gather_arrays<2>(&live_[column], &spare_[column], order, piece);
      if (count == 3) gather_arrays<3>(&live_[column], &spare_[column], order, piece);
    }
  }
}

void Flock::swap_all() {
  each_array([](auto& live, auto& spare) { live.swap(spare); });
}

void Flock::remove(std::uint32_t slot) {
  each_array([&](auto& live, auto&) { live[slot] = live[size_ - 1]; });
  resize(size_ - 1);
}

}  // namespace volery
