#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "scene/model.hpp"

namespace volery {

class SolidSet;

/// One array of floats per axis. In a 2D world the last is not touched.
using Axes = std::array<float*, 3>;
using ConstAxes = std::array<const float*, 3>;

/// Up to `kMostLanes` boids, which are usually close together. What a boid gets never depends on
/// the others in its group.
struct Group {
  std::uint32_t count = 0;
  const std::uint32_t* id = nullptr;
  ConstAxes position{}, velocity{};
};

/// All solid obstacles of a world. Queries allocate nothing and may run on many threads at once.
class Solids {
 public:
  Solids();
  /// Takes over from `before` what was worked out for obstacles that haven't changed.
  Solids(const Model& model, const Solids& before);
  Solids(Solids&& other) noexcept;
  Solids& operator=(Solids&& other) noexcept;
  ~Solids();

  bool empty() const { return empty_; }

  /// The place in `Model::obstacles` of a solid that holds the point.
  std::optional<std::size_t> holding(Vec3f point) const;

  /// A free point within the world's box, by the nearest way out. A free point stays as it is.
  std::optional<Vec3f> way_out(Vec3f point) const;

  /// How far a ray with a unit direction gets before it meets a solid, at most `reach`.
  float cast(Vec3f origin, Vec3f direction, float reach) const;

  /// Writes each boid's `avoid` urge.
  void avoid(const Species& species, const Group& boids, Axes push) const;

  /// Has the last word on a step from `boids` to `position`, which has bounced off the walls but
  /// is not yet wrapped. Leaves each boid free and within the walls, and wraps it.
  void stop(const Species& species, const Group& boids, Axes position, Axes velocity) const;

 private:
  std::unique_ptr<const SolidSet> set_;
  bool empty_ = true;
};

}  // namespace volery
