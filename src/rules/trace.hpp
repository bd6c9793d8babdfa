// What the kernel records when it explains one boid, in arrays that its caller owns.
#pragma once

#include <cstdint>
#include <span>

#include "base/vec3.hpp"

namespace volery {

/// Appends to a fixed buffer. It also counts the entries that don't fit, so that the caller can
/// retry with a larger one.
template <class T>
struct Log {
  std::span<T> room;
  std::size_t count = 0;

  void add(const T& entry) {
    if (count < room.size()) room[count] = entry;
    ++count;
  }
};

/// The source of one term of an acceleration: a rule or urge, and the goal, species or formation
/// that it refers to.
struct Cause {
  static constexpr std::uint32_t kNone = UINT32_MAX;

  const char* rule = "";
  std::uint32_t goal = kNone, species = kNone, formation = kNone;
};

struct Trace {
  struct Share {
    Cause cause;
    Vec3f acceleration;
  };

  Log<Share> shares;
  Log<std::uint32_t> flockmates, strangers;  ///< Ids, in any order and possibly repeated.
  Log<Vec3f> rays;
  Vec3f acceleration;
};

}  // namespace volery
