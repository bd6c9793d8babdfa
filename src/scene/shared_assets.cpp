#include "scene/shared_assets.hpp"

#include <array>
#include <functional>
#include <mutex>
#include <unordered_map>

namespace volery {
namespace {

/// The bytes that make two assets equal.
using AssetBytes = std::array<std::string_view, 2>;

template <class T>
std::string_view raw_bytes(const T* first, std::size_t count) {
  return {reinterpret_cast<const char*>(first), count * sizeof(T)};
}

AssetBytes asset_bytes(const Mesh& mesh) {
  return {raw_bytes(mesh.vertices.data(), mesh.vertices.size()),
          raw_bytes(mesh.triangles.data(), mesh.triangles.size())};
}
AssetBytes asset_bytes(const Heights& heights) {
  return {raw_bytes(heights.samples.data(), heights.samples.size()),
          raw_bytes(&heights.columns, 1)};
}
AssetBytes asset_bytes(const ModelAsset& model) { return {model.source(), {}}; }

/// Returns the asset in use that has these bytes. If there is none, `added` becomes that one.
template <class T>
std::shared_ptr<const T> find_or_register(const AssetBytes& bytes, std::shared_ptr<const T> added) {
  static std::mutex mutex;
  static std::unordered_multimap<std::size_t, std::weak_ptr<const T>> in_use;
  static std::size_t size_at_last_sweep = 0;
  const std::size_t hash = std::hash<std::string_view>()(bytes[0]);
  const std::scoped_lock lock(mutex);
  for (auto [entry, last] = in_use.equal_range(hash); entry != last; ++entry)
    if (std::shared_ptr<const T> known = entry->second.lock();
        known && asset_bytes(*known) == bytes)
      return known;
  if (in_use.size() >= 2 * size_at_last_sweep) {
    std::erase_if(in_use, [](const auto& entry) { return entry.second.expired(); });
    size_at_last_sweep = in_use.size();
  }
  if (added) in_use.emplace(hash, added);
  return added;
}

template <class T>
std::shared_ptr<const T> share_pointer(const std::shared_ptr<const T>& asset) {
  return find_or_register(asset_bytes(*asset), asset);
}

}  // namespace

std::shared_ptr<const Mesh> share_asset(Mesh mesh) {
  return share_pointer(std::make_shared<const Mesh>(std::move(mesh)));
}

std::shared_ptr<const Heights> share_asset(Heights heights) {
  return share_pointer(std::make_shared<const Heights>(std::move(heights)));
}

std::shared_ptr<const ModelAsset> share_asset(const std::shared_ptr<const ModelAsset>& model) {
  return share_pointer(model);
}

std::shared_ptr<const ModelAsset> find_shared_model(std::string_view source) {
  return find_or_register<ModelAsset>({source, {}}, nullptr);
}

}  // namespace volery
