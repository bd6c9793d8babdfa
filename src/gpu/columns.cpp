#include "gpu/columns.hpp"

#include <algorithm>

namespace volery::gpu {
namespace {

/// Returns whether a step writes a column's new values to its back buffer.
bool is_stepped(Column column) {
  constexpr std::array kMoved{kPosition,   kVelocity, kStreamPlace,
                              kOrbitPhase, kTurnRate, kOwnHeading};
  return std::find(kMoved.begin(), kMoved.end(), column) != kMoved.end() ||
         std::find(kMemoryColumns.begin(), kMemoryColumns.end(), column) != kMemoryColumns.end();
}

}  // namespace

Columns::Location Columns::locate(Column column, int axis, Side side) const {
  const bool second = swapped_[column] != (side == kBack);
  const std::size_t array = axis + (second ? cells_of(column, dimensions_) : 0);
  return {buffers_[column][is_large() ? array : 0], is_large() ? 0 : stride() * array};
}

void Columns::keep(Queue& queue, Column column) {
  const std::size_t arrays = cells_of(column, dimensions_) * (is_hot(column) ? 2 : 1);
  for (std::size_t i = 0; i < (is_large() ? arrays : 1); ++i)
    queue.reserve(buffers_[column][i], stride() * (is_large() ? 1 : arrays));
  held_[column] = true;
}

void Columns::upload(Queue& queue, const Flock& flock) {
  size_ = flock.size();
  dimensions_ = flock.dimensions();
  held_.reset();
  for (const Column column : kAllColumns)
    if (takes(flock, column)) keep(queue, column);
  for_each_hot([&](Column column, int axis) {
    const Location location = locate(column, axis, kFront);
    if (column != kRecord)
      queue.upload(location.buffer, location.offset, size_, flock.array(column, axis));
  });
  if (!is_mirrored()) return;
  queue.reserve(reordered_, size_);
  queue.run(numbering_, size_,
            [&](const Words& slot) { Array(array<std::uint32_t>(kRecord)).set(slot, slot); });
}

void Columns::download(Queue& queue, Column column, int axis, void* to) const {
  const Location location = locate(column, axis, kFront);
  queue.download(location.buffer, location.offset, size_, to);
}

void Columns::download(Queue& queue, Flock& flock) const {
  for_each_hot([&](Column column, int axis) {
    download(queue, column, axis, flock.back_axes(column)[axis]);
  });
}

void Columns::download_step(Queue& queue, Flock& flock) {
  for_each_hot([&](Column column, int axis) {
    if (!is_stepped(column)) return;
    queue.run(reordering_, size_, [&](const Words& slot) {
      const Words host_slot = Array(array<std::uint32_t>(kRecord))[slot];
      const Words value = Array(array<std::uint32_t>(column, axis, kBack))[slot];
      Array(reordered_.address()).set(host_slot, value);
    });
    queue.download(reordered_, 0, size_, flock.back_axes(column)[axis]);
  });
}

std::size_t Columns::words_of_step() const {
  std::size_t words = 0;
  for_each_hot([&](Column column, int /*axis*/) { words += is_stepped(column) ? size_ : 0; });
  return words;
}

void Columns::commit_step() {
  for (const Column column : kAllColumns)
    if (is_stepped(column)) swapped_.flip(column);
}

void Columns::commit_step(Flock& flock) const {
  for (const Column column : kAllColumns)
    if (has(column) && is_stepped(column)) flock.swap(column);
}

std::optional<Column> Columns::find_difference(Queue& queue, const Flock& flock) const {
  std::optional<Column> different;
  std::vector<std::uint32_t> words(size_);
  for_each_hot([&](Column column, int axis) {
    if (different || !kColumnInfo[column].saved || !flock.keeps(column)) return;
    download(queue, column, axis, words.data());
    queue.finish();
    if (!std::equal(words.begin(), words.end(), flock.array<std::uint32_t>(column, axis)))
      different = column;
  });
  return different;
}

void Columns::swap_all() {
  for (const Column column : kAllColumns)
    if (is_hot(column)) swapped_.flip(column);
}

}  // namespace volery::gpu
