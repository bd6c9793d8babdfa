// The C functions that read a world.
#include "api/c_call.hpp"

namespace c = volery::c;

namespace {

volery::Convention take_convention(uint32_t flags) {
  if (flags > (VOLERY_Z_UP | VOLERY_LEFT_HANDED | VOLERY_GROUND))
    volery::fail("the convention {} is no sum of VOLERY_Z_UP, VOLERY_LEFT_HANDED and VOLERY_GROUND",
                 flags);
  return {(flags & VOLERY_Z_UP) != 0, (flags & VOLERY_LEFT_HANDED) != 0,
          (flags & VOLERY_GROUND) != 0};
}

volery_status convert_vector(decltype(&volery::Convention::to_host) convert, uint32_t flags,
                             int32_t dimensions, float* vector) {
  return c::call([&] {
    if (dimensions != 2 && dimensions != 3)
      volery::fail("a world has 2 or 3 dimensions, not {}", dimensions);
    const auto result =
        (take_convention(flags).*convert)(c::vector_of(vector, "the vector"), dimensions);
    std::copy(result.begin(), result.end(), vector);
  });
}

template <class T>
volery::Strided<T> take_strided(volery_strided buffer) {
  return {static_cast<T*>(buffer.data), buffer.stride};
}

volery::Buffers take_buffers(const volery_buffers& given) {
  if (given.layout > VOLERY_ROWS_2X4)
    volery::fail("the layout {} is not VOLERY_COLUMNS_4X4, VOLERY_ROWS_3X4 or VOLERY_ROWS_2X4",
                 given.layout);
  volery::Buffers buffers{
      .capacity = given.capacity,
      .ids = take_strided<volery::Id>(given.ids),
      .species = take_strided<uint32_t>(given.species),
      .positions = take_strided<float>(given.positions),
      .velocities = take_strided<float>(given.velocities),
      .rotations = take_strided<float>(given.rotations),
      .matrices = take_strided<float>(given.matrices),
      .layout = static_cast<volery::MatrixLayout>(given.layout),
      .scale = given.scale == 0 ? 1 : given.scale,
      .convention = take_convention(given.convention),
      .motion = take_strided<float>(given.motion),
      .any_order = given.any_order != 0,
      .frustum = c::array(reinterpret_cast<const volery::ClipPlane*>(given.frustum),
                          given.plane_count, "the frustum"),
      .margin = given.margin,
  };
  if (given.only_species > 0) buffers.only_species = given.only_species - 1;
  return buffers;
}

/// Null if there is no buffer at all, and the caller only asks how many boids there are.
const void* any_buffer(const volery_buffers& given) {
  for (const volery_strided& buffer :
       {given.ids, given.species, given.positions, given.velocities, given.rotations,
        given.matrices, given.states, given.animation, given.motion, given.clips})
    if (buffer.data) return buffer.data;
  return given.bounds;
}

void give_neighbors(const volery_world& world, volery_neighbor* out, size_t capacity,
                    size_t* count) {
  if (c::has_room(out, capacity, world.found.size(), count))
    for (const auto [id, distance] : world.found) *out++ = {id, distance};
}

}  // namespace

volery_status volery_to_host(uint32_t convention, int32_t dimensions, float vector[3]) {
  return convert_vector(&volery::Convention::to_host, convention, dimensions, vector);
}

volery_status volery_to_scene(uint32_t convention, int32_t dimensions, float vector[3]) {
  return convert_vector(&volery::Convention::to_scene, convention, dimensions, vector);
}

volery_status volery_world_read(volery_world* world, const volery_buffers* buffers, size_t* count) {
  return c::call([&] {
    volery::World& source = c::world_of(world);
    const auto given = c::take_struct(buffers, "volery_buffers");
    volery::Buffers taken = take_buffers(given);
    const size_t needed = taken.only_species ? source.count(*taken.only_species) : source.count();
    if (!c::has_room(any_buffer(given), given.capacity, needed, count)) return;
    volery::BoundingBox box;
    if (given.bounds) taken.bounds = &box;
    c::give(count, source.read(taken, {take_strided<uint32_t>(given.states),
                                       take_strided<float>(given.animation),
                                       take_strided<float>(given.clips)}));
    if (given.bounds)
      std::copy_n(box.high.begin(), 3, std::copy_n(box.low.begin(), 3, given.bounds));
  });
}

volery_status volery_world_boid(const volery_world* world, volery_id id, volery_boid* boid,
                                size_t boid_size) {
  return c::call([&] {
    const volery::Boid found = c::world_of(world).boid(id);
    const auto [x, y, z] = found.position;
    const auto [vx, vy, vz] = found.velocity;
    c::give_struct(volery_boid{id, found.species, {x, y, z}, {vx, vy, vz}, found.mass},
                   &c::need(boid, "the boid"), boid_size, "volery_boid");
  });
}

volery_status volery_world_state(const volery_world* world, volery_id id, char* out,
                                 size_t capacity, size_t* count) {
  return c::call([&] { c::give_text(c::world_of(world).state(id), out, capacity, count); });
}

volery_status volery_world_endings(const volery_world* world, volery_id id, char* out,
                                   size_t capacity, size_t* count) {
  return c::call(
      [&] { c::give_text(c::lines(c::world_of(world).endings(id)), out, capacity, count); });
}

volery_status volery_world_events(const volery_world* world, volery_event* out, size_t capacity,
                                  size_t* count) {
  return c::call([&] {
    const std::span<const volery::Event> events = c::world_of(world).events();
    if (!c::has_room(out, capacity, events.size(), count)) return;
    for (const auto& [step, time, kind, id, other, species, at, name] : events)
      *out++ = {step,  time,    static_cast<uint32_t>(kind), id,
                other, species, {at[0], at[1], at[2]},       name};
  });
}

volery_status volery_world_within(volery_world* world, const float point[3], float radius,
                                  volery_neighbor* out, size_t capacity, size_t* count) {
  return c::call([&] {
    auto& found = c::need(world, "the world").found;
    world->world.within(c::vector_of(point, "the point"), radius, found);
    give_neighbors(*world, out, capacity, count);
  });
}

volery_status volery_world_nearest(volery_world* world, const float point[3], size_t k,
                                   volery_neighbor* out, size_t* count) {
  return c::call([&] {
    auto& found = c::need(world, "the world").found;
    world->world.nearest(c::vector_of(point, "the point"), k, found);
    give_neighbors(*world, out, k, count);
  });
}

volery_status volery_world_pairs(volery_world* world, float radius, volery_pairs* pairs) {
  return c::call([&] {
    c::check_struct_size(c::need(pairs, "the pairs").size, "the pairs");
    volery::Pairs& kept = c::need(world, "the world").pairs;
    kept = world->world.pairs(radius == float{VOLERY_SEEN} ? std::nullopt : std::optional(radius));
    c::give_struct(volery_pairs{0, kept.rows.size(), kept.rows.data(), kept.others.data(),
                                kept.offsets.data()},
                   pairs, "the pairs");
  });
}

volery_status volery_world_trait(const volery_world* world, const char* key, float* out,
                                 size_t capacity, size_t* count) {
  return c::call([&] {
    const std::vector<float> values = c::world_of(world).trait(c::text(key, "the key"));
    if (c::has_room(out, capacity, values.size(), count))
      std::copy(values.begin(), values.end(), out);
  });
}

volery_status volery_world_cast(volery_world* world, const float from[3], const float to[3],
                                float radius, uint32_t targets, volery_hit* hit) {
  return c::call([&] {
    if (targets > VOLERY_SOLIDS)
      volery::fail("the targets {} are none of VOLERY_ALL, VOLERY_BOIDS and VOLERY_SOLIDS",
                   targets);
    volery_hit result{};
    if (const auto found =
            c::world_of(world).cast(c::vector_of(from, "the start"), c::vector_of(to, "the end"),
                                    radius, static_cast<volery::Targets>(targets))) {
      result = {0, 1, found->obstacle, found->boid, found->distance, {}, {}};
      std::copy_n(found->point.begin(), 3, result.point);
      std::copy_n(found->normal.begin(), 3, result.normal);
    }
    c::give_struct(result, hit, "volery_hit");
  });
}

volery_status volery_world_placement(const volery_world* world, const char* path, float position[3],
                                     float rotation[4]) {
  return c::call([&] {
    const volery::Placement now = c::world_of(world).placement(c::text(path, "the path"));
    if (position) std::copy_n(now.position.begin(), 3, position);
    if (rotation) std::copy_n(now.rotation.begin(), 4, rotation);
  });
}

volery_status volery_world_warnings(const volery_world* world, char* out, size_t capacity,
                                    size_t* count) {
  return c::call(
      [&] { c::give_text(c::lines(c::world_of(world).warnings()), out, capacity, count); });
}

volery_status volery_world_explain(volery_world* world, volery_id id,
                                   volery_explanation* explanation) {
  return c::call([&] {
    c::check_struct_size(c::need(explanation, "volery_explanation").size, "volery_explanation");
    volery::Explanation fresh = c::world_of(world).explain(id);
    const volery::Explanation& why = world->explanation = std::move(fresh);
    world->shares.clear();
    for (const auto& [name, part] : why.shares)
      world->shares.push_back({name.c_str(), {part[0], part[1], part[2]}});
    const volery_explanation result{
        .size = 0,
        .flockmate_count = why.flockmates.size(),
        .stranger_count = why.strangers.size(),
        .ray_count = why.rays.size(),
        .share_count = why.shares.size(),
        .flockmates = why.flockmates.data(),
        .strangers = why.strangers.data(),
        .rays = reinterpret_cast<const float*>(why.rays.data()),
        .shares = world->shares.data(),
        .acceleration = {why.acceleration[0], why.acceleration[1], why.acceleration[2]},
        .reserved = 0,
    };
    c::give_struct(result, explanation, "volery_explanation");
  });
}
