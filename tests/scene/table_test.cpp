// What holds for every row of the parameter table, and for the pages and scenes made from it.
#include <cmath>
#include <random>
#include <set>

#include "io/text_file.hpp"
#include "scene/built_in.hpp"
#include "scene/lookup.hpp"
#include "scene/reference.hpp"
#include "scene/scene_support.hpp"

namespace volery {
namespace {

Scene one_of_everything() {
  return Scene::from_text(R"(
    species.a = { states.s = {}, triggers.t.to = "s", pairs.p = {} }
    species."b \"é\"" = {}
    perches.p = {}
    emitters.e = { species = "a", limit = 1 }
    sinks.s = {}
    observers.eye = {}
    formations.f.behind = "g"
    cues.c = {}
    goals.g = {}
    obstacles.o = {})");
}

std::vector<Key> keys_of(const Scene& scene) { return list_keys(SceneAccess::settings(scene)); }

TEST(Table, EveryRowIsListedAndItsDefaultIsAValueThatItTakes) {
  const Scene scene = one_of_everything();
  std::set<const Parameter*> listed;
  for (const Key& key : keys_of(scene)) {
    listed.insert(key.parameter);
    if (key.parameter->type == KeyType::kFile) continue;
    Scene copy = scene;
    copy.set(key.path(), scene.get(key.path()));
    EXPECT_EQ(error_of([&] { SceneAccess::model(copy); }), "no error") << key.path();
  }
  EXPECT_EQ(listed.size(), parameters().size());
}

TEST(Table, NoRowTakesNaN) {
  Scene scene = one_of_everything();
  for (const Key& key : keys_of(scene))
    for (const Value& value : {Value(NAN), Value({NAN, 1}), Value(Value::List(1, Value({1, NAN})))})
      EXPECT_THAT(error_of([&] { scene.set(key.path(), value); }), says(key.path(), "nan"));
}

TEST(Table, EveryNumberHasASliderWithinItsRange) {
  for (const Parameter& row : parameters()) {
    if (row.type != KeyType::kNumber && row.type != KeyType::kWhole) continue;
    EXPECT_LE(row.range.low, row.usual.low) << row.pattern;
    EXPECT_LT(row.usual.low, row.usual.high) << row.pattern;
    EXPECT_LE(row.usual.high, row.range.high) << row.pattern;
  }
}

TEST(Table, NoDefaultContradictsOneGivenNumberAtEitherEndOfItsRange) {
  const Scene scene = one_of_everything();
  for (const Key& key : keys_of(scene)) {
    if (key.parameter->type != KeyType::kNumber) continue;
    for (const double end : {key.parameter->range.low, key.parameter->range.high}) {
      Scene copy = scene;
      copy.set(key.path(), end);
      EXPECT_EQ(error_of([&] { SceneAccess::model(copy); }), "no error") << key.path();
      for (const Key& other : keys_of(copy)) {
        if (other.parameter->type != KeyType::kNumber) continue;
        EXPECT_NO_THROW(checked_value(*other.parameter, other.path(), copy.get(other.path())))
            << key.path();
      }
    }
  }
}

TEST(Table, RandomScenesSurviveTheTripThroughToml) {
  std::mt19937 random(1);
  for (int round = 0; round < 50; ++round) {
    Scene scene = one_of_everything();
    for (const Key& key : keys_of(scene)) {
      const Parameter& row = *key.parameter;
      if (row.type == KeyType::kFile || random() % 3 != 0) continue;
      Value value = scene.get(key.path());
      if (row.type == KeyType::kNumber)
        value = std::uniform_real_distribution(row.usual.low, row.usual.high)(random);
      if (!row.choices.empty()) value = row.choices[random() % row.choices.size()];
      scene.set(key.path(), value);
    }
    const Scene again = Scene::from_text(scene.to_toml());
    for (const Key& key : keys_of(scene))
      ASSERT_EQ(again.get(key.path()), scene.get(key.path())) << key.path();
  }
}

TEST(Reference, TheCommittedPageIsCurrent) {
  EXPECT_EQ(read_text(VOLERY_SOURCE_DIR "/docs/reference/scene-keys.md", kMaxSceneBytes),
            scene_reference())
      << "Build the CMake target `reference` to write the page again.";
}

TEST(Reference, ItsExampleIsACleanScene) {
  const std::string page = scene_reference();
  const std::size_t start = page.find("```toml") + 7;
  const Scene scene = Scene::from_text(page.substr(start, page.find("```", start) - start));
  EXPECT_EQ(SceneAccess::model(scene).species.size(), 2U);
  EXPECT_THAT(scene.warnings(), testing::IsEmpty());
}

TEST(BuiltIn, EachIsItsFileAndLoadsWithoutAWarning) {
  ASSERT_FALSE(built_in_scenes().empty());
  for (const BuiltInScene& built_in : built_in_scenes()) {
    const std::string name(built_in.name);
    const std::string text =
        read_text(VOLERY_SOURCE_DIR "/scenes/" + name + ".toml", kMaxSceneBytes);
    EXPECT_EQ(built_in.text, text);
    EXPECT_THAT(text, testing::StartsWith("# " + std::string(built_in.description) + "\n"));
    const Scene scene = Scene::load(name);
    EXPECT_FALSE(SceneAccess::model(scene).species.empty());
    EXPECT_THAT(scene.warnings(), testing::IsEmpty());
  }
}

TEST(BuiltIn, AMisspeltNameGetsASuggestion) {
  EXPECT_THAT(error_of([] { Scene::load("clasic"); }), says("not a file", "did you mean classic?"));
}

}  // namespace
}  // namespace volery
