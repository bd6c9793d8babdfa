#include "api/scene_transaction.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "io/scene/assets.hpp"
#include "io/scene/scene_file.hpp"
#include "scene/make_model.hpp"
#include "scene/translate.hpp"

namespace volery {
namespace {

/// 2 or 3 if the key is given with a number for each axis, and else 0.
int axes_given(const Settings& settings, const Key& key) {
  if (!settings.given(key)) return 0;
  return axes_of(*key.parameter, settings.find(key)->keys.find(key.within)->second.value);
}

std::string item_path(const Key& key) { return Key{key.section, key.item, ""}.path(); }

void require_obstacle(const Key& key, std::string_view action) {
  if (key.section != Section::kObstacles || !key.item || !key.within.empty())
    fail_with({.path = key.path()}, "only an obstacle can {}, such as obstacles.NAME; not {}",
              action, key.path());
}

void patch_model(Engine& engine, Pipeline* pipeline, ModelPatch patch, const EditIntents& intents) {
  if (!pipeline) return patch_model(engine, std::move(patch), intents);
  if (!intents.recounted.empty()) pipeline->reserve_ids(engine);
  patch_model(engine, patch, intents);
  if (!intents.recounted.empty()) pipeline->note_recount();
  pipeline->record(engine, 0, [&] {
    return [kept = std::move(patch), intents](Engine& other) { patch_model(other, kept, intents); };
  });
}

}  // namespace

void replace_model(Engine& engine, Pipeline* pipeline, Model model, const EditIntents& intents) {
  if (!pipeline) return replace_model(engine, std::move(model), intents);
  const auto has_same_count = [](const Species& a, const Species& b) {
    return a.name == b.name && a.count == b.count;
  };
  const bool may_spawn =
      !intents.recounted.empty() ||
      !std::equal(model.species.begin(), model.species.end(), engine.model().species.begin(),
                  engine.model().species.end(), has_same_count);
  if (may_spawn) pipeline->reserve_ids(engine);
  replace_model(engine, model, intents);
  if (may_spawn) pipeline->note_recount();
  pipeline->record(engine, model.obstacles.size(), [&] {
    return
        [kept = std::move(model), intents](Engine& other) { replace_model(other, kept, intents); };
  });
}

// NOLINTNEXTLINE(bugprone-exception-escape): only putting back an erased item takes any memory.
SceneTransaction::~SceneTransaction() {
  if (is_committed_) return;
  if (old_settings_) settings_ = std::move(*old_settings_);
  for (auto& [name, item] : old_items_) settings_.restore(name.first, name.second, std::move(item));
}

void SceneTransaction::touch(const Key& key) {
  std::pair name(key.section, key.item.value_or(""));
  if (stale_.items.insert(name).second && !old_settings_) {
    const Item* item = settings_.find(key);
    old_items_.emplace(std::move(name), item ? std::optional(*item) : std::nullopt);
  }
  if (!key.parameter) {
    stale_.dimensions = true;
    return;
  }
  if (key.section == Section::kCues) return;
  switch (key.parameter->invalidates) {
    case Invalidates::kItem: break;
    case Invalidates::kCount:
      stale_.counts = true;
      intents_.recounted.insert(*key.item);
      break;
    case Invalidates::kPosition: intents_.solids[item_path(key)].places = true; break;
    case Invalidates::kRotation: intents_.solids[item_path(key)].turns = true; break;
    case Invalidates::kAllSpecies: stale_.all_species = true; break;
    case Invalidates::kScene: stale_.whole_scene = true; break;
  }
}

void SceneTransaction::apply(const Edit& edit) {
  switch (edit.kind) {
    case Edit::Kind::kSet: return set(single_key(edit.path), edit.value);
    case Edit::Kind::kErase: return erase(parse_key(edit.path));
    case Edit::Kind::kTeleport: return teleport(parse_key(edit.path), edit.value);
    case Edit::Kind::kSetMesh:
    case Edit::Kind::kSetHeights: return set_surface(edit);
    case Edit::Kind::kAdd: {
      const Key key = table_key(edit.path);
      touch(key);
      return settings_.mention(key, {});
    }
  }
  fail("{} is no kind of edit", static_cast<int>(edit.kind));
}

void SceneTransaction::copy_item(const Key& key, const Settings& source) {
  Item item = source.item_of(key).second;
  touch(key);
  settings_.restore(key.section, *key.item, std::move(item));
}

void SceneTransaction::set(const Key& key, const Value& value) {
  const bool is_new = !settings_.find(key);
  // A misspelled species would otherwise spawn a whole flock.
  if (is_new && key.section == Section::kSpecies) refuse_species(settings_, *key.item);
  touch(key);
  const int axes = axes_given(settings_, key);
  set_key(settings_, key, value);
  const int new_axes = axes_given(settings_, key);
  stale_.dimensions |= new_axes != axes || key.parameter->type == KeyType::kFile;
  if (new_axes != axes && (new_axes == 2 || new_axes == 3))
    first_vectors_.try_emplace(new_axes, key);
  if (is_new) settings_.find(key)->implied = true;
}

void SceneTransaction::erase(const Key& key) {
  const bool is_whole_item = key.within.empty();
  if (!key.item ||
      (is_whole_item && (key.section == Section::kSpecies || key.section == Section::kWorld))) {
    // Other items stop naming a species that goes.
    if (!old_settings_) old_settings_ = settings_;
    stale_.whole_scene = true;
  } else {
    touch(key);
    stale_.dimensions = true;
  }
  settings_.erase(key);
  if (is_whole_item) erased_item_ = key.path();
}

void SceneTransaction::teleport(const Key& key, const Value& at) {
  require_obstacle(key, "be teleported");
  const Lookup obstacle = Lookup(settings_).item_of(key);
  const Vec3d from = obstacle.vector("at");
  set(parse_key(obstacle.path("at")), at);
  if (obstacle.given("to")) translate_key(settings_, obstacle, "to", obstacle.vector("at") - from);
  intents_.solids[key.path()].teleports = true;
}

void SceneTransaction::set_surface(const Edit& edit) {
  const Key key = parse_key(edit.path);
  if (key.section != Section::kFormations || !key.item || !key.within.empty())
    require_obstacle(key, "have a mesh or heights");
  touch(key);
  set_asset(settings_, key, [&] {
    if (edit.kind == Edit::Kind::kSetMesh)
      return checked_asset(mesh_of(edit.numbers, edit.triangles));
    if (!edit.value.is_whole() || edit.value.whole() < 0)
      fail("the number of columns must be an integer from 0 up, not {}", edit.value.to_toml());
    return checked_asset(heights_of(edit.numbers, static_cast<std::size_t>(edit.value.whole())));
  });
}

void SceneTransaction::commit(Engine& engine, Pipeline* pipeline) {
  try {
    if (std::optional<ModelPatch> patch = make_patch(settings_, engine.model(), stale_)) {
      patch_model(engine, pipeline, std::move(*patch), intents_);
    } else {
      replace_model(engine, pipeline, make_model(settings_), intents_);
    }
  } catch (const Error& error) {
    // Without a `world.size`, any vector would make the whole scene 2D or 3D.
    const int dimensions = engine.model().bounds.dimensions;
    if (const auto other = first_vectors_.find(dimensions == 2 ? 3 : 2);
        other != first_vectors_.end() && error.details().path == "world.size" &&
        other->second.path() != "world.size" && error.details().code == ErrorCode::kConflict)
      fail_with({ErrorCode::kConflict, other->second.path()}, "{} is {}D, but {}",
                other->second.path(), other->first, error.what());
    // Otherwise the message would deny an item that the host can still see.
    if (erased_item_.empty() || error.details().code != ErrorCode::kNotFound) throw;
    rethrow(error, fmt::format("once {} is erased, ", erased_item_));
  }
  is_committed_ = true;
}

}  // namespace volery
