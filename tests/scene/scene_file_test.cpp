// Scenes as files: TOML in and out, and the meshes and terrains that they name.
#include "base/limits.hpp"
#include "scene/scene_support.hpp"
#include "support/temp_folder.hpp"

namespace volery {
namespace {

constexpr std::string_view kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
constexpr std::string_view kGrid =
    "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n3 4\n";

Scene load(const std::filesystem::path& file) { return Scene::load(file.string()); }

std::string repeated(const std::string& text, int times) {
  std::string result;
  for (int i = 0; i < times; ++i) result += text;
  return result;
}

TEST(SceneFile, AnUnknownKeyIsNamedWithItsFileLineAndNearestKey) {
  const TempFolder folder;
  const auto file = folder.write("fish.toml", "[species.herring]\n\ncohesoin = { weight = 1 }\n");
  EXPECT_THAT(error_of([&] { load(file); }),
              testing::EndsWith(
                  "fish.toml:3: unknown key species.herring.cohesoin (did you mean cohesion?)"));
}

TEST(SceneFile, CommonSlipsAreExplained) {
  EXPECT_THAT(refusal_of("seed = 1"), says("did you mean world.seed?"));
  EXPECT_THAT(refusal_of("[species.a]\nangle = 1"), says("did you mean vision.angle?"));
  EXPECT_THAT(refusal_of("[species]\ncount = 1"), says("scene:2", "[species.NAME]"));
  EXPECT_THAT(refusal_of("[species.a]\ncohesion = 1"),
              says("species.a.cohesion", "set cohesion.weight"));
  EXPECT_THAT(refusal_of("[species.a]\nmax_speed = 1"), says("did you mean speed.max?"));
  EXPECT_THAT(refusal_of("[species.a]\nvision_radius = 1"), says("did you mean vision.radius?"));
  EXPECT_THAT(refusal_of("[obstacles.a]\nposition = [1, 2]"), says("did you mean at?"));
  EXPECT_THAT(refusal_of("[obstacles.a]\nmesh = 'a.obj'"), says("did you mean file?"));
  EXPECT_THAT(refusal_of("[[obstacles]]\nradius = 1"), says("[obstacles.NAME]"));
  EXPECT_THAT(refusal_of("[species.a]\ncount = { n = 1 }"), says("whole number", "table"));
  EXPECT_THAT(refusal_of("world.seed = 2020-01-01"), says("whole number", "date"));
  EXPECT_THAT(refusal_of("world.dt =\xc2\xa0 1"), says("no-break space"));
  EXPECT_THAT(refusal_of("world.edges = “wrap”"), says("curly quotes"));
  EXPECT_THAT(refusal_of("[species.'a.b']"), says("dots"));
  EXPECT_THAT(refusal_of("[species.a]\nCount = 1\ncount = 2"),
              says("scene:3", "also set at scene:2"));
  EXPECT_THAT(refusal_of("[world]\ndt = 0,5"), says("scene:2", "not valid TOML", "dt = 0,5"));
}

TEST(SceneFile, ANewerFormatIsRefusedBeforeItsKeys) {
  EXPECT_EQ(refusal_of("format = 1\n[species.a]"), "no error");
  EXPECT_THAT(refusal_of("format = 2\n[clouds]"), says("scene:1", "written by a newer Volery"));
  EXPECT_THAT(refusal_of("format = 'one'"), says("format must be 1"));
}

TEST(SceneFile, ReadsTheSameAsWindowsSavesIt) {
  const TempFolder folder;
  const std::string text = "[SPECIES.a]\r\nSteering = 'UNIT'\r\n";
  std::string utf16 = "\xff\xfe";
  for (const char c : text) utf16 += {c, '\0'};
  for (const std::string& bytes : {"\xef\xbb\xbf" + text, utf16})
    EXPECT_EQ(load(folder.write("s.toml", bytes)).to_toml(),
              "format = 1\n\n[species.a]\nsteering = \"unit\"\n");
}

TEST(SceneFile, DeepOrHugeTextIsRefused) {
  const std::string dots = repeated("a.", 200'000) + "a";
  for (const std::string& text :
       {dots + " = 1", "[" + dots + "]", "a = " + repeated("[", 200'000),
        "a = " + repeated("{a=", 200'000), "a = '''x'y'''\n" + dots + " = 1"})
    EXPECT_THAT(refusal_of(text), says("nested"));
  EXPECT_THAT(refusal_of(repeated("a.b.c.d.e.f = 1\n", 30'000)), says("dots in all"));
  EXPECT_THAT(refusal_of(repeated("[a.b]\n", 200'000)), says("dots in all"));
  EXPECT_THAT(refusal_of(std::string(kMaxSceneBytes + 1, ' ')), says("MiB"));
}

TEST(SceneFile, DotsAndBracketsInCommentsAndTextsAreNotNesting) {
  const std::string brackets = repeated("[{", 40);
  EXPECT_EQ(refusal_of("# " + repeated(".[", 40) + "\n[species.\"\\\"" + brackets + "\"]"),
            "no error");
}

TEST(SceneFile, TenThousandObstaclesLoad) {
  std::string text = "[species.bird]\n";
  for (int i = 0; i < 10'000; ++i)
    text += "[obstacles.o" + std::to_string(i) + "]\nat = [1.5, 2.5]\nradius = 0.5\n";
  EXPECT_EQ(model_of(text).obstacles.size(), 10'000U);
}

TEST(SceneFile, PathsAreRelativeToTheSceneAndRewrittenForAnotherFolder) {
  const TempFolder folder;
  folder.write("a/shapes/t.obj", kTriangle);
  const Scene scene = load(folder.write("a/s.toml", R"(
    species.bird = {}
    obstacles.one = { file = "shapes/t.obj", scale = [2, 3] }
    obstacles.two = { file = 'shapes\t.obj' })"));
  const Model model = SceneAccess::model(scene);
  EXPECT_EQ(model.obstacles[0].mesh->triangles.size(), 1U);
  EXPECT_EQ(model.obstacles[0].scale, Vec3d(2, 3, 3));
  EXPECT_EQ(model.obstacles[0].mesh, model.obstacles[1].mesh);

  const std::string moved = scene.to_toml(folder / "b/c");
  EXPECT_THAT(moved, says("file = \"../../a/shapes/t.obj\""));
  EXPECT_EQ(load(folder.write("b/c/s.toml", moved)).get("obstacles.one.file"),
            scene.get("obstacles.one.file"));
}

TEST(SceneFile, CopiesShareAMeshAndNeverReadItAgain) {
  const TempFolder folder;
  Scene scene = Scene::from_text("[species.bird]");
  scene.set("obstacles.rock.file", folder.write("t.obj", kTriangle).string());
  std::filesystem::remove(folder / "t.obj");
  Scene copy = scene;
  copy.set("obstacles.rock.at", {1, 2});
  const auto mesh = SceneAccess::model(scene).obstacles[0].mesh;
  ASSERT_TRUE(mesh);
  EXPECT_EQ(SceneAccess::model(copy).obstacles[0].mesh, mesh);
}

TEST(SceneFile, ATerrainCoversTheFloorToAQuarterOfTheHeight) {
  const TempFolder folder;
  folder.write("hills.asc", kGrid);
  Scene scene =
      Scene::from_text("species.bird = {}\nobstacles.land.file = 'hills.asc'", folder.path());
  EXPECT_EQ(SceneAccess::model(scene).bounds.dimensions, 3);
  scene.set("world.size", {10, 20, 30});
  scene.set("world.origin", {1, 2, 3});
  const Obstacle land = SceneAccess::model(scene).obstacles[0];
  EXPECT_EQ(land.shape, ShapeKind::kTerrain);
  EXPECT_EQ(land.at, Vec3d(1, 2, 3));
  EXPECT_EQ(land.size, Vec3d(10, 5, 30));
  EXPECT_EQ(land.heights->samples.size(), 4U);
  scene.set("obstacles.land.shape", "mesh");
  EXPECT_THAT(error_of([&] { SceneAccess::model(scene); }), says(".obj", "hills.asc"));
}

TEST(SceneFile, ABrokenMeshIsNamedAfterTheKeyThatAsksForIt) {
  const TempFolder folder;
  folder.write("t.obj", "v 0 0 0\nf 1 2 3\n");
  const auto refusal = [&](const std::string& file) {
    return error_of(
        [&] { Scene::from_text("\nobstacles.o.file = '" + file + "'", folder.path()); });
  };
  EXPECT_THAT(refusal("t.obj"), says("scene:2", "obstacles.o.file", "t.obj:2"));
  EXPECT_THAT(refusal("t.fbx"), says("t.fbx", ".obj"));
}

}  // namespace
}  // namespace volery
