// The numbers here are those of docs/reference/limits.md.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "io/mesh/surface_files.hpp"
#include "support/errors.hpp"
#include "support/temp_folder.hpp"
#include "tracks/npy.hpp"
#include "tracks/tracks.hpp"
#include "volery/world.hpp"

namespace volery {
namespace {

using testing::HasSubstr;

const std::string kBird = "species.a.count = 1\n";
const std::string kCorners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

std::string numbered(std::string_view before, std::size_t times, std::string_view after) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += fmt::format("{}{}{}\n", before, i, after);
  return all;
}

std::string world_error(const std::string& toml, int threads = 1) {
  return error_of([&] {
    World(Scene::from_text(toml), {.threads = threads, .simd = "auto", .jobs = {}}).step();
  });
}

template <class Read>
std::string file_error(const Read& read, const std::string& bytes) {
  return error_of([&] { read(TempFolder().write("file", bytes)); });
}

TEST(Limits, AKeyTakesItsLimitAndIsRefusedPastIt) {
  const std::vector<std::array<std::string, 3>> keys{{"species.a.vision.rays", "256", "257"},
                                                     {"species.a.vision.nearest", "255", "256"},
                                                     {"species.a.vision.hits", "16", "17"},
                                                     {"species.a.speed.max", "1e9", "1.001e9"},
                                                     {"world.dt", "1e-9", "0.999e-9"}};
  for (const auto& [path, limit, past] : keys) {
    EXPECT_EQ(world_error(fmt::format("{}{} = {}", kBird, path, limit)), "no error");
    const std::string message = world_error(fmt::format("{}{} = {}", kBird, path, past));
    EXPECT_THAT(message, HasSubstr(path + " must be"));
    EXPECT_THAT(message, HasSubstr(" " + limit));
  }
}

TEST(Limits, MoreThanABillionBoidsAreRefused) {
  EXPECT_THAT(world_error("species.a.count = 1_000_000_001"),
              HasSubstr("species.a.count must be a whole number from 0 to 1e9"));
  EXPECT_THAT(world_error(kBird + "species.b.count = 1_000_000_000"),
              HasSubstr("boids in all, and the most is 1000000000"));
  const auto open = [](const auto& file) { open_array_tracks(file, 0, {}); };
  EXPECT_THAT(file_error(open, npy_header({1, 1'000'000'001, 2})),
              HasSubstr("1000000001 animals (expected at most 1000000000)"));
}

TEST(Limits, ASceneHasAtMost256Species) {
  EXPECT_EQ(world_error(numbered("species.s", 256, ".count = 1")), "no error");
  EXPECT_THAT(world_error(numbered("species.s", 257, ".count = 1")),
              HasSubstr("257 species, and the most is 256"));
}

TEST(Limits, ANameHasAtMost200Bytes) {
  EXPECT_EQ(world_error("[species." + repeated("a", 200) + "]"), "no error");
  EXPECT_THAT(world_error("[species." + repeated("a", 201) + "]"), HasSubstr("200 bytes"));
}

TEST(Limits, MoreThan1024ThreadsAreRefused) {
  EXPECT_THAT(world_error(kBird, 1025), testing::ContainsRegex("threads.* 1024"));
}

TEST(Limits, ASceneOfMoreThan16MiBIsRefused) {
  const std::string large(16 * 1024 * 1024 + 1, '#');
  EXPECT_THAT(world_error(large), HasSubstr("a scene can't be larger than 16 MiB"));
  EXPECT_THAT(file_error([](const auto& file) { Scene::load(file.string()); }, large),
              HasSubstr("file: the file is larger than the limit of 16777216 bytes"));
}

TEST(Limits, NestingPast16IsRefused) {
  const auto list = [](int depth) { return "a = " + repeated("[", depth) + repeated("]", depth); };
  const auto nested = HasSubstr("scene:1: keys or lists are nested more than 16 deep");
  EXPECT_THAT(world_error(list(16)), testing::Not(nested));
  EXPECT_THAT(world_error(list(17)), nested);
  EXPECT_THAT(world_error(repeated("a.", 17) + "a = 1"), nested);
}

TEST(Limits, MoreThan100000DotsAreRefused) {
  EXPECT_THAT(world_error(numbered("[goals.g", 100'001, "]")),
              HasSubstr("scene:100001: the scene is too large: its keys and headers hold more than "
                        "100000 dots"));
}

TEST(Limits, AFaceOfMoreThan4096CornersIsRefused) {
  EXPECT_THAT(file_error(read_mesh, kCorners + "f" + repeated(" 1", 4097)),
              HasSubstr("file:4: a face needs 3 to 4096 vertices"));
}

TEST(Limits, AMeshOfMoreThanTenMillionTrianglesIsRefused) {
  // Each face is 4,000 triangles.
  const std::string faces = repeated("f" + repeated(" 1", 4002) + "\n", 2500);
  EXPECT_THAT(file_error(read_mesh, kCorners + faces + "f 1 2 3"),
              HasSubstr("file:2504: a mesh may have at most 10000000 triangles"));
}

TEST(Limits, ATerrainOfMoreThanFiveMillionSamplesIsRefused) {
  EXPECT_THAT(file_error(read_heights, "ncols 2000\nnrows 2500\n0"), HasSubstr("ends after 1"));
  EXPECT_THAT(file_error(read_heights, "ncols 2000\nnrows 2501\n0"),
              HasSubstr("at most 5000000 in all"));
}

TEST(Limits, DISABLED_AMeshOfMoreThanThirtyMillionVerticesIsRefused) {
  EXPECT_THAT(file_error(read_mesh, repeated(kCorners, 10'000'001)),
              HasSubstr("file:30000001: a mesh may have at most 30000000 vertices"));
}

TEST(Limits, DISABLED_ALineOfMoreThan256MiBIsRefused) {
  EXPECT_THAT(file_error(read_mesh, std::string(256 * 1024 * 1024 + 1, '#')),
              HasSubstr("file:1: the line is longer than 256 MiB"));
}

}  // namespace
}  // namespace volery
