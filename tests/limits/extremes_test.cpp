// Throws the ends of the parameter table's ranges at the engine. A hang meets CTest's timeout.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

#include "limits/soundness.hpp"
#include "record/poses.hpp"
#include "scene/lookup.hpp"
#include "support/errors.hpp"
#include "support/temp_folder.hpp"

namespace volery {
namespace {

bool only_draws(const Parameter& row) {
  return row.pattern.find(".look.") != std::string::npos ||
         row.pattern.starts_with("world.camera.");
}

/// RandomStream by remainders, since the standard's distributions differ between libraries.
class Extremes {
 public:
  Extremes(std::uint64_t seed, const TempFolder& shapes)
      : random_(seed), dimensions_(2 + pick(2)), shapes_(shapes) {}

  Scene scene() {
    Scene scene;
    scene.set("world.origin", Value::List(dimensions_, 0));
    scene.set("species.a.count", 1 + pick(40));
    scene.set("species.b.count", pick(4));
    for (const char* table : {"species.a.flees.b", "species.b.chases.a", "goals.g"})
      if (pick(2) == 0) scene.add(table);
    for (std::size_t i = pick(3); i > 0; --i) add_obstacle(scene, fmt::format("obstacles.o{}", i));
    if (pick(2) == 0) add_life(scene);
    if (pick(2) == 0) add_direction(scene);
    const std::size_t rarity = 3 + pick(10);
    for (const Key& key : free_keys(scene)) {
      // A state has all of its species' keys again, and each is one more chance of a refusal.
      const bool again = key.within.starts_with("states.") && !key.within.ends_with(".gait");
      const bool perchless = key.within == "gait" && scene.names("perches").empty();
      if (!perchless && pick((key.parameter->choices.empty() ? rarity : 2) * (again ? 8 : 1)) == 0)
        scene.set(key.path(), value(key));
    }
    return scene;
  }

  void change(World& world) {
    const Key key = one_of(free_keys(world.scene()));
    world.set(key.path(), value(key));
  }

 private:
  std::size_t pick(std::size_t count) { return random_() % count; }

  template <class T>
  T one_of(const std::vector<T>& choices) {
    return choices[pick(choices.size())];
  }

  void add_obstacle(Scene& scene, const std::string& path) {
    const std::string shape = one_of(parameter_of(Section::kObstacles, "shape").choices);
    scene.set(path + ".shape", shape);
    if (shape == "hull") {
      Value::List corners{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, 4}};
      if (dimensions_ == 2) corners = {{0, 0}, {4, 0}, {0, 4}};
      scene.set(path + ".points", corners);
    }
    if (shape == "mesh" || shape == "terrain")
      scene.set(path + ".file", (shapes_ / (shape == "mesh" ? "a.obj" : "a.asc")).string());
  }

  void add_life(Scene& scene) {
    for (const char* table : {"species.a.states.s", "species.a.states.t", "perches.p"})
      scene.add(table);
    scene.set("species.a.triggers.go.to", "t");
    scene.set("species.a.triggers.back.to", "s");
    if (pick(2) == 0) scene.add("sinks.s");
    if (pick(2) == 0) return;
    scene.set("emitters.e.species", "a");
    scene.set("emitters.e.limit", 50);
  }

  void add_direction(Scene& scene) {
    const auto drawn = [&](const char* path) { scene.set(path, value(parse_key(path))); };
    switch (pick(4)) {
      case 0: return scene.set("formations.f.behind", "b");
      case 1: return scene.set("formations.f.file", (shapes_ / "a.obj").string());
      case 2: return drawn("cues.c.set.world.wind");
      default:
        drawn("goals.s.path");
        drawn("goals.s.width");
        scene.set("species.b.spawn.along", "s");
    }
  }

  /// All that the engine reads, but for those that `scene` has chosen.
  static std::vector<Key> free_keys(const Scene& scene) {
    std::vector<Key> keys = list_keys(SceneAccess::settings(scene));
    std::erase_if(keys, [](const Key& key) {
      return key.within == "limit" || key.parameter->type == KeyType::kName ||
             key.parameter->type == KeyType::kNames || key.within == "count" ||
             key.within == "shape" || key.within == "file" || only_draws(*key.parameter);
    });
    return keys;
  }

  /// An end of the range, a number next to 0, or any power of ten.
  double number(const Interval& range) {
    if (range.infinite && pick(6) == 0) return kUnlimited;
    const double power = std::pow(10.0, static_cast<double>(pick(19)) - 9);
    const double size =
        one_of<double>({0, 1e-300, 1e-42, 1e-20, 0x1p53, 0x1p53, power, power, power});
    return std::clamp(range.low < 0 && pick(2) == 0 ? -size : size, range.low, range.high);
  }

  template <class Draw>
  Value per_axis(const Draw& draw) {
    Value::List list;
    const bool alike = pick(2) == 0;
    while (list.size() < dimensions_) list.push_back(alike && !list.empty() ? list[0] : draw());
    return list;
  }

  Value value(const Key& key) {
    const Parameter& row = *key.parameter;
    const auto scalar = [&] { return Value(number(row.range)); };
    const auto word = [&] { return Value(one_of(row.choices)); };
    switch (row.type) {
      case KeyType::kFlag: return pick(2) == 0;
      case KeyType::kWhole: return std::floor(number(row.range));
      case KeyType::kWord: return word();
      case KeyType::kWordPerAxis: return per_axis(word);
      case KeyType::kVector: return per_axis(scalar);
      case KeyType::kNumberOrVector: return dimensions_ == 2 ? scalar() : per_axis(scalar);
      case KeyType::kPoints:
        return Value::List{per_axis(scalar), per_axis(scalar), per_axis(scalar)};
      case KeyType::kSpeciesNames: return pick(2) == 0 ? "a" : "b";
      default: return scalar();
    }
  }

  std::mt19937_64 random_;
  std::size_t dimensions_;
  const TempFolder& shapes_;
};

class ExtremeScenes : public testing::Test {
 protected:
  ExtremeScenes() {
    shapes_.write("a.obj",
                  "v 0 0 -3\nv 9 0 3\nv 0 9 3\nv 0 0 9\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4");
    shapes_.write("a.asc", "ncols 3\nnrows 2\n0 1 2\n3 -9999 1");
  }

  void try_seeds(std::uint64_t count) {
    for (std::uint64_t seed = 0; seed < count; ++seed) try_seed(seed);
    EXPECT_GT(ran_, count / 3) << "too many scenes were refused for this to show much";
    for (const Parameter& row : parameters())
      for (const std::string& choice : row.choices)
        EXPECT_TRUE(only_draws(row) || words_run_.contains(choice))
            << row.pattern << " was never " << choice;
  }

 private:
  void try_seed(std::uint64_t seed) {
    Extremes extremes(seed, shapes_);
    const Scene scene = extremes.scene();
    std::optional<World> world;
    error_of([&] { world.emplace(scene, Options{.threads = 1, .simd = "auto", .jobs = {}}); });
    if (!world) return;
    ++ran_;
    note_words(scene);
    std::string fault = fly(*world);
    if (fault.empty()) {
      error_of([&] { extremes.change(*world); });
      fault = fly(*world);
    }
    EXPECT_EQ(fault, "") << "seed " << seed << "\n" << world->scene().to_toml();
  }

  static std::string fly(World& world) {
    for (int i = 0; i < 6; ++i, world.step()) {
      if (std::string fault = unsound_boid(world); !fault.empty()) return fault;
      for (const Pose& pose : poses_of(world))
        for (const float part : pose.rotation)
          if (!std::isfinite(part)) return "a rotation is not finite";
    }
    const std::string refusal = error_of([&] { world.restore(world.to_bytes()); });
    return refusal == "no error" ? "" : "its own state was refused: " + refusal;
  }

  void note_words(const Scene& scene) {
    for (const Key& key : list_keys(SceneAccess::settings(scene))) {
      if (key.parameter->choices.empty()) continue;
      const Value value = scene.get(key.path());
      for (const Value& word : value.is_list() ? value.list() : Value::List(1, value))
        words_run_.insert(word.text());
    }
  }

  TempFolder shapes_;
  std::uint64_t ran_ = 0;
  std::set<std::string> words_run_;
};

TEST_F(ExtremeScenes, AreRefusedOrStayFiniteAndInsideTheWorld) { try_seeds(300); }

TEST_F(ExtremeScenes, DISABLED_AreRefusedOrStayFiniteAndInsideTheWorldByTheThousand) {
  try_seeds(5000);
}

}  // namespace
}  // namespace volery
