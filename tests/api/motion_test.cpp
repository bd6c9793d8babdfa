// The reads with which a renderer uploads once a step, against a plain copy of its vertex shader.
#include "engine/support.hpp"
#include "support/errors.hpp"
#include "volery/volery.h"

namespace volery {
namespace {

using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

struct Instance {
  Id id = 0;
  Vector position{}, velocity{};
  Quaternion rotation{};
  std::array<float, 16> matrix{};
  float phase = 0, effort = 0, state = 0, own = 0;
  Vector travel{};
  float cycles = 0;
  Vector turn{};
  float effort_change = 0;

  bool operator==(const Instance&) const = default;
};

/// Takes the options from `buffers`, and reads `motion` unless they have an `interpolation`.
std::vector<Instance> instances_of(World& world, Buffers buffers = {}) {
  std::vector<Instance> all(world.count() + 1);
  constexpr std::size_t kStride = sizeof(Instance);
  buffers.capacity = all.size();
  buffers.ids = {&all[0].id, kStride};
  buffers.positions = {all[0].position.data(), kStride};
  buffers.velocities = {all[0].velocity.data(), kStride};
  buffers.rotations = {all[0].rotation.data(), kStride};
  buffers.matrices = {all[0].matrix.data(), kStride};
  if (!buffers.interpolation) buffers.motion = {all[0].travel.data(), kStride};
  const std::size_t count = world.read(buffers, {.animation = {&all[0].phase, kStride}});
  EXPECT_EQ(all[count], Instance()) << "an entry past the last was written";
  all.resize(count);
  return all;
}

std::vector<Instance> sorted_by_id(std::vector<Instance> all) {
  std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.id < b.id; });
  return all;
}

/// Where an instance's matrix puts a vertex of the model.
Vec3f placed(const Instance& boid, Vec3f v, MatrixLayout layout) {
  const auto& m = boid.matrix;
  if (layout == MatrixLayout::kRows2x4)
    return {m[0] * v[0] + m[1] * v[1] + m[3], m[4] * v[0] + m[5] * v[1] + m[7], 0};
  return Vec3f{m[0], m[1], m[2]} * v[0] + Vec3f{m[4], m[5], m[6]} * v[1] +
         Vec3f{m[8], m[9], m[10]} * v[2] + Vec3f{m[12], m[13], m[14]};
}

/// The manual's vertex shader.
Vec3f shaded(const Instance& boid, Vec3f vertex, float interpolation, MatrixLayout layout) {
  const float back = 1 - interpolation;
  const Vec3f turn(boid.turn);
  Vec3f axis = turn * back;
  float w = interpolation + back * std::sqrt(std::max(1 - dot(turn, turn), 0.F));
  const float size = std::sqrt(dot(axis, axis) + w * w);
  axis = axis / size;
  w /= size;
  const Vec3f turned = vertex + cross(axis, cross(axis, vertex) + vertex * w) * 2;
  return placed(boid, turned, layout) - Vec3f(boid.travel) * back;
}

float phase_gap(float a, float b) { return std::abs(std::remainder(a - b, 1.F)); }

/// Two species that turn hard, at 10 steps a second, in a box of 40 a side.
World swirling(int dimensions, const char* edges, int count = 301,
               const Options& options = on("auto")) {
  Scene scene = Scene::from_text(R"(
    world.dt = 0.1
    species.a = { turbulence.weight = 30, look.beat = 14 }
    species.b = { count = 70, turbulence.weight = 10 })");
  scene.set("world.size", Value::List(dimensions, 40));
  scene.set("world.edges", edges);
  scene.set("species.a.count", count);
  World world(scene, options);
  instances_of(world);
  world.step(5);
  return world;
}

TEST(Motion, IsTheTravelTheShortWayAndTheTurnBack) {
  const Scene scene = Scene::from_text(R"(
    world = { size = [10, 10, 10], edges = "wrap", dt = 0.5 }
    species.a = { steering = "none", speed.min = 0, look = { bank = 0, beat = 3 } })");
  World world(scene, std::array{Boid{0, 0, {9, 5, 5}, {0, 0, 4}}});
  instances_of(world);
  world.update(std::array{Boid{0, 0, {9, 5, 5}, {4, 0, 0}}});
  EXPECT_EQ(world.advance(0.625), 1);
  EXPECT_EQ(world.interpolation(), 0.25);
  const Instance boid = instances_of(world)[0];
  EXPECT_THAT(boid.position, is_near(1, 5, 5));
  EXPECT_THAT(boid.travel, is_near(2, 0, 0));
  // From +X back to +Z is a quarter turn to its right, which is about its -Y.
  EXPECT_THAT(boid.turn, is_near(0, -std::sqrt(0.5), 0, 1e-6));
  EXPECT_FLOAT_EQ(boid.cycles, 1.5F);
  world.step();
  EXPECT_EQ(world.interpolation(), 1);
}

TEST(Motion, AShaderDrawsWhatAnInterpolatedReadGives) {
  for (const int dimensions : {2, 3}) {
    World world = swirling(dimensions, "steer");
    world.advance(0.13);
    for (int flags = 0; flags < (dimensions == 2 ? 16 : 8); ++flags) {
      Buffers options{.layout = flags < 8 ? MatrixLayout::kColumns4x4 : MatrixLayout::kRows2x4,
                      .scale = 2,
                      .convention = {(flags & 1) != 0, (flags & 2) != 0, (flags & 4) != 0}};
      const std::vector<Instance> uploaded = instances_of(world, options);
      for (const float part : {0.F, 0.3F, 0.5F, 1.F}) {
        options.interpolation = part;
        const std::vector<Instance> expected = instances_of(world, options);
        for (std::size_t i = 0; i < expected.size(); ++i) {
          const Instance& boid = uploaded[i];
          const Vec3f vertex{0.3F, -0.5F, 0.7F};
          ASSERT_LT(length(shaded(boid, vertex, part, options.layout) -
                           placed(expected[i], vertex, options.layout)),
                    2e-3)
              << dimensions << "D, flags " << flags << ", boid " << i << " at " << part;
          ASSERT_LT(phase_gap(boid.phase - boid.cycles * (1 - part), expected[i].phase), 1e-5);
          ASSERT_NEAR(boid.effort - boid.effort_change * (1 - part), expected[i].effort, 1e-6);
        }
      }
    }
  }
}

TEST(Motion, EachStepBeginsWhereTheLastOneEnded) {
  Scene pigeons = Scene::load("pigeons");
  pigeons.set("world.dt", 0.1);
  for (World world : {swirling(2, "bounce"), swirling(3, "steer"), World(pigeons)}) {
    std::vector<Instance> before = instances_of(world);
    for (int step = 0; step < 100; ++step) {
      world.step();
      const std::vector<Instance> start = instances_of(world, {.interpolation = 0});
      ASSERT_EQ(start.size(), before.size());
      for (std::size_t i = 0; i < start.size(); ++i) {
        ASSERT_THAT(start[i].rotation, Pointwise(FloatNear(1e-5F), before[i].rotation));
        ASSERT_LT(phase_gap(start[i].phase, before[i].phase), 1e-4);
        ASSERT_NEAR(start[i].effort, before[i].effort, 1e-6);
      }
      before = instances_of(world);
    }
  }
}

TEST(Motion, HasTheSameBitsOnEveryTargetAndInAnyOrder) {
  World usual = swirling(3, "wrap", 17'001);
  const std::vector<Instance> expected = instances_of(usual);
  for (const std::string& target : simd_targets()) {
    World world = swirling(3, "wrap", 17'001, on(target, 3));
    EXPECT_TRUE(instances_of(world) == expected) << target;
    EXPECT_TRUE(sorted_by_id(instances_of(world, {.any_order = true})) == expected) << target;
  }
}

TEST(Frustum, KeepsExactlyTheBoidsNearItAndBoundsBothEndsOfTheirStep) {
  const std::array<ClipPlane, 3> frustum{{{2, 0, 0, -20}, {-3, 0, -4, 20}, {0, 0, 0, 1}}};
  for (const int threads : {1, 3}) {
    World world = swirling(3, "wrap", 25'000, on("auto", threads));
    const Convention host{.left_handed = true};
    std::vector<Instance> expected = instances_of(world, {.convention = host});
    std::erase_if(expected, [](const Instance& boid) {
      const auto [x, y, z] = boid.position;
      const double reach = 1.5 + 0.1 * length(Vec3d(Vec3f(boid.velocity)));
      return x - 10 < -reach || 4 - 0.6 * x - 0.8 * z < -reach;
    });
    ASSERT_GT(expected.size(), 5000);
    ASSERT_LT(expected.size(), 20'000);
    Box3f around;
    for (const Instance& boid : expected)
      for (const Vec3f end : {Vec3f(boid.position), Vec3f(boid.position) - Vec3f(boid.travel)})
        around.add(end);

    BoundingBox box;
    Buffers options{.convention = host, .frustum = frustum, .margin = 1.5F, .bounds = &box};
    EXPECT_TRUE(sorted_by_id(instances_of(world, options)) == expected);
    EXPECT_EQ(std::pair(box.low, box.high), std::pair(around.low.at, around.high.at));
    options.margin = -100;
    EXPECT_EQ(instances_of(world, options).size(), 0);
    EXPECT_EQ(std::pair(box.low, box.high), std::pair(Vector{}, Vector{}));
  }
}

TEST(Frustum, KeepsABoidThatTheWindHasJustBlownOutOfIt) {
  World world(Scene::from_text("world = { dt = 0.1, wind = [20, 0] }\nspecies.a.speed.min = 0"),
              std::array{Boid{.position = {56, 50}}});
  world.step();
  const std::array<ClipPlane, 1> left_of_57{{{-1, 0, 0, 57}}};
  EXPECT_EQ(instances_of(world, {.frustum = left_of_57}).size(), 1);
}

TEST(Frustum, BadOptionsAreRefused) {
  World world = swirling(2, "wrap");
  const auto refusal = [&](Buffers buffers) {
    buffers.capacity = world.count();
    return error_of([&] { world.read(buffers); });
  };
  std::vector<ClipPlane> planes(17);
  std::vector<float> motion(8 * world.count());
  EXPECT_THAT(refusal({.frustum = planes}), HasSubstr("at most 16 planes, not 17"));
  planes = {{1, 0, 0, 0}, {NAN, 0, 0, 0}};
  EXPECT_THAT(refusal({.frustum = planes}), HasSubstr("plane 1 of the frustum"));
  EXPECT_THAT(refusal({.margin = NAN}), HasSubstr("margin must be a finite number"));
  EXPECT_THAT(refusal({.motion = {motion.data(), 16}}), HasSubstr("stride of motion"));
  EXPECT_THAT(refusal({.interpolation = 0.5, .motion = {motion.data()}}),
              HasSubstr("interpolation must be 1"));
}

TEST(Frustum, ReachesC) {
  const Scene scene = Scene::from_text(R"(
    world = { size = [100, 100], dt = 1 }
    species.a.steering = "none")");
  const std::vector<std::byte> saved =
      World(scene, std::array{Boid{0, 0, {10, 10}, {1, 0}}, Boid{1, 0, {60, 10}, {2, 3}}})
          .to_bytes();
  volery_world* world = nullptr;
  ASSERT_EQ(volery_world_from_bytes(saved.data(), saved.size(), nullptr, &world), VOLERY_OK);
  const ClipPlane right_half{1, 0, 0, -50};
  std::array<float, 16> motion{};
  std::array<float, 6> box{};
  volery_buffers buffers{};
  buffers.size = sizeof buffers;
  buffers.capacity = 2;
  buffers.motion.data = motion.data();
  buffers.frustum = right_half.data();
  buffers.plane_count = 1;
  buffers.bounds = box.data();
  std::size_t count = 0;
  EXPECT_EQ(volery_world_read(world, &buffers, &count), VOLERY_OK);
  EXPECT_EQ(volery_world_advance(world, 1.5, 9, nullptr), VOLERY_OK);
  EXPECT_EQ(volery_world_read(world, &buffers, &count), VOLERY_OK);
  EXPECT_EQ(count, 1);
  EXPECT_EQ(volery_world_interpolation(world), 0.5);
  EXPECT_EQ(motion, (std::array<float, 16>{2, 3}));
  EXPECT_EQ(box, (std::array<float, 6>{60, 10, 0, 62, 13, 0}));
  buffers.frustum = nullptr;
  EXPECT_NE(volery_world_read(world, &buffers, &count), VOLERY_OK);
  volery_world_destroy(world);
}

}  // namespace
}  // namespace volery
