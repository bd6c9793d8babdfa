#include <random>

#include "engine/support.hpp"
#include "record/poses.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"

namespace volery {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

struct Record {
  Id id;
  Vector position, velocity;
  std::uint32_t species;
  Quaternion rotation;
  std::array<float, 16> matrix;
  int hosts_own = 77;
};

Buffers buffers_in(std::vector<Record>& records) {
  Record& first = records.front();
  constexpr std::size_t kStride = sizeof(Record);
  return {records.size(),
          {&first.id, kStride},
          {&first.species, kStride},
          {first.position.data(), kStride},
          {first.velocity.data(), kStride},
          {first.rotation.data(), kStride},
          {first.matrix.data(), kStride}};
}

std::vector<Record> records_of(World& world, Convention convention = {},
                               std::optional<std::uint32_t> only_species = {}) {
  std::vector<Record> records(world.count() + 1);
  Buffers buffers = buffers_in(records);
  buffers.convention = convention;
  buffers.only_species = only_species;
  records.resize(world.read(buffers));
  return records;
}

Vec3f turned_by(const Quaternion& q, Vec3f v) {
  const Vec3f axis{q[0], q[1], q[2]};
  return v + cross(axis, cross(axis, v) + v * q[3]) * 2;
}

Vec3f times_matrix(const std::array<float, 16>& m, Vec3f v) {
  return Vec3f{m[0], m[1], m[2]} * v[0] + Vec3f{m[4], m[5], m[6]} * v[1] +
         Vec3f{m[8], m[9], m[10]} * v[2];
}

World two_species(const char* size) {
  return World(Scene::from_text(
                   std::string("species = { a.count = 300, b.count = 200 }\nworld.size = ") + size),
               on("auto"));
}

TEST(Read, RowsAreInIdOrderWhateverGapsTheIdsHave) {
  std::mt19937 random(1);
  for (const Id widest_gap : {1U, 2U, 40U, 200'000U}) {
    std::vector<Boid> boids(20'000);
    Id id = 5;
    for (Boid& boid : boids) {
      const auto next = [&] { return static_cast<float>(random() % 900); };
      boid = {id, static_cast<std::uint32_t>(random() % 2), {next(), next()}, {1, 1}};
      id += 1 + (id % 3 == 0 ? random() % widest_gap : 0);
    }
    World world(two_species("[900, 900]").scene(), boids, on("auto", 2));
    world.step();
    records_of(world, {}, 1);
    world.remove(std::array{boids[widest_gap % 7].id});
    std::erase_if(boids, [gone = boids[widest_gap % 7].id](Boid boid) { return boid.id == gone; });

    for (const auto only : {std::optional<std::uint32_t>(), {0}, {1}}) {
      const std::vector<Record> records = records_of(world, {}, only);
      auto record = records.begin();
      for (const Boid& given : boids) {
        if (only && given.species != *only) continue;
        ASSERT_NE(record, records.end());
        ASSERT_EQ(std::pair(record->id, record->species), std::pair(given.id, given.species));
        ASSERT_EQ(record->position, world.boid(given.id).position);
        ASSERT_EQ(record->velocity, world.boid(given.id).velocity);
        ASSERT_EQ(record++->hosts_own, 77);
      }
      EXPECT_EQ(record, records.end());
    }
  }
}

TEST(Read, ConventionsMovePointsAsTheTableSays) {
  const Vector point{1, 2, 3};
  EXPECT_EQ(Convention{}.to_host(point, 3), point);
  EXPECT_EQ(Convention{.ground = true}.to_host(point, 3), point);
  EXPECT_THAT(Convention{.left_handed = true}.to_host(point, 3), ElementsAre(1, 2, -3));
  EXPECT_THAT(Convention{.z_up = true}.to_host(point, 3), ElementsAre(1, -3, 2));
  EXPECT_THAT((Convention{true, true}.to_host(point, 3)), ElementsAre(1, 3, 2));
  const Vector flat{1, 2, 0};
  EXPECT_THAT(Convention{.ground = true}.to_host(flat, 2), ElementsAre(1, 0, -2));
  EXPECT_THAT((Convention{false, true, true}.to_host(flat, 2)), ElementsAre(1, 0, 2));
  EXPECT_THAT((Convention{true, false, true}.to_host(flat, 2)), ElementsAre(1, 2, 0));
  EXPECT_THAT(Convention{.z_up = true}.to_host(flat, 2), ElementsAre(1, 0, 2));
}

TEST(Read, InEveryConventionAnUnmirroredModelFacesItsWayAndBanks) {
  for (const char* size : {"[60, 60]", "[40, 40, 40]"}) {
    World world = two_species(size);
    const int dimensions = world.dimensions();
    poses_of(world);
    world.step(10);
    const std::vector<Pose> poses = poses_of(world);
    for (int flags = 0; flags < 8; ++flags) {
      const Convention host{(flags & 1) != 0, (flags & 2) != 0, (flags & 4) != 0};
      const Vec3f front = !host.z_up         ? Vec3f{0, 0, 1}
                          : host.left_handed ? Vec3f{1, 0, 0}
                                             : Vec3f{0, -1, 0};
      const Vec3f back = host.z_up ? Vec3f{0, 0, 1} : Vec3f{0, 1, 0};
      for (const Record& record : records_of(world, host)) {
        const Boid boid = world.boid(record.id);
        ASSERT_EQ(record.position, host.to_host(boid.position, dimensions));
        ASSERT_EQ(host.to_scene(record.velocity, dimensions), boid.velocity);
        const Vec3f up =
            host.to_host(turned_by(poses[record.id].rotation, {0, 1, 0}).at, dimensions);
        ASSERT_LT(length(turned_by(record.rotation, front) - unit(Vec3f(record.velocity))), 1e-4);
        ASSERT_LT(length(turned_by(record.rotation, back) - up), 1e-4);
        const Vec3f corner{0.3F, -0.5F, 0.7F};
        ASSERT_LT(length(times_matrix(record.matrix, corner) - turned_by(record.rotation, corner)),
                  1e-4);
      }
    }
  }
}

TEST(Read, MatricesAreLaidOutForUnityAndGodot) {
  // Facing +X turns the model's x axis to -Z.
  World world(two_species("[9, 9, 9]").scene(), std::array{Boid{0, 0, {1, 2, 3}, {5, 0, 0}}});
  std::vector<float> matrix(16, 77);
  world.read(
      {.capacity = 1, .matrices = {matrix.data()}, .layout = MatrixLayout::kRows3x4, .scale = 2});
  EXPECT_THAT(matrix,
              Pointwise(FloatNear(1e-6), {0, 0, 2, 1, 0, 2, 0, 2, -2, 0, 0, 3, 77, 77, 77, 77}));
  world.read({.capacity = 1, .matrices = {matrix.data()}, .scale = 2});
  EXPECT_THAT(matrix,
              Pointwise(FloatNear(1e-6), {0, 0, -2, 0, 0, 2, 0, 0, 2, 0, 0, 0, 1, 2, 3, 1}));
}

TEST(Read, PositionsAloneAreInterpolatedFromTheFirstFrameOn) {
  const Scene scene = Scene::from_text(
      "world = { size = [99, 99], dt = 1 }\nspecies.a.speed = { min = 4, max = 4 }");
  World world(scene, std::array{Boid{0, 0, {50, 50}, {4, 0}}});
  Vector position;
  for (const float x : {50, 51, 54, 57}) {
    world.advance(x == 50 ? 0.5 : 0.75);
    world.read({.capacity = 1, .positions = {position.data()}});
    EXPECT_THAT(position, is_near(x, 50, 0, 1e-3));
  }
}

TEST(Read, BadBuffersAreRefusedUntouched) {
  World world = two_species("[60, 60]");
  std::vector<float> floats(1500, 77);
  const auto refusal = [&](Buffers buffers) { return error_of([&] { world.read(buffers); }); };
  EXPECT_THAT(refusal({.capacity = 499, .positions = {floats.data()}}),
              HasSubstr("499, but there are 500"));
  EXPECT_THAT(refusal({.capacity = 500, .positions = {floats.data(), 3}}),
              HasSubstr("stride of positions is 3 bytes"));
  EXPECT_THAT(refusal({.capacity = 500, .only_species = 2}), HasSubstr("no species 2"));
  EXPECT_THAT(floats, testing::Each(77));
}

TEST(Read, ASteadyFrameAllocatesNothing) {
  World world = two_species("[40, 40, 40]");
  std::vector<Record> records(world.count());
  std::vector<World::Neighbor> found;
  found.reserve(world.count());
  Buffers buffers = buffers_in(records);
  buffers.only_species = 1;
  world.remove(std::array{Id{7}});
  world.read(buffers);
  world.step();
  const std::size_t before = allocated_bytes;
  for (int frame = 0; frame < 10; ++frame) {
    world.advance(0.03);
    world.read(buffers);
    world.within({5, 5, 5}, 9, found);
    world.nearest({5, 5, 5}, 9, found);
  }
  EXPECT_EQ(allocated_bytes - before, 0);
}

TEST(FlatRows, TurnAModelThatFacesRightToTheHeading) {
  const std::vector<Boid> boids{{0, 0, {10, 20, 0}, {3, 4, 0}}};
  std::vector<float> rows(8);
  const Buffers buffers{
      .capacity = 1, .matrices = {rows.data()}, .layout = MatrixLayout::kRows2x4, .scale = 5};
  World(Scene::from_text("species.a = {}"), boids).read(buffers);
  EXPECT_THAT(rows, testing::Pointwise(testing::FloatNear(1e-5F),
                                       std::vector<float>{3, -4, 0, 10, 4, 3, 0, 20}));
  EXPECT_THROW(
      World(Scene::from_text("species.a = {}\nworld.size = [50, 50, 50]"), boids).read(buffers),
      Error);
}

}  // namespace
}  // namespace volery
