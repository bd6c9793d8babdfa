// What src/world.ts calls.
#include <algorithm>

#include "base/text.hpp"
#include "convert.hpp"

namespace volery::web::for_world {
namespace {

/// A species is given by its name, its handle, or its index among the names.
std::uint32_t species_of(const Scene& scene, const val& species) {
  return species.isString() ? scene.species_index(species.as<std::string>())
                            : whole_of(species, "species");
}

/// Takes from `given` the fields that it has.
template <class BoidOrUpdate>
BoidOrUpdate changed(BoidOrUpdate boid, const val& given, const Scene& scene) {
  if (const val id = given["id"]; !id.isUndefined()) boid.id = whole_of(id, "id");
  if (const val kind = given["species"]; !kind.isUndefined())
    boid.species = species_of(scene, kind);
  if (const val at = given["position"]; !at.isUndefined())
    boid.position = vector_of(at, "position");
  if (const val velocity = given["velocity"]; !velocity.isUndefined())
    boid.velocity = vector_of(velocity, "velocity");
  if (const val mass = given["mass"]; !mass.isUndefined())
    boid.mass = static_cast<float>(number_of(mass, "mass"));
  return boid;
}

std::vector<Boid> new_boids(const val& list, const Scene& scene) {
  std::vector<Boid> boids;
  for (const val& given : items_of(list, "boids")) {
    const Boid blank{.id = static_cast<Id>(boids.size()),
                     .position = vector_of(object_of(given, "a boid")["position"], "position")};
    boids.push_back(changed(blank, given, scene));
  }
  return boids;
}

std::span<const std::byte> bytes_of(const std::string& bytes) {
  return std::as_bytes(std::span<const char>(bytes.data(), bytes.size()));
}

World make(const Scene& scene, const val& boids) {
  return boids.isUndefined() ? World(scene) : World(scene, new_boids(boids, scene));
}

World from_bytes(const std::string& checkpoint) { return World::from_bytes(bytes_of(checkpoint)); }
void restore(World& world, const std::string& checkpoint) { world.restore(bytes_of(checkpoint)); }

double checksum(const World& world) { return world.checksum(); }

/// A typed array with a copy of the numbers.
template <class T>
val typed(const T* first, std::size_t count) {
  return val(emscripten::typed_memory_view(count, first)).template call<val>("slice");
}

val to_bytes(const World& world) {
  const std::vector<std::byte> bytes = world.to_bytes();
  return typed(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
}

void step(World& world, const val& steps) { world.step(whole_of(steps, "steps")); }

int advance(World& world, const val& seconds, const val& most_steps) {
  const std::uint32_t most = std::min(whole_of(most_steps, "mostSteps"), 1U << 30);
  return world.advance(number_of(seconds, "seconds"), static_cast<int>(most));
}

int dimensions(const World& world) { return world.dimensions(); }
double steps(const World& world) { return static_cast<double>(world.steps()); }
double seconds(const World& world) { return world.time(); }
double interpolation(const World& world) { return world.interpolation(); }
Scene scene(const World& world) { return world.scene(); }
World copy(const World& world) { return world; }
Handle handle(const World& world, const std::string& path) { return world.handle(path); }
std::string path_of(const World& world, const val& item) {
  return world.path(whole_of(item, "handle"));
}

Convention convention_of(const val& axes) {
  return {object_of(axes, "convention")["zUp"].isTrue(), axes["leftHanded"].isTrue(),
          axes["ground"].isTrue()};
}

template <auto kConvert>
val convert(const val& axes, const val& vector, const val& dimensions) {
  const std::uint32_t count = whole_of(dimensions, "dimensions");
  if (count != 2 && count != 3) fail("a world has 2 or 3 dimensions, not {}", count);
  return to_js(
      (convention_of(axes).*kConvert)(vector_of(vector, "vector"), static_cast<int>(count)));
}

std::size_t count(const World& world, const val& species) {
  return species.isUndefined() ? world.count() : world.count(species_of(world.scene(), species));
}

val get(const World& world, const std::string& path) { return to_js(world.scene().get(path)); }
void erase(World& world, const std::string& path) { world.erase(path); }
void set_scene(World& world, const Scene& scene) { world.set_scene(scene); }

void set(World& world, const std::string& path, const val& value) {
  world.set(path, value_of(value, path));
}

void set_mesh(World& world, const std::string& name, const val& vertices, const val& triangles) {
  world.set_mesh(name, floats_of(vertices, "vertices"), wholes_of(triangles, "triangles"));
}

void set_heights(World& world, const std::string& name, const val& heights, const val& columns) {
  world.set_heights(name, floats_of(heights, "heights"), whole_of(columns, "columns"));
}

/// Room in WebAssembly's memory for one of the caller's typed arrays.
template <class T>
class Outlet {
 public:
  Outlet(const val& request, const char* name, std::size_t entries, std::size_t width = 1)
      : array_(request[name]), width_(width) {
    if (array_.isUndefined()) return;
    const char* type = std::is_same_v<T, float> ? "Float32Array" : "Uint32Array";
    if (!array_.instanceof (val::global(type))) fail("{} must be a {}", name, type);
    if (const auto room = array_["length"].template as<std::size_t>(); room < entries * width)
      fail("{} has room for {} numbers, but needs {}", name, room, entries * width);
    numbers_.resize(entries * width);
  }

  Strided<T> strided() { return {numbers_.empty() ? nullptr : numbers_.data()}; }

  void hand_over(std::size_t entries) const {
    if (numbers_.empty()) return;
    array_.call<void>("set", emscripten::typed_memory_view(entries * width_, numbers_.data()));
  }

 private:
  val array_;
  std::size_t width_;
  std::vector<T> numbers_;
};

std::vector<ClipPlane> planes_of(const val& frustum) {
  if (frustum.isUndefined()) return {};
  const std::vector<float> numbers = floats_of(frustum, "frustum");
  if (numbers.size() % 4 != 0) fail("frustum must hold four numbers for each plane");
  std::vector<ClipPlane> planes;
  for (std::size_t i = 0; i < numbers.size(); i += 4)
    planes.push_back({numbers[i], numbers[i + 1], numbers[i + 2], numbers[i + 3]});
  return planes;
}

std::size_t read(World& world, const val& request) {
  const val only = object_of(request, "buffers")["onlySpecies"];
  const std::size_t boids = count(world, only);
  Outlet<Id> ids(request, "ids", boids);
  Outlet<std::uint32_t> species(request, "species", boids);
  Outlet<float> positions(request, "positions", boids, 3);
  Outlet<float> velocities(request, "velocities", boids, 3);
  Outlet<float> rotations(request, "rotations", boids, 4);
  Outlet<float> matrices(request, "matrices", boids, 16);
  Outlet<std::uint32_t> states(request, "states", boids);
  Outlet<float> animation(request, "animation", boids, 4);
  Outlet<float> clips(request, "clips", boids, 8);
  Outlet<float> motion(request, "motion", boids, 8);
  Outlet<float> corners(request, "bounds", 2, 3);
  const std::vector<ClipPlane> frustum = planes_of(request["frustum"]);
  BoundingBox box;
  Buffers buffers{.capacity = boids,
                  .ids = ids.strided(),
                  .species = species.strided(),
                  .positions = positions.strided(),
                  .velocities = velocities.strided(),
                  .rotations = rotations.strided(),
                  .matrices = matrices.strided(),
                  .motion = motion.strided(),
                  .any_order = request["anyOrder"].isTrue(),
                  .frustum = frustum,
                  .bounds = corners.strided().data ? &box : nullptr};
  if (const val scale = request["scale"]; !scale.isUndefined())
    buffers.scale = static_cast<float>(number_of(scale, "scale"));
  if (const val margin = request["margin"]; !margin.isUndefined())
    buffers.margin = static_cast<float>(number_of(margin, "margin"));
  if (const val axes = request["convention"]; !axes.isUndefined())
    buffers.convention = convention_of(axes);
  if (!only.isUndefined()) buffers.only_species = species_of(world.scene(), only);
  const std::size_t written =
      world.read(buffers, {states.strided(), animation.strided(), clips.strided()});
  for (const auto* column : {&ids, &species, &states}) column->hand_over(written);
  for (const auto* column :
       {&positions, &velocities, &rotations, &matrices, &animation, &clips, &motion})
    column->hand_over(written);
  if (buffers.bounds)
    std::copy_n(box.high.begin(), 3, std::copy_n(box.low.begin(), 3, corners.strided().data));
  corners.hand_over(2);
  return written;
}

val boid(const World& world, const val& id) {
  const Boid found = world.boid(whole_of(id, "id"));
  val result = val::object();
  result.set("id", found.id);
  result.set("species", found.species);
  result.set("position", to_js(found.position));
  result.set("velocity", to_js(found.velocity));
  result.set("mass", found.mass);
  return result;
}

Id add(World& world, const val& boids) { return world.add(new_boids(boids, world.scene())); }
void remove(World& world, const val& ids) { world.remove(wholes_of(ids, "ids")); }

void update(World& world, const val& list) {
  std::vector<BoidUpdate> updates;
  for (const val& given : items_of(list, "boids")) {
    const BoidUpdate blank{whole_of(object_of(given, "a boid")["id"], "id")};
    updates.push_back(changed(blank, given, world.scene()));
  }
  world.update_fields(updates.size(), [&](std::size_t i) { return updates[i]; });
}

void set_forces(World& world, const val& ids, const val& forces) {
  const std::vector<float> numbers = floats_of(forces, "forces");
  if (numbers.size() % 3 != 0) fail("forces must hold x, y and z for each id");
  std::vector<Vector> vectors;
  for (std::size_t i = 0; i < numbers.size(); i += 3)
    vectors.push_back({numbers[i], numbers[i + 1], numbers[i + 2]});
  world.set_forces(wholes_of(ids, "ids"), vectors);
}

void set_trait(World& world, const std::string& key, const val& ids, const val& values) {
  world.set_trait(key, wholes_of(ids, "ids"), floats_of(values, "values"));
}

val trait(const World& world, const std::string& key) {
  const std::vector<float> values = world.trait(key);
  return typed(values.data(), values.size());
}

val pairs(World& world, const val& radius) {
  const Pairs found = radius.isUndefined()
                          ? world.pairs()
                          : world.pairs(static_cast<float>(number_of(radius, "radius")));
  val result = val::object();
  result.set("rows", typed(found.rows.data(), found.rows.size()));
  result.set("others", typed(found.others.data(), found.others.size()));
  result.set("offsets", typed(found.offsets.data(), found.offsets.size()));
  return result;
}

std::string state(const World& world, const val& id) { return world.state(whole_of(id, "id")); }
val endings(const World& world, const val& id) {
  return array_of(world.endings(whole_of(id, "id")));
}

void set_state(World& world, const val& ids, const std::string& state) {
  world.set_state(wholes_of(ids, "ids"), state);
}

void set_species(World& world, const val& ids, const val& species) {
  world.set_species(wholes_of(ids, "ids"), species_of(world.scene(), species));
}

val events(const World& world) {
  return array_of(world.events(), [](const Event& event) {
    val entry = val::object();
    entry.set("step", static_cast<double>(event.step));
    entry.set("time", event.time);
    entry.set("kind", std::string(event_name(event.kind)));
    entry.set("id", event.id);
    entry.set("other", event.kind == EventKind::kCaught ? val(event.other) : val::null());
    entry.set("species", event.species);
    entry.set("position", to_js(event.position));
    entry.set("name", std::string(event.name));
    return entry;
  });
}

val neighbors_of(const std::vector<World::Neighbor>& found) {
  return array_of(found, [](const World::Neighbor& neighbor) {
    val entry = val::object();
    entry.set("id", neighbor.id);
    entry.set("distance", neighbor.distance);
    return entry;
  });
}

val within(World& world, const val& point, const val& radius) {
  std::vector<World::Neighbor> found;
  world.within(vector_of(point, "point"), static_cast<float>(number_of(radius, "radius")), found);
  return neighbors_of(found);
}

val nearest(World& world, const val& point, const val& k) {
  std::vector<World::Neighbor> found;
  world.nearest(vector_of(point, "point"), whole_of(k, "k"), found);
  return neighbors_of(found);
}

val cast(World& world, const val& from, const val& to, const val& radius,
         const std::string& targets) {
  const std::vector<std::string> names{"all", "boids", "solids"};
  const auto which = std::find(names.begin(), names.end(), targets);
  if (which == names.end()) fail("unknown targets {}{}", excerpt(targets), suggest(targets, names));
  const auto hit = world.cast(vector_of(from, "from"), vector_of(to, "to"),
                              static_cast<float>(number_of(radius, "radius")),
                              static_cast<Targets>(which - names.begin()));
  if (!hit) return val::null();
  val result = val::object();
  result.set("boid", hit->obstacle != 0 ? val::null() : val(hit->boid));
  result.set("obstacle", hit->obstacle != 0 ? val(world.path(hit->obstacle)) : val::null());
  result.set("distance", hit->distance);
  result.set("point", to_js(hit->point));
  result.set("normal", to_js(hit->normal));
  return result;
}

val placement(const World& world, const std::string& path) {
  const Placement now = world.placement(path);
  val result = val::object();
  result.set("position", to_js(now.position));
  result.set("rotation", val::array(now.rotation.begin(), now.rotation.end()));
  return result;
}

/// Takes pairs of a path and a value. Null erases, and a path alone adds a table.
void apply_edits(World& world, const val& changes) {
  std::vector<Edit> edits;
  for (const val& change : items_of(changes, "changes")) {
    const val value = change[1];
    Edit& edit = edits.emplace_back(Edit{change[0].as<std::string>()});
    if (value.isNull()) {
      edit.kind = Edit::Kind::kErase;
    } else if (change["length"].as<int>() == 1) {
      edit.kind = Edit::Kind::kAdd;
    } else {
      edit.value = value_of(value, edit.path);
    }
  }
  world.apply(edits);
}

void set_stepping(World& world, const std::string& stepping) { world.set_stepping(stepping); }

val profile(World& world) {
  const Profile seconds = world.profile();
  val phases = val::object();
  for (const auto& [name, member] : kProfilePhases) phases.set(std::string(name), seconds.*member);
  return phases;
}

void teleport(World& world, const std::string& path, const val& at) {
  world.teleport(path, vector_of(at, "at"));
}
void shift_origin(World& world, const val& origin) {
  world.shift_origin(vector_of(origin, "origin"));
}
val warnings(const World& world) { return array_of(world.warnings()); }
val polarization(const World& world) { return to_js(world.polarization()); }

val explain(World& world, const val& id) {
  const Explanation found = world.explain(whole_of(id, "id"));
  val shares = val::object();
  for (const auto& share : found.shares) shares.set(share.name, to_js(share.acceleration));
  val result = val::object();
  result.set("flockmates", array_of(found.flockmates));
  result.set("strangers", array_of(found.strangers));
  result.set("rays", array_of(found.rays));
  result.set("shares", shares);
  result.set("acceleration", to_js(found.acceleration));
  return result;
}

}  // namespace

EMSCRIPTEN_BINDINGS(world) {
  emscripten::class_<World>("World")
      .class_function("make", kGuarded<make>)
      .class_function("fromBytes", kGuarded<from_bytes>)
      .class_function("toHost", kGuarded<convert<&Convention::to_host>>)
      .class_function("toScene", kGuarded<convert<&Convention::to_scene>>)
      .function("copy", kGuarded<copy>)
      .function("handle", kGuarded<handle>)
      .function("path", kGuarded<path_of>)
      .function("toBytes", kGuarded<to_bytes>)
      .function("restore", kGuarded<restore>)
      .function("checksum", kGuarded<checksum>)
      .function("step", kGuarded<step>)
      .function("advance", kGuarded<advance>)
      .function("dimensions", kGuarded<dimensions>)
      .function("count", kGuarded<count>)
      .function("steps", kGuarded<steps>)
      .function("time", kGuarded<seconds>)
      .function("interpolation", kGuarded<interpolation>)
      .function("scene", kGuarded<scene>)
      .function("get", kGuarded<get>)
      .function("set", kGuarded<set>)
      .function("apply", kGuarded<apply_edits>)
      .function("setStepping", kGuarded<set_stepping>)
      .function("profile", kGuarded<profile>)
      .function("setScene", kGuarded<set_scene>)
      .function("setMesh", kGuarded<set_mesh>)
      .function("setHeights", kGuarded<set_heights>)
      .function("erase", kGuarded<erase>)
      .function("read", kGuarded<read>)
      .function("boid", kGuarded<boid>)
      .function("add", kGuarded<add>)
      .function("remove", kGuarded<remove>)
      .function("update", kGuarded<update>)
      .function("setForces", kGuarded<set_forces>)
      .function("setTrait", kGuarded<set_trait>)
      .function("trait", kGuarded<trait>)
      .function("pairs", kGuarded<pairs>)
      .function("state", kGuarded<state>)
      .function("endings", kGuarded<endings>)
      .function("setState", kGuarded<set_state>)
      .function("setSpecies", kGuarded<set_species>)
      .function("events", kGuarded<events>)
      .function("within", kGuarded<within>)
      .function("nearest", kGuarded<nearest>)
      .function("cast", kGuarded<cast>)
      .function("placement", kGuarded<placement>)
      .function("teleport", kGuarded<teleport>)
      .function("shiftOrigin", kGuarded<shift_origin>)
      .function("warnings", kGuarded<warnings>)
      .function("polarization", kGuarded<polarization>)
      .function("explain", kGuarded<explain>);
}

}  // namespace volery::web::for_world
