// The methods of VoleryEngine that store boids and bring them back.
#pragma once

#include "methods.hpp"

namespace volery::godot {

/// Takes whether to keep the level's colliders.
Variant save(Host& host, Arguments given);
/// Takes a save's bytes. Returns the names of its species, and the far corner of its box.
Variant open_save(Host& host, Arguments given);
/// Takes the boids and the clock of the opened save, and keeps the scene that the nodes describe.
Variant take_save(Host& host, Arguments given);

/// Returns the bytes of a species' boids, and the names of their states.
Variant copy_boids(Host& host, Arguments given);
/// Takes a species, and what `copy_boids` gave. Those boids get new ids.
Variant replace_boids(Host& host, Arguments given);

}  // namespace volery::godot
