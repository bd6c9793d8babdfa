#pragma once

#include <set>

#include "animation/clip_sampler.hpp"

namespace volery {

/// Takes the indices of the clips to bake besides the rest pose, which must keep to the limits.
BakedModel bake_model(const ClipSampler& sampler, const std::set<std::uint32_t>& clips);

}  // namespace volery
