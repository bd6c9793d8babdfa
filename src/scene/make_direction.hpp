// Makes streams, formations and cues from keys that have been checked.
#pragma once

#include "scene/lookup.hpp"

namespace volery {

std::shared_ptr<const Stream> make_stream(const Lookup& goal);

/// `before` may be null. If it has the same mesh, the result shares its spots.
Formation make_formation(const Lookup& in, const Formation* before);

Cue make_cue(const Lookup& in);

}  // namespace volery
