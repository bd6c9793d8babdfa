#include "animation/model_asset.hpp"

#include "animation/bake.hpp"

namespace volery {

ClipMotion ModelAsset::motion(Forward forward, std::uint32_t clip) const {
  const std::scoped_lock lock(mutex_);
  if (const auto known = motions_.find({forward, clip}); known != motions_.end())
    return known->second;
  const ClipSampler sampler(rig_, forward);
  const ClipMotion found = measure_motion(sampler.rest(), sampler.frames(rig_.clips[clip]));
  return motions_[{forward, clip}] = found;
}

std::shared_ptr<const BakedModel> ModelAsset::baked(Forward forward,
                                                    const std::set<std::uint32_t>& clips) const {
  const std::scoped_lock lock(mutex_);
  if (const auto known = bakes_.find({forward, clips}); known != bakes_.end()) return known->second;
  // Bakes are large, so those that no one holds make way for the new one.
  std::erase_if(bakes_, [](const auto& entry) { return entry.second.use_count() == 1; });
  auto model = std::make_shared<const BakedModel>(bake_model(ClipSampler(rig_, forward), clips));
  return bakes_[{forward, clips}] = std::move(model);
}

}  // namespace volery
