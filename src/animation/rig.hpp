// A model as its file has it: nodes, skins, meshes and clips. Its reader has checked every index.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "animation/affine.hpp"
#include "volery/baked_model.hpp"

namespace volery {

struct Rig {
  struct Node {
    std::optional<std::uint32_t> parent;  ///< It comes before its children.
    std::array<float, 3> translation{}, scale{1, 1, 1};
    Quaternion rotation{0, 0, 0, 1};
    std::optional<Affine> matrix;  ///< If it is given, it stands for those three.
    std::vector<float> morph_weights;
  };

  struct Bone {
    std::uint32_t node = 0;
    Affine inverse_bind;
  };

  /// Four bones of a skin for each vertex. A primitive may have several such sets.
  struct Influences {
    std::vector<std::uint32_t> bones;
    std::vector<float> weights;
  };

  /// Offsets for each vertex. Either list may be empty.
  struct MorphTarget {
    std::vector<float> positions, normals;
  };

  /// One node's copy of a triangle list. All but its positions and indices may be empty.
  struct Primitive {
    std::uint32_t node = 0, skin = 0, material = 0;
    std::vector<float> positions, normals, uvs, colors;  ///< 3, 3, 2 and 4 for each vertex.
    std::vector<std::uint32_t> indices;
    std::vector<Influences> influences;
    std::vector<MorphTarget> targets;

    std::size_t vertex_count() const { return positions.size() / 3; }
  };

  enum class Property : std::uint8_t { kTranslation, kRotation, kScale, kMorphWeights };
  enum class Interpolation : std::uint8_t { kLinear, kStep, kCubicSpline };

  struct Channel {
    std::uint32_t node = 0;
    Property property = Property::kTranslation;
    Interpolation interpolation = Interpolation::kLinear;
    std::vector<float> times;  ///< Seconds. There is at least one, and they never decrease.
    /// The property at each time. A spline has a tangent before and after each value.
    std::vector<float> values;
  };

  struct Clip {
    std::string name;
    double start = 0, duration = 0;  ///< Seconds.
    std::vector<Channel> channels;
  };

  std::vector<Node> nodes;
  std::vector<std::vector<Bone>> skins;
  std::vector<Primitive> primitives;
  std::vector<Clip> clips{1};  ///< The first is the rest pose, and has no channels.
  std::vector<ModelMaterial> materials;
  std::vector<ModelImage> images;
  std::vector<std::string> warnings;  ///< What the reader had to leave out.
};

}  // namespace volery
