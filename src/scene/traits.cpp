#include "scene/traits.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "scene/parameter.hpp"

namespace volery {
namespace {

const Parameter& row_of(Trait trait) {
  static const auto rows = [] {
    std::array<const Parameter*, kTraits> found{};
    for (const Trait each : kAllTraits)
      found[index_of(each)] = &parameter_of(Section::kSpecies, key_of(each));
    return found;
  }();
  return *rows[index_of(trait)];
}

}  // namespace

std::optional<Trait> find_trait(std::string_view key) {
  const std::size_t place =
      std::find(kTraitKeys.begin(), kTraitKeys.end(), lower(key)) - kTraitKeys.begin();
  return place < kTraits ? std::optional(kAllTraits[place]) : std::nullopt;
}

Trait trait_named(std::string_view key) {
  if (const std::optional<Trait> trait = find_trait(key)) return *trait;
  fail("a trait is one of {}, not \"{}\"{}", list_choices({kTraitKeys.begin(), kTraitKeys.end()}),
       excerpt(key), lower(key) == "mass" ? " (each boid has a mass of its own already)" : "");
}

bool takes(Trait trait, float value) {
  const Interval& range = row_of(trait).range;
  return !(value < range.low || value > range.high);
}

std::string trait_refusal(Trait trait, float value) {
  Parameter finite = row_of(trait);
  finite.range.infinite = false;  // Only a whole species can do without a top speed.
  return fmt::format("{} must be {}, not {}", key_of(trait), allowed_values(finite), value);
}

}  // namespace volery
