// Sorts the boids in view into what the flock's vertex shaders take. It needs no OpenGL.
#pragma once

#include <optional>
#include <vector>

#include "draw/bodies.hpp"
#include "draw/studio.hpp"

namespace volery::draw {

/// Each pair of colors and of limbs is for the start and the end of the last step.
struct BodyInstance {
  Vector position;
  Quaternion rotation;
  Vector travel;
  float cycles;
  Vector turn;
  float phase;
  std::array<Bytes, 2> colors;  ///< Alpha scales the body, so that a newborn grows in.
  std::array<Bytes, 2> limbs;   ///< Half the swing, the fold, the step, and how far it has landed.
};

struct PointInstance {
  Vector position, travel;
  std::array<Bytes, 2> colors;
};

/// The boids of one species and state. With a model, a second batch has those that are far away.
struct FlockBatch {
  const SpeciesLook* look = nullptr;
  const BodyMesh* mesh = nullptr;
  bool is_far = false;
  std::vector<BodyInstance> bodies;
  std::vector<ClipMix> clips;         ///< With a model, there is one for each body.
  std::vector<PointInstance> points;  ///< Those for which a body would be too small or slow.

  /// Those of one body.
  std::size_t triangles() const;
};

/// The batches take in somewhat more than the view, so they last until the next step or edit unless
/// the camera moves far.
class FlockBatches {
 public:
  /// A batch whose visible bodies total more than `max_triangles` passes them on to the far batch,
  /// or else has only points.
  explicit FlockBatches(std::size_t max_triangles) : max_triangles_(max_triangles) {}

  /// Returns whether the batches had to be made again.
  bool update(const Studio& studio);

  const std::vector<FlockBatch>& all() const { return batches_; }

 private:
  void clear(const Studio& studio);
  void fill(const Studio& studio);
  void keep_to_budget(std::vector<std::size_t>& bodies_in_view);

  std::size_t max_triangles_;
  std::array<std::optional<BodyMesh>, 2 * kBodies> meshes_;
  std::vector<FlockBatch> batches_;
  std::vector<std::size_t> firsts_;  ///< Each species' first batch.
  std::uint64_t reads_ = 0;          ///< This and the camera are the studio's, at the last fill.
  Camera camera_;
};

}  // namespace volery::draw
