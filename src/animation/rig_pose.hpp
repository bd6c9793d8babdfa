// Evaluates a rig at one moment of a clip, as the glTF specification defines it.
#pragma once

#include <vector>

#include "animation/rig.hpp"

namespace volery {

struct PosedVertex {
  Vec3d position;
  Vec3d normal;  ///< It is not normalized, and is 0 if the primitive has no normals.
};

class RigPose {
 public:
  /// `time` counts seconds from the clip's start.
  RigPose(const Rig& rig, const Rig::Clip& clip, double time);

  /// Morphs and skins a vertex.
  PosedVertex vertex(const Rig::Primitive& primitive, std::size_t index) const;

  /// Whether the primitive's triangles are turned inside out, and so have to be rewound.
  bool mirrors(const Rig::Primitive& primitive) const;

 private:
  Affine transform_of(const Rig::Primitive& primitive, std::size_t index) const;

  std::vector<Rig::Node> nodes_;
  std::vector<Affine> node_transforms_;
  std::vector<std::vector<Affine>> bone_transforms_;  ///< By skin.
};

}  // namespace volery
