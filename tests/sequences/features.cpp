#include "sequences/features.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/random_scene.hpp"
#include "scene/lookup.hpp"
#include "support/errors.hpp"
#include "volery/keys.hpp"

namespace volery {
namespace {

class FeatureAdder {
 public:
  FeatureAdder(Scene& scene, Dice& dice)
      : scene_(scene),
        dice_(dice),
        species_(dice.one_of(scene.names("species"))),
        states_(scene.names("species." + species_ + ".states")),
        prefix_("species." + species_ + ".") {
    const Vec3d size = vector_of(scene.get("world.size"));
    side_ = *std::min_element(size.at.begin(), size.at.begin() + dice.dimensions);
  }

  void add_state() {
    prefix_ += std::string("states.") + dice_.one_of({"p", "q", "r", "s"}) + ".";
    set("gait", dice_.one_of({"fly", "fly", "walk", "perch"}));
    if (dice_.chance(0.5)) set("speed.max", dice_.between(2, 9));
    if (dice_.chance(0.3)) set("body.radius", dice_.between(0, 0.4));
    if (dice_.chance(0.2)) set("body.collides", true);
    if (dice_.chance(0.2)) set("walk.step", dice_.between(0, 1));
  }

  void add_trigger() {
    if (states_.size() < 2) return add_state();
    prefix_ += std::string("triggers.") + dice_.one_of({"x", "y", "z"}) + ".";
    set("to", dice_.one_of(states_));
    const double soonest = dice_.between(0, 0.6);
    set("after", dice_.chance(0.5) ? Value(soonest) : Value{soonest, 2 * soonest});
    if (dice_.chance(0.2)) set("rate", dice_.between(0.5, 5));
    if (dice_.chance(0.4)) set("delay", dice_.between(0, 0.6));
    if (dice_.chance(0.2)) set("follows", dice_.between(0, 0.5));
    if (dice_.chance(0.3)) set("on", dice_.one_of({"landed", "arrived", "caught", "hit"}));
    const std::string section = dice_.one_of({"species", "goals", "obstacles"});
    if (const auto names = scene_.names(section); !names.empty() && dice_.chance(0.3))
      set(dice_.one_of({"near", "far"}), section + "." + dice_.one_of(names));
  }

  void add_gait() { set("gait", dice_.one_of({"walk", "perch"})); }

  void add_flight() {
    if (dice_.chance(0.6)) set("reaction.interval", dice_.between(0, 0.3));
    if (dice_.chance(0.5)) set("turning.inertia", dice_.between(0, 0.5));
    if (dice_.chance(0.3)) set("cohesion.border", dice_.between(0, 10));
    if (!dice_.chance(0.3)) return;
    set("cruise.weight", dice_.between(0, 40));
    set("noise.rotation", dice_.between(0, 3));
  }

  void add_hunt() {
    prefix_ += "chases." + dice_.one_of(scene_.names("species")) + ".";
    set("catch", dice_.between(0, side_ / 20));
    if (dice_.chance(0.3)) set("lead", dice_.between(0, 1));
  }

  void add_place_pursuit() {
    const std::vector<std::string> names = scene_.names(dice_.one_of({"goals", "obstacles"}));
    if (names.empty()) return set("body.collides", true);
    prefix_ += dice_.one_of({"chases.", "flees."}) + dice_.one_of(names) + ".";
    set("radius", dice_.between(0, side_));
  }

  void add_species() {
    replace("species", dice_.one_of({"A", "b2", "d"}));
    set("count", dice_.below(20));
  }

  void add_goal() {
    replace("goals", dice_.one_of({"g1", "g2"}));
    dice_.chance(0.3) ? set("path", points(3)) : set("at", place());
    if (dice_.chance(0.5))
      set("arrive", dice_.between(0, side_ / 3));
    else if (states_.empty())
      set("inner_radius", side_ / 5);
    if (dice_.chance(0.4)) {
      set("route", true);
      set("resolution", largest(vector_of(scene_.get("world.size"))) / dice_.between(4, 14));
    }
    restrict_it();
  }

  void add_solid() {
    const std::string name = dice_.one_of({"o1", "o2", "o3", "o4"});
    replace("obstacles", name);
    const bool tank = dice_.chance(0.12);
    add_shape(name, side_ * (tank ? dice_.between(0.3, 0.7) : dice_.between(0.05, 0.3)));
    if (tank) set("inside", true);
    if (dice_.chance(0.25)) set("velocity", dice_.value(dice_.within(4)));
    if (dice_.chance(0.2)) set("spin", angles(200));
    restrict_it();
  }

  void add_perch() {
    replace("perches", dice_.one_of({"rail", "wire"}));
    if (dice_.chance(0.3)) return set("points", points(6));
    if (const std::vector<std::string> solids = scene_.names("obstacles");
        !solids.empty() && dice_.chance(0.4)) {
      set("on", dice_.one_of(solids));
      return set("spacing", side_ / 30);
    }
    set("at", place());
    set("to", place());
    set("spacing", side_ / 10);
  }

  void add_emitter() {
    replace("emitters", "nest");
    set("species", species_);
    set("at", place());
    set("rate", dice_.between(0, 30));
    set("limit", dice_.below(60));
  }

  void add_sink() {
    replace("sinks", "pit");
    set("at", place());
    set("radius", dice_.between(0, side_ / 6));
    restrict_it();
  }

  void add_model() {
    set("look.model", VOLERY_SOURCE_DIR "/examples/models/hen.glb");
    if (dice_.chance(0.5)) set("look.once", "Peck");
    if (dice_.chance(0.3)) set("look.clip", Value::List(dice_.below(2), Value("Fly")));
  }

  void add_lod() {
    if (dice_.chance(0.7)) set("lod.near", dice_.between(0, side_ / 2));
    if (dice_.chance(0.7)) set("lod.far", dice_.between(0, side_));
    replace("observers", dice_.one_of({"eye", "lens"}));
    set("at", place());
  }

  void add_stream() {
    const std::string name = dice_.one_of({"g1", "s1"});
    if (dice_.chance(0.3)) set("spawn.along", name);
    replace("goals", name);
    set("path", points(2 + dice_.below(4)));
    set("width", dice_.between(0, side_ / 3));
    if (dice_.chance(0.3)) set("loop", false);
    restrict_it();
  }

  void add_formation() {
    const std::string name = dice_.one_of({"f1", "f2"});
    replace("formations", name);
    restrict_it();
    if (dice_.chance(0.5)) set("weight", dice_.between(0, 50));
    if (const auto leaders = scene_.names(dice_.one_of({"species", "goals"}));
        !leaders.empty() && dice_.chance(0.4))
      return set("behind", dice_.one_of(leaders));
    if (dice_.chance(0.4)) {
      set("points", points(60));
    } else {
      scene_.set_mesh("formations." + name, std::vector<float>{0, 0, 0, 4, 0, 1, 0, 3, 0},
                      std::vector{0U, 1U, 2U});
      set("at", place());
    }
    if (dice_.chance(0.4)) set("spin", angles(200));
  }

  void add_cue() {
    std::vector<std::string> paths = scene_.paths();
    const std::string part =
        dice_.one_of({"species.", "goals.", "obstacles.", "formations.", ".count", "world.dt"});
    std::erase_if(paths, [&](const std::string& path) {
      return path.find(part) == std::string::npos || path.starts_with("cues.") ||
             !scene_.applies(path);
    });
    replace("cues", dice_.one_of({"c1", "c2", "c3"}));
    set("time", dice_.between(0, 0.8));
    if (dice_.chance(0.6)) set("over", dice_.between(0, 1));
    if (!states_.empty() && dice_.chance(0.4))
      set("set.species." + species_ + ".state", dice_.one_of(states_));
    if (paths.empty()) return;
    const std::string path = dice_.one_of(paths);
    set("set." + path, varied_value(scene_, path, dice_));
  }

 private:
  void set(const std::string& key, const Value& value) { scene_.set(prefix_ + key, value); }
  Value place() { return dice_.value(point_in_box(scene_, dice_)); }
  Value angles(double most) {
    return dice_.dimensions == 2 ? dice_.between(-most, most) : dice_.value(dice_.within(most));
  }
  Value points(std::size_t count) {
    Value::List list(count);
    for (Value& point : list) point = place();
    return list;
  }

  void replace(const std::string& section, const std::string& name) {
    prefix_ = section + "." + name + ".";
    scene_.add(section + "." + name);
    scene_.erase(section + "." + name);
  }

  void restrict_it() {
    if (dice_.chance(0.2)) set("species", species_);
    if (!states_.empty() && dice_.chance(0.35)) set("states", dice_.one_of(states_));
  }

  void add_shape(const std::string& name, double radius) {
    const std::string shape = dice_.one_of(
        {"sphere", "sphere", "box", "box", "capsule", "cylinder", "plane", "hull", "terrain"});
    const Vec3d at = point_in_box(scene_, dice_);
    if (shape == "terrain") {
      scene_.set_heights(name, std::vector<float>{0, 1, 3, 2, 5, 1, 0, 2, NAN}, 3);
      return set("flip_diagonal", at[0] > at[1]);
    }
    set("shape", shape);
    if (shape == "plane" && dice_.chance(0.7)) return;
    set("at", dice_.value(at));
    set("radius", radius);
    if (shape == "plane") set("normal", dice_.value(dice_.within(1)));
    if (shape == "capsule" || shape == "cylinder") set("to", dice_.value(at + dice_.within(3)));
    if (shape == "box") {
      set("size", dice_.value(dice_.between(Vec3d::splat(0.02), Vec3d::splat(3 * radius))));
      set("rotation", angles(90));
    }
    if (shape != "hull") return;
    set("scale", radius);
    // Preparing a surface is slow, so most of them are 2D.
    if (dice_.dimensions == 3 && dice_.chance(0.7)) return set("shape", "sphere");
    Value::List corners(6);
    for (Value& corner : corners) corner = dice_.value(dice_.within(1.5));
    set("points", corners);
  }

  Scene& scene_;
  Dice& dice_;
  std::string species_;
  std::vector<std::string> states_;
  std::string prefix_;
  double side_;  ///< The box's shortest.
};

Value varied_number(const KeyInfo& info, double now, Dice& dice) {
  const double number = now != 0 && std::isfinite(now) ? now * dice.between(0.6, 1.6)
                                                       : dice.between(0, info.usual_high / 4);
  return info.type == KeyType::kWhole ? Value(std::lround(number)) : Value(number);
}

/// Changes each number in it by up to `reach`.
Value jittered(const Value& value, double reach, Dice& dice) {
  if (value.is_number()) return value.number() + dice.between(-reach, reach);
  if (!value.is_list()) return value;
  Value::List list = value.list();
  for (Value& entry : list) entry = jittered(entry, reach, dice);
  return list;
}

}  // namespace

Vec3d point_in_box(const Scene& scene, Dice& dice) {
  const Vec3d origin = vector_of(scene.get("world.origin"));
  return dice.between(origin, origin + vector_of(scene.get("world.size")));
}

void add_feature(Scene& scene, Dice& dice) {
  using Adder = FeatureAdder;
  constexpr std::array kFeatures{
      &Adder::add_state,   &Adder::add_state,   &Adder::add_state,     &Adder::add_trigger,
      &Adder::add_trigger, &Adder::add_trigger, &Adder::add_gait,      &Adder::add_hunt,
      &Adder::add_species, &Adder::add_goal,    &Adder::add_goal,      &Adder::add_solid,
      &Adder::add_solid,   &Adder::add_solid,   &Adder::add_perch,     &Adder::add_perch,
      &Adder::add_emitter, &Adder::add_sink,    &Adder::add_lod,       &Adder::add_place_pursuit,
      &Adder::add_model,   &Adder::add_stream,  &Adder::add_formation, &Adder::add_cue,
      &Adder::add_cue,     &Adder::add_flight,  &Adder::add_flight};
  Adder adder(scene, dice);
  (adder.*kFeatures[dice.below(kFeatures.size())])();
}

Scene mixed_scene(Dice& dice) {
  for (;;) {
    Scene scene = random_scene(dice.below(1U << 30), 1, true).scene;
    dice.dimensions = static_cast<int>(scene.get("world.size").list().size());
    for (const std::string& name : scene.names("species"))
      scene.set("species." + name + ".count", dice.below(40));
    for (int i = 0; i < 20; ++i) {
      Scene richer = scene;
      try {
        add_feature(richer, dice);
        richer.validate();
        scene = richer;
      } catch (const Error&) {
        continue;  // This feature doesn't fit the others.
      }
    }
    if (error_of([&] { const World world(scene, {.threads = 1}); }) == "no error") return scene;
  }
}

Value varied_value(const Scene& scene, const std::string& path, Dice& dice) {
  const KeyInfo& info = key(path);
  const Value now = scene.get(path);
  if (now.is_flag()) return !now.flag();
  if (!info.choices.empty()) return dice.one_of(info.choices);
  if (now.is_number()) return varied_number(info, now.number(), dice);
  if (info.type == KeyType::kSpeciesNames) return dice.one_of(scene.names("species"));
  if (path.ends_with(".look.clip") || path.ends_with(".look.once"))
    return dice.one_of({"Idle", "Run", "Peck", "Fly"});
  if (info.type == KeyType::kName || info.type == KeyType::kNames)
    return dice.one_of({"p", "q", "r", "a", "b", "rail"});
  return jittered(now, dice.chance(0.7) ? 0.5 : 5, dice);
}

}  // namespace volery
