// Turns a species' `look.model` and the keys beside it into what its boids play. A `role` is a
// species, or one of its states. The species must have a model, except where it says otherwise.
#pragma once

#include <memory>

#include "scene/lookup.hpp"
#include "volery/baked_model.hpp"

namespace volery {

// These are the defaults of `look.clip`, `look.beat` and `look.stride`. The last two are 0 if the
// clips don't tell.
Value default_clips(const Lookup& role);
double beat_of_clips(const Lookup& role);
double stride_of_clips(const Lookup& role);

/// Checks the names of the clips, and the limits on their frames.
void check_clips(const Lookup& species);

void fill_playlists(const Lookup& role, Role& out);

/// Gives null for a species without a model.
std::shared_ptr<const BakedModel> baked_model_of(const Lookup& species);

}  // namespace volery
