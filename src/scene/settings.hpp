// What a scene was given: keys, where each came from, and the shapes that were read from files.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "scene/key.hpp"
#include "scene/surface.hpp"
#include "volery/error.hpp"

namespace volery {

template <class T>
using ByName = std::map<std::string, T, std::less<>>;

struct Origin {
  std::shared_ptr<const std::string> source;  ///< A file or "--set". Null if the host set the key.
  std::uint32_t line = 0;                     ///< 0 without a file.

  /// "fish.toml:12"
  std::string text() const;
  /// "fish.toml:12: ", to start a message. Empty without a source.
  std::string prefix() const;
  ErrorDetails details(ErrorCode code, std::string path) const;
};

struct Setting {
  Value value;
  Origin origin;
};

class ModelAsset;

/// What an obstacle's `file` or a species' `look.model` holds: one of the three.
struct Asset {
  std::shared_ptr<const Mesh> mesh;
  std::shared_ptr<const Heights> heights;
  Box3d box{};  ///< Round a mesh.
  std::shared_ptr<const ModelAsset> model{};

  /// Equal shapes are one object, as scene/shared_assets.hpp sees to.
  bool operator==(const Asset& other) const {
    return mesh == other.mesh && heights == other.heights && model == other.model;
  }
};

/// The world, or one species, goal, obstacle, perch, emitter or sink.
struct Item {
  Origin origin;
  ByName<Setting> keys;  ///< By `Key::within`.
  /// Such as "flees.hawk", "states.peck" or "states.peck.flees.dog". Each takes effect once it is
  /// named.
  ByName<Origin> tables;
  Asset asset;
  bool implied = false;  ///< A running world added it because one of its keys was set.

  /// Whether it sets the key that `asset` belongs to.
  bool has_file() const { return keys.contains("file") || keys.contains("look.model"); }

  /// The sorted names in a table of names, such as "states".
  std::vector<std::string> names_under(std::string_view table) const;
};

class Settings {
 public:
  /// `origin` starts the messages that are about no one line.
  explicit Settings(const Origin& origin = {});

  const ByName<Item>& items(Section section) const;

  /// The item that a key belongs to. One that the scene lacks is an `Error`.
  const ByName<Item>::value_type& item_of(const Key& key) const;

  bool given(const Key& key) const;

  /// Adds the item and the tables that a key or table names, if they are new.
  void mention(const Key& key, const Origin& origin);

  /// Checks the value on its own and stores it. A `file` comes with its asset.
  void set(const Key& key, const Value& value, const Origin& origin = {}, Asset asset = {});

  /// Removes a key, or a table with all its keys. Other keys stop naming a species that is removed.
  void erase(const Key& key);

  /// Puts an item back as it was, or removes it, and touches no other.
  void restore(Section section, const std::string& name, std::optional<Item> item);

  /// The item that a key belongs to, or null.
  const Item* find(const Key& key) const;
  Item* find(const Key& key);

 private:
  ByName<Item>& edit(Section section);
  void erase_item(Section section, const std::string& name);

  std::array<ByName<Item>, kSections.size()> sections_;
};

/// Says that the scene has no species of a name.
[[noreturn]] void refuse_species(const Settings& settings, std::string_view name);

}  // namespace volery
