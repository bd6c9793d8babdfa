// A species' `look.model`, ready for a renderer that plays its clips in a vertex shader.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "volery/buffers.hpp"

namespace volery {

/// A vertex in the rest pose.
struct ModelVertex {
  Vector position{}, normal{};
  std::array<float, 2> uv{};               ///< (0, 0) is the image's first pixel.
  std::array<float, 4> color{1, 1, 1, 1};  ///< Linear RGBA.
};

struct ModelImage {
  std::uint32_t width = 0, height = 0;
  std::vector<std::uint8_t> pixels;  ///< sRGB with alpha, row after row.
};

enum class AlphaMode : std::uint8_t { kOpaque, kMask, kBlend };
enum class TextureWrap : std::uint8_t { kRepeat, kClamp, kMirror };

/// A surface's color is the product of `color`, the image's and the vertex's.
struct ModelMaterial {
  std::string name;
  std::array<float, 4> color{1, 1, 1, 1};  ///< Linear RGBA.
  std::int32_t image = -1;                 ///< Its index in `BakedModel::images`, or -1.
  std::array<TextureWrap, 2> wrap{};
  bool nearest = false;  ///< Whether the image is magnified without smoothing.
  AlphaMode alpha_mode = AlphaMode::kOpaque;
  float alpha_cutoff = 0.5F;
  bool double_sided = false;
};

/// The triangles of one material. Their fronts wind counterclockwise.
struct ModelPart {
  ModelMaterial material;
  std::vector<std::uint32_t> indices;      ///< Into `BakedModel::vertices`.
  std::vector<std::uint32_t> far_indices;  ///< Fewer triangles, for boids that are far away.
};

struct ModelClip {
  std::string name;
  float duration = 0;        ///< Seconds.
  std::uint32_t frames = 0;  ///< 0 for a clip that the species doesn't play, which isn't baked.
};

/// The model is centered, 1 long, and faces +Z with +Y up, in right-handed axes.
struct BakedModel {
  /// The width of `poses` in texels.
  static constexpr std::uint32_t kPoseWidth = 4096;

  std::vector<ModelVertex> vertices;
  std::vector<ModelPart> parts;
  std::vector<ModelImage> images;
  std::vector<ModelClip> clips;  ///< The rest pose, which has no name, and then the file's clips.

  /// A vertex animation texture, with four floats for each texel and whole rows. Texel `c`
  /// describes clip `c`: its first texel, its frames less 1, and the number of vertices. Its frames
  /// follow one another from there, evenly spread from its start to its end. A frame has a texel
  /// for each vertex: x, y, z, and the normal as 65536 x + 256 y + z, where each is 127 + 127 times
  /// its own.
  std::vector<float> poses;

  BoundingBox bounds;  ///< Around all baked frames.
};

}  // namespace volery
