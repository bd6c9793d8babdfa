// What a slow device runs in place of the scene that was asked for: fewer steps a second first, and
// then fewer boids. Nothing is moved or resized.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "volery/scene.hpp"

namespace volery::draw {

struct Lowering {
  /// No flock is lowered below the first, and more than the second would take a tab's memory.
  static constexpr double kFewestBoids = 500, kMostBoids = 500'000;

  /// Up to `asked`, at most `shown` boids run. Any more than that are added to those.
  struct Count {
    std::int64_t asked, shown;
  };

  bool slows_steps = false;
  double share = 1;  ///< Of the boids, by which the emitters' limits are lowered too.
  std::map<std::string, Count, std::less<>> counts;  ///< By species.

  /// Shows about `total` boids of a scene. A few predators stay as few as they are.
  void thin_to(const Scene& asked, double total);

  Scene applied_to(const Scene& asked) const;
};

std::string count_path(std::string_view species);
double total_count(const Scene& scene);

/// How many of its steps a scene can take as one, and keep its look.
int steps_to_merge(const Scene& scene);

/// Times a step of the scene with about `total` boids.
double step_seconds(const Scene& scene, double total);

/// How many boids take a step in about so many seconds. It times ever larger flocks, so that a huge
/// one is never made on a device that it would stall.
double affordable_count(const Scene& scene, double seconds);

/// The least lowering at which this device keeps up. If the user has chosen the count, the flock
/// may run slowly to keep it.
Lowering fit_to_device(const Scene& asked, bool is_chosen);

}  // namespace volery::draw
