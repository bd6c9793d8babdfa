#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "base/vec3.hpp"
#include "solid/lane_bits.hpp"

namespace volery {

/// A broad phase that finds the numbered boxes that overlap a query. It reports them in the order
/// of their numbers, so no sum over them depends on how it was built. A box can be moved in place.
class BoxIndex {
 public:
  /// Boxes stored by coordinate, so that one vectorized loop tests them all. Unused lanes hold
  /// empty boxes.
  struct Bucket {
    static constexpr std::uint32_t kSize = 32;
    Bucket();

    void put(std::uint32_t lane, const Box3f& box);
    Box3f bounds() const;
    LaneBits overlapping(const Box3f& box) const;

    std::array<std::array<float, kSize>, 3> low, high;
    std::uint32_t count = 0;
  };

  BoxIndex() = default;
  explicit BoxIndex(std::vector<Box3f> boxes);

  void move(std::size_t number, const Box3f& box);

  /// Calls `visit(number)` for the boxes that `overlapping(bucket)` picks.
  template <class Overlapping, class Visit>
  void for_each(const Overlapping& overlapping, const Visit& visit) const {
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      const Block& block = blocks_[i];
      std::array<LaneBits, Bucket::kSize> found{};
      LaneBits words = 0;
      const LaneBits near = block.buckets.size() == 1 ? 1 : overlapping(block.bucket_boxes);
      for_each_lane(near, [&](std::uint32_t bucket) {
        for_each_lane(overlapping(block.buckets[bucket]), [&](std::uint32_t lane) {
          const std::uint32_t number = block.numbers[bucket * Bucket::kSize + lane];
          found[number / Bucket::kSize] |= 1U << number % Bucket::kSize;
          words |= 1U << number / Bucket::kSize;
        });
      });
      for_each_lane(words, [&](std::uint32_t word) {
        for_each_lane(found[word], [&](std::uint32_t bit) {
          visit(i * kBlockSize + word * Bucket::kSize + bit);
        });
      });
    }
  }

 private:
  static constexpr std::size_t kBlockSize = std::size_t{Bucket::kSize} * Bucket::kSize;

  /// Boxes with consecutive numbers, in buckets of those that are near each other.
  struct Block {
    Bucket bucket_boxes;
    std::vector<Bucket> buckets;
    /// Maps a slot in the buckets to a box's number, and back.
    std::vector<std::uint16_t> numbers, slots;
    std::size_t moves = 0;  ///< How many moves there have been since the block was built.
  };

  void fill(std::size_t index);

  std::vector<Box3f> boxes_;
  std::vector<Block> blocks_;
};

}  // namespace volery
