#include "sequences/calls.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "scene/lookup.hpp"
#include "sequences/features.hpp"
#include "support/errors.hpp"
#include "volery/measures.hpp"

namespace volery {
namespace {

constexpr Id kNobody = 4'000'000'000;

void draw(World& world, std::size_t capacity) {
  std::vector<float> matrices(16 * capacity), animation(4 * capacity), clips(8 * capacity);
  world.read({.capacity = capacity, .matrices = {matrices.data()}},
             {.animation = {animation.data()}, .clips = {clips.data()}});
  // The hen has six clips besides its rest pose.
  for (std::size_t i = 0; i < clips.size(); i += 8)
    if (!(clips[i] >= 0 && clips[i] < 7 && clips[i + 1] >= 0 && clips[i + 1] < 7 &&
          std::isfinite(clips[i + 3])))
      throw std::logic_error("a boid plays a clip that its model lacks");
}

/// Reads as a renderer that uploads once a step does, and only the boids on one side of a point.
void upload(World& world, Vector point) {
  const std::size_t capacity = world.count();
  std::vector<float> positions(3 * capacity), motion(8 * capacity), animation(4 * capacity);
  const ClipPlane side{1, 0, 0, -point[0]};
  BoundingBox box;
  const std::size_t count = world.read({.capacity = capacity,
                                        .positions = {positions.data()},
                                        .motion = {motion.data()},
                                        .frustum = {&side, 1},
                                        .bounds = &box},
                                       {.animation = {animation.data()}});
  for (std::size_t i = 0; i < 3 * count; ++i)
    for (const float x : {positions[i], positions[i] - motion[i / 3 * 8 + i % 3]})
      if (!(x >= box.low[i % 3] && x <= box.high[i % 3]))
        throw std::logic_error("a boid is outside the box that was read");
}

}  // namespace

/// A call that is described by its own source.
#define VOLERY_CALL(...)                             \
  Call {                                             \
    #__VA_ARGS__, [=](World& world) { __VA_ARGS__; } \
  }

std::string Caller::any_species() { return "species." + dice_.one_of(scene_.names("species")); }
Vector Caller::any_point() { return Vec3f(point_in_box(scene_, dice_)).at; }
Id Caller::any_id() { return boids_.empty() ? 0 : dice_.one_of(boids_).id; }

/// They are of one species, so that they have the same states.
std::vector<Id> Caller::some_ids() {
  std::vector<Id> ids;
  const std::uint32_t species = boids_.empty() ? 0 : dice_.one_of(boids_).species;
  for (const Boid& boid : boids_)
    if (boid.species == species && dice_.chance(0.3)) ids.push_back(boid.id);
  return ids;
}

Call Caller::change() {
  constexpr std::array kKinds{&Caller::step,       &Caller::step,       &Caller::step,
                              &Caller::set_key,    &Caller::set_key,    &Caller::erase,
                              &Caller::set_scene,  &Caller::move_solid, &Caller::move_solid,
                              &Caller::edit_boids, &Caller::edit_boids, &Caller::batch};
  return (this->*kKinds[dice_.below(kKinds.size())])();
}

Call Caller::step() {
  if (const double seconds = dice_.between(0, 0.5); dice_.chance(0.3))
    return {fmt::format("advance({})", seconds), [=](World& world) { world.advance(seconds, 8); }};
  const int steps = 1 + static_cast<int>(dice_.below(dice_.chance(0.2) ? 30 : 3));
  return {fmt::format("step({})", steps), [=](World& world) { world.step(steps); }};
}

Call Caller::set(const std::string& path, const Value& value) {
  return {fmt::format("set({}, {})", path, value.to_toml()),
          [=](World& world) { world.set(path, value); }};
}

std::optional<Edit> Caller::any_key_edit() {
  if (dice_.chance(0.15)) return Edit{any_species() + ".count", dice_.below(70)};
  std::vector<std::string> paths = scene_.paths();
  // The species have most of the keys, so the rarer ones are favored.
  const std::string part =
      dice_.one_of({"", "", "world.dt", "world.size", "world.", ".gait", "goals.", "perches.",
                    "obstacles.", ".triggers.", "observers.", "formations.", "cues."});
  std::erase_if(paths, [&](const std::string& path) {
    return path.find(part) == std::string::npos || !scene_.applies(path);
  });
  if (paths.empty()) return {};
  const std::string path = dice_.one_of(paths);
  return Edit{path, varied_value(scene_, path, dice_)};
}

Call Caller::set_key() {
  const std::optional<Edit> edit = any_key_edit();
  return edit ? set(edit->path, edit->value) : step();
}

std::string Caller::any_erasable() {
  std::string section =
      dice_.one_of({"species", "goals", "obstacles", "perches", "emitters", "sinks", "observers",
                    "formations", "cues", ".states", ".states", ".triggers", ".triggers"});
  if (section.starts_with('.')) section = any_species() + section;
  const std::vector<std::string> names = scene_.names(section);
  return names.empty() ? any_species() + ".gait" : section + "." + dice_.one_of(names);
}

Call Caller::batch() {
  std::vector<Edit> edits;
  std::string text;
  for (auto left = dice_.below(5); left > 0; --left) {
    if (dice_.chance(0.2)) {
      edits.push_back({any_erasable(), {}, Edit::Kind::kErase});
      text += " erase " + edits.back().path + ";";
    } else if (dice_.chance(0.15)) {
      edits.push_back(
          {dice_.one_of({"species.new", "goals.new", "obstacles.new"}), {}, Edit::Kind::kAdd});
      text += " add " + edits.back().path + ";";
    } else if (const std::optional<Edit> edit = any_key_edit()) {
      edits.push_back(*edit);
      text += fmt::format(" {} = {};", edit->path, edit->value.to_toml());
    }
  }
  return {"apply(" + text + " )", [=](World& world) { world.apply(edits); }};
}

Call Caller::erase() {
  const std::string path = any_erasable();
  return {"erase(" + path + ")", [=](World& world) { world.erase(path); }};
}

Call Caller::set_scene() {
  Scene scene = scene_;
  if (error_of([&] { add_feature(scene, dice_); }) != "no error") return step();
  if (const auto names = scene.names("obstacles"); !names.empty() && dice_.chance(0.3)) {
    const std::string name = dice_.one_of(names);
    return {"set_obstacle(" + name + ")", [=](World& world) { world.set_obstacle(name, scene); }};
  }
  return {"set_scene(with a feature)", [=](World& world) { world.set_scene(scene); }};
}

Call Caller::move_solid() {
  const std::vector<std::string> names = scene_.names("obstacles");
  const Vector point = any_point();
  if (names.empty() || dice_.chance(0.15))
    return {fmt::format("shift_origin({})", point),
            [=](World& world) { world.shift_origin(point); }};
  const std::string path = "obstacles." + dice_.one_of(names);
  if (dice_.chance(0.2))
    return {fmt::format("teleport({}, {})", path, point),
            [=](World& world) { world.teleport(path, point); }};
  const std::string key = path + dice_.one_of({".at", ".at", ".at", ".radius", ".rotation"});
  return set(key, varied_value(scene_, key, dice_));
}

Call Caller::edit_boids() {
  const std::vector<Id> ids = some_ids();
  const std::uint32_t species = dice_.below(scene_.names("species").size());
  const std::vector<Boid> one{
      {any_id(), species, any_point(), Vec3f(dice_.within(3)).at, dice_.chance(0.2) ? 2.F : 0.F}};
  const std::vector<Vector> forces(ids.size(), Vec3f(dice_.within(5)).at);
  const std::vector<float> values(ids.size(), dice_.chance(0.3) ? NAN : 2.5F);
  const std::string state = dice_.one_of({"p", "q", "r", "s"});
  const std::string trait =
      dice_.one_of({"speed.max", "alignment.weight", "separation.weight", "noise.diffusion"});
  return dice_.one_of(std::vector{
      VOLERY_CALL(world.add(one)), VOLERY_CALL(world.update(one)), VOLERY_CALL(world.remove(ids)),
      VOLERY_CALL(world.set_state(ids, state)), VOLERY_CALL(world.set_state(ids, state)),
      VOLERY_CALL(world.set_species(ids, species)), VOLERY_CALL(world.set_forces(ids, forces)),
      VOLERY_CALL(world.set_trait(trait, ids, values))});
}

Call Caller::read() {
  const Vector from = any_point(), to = any_point();
  const Id id = any_id();
  using Found = std::vector<World::Neighbor>;
  return dice_.one_of(std::vector {
    VOLERY_CALL(draw(world, world.count())), VOLERY_CALL(world.explain(id)),
        VOLERY_CALL(world.endings(id)), VOLERY_CALL(world.cast(from, to, 0.2F)),
        VOLERY_CALL(Found found; world.within(from, 3, found)),
        VOLERY_CALL(Found found; world.nearest(from, 3, found)), VOLERY_CALL(world.pairs()),
        VOLERY_CALL(world.warnings()), VOLERY_CALL(world.profile()), VOLERY_CALL(measure(world)),
        VOLERY_CALL(world.boids()), VOLERY_CALL(upload(world, from)),
        VOLERY_CALL(world.interpolation())
  });
}

Call Caller::mistake() {
  const std::vector<Id> nobody{any_id(), kNobody}, somebody{any_id()};
  const std::vector<Boid> nowhere{{any_id(), 0, {NAN, 0, 0}}};
  const std::vector<Vector> forces(2);
  const std::vector<float> values(2, 1);
  const std::string species = any_species();
  const std::vector<Edit> spoiled{{species + ".count", 3},
                                  {any_erasable(), {}, Edit::Kind::kErase},
                                  {"obstacles.late.radius", 1},
                                  {"goals.late.species", Value::List{"none"}}};
  using Found = std::vector<World::Neighbor>;
  return dice_.one_of(std::vector {
    VOLERY_CALL(world.remove(nobody)), VOLERY_CALL(world.add(nowhere)),
        VOLERY_CALL(world.update(nowhere)), VOLERY_CALL(world.set_state(somebody, "none")),
        VOLERY_CALL(world.set_species(somebody, 200)), VOLERY_CALL(world.set_species(nobody, 0)),
        VOLERY_CALL(world.set_forces(nobody, forces)),
        VOLERY_CALL(world.set_trait("speed.max", nobody, values)), VOLERY_CALL(world.trait("none")),
        VOLERY_CALL(world.boid(kNobody)), VOLERY_CALL(world.state(kNobody)),
        VOLERY_CALL(world.endings(kNobody)), VOLERY_CALL(world.explain(kNobody)),
        VOLERY_CALL(world.read({.only_species = 200})), VOLERY_CALL(world.cast({}, {}, -1)),
        VOLERY_CALL(world.read({.capacity = world.count(), .margin = NAN})),
        VOLERY_CALL(Found found; world.within({}, -1, found)), VOLERY_CALL(world.pairs(-1)),
        VOLERY_CALL(world.placement(species)), VOLERY_CALL(measure(world, "none")),
        VOLERY_CALL(measure(world, "", -1)), VOLERY_CALL(correlation(world, "", 0)),
        VOLERY_CALL(world.advance(-1)), VOLERY_CALL(world.set_stepping("none")),
        VOLERY_CALL(world.set(species + ".count", -1)), VOLERY_CALL(world.set("world.dt", 0)),
        VOLERY_CALL(world.set("obstacles.none.to", "far")),
        VOLERY_CALL(world.teleport("obstacles.none", {})), VOLERY_CALL(world.apply(spoiled)),
        VOLERY_CALL(world.shift_origin({NAN, 0, 0})), VOLERY_CALL(world.set_scene(Scene())),
        VOLERY_CALL(world.restore(std::vector<std::byte>(40))),
  });
}

#undef VOLERY_CALL

}  // namespace volery
