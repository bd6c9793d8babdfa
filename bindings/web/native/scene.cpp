// What src/scene.ts calls.
#include <fstream>

#include "base/text.hpp"
#include "convert.hpp"
#include "io/paths.hpp"
#include "volery/keys.hpp"

namespace volery::web::for_scene {
namespace {

namespace fs = std::filesystem;

/// The folder of every scene, in Emscripten's file system, which is in memory.
constexpr const char* kFolder = "/";

/// Meshes, terrains and models, which lie in the folder while a scene is read.
class LentFiles {
 public:
  ~LentFiles() {
    std::error_code ignored;
    for (const fs::path& file : files_) fs::remove(file, ignored);
  }

  void add(const std::string& name, const std::string& bytes) {
    const fs::path file = (kFolder / path_from_utf8(name)).lexically_normal();
    std::error_code ignored;
    if (fs::exists(file, ignored)) fail("a file can't be called {}", excerpt(name));
    fs::create_directories(file.parent_path(), ignored);
    files_.push_back(file);
    std::ofstream(file, std::ios::binary) << bytes;
  }

 private:
  std::vector<fs::path> files_;
};

/// `files` holds pairs of a name and its bytes.
Scene from_text(const std::string& toml, const val& files) {
  LentFiles lent;
  for (const val& file : emscripten::vecFromJSArray<val>(files))
    lent.add(file[0].as<std::string>(), file[1].as<std::string>());
  return Scene::from_text(toml, kFolder);
}

val described_scenes() {
  return array_of(scenes(), [](const std::string& name) {
    val entry = val::object();
    entry.set("name", to_js(name));
    entry.set("description", to_js(describe_scene(name)));
    return entry;
  });
}

val describe(const KeyInfo& info) {
  val result = val::object();
  result.set("path", info.path);
  result.set("type", to_js(type_name(info.type)));
  result.set("meaning", info.meaning);
  result.set("unit", info.unit);
  result.set("needs", info.needs);
  result.set("choices", array_of(info.choices));
  result.set("low", info.low);
  result.set("high", info.high);
  result.set("allowsInf", info.allows_inf);
  result.set("usualLow", info.usual_low);
  result.set("usualHigh", info.usual_high);
  result.set("main", info.main);
  result.set("defaultValue", info.default_value ? to_js(*info.default_value) : val::null());
  result.set("defaultText", info.default_text);
  return result;
}

val described_keys() { return array_of(keys(), describe); }
val described_key(const std::string& path) { return describe(key(path)); }

Scene load(const std::string& name) {
  describe_scene(name);  // A browser has no files, so this refuses all but the built-in names.
  return Scene::load(name);
}

Scene copy(const Scene& scene) { return scene; }
val get(const Scene& scene, const std::string& path) { return to_js(scene.get(path)); }
bool is_set(const Scene& scene, const std::string& path) { return scene.is_set(path); }
bool applies(const Scene& scene, const std::string& path) { return scene.applies(path); }
val paths(const Scene& scene) { return array_of(scene.paths()); }
void add(Scene& scene, const std::string& path) { scene.add(path); }
void erase(Scene& scene, const std::string& path) { scene.erase(path); }
val warnings(const Scene& scene) { return array_of(scene.warnings()); }
std::string to_toml(const Scene& scene) { return scene.to_toml(kFolder); }

void set(Scene& scene, const std::string& path, const val& value) {
  scene.set(path, value_of(value, path));
}

void set_mesh(Scene& scene, const std::string& name, const val& vertices, const val& triangles) {
  scene.set_mesh(name, floats_of(vertices, "vertices"), wholes_of(triangles, "triangles"));
}

void set_heights(Scene& scene, const std::string& name, const val& heights, const val& columns) {
  scene.set_heights(name, floats_of(heights, "heights"), whole_of(columns, "columns"));
}

val names(const Scene& scene, const std::string& section) { return array_of(scene.names(section)); }

}  // namespace

EMSCRIPTEN_BINDINGS(scene) {
  emscripten::constant("version", std::string(version()));
  emscripten::class_<Scene>("Scene")
      .class_function("scenes", kGuarded<described_scenes>)
      .class_function("keys", kGuarded<described_keys>)
      .class_function("key", kGuarded<described_key>)
      .class_function("load", kGuarded<load>)
      .class_function("fromText", kGuarded<from_text>)
      .function("copy", kGuarded<copy>)
      .function("get", kGuarded<get>)
      .function("isSet", kGuarded<is_set>)
      .function("applies", kGuarded<applies>)
      .function("paths", kGuarded<paths>)
      .function("set", kGuarded<set>)
      .function("setMesh", kGuarded<set_mesh>)
      .function("setHeights", kGuarded<set_heights>)
      .function("add", kGuarded<add>)
      .function("erase", kGuarded<erase>)
      .function("names", kGuarded<names>)
      .function("warnings", kGuarded<warnings>)
      .function("toToml", kGuarded<to_toml>);
}

}  // namespace volery::web::for_scene
