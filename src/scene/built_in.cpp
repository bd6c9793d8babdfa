#include "scene/built_in.hpp"

#include "base/text.hpp"

namespace volery {

const BuiltInScene& built_in_scene(std::string_view name) {
  std::vector<std::string> names;
  for (const BuiltInScene& scene : built_in_scenes()) {
    if (scene.name == lower(name)) return scene;
    names.emplace_back(scene.name);
  }
  fail("there is no built-in scene {}{}", excerpt(name), suggest(name, names));
}

}  // namespace volery
