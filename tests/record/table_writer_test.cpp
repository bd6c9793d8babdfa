#include "record/table_writer.hpp"

#include <gmock/gmock.h>

#include <cstring>
#include <random>

#include "support/temp_folder.hpp"
#include "tracks/start_table.hpp"
#include "tracks/table_reader.hpp"

namespace volery {
namespace {

/// Writes the world's start and `steps` more frames to t.csv.
void record(World world, const TempFolder& folder, int steps = 0) {
  const std::unique_ptr<FrameWriter> writer = open_table_writer(folder / "t.csv");
  writer->write(world);
  for (int i = 0; i < steps; ++i) {
    world.step();
    writer->write(world);
  }
  writer->finish();
}

/// The bits of all positions and velocities, which also tell -0 from 0.
std::vector<std::uint32_t> bits_of(const std::vector<Boid>& boids) {
  std::vector<std::uint32_t> bits(6 * boids.size());
  for (std::size_t i = 0; i < boids.size(); ++i) {
    std::memcpy(&bits[6 * i], boids[i].position.data(), sizeof(Vector));
    std::memcpy(&bits[6 * i + 3], boids[i].velocity.data(), sizeof(Vector));
  }
  return bits;
}

TEST(TableWriter, RowsGoByStepThenId) {
  const Scene scene = Scene::from_text(R"(
    world = { size = [100, 100], dt = 0.5 }
    species.a = { vision.radius = 1, speed = { min = 0, max = 9 } })");
  const std::vector<Boid> boids{{9, 0, {50, 0.1F}, {2, 0}}, {4, 0, {1, 20}, {0, -4}}};
  const TempFolder folder;
  record(World(scene, boids), folder, 1);
  EXPECT_EQ(folder.read("t.csv"),
            "step,time,id,species,x,y,vx,vy\n"
            "0,0,4,a,1,20,0,-4\n0,0,9,a,50,0.1,2,0\n"
            "1,0.5,4,a,1,18,0,-4\n1,0.5,9,a,51,0.1,2,0\n");

  TableReader table({folder / "t.csv"});
  table.read_floats();
  for (const double step : {0, 1}) {
    const TableFrame frame = table.next_frame().value();
    EXPECT_EQ(frame.key, step);
    EXPECT_EQ(frame.rows.size(), 2);
  }
  EXPECT_FALSE(table.next_frame());
}

TEST(TableWriter, OneBoidWithItsOwnMassAddsTheColumnForAll) {
  const Scene scene = Scene::from_text("world.size = [9, 9, 9]\nspecies.a.mass = 0.3");
  const std::vector<Boid> boids{{0, 0, {1, 2, 3}, {4, 5, 6}}, {1, 0, {1, 1, 1}, {1, 1, 1}, 7}};
  const TempFolder folder;
  record(World(scene, boids), folder);
  EXPECT_EQ(folder.read("t.csv"),
            "step,time,id,species,x,y,z,vx,vy,vz,mass\n"
            "0,0,0,a,1,2,3,4,5,6,0.3\n0,0,1,a,1,1,1,1,1,1,7\n");
}

TEST(TableWriter, ASpeciesThatLooksLikeAFormulaIsGuardedAndReadsBack) {
  const Scene scene = Scene::from_text("world.size = [9, 9]\n[species.-A1]\n[species.b]");
  const std::vector<Boid> boids{{0, 0, {1, 2}, {3, 4}}};
  const TempFolder folder;
  record(World(scene, boids), folder);
  EXPECT_THAT(folder.read("t.csv"), testing::EndsWith("\n0,0,0,'-A1,1,2,3,4\n"));
  EXPECT_EQ(read_start(folder / "t.csv", scene).boids.at(0).species, 0);
}

TEST(TableWriter, FloatsOfEverySizeReadBackToTheSameBits) {
  const Scene scene = Scene::from_text("world = { size = [9, 9, 9], edges = 'open' }\n[species.a]");
  std::mt19937 random(1);
  const auto any_float = [&] {
    const auto exponent = static_cast<std::uint32_t>(random() % 150);  // subnormal to millions
    const std::uint32_t bits = (random() & 0x807fffff) | exponent << 23;
    float value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
  };
  std::vector<Boid> boids(20'000);
  for (Id id = 0; id < boids.size(); ++id)
    boids[id] = {id, 0, {any_float(), any_float(), any_float()}, {any_float(), any_float(), -0.0F}};
  const TempFolder folder;
  record(World(scene, boids), folder);
  EXPECT_TRUE(bits_of(read_start(folder / "t.csv", scene).boids) == bits_of(boids));
}

}  // namespace
}  // namespace volery
