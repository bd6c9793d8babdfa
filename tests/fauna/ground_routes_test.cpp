// Routes on the ground and in 2D.
#include <set>

#include "fauna/level.hpp"
#include "support/dice.hpp"
#include "volery/debug.hpp"

namespace volery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A fence 1.2 high across x = 20, with a gate from `z` on.
std::vector<Box3d> fence_with_gate(double z, double width, double end = 21) {
  return {{{20, -1, -1}, {20.1, 1.2, z}}, {{20, -1, z + width}, {20.1, 1.2, end}}};
}

TEST(GroundRoutes, FindAGateJustWiderThanTheBodyWhereverItIsAndNoNarrowerOne) {
  Dice dice(1);
  for (int round = 0; round < 12; ++round) {
    const double z = dice.between(1, 18);
    for (const double width : {0.76, 0.9}) {
      Scene scene = yard();
      scene.set("species.a.count", 3);
      add_boxes(scene, fence_with_gate(z, width), static_cast<Made>(round % 3));
      add_goal(scene, {35, 0, 10}, true);
      World world(scene);
      EXPECT_EQ(world.warnings().empty(), width > 0.8) << z;
      run_for(world, 30);
      EXPECT_EQ(count_near(world, {35, 0.4, 10}), width > 0.8 ? 3 : 0) << z;
    }
  }
}

TEST(GroundRoutes, FindAGateInAWorldAKilometerWideAndStaySmall) {
  Scene scene = yard();
  scene.set("world.size", {1000, 100, 1000});
  add_boxes(scene, fence_with_gate(30, 3, 1001));
  add_goal(scene, {35, 0, 10}, true);
  World world(scene);
  run_for(world, 40);
  EXPECT_EQ(count_near(world, {35, 0.4, 10}), 20);
  EXPECT_LT(world.to_bytes().size(), 2'000'000);
}

TEST(GroundRoutes, LeadOverABridgeFromUnderIt) {
  for (const Made made : {Made::kOfBoxes, Made::kOfOneMesh}) {
    // The stairs face away from the walkers' way, and the deck leads back over their heads.
    std::vector<Box3d> boxes = stairs({24, 0, 1}, 12, 3, 31);
    boxes.push_back({{28, 1.84, 4}, {31, 2.04, 12}});
    boxes.push_back({{2, 1.84, 9}, {28, 2.04, 12}});
    Scene scene = yard();
    add_boxes(scene, boxes, made);
    add_goal(scene, {5, 2.4, 10.5}, true);
    World world(scene);
    run_for(world, 60);
    EXPECT_EQ(count_near(world, {5, 2.44, 10.5}, 5), 20);
  }
}

TEST(GroundRoutes, EachSpeciesGoesByItsOwnSizeStepAndGait) {
  Scene scene = yard(R"(
      [species.goat]
      count = 1
      gait = "walk"
      walk.step = 0.6
      body.radius = 0.4
      [species.hen]
      count = 1
      gait = "walk"
      body.radius = 0.15
      [species.lark]
      count = 1)");
  add_boxes(scene, {{{20, -1, -1}, {21, 0.5, 4}}, {{20, -1, 4.5}, {21, 0.5, 17}}});
  add_goal(scene, {35, 0.4, 10}, true);
  World world(scene);
  const auto heading = [&](std::uint32_t species) {
    return vec(debug::sample_route(world, "goals.end", species, {{{14, 1, 9}}})[0].direction);
  };
  EXPECT_GT(heading(0)[2], 0.6);
  EXPECT_NEAR(heading(1)[2], 0, 0.1);
  EXPECT_LT(heading(2)[2], -0.5);
  EXPECT_GT(heading(3)[0], 0.7);
}

TEST(GroundRoutes, AGoalInsideASolidLeadsToTheGroundBesideIt) {
  for (const char* player : {"{ at = [35, 0.4, 10], to = [35, 1.4, 10], radius = 0.4 }",
                             "{ at = [35, 0.5, 10], size = [3, 1, 3] }"}) {
    Scene scene = yard(std::string("[obstacles]\nplayer = ") + player);
    add_boxes(scene, fence_with_gate(2, 2));
    add_goal(scene, {35, 0.5, 10}, true);
    World world(scene);
    run_for(world, 30);
    EXPECT_EQ(count_near(world, {35, 0.4, 10}, 5), 20);
    EXPECT_THAT(world.warnings(), IsEmpty());
  }
}

TEST(GroundRoutes, AGoalAnywhereOnAPlayerLeadsToThePlayersOwnFloor) {
  for (const double floor : {0.0, 2.04}) {
    for (const double height : {0.0, 0.4, 0.9, 1.6, 2.2}) {
      Scene scene = yard();
      scene.set("species.a.count", 2);
      std::vector<Box3d> boxes = stairs({24, 0, 1}, 12, 3, 31);
      boxes.push_back({{28, 1.84, 4}, {34, 2.04, 13}});
      for (const Box3d& part : fence_with_gate(15, 2)) boxes.push_back(part);
      add_boxes(scene, boxes);
      const double x = floor > 0 ? 31 : 37;
      scene.set("obstacles.player.at", {x, floor + 0.4, 10});
      scene.set("obstacles.player.to", {x, floor + 1.4, 10});
      scene.set("obstacles.player.radius", 0.4);
      add_goal(scene, {x, floor + height, 10}, true);
      World world(scene);
      EXPECT_THAT(world.warnings(), IsEmpty());
      run_for(world, 40);
      EXPECT_EQ(count_near(world, {x, floor + 0.4, 10}, 3), 2) << floor << " " << height;
    }
  }
}

TEST(GroundRoutes, FlockmatesDontHoldWalkersInFrontOfADoorAtTheDefaultWeights) {
  for (const int count : {2, 3, 20}) {
    for (const bool collides : {false, true}) {
      Scene scene = yard("[goals.end]\nat = [34, 0, 15]\nroute = true\narrive = 4");
      scene.set("species.a.count", count);
      scene.set("species.a.vision.radius", 5);
      scene.set("species.a.body.collides", collides);
      add_boxes(scene, fence_with_gate(5, 1.1));
      World world(scene);
      run_for(world, 120);
      EXPECT_EQ(count_at(world, [](Vec3d p) { return p[0] > 21; }), count) << collides;
    }
  }
}

TEST(GroundRoutes, AWarningNamesWhatIsInTheWay) {
  for (const auto& [solid, goal_height, cause] :
       {std::tuple{"{ at = [20, 0, 10], size = [1, 2, 30] }", 0, "a wall or a stair"},
        {"{ points = [[15, 0, -1], [15, 0, 21], [20, 4, -1], [20, 4, 21], [25, 0, -1], [25, 0, "
         "21]] }",
         0, "steeper than walk.slope"},
        {"{ at = [5, 0, 10], size = [20, 0.7, 30] }", 0, "a drop"},
        {"{ at = [35, 3, 10], size = [6, 0.2, 6] }", 4, "a floor that they can't walk to"}}) {
    Scene scene = yard(std::string("[obstacles]\nit = ") + solid);
    add_goal(scene, Vec3d(35, goal_height, 10), true);
    EXPECT_THAT(World(scene).warnings(), ElementsAre(HasSubstr(cause)));
  }
}

TEST(GroundRoutes, FollowAGateThatOpensWithTheSameBitsAfterAnyCheckpoint) {
  Scene scene = yard("[obstacles.cart]\nat = [10, 0, 3]\nsize = [2, 2, 1]\nvelocity = [0.3, 0, 0]");
  std::vector<Box3d> boxes = fence_with_gate(16, 2);
  boxes.push_back({{20, -1, 16}, {20.1, 1.2, 18}});
  add_boxes(scene, boxes);
  add_goal(scene, {35, 0, 10}, true);
  World plain(scene, on(simd_targets().back())), resumed(scene, on("auto", 3));
  for (int step = 0; step < 80; ++step) {
    for (World* world : {&plain, &resumed}) {
      if (step == 10) world->erase("obstacles.box2");
      world->set("goals.end.at", {35, 0, 10 - 0.05 * step});
      world->step();
    }
    if (step % 3 == 0) resumed = World::from_bytes(resumed.to_bytes());
  }
  EXPECT_EQ(resumed.to_bytes(), plain.to_bytes());
  run_for(plain, 30);
  EXPECT_EQ(count_near(plain, {35, 0.4, 6}), 20);
}

TEST(GroundRoutes, TheLimitOnCellsCountsHeightOnlyForFliers) {
  Scene scene = yard();
  scene.set("world.size", {100, 1000, 100});
  add_goal(scene, {35, 0, 10}, true);
  scene.set("goals.end.resolution", 0.5);
  World world(scene);
  EXPECT_THAT(error_of([&] { world.set("species.a.gait", "fly"); }),
              HasSubstr("goals.end.resolution"));
}

/// A map of tiles 1 wide, each with a height. A body steps between two that differ by at most
/// `kStep`, and a wall is a high tile.
class TileMap {
 public:
  static constexpr int kSide = 14;
  static constexpr double kStep = 0.18, kWall = 3;

  TileMap(Dice& dice, int dimensions) : dimensions_(dimensions) {
    for (double& height : heights_)
      height = dice.chance(0.3) ? kWall : dimensions == 3 && dice.chance(0.3) ? 0.15 : 0;
    goal_ = static_cast<int>(dice.below(heights_.size()));
    heights_[goal_] = 0;
  }

  Scene scene(Made made) const {
    Scene scene = Scene::from_text(fmt::format(R"(
        world = {{ size = [{0}, {1}{0}], edges = "bounce", dt = 0.04 }}
        species.a = {{ gait = "walk", steering = "none", speed.max = 2, body.radius = 0.3 }}
        goals.end = {{ route = true, weight = 8, arrive = 0.5 }})",
                                               kSide, dimensions_ == 3 ? "6, " : ""));
    scene.set("goals.end.at", value(center_of(goal_)));
    std::vector<Box3d> boxes;
    for (int tile = 0; tile < kSide * kSide; ++tile) {
      if (heights_[tile] == 0) continue;
      const Vec3d center = center_of(tile);
      if (dimensions_ == 3) {
        boxes.push_back({{center[0] - 0.5, -1, center[2] - 0.5},
                         {center[0] + 0.5, heights_[tile], center[2] + 0.5}});
      } else {
        scene.set(fmt::format("obstacles.t{}.at", tile), value(center));
        scene.set(fmt::format("obstacles.t{}.size", tile), {1, 1});
      }
    }
    add_boxes(scene, boxes, made);
    return scene;
  }

  /// One on each tile that is no wall, with that tile's number as its id.
  std::vector<Boid> boids() const {
    std::vector<Boid> all;
    for (int tile = 0; tile < kSide * kSide; ++tile)
      if (heights_[tile] != kWall)
        all.push_back({static_cast<Id>(tile), 0, Vec3f(center_of(tile)).at, {}});
    return all;
  }

  std::set<Id> flood_fill() const {
    std::set<Id> reached{static_cast<Id>(goal_)};
    for (std::vector<int> open{goal_}; !open.empty();) {
      const int tile = open.back(), x = tile % kSide, z = tile / kSide;
      open.pop_back();
      for (const auto [column, row] : {std::array{x - 1, z}, {x + 1, z}, {x, z - 1}, {x, z + 1}}) {
        const int next = row * kSide + column;
        if (std::min(column, row) >= 0 && std::max(column, row) < kSide &&
            std::abs(heights_[next] - heights_[tile]) <= kStep && reached.insert(next).second)
          open.push_back(next);
      }
    }
    return reached;
  }

  bool is_at_goal(Vec3d point) const { return length(point - center_of(goal_)) < 0.6; }

 private:
  Vec3d center_of(int tile) const {
    const int row = tile / kSide;
    const double x = tile % kSide + 0.5, z = row + 0.5;
    return dimensions_ == 3 ? Vec3d{x, heights_[tile] + 0.3, z} : Vec3d{x, z, 0};
  }
  Value value(Vec3d v) const { return dimensions_ == 3 ? value_of(v) : Value{v[0], v[1]}; }

  int dimensions_, goal_ = 0;
  std::array<double, std::size_t{kSide} * kSide> heights_{};
};

TEST(GroundRoutes, OnRandomTileMapsThoseArriveWhomAFloodFillReachesAndNoneCrossesASolid) {
  for (int seed = 0; seed < 12; ++seed) {
    Dice dice(seed);
    const TileMap map(dice, seed % 4 == 3 ? 2 : 3);
    World world(map.scene(static_cast<Made>(seed % 3)), map.boids(), on("auto"));
    for (int step = 0; step < 1000; ++step) {
      const std::vector<Boid> before = world.boids();
      world.step();
      for (std::size_t i = step % 8; i < before.size(); i += 8)
        ASSERT_FALSE(
            world.cast(before[i].position, world.boid(before[i].id).position, 0, Targets::kSolids))
            << "seed " << seed << ", step " << step << ", boid " << before[i].id;
    }
    std::set<Id> arrived;
    for (const Boid& boid : world.boids())
      if (map.is_at_goal(vec(boid.position))) arrived.insert(boid.id);
    EXPECT_EQ(arrived, map.flood_fill()) << "seed " << seed;
  }
}

}  // namespace
}  // namespace volery
