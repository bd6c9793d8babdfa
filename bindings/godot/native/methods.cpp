#include "methods.hpp"

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "base/vec3.hpp"
#include "changes.hpp"
#include "level.hpp"
#include "looks.hpp"
#include "saves.hpp"

namespace volery::godot {
namespace {

Id id_of(std::int64_t whole) {
  if (whole < 0 || whole > std::numeric_limits<Id>::max()) fail("no boid has the id {}", whole);
  return static_cast<Id>(whole);
}

std::vector<Id> ids_of(const Variant& array) {
  std::vector<Id> ids;
  for (const std::int64_t whole : array.packed<const std::int64_t>(kIds))
    ids.push_back(id_of(whole));
  return ids;
}

Variant start(Host& host, Arguments given) {
  Scene scene;
  apply(scene, given[0]);
  host.running = World(
      scene, {.threads = static_cast<int>(std::clamp<std::int64_t>(given[1].whole(), 0, 1024))});
  keep_poses(host.world());
  return true;
}

Variant change_world(Host& host, Arguments given) {
  apply(host.world(), given[0]);
  return true;
}

Variant advance(Host& host, Arguments given) {
  return std::int64_t{host.world().advance(given[0].number(), static_cast<int>(given[1].whole()))};
}

Variant set_stepping(Host& host, Arguments given) {
  host.world().set_stepping(given[0].text());
  return true;
}

Variant wait_for_step(Host& host, Arguments /*given*/) {
  host.world().wait_for_step();
  return true;
}

/// Leaves out the observers that stand for cameras, whose names start with a colon.
Variant toml(Host& host, Arguments /*given*/) {
  Scene scene = host.world().scene();
  for (const std::string& name : scene.names("observers"))
    if (name.starts_with(':')) scene.erase("observers." + name);
  return scene.to_toml();
}

Variant step(Host& host, Arguments given) {
  host.world().step(std::max<std::int64_t>(given[0].whole(), 0));
  return true;
}

Variant profile(Host& host, Arguments /*given*/) {
  const Profile seconds = host.world().profile();
  Variant phases = Variant::empty(kDictionary);
  for (const auto& [name, member] : kProfilePhases) phases.put(std::string(name), seconds.*member);
  return phases;
}

/// Of the kinds whose bits are set: the kind, the species, the id, the other, the name and the
/// place.
Variant events(Host& host, Arguments given) {
  const World& world = host.world();
  const std::int64_t kinds = given[0].whole();
  const std::vector<std::string> species = world.scene().names("species");
  Variant found = Variant::empty(kArray);
  for (const Event& event : world.events())
    if (const auto kind = static_cast<std::uint32_t>(event.kind); (kinds >> kind & 1) != 0)
      found.append(Variant::array({kind, species.at(event.species), event.id, event.other,
                                   event.name, Variant(event.position, world.dimensions())}));
  return found;
}

/// For each species that has had events, the bits of their kinds.
Variant event_kinds(Host& host, Arguments /*given*/) {
  const World& world = host.world();
  Variant found = Variant::empty(kDictionary);
  if (world.events().empty()) return found;
  const std::vector<std::string> species = world.scene().names("species");
  std::vector<std::uint32_t> kinds(species.size());
  for (const Event& event : world.events())
    kinds.at(event.species) |= 1U << static_cast<std::uint32_t>(event.kind);
  for (std::size_t i = 0; i < kinds.size(); ++i)
    if (kinds[i] != 0) found.put(species[i], kinds[i]);
  return found;
}

/// Takes an array for each flock, with the members of `DrawSettings` in their order.
Variant set_drawn_flocks(Host& host, Arguments given) {
  std::vector<DrawSettings> flocks;
  for (std::size_t i = 0, count = given[0].size(); i < count; ++i) {
    const Variant each = given[0][i];
    flocks.push_back({species_of(host, each[0]), static_cast<float>(each[1].number()),
                      static_cast<float>(each[2].number()), each[3].flag(), each[4].flag(),
                      each[5].flag(), each[6].flag(), static_cast<float>(each[7].number())});
    const Variant state_scales = each[8];
    const auto scales = state_scales.packed<const float>(kFloats);
    flocks.back().state_scales.assign(scales.begin(), scales.end());
    flocks.back().hidden = ids_of(each[9]);
    std::sort(flocks.back().hidden.begin(), flocks.back().hidden.end());
  }
  host.culler.set_flocks(host.world(), flocks);
  return true;
}

/// Takes the points of the cameras and those of the shadows, or nothing if all may be seen.
std::optional<Sight> sight_of(Arguments given, std::size_t first) {
  if (given[first].is_nil()) return {};
  return Sight{given[first].packed<const Vector>(kPoints3),
               given[first + 1].packed<const Vector>(kPoints3)};
}

/// Returns the indices of the flocks that have to be filled again.
Variant cull(Host& host, Arguments given) {
  const auto cause = static_cast<Culler::Cause>(std::clamp<std::int64_t>(given[0].whole(), 0, 2));
  return pack(kInts, host.culler.cull(host.world(), cause, sight_of(given, 1)));
}

Variant covers(Host& host, Arguments given) {
  return host.culler.covers(given[0].packed<const Vector>(kPoints3));
}

/// Takes a flock's index, its order, and the arrays of its near and its far `InstanceBatch`.
/// Returns their counts, two corners of the box around the models, and whether they are all asleep.
Variant fill(Host& host, Arguments given) {
  DrawnFlock& flock = host.culler.flock(static_cast<std::size_t>(given[0].whole()));
  const auto order = static_cast<InstanceOrder>(std::clamp<std::int64_t>(given[1].whole(), 0, 2));
  std::array batches{InstanceBatch{given[2], given[3], given[4]},
                     InstanceBatch{given[5], given[6], given[7]}};
  if (given[3].type() != given[6].type() || given[4].type() != given[7].type())
    fail("expected the same kinds of arrays for both batches");
  const BoundingBox box =
      host.writer.write(host.world(), flock, order, host.culler.eyes(), batches);
  return Variant::array({static_cast<std::int64_t>(batches[0].count),
                         static_cast<std::int64_t>(batches[1].count), Variant(box.low, 3),
                         Variant(box.high, 3), flock.is_asleep()});
}

Variant count(Host& host, Arguments given) {
  return static_cast<std::int64_t>(host.world().count(species_of(host, given[0])));
}

Variant all_ids(Host& host, Arguments given) {
  const std::uint32_t species = species_of(host, given[0]);
  std::vector<Id> ids(host.world().count(species));
  host.world().read({.capacity = ids.size(), .ids = {ids.data()}, .only_species = species});
  return pack(kIds, std::vector<std::int64_t>(ids.begin(), ids.end()));
}

Variant positions(Host& host, Arguments given) {
  const std::uint32_t species = species_of(host, given[0]);
  const std::size_t boids = host.world().count(species);
  std::vector<float> xyz(3 * boids), xy;
  host.world().read({.capacity = boids, .positions = {xyz.data()}, .only_species = species});
  if (host.world().dimensions() == 3) return pack(kPoints3, xyz);
  for (std::size_t i = 0; i < boids; ++i) xy.insert(xy.end(), {xyz[3 * i], xyz[3 * i + 1]});
  return pack(kPoints2, xy);
}

/// The mean of a species' positions, or false if it has no boids.
Variant center(Host& host, Arguments given) {
  const std::uint32_t species = species_of(host, given[0]);
  std::vector<Vector> places(host.world().count(species));
  if (places.empty()) return false;
  host.world().read(
      {.capacity = places.size(), .positions = {places[0].data()}, .only_species = species});
  Vec3d sum;
  for (const Vector& place : places) sum += Vec3d(Vec3f(place));
  return {Vec3f(sum / static_cast<double>(places.size())).at, host.world().dimensions()};
}

/// Takes a species and an id. Returns the boid's axes and its position as it is drawn, or false if
/// the species has no such boid.
Variant boid_transform(Host& host, Arguments given) {
  World& world = host.world();
  const std::uint32_t species = species_of(host, given[0]);
  const int dimensions = world.dimensions();
  std::vector<Id> ids(world.count(species));
  std::vector<std::array<float, 12>> matrices(ids.size() + 1);
  world.read({.capacity = ids.size(),
              .ids = {ids.data()},
              .matrices = {matrices[0].data(), sizeof matrices[0]},
              .layout = dimensions == 2 ? MatrixLayout::kRows2x4 : MatrixLayout::kRows3x4,
              .only_species = species,
              .any_order = true});
  const auto found = std::find(ids.begin(), ids.end(), given[1].whole());
  if (found == ids.end()) return false;
  const std::array<float, 12>& rows = matrices[found - ids.begin()];
  Variant columns = Variant::empty(kArray);
  for (const std::size_t k : {0, 1, 2, 3})
    if (k != 2 || dimensions == 3)
      columns.append(Variant({rows[k], rows[4 + k], rows[8 + k]}, dimensions));
  return columns;
}

/// Its species, position, velocity and state.
Variant boid(Host& host, Arguments given) {
  const World& world = host.world();
  const Boid one = world.boid(id_of(given[0].whole()));
  return Variant::array({world.scene().names("species")[one.species],
                         Variant(one.position, world.dimensions()),
                         Variant(one.velocity, world.dimensions()), world.state(one.id)});
}

Variant add(Host& host, Arguments given) {
  const Boid one{0, species_of(host, given[0]), given[1].vector(), given[2].vector()};
  return host.world().add({&one, 1});
}

Variant remove(Host& host, Arguments given) {
  host.world().remove(ids_of(given[0]));
  return true;
}

Variant set_state(Host& host, Arguments given) {
  host.world().set_state(ids_of(given[0]), given[1].text());
  return true;
}

Variant set_trait(Host& host, Arguments given) {
  host.world().set_trait(given[0].text(), ids_of(given[1]), given[2].packed<const float>(kFloats));
  return true;
}

Variant set_species(Host& host, Arguments given) {
  host.world().set_species(ids_of(given[0]), species_of(host, given[1]));
  return true;
}

std::vector<std::int64_t> ids_among(const World& world, const std::vector<World::Neighbor>& found,
                                    std::uint32_t species) {
  std::vector<std::int64_t> ids;
  for (const World::Neighbor& each : found)
    if (world.boid(each.id).species == species) ids.push_back(each.id);
  return ids;
}

Variant within(Host& host, Arguments given) {
  std::vector<World::Neighbor> found;
  host.world().within(given[1].vector(), static_cast<float>(given[2].number()), found);
  return pack(kIds, ids_among(host.world(), found, species_of(host, given[0])));
}

/// Looks farther until it has enough of the one species.
Variant nearest(Host& host, Arguments given) {
  World& world = host.world();
  const std::uint32_t species = species_of(host, given[0]);
  const auto wanted =
      std::min<std::size_t>(std::max<std::int64_t>(given[2].whole(), 0), world.count(species));
  std::vector<World::Neighbor> found;
  std::vector<std::int64_t> ids;
  for (std::size_t k = wanted; ids.size() < wanted; k *= 4) {
    world.nearest(given[1].vector(), k, found);
    ids = ids_among(world, found, species);
  }
  ids.resize(wanted);
  return pack(kIds, ids);
}

/// Its last argument has the paths to pass through. Returns the path of the obstacle or species,
/// the boid or -1, the point, the normal and the distance. False for a miss.
Variant cast(Host& host, Arguments given) {
  World& world = host.world();
  std::vector<Handle> ignored(given[4].size());
  for (std::size_t i = 0; i < ignored.size(); ++i) ignored[i] = world.handle(given[4][i].text());
  const auto hit =
      world.cast(given[0].vector(), given[1].vector(), static_cast<float>(given[2].number()),
                 given[3].flag() ? Targets::kAll : Targets::kBoids, ignored);
  if (!hit) return false;
  const std::string path =
      hit->obstacle != 0
          ? world.path(hit->obstacle)
          : "species." + world.scene().names("species")[world.boid(hit->boid).species];
  return Variant::array({path, hit->obstacle != 0 ? std::int64_t{-1} : std::int64_t{hit->boid},
                         Variant(hit->point, world.dimensions()),
                         Variant(hit->normal, world.dimensions()), double{hit->distance}});
}

Variant default_in(Host& /*host*/, Arguments given) {
  const std::string path = given[1].text();
  return variant_of(scene_as_far_as_sound(given[0], path).get(path));
}

Variant applies_in(Host& /*host*/, Arguments given) {
  return scene_as_far_as_sound(given[0], "").applies(given[1].text());
}

}  // namespace

std::uint32_t species_of(Host& host, const Variant& name) {
  return host.world().scene().species_index(name.text());
}

Variant texts_of(const std::vector<std::string>& lines) {
  return variant_of(Value::List(lines.begin(), lines.end()));
}

void keep_poses(World& world) {
  std::vector<float> animation(4 * (world.count() + 1));
  world.read({.capacity = world.count(), .any_order = true}, {.animation = {animation.data()}});
}

World& Host::world() {
  if (!running) fail("the world isn't running; see its warnings");
  return *running;
}

const Variant& Arguments::operator[](std::size_t index) const {
  if (index >= pointers.size()) fail("expected at least {} arguments", index + 1);
  return Variant::at(pointers[index]);
}

std::span<const Method> methods() {
  static const std::vector<Method> all{
      {"error", [](Host& host, Arguments) { return Variant(host.error); }},
      {"error_path", [](Host& host, Arguments) { return Variant(host.error_path); }},
      {"profile", profile},
      {"toml", toml},
      {"scene_warnings",
       [](Host& host, Arguments) { return texts_of(host.world().scene().warnings()); }},
      {"run_warnings", [](Host& host, Arguments) { return texts_of(host.world().warnings()); }},
      {"time", [](Host& host, Arguments) { return Variant(host.world().time()); }},
      {"dt",
       [](Host& host, Arguments) { return variant_of(host.world().scene().get("world.dt")); }},
      {"interpolation",
       [](Host& host, Arguments) { return Variant(host.world().interpolation()); }},
      {"total_count",
       [](Host& host, Arguments) {
         return Variant(static_cast<std::int64_t>(host.world().count()));
       }},
      {"read_scene", [](Host&, Arguments given) { return items_of(Scene::load(given[0].text())); }},
      {"start", start},
      {"apply", change_world},
      {"advance", advance},
      {"step", step},
      {"set_stepping", set_stepping},
      {"wait_for_step", wait_for_step},
      {"events", events},
      {"event_kinds", event_kinds},
      {"set_drawn_flocks", set_drawn_flocks},
      {"cull", cull},
      {"covers", covers},
      {"fill", fill},
      {"count", count},
      {"ids", all_ids},
      {"positions", positions},
      {"boid", boid},
      {"add", add},
      {"remove", remove},
      {"set_state", set_state},
      {"set_species", set_species},
      {"set_trait", set_trait},
      {"within", within},
      {"nearest", nearest},
      {"cast", cast},
      {"checksum",
       [](Host& host, Arguments) { return Variant(std::int64_t{host.world().checksum()}); }},
      {"save", save},
      {"open_save", open_save},
      {"take_save", take_save},
      {"default_in", default_in},
      {"applies_in", applies_in},
      {"start_bake", start_bake},
      {"is_baked", is_baked},
      {"release_bake", release_bake},
      {"corners_around", corners_around},
      {"differing_cells", differing_cells},
      {"center", center},
      {"transform", boid_transform},
      {"copy_boids", copy_boids},
      {"replace_boids", replace_boids},
      {"looks", looks},
      {"body", body},
      {"model_id", model_id},
      {"model", model}};
  return all;
}

}  // namespace volery::godot
