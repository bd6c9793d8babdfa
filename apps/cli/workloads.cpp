#include "cli/workloads.hpp"

#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "base/random.hpp"
#include "base/text.hpp"
#include "base/trig.hpp"
#include "cli/fauna_workloads.hpp"
#include "cli/level_workloads.hpp"
#include "cli/workload_parts.hpp"

namespace volery::cli {
namespace {

constexpr float kStartSpeed = 2;

double torus_side(int dimensions, const WorkloadSize& size) {
  const double unit_balls = size.boids / size.neighbors;
  return dimensions == 2 ? std::sqrt(unit_balls * std::numbers::pi)
                         : std::cbrt(unit_balls * std::numbers::pi * 4 / 3);
}

void add_turbulence(Scene& scene, const std::string& name) {
  const std::string path = "species." + name + ".turbulence";
  scene.set(path + ".weight", 2);
  scene.set(path + ".size", 5);
  scene.set(path + ".period", 4);
}

/// Adds boids that lie uniformly in a ball, with random headings.
void add_ball(std::vector<Boid>& boids, std::size_t count, Vec3d center, double radius) {
  for (std::size_t i = 0; i < count; ++i) {
    const auto id = static_cast<Id>(boids.size());
    RandomStream draws(kSeed, id);
    Boid& boid = boids.emplace_back();
    boid.id = id;
    boid.position = Vec3f(center + draws.in_ball(3) * radius).at;
    boid.velocity = Vec3f(draws.direction(3) * kStartSpeed).at;
  }
}

template <int Dimensions>
Workload uniform(const WorkloadSize& size) {
  Workload workload;
  workload.scene = box_scene(Dimensions, torus_side(Dimensions, size), "wrap");
  add_species(workload.scene, "boid", size.boids);
  return workload;
}

template <int Dimensions>
Workload formed(const WorkloadSize& size) {
  Workload workload = uniform<Dimensions>(size);
  workload.settling_steps = 1500;
  return workload;
}

Workload turbulence(const WorkloadSize& size) {
  Workload workload = uniform<3>(size);
  add_turbulence(workload.scene, "boid");
  return workload;
}

Workload murmuration(const WorkloadSize& size) {
  Workload workload;
  workload.scene = Scene::load("murmuration");
  workload.scene.set("species.starling.count", size.boids);
  workload.settling_steps = 900;
  return workload;
}

/// Open space around the origin, with no boids yet.
Workload open_space(double side, std::uint32_t count) {
  Workload workload;
  workload.scene = box_scene(3, side, "open");
  workload.scene.set("world.origin", list(Vec3d::splat(-side / 2)));
  add_species(workload.scene, "boid", count);
  workload.boids.emplace().reserve(count);
  return workload;
}

Workload sparse(const WorkloadSize& size) {
  constexpr std::uint32_t kFlocks = 100;
  constexpr double kSide = 10'000;
  Workload workload = open_space(kSide, size.boids);
  RandomStream draws(random_key(kSeed, Purpose::kPosition), 0);
  for (std::uint32_t flock = 0; flock < kFlocks; ++flock) {
    const std::uint32_t count = (size.boids + flock) / kFlocks;
    add_ball(*workload.boids, count, point_in_cube(draws, kSide) - Vec3d::splat(kSide / 2),
             std::cbrt(count / size.neighbors));
  }
  return workload;
}

/// All boids within one radius of each other, some of them in a core a twentieth as wide.
Workload crowd(std::uint32_t count, std::uint32_t in_core) {
  Workload workload = open_space(1, count);
  workload.scene.set("species.boid.vision.nearest", 7);
  add_ball(*workload.boids, in_core, {}, 0.5 / 20);
  add_ball(*workload.boids, count - in_core, {}, 0.5);
  workload.held = true;
  return workload;
}

Workload collapsed(const WorkloadSize& size) { return crowd(size.boids, 0); }
Workload core(const WorkloadSize& size) { return crowd(size.boids, size.boids - size.boids / 10); }

/// As an emitter makes them, so that all distances tie.
Workload pile(const WorkloadSize& size) {
  Workload workload = collapsed(size);
  for (Boid& boid : *workload.boids) boid.position = {};
  return workload;
}

template <int Angle>
Workload nearest(const WorkloadSize& size) {
  Workload workload = uniform<3>(size);
  workload.scene.set("species.boid.vision.radius", std::numeric_limits<double>::infinity());
  workload.scene.set("species.boid.vision.nearest", 7);
  workload.scene.set("species.boid.vision.angle", Angle);
  return workload;
}

/// Half the boids are bunched in a ball, and the others hunt them from all over the box.
template <int Radius>
Workload hunt(const WorkloadSize& size) {
  const double ball = std::cbrt(size.boids / (2 * size.neighbors));
  Workload workload;
  Scene& scene = workload.scene = box_scene(3, 5 * ball, "wrap");
  add_species(scene, "prey", size.boids - size.boids / 2);
  scene.set("species.prey.spawn.radius", ball);
  add_species(scene, "hunter", size.boids / 2);
  scene.set("species.hunter.chases.prey.radius", Radius);
  return workload;
}

/// Each is about a fifteenth of the world across.
void add_solids(Scene& scene, int count, double side) {
  const double radius = side / 30;
  RandomStream draws(random_key(kSeed, Purpose::kPosition), 0);
  for (int i = 0; i < count; ++i)
    add_primitive(scene, i, point_in_cube(draws, side - 4 * radius) + Vec3d::splat(2 * radius),
                  radius, draws);
}

Workload world(const WorkloadSize& size) {
  const double side = torus_side(3, size);
  Workload workload;
  Scene& scene = workload.scene = box_scene(3, side, "wrap");
  add_species(scene, "hawk", 1);
  for (std::uint32_t i = 0; i < 3; ++i) {
    const std::string name = std::array{"finch", "pigeon", "starling"}[i];
    add_species(scene, name, (size.boids - 1 + i) / 3);
    add_turbulence(scene, name);
    scene.set("species." + name + ".flees.hawk.weight", 8);
    scene.set("species." + name + ".flees.hawk.radius", 3);
    scene.set("species.hawk.chases." + name + ".weight", 2);
    scene.set("species.hawk.chases." + name + ".radius", 10);
  }
  scene.set("goals.roost.at", list(Vec3d::splat(side / 2)));
  scene.set("goals.roost.weight", 0.5);
  add_solids(scene, 50, side);
  add_ring(scene, "ring", Vec3d::splat(side / 2), side / 5);
  return workload;
}

/// One species in 40 colonies, with an observer at the first.
Workload colonies(const WorkloadSize& size, const char* lod_key) {
  constexpr std::uint32_t kColonies = 40, kColumns = 8;
  const double radius = std::cbrt(size.boids / (kColonies * size.neighbors));
  const double spacing = 20 * (radius + 1);
  Workload workload = open_space(kColumns * spacing, size.boids);
  for (std::uint32_t colony = 0; colony < kColonies; ++colony) {
    const std::uint32_t column = colony % kColumns, row = colony / kColumns;
    add_ball(*workload.boids, (size.boids + colony) / kColonies,
             {column * spacing, 0, row * spacing}, radius);
  }
  workload.scene.set("observers.eye.at", {0, 0, 0});
  if (lod_key) workload.scene.set(lod_key, spacing / 2);
  return workload;
}

constexpr int kPlaces = 50;  // of goals, and of balls

/// Each circles slowly round a point of its own.
void move_places(World& world) {
  const double side = world.scene().get("world.size").list()[0].number();
  const CosSin turn = cos_sin(static_cast<double>(world.steps()));
  RandomStream draws(random_key(kSeed, Purpose::kPosition), 0);
  for (int i = 0; i < 2 * kPlaces; ++i) {
    const Vec3d at = point_in_cube(draws, side) + Vec3d{turn.cos, turn.sin, 0};
    world.set(fmt::format("{}{}.at", i < kPlaces ? "goals.goal" : "obstacles.ball", i), list(at));
  }
}

Workload places(const WorkloadSize& size) {
  Workload workload = uniform<3>(size);
  for (int i = 0; i < kPlaces; ++i) {
    workload.scene.set(fmt::format("goals.goal{}.radius", i), 2);
    workload.scene.set(fmt::format("obstacles.ball{}.radius", kPlaces + i), 0.3);
  }
  World world(workload.scene, std::span<const Boid>());
  move_places(world);
  workload.scene = world.scene();
  return workload;
}

Workload moving(const WorkloadSize& size) {
  Workload workload = places(size);
  workload.edit = move_places;
  return workload;
}

/// A pair rule in place of the three rules, with as long a table as Python makes of a function.
template <int Dimensions, bool Aligns>
Workload pair_rule(const WorkloadSize& size) {
  constexpr int kSteps = 1024;
  Workload workload = uniform<Dimensions>(size);
  Value::List pull, align;
  for (int i = 0; i <= kSteps; ++i) {
    const double distance = static_cast<double>(i) / kSteps;
    pull.emplace_back((distance - 0.6) * (1 - distance));
    align.emplace_back(0.1 / (1 + distance * distance));
  }
  workload.scene.set("species.boid.steering", "none");
  workload.scene.set("species.boid.pairs.own.pull", pull);
  if (Aligns) workload.scene.set("species.boid.pairs.own.align", align);
  return workload;
}

/// It is too weak to move the flock, so it adds only its own cost.
Workload weak_stream(const WorkloadSize& size) {
  Workload workload = uniform<3>(size);
  const double side = torus_side(3, size);
  workload.scene.set("goals.ring.path", Value::List{list({0, 0, 0}), list({side / 2, 0, 0}),
                                                    list(Vec3d::splat(side / 2))});
  workload.scene.set("goals.ring.width", side / 4);
  workload.scene.set("goals.ring.weight", 1e-3);
  workload.prepare = [](World& world) { world.step(); };
  return workload;
}

/// In each step all boids find their places anew, in a twin of the stream that they were in.
Workload joining(const WorkloadSize& size) {
  Workload workload = weak_stream(size);
  for (const std::string key : {"path", "width"})
    workload.scene.set("goals.twin." + key, workload.scene.get("goals.ring." + key));
  workload.edit = [](World& world) {
    const bool is_odd = world.steps() % 2 == 1;
    world.set("goals.ring.weight", is_odd ? 0 : 1e-3);
    world.set("goals.twin.weight", is_odd ? 1e-3 : 0);
  };
  return workload;
}

/// It is too weak to move the flock, as `weak_stream` is.
template <bool kHasLeader>
Workload weak_formation(const WorkloadSize& size) {
  Workload workload = uniform<3>(size);
  if (kHasLeader) {
    workload.scene.set("formations.shape.behind", "boid");
  } else {
    workload.scene.set_mesh("formations.shape",
                            std::array{0.F, 0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 1.F, 1.F},
                            std::array{0U, 1U, 2U});
    workload.scene.set("formations.shape.scale", torus_side(3, size));
  }
  workload.scene.set("formations.shape.weight", 1e-3);
  workload.prepare = [](World& world) { world.step(); };
  return workload;
}

/// Each step deals all spots anew, since the boids belong to the formation of the greater weight.
void swap_formations(World& world) {
  const bool is_odd = world.steps() % 2 == 1;
  world.set("formations.other.weight", is_odd ? 2e-3 : 0);
}

Workload matching(const WorkloadSize& size) {
  Workload workload = weak_formation<false>(size);
  workload.scene.set_mesh("formations.other",
                          std::array{0.F, 0.F, 0.F, 0.F, 1.F, 0.F, 1.F, 0.F, 1.F},
                          std::array{0U, 1U, 2U});
  workload.scene.set("formations.other.weight", 0);
  workload.edit = swap_formations;
  return workload;
}

Workload cued(const WorkloadSize& size) {
  Workload workload = uniform<3>(size);
  workload.scene.set("cues.slow.over", 1e6);
  workload.scene.set("cues.slow.set.species.boid.cohesion.weight", 0);
  workload.scene.set("cues.slow.set.world.camera.zoom", 2);
  return workload;
}

/// `uniform-3d` with one more key of its species.
Workload with_key(const WorkloadSize& size, const std::string& key, double value) {
  Workload workload = uniform<3>(size);
  workload.scene.set("species.boid." + key, value);
  return workload;
}

Workload reacting(const WorkloadSize& size) {
  Workload workload = uniform<3>(size);
  workload.scene.set("species.boid.reaction.interval", 6 * workload.scene.get("world.dt").number());
  workload.prepare = [](World& world) { world.step(); };
  return workload;
}

Workload inertial(const WorkloadSize& size) { return with_key(size, "turning.inertia", 0.1); }
Workload bordered(const WorkloadSize& size) { return with_key(size, "cohesion.border", 2); }

Workload active(const WorkloadSize& size) {
  Workload workload = with_key(size, "cruise.weight", 1e-3);
  workload.scene.set("species.boid.noise.rotation", 1);
  return workload;
}

void vary_boids(World& world) {
  std::vector<Id> ids(world.count());
  std::iota(ids.begin(), ids.end(), 0);
  RandomStream draws(kSeed, 0);
  for (const char* key : {"cohesion.weight", "alignment.weight", "separation.weight", "speed.max",
                          "prefers.weight"}) {
    std::vector<float> values = world.trait(key);
    for (float& value : values) value *= static_cast<float>(0.8 + 0.4 * draws.uniform());
    world.set_trait(key, ids, values);
  }
}

template <int Dimensions>
Workload with_traits(const WorkloadSize& size) {
  Workload workload = uniform<Dimensions>(size);
  workload.scene.set("species.boid.prefers.direction", Value::List(Dimensions, 1));
  workload.scene.set("species.boid.prefers.weight", 0.1);
  workload.prepare = vary_boids;
  return workload;
}

}  // namespace

const std::vector<WorkloadKind>& workload_kinds() {
  static const std::vector<WorkloadKind> kinds{
      {"uniform-2d", "A uniform random start on a torus", uniform<2>},
      {"uniform-3d", "The same in 3D", uniform<3>},
      {"formed-2d", "uniform-2d after 1,500 steps, when flocks have formed", formed<2>},
      {"formed-3d", "The same in 3D", formed<3>},
      {"murmuration", "The built-in scene after 900 steps", murmuration},
      {"sparse", "100 flocks in open space 10,000 radii wide", sparse},
      {"colonies", "One species in 40 colonies, with an observer at one",
       [](const WorkloadSize& size) { return colonies(size, nullptr); }},
      {"coasting", "The same, with the others beyond lod.near",
       [](const WorkloadSize& size) { return colonies(size, "species.boid.lod.near"); }},
      {"sleeping", "The same, with the others beyond lod.far",
       [](const WorkloadSize& size) { return colonies(size, "species.boid.lod.far"); }},
      {"collapsed", "All within one radius, each following its 7 nearest", collapsed},
      {"core", "The same, with 90% in a core a twentieth as wide", core},
      {"pile", "collapsed, with all at one point", pile},
      {"nearest", "uniform-3d, each following its 7 nearest all round", nearest<360>},
      {"narrow", "The same within a view of 10 degrees", nearest<10>},
      {"hunt", "Half are bunched prey, and half hunt them within 4 radii", hunt<4>},
      {"far-hunt", "The same within 1,000 radii", hunt<1000>},
      {"places", "uniform-3d with 50 goals and 50 balls", places},
      {"moving", "The same, with each of them moved before every step", moving},
      {"turbulence", "uniform-3d with turbulence", turbulence},
      {"world", "Three species, a predator, turbulence, a goal, 50 solids and a mesh", world},
      {"pull-2d", "uniform-2d, with a pair rule's pull in place of the three rules",
       pair_rule<2, false>},
      {"pull-3d", "The same in 3D", pair_rule<3, false>},
      {"pairs-2d", "pull-2d, with an align as well", pair_rule<2, true>},
      {"pairs-3d", "The same in 3D", pair_rule<3, true>},
      {"traits-2d", "uniform-2d, with five traits for each boid", with_traits<2>},
      {"traits-3d", "The same in 3D", with_traits<3>},
      {"stream", "uniform-3d, in a stream too weak to move it", weak_stream},
      {"joining", "stream, which all boids join anew in every step", joining},
      {"formation", "uniform-3d, in a formation too weak to move it", weak_formation<false>},
      {"followers", "The same behind a leader", weak_formation<true>},
      {"matching", "formation, with all spots dealt anew in every step", matching},
      {"cue", "uniform-3d, while a cue eases a weight and the camera", cued},
      {"reaction", "uniform-3d, with a reaction interval of six steps", reacting},
      {"inertia", "uniform-3d, with turning inertia", inertial},
      {"active", "uniform-3d, with a heading that diffuses", active},
      {"border", "uniform-3d, with cohesion that grows at the border", bordered},
      {"level", "A wide, low box with nothing in it", level},
      {"terrain", "level, with hills for a floor", terrain},
      {"cave", "level, in a mesh of 50 triangles for each boid", cave},
      {"rocking", "The same, with the mesh turned before every step", rocking},
      {"clutter", "level, with 1,000 spheres, boxes and capsules", clutter},
      {"copies", "level, with 1,000 turned copies of one mesh", copies},
      {"maze", "level, with walls, and a goal that moves before every step", maze},
      {"route", "The same, with a route to the goal", route},
      {"states", "uniform-3d, with four states mixed at random",
       [](const WorkloadSize& size) { return in_four_states(uniform<3>(size)); }},
      {"trigger", "uniform-3d, with a trigger that looks for any boid within 20 radii",
       [](const WorkloadSize& size) { return with_wide_trigger(uniform<3>(size)); }},
      {"walkers", "terrain, on foot",
       [](const WorkloadSize& size) { return on_foot(terrain(size)); }},
      {"mesh-walkers", "walkers, with the same hills as a mesh", mesh_walkers},
      {"colliding", "walkers, with bodies that collide",
       [](const WorkloadSize& size) { return with_collisions(on_foot(terrain(size))); }},
      {"foot-maze", "maze, on foot", [](const WorkloadSize& size) { return on_foot(maze(size)); }},
      {"foot-route", "route, on foot",
       [](const WorkloadSize& size) { return on_foot(route(size)); }},
      {"perched", "uniform-3d, with all on perches",
       [](const WorkloadSize& size) { return on_perches(uniform<3>(size)); }},
      {"churn", "uniform-3d, with 1% born and 1% dying in each step",
       [](const WorkloadSize& size) { return with_churn(uniform<3>(size), size); }}};
  return kinds;
}

}  // namespace volery::cli
