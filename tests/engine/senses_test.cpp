// The exact edges of vision, which the reference's random scenes can't reach.
#include "engine/support.hpp"

namespace volery {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

VOLERY_PLACED_SUITE(Senses);

TEST_P(Senses, TheRadiusIsExclusiveAndTheConeInclusive) {
  set("vision.radius", 5);
  place({0, 0}, {2, 0});
  place({3, 4});
  place({0, 1});
  place({-1, 1});
  set("vision.angle", 180);
  EXPECT_THAT(flockmates(), ElementsAre(2));
  set("vision.angle", 270);
  EXPECT_THAT(flockmates(), ElementsAre(2, 3));
}

TEST_P(Senses, ABoidAtRestSeesAllRound) {
  set("vision.angle", 10);
  place({0, 0});
  place({1, 0});
  place({-1, 0});
  EXPECT_THAT(flockmates(), ElementsAre(1, 2));
}

TEST_P(Senses, TiesForTheLastPlaceGoToTheLowerId) {
  scene.set("world.dt", 0.0625);
  set("vision.nearest", 2);
  set("cohesion.weight", 16);
  place({0, 0});
  for (const Vector at : {Vector{0, 2}, {2, 0}, {-2, 0}, {0, -2}, {1, 0}}) place(at);
  EXPECT_THAT(flockmates(), ElementsAre(1, 5));
  EXPECT_THAT(stepped().velocity, is_near(0.5, 1));
}

TEST_P(Senses, StrangersTakeNoPlaceAmongTheNearest) {
  add_species("b");
  set("vision.nearest", 1);
  place({0, 0});
  place({1, 0}, {}, 1);
  place({2, 0});
  place({3, 0});
  place({90, 0}, {}, 1);
  const Explanation account = start().explain(0);
  EXPECT_THAT(account.flockmates, ElementsAre(2));
  EXPECT_THAT(account.strangers, ElementsAre(1, 4));
}

TEST_P(Senses, TheNearestAreFoundHoweverFar) {
  set("vision.nearest", 1);
  place({-1e6, 0});
  for (int i = 0; i < 200; ++i) place({static_cast<float>(i), 0});
  EXPECT_THAT(flockmates(), ElementsAre(1));
}

TEST_P(Senses, ThousandsAtOnePointSeeTheLowestIdsAndScatter) {
  set("vision.nearest", 3);
  set("separation.weight", 0.01);
  for (int i = 0; i < 3000; ++i) place({5, 5});
  World world = start();
  EXPECT_THAT(world.explain(1).flockmates, ElementsAre(0, 2, 3));
  EXPECT_THAT(world.explain(2999).flockmates, ElementsAre(0, 1, 2));
  world.step();
  for (const Boid& boid : world.boids()) ASSERT_GT(length(vec(boid.velocity)), 0);
}

TEST_P(Senses, ARayReturnsTheFirstBodiesThatItEnters) {
  set("vision.radius", 10);
  set("vision.rays", 1);
  set("body.radius", 0.5);
  place({0, 0}, {1, 0});
  place({6, 0});
  place({4, 0.4F});
  place({2, 0});
  place({3, 0.6F});
  EXPECT_THAT(flockmates(), ElementsAre(2, 3));
  place({-0.3F, 0});  // behind, but it holds the ray's origin
  EXPECT_THAT(flockmates(), ElementsAre(3, 5));
}

TEST_P(Senses, ASolidStopsRays) {
  set("vision.radius", 10);
  set("vision.rays", 1);
  place({0, 0}, {1, 0});
  place({6, 0});
  EXPECT_THAT(flockmates(), ElementsAre(1));
  scene.set("obstacles.rock.at", point(3, 0));
  scene.set("obstacles.rock.radius", 1);
  EXPECT_THAT(flockmates(), IsEmpty());
  EXPECT_THAT(start().explain(0).rays, ElementsAre(is_near(2, 0, 0, 1e-3F)));
}

TEST_P(Senses, FlocksFarApartStillFindTheirOwn) {
  scene.set("world.dt", 0.0625);
  set("vision.radius", 1.5);
  set("cohesion.weight", 16);
  for (int pair = 0; pair < 3000; ++pair) {
    const int row = pair / 60;
    const auto x = static_cast<float>(pair % 60 * 1024 - 30000);
    const auto y = static_cast<float>(row * 4096);
    place({x, y, x - y});
    place({x, y - 1, x - y});
  }
  World world = start();
  world.step();
  for (const Boid& boid : world.boids())
    ASSERT_THAT(boid.velocity, ElementsAre(0, boid.id % 2 ? 1 : -1, 0)) << boid.id;
}

}  // namespace
}  // namespace volery
