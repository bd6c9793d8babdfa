// The meshes, terrains and models that a scene names.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/function_ref.hpp"
#include "scene/settings.hpp"

namespace volery {

/// The item that a host means by an obstacle's name, or by a path such as "formations.logo".
Key surface_owner(std::string_view name);

/// Gives an item the shape that `make` returns, with a `file` that says it came from none.
void set_asset(Settings& settings, const Key& item, FunctionRef<Asset()> make);

/// For such a shape, a `file` that holds its text in place of a path. For any other, nothing.
std::string inline_file(const Value& file, const Asset& asset);

/// A `look.model` that holds the model in place of a path.
std::string inline_model(const ModelAsset& model);

/// Reads a glTF or GLB. Without a folder, it must need no other file.
Asset model_asset(std::string gltf, const std::optional<std::filesystem::path>& folder = {});

/// From x, y and z for each vertex, and three indices for each triangle.
Mesh mesh_of(std::span<const float> vertices, std::span<const std::uint32_t> triangles);

/// Holds a shape from elsewhere to what the readers of files guarantee, or throws.
Asset checked_asset(Mesh mesh);
Asset checked_asset(Heights heights);

/// Sets keys, and reads each file that they name once.
class AssetLoader {
 public:
  /// Relative paths start at `folder`.
  explicit AssetLoader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// A path is stored as an absolute one, so that the working folder may change.
  void set(Settings& settings, const Key& key, const Value& value, const Origin& origin);

 private:
  std::filesystem::path folder_;
  ByName<Asset> shapes_, models_;
};

/// A stored path, as a scene file in `folder` should name it.
std::string path_from_folder(std::string_view stored, const std::filesystem::path& folder);

}  // namespace volery
