#include "io/scene/assets.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/memory.hpp"
#include "io/gltf/data_uri.hpp"
#include "io/gltf/gltf_file.hpp"
#include "io/mesh/surface_files.hpp"
#include "io/paths.hpp"
#include "scene/shared_assets.hpp"

namespace volery {
namespace {

namespace fs = std::filesystem;

/// An absolute path with no links, in which ".." means what it seems to.
fs::path real_folder(const fs::path& folder) {
  const fs::path absolute = folder.empty() ? fs::current_path() : fs::absolute(folder);
  std::error_code error;
  const fs::path real = fs::weakly_canonical(absolute, error);
  return error ? absolute : real;
}

fs::path locate(const fs::path& folder, std::string name) {
  if (name.find('\0') != std::string::npos) fail("a path can't hold a null character");
  // A scene that was written on Windows may have backslashes.
  std::error_code ignored;
  if (!fs::exists(folder / path_from_utf8(name), ignored))
    std::replace(name.begin(), name.end(), '\\', '/');
  const fs::path file = folder / path_from_utf8(name);
  return real_folder(file.parent_path()) / file.filename();
}

constexpr std::string_view kInlineMesh = "data:model/obj,", kInlineHeights = "data:text/asc,";
constexpr std::string_view kInlineModel = "data:model/gltf";

std::string name_from_memory(const Asset& asset) {
  if (asset.model) return "(a model from memory)";
  return asset.mesh ? "(a mesh from memory)" : "(heights from memory)";
}

Asset read_asset(const fs::path& file) {
  const std::string extension = extension_of(file);
  if (extension == ".obj") return checked_asset(read_mesh(file));
  for (const std::string_view model : {".glb", ".gltf", ".stl", ".ply"})
    if (extension == model) return checked_asset(read_model(file));
  for (const std::string_view heights : {".png", ".asc", ".grd", ".txt", ".r16", ".raw"})
    if (extension == heights) return checked_asset(read_heights(file));
  fail(
      "{} must be a mesh (.obj, .glb, .gltf, .stl or .ply), or heights as a .png, an ESRI ASCII "
      "grid (.asc, .grd or .txt) or 16-bit numbers (.r16 or .raw)",
      excerpt(path_to_utf8(file.filename())));
}

Asset read_model_asset(const fs::path& file) {
  if (extension_of(file) != ".glb" && extension_of(file) != ".gltf")
    fail("{} must be a glTF model (.glb or .gltf)", excerpt(path_to_utf8(file.filename())));
  std::ifstream in = open_input(file);
  try {
    return model_asset(read_bytes(std::move(in), kMaxModelBytes), file.parent_path());
  } catch (const Error& error) {
    fail("{}: {}", path_to_utf8(file), error.what());
  }
}

std::optional<Asset> read_inline(std::string_view text, bool is_model) {
  if (is_model)
    return text.starts_with(kInlineModel) ? std::optional(model_asset(from_data_uri(text)))
                                          : std::nullopt;
  if (text.starts_with(kInlineMesh))
    return checked_asset(read_obj(LineReader("its OBJ text", text.substr(kInlineMesh.size()))));
  if (text.starts_with(kInlineHeights))
    return checked_asset(read_grid(LineReader("its grid", text.substr(kInlineHeights.size()))));
  return std::nullopt;
}

}  // namespace

Key surface_owner(std::string_view name) {
  constexpr std::string_view kFormations = "formations.";
  return name.starts_with(kFormations) ? parse_key({"formations", name.substr(kFormations.size())})
                                       : parse_key({"obstacles", name});
}

void set_asset(Settings& settings, const Key& item, FunctionRef<Asset()> make) {
  const Key file = parse_key(item.path() + ".file");
  try {
    const Asset asset = make();
    settings.set(file, name_from_memory(asset), {}, asset);
    if (item.section == Section::kObstacles)
      settings.set(parse_key(item.path() + ".shape"), asset.mesh ? "mesh" : "terrain");
  } catch (const Error& error) {
    rethrow(error, item.path() + ": ", {ErrorCode::kBadValue, file.path()});
  }
}

std::string inline_file(const Value& file, const Asset& asset) {
  if (file.text() != name_from_memory(asset)) return {};
  if (asset.model) return inline_model(*asset.model);
  return asset.mesh ? fmt::format("{}\n{}", kInlineMesh, obj_text(*asset.mesh))
                    : fmt::format("{}\n{}", kInlineHeights, grid_text(*asset.heights));
}

std::string inline_model(const ModelAsset& model) {
  return to_data_uri(model.source().starts_with("glTF") ? "model/gltf-binary" : "model/gltf+json",
                     model.source());
}

Asset model_asset(std::string gltf, const std::optional<fs::path>& folder) {
  std::shared_ptr<const ModelAsset> model = find_shared_model(gltf);
  if (!model) model = share_asset(read_gltf_model(std::move(gltf), folder));
  return {nullptr, nullptr, {}, model};
}

Mesh mesh_of(std::span<const float> vertices, std::span<const std::uint32_t> triangles) {
  if (vertices.size() % 3 != 0)
    fail("{} coordinates don't make whole vertices of x, y and z", vertices.size());
  if (triangles.size() % 3 != 0) fail("{} indices don't make whole triangles", triangles.size());
  Mesh mesh;
  for (std::size_t i = 0; i < vertices.size(); i += 3)
    mesh.vertices.emplace_back(vertices[i], vertices[i + 1], vertices[i + 2]);
  for (std::size_t i = 0; i < triangles.size(); i += 3)
    mesh.triangles.push_back({triangles[i], triangles[i + 1], triangles[i + 2]});
  return mesh;
}

Asset checked_asset(Mesh mesh) {
  if (mesh.triangles.empty() || mesh.triangles.size() > kMaxTriangles)
    fail("a mesh needs 1 to {} triangles, not {}", kMaxTriangles, mesh.triangles.size());
  for (std::size_t i = 0; i < mesh.vertices.size(); ++i)
    for (const float x : mesh.vertices[i].at)
      if (!(std::abs(x) <= kLargestValue))
        fail("vertex {} has the coordinate {} (expected within ±{:g})", i, x, kLargestValue);
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i)
    for (const std::uint32_t index : mesh.triangles[i])
      if (index >= mesh.vertices.size())
        fail("triangle {} uses vertex {}, but the mesh has {}, counted from 0", i, index,
             mesh.vertices.size());
  Box3d box;
  for (const Vec3f vertex : mesh.vertices) box.add(Vec3d(vertex));
  return {share_asset(std::move(mesh)), nullptr, box};
}

Asset checked_asset(Heights heights) {
  const std::vector<float>& samples = heights.samples;
  if (std::any_of(samples.begin(), samples.end(), [](float x) { return x < 0 || x > 1; }) ||
      std::all_of(samples.begin(), samples.end(), [](float x) { return std::isnan(x); }))
    fail("a terrain's samples must be from 0 to 1, and not all holes");
  return {nullptr, share_asset(std::move(heights))};
}

void AssetLoader::set(Settings& settings, const Key& key, const Value& value,
                      const Origin& origin) {
  const Parameter& parameter = single_parameter(key);
  if (parameter.type != KeyType::kFile) {
    settings.set(key, value, origin);
    return;
  }
  const Value name = checked_value(parameter, key.path(), value);
  const bool is_model = key.section == Section::kSpecies;
  ByName<Asset>& loaded = is_model ? models_ : shapes_;
  std::string stored;
  try {
    if (const std::optional<Asset> asset = read_inline(name.text(), is_model))
      return settings.set(key, name_from_memory(*asset), origin, *asset);
    const fs::path file = locate(folder_, name.text());
    stored = path_to_utf8(file);
    if (!loaded.contains(stored))
      loaded.emplace(stored, within_memory(stored, [&] {
                       return is_model ? read_model_asset(file) : read_asset(file);
                     }));
    settings.set(key, stored, origin, loaded[stored]);
  } catch (const Error& error) {
    rethrow(error, key.path() + ": ", {ErrorCode::kBadFile, key.path(), stored});
  }
}

std::string path_from_folder(std::string_view stored, const fs::path& folder) {
  return path_to_utf8(path_from_utf8(stored).lexically_proximate(real_folder(folder)));
}

}  // namespace volery
