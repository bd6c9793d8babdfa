// The methods of VoleryEngine that tell the add-on's painters what to draw.
#pragma once

#include "methods.hpp"

namespace volery::godot {

/// Takes a species. Returns a dictionary of the look's keys for the species, and then one for each
/// of its states, or for itself again if it has none.
Variant looks(Host& host, Arguments given);

/// Takes a shape, and whether it is flat. Returns a default body as the arrays of a mesh, by name.
Variant body(Host& host, Arguments given);

/// Takes a species, and bakes its model if need be. Returns a number that changes with that bake,
/// or 0 if it has no model.
Variant model_id(Host& host, Arguments given);

/// Takes a species whose `model_id` isn't 0, and returns its `BakedModel` as dictionaries.
Variant model(Host& host, Arguments given);

}  // namespace volery::godot
