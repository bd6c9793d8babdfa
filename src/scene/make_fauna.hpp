// The parts of a model that name states, and the sites where boids sit, come and go.
#pragma once

#include "scene/lookup.hpp"

namespace volery {

/// An item's place among the sorted names of its section.
std::uint32_t index_in(const Lookup& any, Section section, std::string_view name);

/// The roles that a goal, obstacle, sink or formation is for. A species with states is among them
/// if all of its states are.
SpeciesSet affected_roles(const Lookup& place);

void fill_triggers(const Lookup& in, Species& out);

Perch make_perch(const Lookup& in, const Bounds& bounds);
Emitter make_emitter(const Lookup& in);
Sink make_sink(const Lookup& in);

}  // namespace volery
