#include "engine/random_scene.hpp"

#include <cmath>

#include "api/scene_access.hpp"
#include "solid/solids.hpp"
#include "support/dice.hpp"

namespace volery {
namespace {

class Maker : Dice {
 public:
  Maker(std::uint64_t seed, bool drawn) : Dice(seed), drawn_(drawn) {}

  RandomScene make(std::uint32_t most_boids) {
    make_world();
    names_.resize(1 + below(3));
    for (const std::string& name : names_) scene_.set("species." + name + ".mass", between(0.5, 3));
    for (const std::string& name : names_) {
      prefix_ = "species." + name + ".";
      make_vision();
      make_rules();
      make_urges();
      make_own_model();
    }
    make_places();
    RandomScene made{scene_, make_boids(1 + below(most_boids))};
    if (chance(0.4)) add_traits(made);
    return made;
  }

 private:
  Vec3d in_box() { return between(origin_, origin_ + size_); }
  void set(const std::string& key, const Value& given) { scene_.set(prefix_ + key, given); }
  void maybe(double share, const std::string& key, double low, double high) {
    if (chance(share)) set(key, between(low, high));
  }

  void make_world() {
    dimensions = 2 + static_cast<int>(below(2));
    size_ = between(Vec3d::splat(3), Vec3d::splat(chance(0.3) ? 8 : 40));
    origin_ = within(20);
    Value::List edges;
    const bool torus = chance(0.3);
    for (int k = 0; k < dimensions; ++k) {
      edges.emplace_back(torus ? "wrap" : one_of({"wrap", "bounce", "steer", "open"}));
      wraps_ |= edges.back() == Value("wrap");
    }
    prefix_ = "world.";
    set("size", value(size_));
    set("origin", value(origin_));
    set("edges", edges);
    set("dt", between(0.01, 0.2));
    set("seed", below(1000));
    if (chance(0.2)) set("wind", value(within(2)));
  }

  void make_vision() {
    const double radius = between(0.5, chance(0.5) ? 3 : 8);
    set("separation.radius", chance(0.1) ? 0 : between(0, radius));
    if (!wraps_ && chance(0.3)) return set("vision.radius", kUnlimited);
    set("vision.radius", radius);
    maybe(0.6, "vision.angle", 20, 340);
    const bool nearest = chance(0.4);
    if (nearest) set("vision.nearest", 1 + below(chance(0.7) ? 8 : 30));
    if (chance(0.2)) {
      set("vision.rays", 1 + below(chance(0.8) ? 12 : 70));
      set("vision.hits", 1 + below(3));
    } else if (nearest && chance(0.5)) {
      set("vision.radius", kUnlimited);
    }
  }

  void make_rules() {
    set("body.radius", between(0.05, 0.5));
    set("steering", one_of({"force", "unit", "reynolds"}));
    set("alignment.match", one_of({"velocity", "heading"}));
    set("separation.falloff", one_of({"inverse", "inverse_square", "constant", "proportional"}));
    for (const char* key : {"cohesion.weight", "alignment.weight", "separation.weight"})
      set(key, chance(0.1) ? 0 : between(-1, 4));
    set("speed.min", chance(0.3) ? 0 : between(0.5, 2));
    set("speed.max", between(2, 6));
    maybe(0.3, "limits.force", 0.5, 10);
    maybe(0.3, "limits.turn", 10, 1000);
    Value::List mates;
    for (const std::string& name : names_)
      if (chance(0.4)) mates.emplace_back(name);
    set("flocks_with", mates);
  }

  void make_urges() {
    set("walls.weight", between(0, 10));
    set("walls.margin", between(0.2, 3));
    set("walls.ramp", chance(0.5));
    maybe(0.3, "cruise.weight", -1, 2);
    set("cruise.speed", between(0, 4));
    maybe(0.3, "level.weight", 0, 2);
    for (const std::string& name : names_) {
      for (const std::string urge : {"flees.", "chases."}) {
        if (prefix_ == "species." + name + "." || !chance(0.3)) continue;
        set(urge + name + ".weight", between(-1, 5));
        set(urge + name + ".radius", between(1, 20));
      }
    }
    if (!drawn_) return;
    maybe(0.4, "turbulence.weight", 1, 5);
    maybe(0.4, "wander.weight", 1, 5);
    maybe(0.4, "speed.spread", 0, 0.5);
    if (!chance(0.3)) return;
    set("steering", one_of({"vicsek", "couzin"}));
    set("noise.kind", one_of({"angle", "vector"}));
    set("update", one_of({"forward", "backward"}));
    set("zones.normalize", chance(0.5));
    maybe(0.8, "noise.amount", 0, 3);
  }

  void make_own_model() {
    for (const std::string rule : {"pairs.one.", "pairs.two."}) {
      if (!chance(0.3)) continue;
      set(rule + "with", names_[below(names_.size())]);
      set(rule + "radius", between(0.5, chance(0.5) ? 3 : 8));
      set(rule + "mean", chance(0.5));
      for (const char* curve : {"pull", "align"}) {
        Value::List values(below(7));
        for (Value& value : values) value = between(-1, 1);
        set(rule + curve, values);
      }
      if (chance(0.3)) set("steering", "none");
    }
    if (chance(0.3)) set("prefers.direction", value(within(2)));
    maybe(0.7, "prefers.weight", -1, 2);
    maybe(0.2, "noise.diffusion", 0, 2);
    set("zones.overlap", chance(0.3));
  }

  void add_traits(RandomScene& made) {
    for (const std::string_view key : kTraitKeys) {
      if (!chance(0.5)) continue;
      for (std::size_t i = 0; i < made.boids.size(); ++i)
        made.traits[std::string(key)].push_back(chance(0.2) ? NAN
                                                : chance(0.1) && key != "speed.max"
                                                    ? 0.F
                                                    : static_cast<float>(between(0.3, 3)));
    }
  }

  void make_places() {
    if (chance(0.4)) {
      prefix_ = "goals.home.";
      set("at", value(in_box()));
      const double weight = between(-2, 5);
      set("weight", weight);
      maybe(0.5, "radius", 2, 15);
      if (weight > 2 && !drawn_) set("inner_radius", weight);
      if (chance(0.5)) set("species", names_[0]);
    }
    for (const std::string shape : {"point", "sphere", "capsule"}) {
      if ((shape != "point" && !drawn_) || !chance(0.3)) continue;
      prefix_ = "obstacles." + shape + ".";
      set("shape", shape);
      set("at", value(in_box()));
      set("radius", between(0.2, shape == "point" ? 5 : 1));
    }
  }

  std::vector<Boid> make_boids(std::uint32_t count) {
    const Model model = SceneAccess::model(scene_);
    const Solids solids(model, {});
    const bool clumped = chance(0.4);
    const bool weighed = chance(0.2);
    const bool twins = drawn_ && chance(0.3);
    std::vector<Boid> boids;
    Vec3d clump = in_box();
    for (Id id = below(10); boids.size() < count; id += 1 + below(3)) {
      if (chance(0.03)) clump = in_box();
      Vec3f position(clumped ? clump + within(0.7) : in_box());
      if (twins && !boids.empty() && chance(0.1)) position = boids.back().position;
      if (model.bounds.wall_passed(position) >= 0 ||
          solids.set().container(Vec3d(model.bounds.wrapped(position)))) {
        clump = in_box();
        continue;
      }
      const Vec3f velocity(chance(0.05) ? Vec3d{} : within(3));
      const auto mass = static_cast<float>(weighed && chance(0.5) ? between(0.1, 10) : 0);
      boids.push_back({id, below(names_.size()), position.at, velocity.at, mass});
    }
    return boids;
  }

  bool drawn_;
  Scene scene_;
  std::string prefix_;
  std::vector<std::string> names_{"a", "b", "c"};
  Vec3d origin_, size_;
  bool wraps_ = false;
};

}  // namespace

World RandomScene::world(const Options& options) const {
  World made(scene, boids, options);
  std::vector<Id> ids(boids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = boids[i].id;
  for (const auto& [key, values] : traits)
    made.set_trait(key, ids, std::span(values).first(ids.size()));
  return made;
}

RandomScene random_scene(std::uint64_t seed, std::uint32_t most_boids, bool drawn) {
  return Maker(seed, drawn).make(most_boids);
}

}  // namespace volery
