#include "measure/sample.hpp"

#include <optional>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace volery {
namespace {

Bounds bounds_of(const Arena& arena) {
  Bounds bounds;
  bounds.dimensions = 3;
  for (int k = 0; k < 3; ++k) {
    if (!(arena.wrap[k] >= 0 && arena.wrap[k] <= kFarthest))
      fail("wrap must be from 0 to {:g}, not {}", kFarthest, arena.wrap[k]);
    bounds.high[k] = arena.wrap[k];
    if (arena.wrap[k] > 0) bounds.edges[k] = Edge::kWrap;
  }
  return bounds;
}

/// Wraps the positions into the box on each wrapped axis where they span more than one period.
void fold(Sample& sample) {
  Box3f box;
  for (const Vec3f position : sample.positions) box.add(position);
  Bounds exceeded = sample.bounds;
  for (int k = 0; k < 3; ++k)
    if (box.size()[k] <= exceeded.size(k)) exceeded.edges[k] = Edge::kOpen;
  for (Vec3f& position : sample.positions) position = exceeded.wrapped(position);
}

void check_shape(const Frame& frame) {
  if (frame.dimensions != 2 && frame.dimensions != 3)
    fail("a frame has 2 or 3 dimensions, not {}", frame.dimensions);
  const std::size_t size = frame.positions.size();
  if (size % frame.dimensions != 0)
    fail("{} coordinates don't make whole positions of {} dimensions", size, frame.dimensions);
  if (size / frame.dimensions > kMaxBoids)
    fail("a frame holds at most {} animals, not {}", kMaxBoids, size / frame.dimensions);
  if (!frame.velocities.empty() && frame.velocities.size() != size)
    fail("the frame has {} numbers of positions, but {} of velocities", size,
         frame.velocities.size());
  if (!frame.previous.empty() && frame.previous.size() != size)
    fail("the frame has {} numbers of positions, but {} of previous ones", size,
         frame.previous.size());
  if (!(frame.interval >= kSmallestValue) || std::isinf(frame.interval))
    fail("the time between frames must be finite and at least {:g}, not {}", kSmallestValue,
         frame.interval);
}

/// Reads one animal's vector, or nothing if the array is empty or the vector has a NaN.
std::optional<Vec3f> vector_at(std::span<const float> numbers, std::size_t animal, int dimensions,
                               std::string_view noun) {
  if (numbers.empty()) return {};
  Vec3f vector;
  for (int k = 0; k < dimensions; ++k) {
    vector[k] = numbers[animal * dimensions + k];
    if (std::isnan(vector[k])) return {};
    if (std::abs(vector[k]) > kFarthest)
      fail("the {} of animal {} has the number {} (expected within ±{:g}, or NaN for a gap)", noun,
           animal, vector[k], kFarthest);
  }
  return vector;
}

std::optional<Vec3d> velocity_at(const Frame& frame, std::size_t animal, Vec3f position,
                                 const Bounds& bounds) {
  if (!frame.velocities.empty()) {
    const auto given = vector_at(frame.velocities, animal, frame.dimensions, "velocity");
    return given ? std::optional(Vec3d(*given)) : std::nullopt;
  }
  const auto before = vector_at(frame.previous, animal, frame.dimensions, "previous position");
  if (!before) return {};
  return bounds.nearest_image(Vec3d(position) - Vec3d(*before)) / frame.interval;
}

}  // namespace

Sample sample_of(const Frame& frame, const Arena& arena) {
  check_shape(frame);
  Sample sample{bounds_of(arena), {}, {}};
  std::vector<Vec3f> without_velocity;
  for (std::size_t i = 0; i < frame.positions.size() / frame.dimensions; ++i) {
    const auto position = vector_at(frame.positions, i, frame.dimensions, "position");
    if (!position) continue;
    const std::optional<Vec3d> velocity = velocity_at(frame, i, *position, sample.bounds);
    (velocity ? sample.positions : without_velocity).push_back(*position);
    if (velocity) sample.velocities.push_back(*velocity);
  }
  sample.positions.insert(sample.positions.end(), without_velocity.begin(), without_velocity.end());
  fold(sample);
  return sample;
}

Sample sample_of(std::span<const Boid> boids, const Arena& arena) {
  Sample sample{bounds_of(arena), {}, {}};
  sample.positions.reserve(boids.size());
  sample.velocities.reserve(boids.size());
  for (const Boid& boid : boids) {
    sample.positions.emplace_back(boid.position);
    sample.velocities.emplace_back(Vec3f(boid.velocity));
  }
  fold(sample);
  return sample;
}

}  // namespace volery
