// Values that a boid has in place of its species'.
#include <algorithm>

#include "base/text.hpp"
#include "world/engine.hpp"

namespace volery {

void Engine::set_trait(Trait trait, std::span<const Id> ids, std::span<const float> values) {
  if (ids.size() != values.size())
    fail("there are {} ids but {} values of {}", ids.size(), values.size(), key_of(trait));
  fetch_to_change();
  SpeciesSet named;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (!takes(trait, values[i])) fail("boid {}: {}", ids[i], trait_refusal(trait, values[i]));
    named.set(find(ids[i]).species);
  }
  const Column column = column_of(trait);
  unsort();
  for (std::size_t species = 0; species < flocks_.size(); ++species)
    if (named[species]) flocks_[species].keep(column);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const auto [species, slot] = find(ids[i]);
    flocks_[species].words(column)[slot] = stored_trait(values[i] + 0.F);  // -0 becomes 0
  }
  for (Flock& flock : flocks_) flock.keep_if(flock.has_any(column), column);
}

std::vector<float> Engine::own_values(Trait trait) const {
  std::vector<float> values(count());
  const Rows& rows = ids_.rows(flocks_, false);
  for (const Flock& flock : flocks_)
    for (std::uint32_t slot = 0; slot < flock.size(); ++slot)
      values[rows.of_all(flock.ids()[slot])] = trait_value(flock.word(column_of(trait), slot));
  return values;
}

std::vector<float> Engine::values_in_effect(Trait trait) const {
  std::vector<float> values = own_values(trait);
  for (std::size_t row = 0; row < values.size(); ++row)
    if (const Role& role = role_of(ids_.at(row));
        std::isnan(values[row]) || !role.heeded_traits[index_of(trait)])
      values[row] = static_cast<float>(role.usual(trait));
  return values;
}

std::vector<Trait> Engine::traits() const {
  std::vector<Trait> found;
  for (const Trait trait : kAllTraits)
    if (std::any_of(flocks_.begin(), flocks_.end(),
                    [&](const Flock& flock) { return flock.has_any(column_of(trait)); }))
      found.push_back(trait);
  return found;
}

}  // namespace volery
