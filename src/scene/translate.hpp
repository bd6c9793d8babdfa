// Moves the places in a scene.
#pragma once

#include "scene/lookup.hpp"

namespace volery {

/// Takes a key of one item that is a place or a list of places.
void translate_key(Settings& settings, const Lookup& item, const std::string& name, Vec3d by);

Settings translated(const Settings& before, Vec3d by);

}  // namespace volery
