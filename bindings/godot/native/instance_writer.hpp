// Writes a flock into the buffer of a MultiMesh, and its motion into the bytes of a texture.
#pragma once

#include "culler.hpp"
#include "variant.hpp"

namespace volery::godot {

enum class InstanceOrder : std::uint8_t {
  kAny,
  kById,     ///< Boids that overlap keep their order from step to step.
  kAllById,  ///< No boid of a flock that is seen is left out, so each also keeps its index.
};

class InstanceWriter {
 public:
  /// Resizes the packed arrays as needed, sets `flock.written`, and returns the box around the
  /// models. With bytes for `motion`, it writes the end of the step and the way back from there,
  /// with the travel in the model's own axes. With nil, it writes the present moment.
  BoundingBox write(World& world, DrawnFlock& flock, InstanceOrder order, const Variant& instances,
                    const Variant& motion);

 private:
  // A read needs room for the whole species, so a culled one goes through these.
  std::vector<float> instances_, motion_;
  std::vector<Id> ids_;
  std::vector<std::uint32_t> rows_;
};

}  // namespace volery::godot
