#include "gpu/sums.hpp"

#include "shader/lanes.hpp"
// The header above must come first.
#include "base/vectors-inl.hpp"

namespace volery::gpu {
namespace {

constexpr std::uint32_t kSignBit = 0x80000000;

/// Each invocation reduces this many boids locally, to save atomic operations.
constexpr std::uint32_t kBoidsEach = 16;

std::uint32_t invocations_for(const Columns& boids) {
  return (boids.size() + kBoidsEach - 1) / kBoidsEach;
}

/// Visits an invocation's slots. They are strided, so that adjacent invocations read adjacent
/// memory.
template <class Visit>
void for_own_slots(const Columns& boids, const Words& invocation, const Visit& visit) {
  for_range(invocation, broadcast_word(boids.size()), visit,
            broadcast_word(invocations_for(boids)));
}

/// Maps a float to an unsigned integer with the same ordering, for atomic max.
Words ordered(const Floats& x) {
  const Words bits = same_bits<Words>(x);
  return bits ^ select(bits >= kSignBit, Words(~0U), kSignBit);
}
Floats from_ordered(const Words& word) {
  return same_bits<Floats>(word ^ select(word >= kSignBit, Words(kSignBit), ~0U));
}
float from_ordered_bits(std::uint32_t word) {
  word ^= word >= kSignBit ? kSignBit : ~0U;
  float x = 0;
  std::memcpy(&x, &word, sizeof x);
  return x;
}

/// Atomically adds to a 64-bit sum that is stored as two words, the low word first.
void add_wide(const Array<std::uint32_t>& sums, std::uint32_t first, const Words& low,
              const Words& high) {
  const Words sum = sums.atomic(spv::OpAtomicIAdd, first, low) + low;
  const Words carried = select(sum < low, high + 1, high);
  VOLERY_IF (carried != 0) sums.atomic(spv::OpAtomicIAdd, first + 1, carried);
}
std::uint64_t wide(const std::uint32_t* words) { return std::uint64_t{words[1]} << 32 | words[0]; }

}  // namespace

// The minimum is stored as the maximum of the negated values. Most points don't grow the box, so a
// plain read comes before the atomic operation.
void SharedBox::add(int axis, const Floats& low, const Floats& high) const {
  const auto raise = [&](const Words& place, const Words& to) {
    VOLERY_IF (to > words_[place]) words_.atomic(spv::OpAtomicUMax, place, to);
  };
  raise(first_ + 2 * axis, ordered(-low));
  raise(first_ + (2 * axis + 1), ordered(high));
}
Floats SharedBox::low(int axis) const { return -from_ordered(words_[first_ + 2 * axis]); }
Floats SharedBox::high(int axis) const { return from_ordered(words_[first_ + (2 * axis + 1)]); }

std::array<std::uint32_t, SharedBox::kWords> SharedBox::encode(const Box3f& box) {
  const auto ordered_bits = [](float x) {
    return bits_of(x) ^ (bits_of(x) >= kSignBit ? ~0U : kSignBit);
  };
  std::array<std::uint32_t, kWords> words{};
  for (int k = 0; k < 3; ++k) {
    words[2 * k] = ordered_bits(-box.low[k]);
    words[2 * k + 1] = ordered_bits(box.high[k]);
  }
  return words;
}

void Sums::reduce(Queue& queue, Kernel& kernel, std::uint32_t count, SumWords& result,
                  FunctionRef<void(const Words&, const Array<std::uint32_t>&)> body) {
  queue.reserve(sums_, result.size());
  queue.fill(sums_, 0, result.size());
  queue.run(kernel, count,
            [&](const Words& invocation) { body(invocation, Array(sums_.address())); });
  queue.download(sums_, 0, result.size(), result.data());
}

void Sums::find_bounds(Queue& queue, const Columns& boids, Columns::Side side, SumWords& result) {
  reduce(queue, bounding_, invocations_for(boids), result,
         [&](const Words& invocation, const auto& sums) {
           for (int k = 0; k < boids.dimensions(); ++k) {
             const Array<float> xs(boids.array(kPosition, k, side));
             Floats low = xs[invocation], high = low;
             for_own_slots(boids, invocation, [&](const Words& slot) {
               const Floats x = xs[slot];
               low = least(low, x);
               high = most(high, x);
             });
             SharedBox(sums, 0).add(k, low, high);
           }
         });
}

Box3f Sums::bounds_in(const SumWords& result, int dimensions) {
  Box3f box{Vec3f{}, Vec3f{}};
  for (int k = 0; k < dimensions; ++k) {
    box.low[k] = -from_ordered_bits(result[2 * k]);
    box.high[k] = from_ordered_bits(result[2 * k + 1]);
  }
  return box;
}

void Sums::count_pairs(Queue& queue, const Columns& boids, const Box3f& bounds, float side,
                       std::uint32_t samples, SumWords& result) {
  const SampledPairs found{samples};
  queue.reserve(buckets_, found.buckets());
  queue.fill(buckets_, 0, found.buckets());
  reduce(queue, pairing_, boids.size(), result, [&](const Words& slot, const auto& sums) {
    const Words id = load(boids.array<std::uint32_t>(kId), slot);
    VOLERY_IF (id * SampledPairs::kGoldenRatio <= SampledPairs::kLastSampled) {
      Words cube = 0;
      for (int k = 0; k < 3; ++k) {
        cube = cube * kHashMultiplier1;
        if (k == boids.dimensions()) break;
        const Floats x = load(boids.array(kPosition, k), slot) - broadcast(bounds.low[k]);
        cube = cube +
               same_bits<Words>(truncated(least(x * broadcast(1 / side), SampledPairs::kLastCube)));
      }
      const Words bucket = hash32(cube) & broadcast_word(found.buckets() - 1);
      const Words earlier = Array(buckets_.address()).atomic(spv::OpAtomicIAdd, bucket, 1);
      VOLERY_IF (earlier > 0) add_wide(sums, 0, earlier, 0);
    }
  });
}

std::uint64_t Sums::pairs_in(const SumWords& result) { return wide(result.data()); }

/// The shader version of `Headings::add`, summed over the flock.
Headings Sums::sum_headings(Queue& queue, const Columns& boids) {
  SumWords parts{};
  reduce(queue, heading_, invocations_for(boids), parts,
         [&](const Words& invocation, const auto& sums) {
           std::array<Ints, 6> own{0, 0, 0, 0, 0, 0};  // the coarse parts, and then the fine
           for_own_slots(boids, invocation, [&](const Words& slot) {
             Vectors<3> heading = zeros<3>();
             for (int k = 0; k < boids.dimensions(); ++k)
               heading[k] = load(boids.array(kVelocity, k), slot);
             const Floats square = dot(heading, heading);
             VOLERY_IF (square >= Headings::kMinSquare) {
               const Floats speed = sqrt(square);
               Ints excess = 0;
               for (int k = 0; k < 3; ++k) {
                 heading[k] = heading[k] / speed;
                 const Ints coarse = truncated(heading[k] * Headings::kCoarse);
                 own[k] = own[k] + coarse;
                 excess = excess + coarse * coarse;
               }
               const Vectors<3> fine = heading * (to_float(excess) * Headings::kFinePerExcess);
               for (int k = 0; k < 3; ++k) own[3 + k] = own[3 + k] + truncated(fine[k]);
             }
           });
           for (int i = 0; i < 6; ++i)
             add_wide(sums, 2 * i, same_bits<Words>(own[i]),
                      same_bits<Words>(ShiftRight<31>(own[i])));
         });
  queue.finish();
  Headings headings{{}, boids.size()};
  for (int k = 0; k < 3; ++k)
    headings.sum[k] = static_cast<std::int64_t>(wide(&parts[2 * k]) * Headings::kFinePerCoarse -
                                                wide(&parts[6 + 2 * k]));
  return headings;
}

}  // namespace volery::gpu
