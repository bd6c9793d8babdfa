#include "world/state/rows.hpp"

#include <array>
#include <numeric>

#include "base/limits.hpp"

namespace volery {

void Rows::prepare(std::span<const std::uint32_t> ids, std::span<const Flock> flocks,
                   bool by_species) {
  ids_ = ids;
  if (!ids_known_) fill_buckets();
  ids_known_ = true;
  if (by_species && !species_known_) number_species(flocks);
  species_known_ = species_known_ || by_species;
}

void Rows::fill_buckets() {
  starts_.clear();
  if (ids_.empty()) return;
  lowest_ = ids_.front();
  const std::size_t width = ids_.back() - lowest_;
  if (width == ids_.size() - 1) return;
  shift_ = 0;
  while (width >> shift_ > 2 * ids_.size()) ++shift_;
  starts_.reserve(2 * ids_.size() + 2);
  starts_.resize((width >> shift_) + 2);
  for (const std::uint32_t id : ids_) ++starts_[((id - lowest_) >> shift_) + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

void Rows::number_species(std::span<const Flock> flocks) {
  in_species_.resize(ids_.size());
  for (std::uint32_t species = 0; species < flocks.size(); ++species) {
    const Flock& flock = flocks[species];
    for (std::uint32_t slot = 0; slot < flock.size(); ++slot)
      in_species_[of_all(flock.ids()[slot])] = species;
  }
  std::array<std::uint32_t, kMaxSpecies> seen{};
  for (std::uint32_t& entry : in_species_) entry = seen[entry]++;
}

}  // namespace volery
