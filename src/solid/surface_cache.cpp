#include "solid/surface_cache.hpp"

#include <algorithm>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "base/memory.hpp"
#include "solid/solid.hpp"

namespace volery {
namespace {

class CachedSurface;

struct SurfaceCache {
  struct Entry {
    const CachedSurface* surface;  ///< Valid under the mutex, since its destructor erases it.
    std::weak_ptr<CachedSurface> owner;
  };

  std::mutex mutex;  ///< Guards the entries. It is never held while baking.
  std::unordered_multimap<std::uint64_t, Entry> entries;  ///< By `bake_hash`.
};

/// A surface that is baked, or that the first thread to ask for it will bake.
class CachedSurface {
 public:
  CachedSurface(std::shared_ptr<SurfaceCache> cache, Obstacle obstacle, int dimensions)
      : cache_(std::move(cache)), obstacle_(std::move(obstacle)), dimensions_(dimensions) {}

  ~CachedSurface() {
    const std::lock_guard lock(cache_->mutex);
    const auto [first, last] = cache_->entries.equal_range(bake_hash(obstacle_));
    const auto own =
        std::find_if(first, last, [&](const auto& entry) { return entry.second.surface == this; });
    if (own != last) cache_->entries.erase(own);
  }

  bool matches(const Obstacle& obstacle, int dimensions) const {
    return dimensions == dimensions_ && bake_alike(obstacle, obstacle_);
  }

  /// Takes the caller's obstacle so that an error names it. After an error, the next call retries.
  const BakedSurface* get_or_bake(const Obstacle& obstacle) {
    const std::lock_guard lock(baking_);
    if (!is_baked_) surface_ = BakedSurface::bake(obstacle, dimensions_);
    is_baked_ = true;
    return surface_.get();
  }

 private:
  /// Shared, because a world in a static variable may be destroyed after the cache's variable.
  std::shared_ptr<SurfaceCache> cache_;
  /// Keeps its mesh or heights alive, so that no other object can take their address.
  Obstacle obstacle_;
  int dimensions_;
  std::mutex baking_;
  bool is_baked_ = false;
  std::unique_ptr<const BakedSurface> surface_;
};

std::shared_ptr<CachedSurface> find_or_add_surface(const Obstacle& obstacle, int dimensions) {
  static const auto cache = std::make_shared<SurfaceCache>();
  const std::uint64_t hash = bake_hash(obstacle);
  // Its destructor locks the mutex, so if `emplace` throws it must be destroyed after the lock.
  std::shared_ptr<CachedSurface> surface;
  const std::lock_guard lock(cache->mutex);
  for (auto [entry, last] = cache->entries.equal_range(hash); entry != last; ++entry) {
    if (!entry->second.surface->matches(obstacle, dimensions)) continue;
    surface = entry->second.owner.lock();  // null if another thread is about to destroy it
    if (surface) return surface;
  }
  surface = std::make_shared<CachedSurface>(cache, obstacle, dimensions);
  cache->entries.emplace(hash, SurfaceCache::Entry{surface.get(), surface});
  return surface;
}

}  // namespace

// A null result still owns its cache entry, so a bake that finds no surface isn't repeated either.
std::shared_ptr<const BakedSurface> shared_surface(const Obstacle& obstacle, int dimensions) {
  return within_memory(obstacle.name, [&] {
    const std::shared_ptr<CachedSurface> cached = find_or_add_surface(obstacle, dimensions);
    return std::shared_ptr<const BakedSurface>(cached, cached->get_or_bake(obstacle));
  });
}

std::shared_ptr<const void> prepare_solids(const Model& model) {
  auto surfaces = std::make_shared<std::vector<std::shared_ptr<const BakedSurface>>>();
  const bool needs_ground = std::any_of(model.species.begin(), model.species.end(),
                                        [](const Species& species) { return species.lands(); });
  for (const Obstacle& obstacle : model.obstacles) {
    if (!needs_baking(obstacle)) continue;
    const int dimensions = model.bounds.dimensions;
    const auto& surface = surfaces->emplace_back(shared_surface(obstacle, dimensions));
    if (!surface || !needs_ground) continue;
    const Solid solid = PosedShape::of(obstacle, surface.get(), dimensions).solid(0);
    if (solid.mesh()) within_memory(obstacle.name, [&] { solid.mesh()->column_grid(); });
  }
  return surfaces;
}

}  // namespace volery
