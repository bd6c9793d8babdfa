#include "keys.hpp"

#include "api/scene_access.hpp"
#include "scene/lookup.hpp"

namespace volery::web {
namespace {

/// The kind of control that a key gets.
std::string_view kind_of(Type type) {
  switch (type) {
    case Type::kFlag: return "flag";
    case Type::kWhole: return "whole";
    case Type::kNumber: return "number";
    case Type::kWord:
    case Type::kWordPerAxis: return "word";
    case Type::kColor:
    case Type::kColors: return "color";
    case Type::kFile: return "file";
    default: return "list";
  }
}

val describe(const Key& key, const Lookup& item) {
  const Parameter& row = *key.parameter;
  val result = val::object();
  result.set("path", key.path());
  result.set("section", to_js(section_name(key.section)));
  result.set("item", item.name());
  result.set("within", key.within);
  result.set("kind", to_js(kind_of(row.type)));
  result.set("help", to_js(row.help));
  result.set("unit", to_js(row.unit));
  result.set("choices", array_of(row.choices));
  result.set("low", row.usual.low);
  result.set("high", row.usual.high);
  result.set("main", row.main);
  result.set("applies", item.applies(key.within));
  result.set("given", item.given(key.within));
  result.set("value", to_js(item.get(key.within)));
  return result;
}

}  // namespace

val keys_of(const Scene& scene) {
  const Lookup world(SceneAccess::settings(scene));
  return array_of(list_keys(world.settings()),
                  [&](const Key& key) { return describe(key, world.item_of(key)); });
}

}  // namespace volery::web
