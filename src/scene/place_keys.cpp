// The keys of goals and obstacles.
#include "scene/model.hpp"
#include "scene/row.hpp"
#include "scene/scales.hpp"

namespace volery {
namespace {

Value goal_speed(const Lookup& goal) { return top_speed(goal) * (is_stream(goal) ? 0.75 : 0.5); }

Value goal_weight(const Lookup& goal) {
  return top_speed(goal) * (is_stream(goal) ? 2 * goal.number("rate") : 0.5);
}

constexpr Condition kNoStream{[](const Lookup& goal) { return !is_stream(goal); },
                              "a goal with no width"};

bool has_path(const Lookup& goal) { return !goal.get("path").list().empty(); }

bool has_route(const Lookup& goal) { return goal.get("route").flag() && !is_stream(goal); }

/// Finds the smallest cell size that keeps the grid within its cell budget. It bisects, because the
/// C library's cube root differs between platforms.
Value route_resolution(const Lookup& goal) {
  const double max_cells = goal.dimensions() == 2 ? 1 << 16 : 1 << 17;
  double fine = 0, coarse = largest(goal.world().vector("size"));
  for (int i = 0; i < 30; ++i) {
    const double side = (fine + coarse) / 2;
    (route_cells(goal, side) > max_cells ? fine : coarse) = side;
  }
  return coarse;
}

Value shape(const Lookup& obstacle) {
  if (obstacle.given("file")) return obstacle.item().asset.heights ? "terrain" : "mesh";
  if (obstacle.given("to")) return "capsule";
  if (obstacle.given("points") && !obstacle.get("points").list().empty()) return "hull";
  if (obstacle.given("size")) return "box";
  if (obstacle.given("normal")) return "plane";
  return obstacle.given("weight") ? "point" : "sphere";
}

Value default_position(const Lookup& obstacle) {
  const Box3d box = world_box(obstacle);
  if (obstacle.is("shape", "mesh") || obstacle.is("shape", "hull")) return zero_vector(obstacle);
  if (obstacle.is("shape", "terrain")) return obstacle.value_of(box.low);
  Vec3d center = box.center();
  if (obstacle.is("shape", "plane") && !obstacle.given("normal")) center[1] = box.low[1];
  return obstacle.value_of(center);
}

Value other_end(const Lookup& capsule) {
  return capsule.value_of(capsule.vector("at") + Vec3d(0, 2 * capsule.number("radius"), 0));
}

Value obstacle_size(const Lookup& obstacle) {
  return obstacle.value_of(obstacle.is("shape", "terrain")
                               ? obstacle.world().vector("size") * Vec3d(1, 0.25, 1)
                               : Vec3d::splat(shortest_side(obstacle) / 5));
}

Value radius(const Lookup& obstacle) { return shortest_side(obstacle) / 10; }
Value up(const Lookup& plane) { return plane.value_of({0, 1, 0}); }
Value point_weight(const Lookup& point) { return 4 * top_speed(point); }

template <ShapeKind... kShapes>
bool is_any(const Lookup& obstacle) {
  const auto given = obstacle.shape();
  return ((given == kShapes) || ...);
}

bool is_solid(const Lookup& obstacle) { return obstacle.shape() != ShapeKind::kPoint; }

}  // namespace

std::vector<Parameter> goal_keys() {
  using enum KeyType;
  return {
      Row("goals.*.at", kVector, "The position of the goal.")
          .in(kLength, kAnySign)
          .is(box_center, "the box's center")
          .only({[](const Lookup& goal) { return !has_path(goal); }, "a goal with no path"}),
      Row("goals.*.path", kPoints, "The waypoints of a path along which the goal moves.")
          .in(kLength, kAnySign),
      Row("goals.*.loop", kFlag,
          "Whether the goal continues from the last waypoint to the first. Otherwise it stops.")
          .is(true)
          .only({has_path, "a path"}),
      Row("goals.*.width", kNumber,
          "Above 0, the goal is a stream: boids fly along the smoothed path, in a tube this wide.")
          .in(kLength, kFromZero)
          .is(0.0)
          .usual(0, 30)
          .only({has_path, "a path"}),
      Row("goals.*.rate", kNumber, "How quickly a boid takes on the stream's velocity.")
          .in("1/s", kPositive)
          .is(4.0)
          .usual(0.5, 12)
          .only({is_stream, "a width"}),
      Row("goals.*.speed", kNumber,
          "The speed at which the goal, or its stream, moves along its path.")
          .in(kSpeed, kFromZero)
          .is(goal_speed, "half the highest speed.max, or three quarters for a stream")
          .usual(0, 30)
          .only({has_path, "a path"}),
      Row("goals.*.weight", kNumber,
          "The pull toward the goal. A negative weight repels. For a stream it is the greatest "
          "acceleration.")
          .in(kAcceleration, kAnySign)
          .is(goal_weight, "0.5/s × the highest speed.max, or 2 × rate × that for a stream")
          .usual(-30, 30)
          .main(),
      Row("goals.*.radius", kNumber, "The goal pulls only boids within this distance.")
          .in(kLength, kFromZeroOrInf)
          .is(kUnlimited)
          .usual(0, 100)
          .only(kNoStream),
      Row("goals.*.inner_radius", kNumber,
          "The goal pulls only boids beyond this distance, which gives them a home range.")
          .in(kLength, kFromZero)
          .is(0.0)
          .usual(0, 100)
          .only({[](const Lookup& goal) { return goal.number("arrive") == 0 && !is_stream(goal); },
                 "a goal with no arrive and no width"}),
      Row("goals.*.arrive", kNumber,
          "Within this distance, boids slow down and stay at the goal. 0 disables arrival.")
          .in(kLength, kFromZero)
          .is(0.0)
          .usual(0, 30)
          .only(kNoStream),
      Row("goals.*.route", kFlag,
          "Enables pathfinding: the pull follows the shortest path around solid obstacles.")
          .is(false)
          .only(kNoStream),
      Row("goals.*.resolution", kNumber,
          "The cell size for pathfinding. In 2D and for walkers, it is the size of the finest "
          "cells, which by default follows body.radius.")
          .in(kLength, kPositive)
          .is(route_resolution,
              "for fliers in 3D, the size that divides the box into 131,072 cells")
          .usual(0.25, 5)
          .only({has_route, "a route"}),
      Row("goals.*.species", kSpeciesNames, "The species that the goal pulls.")
          .is(every_species, "all"),
      Row("goals.*.states", kNames, "The goal pulls only boids in these states.")
          .is(every_state, "all"),
  };
}

std::vector<Parameter> shape_keys() {
  using enum KeyType;
  using enum ShapeKind;
  return {
      Row("obstacles.*.shape", kWord,
          "The collision shape. All shapes are solid except point, which only repels.")
          .of({"sphere", "box", "capsule", "plane", "mesh", "terrain", "point", "cylinder", "hull"})
          .is(shape, "the shape that file, to, points, size, normal or weight implies, else sphere")
          .main(),
      Row("obstacles.*.at", kVector,
          "The center, an end of a capsule or cylinder, a point of a plane, the origin of a mesh "
          "or hull, or a terrain's lower corner.")
          .invalidates(Invalidates::kPosition)
          .in(kLength, kAnySign)
          .is(default_position,
              "the box's center; mesh or hull: 0; terrain, or plane with no normal: the box's "
              "floor")
          .main(),
      Row("obstacles.*.to", kVector, "The other end of a capsule or cylinder.")
          .invalidates(Invalidates::kRotation)
          .in(kLength, kAnySign)
          .is(other_end, "two radii above at")
          .only({is_any<kCapsule, kCylinder>, "a capsule or cylinder"}),
      Row("obstacles.*.points", kPoints, "The points from which the convex hull is built.")
          .in(kLength, kAnySign)
          .only({is_any<kHull>, "a hull"}),
      Row("obstacles.*.radius", kNumber,
          "The radius of the shape. For a point, it is the range of the repulsion.")
          .in(kLength, kPositive)
          .is(radius, "a tenth of the box's shortest side")
          .usual(0.1, 50)
          .main()
          .only({is_any<kSphere, kCapsule, kCylinder, kPoint>,
                 "a sphere, capsule, cylinder or point"}),
      Row("obstacles.*.size", kVector,
          "The full extents, not half extents. For a terrain, y is the height from its lowest to "
          "its highest sample.")
          .in(kLength, kPositive)
          .is(obstacle_size,
              "a fifth of the box's shortest side; terrain: the floor, a quarter as high as the "
              "box")
          .usual(0.1, 100)
          .only({is_any<kBox, kTerrain>, "a box or terrain"}),
      Row("obstacles.*.rotation", kNumberOrVector,
          "Euler angles about the world's x, then y, then z axis. In 2D it is one angle, about z.")
          .invalidates(Invalidates::kRotation)
          .in("degrees", kAnySign)
          .is(zero_rotation, "0")
          .usual(-180, 180)
          .only({is_any<kBox, kMesh, kHull>, "a box, mesh or hull"}),
      Row("obstacles.*.normal", kVector,
          "The plane's normal, which points away from its solid side.")
          .invalidates(Invalidates::kRotation)
          .is(up, "up")
          .usual(-1, 1)
          .only({is_any<kPlane>, "a plane"}),
      Row("obstacles.*.file", kFile,
          "A mesh (.obj, .glb, .gltf, .stl or .ply), or a terrain's heightmap (.png, .asc, .r16 or "
          ".raw).")
          .is("")
          .only({is_any<kMesh, kTerrain>, "a mesh or terrain"}),
      Row("obstacles.*.scale", kNumberOrVector,
          "The scale of a mesh or hull, applied before its rotation. A negative scale mirrors it.")
          .in("", kAnySign)
          .is(1.0)
          .usual(0.1, 20)
          .only({is_any<kMesh, kHull>, "a mesh or hull"}),
      Row("obstacles.*.inside", kFlag,
          "Turns a closed shape into a tank: a container that keeps boids in instead of out.")
          .is(false)
          .only({is_any<kSphere, kBox, kCapsule, kCylinder, kMesh, kHull>,
                 "a solid but a plane or terrain"}),
      Row("obstacles.*.hollow", kWord,
          "Makes a mesh thin walls, with room both inside and outside. With by_winding it is so if "
          "one of its closed parts faces inward, as a room does.")
          .of({"never", "always", "by_winding"})
          .is("never")
          .only({is_any<kMesh>, "a mesh"}),
      Row("obstacles.*.flip_diagonal", kFlag,
          "Splits a terrain's cells from their corner with the least x and the greatest z, as "
          "Godot does.")
          .is(false)
          .only({is_any<kTerrain>, "a terrain"}),
  };
}

std::vector<Parameter> obstacle_keys() {
  using enum KeyType;
  using enum ShapeKind;
  return {
      Row("obstacles.*.velocity", kVector,
          "The obstacle's constant linear velocity. It starts at the position at.")
          .in(kSpeed, kAnySign)
          .is(zero_vector, "0")
          .usual(-30, 30)
          .only({is_solid, "a solid"}),
      Row("obstacles.*.spin", kNumberOrVector,
          "The obstacle's constant angular velocity around the position at: one rate in 2D, or one "
          "per world axis in 3D.")
          .in("degrees/s", kAnySign)
          .is(zero_rotation, "0")
          .usual(-360, 360)
          .only({is_any<kSphere, kBox, kCapsule, kCylinder, kPlane, kMesh, kHull>,
                 "a solid but a terrain"}),
      Row("obstacles.*.species", kSpeciesNames,
          "The species that collide with the obstacle, or that a point repels.")
          .is(every_species, "all"),
      Row("obstacles.*.states", kNames, "The obstacle affects only boids in these states.")
          .is(every_state, "all"),
      Row("obstacles.*.weight", kNumber, "The push away from a point.")
          .in(kAcceleration, kAnySign)
          .is(point_weight, "4/s × the highest speed.max")
          .usual(0, 100)
          .only({is_any<kPoint>, "a point"}),
  };
}

}  // namespace volery
