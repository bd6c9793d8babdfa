#include "io/scene_assets.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "io/surface_files.hpp"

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

Asset read_asset(const fs::path& file) {
  const std::string extension = lower(path_to_utf8(file.extension()));
  if (extension == ".obj") return {std::make_shared<const Mesh>(read_mesh(file)), nullptr};
  for (const std::string_view heights : {".png", ".asc", ".grd", ".txt"})
    if (extension == heights) return {nullptr, std::make_shared<const Heights>(read_heights(file))};
  fail("{} must be a mesh (.obj), or heights as a .png or an ESRI ASCII grid (.asc, .grd or .txt)",
       excerpt(path_to_utf8(file.filename())));
}

}  // namespace

fs::path path_from_utf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

std::string path_to_utf8(const fs::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

void AssetLoader::set(Settings& settings, const Key& key, const Value& value,
                      const Origin& origin) {
  const Parameter& parameter = single_parameter(key);
  if (parameter.type != Type::kFile) {
    settings.set(key, value, origin);
    return;
  }
  const Value name = checked_value(parameter, key.path(), value);
  try {
    const fs::path file = locate(folder_, name.text());
    const std::string stored = path_to_utf8(file);
    if (!loaded_.contains(stored)) loaded_.emplace(stored, read_asset(file));
    settings.set(key, stored, origin, loaded_[stored]);
  } catch (const Error& error) {
    fail("{}: {}", key.path(), error.what());
  }
}

std::string path_from_folder(std::string_view stored, const fs::path& folder) {
  return path_to_utf8(path_from_utf8(stored).lexically_proximate(real_folder(folder)));
}

}  // namespace volery
