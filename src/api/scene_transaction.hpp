#pragma once

#include <map>
#include <optional>
#include <string>

#include "scene/model_patch.hpp"
#include "volery/world.hpp"
#include "world/edit/model_edits.hpp"
#include "world/pipeline/pipeline.hpp"

namespace volery {

/// Edits a running world's scene in place, and keeps just what it needs to undo that. Unless
/// `commit` succeeds, the destructor puts the scene back as it was.
class SceneTransaction {
 public:
  explicit SceneTransaction(Settings& settings) : settings_(settings) {}
  SceneTransaction(const SceneTransaction&) = delete;
  SceneTransaction& operator=(const SceneTransaction&) = delete;
  ~SceneTransaction();

  void apply(const Edit& edit);
  void copy_item(const Key& key, const Settings& source);

  /// Brings the engine in line with the scene. The pipeline may be null.
  void commit(Engine& engine, Pipeline* pipeline);

 private:
  /// Saves the key's item for the undo, and notes what a change of the key invalidates.
  void touch(const Key& key);

  void set(const Key& key, const Value& value);
  void set_surface(const Edit& edit);
  void erase(const Key& key);
  void teleport(const Key& key, const Value& at);

  Settings& settings_;
  /// Each edited item as it was, or none if it is new.
  std::map<std::pair<Section, std::string>, std::optional<Item>> old_items_;
  /// The whole scene, from before the first edit that reaches into other items.
  std::optional<Settings> old_settings_;
  std::string erased_item_;           ///< The last one.
  std::map<int, Key> first_vectors_;  ///< The first key that came to have 2 axes, and 3.
  StaleParts stale_;
  EditIntents intents_;
  bool is_committed_ = false;
};

/// Gives an engine a whole new model, and records that if there is a pipeline.
void replace_model(Engine& engine, Pipeline* pipeline, Model model, const EditIntents& intents);

}  // namespace volery
