// Turns a scene's keys into a model, with the defaults filled in.
#pragma once

#include "scene/lookup.hpp"
#include "scene/model.hpp"

namespace volery {

/// It checks the keys against each other.
Model make_model(const Settings& settings);

// Its parts. The first two take keys that have been checked.
Bounds make_bounds(const Lookup& world);
Observer make_observer(const Lookup& in);
/// `first_state` is the `Role::index` of its first state, if it has any.
Species make_species(const Lookup& in, std::size_t first_state);
/// Checks a goal or obstacle, and adds it to one of the lists.
void add_place(const Lookup& item, std::vector<Goal>& goals, std::vector<Obstacle>& obstacles);

void include_in(SpeciesScales& scales, const Species& species);

}  // namespace volery
