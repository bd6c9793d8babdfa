// Closed bodies of one mesh that touch or overlap, as snapped walls do.
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "solid/scenes.hpp"
#include "support/errors.hpp"

namespace volery {
namespace {

using judge::cube;
using judge::Face;
using Faces = std::vector<Face>;

Faces operator+(Faces some, const Faces& more) {
  some.insert(some.end(), more.begin(), more.end());
  return some;
}

World world_with(const Faces& faces, int dimensions) {
  Scene scene = loners(dimensions, "count = 0");
  scene.set("obstacles.rock.file", "data:model/obj," + judge::to_obj(faces));
  return World(scene);
}

bool is_solid_at(World& world, Vector point) {
  return error_of([&] { world.add(std::array{Boid{.position = point}}); }) != "no error";
}

TEST(Hollow, AMeshIsThinWallsAlwaysOrIfItFacesInward) {
  const Faces crate = cube({-4, -4, -4}, {4, 4, 4}), room = cube({4, -4, -4}, {-4, 4, 4});
  for (const int dimensions : {2, 3}) {
    for (const std::string hollow : {"never", "always", "by_winding"}) {
      for (const bool is_room : {false, true}) {
        World world = world_with(is_room ? room : crate, dimensions);
        world.set("obstacles.rock.hollow", hollow);
        EXPECT_EQ(is_solid_at(world, {1, 1, 0}),
                  hollow == "never" || (hollow == "by_winding" && !is_room));
        EXPECT_NEAR(world.cast({9, 1, 0}, {0, 1, 0}).value().distance, 5, 1e-3);
      }
    }
  }
}

TEST(Overlaps, AreSolidWhateverTheBodiesShare) {
  const Faces first = cube({0, 0, -4}, {12, 8, 4});
  const std::vector<std::pair<std::string, Faces>> seconds{
      {"a corner", cube({0, 0, -4}, {6, 14, 2})},
      {"an edge", cube({0, 0, -4}, {6, 14, 4})},
      {"a face", cube({0, 0, -4}, {6, 8, 4})},
      {"everything", first},
      {"an edge, inside out", cube({6, 0, -4}, {0, 14, 4})}};
  for (const auto& [shared, second] : seconds) {
    for (const int dimensions : {2, 3}) {
      World world = world_with(first + second, dimensions);
      EXPECT_TRUE(is_solid_at(world, {3, 3, 1})) << shared;
      EXPECT_TRUE(is_solid_at(world, {9, 3, 1})) << shared;
      EXPECT_FALSE(is_solid_at(world, {9, 11, 1})) << shared;
      EXPECT_FALSE(is_solid_at(world, {-3, 3, 1})) << shared;
    }
  }
}

TEST(Overlaps, OfBodiesThatShareAnEdgeAreSolidInAnyOrderOfTheFaces) {
  Faces faces = cube({0, 0, -4}, {12, 8, 4}) + cube({0, 0, -4}, {6, 14, 4});
  std::shuffle(faces.begin(), faces.end(), std::mt19937(1));
  World world = world_with(faces, 3);
  EXPECT_TRUE(is_solid_at(world, {3, 3, 1}));
  EXPECT_FALSE(is_solid_at(world, {9, 11, 1}));
}

TEST(Overlaps, ASheetThatIsWeldedToABodyLeavesItClosed) {
  const Faces flap{{{{0, 0, -4}, {0, 0, 4}, {-9, 0, 0}}}};
  World world = world_with(flap + cube({0, 0, -4}, {12, 8, 4}), 3);
  EXPECT_TRUE(is_solid_at(world, {3, 3, 1}));
  EXPECT_FALSE(is_solid_at(world, {-3, 3, 1}));
}

TEST(Overlaps, OfFlatAreasAreSolidToo) {
  const Faces faces{{{{0, 0, 0}, {10, 0, 0}, {10, 10, 0}}}, {{{0, 0, 0}, {10, 0, 0}, {0, 10, 0}}}};
  World world = world_with(faces, 2);
  EXPECT_TRUE(is_solid_at(world, {5, 2}));
  EXPECT_TRUE(is_solid_at(world, {1, 5}));
  EXPECT_FALSE(is_solid_at(world, {5, 8}));
}

}  // namespace
}  // namespace volery
