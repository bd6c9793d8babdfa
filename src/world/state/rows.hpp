#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "space/flock.hpp"

namespace volery {

/// Says in O(1) which row of a table in id order a living boid takes, whatever gaps the ids have.
/// It is good until a boid is added or removed, and may be asked from many threads at once.
class Rows {
 public:
  void forget() { ids_known_ = species_known_ = false; }

  /// Takes the living ids in ascending order. `of_species` needs `by_species`.
  void prepare(std::span<const std::uint32_t> ids, std::span<const Flock> flocks, bool by_species);

  /// Its row among all boids.
  std::uint32_t of_all(std::uint32_t id) const {
    const std::uint32_t offset = id - lowest_;
    if (starts_.empty()) return offset;
    if (shift_ == 0) return starts_[offset];
    const std::uint32_t* bucket = &starts_[offset >> shift_];
    const std::uint32_t* found = std::lower_bound(&ids_[bucket[0]], &ids_[bucket[1] - 1], id);
    return static_cast<std::uint32_t>(found - ids_.data());
  }

  /// Its row among the boids of its species.
  std::uint32_t of_species(std::uint32_t id) const { return in_species_[of_all(id)]; }

  /// Writes the rows of several boids, among all or among their species.
  void find(std::span<const std::uint32_t> ids, bool by_species, std::uint32_t* rows) const {
    // Ids without gaps are the usual case, and this loop runs on vectors.
    if (const std::uint32_t lowest = lowest_; starts_.empty()) {
      for (std::size_t i = 0; i < ids.size(); ++i) rows[i] = ids[i] - lowest;
    } else {
      for (std::size_t i = 0; i < ids.size(); ++i) rows[i] = of_all(ids[i]);
    }
    for (std::size_t i = 0; by_species && i < ids.size(); ++i) rows[i] = in_species_[rows[i]];
  }

 private:
  void fill_buckets();
  void number_species(std::span<const Flock> flocks);

  std::span<const std::uint32_t> ids_;
  std::uint32_t lowest_ = 0;
  int shift_ = 0;                      ///< A bucket spans 2^shift ids.
  std::vector<std::uint32_t> starts_;  ///< Each bucket's first row. Empty if the ids have no gaps.
  std::vector<std::uint32_t> in_species_;
  bool ids_known_ = false, species_known_ = false;
};

}  // namespace volery
