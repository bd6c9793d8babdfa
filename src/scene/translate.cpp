#include "scene/translate.hpp"

namespace volery {

void translate_key(Settings& settings, const Lookup& item, const std::string& name, Vec3d by) {
  const Value now = item.get(name);
  Value::List path;
  const bool is_list = name == "path" || name == "points";
  if (is_list)
    for (const Value& corner : now.list()) path.push_back(item.value_of(vector_of(corner) + by));
  settings.set(parse_key(item.path(name)),
               is_list ? Value(path) : item.value_of(vector_of(now) + by), item.origin(name));
}

/// The defaults of places follow the box, but for the origin of a mesh or hull.
Settings translated(const Settings& before, Vec3d by) {
  Settings settings = before;
  const Lookup world(before);
  translate_key(settings, world, "origin", by);
  if (world.given("camera.at")) translate_key(settings, world, "camera.at", by);
  for (const Section section : kSections) {
    if (section == Section::kWorld) continue;
    for (const Lookup& item : world.all(section)) {
      const bool at_zero = section == Section::kObstacles &&
                           (item.shape() == ShapeKind::kMesh || item.shape() == ShapeKind::kHull);
      for (const std::string name : {"spawn.at", "at", "to", "path"})
        if (item.given(name) || (at_zero && name == "at")) translate_key(settings, item, name, by);
      if (section == Section::kPerches && item.given("points"))
        translate_key(settings, item, "points", by);
    }
  }
  return settings;
}

}  // namespace volery
