#include <cmath>
#include <cstring>

#include "checkpoint/version1.hpp"
#include "engine/support.hpp"
#include "io/checkpoint/bytes.hpp"
#include "io/checkpoint/file.hpp"
#include "record/poses.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"
#include "support/temp_folder.hpp"

namespace volery {
namespace {

using Bytes = std::vector<std::byte>;
using testing::HasSubstr;

std::string refusal_of(const Bytes& bytes) {
  return error_of([&] { World::from_bytes(bytes, on("auto")); });
}

void overwrite(Bytes& bytes, std::size_t at, std::uint32_t word) {
  for (std::size_t i = 0; i < 4; ++i) bytes[at + i] = static_cast<std::byte>(word >> 8 * i);
}

/// Makes the size and the checksum fit whatever is between them.
Bytes resealed(Bytes bytes) {
  overwrite(bytes, 12, static_cast<std::uint32_t>(bytes.size()));
  overwrite(bytes, bytes.size() - 4, crc32_of(std::span(bytes).first(bytes.size() - 4)));
  return bytes;
}

TEST(Damage, EveryChangedByteAndEveryCutIsRefused) {
  const Bytes whole = read_checkpoint_file(version1_file());
  for (std::size_t at = 0; at < whole.size(); ++at) {
    Bytes changed = whole;
    changed[at] ^= static_cast<std::byte>(1 << at % 8);
    ASSERT_THAT(refusal_of(changed), HasSubstr("checkpoint")) << at;
    const Bytes cut(whole.data(), whole.data() + at);
    ASSERT_THAT(refusal_of(cut), HasSubstr(at < 8 ? "checkpoint" : "cut short")) << at;
    if (at >= 24) {
      ASSERT_THAT(refusal_of(resealed(cut)), HasSubstr("checkpoint")) << at;
    }
  }
}

void expect_refused_or_running(const Bytes& whole) {
  World world = World::from_bytes(whole, on("auto"));
  const Bytes untouched = world.to_bytes();
  const std::array<std::uint32_t, 3> words{0, 0x7f000000, 0xffffffff};  // as floats: huge and NaN
  int refused = 0;
  for (std::size_t at = kCheckpointHeadBytes; at + 8 <= whole.size(); ++at) {
    for (const std::uint32_t word : words) {
      SCOPED_TRACE(testing::Message() << "byte " << at << ", word " << word);
      Bytes changed = whole;
      overwrite(changed, at, word);
      const std::size_t before = allocated_bytes;
      if (error_of([&] { world.restore(resealed(changed)); }) != "no error") {
        ++refused;
        ASSERT_TRUE(world.to_bytes() == untouched);
        ASSERT_LT(allocated_bytes - before, 32 << 20);
        continue;
      }
      world.step();
      for (const Pose& pose : poses_of(world))
        ASSERT_TRUE(std::isfinite(pose.position[0] + pose.position[1] + pose.rotation[3]));
      ASSERT_LT(allocated_bytes - before, 32 << 20);
      world.restore(whole);
    }
  }
  EXPECT_GT(refused, whole.size());
}

TEST(Damage, WithASoundChecksumItIsRefusedOrRunsInLittleMemory) {
  expect_refused_or_running(read_checkpoint_file(version1_file()));
  expect_refused_or_running(World::load(version1_file()).to_bytes());
  expect_refused_or_running(
      read_checkpoint_file(VOLERY_SOURCE_DIR "/tests/checkpoint/vector_poses.volery"));
}

TEST(Damage, SoIsOneWithStatesAndPerches) {
  World world(Scene::from_text(R"(
      world.size = [9, 9, 9]
      perches.p.points = [[1, 1, 1], [2, 2, 2]]
      [species.a]
      count = 3
      states = { p.gait = "perch", w.gait = "walk" }
      triggers.t = { to = "w", on = "landed", delay = 9 })"));
  poses_of(world);
  world.set_state(std::vector<Id>{2}, "w");
  world.step(300);
  expect_refused_or_running(world.to_bytes());
}

TEST(Damage, ImpossibleBoidsAreNamed) {
  const Bytes whole =
      World(Scene::from_text("world.size = [9, 9]\nspecies.a.count = 2")).to_bytes();
  // The cells follow a column's name, its type and its width.
  const auto with = [&](std::string_view column, std::size_t cell, std::uint32_t word) {
    const std::string_view text(reinterpret_cast<const char*>(whole.data()), whole.size());
    Bytes changed = whole;
    overwrite(changed, text.rfind(column) + column.size() + 2 + 4 * cell, word);
    return refusal_of(resealed(changed));
  };
  EXPECT_THAT(with("id", 0, 1), HasSubstr("two boids have the id 1"));
  EXPECT_THAT(with("id", 0, 5), HasSubstr("out of order"));
  EXPECT_THAT(with("id", 1, 2), HasSubstr("the id 2 has not been given out"));
  EXPECT_THAT(with("position", 1, std::bit_cast<std::uint32_t>(9.5F)),
              HasSubstr("boid 1 has 9.5 in its position"));
  EXPECT_THAT(with("velocity", 2, 0x7f800000), HasSubstr("boid 0 has inf in its velocity"));
  EXPECT_THAT(with("ve", 0, 0x78787878), HasSubstr("an unknown column, \"veloxxxx\""));
}

TEST(Damage, AFilesRefusalNamesItAndTheCause) {
  const TempFolder folder;
  const auto refusal = [&](const Bytes& bytes) {
    folder.write("a.volery", {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    return error_of([&] { World::load(folder / "a.volery"); });
  };
  const Bytes whole = read_checkpoint_file(version1_file());
  const auto with = [&](std::size_t at, std::uint32_t word) {
    Bytes changed = whole;
    changed.resize(std::max(at + 4, whole.size()));
    overwrite(changed, at, word);
    return changed;
  };
  const std::size_t before = allocated_bytes;
  EXPECT_THAT(refusal(with(16, 0xffffffff)), HasSubstr("a.volery: the checkpoint is cut short"));
  EXPECT_LT(allocated_bytes - before, 1 << 20);
  EXPECT_THAT(refusal(with(8, 4)), HasSubstr("written by a newer Volery (version 4"));
  EXPECT_THAT(refusal(with(whole.size(), 0)), HasSubstr("goes on past"));
  EXPECT_THAT(refusal(with(0, 0)), HasSubstr("not a Volery checkpoint"));
  EXPECT_THAT(refusal({}), HasSubstr("is empty"));
  EXPECT_THAT(error_of([&] { World::load(folder / "b.volery"); }), HasSubstr("b.volery: No such"));
  EXPECT_THAT(error_of([&] { World::load(folder.path()); }), HasSubstr("is a folder"));
}

}  // namespace
}  // namespace volery
