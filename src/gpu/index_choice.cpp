#include "gpu/index_choice.hpp"

#include <algorithm>

namespace volery::gpu {

void IndexChoice::reset(const Flock& flock) {
  samples_ = static_cast<std::uint32_t>(
      std::count_if(flock.ids(), flock.ids() + flock.size(), SampledPairs::takes));
}

IndexView IndexChoice::choose(Queue& queue, Sums& sums, const Columns& boids,
                              const SearchPlan& plan, const Box3f& bounds) {
  const std::array last = counts_;
  for (Count& count : counts_) count.side = 0;
  std::size_t taken = 0;
  chosen_ = choose_index(plan, boids.size(), bounds, [&](float side) {
    const bool is_predicted = last.at(taken).side > 0;
    Count& count = counts_[taken++];
    count.side = side;
    sums.count_pairs(queue, boids, bounds, side, samples_, count.result);
    if (!is_predicted) queue.finish();
    return SampledPairs{samples_, Sums::pairs_in(count.result)};
  });
  return chosen_;
}

bool IndexChoice::confirm(const Columns& boids, const SearchPlan& plan) {
  bool has_counts = true;
  std::size_t taken = 0;
  const IndexView right = choose_index(plan, boids.size(), chosen_.bounds, [&](float side) {
    const Count& count = counts_.at(taken++);
    has_counts = has_counts && count.side == side;
    return SampledPairs{samples_, Sums::pairs_in(count.result)};
  });
  // The counts affect the rest of the choice only through these.
  if (has_counts && right.spacing == chosen_.spacing && right.kind == chosen_.kind) return true;
  counts_ = {};
  return false;
}

}  // namespace volery::gpu
