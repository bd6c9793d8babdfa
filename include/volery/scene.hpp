#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "volery/error.hpp"
#include "volery/value.hpp"

namespace volery {

/// The sorted names of the built-in scenes, which `Scene::load` knows without a file.
VOLERY_API std::vector<std::string> scenes();

class Settings;

/// What to simulate: keys named by dotted paths, such as `species.starling.cohesion.weight`.
/// A value is checked when it is set, and the keys are checked against each other when a world is
/// made from the scene. A call that throws changes nothing.
class VOLERY_API Scene {
 public:
  /// A scene with no keys. Setting a key of a species, goal or obstacle adds that item.
  Scene();
  Scene(const Scene& other);
  Scene& operator=(const Scene& other);
  ~Scene();

  /// Reads a TOML file or a checkpoint's scene or, if there is no such file, the built-in scene of
  /// that name.
  static Scene load(const std::string& file_or_name);

  /// Reads TOML. The files that it names are relative to `folder`.
  static Scene from_text(std::string_view toml, const std::filesystem::path& folder = {});

  /// Adds a table with all its defaults, such as `species.bird` or `species.bird.flees.hawk`.
  void add(std::string_view path);

  void set(std::string_view path, const Value& value);

  /// Makes `obstacles.NAME` a copy of this mesh, with x, y and z for each vertex and three indices
  /// for each triangle. The obstacle's other keys place it.
  void set_mesh(std::string_view name, std::span<const float> vertices,
                std::span<const std::uint32_t> triangles);

  /// Makes `obstacles.NAME` a terrain, from rows of `columns` heights each. NaN is a hole. As with
  /// a file, its `size` stretches them from the lowest to the highest.
  void set_heights(std::string_view name, std::span<const float> heights, std::size_t columns);

  /// Bakes its meshes, hulls and terrains on the calling thread. Until this scene is destroyed or
  /// prepared again, no world that gets them from it or from a copy of it bakes them again.
  void prepare();

  /// The value that was set, or else the default.
  Value get(std::string_view path) const;

  /// Whether a key was set, and so doesn't take its default.
  bool is_set(std::string_view path) const;

  /// Whether a key has what it needs to have an effect.
  bool applies(std::string_view path) const;

  /// The path of every key that the scene's items take, in the order in which to show them.
  std::vector<std::string> paths() const;

  /// Returns a key to its default, or removes a whole item such as `obstacles.rock`.
  void erase(std::string_view path);

  /// The sorted names under a section such as `"goals"`, or under `"species.NAME.states"` or
  /// `"species.NAME.triggers"`.
  std::vector<std::string> names(std::string_view section) const;

  /// What is legal but probably not meant, such as a key with no effect.
  std::vector<std::string> warnings() const;

  /// The keys that were set, as TOML for a file in `folder`. A shape from memory is written out.
  std::string to_toml(const std::filesystem::path& folder = {}) const;

 private:
  friend struct SceneAccess;
  friend class World;
  std::unique_ptr<Settings> settings_;
  std::shared_ptr<const void> prepared_;  ///< A copy lacks it, or a world would hold it for good.
};

}  // namespace volery
