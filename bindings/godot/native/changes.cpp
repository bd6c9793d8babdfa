#include "changes.hpp"

#include <deque>
#include <numeric>

#include "base/errors.hpp"

namespace volery::godot {
namespace {

Value value_of(const Variant& variant) {
  switch (variant.type()) {
    case GDEXTENSION_VARIANT_TYPE_BOOL: return variant.flag();
    case GDEXTENSION_VARIANT_TYPE_INT: return variant.whole();
    case GDEXTENSION_VARIANT_TYPE_FLOAT: return variant.number();
    case GDEXTENSION_VARIANT_TYPE_STRING:
    case GDEXTENSION_VARIANT_TYPE_STRING_NAME: return variant.text();
    case GDEXTENSION_VARIANT_TYPE_COLOR:
      return '#' + variant.call("clamp").call("to_html", {false}).text();
    case GDEXTENSION_VARIANT_TYPE_VECTOR2:
    case GDEXTENSION_VARIANT_TYPE_VECTOR3: {
      const auto [x, y, z] = variant.vector();
      return variant.type() == GDEXTENSION_VARIANT_TYPE_VECTOR2 ? Value{x, y} : Value{x, y, z};
    }
    default: break;
  }
  if (variant.type() < kArray) fail("expected a flag, number, text, color, vector or array");
  Value::List list(variant.size());
  for (std::size_t i = 0; i < list.size(); ++i) {
    const Variant item = variant[i];
    // An array may hold itself.
    if (item.type() >= kArray && item.size() > 0 && item[0].type() >= kArray)
      fail("expected no more than a list of lists");
    list[i] = value_of(item);
  }
  return list;
}

template <class Visit>
void for_each_change(const Variant& changes, const Visit& visit) {
  const Variant paths = changes.call("keys"), values = changes.call("values");
  for (std::size_t i = 0, count = paths.size(); i < count; ++i) visit(paths[i].text(), values[i]);
}

/// One change as an edit, together with the arrays that the edit points into.
struct Change {
  Edit edit;
  std::vector<float> numbers{};
  std::vector<std::uint32_t> corners{};

  Change(const std::string& path, const Variant& value) : edit{path} {
    const std::vector<std::string_view> parts = split(path, '.');
    const bool is_shape = parts.size() == 3 &&
                          (parts[0] == "obstacles" || parts[0] == "formations") &&
                          (parts[2] == "mesh" || parts[2] == "heights");
    if (is_shape)
      edit.path = fmt::format("{}.{}{}", parts[0], parts[1], value.is_nil() ? ".file" : "");
    if (value.is_nil()) {
      edit.kind = Edit::Kind::kErase;
    } else if (value.type() == kDictionary) {
      edit.kind = Edit::Kind::kAdd;
    } else if (is_shape) {
      parts[2] == "mesh" ? take_mesh(value) : take_heights(value[0], value[1]);
    } else {
      try {
        edit.value = value_of(value);
      } catch (const Error& error) {
        rethrow(error, path + ": ", {ErrorCode::kBadValue, path});
      }
    }
  }

  void take_mesh(const Variant& points) {
    const auto coordinates = points.packed<const float>(kPoints3);
    numbers.assign(coordinates.begin(), coordinates.end());
    corners.resize(numbers.size() / 3);
    std::iota(corners.begin(), corners.end(), 0);
    // Godot's front faces wind clockwise.
    for (std::size_t i = 0; i + 2 < corners.size(); i += 3)
      std::swap(corners[i + 1], corners[i + 2]);
    edit = {edit.path, {}, Edit::Kind::kSetMesh, numbers, corners};
  }

  void take_heights(const Variant& samples, const Variant& columns) {
    const auto heights = samples.packed<const float>(kFloats);
    numbers.assign(heights.begin(), heights.end());
    edit = {edit.path, columns.whole(), Edit::Kind::kSetHeights, numbers};
  }
};

void change(Scene& scene, const Edit& edit) {
  const std::string name =
      edit.path.starts_with("formations.") ? edit.path : edit.path.substr(edit.path.find('.') + 1);
  switch (edit.kind) {
    case Edit::Kind::kAdd: return scene.add(edit.path);
    case Edit::Kind::kErase: return scene.erase(edit.path);
    case Edit::Kind::kSetMesh: return scene.set_mesh(name, edit.numbers, edit.triangles);
    case Edit::Kind::kSetHeights: return scene.set_heights(name, edit.numbers, edit.value.whole());
    default: return scene.set(edit.path, edit.value);
  }
}

void put_shape(const Variant& keys, const Edit& shape) {
  if (shape.kind == Edit::Kind::kSetHeights)
    return keys.put("heights", Variant::array({pack(kFloats, shape.numbers), shape.value.whole()}));
  std::vector<float> points;
  for (std::size_t first = 0; first < shape.triangles.size(); first += 3)
    for (const std::size_t corner : {first, first + 2, first + 1})
      for (const float x : shape.numbers.subspan(3 * std::size_t{shape.triangles[corner]}, 3))
        points.push_back(x);
  keys.put("mesh", pack(kPoints3, points));
}

/// The keys that a node holds in another way, or for which it has another default.
std::vector<std::string> placing_keys(std::string_view item) {
  if (item == "world") return {"size", "origin", "edges"};
  if (item.starts_with("species.")) return {"spawn.at", "spawn.radius", "look.shape"};
  if (item.starts_with("obstacles."))
    return {"shape", "at", "to", "radius", "size", "rotation", "normal", "scale"};
  if (item.starts_with("perches.")) return {"at", "to"};
  if (item.starts_with("formations.")) return {"at", "rotation", "scale"};
  if (item.starts_with("cues.")) return {};
  return {"at"};
}

}  // namespace

Variant variant_of(const Value& value) {
  if (value.is_flag()) return value.flag();
  if (value.is_whole()) return value.whole();
  if (value.is_number()) return value.number();
  if (value.is_text()) return value.text();
  Variant array = Variant::empty(kArray);
  for (const Value& item : value.list()) array.append(variant_of(item));
  return array;
}

void apply(Scene& scene, const Variant& changes) {
  for_each_change(changes, [&](const std::string& path, const Variant& value) {
    change(scene, Change(path, value).edit);
  });
}

std::function<void(Scene&)> copy_changes(const Variant& changes) {
  const auto kept = std::make_shared<std::deque<Change>>();
  for_each_change(changes, [&](const std::string& path, const Variant& value) {
    kept->emplace_back(path, value);
  });
  return [kept](Scene& scene) {
    for (const Change& each : *kept) change(scene, each.edit);
  };
}

void apply(World& world, const Variant& changes) {
  std::deque<Change> kept;
  std::vector<Edit> edits;
  for_each_change(changes, [&](const std::string& path, const Variant& value) {
    edits.push_back(kept.emplace_back(path, value).edit);
  });
  world.apply(edits);
}

Scene scene_as_far_as_sound(const Variant& changes, std::string_view but) {
  Scene scene;
  for_each_change(changes, [&](const std::string& path, const Variant& value) {
    try {
      if (path != but) change(scene, Change(path, value).edit);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the running world reports it
    }
  });
  return scene;
}

Variant items_of(const Scene& scene) {
  scene.validate();
  Variant items = Variant::empty(kDictionary);
  const std::vector<Edit> edits = edits_of(scene);
  for (auto edit = edits.begin(); edit != edits.end();) {
    const std::string path = edit->path, prefix = path + '.';
    const Variant keys = Variant::empty(kDictionary);
    const Edit* shape = nullptr;
    for (++edit; edit != edits.end() && (edit->path + '.').starts_with(prefix); ++edit) {
      if (edit->path == path) {
        shape = &*edit;
      } else {
        keys.put(edit->path.substr(prefix.size()), edit->kind == Edit::Kind::kAdd
                                                       ? Variant::empty(kDictionary)
                                                       : variant_of(edit->value));
      }
    }
    for (const std::string& key : placing_keys(path))
      if (scene.applies(prefix + key)) keys.put(key, variant_of(scene.get(prefix + key)));
    if (shape) put_shape(keys, *shape);
    items.put(path, keys);
  }
  return items;
}

}  // namespace volery::godot
