// Kinds of fault that flocking programs have had. Tunneling is among the solids' tests.
#include <cmath>
#include <numbers>

#include "engine/support.hpp"
#include "record/poses.hpp"
#include "support/errors.hpp"

namespace volery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

VOLERY_PLACED_SUITE(KnownFault);

TEST_P(KnownFault, BoidsAtOnePointSeeEachOtherAndPart) {
  set("vision.radius", 1);
  set("separation.weight", 1);
  place({2, 3});
  place({2, 3});
  EXPECT_THAT(flockmates(), ElementsAre(1));
  EXPECT_NEAR(length(vec(share("separation"))), 1 / 0.004, 1e-2);  // ε/ε², with ε = 0.4/100
  World world = start();
  world.step();
  EXPECT_GT(length(vec(world.boid(0).position) - vec(world.boid(1).position)), 0.01);
  EXPECT_EQ(vec(world.boid(0).velocity), -vec(world.boid(1).velocity));
}

TEST_P(KnownFault, OffsetsWrapAtTheSeam) {
  set_torus(10);
  set("vision.radius", 2);
  set("cohesion.weight", 1);
  place({9.5, 5});
  place({0.5, 5});
  EXPECT_THAT(share("cohesion"), is_near(1, 0));
}

TEST_P(KnownFault, OffsetsDoNotWrapInMidBox) {
  set_torus(20);
  set("vision.radius", 2);
  set("cohesion.weight", 1);
  place({10.5, 3});
  place({9.5, 3});
  EXPECT_THAT(share("cohesion"), is_near(-1, 0));
}

TEST_P(KnownFault, ASmallTorusCountsEachBoidOnce) {
  set_torus(6);
  scene.set("world.dt", 0.125);
  set("separation.falloff", "proportional");
  set("separation.weight", 4);
  place({1, 1});
  place({3, 1});
  for (const double radius : {2.5, 5.0, 100.0}) {
    set("vision.radius", radius);
    set("separation.radius", radius);
    EXPECT_THAT(flockmates(), ElementsAre(1));
    EXPECT_THAT(stepped().velocity, is_near(-1, 0));
  }
}

TEST_P(KnownFault, AFarSightedSpeciesSeesPastTheOthersCells) {
  add_species("b");
  set("vision.radius", 3);
  set("flocks_with", "b");
  scene.set("species.b.vision.radius", 1);
  place({0.5, 0});
  place({3, 0}, {}, 1);
  place({3.75, 0}, {}, 1);
  EXPECT_THAT(flockmates(), ElementsAre(1));
}

TEST_P(KnownFault, CohesionIsTheSameWhereverThePairIs) {
  set("vision.radius", 5);
  set("cohesion.weight", 1);
  for (const float at : {40.F, -700.F, 0.F}) {
    boids.clear();
    place({at, at});
    place({at - 2, at});
    EXPECT_THAT(share("cohesion"), is_near(-2, 0));
  }
}

TEST_P(KnownFault, LoneBoidsFlyOn) {
  set("vision.radius", 5);
  set("cohesion.weight", 1);
  set("alignment.weight", 1);
  place({30, 40}, {1, 2});
  place({-60, 5});
  for (const char* steering : {"force", "unit", "reynolds"}) {
    set("steering", steering);
    EXPECT_THAT(stepped().velocity, ElementsAre(1, 2, 0));
  }
}

TEST_P(KnownFault, EveryBoidReadsTheOldState) {
  scene.set("world.dt", 1);
  set("vision.radius", 2);
  set("alignment.weight", 0.25);
  place({0, 0}, {1, 0});
  place({1, 0}, {0, 1});
  for (int order = 0; order < 2; ++order) {
    World world = start();
    world.step();
    EXPECT_THAT(world.boid(boids[0].id).velocity, ElementsAre(0.75, 0.25, 0));
    EXPECT_THAT(world.boid(boids[1].id).velocity, ElementsAre(0.25, 0.75, 0));
    std::swap(boids[0].id, boids[1].id);
  }
}

TEST_P(KnownFault, MeansAreDividedByTheFlockmates) {
  set("vision.radius", 5);
  set("separation.radius", 2);
  set("alignment.weight", 1);
  place({0, 0});
  place({1, 0}, {2, 0});
  place({0, 3}, {0, 4});
  EXPECT_THAT(share("alignment"), is_near(1, 2));
}

TEST_P(KnownFault, SpeedDoesNotDependOnTheFrameRate) {
  scene.set("world.dt", 0.02);
  place({0, 0}, {3, 0});
  for (const int frames : {30, 144}) {
    World world = start();
    for (int frame = 0; frame < frames; ++frame) world.advance(1.0 / frames);
    EXPECT_EQ(world.steps(), 50);
    EXPECT_NEAR(world.boid(0).position[0], 3, 1e-4);
  }
}

TEST_P(KnownFault, TheViewAngleIsTakenFromTheHeading) {
  set("vision.radius", 2);
  set("vision.angle", 120);
  place({0, 0}, {-1, 0});
  place({-1, 0.5});
  place({1, 0});
  EXPECT_THAT(flockmates(), ElementsAre(1));
}

TEST_P(KnownFault, ASeparationRadiusOfZeroIsNoSeparation) {
  set("separation.radius", 0);
  set("separation.weight", 5);
  place({1, 1});
  place({1, 1});
  place({1.01F, 1});
  EXPECT_THAT(stepped().velocity, ElementsAre(0, 0, 0));
}

TEST_P(KnownFault, FleeingDoesNotJitterBetweenTwoThreats) {
  add_species("b");
  set("flees.b.weight", 1);
  set("flees.b.radius", 5);
  place({0, 0}, {0, 1});
  place({1, 2}, {}, 1);
  place({-1, 2}, {}, 1);
  for (const float x : {0.001F, -0.001F}) {
    boids[0].position[0] = x;
    EXPECT_THAT(share("flees.b"), is_near(0, -1, 0, 1e-3F));
  }
}

TEST_P(KnownFault, TheBodyDoesNotFlipFlyingStraightUp) {
  place({0, 0}, {0.01F, 1, 0});
  World world = start();
  Quaternion last = poses_of(world)[0].rotation;
  double degrees = 0;
  for (const float x : {0.F, -0.01F}) {
    world.update(std::array{Boid{0, 0, {}, {x, 1, 0}}});
    world.step();
    const Quaternion now = poses_of(world)[0].rotation;
    double apart = 0;
    double together = 0;
    for (int i = 0; i < 4; ++i) {
      apart += std::pow(now[i] - last[i], 2);
      together += std::pow(now[i] + last[i], 2);
    }
    degrees += 4 * std::asin(std::sqrt(std::min(apart, together)) / 2) * 180 / std::numbers::pi;
    last = now;
  }
  EXPECT_NEAR(degrees, 1.146, 0.01);
}

TEST_P(KnownFault, ARemovedBoidIsGoneFromTheIndex) {
  set("vision.radius", 5);
  for (const float x : {0.F, 1.F, 2.F}) place({x, 0});
  World world = start();
  EXPECT_THAT(world.explain(0).flockmates, ElementsAre(1, 2));
  world.remove(std::array<Id, 1>{1});
  EXPECT_THAT(world.explain(0).flockmates, ElementsAre(2));
  EXPECT_THAT(error_of([&] { world.boid(1); }), HasSubstr("no boid has the id 1"));
}

}  // namespace
}  // namespace volery
