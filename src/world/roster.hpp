#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "steer/stage.hpp"
#include "world/rows.hpp"

namespace volery {

/// The living ids in ascending order. A boid's place among them is its rank.
class Roster {
 public:
  struct Place {
    std::uint32_t species, slot;
  };

  Roster() = default;

  /// Takes ids in ascending order, and throws if they can't be a world's.
  Roster(std::vector<std::uint32_t> ids, std::uint64_t next_id);

  std::size_t size() const { return ids_.size(); }

  /// Throws if no such boid lives.
  std::size_t rank(std::uint32_t id) const;

  /// Where a boid is stored. The first call after `shuffled` costs O(N).
  Place find(std::uint32_t id, std::span<const Population> populations) const;

  /// The first call after boids come or go costs O(N).
  const Rows& rows(std::span<const Population> populations, bool by_species) const {
    rows_.prepare(ids_, populations, by_species);
    return rows_;
  }

  /// Says that boids have changed slots.
  void shuffled() { places_known_ = false; }

  /// The id that the next boid gets. Ids are never reused.
  std::uint64_t next_id() const { return next_id_; }

  /// Makes room for more boids, or throws if there are no ids or memory for them.
  void reserve(std::size_t more);

  /// Takes an id above all earlier ones.
  void add(std::uint32_t id);

  /// Takes living ids in ascending order.
  void remove(std::span<const std::uint32_t> ids);

 private:
  std::vector<std::uint32_t> ids_;
  std::uint64_t next_id_ = 0;
  mutable std::vector<Place> places_;  ///< By rank.
  mutable bool places_known_ = false;
  mutable Rows rows_;
};

}  // namespace volery
