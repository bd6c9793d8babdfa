#include "world/state/id_table.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/limits.hpp"

namespace volery {

IdTable::IdTable(std::vector<std::uint32_t> ids, std::uint64_t next_id)
    : ids_(std::move(ids)), next_id_(next_id) {
  if (const auto twice = std::adjacent_find(ids_.begin(), ids_.end()); twice != ids_.end())
    fail("two boids have the id {}", *twice);
  if (!ids_.empty() && ids_.back() >= next_id_)
    fail("the id {} has not been given out yet", ids_.back());
  reserve(0);
}

std::size_t IdTable::rank(std::uint32_t id) const {
  if (!ids_.empty() && id >= ids_.front() && id <= ids_.back()) {
    // Only gaps in the numbering make a rank uncertain, so without any there is nothing to search.
    const std::size_t last = std::min<std::size_t>(id - ids_.front(), ids_.size() - 1);
    const std::size_t after = std::min<std::size_t>(ids_.back() - id, ids_.size() - 1);
    const std::uint32_t* found = std::lower_bound(&ids_[ids_.size() - 1 - after], &ids_[last], id);
    if (*found == id) return static_cast<std::size_t>(found - ids_.data());
  }
  fail_with({ErrorCode::kNotFound}, "no boid has the id {}: it was removed, or never added", id);
}

IdTable::Location IdTable::find(std::uint32_t id, std::span<const Flock> flocks) const {
  const std::size_t wanted = rank(id);
  if (!locations_known_) {
    locations_.resize(ids_.size());
    const Rows& ranks = rows(flocks, false);
    for (std::uint32_t species = 0; species < flocks.size(); ++species) {
      const Flock& flock = flocks[species];
      for (std::uint32_t slot = 0; slot < flock.size(); ++slot)
        locations_[ranks.of_all(flock.ids()[slot])] = {species, slot};
    }
    locations_known_ = true;
  }
  return locations_[wanted];
}

void IdTable::copy_from(const IdTable& other) {
  ids_ = other.ids_;
  next_id_ = other.next_id_;
  regrouped();
}

void IdTable::reserve(std::size_t more) {
  const std::size_t total = ids_.size() + more;
  if (total > kMaxBoids) fail("a world holds at most {} boids, not {}", kMaxBoids, total);
  if (next_id_ + more > std::uint64_t{1} << 32)
    fail("this world has used up its ids, which end at {} and are never reused", UINT32_MAX);
  if (total > ids_.capacity()) ids_.reserve(std::max(total, ids_.capacity() * 3 / 2));
}

void IdTable::add(std::uint32_t id) {
  ids_.push_back(id);
  next_id_ = std::uint64_t{id} + 1;
  regrouped();
}

void IdTable::remove(std::span<const std::uint32_t> ids) {
  if (ids.empty()) return;
  auto gone = std::lower_bound(ids_.begin(), ids_.end(), ids[0]), kept = gone;
  for (std::size_t i = 1; i <= ids.size(); ++i) {
    // Each id takes a place, which bounds the search.
    const auto next =
        i == ids.size()
            ? ids_.end()
            : std::lower_bound(
                  gone, gone + std::min<std::ptrdiff_t>(ids[i] - ids[i - 1], ids_.end() - gone),
                  ids[i]);
    kept = std::copy(gone + 1, next, kept);
    gone = next;
  }
  ids_.erase(kept, ids_.end());
  regrouped();
}

}  // namespace volery
