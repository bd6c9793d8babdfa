#include "scene/translate.hpp"

#include <algorithm>
#include <array>

namespace volery {

namespace {

/// Whether a key holds places in the world, and not lengths or an item's own coordinates.
bool holds_places(Section section, std::string_view key) {
  constexpr std::array kPlaces{"origin", "camera.at", "spawn.at", "at", "to", "path"};
  return std::find(kPlaces.begin(), kPlaces.end(), key) != kPlaces.end() ||
         (section == Section::kPerches && key == "points");
}

/// The defaults of places follow the box, but for the origin of a mesh, hull or formation.
bool has_origin_at_zero(const Lookup& item) {
  if (item.section() == Section::kFormations) return item.applies("at");
  return item.section() == Section::kObstacles &&
         (item.shape() == ShapeKind::kMesh || item.shape() == ShapeKind::kHull);
}

}  // namespace

void translate_key(Settings& settings, const Lookup& item, const std::string& name, Vec3d by) {
  const Value now = item.get(name);
  Value::List path;
  const bool is_list = parameter_of(item.section(), name).type == KeyType::kPoints;
  if (is_list)
    for (const Value& corner : now.list()) path.push_back(item.value_of(vector_of(corner) + by));
  settings.set(parse_key(item.path(name)),
               is_list ? Value(path) : item.value_of(vector_of(now) + by), item.origin(name));
}

Settings translated(const Settings& before, Vec3d by) {
  Settings settings = before;
  const Lookup world(before);
  translate_key(settings, world, "origin", by);
  for (const Section section : kSections) {
    for (const Lookup& item : world.all(section)) {
      if (has_origin_at_zero(item)) translate_key(settings, item, "at", by);
      for (const auto& [name, setting] : item.item().keys) {
        const std::optional<Key> cued = cued_key(section, name);
        if (cued ? holds_places(cued->section, cued->within) : holds_places(section, name))
          translate_key(settings, item, name, by);
      }
    }
  }
  return settings;
}

}  // namespace volery
