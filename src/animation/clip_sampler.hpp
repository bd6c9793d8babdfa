// Samples a rig's clips into frames, in the space of a `BakedModel`.
#pragma once

#include <span>
#include <vector>

#include "animation/rig_pose.hpp"

namespace volery {

/// The axis that a model faces in its file, in the order of the key's choices.
enum class Forward : std::uint8_t { kPlusZ, kMinusZ, kPlusX, kMinusX };

/// Returns the frames that a clip is baked into. A broken file can make it a huge number.
double frame_count(const Rig::Clip& clip);

/// A primitive without normals is shaded flat, so it gets three vertices for each triangle.
std::size_t baked_vertex_count(const Rig::Primitive& primitive);
std::size_t baked_vertex_count(const Rig& rig);

/// Which of the primitive's own vertices one of its baked vertices is.
std::size_t source_vertex(const Rig::Primitive& primitive, std::size_t baked);

/// The baked vertices of all primitives, one after another.
struct ClipFrame {
  std::vector<Vec3f> positions, normals;
};

class ClipSampler {
 public:
  /// Throws if the model has no size.
  ClipSampler(const Rig& rig, Forward forward);

  const Rig& rig() const { return rig_; }
  const ClipFrame& rest() const { return rest_; }
  bool mirrors(std::size_t primitive) const { return mirrors_[primitive]; }

  /// A loop that travels is made to run in place, since the engine moves the boid.
  std::vector<ClipFrame> frames(const Rig::Clip& clip) const;

 private:
  ClipFrame frame(const Rig::Clip& clip, double time) const;

  const Rig& rig_;
  Affine to_model_;
  std::vector<bool> mirrors_;
  ClipFrame rest_;
};

}  // namespace volery
