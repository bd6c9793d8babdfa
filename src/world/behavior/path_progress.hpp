// A goal's way along its path.
#pragma once

#include "scene/model.hpp"

namespace volery {

/// How far along its path a goal was at some time. It has had one speed since.
struct PathProgress {
  double since = 0, along = 0;

  /// How a goal goes on after an edit. `before` is null for a new one.
  PathProgress edited(const Goal* before, const Goal& after, double time) const;

  struct Moment {
    Vec3d position, velocity;
  };
  Moment at(const Goal& goal, double time) const;

  bool operator==(const PathProgress&) const = default;
};

}  // namespace volery
