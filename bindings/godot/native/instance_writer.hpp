// Writes a flock into the buffer of a MultiMesh, and its motion and clips into the bytes of
// textures.
#pragma once

#include "culler.hpp"
#include "variant.hpp"

namespace volery::godot {

enum class InstanceOrder : std::uint8_t {
  kAny,
  kById,     ///< Boids that overlap keep their order from step to step.
  kAllById,  ///< No boid of a flock that is seen is left out, so each also keeps its index.
};

/// The packed arrays of one MultiMesh, which are resized as needed.
struct InstanceBatch {
  Variant instances;
  /// With bytes for `motion`, the batch gets the end of the step and the way back from there, with
  /// the travel in the model's own axes. With nil, it gets the present moment.
  Variant motion;
  Variant clips;  ///< Bytes for a flock with a model, and else nil.
  std::size_t count = 0;
};

class InstanceWriter {
 public:
  /// Sets `flock.written`, and returns the box around the models. The second batch takes the boids
  /// that are far from all `eyes`, and must have the same kinds of arrays as the first.
  BoundingBox write(World& world, DrawnFlock& flock, InstanceOrder order,
                    std::span<const glm::vec3> eyes, std::array<InstanceBatch, 2>& batches);

 private:
  // A read needs room for the whole species, so one that is culled or split goes through these.
  std::vector<float> instances_, motion_, clips_;
  std::vector<Id> ids_;
  std::array<std::vector<std::uint32_t>, 2> rows_;
};

}  // namespace volery::godot
