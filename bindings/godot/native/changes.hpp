// A scene's keys as Godot's dictionaries.
#pragma once

#include "variant.hpp"
#include "volery/world.hpp"

namespace volery::godot {

Variant variant_of(const Value& value);

/// A change is a path and a value. Null erases, and an empty dictionary adds a table. An obstacle
/// also takes `mesh`, three points for each triangle, and `heights`, floats and their row's length.
void apply(Scene& scene, const Variant& changes);

/// Makes all of the changes or none.
void apply(World& world, const Variant& changes);

/// Skips the changes that are refused, and the one of the path `but`.
Scene scene_as_far_as_sound(const Variant& changes, std::string_view but);

/// A dictionary for each item's path, with the keys that were set and those that place it.
Variant items_of(const Scene& scene);

/// Returns what applies the changes to a scene on any thread, since it holds no value of Godot's.
std::function<void(Scene&)> copy_changes(const Variant& changes);

}  // namespace volery::godot
