#include "scene/scene_support.hpp"
#include "volery/world.hpp"

namespace volery {
namespace {

TEST(LookKeys, AColorIsStoredAsSixLowerCaseDigits) {
  const Scene scene = Scene::from_text(R"(species.a.look.color = [" #FF8000", "#0aF"])");
  EXPECT_EQ(scene.get("species.a.look.color").to_toml(), R"(["#ff8000", "#00aaff"])");
}

TEST(LookKeys, WhatIsNoColorIsRefused) {
  Scene scene;
  for (const Value& value : {Value("red"), Value("#12345"), Value("#gggggg"), Value("none"),
                             Value(255), Value(Value::List()), Value(Value::List(9, "#fff"))})
    EXPECT_THAT(error_of([&] { scene.set("world.look.sky", value); }),
                says("world.look.sky must be a color such as"))
        << value.to_toml();
}

TEST(LookKeys, AGradientOfThreeColorsDoesNotMakeTheWorld3D) {
  const Scene scene = Scene::from_text(R"(species.a.look.color = ["#000", "#888", "#fff"])");
  EXPECT_EQ(World(scene).dimensions(), 2);
}

TEST(LookKeys, AColorNeedsNoQuotesOnTheCommandLine) {
  Scene scene = Scene::from_text("species.a = {}");
  scene.override_key("species.a.look.color=#123456");
  EXPECT_EQ(scene.get("species.a.look.color").text(), "#123456");
}

}  // namespace
}  // namespace volery
