#include "gpu/columns.hpp"

namespace volery::gpu {
namespace {

constexpr std::size_t kRecordWords = kRecordOffsets.back();

}  // namespace

void Columns::keep(Queue& queue, Column column) {
  queue.reserve(buffers_[column],
                stride() * cells_of(column, dimensions_) * (is_hot(column) ? 2 : 1));
  held_[column] = true;
}

void Columns::upload(Queue& queue, Flock& flock) {
  size_ = flock.size();
  dimensions_ = flock.dimensions();
  held_.reset();
  for (const Column column : kAllColumns)
    if (is_hot(column) && flock.keeps(column)) keep(queue, column);
  if (has(kRecord)) {
    flock.order_records();
    for (Buffer& side : records_) queue.reserve(side, stride() * kRecordWords);
    queue.upload(records_[kFront], 0, size_ * kRecordWords, flock.records().data());
  }
  for_each_hot([&](Column column, int axis) {
    queue.upload(buffers_[column], offset_of(column, axis, kFront), size_,
                 flock.array(column, axis));
  });
}

void Columns::download(Queue& queue, Flock& flock, AlignedVector<Cell>& records) const {
  if (has(kRecord)) {
    records.resize(flock.records().size());
    queue.download(records_[kFront], 0, size_ * kRecordWords, records.data());
  }
  for_each_hot([&](Column column, int axis) {
    queue.download(buffers_[column], offset_of(column, axis, kFront), size_,
                   flock.back_axes(column)[axis]);
  });
}

void Columns::swap_all() {
  for (const Column column : kAllColumns)
    if (is_hot(column)) swap(column);
}

void Columns::swap_records() {
  swap(kRecord);
  std::swap(records_[kFront], records_[kBack]);
}

}  // namespace volery::gpu
