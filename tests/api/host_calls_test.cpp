// The calls that only the C++ API has.
#include <gmock/gmock.h>

#include <cmath>

#include "support/errors.hpp"
#include "support/temp_folder.hpp"
#include "volery/volery.hpp"

namespace volery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kPond = R"(
  world.size = [40, 30]
  species.carp = { count = 20 }
  species.pike = { count = 3, chases.carp = {} })";

World pond() { return World(Scene::from_text(kPond)); }

TEST(HostCalls, BuiltInScenesHaveADescriptionAndAText) {
  EXPECT_FALSE(describe_scene("Classic").empty());
  EXPECT_THAT(std::string(scene_text("classic")),
              HasSubstr(std::string(describe_scene("classic"))));
  EXPECT_THAT(error_of([] { describe_scene("clasic"); }), HasSubstr("classic"));
}

TEST(HostCalls, ASceneIsLookedUpAndValidated) {
  Scene scene = Scene::from_text(kPond);
  EXPECT_TRUE(scene.has_item("species.pike.speed.max"));
  EXPECT_FALSE(scene.has_item("goals.reeds"));
  EXPECT_EQ(scene.species_index("pike"), 1U);
  EXPECT_THAT(error_of([&] { scene.species_index("pyke"); }), HasSubstr("pike"));
  EXPECT_THAT(scene.get("world.size").vector(), ElementsAre(40, 30, 0));
  EXPECT_THROW(Value({1, 2, 3, 4}).vector(), Error);
  scene.validate();
  scene.override_key("species.carp.speed.max=1");
  scene.override_key("species.carp.speed.min=2");
  EXPECT_THROW(scene.validate(), Error);
}

TEST(HostCalls, TheEditsOfASceneBuildIt) {
  Scene scene = Scene::from_text(
      "world.size = [60, 60, 60]\nspecies.carp.count = 5\n"
      "species.pike = { count = 1, chases.carp = {} }");
  const std::vector<float> vertices{-9, 0, -9, 9, 0, -9, 0, 0, 9, 0, 20, 0}, heights{0, 1, 2, 3};
  const std::vector<std::uint32_t> triangles{0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0};
  scene.set_mesh("rock", vertices, triangles);
  scene.set_heights("ground", heights, 2);
  scene.set("obstacles.ground.size", {60, 2, 60});
  World world(Scene::from_text("world.size = [60, 60, 60]\nspecies.carp.count = 1"));
  world.apply(edits_of(scene));
  EXPECT_EQ(world.scene().to_toml(), scene.to_toml());
  EXPECT_EQ(Scene::from_bytes(scene.to_bytes()).to_toml(), scene.to_toml());
}

TEST(HostCalls, ACheckpointIsStreamedAndRecognized) {
  const World world = pond();
  std::vector<std::byte> bytes;
  world.write_checkpoint([&](std::span<const std::byte> piece) {
    for (const std::byte byte : piece) bytes.push_back(byte);
  });
  EXPECT_TRUE(bytes == world.to_bytes());
  EXPECT_EQ(world.checkpoint_size(), bytes.size());
  const TempFolder folder;
  world.save(folder / "world.bin");
  EXPECT_TRUE(is_checkpoint(folder / "world.bin"));
  EXPECT_FALSE(is_checkpoint(folder.write("pond.toml", kPond)));
}

TEST(HostCalls, SingleStepsCanKeepTheirEvents) {
  World whole(Scene::load("pigeons")), single = whole;
  whole.step(600);
  for (int i = 0; i < 600; ++i) single.step_keeping_events();
  EXPECT_FALSE(whole.events().empty());
  EXPECT_EQ(single.events().size(), whole.events().size());
  EXPECT_EQ(single.checksum(), whole.checksum());
}

TEST(HostCalls, BoidsAreReadInParts) {
  const World world = pond();
  std::vector<Boid> part(2);
  world.read_boids(21, part);
  EXPECT_EQ(part[1].position, world.boids()[22].position);
  EXPECT_THROW(world.read_boids(22, part), Error);
}

TEST(HostCalls, PosesAreReadAtAnyMomentOfTheStep) {
  World world = pond();
  std::vector<float> before(3 * world.count()), read(before.size());
  world.read({.capacity = world.count(), .positions = {before.data()}, .interpolation = 0});
  world.step();
  Buffers buffers{.capacity = world.count(), .positions = {read.data()}, .interpolation = 0};
  world.read(buffers);
  EXPECT_THAT(read, testing::Pointwise(testing::FloatNear(1e-4F), before));
  buffers.interpolation = std::nan("");
  EXPECT_THROW(world.read(buffers), Error);
}

TEST(HostCalls, PairsAreReadIntoTheHostsMemory) {
  World world = pond();
  Pairs pairs;
  world.read_pairs(10.0F, [&](std::size_t size) {
    pairs = {std::vector<Id>(size), std::vector<Id>(size), std::vector<float>(2 * size)};
    return PairBuffers{pairs.rows.data(), pairs.others.data(), pairs.offsets.data()};
  });
  EXPECT_FALSE(pairs.others.empty());
  EXPECT_EQ(pairs.others, world.pairs(10.0F).others);
}

TEST(HostCalls, AnUpdateLeavesTheOtherFields) {
  World world = pond();
  const std::vector<Boid> before = world.boids();
  EXPECT_FALSE(world.has_own_masses());
  world.update_fields(before.size(), [&](std::size_t i) {
    return BoidUpdate{.id = before[before.size() - 1 - i].id, .mass = 2.0F};
  });
  world.update_fields(1, [](std::size_t) {
    return BoidUpdate{.id = 4, .position = Vector{1, 2, 0}};
  });
  EXPECT_TRUE(world.has_own_masses());
  EXPECT_EQ(world.boid(3).position, before[3].position);
  EXPECT_THAT(world.boid(4).position, ElementsAre(1, 2, 0));
  EXPECT_EQ(world.boid(4).velocity, before[4].velocity);
  EXPECT_EQ(world.boid(4).mass, 2);
  EXPECT_THROW(world.update_fields(1, [](std::size_t) { return BoidUpdate{99}; }), Error);
}

TEST(HostCalls, ForcesAreSetForAllBoids) {
  World all = pond(), one = all;
  std::vector<float> forces(2 * all.count());
  forces[2 * 5 + 1] = 3;
  all.set_all_forces(forces);
  one.set_forces(std::vector<Id>{5}, std::vector<Vector>{{0, 3, 0}});
  all.step();
  one.step();
  EXPECT_EQ(all.boid(5).velocity, one.boid(5).velocity);
  EXPECT_THROW(all.set_all_forces({}), Error);
}

TEST(HostCalls, OwnTraitsAreListedAndJudged) {
  World world = pond();
  EXPECT_TRUE(world.own_traits().empty());
  world.set_trait("prefers.weight", std::vector<Id>{1}, std::vector<float>{2});
  const std::vector<OwnTrait> traits = world.own_traits();
  ASSERT_EQ(traits.size(), 1U);
  EXPECT_EQ(traits[0].key, "prefers.weight");
  EXPECT_TRUE(std::isnan(traits[0].values[0]));
  EXPECT_EQ(traits[0].values[1], 2);
  EXPECT_THAT(world.trait_warnings(), ElementsAre(HasSubstr("has no effect")));
}

TEST(HostCalls, OnlyAListedDeviceIsASoftwareGpu) { EXPECT_FALSE(is_software_gpu("cpu")); }

}  // namespace
}  // namespace volery
