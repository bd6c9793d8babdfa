// Moves groups of four floats between the boids' own records and SIMD lanes.
#if defined(VOLERY_TRANSPOSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_TRANSPOSE_INL
#undef VOLERY_TRANSPOSE_INL
#else
#define VOLERY_TRANSPOSE_INL
#endif

#include "space/columns.hpp"
#include "world/pose/pose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

VOLERY_INLINE Quads transposed(const Quads& rows) { return rows; }

VOLERY_INLINE Quads load_quads(const float* const* records, Column column) {
  const float* first = records[0] + kRecordOffsets[column];
  return {load(first), load(first + 1), load(first + 2), load(first + 3)};
}

#else

/// Transposes the 4 x 4 matrix in each 128-bit block, which needs no shuffle across blocks.
VOLERY_INLINE Quads transposed(const Quads& rows) {
  const Floats a = InterleaveLower(kFloats, rows[0], rows[2]);
  const Floats b = InterleaveLower(kFloats, rows[1], rows[3]);
  const Floats c = InterleaveUpper(kFloats, rows[0], rows[2]);
  const Floats d = InterleaveUpper(kFloats, rows[1], rows[3]);
  return {InterleaveLower(kFloats, a, b), InterleaveUpper(kFloats, a, b),
          InterleaveLower(kFloats, c, d), InterleaveUpper(kFloats, c, d)};
}

/// Fills each 128-bit block from every fourth record.
template <class Tag>
VOLERY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const float* const* records, std::size_t offset) {
  constexpr std::size_t kWidth = hn::MaxLanes(Tag());
  if constexpr (kWidth == 4) {
    return LoadU(tag, records[0] + offset);
  } else {
    const hn::Half<Tag> half;
    return Combine(tag, load_blocks(half, records + kWidth / 2, offset),
                   load_blocks(half, records, offset));
  }
}

/// Takes one record for each lane, and loads the four floats that begin with a column.
VOLERY_INLINE Quads load_quads(const float* const* records, Column column) {
  const std::size_t offset = kRecordOffsets[column];
  return transposed(
      {load_blocks(kFloats, records, offset), load_blocks(kFloats, records + 1, offset),
       load_blocks(kFloats, records + 2, offset), load_blocks(kFloats, records + 3, offset)});
}

#endif

/// Quads in memory, where each lane's four floats lie side by side.
class QuadsByLane {
 public:
  VOLERY_INLINE explicit QuadsByLane(const Quads& quads) {
    const Quads rows = transposed(quads);
    HWY_UNROLL(4)
    for (int k = 0; k < 4; ++k) store(rows[k], cells_.data() + k * kLanes);
  }

  VOLERY_INLINE const float* operator[](std::uint32_t lane) const {
    return cells_.data() + (lane % 4 * kLanes + lane / 4 * 4);
  }

 private:
  alignas(64) std::array<float, 4 * kLanes> cells_;
};

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
