// Drives the real window with xdotool, on an X server of the test's own.
#include <chrono>
#include <thread>

#include "base/vec3.hpp"
#include "view/picture.hpp"
#include "volery/world.hpp"

namespace volery {
namespace {

// Places in a window of 900 by 480, as xdotool takes them.
constexpr const char* kResetButton = "268 49";
constexpr const char* kTopSpeedSlider = "170 362";
constexpr const char* kCountSlider = "230 138";
constexpr const char* kSaveButton = "287 455";
constexpr const char* kInPicture = "500 240";

constexpr Picture::Color kErrorBanner{122, 30, 38};

class Window : public Program {
 protected:
  Window() { write_scene(20); }

  ~Window() override {
    for (const pid_t child : {viewer_, server_}) {
      if (child == 0) continue;
      kill(child, SIGTERM);
      waitpid(child, nullptr, 0);
    }
  }

  void write_scene(int count) const {
    folder.write("mine.toml", fmt::format("[species.bird]\ncount = {}\nspeed.min = 0\n", count));
  }

  /// Waits for what a later frame is going to do.
  template <class Test>
  static bool soon(const Test& test) {
    for (int tries = 0; tries < 1200; ++tries) {
      if (test()) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    return false;
  }

  bool open(const std::string& flags) {
    server_ = launch("exec Xvfb -displayfd 1 -screen 0 900x480x24 -nolisten tcp -noreset >screen");
    if (!soon([&] { return folder.read("screen").ends_with('\n'); })) return false;
    on_display_ = "export DISPLAY=:" + folder.read("screen");
    viewer_ = launch(on_display_ + "exec volery view mine.toml --size 900x480 2>log " + flags);
    return title_says("mine.toml, 20 boids");
  }

  bool title_says(const std::string& words) const {
    return soon(
        [&] { return shell(on_display_ + "xdotool search --name '" + words + "'").status == 0; });
  }

  bool appears(const std::string& file) const {
    return soon([&] { return std::filesystem::exists(folder / file); });
  }

  void act(const std::string& actions) const { output(on_display_ + "xdotool " + actions); }
  void click(const std::string& place) const { act("mousemove " + place + " click 1"); }
  void press(const std::string& keys) const {
    act(fmt::format("mousemove {} key {}", kInPicture, keys));
  }

  void type_into(const std::string& slider, const std::string& text) const {
    act("mousemove " + slider + " keydown ctrl click 1 keyup ctrl sleep 1");
    act("type --delay 100 " + text);
    act("sleep 0.5 key Return");
  }

  /// As if it all happened during one slow frame.
  void act_at_once(const std::string& actions) const {
    kill(viewer_, SIGSTOP);
    act(actions);
    kill(viewer_, SIGCONT);
  }

  bool shows_error() const {
    const std::string grab = "ffmpeg -f x11grab -i $DISPLAY -frames:v 1";
    return Picture{900, output(on_display_ + grab + kToRgb)}.count(kErrorBanner) > 1000;
  }

  void set_layout(const std::string& name) const { output(on_display_ + "setxkbmap " + name); }

  int quit() {
    press("ctrl+q");
    return await(std::exchange(viewer_, 0)).status;
  }

 private:
  pid_t server_ = 0, viewer_ = 0;
  std::string on_display_;
};

TEST_F(Window, ASliderChangesTheRunningFlock) {
  ASSERT_TRUE(open("--save tuned.volery"));
  // The Ctrl that follows must not make it a Ctrl+click, which would ask for a number.
  act_at_once(fmt::format("mousemove {} click 1 key Right keydown ctrl key s", kTopSpeedSlider));
  ASSERT_TRUE(appears("tuned.volery"));
  act("keyup ctrl");
  const World world = World::load(folder / "tuned.volery");
  const double top = world.scene().get("species.bird.speed.max").number();
  EXPECT_NEAR(top, 1.5, 1);  // it was 9, and the boids began at 4.5
  for (const Boid& boid : world.boids()) EXPECT_LE(length(Vec3f(boid.velocity)), 1.001 * top);
  EXPECT_EQ(quit(), 0);
}

TEST_F(Window, ClicksAddBoidsAndAnObstacleAndTheSavedSceneLoadsAgain) {
  ASSERT_TRUE(open(""));
  press("2");
  click(kInPicture);
  ASSERT_TRUE(title_says("32 boids"));
  press("3");
  click("615 240");  // the picture's middle
  click(kResetButton);
  click(kSaveButton);
  ASSERT_TRUE(appears("mine-tuned.toml"));
  const World again(Scene::load(folder / "mine-tuned.toml"));
  EXPECT_EQ(again.count(), 32U);
  EXPECT_EQ(again.scene().get("obstacles.ball1.at"), Value({50, 50}));
}

TEST_F(Window, AClickIsUndoneAndRedoneAndUnsavedWorkTakesASecondQuit) {
  ASSERT_TRUE(open(""));
  press("2");
  click(kInPicture);
  ASSERT_TRUE(title_says("32 boids"));
  click("540 200");
  ASSERT_TRUE(title_says("44 boids"));
  for (const char* before : {"32 boids", "20 boids"}) {
    press("ctrl+z");
    EXPECT_TRUE(title_says(before));
  }
  press("ctrl+shift+z");
  EXPECT_TRUE(title_says("32 boids"));
  press("ctrl+q");
  EXPECT_TRUE(soon([&] { return shows_error(); }));
  EXPECT_EQ(quit(), 0);
}

TEST_F(Window, ATypedCountMayHaveCommasAndABadOneIsRefused) {
  ASSERT_TRUE(open("--paused"));
  type_into(kCountSlider, "2,000");
  ASSERT_TRUE(title_says("2,000 boids"));
  type_into(kCountSlider, "50000000000");
  EXPECT_TRUE(soon([&] { return shows_error(); }));
  EXPECT_TRUE(title_says("2,000 boids"));
  press("Escape");
  EXPECT_TRUE(soon([&] { return !shows_error(); }));
}

// Each step takes 10^12 tests of a pair, which is far longer than the test waits.
TEST_F(Window, KeysAreAnsweredHoweverSlowTheStep) {
  ASSERT_TRUE(open("--threads 1 --set world.edges=bounce --set species.bird.vision.radius=1000"));
  type_into(kCountSlider, "1000000");
  ASSERT_TRUE(title_says("1,000,000 boids"));
  press("space");
  EXPECT_TRUE(title_says("paused"));
}

TEST_F(Window, SavingOverAStrangeFileTakesASecondPress) {
  folder.write("mine-tuned.toml", "# precious");
  ASSERT_TRUE(open(""));
  press("ctrl+s space");
  ASSERT_TRUE(title_says("paused"));
  EXPECT_EQ(folder.read("mine-tuned.toml"), "# precious");
  press("ctrl+s");
  EXPECT_TRUE(soon([&] { return folder.read("mine-tuned.toml") != "# precious"; }));
}

TEST_F(Window, ShortcutsGoByTheLettersOfTheLayout) {
  ASSERT_TRUE(open(""));
  // Key 24 is the one that has Q in the US, and A in France.
  set_layout("fr");
  press("ctrl+24 space");
  EXPECT_TRUE(title_says("paused"));
  EXPECT_EQ(quit(), 0);
}

TEST_F(Window, TheSceneFollowsItsFileAndOutlivesAnErrorInIt) {
  ASSERT_TRUE(open(""));
  write_scene(-1);
  EXPECT_TRUE(soon([&] { return shows_error(); }));
  EXPECT_THAT(folder.read("log"), testing::HasSubstr("mine.toml:2: species.bird.count must be"));
  write_scene(333);
  EXPECT_TRUE(title_says("333 boids"));
  EXPECT_TRUE(soon([&] { return !shows_error(); }));
  EXPECT_EQ(quit(), 0);
}

}  // namespace
}  // namespace volery
