// Levels for walkers, made of boxes or of one mesh with the same faces.
#pragma once

#include "fauna/support.hpp"

namespace volery {

enum class Made : std::uint8_t { kOfBoxes, kOfOneMesh, kOfBoth };

/// 20 walkers of radius 0.4 around (5, 0, 10), in a box of 40 × 12 × 20.
inline Scene yard(const std::string& rest = "") {
  return Scene::from_text(R"(
      world = { size = [40, 12, 20], edges = "bounce" }
      [species.a]
      count = 20
      gait = "walk"
      speed.max = 3
      body.radius = 0.4
      vision.radius = 2.4
      spawn = { at = [5, 0, 10], radius = 2 }
      )" + rest);
}

inline Value value_of(Vec3d v) { return {v[0], v[1], v[2]}; }

inline void add_boxes(Scene& scene, const std::vector<Box3d>& boxes, Made made = Made::kOfBoxes) {
  std::vector<float> vertices;
  std::vector<std::uint32_t> triangles;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const Box3d& box = boxes[i];
    if (made == Made::kOfBoxes || (made == Made::kOfBoth && i % 2 == 1)) {
      scene.set(fmt::format("obstacles.box{}.at", i), value_of(box.center()));
      scene.set(fmt::format("obstacles.box{}.size", i), value_of(box.size()));
      continue;
    }
    const auto first = static_cast<std::uint32_t>(vertices.size() / 3);
    for (int corner = 0; corner < 8; ++corner)
      for (int k = 0; k < 3; ++k)
        vertices.push_back(static_cast<float>((corner >> k & 1) == 0 ? box.low[k] : box.high[k]));
    for (const std::uint32_t corner : {0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1,
                                       2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3})
      triangles.push_back(first + corner);
  }
  if (!triangles.empty()) scene.set_mesh("level", vertices, triangles);
}

inline void add_goal(Scene& scene, Vec3d at, bool route) {
  scene.set("goals.end.at", value_of(at));
  scene.set("goals.end.weight", 5);
  scene.set("goals.end.arrive", 2.5);
  scene.set("goals.end.route", route);
}

/// Stairs of 0.17 on treads of 0.28 that rise along x, with a landing up to `end`.
inline std::vector<Box3d> stairs(Vec3d foot, int count, double width, double end) {
  std::vector<Box3d> boxes;
  boxes.reserve(count);
  for (int i = 0; i < count; ++i)
    boxes.push_back(
        {foot + Vec3d{0.28 * i, 0.17 * i, 0}, {end, foot[1] + 0.17 * (i + 1), foot[2] + width}});
  return boxes;
}

template <class Test>
int count_at(const World& world, const Test& test) {
  int count = 0;
  for (const Boid& boid : world.boids()) count += test(vec(boid.position)) ? 1 : 0;
  return count;
}

inline int count_near(const World& world, Vec3d point, double radius = 4) {
  return count_at(
      world, [&](Vec3d p) { return length(p - point) < radius && std::abs(p[1] - point[1]) < 1; });
}

inline void run_for(World& world, double seconds) {
  world.step(static_cast<std::uint64_t>(seconds / world.scene().get("world.dt").number()));
}

}  // namespace volery
