#include "gait/perches.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace volery {

Perches::Perches(const std::vector<Perch>& perches) {
  if (perches.empty()) return;
  for (const Perch& perch : perches) {
    first_spots_.push_back(spots());
    free_counts_.push_back(static_cast<std::uint32_t>(perch.spots.size()));
    positions_.insert(positions_.end(), perch.spots.begin(), perch.spots.end());
  }
  first_spots_.push_back(spots());
  taken_.resize(spots());

  // Most roles use all perches. Their tree is built here so that no step has to allocate it.
  std::vector<std::uint32_t> all(perches.size());
  std::iota(all.begin(), all.end(), 0U);
  tree_of(all);
}

std::uint32_t Perches::perch_of(std::uint32_t spot) const {
  const auto next = std::upper_bound(first_spots_.begin(), first_spots_.end(), spot);
  return static_cast<std::uint32_t>(next - first_spots_.begin()) - 1;
}

std::size_t Perches::find_list(std::span<const std::uint32_t> perches) const {
  const auto found = std::find_if(lists_.begin(), lists_.end(), [&](const List& list) {
    return list.perches.size() == perches.size() &&
           std::equal(perches.begin(), perches.end(), list.perches.begin());
  });
  return static_cast<std::size_t>(found - lists_.begin());
}

const SpotTree& Perches::tree_of(std::span<const std::uint32_t> perches) {
  const std::size_t index = find_list(perches);
  if (index < lists_.size()) return lists_[index].tree;

  std::vector<std::uint32_t> distinct(perches.begin(), perches.end()), members;
  std::sort(distinct.begin(), distinct.end());
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  for (const std::uint32_t perch : distinct)
    for (std::uint32_t spot = first_of(perch); spot < first_of(perch + 1); ++spot)
      members.push_back(spot);
  SpotTree tree(members, positions_);
  for (const std::uint32_t spot : members)
    if (taken_[spot]) tree.set_taken(spot, true);
  lists_.push_back({std::vector(perches.begin(), perches.end()), std::move(tree)});
  return lists_.back().tree;
}

// Tasks call this concurrently, so it can't build a tree for a list that has none yet.
bool Perches::has_free(std::span<const std::uint32_t> perches) const {
  if (const std::size_t index = find_list(perches); index < lists_.size())
    return lists_[index].tree.has_free();
  return std::any_of(perches.begin(), perches.end(),
                     [&](std::uint32_t perch) { return free_counts_[perch] > 0; });
}

void Perches::set_taken(std::uint32_t spot, bool taken) {
  if (taken_[spot] == taken) return;
  taken_[spot] = taken;
  std::uint32_t& free_count = free_counts_[perch_of(spot)];
  taken ? --free_count : ++free_count;
  for (List& list : lists_) list.tree.set_taken(spot, taken);
}

}  // namespace volery
