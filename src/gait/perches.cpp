#include "gait/perches.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace volery {

Perches::Perches(const std::vector<Perch>& perches, const Solids* solids, const Perches& before) {
  if (perches.empty()) return;
  for (const Perch& perch : perches) {
    const std::uint32_t first = spots();
    positions_.insert(positions_.end(), perch.spots.begin(), perch.spots.end());
    if (perch.on.empty())
      parts_.push_back({perch.name, {}, perch.spacing, perch.along, {}, {}, {first, spots()}});
    for (const std::string& obstacle : perch.on) add_part_on(perch, obstacle, solids, before);
    first_spots_.push_back(first);
    free_counts_.push_back(spots() - first);
  }
  first_spots_.push_back(spots());
  taken_.resize(spots());

  // Most roles use all perches. Their tree is built here so that no step has to allocate it, unless
  // it may be out of date before anyone asks.
  if (before.spots() > 0) return;
  std::vector<std::uint32_t> all(perches.size());
  std::iota(all.begin(), all.end(), 0U);
  tree_of(all);
}

void Perches::add_part_on(const Perch& perch, const std::string& obstacle, const Solids* solids,
                          const Perches& before) {
  const Part* old = before.find_part(perch.name, obstacle);
  Part part = old ? *old : Part{perch.name, obstacle, 0, {}, {}, {}, {}};
  part.spacing = perch.spacing;
  if (const std::optional<std::size_t> index = solids ? solids->find(obstacle) : std::nullopt) {
    const PosedShape& posed = solids->posed_shape(*index);
    if (!part.found || !part.found->suit(solids->obstacle(*index), posed, part.spacing))
      part.found =
          std::make_shared<const FoundSpots>(solids->obstacle(*index), posed, part.spacing);
    part.transform = posed.transform;
  }
  part.spots.begin = spots();
  const Rotation rotation(part.transform.rotation);
  for (std::size_t i = 0; part.found && i < part.found->spots().size(); ++i)
    positions_.emplace_back(part.transform.at + rotation(Vec3d(part.found->spots()[i].at)));
  part.spots.end = spots();
  parts_.push_back(std::move(part));
}

bool Perches::is_current(const Solids& solids) const {
  return std::all_of(parts_.begin(), parts_.end(), [&](const Part& part) {
    const std::optional<std::size_t> index =
        part.obstacle.empty() ? std::nullopt : solids.find(part.obstacle);
    return !index ||
           (part.found && part.transform == solids.posed_shape(*index).transform &&
            part.found->suit(solids.obstacle(*index), solids.posed_shape(*index), part.spacing));
  });
}

const Perches::Part& Perches::part_of(std::uint32_t spot) const {
  return *std::partition_point(parts_.begin(), parts_.end(),
                               [&](const Part& part) { return part.spots.end <= spot; });
}

const Perches::Part* Perches::find_part(const std::string& perch,
                                        const std::string& obstacle) const {
  const auto found = std::partition_point(parts_.begin(), parts_.end(), [&](const Part& part) {
    return std::tie(part.perch, part.obstacle) < std::tie(perch, obstacle);
  });
  return found != parts_.end() && found->perch == perch && found->obstacle == obstacle ? &*found
                                                                                       : nullptr;
}

std::optional<std::uint32_t> Perches::successor_of(const Perches& before,
                                                   std::uint32_t spot) const {
  const Part& old = before.part_of(spot);
  const Part* part = find_part(old.perch, old.obstacle);
  const std::uint32_t place = spot - old.spots.begin;
  if (!part || part->found != old.found || place >= part->spots.size()) return std::nullopt;
  return part->spots.begin + place;
}

Vec3f Perches::along(std::uint32_t spot) const {
  const Part& part = part_of(spot);
  if (!part.found) return part.along;
  return Vec3f(
      Rotation(part.transform.rotation)(Vec3d(part.found->spots()[spot - part.spots.begin].along)));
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
