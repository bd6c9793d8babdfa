#include "solid/box_index.hpp"

#include <numeric>

#include "base/limits.hpp"

namespace volery {
namespace {

/// Recursively splits the boxes at a bucket boundary, along the axis on which their centers are
/// most spread out.
void sort_into_buckets(std::span<std::uint16_t> numbers, std::span<const Vec3f> center_of) {
  constexpr std::size_t kSize = BoxIndex::Bucket::kSize;
  if (numbers.size() <= kSize) return;
  Box3f centers;
  for (const std::uint16_t number : numbers) centers.add(center_of[number]);
  const int axis = largest_axis(centers.size());
  const std::size_t half = (numbers.size() + kSize - 1) / kSize / 2 * kSize;
  std::nth_element(
      numbers.begin(), numbers.begin() + static_cast<std::ptrdiff_t>(half), numbers.end(),
      [&](std::uint16_t a, std::uint16_t b) { return center_of[a][axis] < center_of[b][axis]; });
  sort_into_buckets(numbers.first(half), center_of);
  sort_into_buckets(numbers.subspan(half), center_of);
}

}  // namespace

BoxIndex::Bucket::Bucket() {
  for (std::uint32_t lane = 0; lane < kSize; ++lane) put(lane, {});
  count = 0;
}

void BoxIndex::Bucket::put(std::uint32_t lane, const Box3f& box) {
  for (int k = 0; k < 3; ++k) {
    low[k][lane] = box.low[k];
    high[k][lane] = box.high[k];
  }
  count = std::max(count, lane + 1);
}

Box3f BoxIndex::Bucket::bounds() const {
  Box3f box;
  for (std::uint32_t i = 0; i < count; ++i)
    box.add(Box3f{{low[0][i], low[1][i], low[2][i]}, {high[0][i], high[1][i], high[2][i]}});
  return box;
}

LaneBits BoxIndex::Bucket::overlapping(const Box3f& box) const {
  return lanes_where(count, [&](std::size_t i) {
    int overlaps = 1;
    for (int k = 0; k < 3; ++k)
      overlaps &=
          static_cast<int>(low[k][i] <= box.high[k]) & static_cast<int>(high[k][i] >= box.low[k]);
    return overlaps;
  });
}

BoxIndex::BoxIndex(std::vector<Box3f> boxes)
    : boxes_(std::move(boxes)), blocks_((boxes_.size() + kBlockSize - 1) / kBlockSize) {
  for (std::size_t block = 0; block < blocks_.size(); ++block) fill(block);
}

void BoxIndex::fill(std::size_t index) {
  Block& block = blocks_[index];
  const Box3f* boxes = &boxes_[index * kBlockSize];
  const std::size_t count = std::min(boxes_.size() - index * kBlockSize, kBlockSize);
  block.numbers.resize(count);
  block.slots.resize(count);
  block.buckets.resize((count + Bucket::kSize - 1) / Bucket::kSize);
  std::iota(block.numbers.begin(), block.numbers.end(), std::uint16_t{0});
  const Box3f space = Box3f{{}, {}}.grown(kFarthest);
  std::vector<Vec3f> centers(count);
  for (std::size_t i = 0; i < count; ++i)
    centers[i] = (space.clamp(boxes[i].low) + space.clamp(boxes[i].high)) * 0.5F;
  sort_into_buckets(block.numbers, centers);
  for (std::uint32_t slot = 0; slot < count; ++slot) {
    block.slots[block.numbers[slot]] = static_cast<std::uint16_t>(slot);
    block.buckets[slot / Bucket::kSize].put(slot % Bucket::kSize, boxes[block.numbers[slot]]);
  }
  for (std::uint32_t i = 0; i < block.buckets.size(); ++i)
    block.bucket_boxes.put(i, block.buckets[i].bounds());
  block.moves = 0;
}

// A move only grows the bucket's bounding box. After many moves the block is rebuilt, which shrinks
// the boxes again at an amortized cost.
void BoxIndex::move(std::size_t number, const Box3f& box) {
  boxes_[number] = box;
  Block& block = blocks_[number / kBlockSize];
  if (++block.moves > 8 * block.numbers.size()) return fill(number / kBlockSize);
  const std::uint32_t slot = block.slots[number % kBlockSize], bucket = slot / Bucket::kSize;
  block.buckets[bucket].put(slot % Bucket::kSize, box);
  for (int k = 0; k < 3; ++k) {
    float &low = block.bucket_boxes.low[k][bucket], &high = block.bucket_boxes.high[k][bucket];
    low = std::min(low, box.low[k]);
    high = std::max(high, box.high[k]);
  }
}

}  // namespace volery
