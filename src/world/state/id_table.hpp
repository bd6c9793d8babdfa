#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "space/flock.hpp"
#include "world/state/rows.hpp"

namespace volery {

/// The living ids in ascending order. A boid's place among them is its rank.
class IdTable {
 public:
  struct Location {
    std::uint32_t species, slot;
  };

  IdTable() = default;

  /// Takes ids in ascending order, and throws if they can't be a world's.
  IdTable(std::vector<std::uint32_t> ids, std::uint64_t next_id);

  std::size_t size() const { return ids_.size(); }

  std::uint32_t at(std::size_t rank) const { return ids_[rank]; }

  bool contains(std::uint32_t id) const { return std::binary_search(ids_.begin(), ids_.end(), id); }

  /// Throws if no such boid lives.
  std::size_t rank(std::uint32_t id) const;

  /// Where a boid is stored. The first call after `shuffled` costs O(N).
  Location find(std::uint32_t id, std::span<const Flock> flocks) const;

  /// The first call after boids come or go costs O(N).
  const Rows& rows(std::span<const Flock> flocks, bool by_species) const {
    rows_.prepare(ids_, flocks, by_species);
    return rows_;
  }

  /// Says that boids have changed slots.
  void shuffled() { locations_known_ = false; }

  /// Says that boids have changed species.
  void regrouped() {
    rows_.forget();
    shuffled();
  }

  /// The id that the next boid gets. Ids are never reused.
  std::uint64_t next_id() const { return next_id_; }

  /// Takes a number above all living ids.
  void set_next_id(std::uint64_t next_id) { next_id_ = next_id; }

  /// Leaves out the lookup tables, which are made again when they are needed.
  void copy_from(const IdTable& other);

  /// Makes room for more boids, or throws if there are no ids or memory for them.
  void reserve(std::size_t more);

  /// Takes an id above all earlier ones.
  void add(std::uint32_t id);

  /// Takes living ids in ascending order.
  void remove(std::span<const std::uint32_t> ids);

 private:
  std::vector<std::uint32_t> ids_;
  std::uint64_t next_id_ = 0;
  mutable std::vector<Location> locations_;  ///< By rank.
  mutable bool locations_known_ = false;
  mutable Rows rows_;
};

}  // namespace volery
