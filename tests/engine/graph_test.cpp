#include <algorithm>

#include "api/scene_access.hpp"
#include "engine/random_scene.hpp"
#include "engine/reference.hpp"
#include "engine/support.hpp"
#include "support/errors.hpp"

namespace volery {
namespace {

/// The sorted ids of one row's others.
std::vector<Id> others_of(const Pairs& pairs, const std::vector<Boid>& boids, std::uint32_t row) {
  std::vector<Id> ids;
  for (std::size_t i = 0; i < pairs.rows.size(); ++i)
    if (pairs.rows[i] == row) ids.push_back(boids[pairs.others[i]].id);
  std::sort(ids.begin(), ids.end());
  return ids;
}

void expect_short_offsets(const Pairs& pairs, const std::vector<Boid>& boids,
                          const Bounds& bounds) {
  ASSERT_EQ(pairs.offsets.size(), pairs.rows.size() * bounds.dimensions);
  for (std::size_t i = 0; i < pairs.rows.size(); ++i) {
    Vec3d offset;
    for (int k = 0; k < bounds.dimensions; ++k)
      offset[k] = pairs.offsets[i * bounds.dimensions + k];
    const Vec3d direct = vec(boids[pairs.others[i]].position) - vec(boids[pairs.rows[i]].position);
    ASSERT_LT(length(bounds.nearest_image(direct - offset)), 1e-4);
    ASSERT_LT(length(offset), length(bounds.nearest_image(direct)) + 1e-4);
  }
}

TEST(Graph, HoldsTheFlockmatesOfTheReferenceInOneOrderOnEveryTarget) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const RandomScene made = random_scene(seed, 150, false);
    const Model model = SceneAccess::model(made.scene);
    const std::vector<Boid> boids = made.world().boids();
    const Pairs pairs = made.world(on(simd_targets().back())).pairs();
    ASSERT_TRUE(std::is_sorted(pairs.rows.begin(), pairs.rows.end()));
    expect_short_offsets(pairs, boids, model.bounds);
    for (std::uint32_t row = 0; row < boids.size(); ++row) {
      const reference::Outcome expected = reference::step(model, boids, row, 0);
      ASSERT_TRUE(expected.too_close || others_of(pairs, boids, row) == expected.flockmates) << row;
    }
    for (const std::string& target : simd_targets()) {
      const Pairs again = made.world(on(target, 2)).pairs();
      ASSERT_TRUE(again.others == pairs.others && again.offsets == pairs.offsets) << target;
    }
  }
}

TEST(Graph, WithARadiusHoldsAllCloserPairsOfAnySpeciesAndBearing) {
  for (std::uint64_t seed = 100; seed < 140; ++seed) {
    const RandomScene made = random_scene(seed, 150, true);
    const Bounds bounds = SceneAccess::model(made.scene).bounds;
    World world = made.world();
    const std::vector<Boid> boids = world.boids();
    const float radius = std::array{0.4F, 2.F, 7.F, INFINITY}[seed % 4];
    const Pairs pairs = world.pairs(radius);
    expect_short_offsets(pairs, boids, bounds);
    for (std::uint32_t row = 0; row < boids.size(); ++row) {
      std::vector<Id> expected;
      for (const Boid& other : boids)
        if (other.id != boids[row].id &&
            length(bounds.nearest_image(vec(other.position) - vec(boids[row].position))) < radius)
          expected.push_back(other.id);
      ASSERT_EQ(others_of(pairs, boids, row), expected) << "seed " << seed;
    }
  }
}

TEST(Graph, IsRefusedIfItIsTooLargeOrHasNoRadius) {
  World world(Scene::from_text("species.a.count = 300000"));
  EXPECT_THAT([&] { world.pairs(INFINITY); },
              testing::ThrowsMessage<std::bad_alloc>(testing::HasSubstr("shorten the radius")));
  EXPECT_THAT(error_of([&] { world.pairs(NAN); }), testing::HasSubstr("must be 0 or more"));
  EXPECT_TRUE(world.pairs(0).rows.empty());
}

}  // namespace
}  // namespace volery
