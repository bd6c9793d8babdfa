// A `volery_scene` is a `Scene` by another name, so that a world can lend its own.
#include "api/c_call.hpp"
#include "io/paths.hpp"

namespace c = volery::c;
using volery::path_from_utf8;
using volery::Scene;

namespace {

Scene& editable(volery_scene* scene) {
  return c::need(reinterpret_cast<Scene*>(scene), "the scene");
}

template <class Make>
volery_status new_scene(volery_scene** scene, const Make& make) {
  return c::call([&] {
    c::need(scene, "the place for the scene") = nullptr;
    *scene = reinterpret_cast<volery_scene*>(new Scene(make()));
  });
}

}  // namespace

volery_status volery_scene_create(volery_scene** scene) {
  return new_scene(scene, [] { return Scene(); });
}

volery_status volery_scene_load(const char* file_or_name, volery_scene** scene) {
  return new_scene(scene,
                   [&] { return Scene::load(std::string(c::text(file_or_name, "the file"))); });
}

volery_status volery_scene_from_text(const char* toml, const char* folder, volery_scene** scene) {
  return new_scene(scene, [&] {
    return Scene::from_text(c::text(toml, "the text"), path_from_utf8(c::text_or_empty(folder)));
  });
}

volery_status volery_scene_copy(const volery_scene* scene, volery_scene** copy) {
  return new_scene(copy, [&] { return c::scene_of(scene); });
}

void volery_scene_destroy(volery_scene* scene) { delete reinterpret_cast<Scene*>(scene); }

volery_status volery_scenes(char* out, size_t capacity, size_t* count) {
  return c::call([&] { c::give_text(c::lines(volery::scenes()), out, capacity, count); });
}

volery_status volery_scene_add(volery_scene* scene, const char* path) {
  return c::call([&] { editable(scene).add(c::text(path, "the path")); });
}

volery_status volery_scene_set(volery_scene* scene, const char* path, const char* value) {
  return c::call([&] { editable(scene).set(c::text(path, "the path"), c::value_of(path, value)); });
}

volery_status volery_scene_set_numbers(volery_scene* scene, const char* path, const double* numbers,
                                       size_t count) {
  return c::call(
      [&] { editable(scene).set(c::text(path, "the path"), c::value_of(numbers, count)); });
}

volery_status volery_scene_set_mesh(volery_scene* scene, const char* name, const float* vertices,
                                    size_t vertex_count, const uint32_t* triangles,
                                    size_t triangle_count) {
  return c::call([&] {
    editable(scene).set_mesh(c::text(name, "the name"),
                             c::array(vertices, vertex_count, "vertices", 3),
                             c::array(triangles, triangle_count, "triangles", 3));
  });
}

volery_status volery_scene_set_heights(volery_scene* scene, const char* name, const float* heights,
                                       size_t columns, size_t rows) {
  return c::call([&] {
    editable(scene).set_heights(c::text(name, "the name"), c::heights_of(heights, columns, rows),
                                columns);
  });
}

volery_status volery_scene_prepare(volery_scene* scene) {
  return c::call([&] { editable(scene).prepare(); });
}

volery_status volery_scene_erase(volery_scene* scene, const char* path) {
  return c::call([&] { editable(scene).erase(c::text(path, "the path")); });
}

volery_status volery_scene_get(const volery_scene* scene, const char* path, char* out,
                               size_t capacity, size_t* count) {
  return c::call([&] {
    c::give_text(c::scene_of(scene).get(c::text(path, "the path")).to_toml(), out, capacity, count);
  });
}

volery_status volery_scene_get_numbers(const volery_scene* scene, const char* path, double* out,
                                       size_t capacity, size_t* count) {
  return c::call([&] {
    const volery::Value value = c::scene_of(scene).get(c::text(path, "the path"));
    const auto entries = value.is_list() ? std::span(value.list()) : std::span(&value, 1);
    for (const volery::Value& entry : entries)
      if (!entry.is_number())
        volery::fail("{} is {}, not a number or a vector", path, volery::excerpt(value.to_toml()));
    if (c::has_room(out, capacity, entries.size(), count))
      for (const volery::Value& entry : entries) *out++ = entry.number();
  });
}

volery_status volery_scene_is_set(const volery_scene* scene, const char* path, int32_t* answer) {
  return c::call([&] {
    c::need(answer, "the place for the answer") =
        c::scene_of(scene).is_set(c::text(path, "the path"));
  });
}

volery_status volery_scene_applies(const volery_scene* scene, const char* path, int32_t* answer) {
  return c::call([&] {
    c::need(answer, "the place for the answer") =
        c::scene_of(scene).applies(c::text(path, "the path"));
  });
}

volery_status volery_scene_paths(const volery_scene* scene, char* out, size_t capacity,
                                 size_t* count) {
  return c::call([&] { c::give_text(c::lines(c::scene_of(scene).paths()), out, capacity, count); });
}

volery_status volery_scene_names(const volery_scene* scene, const char* section, char* out,
                                 size_t capacity, size_t* count) {
  return c::call([&] {
    const auto names = c::scene_of(scene).names(c::text(section, "the section"));
    c::give_text(c::lines(names), out, capacity, count);
  });
}

volery_status volery_scene_warnings(const volery_scene* scene, char* out, size_t capacity,
                                    size_t* count) {
  return c::call(
      [&] { c::give_text(c::lines(c::scene_of(scene).warnings()), out, capacity, count); });
}

volery_status volery_scene_to_toml(const volery_scene* scene, const char* folder, char* out,
                                   size_t capacity, size_t* count) {
  return c::call([&] {
    const std::string toml = c::scene_of(scene).to_toml(path_from_utf8(c::text_or_empty(folder)));
    c::give_text(toml, out, capacity, count);
  });
}
