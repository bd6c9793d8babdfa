// The quick bounds that spare most boids a query of a surface's triangles, against the distance to
// every triangle.
#include <cmath>

#include "solid/scenes.hpp"
#include "support/dice.hpp"

namespace volery {
namespace {

/// The parameter says whether the surface is a terrain, or else a mesh.
class SurfaceBounds : public testing::TestWithParam<bool> {
 protected:
  Scene scene_with(const std::string& keys) {
    if (!GetParam()) {
      const std::vector<judge::Face> ring = judge::torus(6, 2, 24, 12);
      faces_ = judge::placed(ring, 2, {70, 0, 20}, {1, -2, 0});
      folder_.write("rock.obj", judge::to_obj(ring));
      return loners(
          3, keys + rock("file = 'rock.obj', scale = 2, rotation = [70, 0, 20], at = [1, -2, 0]"),
          folder_.path());
    }
    // Rough ground from y = -5 to 0, in cells of 2 by 2.5 that reach past the walls.
    constexpr int kSamples = 23;
    Dice dice(1);
    std::vector<float> heights{0, 5};
    while (heights.size() < std::size_t{kSamples} * kSamples)
      heights.push_back(static_cast<float>(dice.between(0, 5)));
    const auto corner = [&](int x, int z) {
      return Vec3d{2.0 * x - 22, heights[z * kSamples + x] - 5.0, 2.5 * z - 27};
    };
    for (int z = 0; z + 1 < kSamples; ++z) {
      for (int x = 0; x + 1 < kSamples; ++x) {
        faces_.push_back({corner(x, z), corner(x, z + 1), corner(x + 1, z + 1)});
        faces_.push_back({corner(x, z), corner(x + 1, z + 1), corner(x + 1, z)});
      }
    }
    Scene scene = loners(3, keys);
    scene.set_heights("rock", heights, kSamples);
    scene.set("obstacles.rock.at", {-22, -5, -27});
    scene.set("obstacles.rock.size", {44, 5, 55});
    return scene;
  }

  /// Returns boids that the engine has spawned outside the solid, and away from the walls.
  static std::vector<Boid> scattered(Scene scene, double speed) {
    scene.set("species.bird.count", 1500);
    scene.set("species.bird.spawn.at", {0, 0, 0});
    scene.set("species.bird.spawn.radius", 17);
    scene.set("species.bird.spawn.speed", speed);
    return World(scene).boids();
  }

  std::vector<judge::Face> faces_;
  TempFolder folder_;
};

INSTANTIATE_TEST_SUITE_P(IsTerrain, SurfaceBounds, testing::Bool());

TEST_P(SurfaceBounds, NearFiresJustWithinItsRadiusOfTheSurface) {
  Scene scene = scene_with(R"(
      states = { calm = {}, wild = {} }
      triggers.go = { to = "wild", near = "rock", radius = 1 }
      )");
  const std::vector<Boid> boids = scattered(scene, 0);
  std::vector<double> distances;
  distances.reserve(boids.size());
  for (const Boid& boid : boids) distances.push_back(judge::distance(faces_, position_of(boid)));
  for (const double radius : {0.5, 3.0, 9.0}) {
    scene.set("species.bird.triggers.go.radius", radius);
    World world(scene, boids);
    world.step();
    for (std::size_t i = 0; i < boids.size(); ++i) {
      if (std::abs(distances[i] - radius) < 1e-3) continue;
      ASSERT_EQ(world.state(boids[i].id) == "wild", distances[i] < radius) << radius << " " << i;
    }
  }
}

TEST_P(SurfaceBounds, AStepIsDeflectedJustIfItsBodyWouldEndInTheSurface) {
  // A step is shorter than the radius, so no boid can hit the surface and end clear of it.
  constexpr double kBody = 0.8, kSpeed = 30, kStepTime = 0.02;
  Scene scene = scene_with("");
  const std::vector<Boid> boids = scattered(scene, kSpeed);
  scene.set("species.bird.body.radius", kBody);
  World world(scene, boids);
  world.step();
  int deflected = 0;
  for (const Boid& boid : boids) {
    const Vec3d free_end = position_of(boid) + velocity_of(boid) * kStepTime;
    const double depth = kBody - judge::distance(faces_, free_end);
    const double shift = length(position_of(world.boid(boid.id)) - free_end);
    if (std::abs(depth) < 0.01) continue;
    ASSERT_EQ(shift > 1e-4, depth > 0) << boid.id;
    deflected += static_cast<int>(depth > 0);
  }
  EXPECT_GT(deflected, 50);
}

}  // namespace
}  // namespace volery
