#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "volery/scene.hpp"

namespace volery {
namespace {

using testing::HasSubstr;

std::string toml_error(const std::string& text) {
  return error_of([&] { Scene::from_text(text); });
}

TEST(Toml, TextThatBreaksTheParsersAssumptionsIsAnError) {
  for (const char* text : {"species\u0499.a = 1", "[species.\u00e9t\u00e9]", "a = 1\u3001",
                           "a = \ufb01", "[=", "[[!]]", "a = [}", "a = {b = ,}"})
    EXPECT_THAT(toml_error(text), HasSubstr("scene:1: not valid TOML")) << text;
  Scene scene;
  EXPECT_THAT(error_of([&] { scene.override_key("world.dt=1\u00e9"); }),
              HasSubstr("world.dt must be a number"));
}

TEST(Toml, ALetterAfterAContinuedLineIsKept) {
  const Scene scene = Scene::from_text("goals.g.species = \"\"\"\\\n  \u00e9t\u00e9\"\"\"");
  EXPECT_EQ(scene.get("goals.g.species").list().at(0).text(), "\u00e9t\u00e9");
}

TEST(Toml, NamesKeepEveryLetterHoweverItIsWritten) {
  const Scene scene = Scene::from_text(
      "\ufeff[species.'\u00e9\u3001\ufb01'] # \u00e9\n[species.\"\\u00e8\U0001f426\"]");
  EXPECT_THAT(scene.names("species"),
              testing::ElementsAre("\u00e8\U0001f426", "\u00e9\u3001\ufb01"));
  EXPECT_THAT(toml_error("[species.\u00e9]"), HasSubstr("saw '\u00e9'"));
  EXPECT_THAT(toml_error("\n# \xff"), HasSubstr("scene:2: not valid TOML: the text is not UTF-8"));
}

TEST(Toml, ASlipComesWithItsRemedy) {
  EXPECT_THAT(toml_error(R"(file = "C:\Users\me\t.obj")"), HasSubstr("(write a path with /"));
  EXPECT_THAT(toml_error("look.shape = fish  # \"a\""), HasSubstr("(put a word in quotes)"));
  EXPECT_THAT(toml_error("dt = 1/60"), HasSubstr("(write a fraction as a decimal)"));
  EXPECT_THAT(toml_error("[species.m\u00f6we]"), HasSubstr("(put a name with letters beyond"));
  EXPECT_THAT(toml_error("a = true\na = true"), testing::Not(HasSubstr("quotes")));
}

}  // namespace
}  // namespace volery
