// Random scenes that mix every feature, and the random edits that they are made of.
#pragma once

#include <string>

#include "support/dice.hpp"
#include "volery/scene.hpp"

namespace volery {

/// The senses, rules and urges of `random_scene`, with a dozen of `add_feature`'s on top. A world
/// can be made of it.
Scene mixed_scene(Dice& dice);

/// Adds or replaces a state, trigger, gait, hunt, goal, solid, perch, emitter, sink, species or
/// level of detail.
/// The result may be a scene that is refused.
void add_feature(Scene& scene, Dice& dice);

/// A value for any key, in the order of magnitude of its present one.
Value varied_value(const Scene& scene, const std::string& path, Dice& dice);

Vec3d point_in_box(const Scene& scene, Dice& dice);

}  // namespace volery
