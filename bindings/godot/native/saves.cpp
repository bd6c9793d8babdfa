#include "saves.hpp"

#include <utility>

#include "base/text.hpp"
#include "base/vec3.hpp"

namespace volery::godot {

Variant save(Host& host, Arguments given) {
  if (given[0].flag()) return pack(kBytes, host.world().to_bytes());
  World copy = host.world();
  std::vector<Edit> edits;
  // Only the names of the level's colliders start with a colon.
  for (const std::string& name : copy.scene().names("obstacles"))
    if (name.starts_with(':')) edits.push_back({"obstacles." + name, {}, Edit::Kind::kErase});
  copy.apply(edits);
  return pack(kBytes, copy.to_bytes());
}

Variant open_save(Host& host, Arguments given) {
  World loaded = host.world();
  loaded.restore(given[0].packed<const std::byte>(kBytes));
  const Scene& saved = host.opened_save.emplace(std::move(loaded)).scene();
  const Vec3f corner(Vec3d(saved.get("world.origin").vector()) +
                     Vec3d(saved.get("world.size").vector()));
  return Variant::array(
      {texts_of(saved.names("species")), Variant(corner.at, host.world().dimensions())});
}

Variant take_save(Host& host, Arguments /*given*/) {
  if (!host.opened_save) fail("no save has been opened");
  World loaded = std::move(*host.opened_save);
  host.opened_save.reset();
  const Scene& saved = loaded.scene();
  // A count that differed from the saved one would spawn or remove boids.
  Scene scene = host.world().scene();
  for (const std::string& name : saved.names("species"))
    if (const std::string count = "species." + name + ".count";
        scene.has_item(count) && scene.get(count).whole() != saved.get(count).whole())
      scene.set(count, saved.get(count));
  loaded.set_scene(scene);
  keep_poses(loaded);
  host.running = std::move(loaded);
  return true;
}

Variant copy_boids(Host& host, Arguments given) {
  const std::uint32_t species = species_of(host, given[0]);
  std::vector<Boid> boids = host.world().boids();
  std::erase_if(boids, [&](const Boid& each) { return each.species != species; });
  const Variant states = Variant::empty(kArray);
  for (const Boid& each : boids) states.append(host.world().state(each.id));
  return Variant::array({pack(kBytes, boids), states});
}

Variant replace_boids(Host& host, Arguments given) {
  World& world = host.world();
  const std::uint32_t species = species_of(host, given[0]);
  const auto copied = given[1].packed<const Boid>(kBytes);
  std::vector<Boid> boids(copied.begin(), copied.end());
  for (Boid& each : boids) each.species = species;
  std::vector<Id> old(world.count(species));
  world.read({.capacity = old.size(), .ids = {old.data()}, .only_species = species});
  const Id first = world.add(boids);
  world.remove(old);
  std::map<std::string, std::vector<Id>> by_state;
  for (Id i = 0; i < boids.size(); ++i) by_state[given[2][i].text()].push_back(first + i);
  for (const std::string& state : world.scene().names("species." + given[0].text() + ".states"))
    world.set_state(by_state[state], state);
  return true;
}

}  // namespace volery::godot
