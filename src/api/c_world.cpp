// The C functions that make, run and change a world.
#include "api/c_call.hpp"
#include "api/world_access.hpp"
#include "base/errors.hpp"
#include "io/paths.hpp"

namespace c = volery::c;
using volery::fail;
using volery::path_from_utf8;
using volery::World;

namespace {

template <class Make>
volery_status new_world(volery_world** world, const Make& make) {
  return c::call([&] {
    c::need(world, "the place for the world") = nullptr;
    *world = new volery_world(make());
  });
}

/// Converts an array of structs of `size` bytes each, which may be those of another release.
template <class Struct, class Result>
std::vector<Result> take_structs(const Struct* given, size_t count, size_t size,
                                 std::string_view type, std::string_view name,
                                 Result (*convert)(const Struct&)) {
  c::check_struct_size(size, type);
  const auto bytes = c::array(reinterpret_cast<const std::byte*>(given), count, name, size);
  std::vector<Result> taken;
  taken.reserve(count);
  for (size_t i = 0; i < count; ++i)
    taken.push_back(convert(c::take_struct<Struct>(&bytes[i * size], size, type)));
  return taken;
}

volery::Boid take_boid(const volery_boid& boid) {
  return {boid.id, boid.species, c::vector_of(boid.position, "position"),
          c::vector_of(boid.velocity, "velocity"), boid.mass};
}

std::vector<volery::Boid> take_boids(const volery_boid* boids, size_t count, size_t boid_size) {
  return take_structs(boids, count, boid_size, "volery_boid", "boids", take_boid);
}

volery::Edit take_edit(const volery_edit& given) {
  using Kind = volery::Edit::Kind;
  if (given.kind > VOLERY_EDIT_TELEPORT) fail("{} is no kind of edit", given.kind);
  volery::Edit edit{
      std::string(c::text(given.path, "the path")), {}, static_cast<Kind>(given.kind)};
  if (edit.kind == Kind::kAdd || edit.kind == Kind::kErase) return edit;
  const std::string key = edit.kind == Kind::kTeleport ? edit.path + ".at" : edit.path;
  try {
    edit.value = given.value ? c::value_of(key.c_str(), given.value)
                             : c::value_of(given.numbers, given.count);
  } catch (const volery::Error& error) {
    rethrow(error, given.value ? "" : key + ": ", {volery::ErrorCode::kBadValue, key});
  }
  return edit;
}

std::span<const std::byte> take_bytes(const void* checkpoint, size_t count) {
  return c::array(static_cast<const std::byte*>(checkpoint), count, "the checkpoint");
}

}  // namespace

volery_status volery_world_create(const volery_scene* scene, const volery_options* options,
                                  volery_world** world) {
  return new_world(world, [&] { return World(c::scene_of(scene), c::options_of(options)); });
}

volery_status volery_world_from_boids(const volery_scene* scene, const volery_boid* boids,
                                      size_t count, size_t boid_size, const volery_options* options,
                                      volery_world** world) {
  return new_world(world, [&] {
    return World(c::scene_of(scene), take_boids(boids, count, boid_size), c::options_of(options));
  });
}

volery_status volery_world_copy(const volery_world* world, volery_world** copy) {
  return new_world(copy, [&] { return c::world_of(world); });
}

void volery_world_destroy(volery_world* world) { delete world; }

volery_status volery_world_save(const volery_world* world, const char* file) {
  return c::call([&] { c::world_of(world).save(path_from_utf8(c::text(file, "the file"))); });
}

volery_status volery_world_load(const char* file, const volery_options* options,
                                volery_world** world) {
  return new_world(world, [&] {
    return World::load(path_from_utf8(c::text(file, "the file")), c::options_of(options));
  });
}

volery_status volery_world_to_bytes(const volery_world* world, void* out, size_t capacity,
                                    size_t* count) {
  return c::call([&] {
    const auto size = static_cast<size_t>(c::world_of(world).checkpoint_size());
    if (c::has_room(out, capacity, size, count))
      std::memcpy(out, c::world_of(world).to_bytes().data(), size);
  });
}

volery_status volery_world_from_bytes(const void* checkpoint, size_t count,
                                      const volery_options* options, volery_world** world) {
  return new_world(world, [&] {
    return World::from_bytes(take_bytes(checkpoint, count), c::options_of(options));
  });
}

volery_status volery_world_restore(volery_world* world, const void* checkpoint, size_t count) {
  return c::call([&] { c::world_of(world).restore(take_bytes(checkpoint, count)); });
}

volery_status volery_world_checksum(const volery_world* world, uint32_t* checksum) {
  return c::call([&] {
    uint32_t& out = c::need(checksum, "the checksum");
    out = c::world_of(world).checksum();
  });
}

volery_status volery_world_set_stepping(volery_world* world, const char* stepping) {
  return c::call([&] { c::world_of(world).set_stepping(c::text(stepping, "the stepping")); });
}

volery_status volery_world_set_device(volery_world* world, const char* device) {
  return c::call([&] { c::world_of(world).set_device(c::text(device, "the device")); });
}

volery_status volery_world_device(const volery_world* world, char* out, size_t capacity,
                                  size_t* count) {
  return c::call([&] { c::give_text(c::world_of(world).device(), out, capacity, count); });
}

volery_status volery_world_why_cpu(const volery_world* world, char* out, size_t capacity,
                                   size_t* count) {
  return c::call([&] { c::give_text(c::world_of(world).why_cpu(), out, capacity, count); });
}

volery_status volery_world_step(volery_world* world, uint64_t steps) {
  return c::call([&] { c::world_of(world).step(steps); });
}

volery_status volery_world_advance(volery_world* world, double seconds, int32_t most_steps,
                                   int32_t* taken) {
  return c::call([&] { c::give(taken, c::world_of(world).advance(seconds, most_steps)); });
}

int32_t volery_world_dimensions(const volery_world* world) {
  return world ? world->world.dimensions() : 0;
}

size_t volery_world_count(const volery_world* world) { return world ? world->world.count() : 0; }
uint64_t volery_world_steps(const volery_world* world) { return world ? world->world.steps() : 0; }
double volery_world_time(const volery_world* world) { return world ? world->world.time() : 0; }
double volery_world_interpolation(const volery_world* world) {
  return world ? world->world.interpolation() : 0;
}

const volery_scene* volery_world_scene(const volery_world* world) {
  return world ? reinterpret_cast<const volery_scene*>(&world->world.scene()) : nullptr;
}

volery_status volery_world_count_species(const volery_world* world, uint32_t species,
                                         size_t* count) {
  return c::call([&] { c::give(count, c::world_of(world).count(species)); });
}

volery_status volery_world_handle(const volery_world* world, const char* path,
                                  volery_handle* handle) {
  return c::call([&] {
    c::need(handle, "the place for the handle") =
        c::world_of(world).handle(c::text(path, "the path"));
  });
}

volery_status volery_world_path(const volery_world* world, volery_handle item, char* out,
                                size_t capacity, size_t* count) {
  return c::call([&] { c::give_text(c::world_of(world).path(item), out, capacity, count); });
}

volery_status volery_world_set_item(volery_world* world, volery_handle item, const char* key,
                                    const char* value) {
  return c::call([&] {
    const std::string path =
        fmt::format("{}.{}", c::world_of(world).path(item), c::text(key, "the key"));
    world->world.set(path, c::value_of(path.c_str(), value));
  });
}

volery_status volery_world_set_item_numbers(volery_world* world, volery_handle item,
                                            const char* key, const double* numbers, size_t count) {
  return c::call([&] {
    c::world_of(world).set_item(item, c::text(key, "the key"), c::value_of(numbers, count));
  });
}

volery_status volery_world_set(volery_world* world, const char* path, const char* value) {
  return c::call(
      [&] { c::world_of(world).set(c::text(path, "the path"), c::value_of(path, value)); });
}

volery_status volery_world_set_numbers(volery_world* world, const char* path, const double* numbers,
                                       size_t count) {
  return c::call(
      [&] { c::world_of(world).set(c::text(path, "the path"), c::value_of(numbers, count)); });
}

volery_status volery_world_apply(volery_world* world, const volery_edit* edits, size_t count,
                                 size_t edit_size) {
  return c::call([&] {
    const auto taken = take_structs(edits, count, edit_size, "volery_edit", "edits", take_edit);
    c::world_of(world).apply(taken);
  });
}

volery_status volery_world_profile(volery_world* world, volery_phase* out, size_t capacity,
                                   size_t* count) {
  return c::call([&] {
    World& profiled = c::world_of(world);
    if (!c::has_room(out, capacity, volery::kProfilePhases.size(), count)) return;
    const volery::Profile seconds = profiled.profile();
    // The names are string literals, which end in a zero.
    for (const auto& [name, member] : volery::kProfilePhases)
      *out++ = {seconds.*member, name.data()};
  });
}

volery_status volery_world_set_mesh(volery_world* world, const char* name, const float* vertices,
                                    size_t vertex_count, const uint32_t* triangles,
                                    size_t triangle_count) {
  return c::call([&] {
    c::world_of(world).set_mesh(c::text(name, "the name"),
                                c::array(vertices, vertex_count, "vertices", 3),
                                c::array(triangles, triangle_count, "triangles", 3));
  });
}

volery_status volery_world_set_heights(volery_world* world, const char* name, const float* heights,
                                       size_t columns, size_t rows) {
  return c::call([&] {
    c::world_of(world).set_heights(c::text(name, "the name"), c::heights_of(heights, columns, rows),
                                   columns);
  });
}

volery_status volery_world_teleport(volery_world* world, const char* path, const float at[3]) {
  return c::call([&] {
    c::world_of(world).teleport(c::text(path, "the path"), c::vector_of(at, "the place"));
  });
}

volery_status volery_world_shift_origin(volery_world* world, const float origin[3]) {
  return c::call([&] { c::world_of(world).shift_origin(c::vector_of(origin, "the origin")); });
}

volery_status volery_world_set_obstacle(volery_world* world, const char* name,
                                        const volery_scene* source) {
  return c::call(
      [&] { c::world_of(world).set_obstacle(c::text(name, "the name"), c::scene_of(source)); });
}

volery_status volery_world_set_scene(volery_world* world, const volery_scene* scene) {
  return c::call([&] { c::world_of(world).set_scene(c::scene_of(scene)); });
}

volery_status volery_world_erase(volery_world* world, const char* path) {
  return c::call([&] { c::world_of(world).erase(c::text(path, "the path")); });
}

volery_status volery_world_add(volery_world* world, const volery_boid* boids, size_t count,
                               size_t boid_size, volery_id* first) {
  return c::call(
      [&] { c::give(first, c::world_of(world).add(take_boids(boids, count, boid_size))); });
}

volery_status volery_world_remove(volery_world* world, const volery_id* ids, size_t count) {
  return c::call([&] { c::world_of(world).remove(c::array(ids, count, "ids")); });
}

volery_status volery_world_update(volery_world* world, const volery_boid* boids, size_t count,
                                  size_t boid_size) {
  return c::call([&] { c::world_of(world).update(take_boids(boids, count, boid_size)); });
}

volery_status volery_world_set_state(volery_world* world, const volery_id* ids, size_t count,
                                     const char* state) {
  return c::call([&] {
    c::world_of(world).set_state(c::array(ids, count, "ids"), c::text(state, "the state"));
  });
}

volery_status volery_world_set_species(volery_world* world, const volery_id* ids, size_t count,
                                       uint32_t species) {
  return c::call([&] { c::world_of(world).set_species(c::array(ids, count, "ids"), species); });
}

volery_status volery_world_set_forces(volery_world* world, const volery_id* ids,
                                      const float* forces, size_t count) {
  static_assert(sizeof(volery::Vector) == 3 * sizeof(float));
  return c::call([&] {
    const auto* vectors = reinterpret_cast<const volery::Vector*>(forces);
    c::world_of(world).set_forces(c::array(ids, count, "ids"), c::array(vectors, count, "forces"));
  });
}

volery_status volery_world_set_trait(volery_world* world, const char* key, const volery_id* ids,
                                     const float* values, size_t count) {
  return c::call([&] {
    c::world_of(world).set_trait(c::text(key, "the key"), c::array(ids, count, "ids"),
                                 c::array(values, count, "values"));
  });
}
