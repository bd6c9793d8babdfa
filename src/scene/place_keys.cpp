// The keys of goals and obstacles.
#include "scene/model.hpp"
#include "scene/row.hpp"
#include "scene/scales.hpp"

namespace volery {
namespace {

Value half_top_speed(const Lookup& goal) { return top_speed(goal) / 2; }

bool has_path(const Lookup& goal) { return !goal.get("path").list().empty(); }

bool has_route(const Lookup& goal) { return goal.get("route").flag(); }

/// Found by halving, since the C library's roots differ between platforms.
Value route_resolution(const Lookup& goal) {
  const double most = goal.dimensions() == 2 ? 1 << 16 : 1 << 17;
  double fine = 0, coarse = largest(goal.world().vector("size"));
  for (int i = 0; i < 30; ++i) {
    const double side = (fine + coarse) / 2;
    (route_cells(goal, side) > most ? fine : coarse) = side;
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

Value place(const Lookup& obstacle) {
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
Value unturned(const Lookup& item) { return item.dimensions() == 2 ? 0.0 : zero_vector(item); }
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
      Row("goals.*.at", kVector, "Where the goal is.")
          .in(kLength, kAnySign)
          .is(box_center, "the box's center")
          .only({[](const Lookup& goal) { return !has_path(goal); }, "a goal with no path"}),
      Row("goals.*.path", kPoints, "The corners of a path that the goal travels.")
          .in(kLength, kAnySign),
      Row("goals.*.loop", kFlag, "Whether it goes on from the last corner to the first, or stops.")
          .is(true)
          .only({has_path, "a path"}),
      Row("goals.*.speed", kNumber, "How fast it travels the path.")
          .in(kSpeed, kFromZero)
          .is(half_top_speed, "half the highest speed.max")
          .usual(0, 30)
          .only({has_path, "a path"}),
      Row("goals.*.weight", kNumber, "The pull toward the goal. A negative weight repels.")
          .in(kAcceleration, kAnySign)
          .is(half_top_speed, "0.5/s × the highest speed.max")
          .usual(-30, 30)
          .main(),
      Row("goals.*.radius", kNumber, "How far the pull reaches.")
          .in(kLength, kFromZeroOrInf)
          .is(kUnlimited)
          .usual(0, 100),
      Row("goals.*.arrive", kNumber, "Within this distance boids slow down and stay. 0 is off.")
          .in(kLength, kFromZero)
          .is(0.0)
          .usual(0, 30),
      Row("goals.*.route", kFlag, "Makes the pull follow the shortest way around solids.")
          .is(false),
      Row("goals.*.resolution", kNumber,
          "The side of a route's cells. It finds any opening that is this much wider than the "
          "body.")
          .in(kLength, kPositive)
          .is(route_resolution, "what cuts the box into 131,072 cells, or 65,536 in 2D")
          .usual(0.25, 5)
          .only({has_route, "a route"}),
      Row("goals.*.species", kSpeciesNames, "Whom it pulls.").is(every_species, "all"),
      Row("goals.*.states", kNames, "It pulls only boids in these states.").is(every_state, "all"),
  };
}

std::vector<Parameter> obstacle_keys() {
  using enum KeyType;
  using enum ShapeKind;
  return {
      Row("obstacles.*.shape", kWord, "All are solid but the point, which only repels.")
          .of({"sphere", "box", "capsule", "plane", "mesh", "terrain", "point", "cylinder", "hull"})
          .is(shape, "the shape that file, to, points, size, normal or weight implies, else sphere")
          .main(),
      Row("obstacles.*.at", kVector,
          "The center, an end of a capsule or cylinder, a point of a plane, the origin of a mesh "
          "or hull, or a terrain's lower corner.")
          .invalidates(Invalidates::kPosition)
          .in(kLength, kAnySign)
          .is(place,
              "the box's center; mesh or hull: 0; terrain, or plane with no normal: the box's "
              "floor")
          .main(),
      Row("obstacles.*.to", kVector, "The other end of a capsule or cylinder.")
          .invalidates(Invalidates::kRotation)
          .in(kLength, kAnySign)
          .is(other_end, "two radii above at")
          .only({is_any<kCapsule, kCylinder>, "a capsule or cylinder"}),
      Row("obstacles.*.points", kPoints, "The points that a convex hull wraps.")
          .in(kLength, kAnySign)
          .only({is_any<kHull>, "a hull"}),
      Row("obstacles.*.radius", kNumber, "The radius, or how far a point repels.")
          .in(kLength, kPositive)
          .is(radius, "a tenth of the box's shortest side")
          .usual(0.1, 50)
          .main()
          .only({is_any<kSphere, kCapsule, kCylinder, kPoint>,
                 "a sphere, capsule, cylinder or point"}),
      Row("obstacles.*.size", kVector,
          "The whole sides. A terrain's y spans its lowest to its highest sample.")
          .in(kLength, kPositive)
          .is(obstacle_size,
              "a fifth of the box's shortest side; terrain: the floor, a quarter as high as the "
              "box")
          .usual(0.1, 100)
          .only({is_any<kBox, kTerrain>, "a box or terrain"}),
      Row("obstacles.*.rotation", kNumberOrVector,
          "In 2D one angle, about z. In 3D three: about the world's x, then y, then z.")
          .invalidates(Invalidates::kRotation)
          .in("degrees", kAnySign)
          .is(unturned, "0")
          .usual(-180, 180)
          .only({is_any<kBox, kMesh, kHull>, "a box, mesh or hull"}),
      Row("obstacles.*.normal", kVector, "Points to a plane's free side.")
          .invalidates(Invalidates::kRotation)
          .is(up, "up")
          .usual(-1, 1)
          .only({is_any<kPlane>, "a plane"}),
      Row("obstacles.*.file", kFile,
          "A mesh (.obj, .glb, .gltf, .stl or .ply), or a terrain's heights (.png, .asc, .r16 or "
          ".raw).")
          .is("")
          .only({is_any<kMesh, kTerrain>, "a mesh or terrain"}),
      Row("obstacles.*.scale", kNumberOrVector,
          "Stretches a mesh or hull, before its rotation. A negative scale mirrors it.")
          .in("", kAnySign)
          .is(1.0)
          .usual(0.1, 20)
          .only({is_any<kMesh, kHull>, "a mesh or hull"}),
      Row("obstacles.*.inside", kFlag, "Makes a closed shape a tank that boids live inside.")
          .is(false)
          .only({is_any<kSphere, kBox, kCapsule, kCylinder, kMesh, kHull>,
                 "a solid but a plane or terrain"}),
      Row("obstacles.*.velocity", kVector, "How it moves by itself, from at.")
          .in(kSpeed, kAnySign)
          .is(zero_vector, "0")
          .usual(-30, 30)
          .only({is_solid, "a solid"}),
      Row("obstacles.*.spin", kNumberOrVector,
          "How it turns by itself, about at. In 2D one rate, and in 3D one about each of the "
          "world's axes.")
          .in("degrees/s", kAnySign)
          .is(unturned, "0")
          .usual(-360, 360)
          .only({is_any<kSphere, kBox, kCapsule, kCylinder, kPlane, kMesh, kHull>,
                 "a solid but a terrain"}),
      Row("obstacles.*.species", kSpeciesNames, "Whom it stops, or as a point repels.")
          .is(every_species, "all"),
      Row("obstacles.*.states", kNames, "It is there only for boids in these states.")
          .is(every_state, "all"),
      Row("obstacles.*.weight", kNumber, "The push away from a point.")
          .in(kAcceleration, kAnySign)
          .is(point_weight, "4/s × the highest speed.max")
          .usual(0, 100)
          .only({is_any<kPoint>, "a point"}),
  };
}

}  // namespace volery
