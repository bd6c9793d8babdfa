#include <sys/resource.h>

#include "scene/built_in.hpp"
#include "view/picture.hpp"

namespace volery {
namespace {

using testing::HasSubstr;

constexpr Picture::Color kSky{0, 0, 64};

/// One red dart at (10, 30), which flies right at 20 a second. A unit of length is 4 pixels.
class Render : public Program {
 protected:
  Render() {
    folder.write("dart.toml", R"(
      world = { size = [80, 40], dt = 0.1, look = { sky = "#000040", guides = false } }
      [species.dart]
      count = 1
      speed = { min = 20, max = 20 }
      spawn = { at = [10, 30], radius = 0, heading = [1, 0] }
      look = { size = 8, color = "#ff0000" })");
  }

  Picture film(const std::string& flags, const std::string& file = "a.png") const {
    output(fmt::format("env -u DISPLAY volery render --size 320x160 --out {} {}", file, flags));
    return {320, output("ffmpeg -i " + file + kToRgb)};
  }

  static bool is_red(Picture::Color color) { return color[0] > 120 && color[1] + color[2] < 60; }
};

TEST_F(Render, ABoidIsDrawnWhereItIsAndFacesItsWay) {
  const Picture picture = film("dart.toml --steps 10");  // it is now at pixel (120, 40)
  ASSERT_EQ(picture.rgb.size(), 320U * 160 * 3);
  EXPECT_TRUE(is_red(picture.at(120, 40)));
  EXPECT_TRUE(is_red(picture.at(110, 44)));  // a wing
  EXPECT_EQ(picture.at(130, 44), kSky);      // beside the nose
  EXPECT_GT(picture.count(kSky), 320 * 160 - 400);
}

TEST_F(Render, ABoidTooSmallForABodyIsAPoint) {
  const int covered = 320 * 160 - film("dart.toml --set species.dart.look.size=0.01").count(kSky);
  EXPECT_GE(covered, 1);
  EXPECT_LE(covered, 9);
}

TEST_F(Render, ASolidHidesTheBoidsBehindIt) {
  folder.write("ball.toml", R"(
    world = { camera = { yaw = 0, pitch = 0 }, look = { haze = 0, guides = false } }
    obstacles.ball = { at = [25, 25, 25], radius = 8, look.color = "#00ff00" }
    species.dart = { count = 1, spawn.radius = 0, look = { size = 8, color = "#ff0000" } })");
  const std::string flags = "ball.toml --steps 0 --set species.dart.spawn.at=";
  EXPECT_GT(film(flags + "[25,25,5]").at(160, 80)[1], 120);
  EXPECT_LT(film(flags + "[25,25,45]").at(160, 80)[1], 60);
}

TEST_F(Render, AnInvisibleSolidIsNotDrawn) {
  output("cp dart.toml wall.toml; echo '\n[obstacles.wall]\nlook.visible = false' >>wall.toml");
  EXPECT_EQ(film("wall.toml --steps 0").rgb, film("dart.toml --steps 0").rgb);
}

TEST_F(Render, ANumberedNameMakesASequence) {
  const Picture frames = film("dart.toml --steps 4 --rate 5", "f%03d.png");
  EXPECT_THAT(files(), testing::IsSupersetOf({"f001.png", "f002.png", "f003.png"}));
  EXPECT_EQ(frames.rgb.size(), 3U * 320 * 160 * 3);
}

TEST_F(Render, AVideoRunsInRealTimeBetweenSteps) {
  for (const char* file : {"a.gif", "a.mp4"}) {
    const Picture frames = film("dart.toml --steps 20 --rate 4", file);  // 2.5 steps a frame
    ASSERT_EQ(frames.rgb.size(), 9U * 320 * 160 * 3) << file;
    for (int frame = 0; frame < 9; ++frame) {
      EXPECT_TRUE(is_red(frames.at(40 + 20 * frame, 160 * frame + 40))) << file << frame;
      EXPECT_FALSE(is_red(frames.at(20 + 20 * frame, 160 * frame + 40))) << file << frame;
      EXPECT_FALSE(is_red(frames.at(60 + 20 * frame, 160 * frame + 40))) << file << frame;
    }
  }
}

TEST_F(Render, ALongGifTakesNoMoreMemoryThanAShortOne) {
  const auto peak_kibibytes = [&](int steps) {
    output(fmt::format("volery render dart.toml --size 640x360 --every 1 --steps {} --out a.gif",
                       steps));
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return usage.ru_maxrss;
  };
  const auto short_one = peak_kibibytes(10);
  EXPECT_LT(peak_kibibytes(300), short_one + 50'000);  // the frames would take 270,000
}

TEST_F(Render, APictureNeverReplacesItsScene) {
  output("cp dart.toml scene.png");
  EXPECT_THAT(shell("volery render scene.png --out scene.png").err, HasSubstr("replace the scene"));
  EXPECT_EQ(folder.read("scene.png"), folder.read("dart.toml"));
}

TEST_F(Render, ACheckpointIsDrawnWhereItStopped) {
  output("volery run dart.toml --steps 10 --save stop.volery");
  EXPECT_TRUE(is_red(film("stop.volery --steps 5").at(160, 40)));
}

TEST_F(Render, EachOverlayComesOnRequest) {
  output("printf '\\n[goals.home]\\nroute = true\\n' >> flock.toml");
  const std::string flags = "flock.toml --steps 5 --set species.bird.turbulence.weight=3 ";
  const Picture plain = film(flags);
  EXPECT_EQ(film(flags).rgb, plain.rgb);
  for (const char* overlay : {"--show index", "--show turbulence", "--show routes"})
    EXPECT_NE(film(flags + overlay).rgb, plain.rgb) << overlay;
  constexpr Picture::Color kCohesion{107, 224, 133};
  EXPECT_EQ(plain.count(kCohesion, 10), 0);
  EXPECT_GT(film(flags + "--why 7").count(kCohesion, 10), 10);
}

TEST_F(Render, EveryBuiltInSceneIsDrawnWithoutAWarning) {
  for (const BuiltInScene& scene : built_in_scenes()) {
    const std::string name(scene.name);
    const Outcome outcome = shell("volery render " + name + " --steps 1 --size 96x54 --out a.png");
    EXPECT_THAT(outcome.err, testing::StartsWith("Drew step 1 of")) << name;
  }
}

TEST_F(Render, BadFlagsAreNamedAndWriteNothing) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "--out is required"},
      {"--out a.jpg", "must end in .png, .gif or .mp4"},
      {"--out a.png --size 640", "such as 1280x720"},
      {"--out a.png --size 0x10", "each side of --size"},
      {"--out a.mp4 --size 65x64", "even width and height"},
      {"--out a.gif --rate 100", "--rate must be from"},
      {"--out a.png --show indx", "did you mean index?"},
      {"--out a.png --why 5", "5"},
      {"--out a.gif --orbit 5", "needs a 3D world"},
      {"--out no/a.png", "there is no folder no"}};
  for (const auto& [flags, message] : cases) {
    const Outcome outcome = shell("volery render dart.toml " + flags);
    EXPECT_EQ(outcome.status, 2) << flags;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_THAT(files(), testing::UnorderedElementsAre("flock.toml", "dart.toml"));
}

TEST_F(Render, WhatIsMissingIsNamedAndAnOldFileStays) {
  folder.write("a.gif", "old");
  folder.write("broken/ffmpeg", "#!/bin/sh\nexit 1\n");
  output("chmod +x broken/ffmpeg; mkdir alone; cp \"$1/volery\" alone");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"PATH=\"$1\" volery", "apt install ffmpeg"},
      {"PATH=\"broken:$1\" volery", "ffmpeg could not make the video"},
      {"__EGL_VENDOR_LIBRARY_FILENAMES=none volery", "apt install libegl1"},
      {"alone/volery", "belongs in the same folder"}};
  for (const auto& [program, message] : cases) {
    const Outcome outcome = shell(program + " render dart.toml --steps 2 --size 64x64 --out a.gif");
    EXPECT_EQ(outcome.status, 1) << program;
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_EQ(folder.read("a.gif"), "old");
  }
}

TEST_F(Render, WithoutADisplayViewPointsToRender) {
  const Outcome outcome = shell("env -u DISPLAY -u WAYLAND_DISPLAY volery view dart.toml");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("volery render"));
}

TEST_F(Render, TheMainProgramLoadsNoGraphicsLibrary) {
  const auto graphics = testing::ContainsRegex("libglfw|libepoxy|libX11|libE?GL");
  EXPECT_THAT(output("ldd \"$1/volery\""), testing::Not(graphics));
  EXPECT_THAT(output("ldd \"$1/volery-view\""), graphics);
}

}  // namespace
}  // namespace volery
