// Debug overlays for a flock. All of their data is read from the engine.
#pragma once

#include <string_view>

#include "draw/sketch.hpp"
#include "draw/studio.hpp"

namespace volery::draw {

/// Draws the guides, and the overlays that the studio has enabled.
void sketch_overlays(Sketch& sketch, Studio& studio);

/// Draws the walls, goals, point obstacles, perches, emitters and sinks.
void sketch_guides(Sketch& sketch, Studio& studio);

/// Draws what one boid sees, an arrow for each steering force, its state, and the triggers that can
/// end that state.
void sketch_why(Sketch& sketch, Studio& studio, Id id);

/// The color of a rule or urge, by its name in an `Explanation`.
vec3 color_of_share(std::string_view name);

/// White or black, whichever stands out against the sky.
inline vec4 ink(const Look& look, float opacity) {
  return {look.dark() ? vec3(1) : vec3(0.05F), opacity};
}

/// Returns the scale of line widths and text, which grows with the viewport's height.
inline float boldness(const Camera& camera) { return std::max(camera.size().y / 800, 1.0F); }

/// Where a goal is drawn and picked. For a stream that is its start.
vec3 marker_of(Studio& studio, const SceneCache::Goal& goal);

}  // namespace volery::draw
