#include "cli/level_workloads.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/text.hpp"
#include "base/trig.hpp"
#include "cli/fauna_workloads.hpp"
#include "cli/workload_parts.hpp"

namespace volery::cli {
namespace {

constexpr double kHeadroom = 8;

/// A level has this many times the room of its flocks, which form as it settles.
constexpr double kSpace = 30;
constexpr int kProps = 1000;

/// The share of the level that the props fill is about 4 times the cube of this.
constexpr double kPropSize = 0.2;

double volume_of(const WorkloadSize& size) {
  return kSpace * size.boids / size.neighbors * std::numbers::pi * 4 / 3;
}

double side_of(const WorkloadSize& size) { return std::sqrt(volume_of(size) / kHeadroom); }

/// From -1 to 1, with detail at several scales. The place is in degrees of the longest wave.
double relief(double u, double v) {
  double sum = 0;
  for (const double pace : {1, 3, 7, 19})
    sum += cos_sin(pace * u + 40 * pace * pace).sin * cos_sin(pace * v + 70 * pace).cos / pace;
  return sum / 1.53;
}

constexpr std::uint32_t kHillSamples = 257;

std::vector<float> hill_heights() {
  std::vector<float> heights;
  for (std::uint32_t row = 0; row < kHillSamples; ++row)
    for (std::uint32_t column = 0; column < kHillSamples; ++column)
      heights.push_back(
          static_cast<float>(relief(720.0 * row / kHillSamples, 720.0 * column / kHillSamples)));
  return heights;
}

/// Calls `add(number, place, radius, draws)` for places all over the level.
template <class Add>
void scatter_props(const WorkloadSize& size, const Add& add) {
  RandomStream draws(random_key(kSeed, Purpose::kPosition), 0);
  const Vec3d box{side_of(size), kHeadroom, side_of(size)};
  const double radius = kPropSize * std::cbrt(volume_of(size) / kProps);
  for (int i = 0; i < kProps; ++i) add(i, point_in_cube(draws, 1) * box, radius, draws);
}

void rock_cave(World& world) {
  world.set("obstacles.cave.rotation", {0, cos_sin(static_cast<double>(world.steps())).sin, 0});
}

/// It circles in the last room, by more than a route's cell in a few steps.
void move_goal(World& world) {
  const double side = world.scene().get("world.size").list()[0].number();
  const CosSin turn = cos_sin(10 * static_cast<double>(world.steps()));
  world.set("goals.exit.at",
            {side * (0.9 + 0.05 * turn.cos), kHeadroom / 2, side * (0.5 + 0.05 * turn.sin)});
}

}  // namespace

Workload level(const WorkloadSize& size) {
  Workload workload;
  workload.scene = box_scene(3, 1, "bounce");
  workload.scene.set("world.size", {side_of(size), kHeadroom, side_of(size)});
  add_species(workload.scene, "boid", size.boids);
  workload.settling_steps = 600;
  return workload;
}

Workload terrain(const WorkloadSize& size) {
  const double side = side_of(size);
  Workload workload = level(size);
  workload.scene.set("world.size", {side, 1.5 * kHeadroom, side});
  workload.scene.set_heights("ground", hill_heights(), kHillSamples);
  workload.scene.set("obstacles.ground.size", {side, kHeadroom, side});
  return workload;
}

// It has the terrain's own triangles.
Workload mesh_walkers(const WorkloadSize& size) {
  const std::vector<float> heights = hill_heights();
  const auto [lowest, highest] = std::minmax_element(heights.begin(), heights.end());
  const auto pitch = static_cast<float>(side_of(size) / (kHillSamples - 1));
  std::vector<float> vertices;
  std::vector<std::uint32_t> triangles;
  for (std::uint32_t i = 0; i < heights.size(); ++i) {
    const std::uint32_t column = i % kHillSamples, row = i / kHillSamples, below = i + kHillSamples;
    vertices.insert(vertices.end(),
                    {static_cast<float>(column) * pitch,
                     (heights[i] - *lowest) / (*highest - *lowest) * float{kHeadroom},
                     static_cast<float>(row) * pitch});
    if (std::max(column, row) + 1 < kHillSamples)
      triangles.insert(triangles.end(), {i, below, below + 1, i, below + 1, i + 1});
  }
  Workload workload = terrain(size);
  workload.scene.erase("obstacles.ground");
  workload.scene.set_mesh("ground", vertices, triangles);
  // The boids start where they do on the terrain, and not under this open mesh.
  workload.boids = World(on_foot(terrain(size)).scene).boids();
  return on_foot(workload);
}

// A ring-shaped tunnel with rough walls, which the boids live in.
Workload cave(const WorkloadSize& size) {
  const double tube = kHeadroom;
  const double ring = std::max(
      volume_of(size) / (2 * std::numbers::pi * std::numbers::pi * tube * tube), 1.5 * tube);
  const auto across =
      static_cast<std::uint32_t>(std::sqrt(std::clamp(size.boids, 10U, 20'000U) * 6.25));
  Workload workload = level(size);
  Scene& scene = workload.scene;
  const Vec3d half{ring + 1.25 * tube, 1.25 * tube, ring + 1.25 * tube};
  scene.set("world.size", list(half * 2));
  scene.set("world.origin", list(-half));
  add_wrapped_mesh(scene, "cave", 4 * across, across, [&](double u, double v) {
    const CosSin along = cos_sin(u), round = cos_sin(v);
    const double wall = tube * (1 + 0.2 * relief(4 * u, v));
    const double reach = ring + wall * round.cos;
    return Vec3d{reach * along.cos, wall * round.sin, reach * along.sin};
  });
  scene.set("obstacles.cave.inside", true);
  return workload;
}

Workload rocking(const WorkloadSize& size) {
  Workload workload = cave(size);
  workload.edit = rock_cave;
  return workload;
}

Workload clutter(const WorkloadSize& size) {
  Workload workload = level(size);
  scatter_props(size, [&](int number, Vec3d at, double radius, RandomStream& draws) {
    add_primitive(workload.scene, number, at, radius, draws);
  });
  return workload;
}

Workload copies(const WorkloadSize& size) {
  Workload workload = level(size);
  scatter_props(size, [&](int number, Vec3d at, double radius, RandomStream& draws) {
    const std::string name = fmt::format("ring{}", number);
    add_ring(workload.scene, name, at, radius);
    workload.scene.set("obstacles." + name + ".rotation", list(point_in_cube(draws, 360)));
  });
  return workload;
}

// Four walls, with a gap at alternate ends.
Workload route(const WorkloadSize& size) {
  const double side = side_of(size);
  Workload workload = level(size);
  for (int i = 1; i < 5; ++i) {
    const std::string path = fmt::format("obstacles.wall{}", i);
    workload.scene.set(path + ".at",
                       {side * i / 5, kHeadroom / 2, side * (i % 2 == 0 ? 0.35 : 0.65)});
    workload.scene.set(path + ".size", {side / 100, 2 * kHeadroom, side * 0.9});
  }
  workload.scene.set("goals.exit.at", {side * 0.95, kHeadroom / 2, side / 2});
  workload.scene.set("goals.exit.route", true);
  workload.edit = move_goal;
  return workload;
}

// It settles with the route, so that both time the same flocks.
Workload maze(const WorkloadSize& size) {
  Workload workload = route(size);
  workload.edit = [](World& world) {
    if (world.steps() == 0) world.set("goals.exit.route", false);
    move_goal(world);
  };
  return workload;
}

}  // namespace volery::cli
