#pragma once

#include "engine/support.hpp"

namespace volery {

/// Has every gait, condition and kind of event within 100 steps.
inline Scene busy_scene(int dimensions, int birds) {
  std::string text = R"(
    world = { size = [40, 20#, 40], dt = 0.05, edges = ["wrap", "bounce"#, "wrap"] }
    [species.bird]
    start = "fly"
    vision.radius = 1.5
    speed = { min = 2, max = 6 }
    body.radius = 0.1
    states.fly = { flees.hawk.radius = 3, vision.angle = 250 }
    states.walk = { gait = "walk", speed = { min = 0, max = 1 }, wander.weight = 2, body.collides = true, flees.crate = {} }
    states.sit = { gait = "perch", vision.nearest = 3 }
    [species.bird.triggers]
    down = { from = "fly", to = "walk", after = [0.2, 3] }
    home = { from = "fly", to = "sit", rate = 0.3, far = "hawk", radius = 2 }
    bump = { from = "fly", to = "sit", on = "hit" }
    up = { to = "fly", on = "landed", delay = 0.6 }
    panic = { to = "fly", follows = 0.7, after = 2, delay = 0.15 }
    [species.hawk]
    count = 12
    speed.max = 9
    avoid.weight = 0
    chases.bird = { radius = 8, lead = 0.5, catch = 0.5 }
    chases.crate.radius = 20
    [goals]
    nest = { at = [10, 5#, 10], arrive = 3, states = "fly" }
    pond = { at = [34, 0#, 16], route = true, resolution = 1, weight = 1, states = "walk" }
    [perches]
    lid = { on = "crate", spacing = 0.6 }
    wire = { at = [2, 6#, 20], to = [38, 8#, 22], spacing = 0.2 }
    [emitters]
    nest = { species = "bird", at = [30, 10#, 30], rate = 90, limit = 100000 }
    [sinks]
    pit = { at = [0, 3#, 0], radius = 3 }
    [obstacles]
    hill = { at = [20, -12#, 20], radius = 15 }
    crate = { at = [30, 2#, 10], size = [5, 4#, 5] }
  )";
  // A mark comes before each third part of a vector.
  for (auto at = text.find('#'); at != std::string::npos; at = text.find('#'))
    text.erase(at, dimensions == 3 ? 1 : text.find(']', at) - at);
  Scene scene = Scene::from_text(text);
  scene.set("species.bird.count", birds);
  return scene;
}

inline std::uint64_t hash_with_events(const Scene& scene, const Options& options, int steps) {
  World world(scene, options);
  world.step(steps);
  std::uint64_t hash = hash_of(world);
  for (const Event& event : world.events())
    for (const std::uint64_t word : std::array<std::uint64_t, 4>{
             event.step, static_cast<std::uint64_t>(event.kind), event.id, event.other})
      hash = hash * 31 + word;
  return hash;
}

}  // namespace volery
