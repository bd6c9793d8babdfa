#pragma once

#include <cstddef>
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

/// A built-in scene's one-line description, and its TOML with the comments. Letter case is ignored,
/// and an unknown name is an `Error`.
VOLERY_API std::string_view describe_scene(std::string_view name);
VOLERY_API std::string_view scene_text(std::string_view name);

/// Whether a file is named `.volery` or begins as a checkpoint does.
VOLERY_API bool is_checkpoint(const std::filesystem::path& file);

struct BakedModel;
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

  /// A checkpoint of the scene alone, with the files that it names. Equal scenes give equal bytes.
  std::vector<std::byte> to_bytes() const;

  /// Reads the scene of any checkpoint.
  static Scene from_bytes(std::span<const std::byte> checkpoint);

  /// Adds a table with all its defaults, such as `species.bird` or `species.bird.flees.hawk`.
  void add(std::string_view path);

  void set(std::string_view path, const Value& value);

  /// Does the program's `--set PATH=VALUE`, where the value is TOML or a bare word. Unlike `set`,
  /// it refuses a species, goal or obstacle that the scene lacks.
  void override_key(std::string_view assignment);

  /// Makes `obstacles.NAME` a copy of this mesh, with x, y and z for each vertex and three indices
  /// for each triangle. The obstacle's other keys place it. The name "formations.NAME" gives it to
  /// a formation.
  void set_mesh(std::string_view name, std::span<const float> vertices,
                std::span<const std::uint32_t> triangles);

  /// Makes `obstacles.NAME` a terrain, from rows of `columns` heights each. NaN is a hole. As with
  /// a file, its `size` stretches them from the lowest to the highest.
  void set_heights(std::string_view name, std::span<const float> heights, std::size_t columns);

  /// Bakes its meshes, hulls and terrains on the calling thread. Until this scene is destroyed or
  /// prepared again, no world that gets them from it or from a copy of it bakes them again.
  void prepare();

  /// Bakes a species' `look.model` with the clips that it plays, or gives null if it has none. The
  /// same object comes back until the model, its `look.forward` or that set of clips changes.
  std::shared_ptr<const BakedModel> model(std::string_view species) const;

  /// Checks the keys against each other, as making a world does, but bakes and spawns nothing.
  void validate() const;

  /// Whether the scene has the item that a path names or lies in, such as `goals.roost`.
  bool has_item(std::string_view path) const;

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

  /// A species' place in `names("species")`. An unknown name is an `Error`.
  std::uint32_t species_index(std::string_view name) const;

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
