#pragma once

#include <gmock/gmock.h>

#include "base/text.hpp"
#include "base/vec3.hpp"
#include "io/gltf/data_uri.hpp"
#include "support/errors.hpp"
#include "volery/volery.hpp"

namespace volery {

inline const std::string kHen = VOLERY_SOURCE_DIR "/examples/models/hen.glb";
/// The indices of its clips.
enum HenClip : std::uint8_t { kRest, kIdle, kWalk, kRun, kPeck, kFly, kGlide };

/// Writes a glTF with one buffer.
class GltfBuilder {
 public:
  /// These return the index of what they add. `more` goes on in its JSON object.
  template <class T>
  int view(const std::vector<T>& numbers, const std::string& more = "") {
    views_.push_back(fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {} {}}})",
                                 bytes_.size(), numbers.size() * sizeof(T), more));
    bytes_.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T));
    bytes_.resize((bytes_.size() + 3) / 4 * 4);
    return static_cast<int>(views_.size() - 1);
  }
  int accessor(const std::string& fields) {
    accessors_.push_back('{' + fields + '}');
    return static_cast<int>(accessors_.size() - 1);
  }
  int floats(std::size_t width, const std::vector<float>& numbers) {
    return accessor(fmt::format(
        R"("bufferView": {}, "componentType": 5126, "count": {}, "type": "{}")", view(numbers),
        numbers.size() / width, width == 1 ? "SCALAR" : fmt::format("VEC{}", width)));
  }

  /// A triangle that is 1 long and centered already, so that a bake leaves it where it is.
  std::string triangle(const std::string& attributes = "", const std::string& more = "") {
    return fmt::format(
        R"("meshes": [{{"primitives": [{{"attributes": {{"POSITION": {} {}}} {}}}]}}])",
        floats(3, {-0.5F, 0, -0.5F, 0, 0, 0.5F, 0.5F, 0, -0.5F}), attributes, more);
  }

  /// A clip of one second with one channel of the first node, and two keyframes.
  std::string clip(const char* path, std::size_t width, const std::vector<float>& values,
                   const char* interpolation = "LINEAR", float end = 1) {
    const int times = floats(1, {0, end});
    return fmt::format(
        R"("animations": [{{"samplers": [{{"input": {}, "output": {}, "interpolation": "{}"}}],
        "channels": [{{"sampler": 0, "target": {{"node": 0, "path": "{}"}}}}]}}])",
        times, floats(width, values), interpolation, path);
  }

  /// Without nodes of its own, it gets one that shows the first mesh.
  std::string text(const std::vector<std::string>& members) const {
    const std::string all = fmt::to_string(fmt::join(members, ", "));
    return fmt::format(
        R"({{"asset": {{"version": "2.0"}}, "accessors": [{}], "bufferViews": [{}],
        "buffers": [{{"byteLength": {}, "uri": "{}"}}], {} {}}})",
        fmt::join(accessors_, ", "), fmt::join(views_, ", "), bytes_.size(),
        to_data_uri("application/octet-stream", bytes_),
        all.find("\"nodes\"") == std::string::npos ? R"("nodes": [{"mesh": 0}],)" : "", all);
  }

  std::size_t size() const { return bytes_.size(); }

 private:
  std::string bytes_;
  std::vector<std::string> views_, accessors_;
};

/// A scene whose species "a" has this glTF as its model.
inline Scene scene_with(const std::string& gltf) {
  Scene scene;
  scene.set("species.a.count", 1);
  scene.set("species.a.look.model", to_data_uri("model/gltf+json", gltf));
  return scene;
}

/// Reads a vertex from the texture, as the manual tells a shader to.
inline Vec3f baked_position(const BakedModel& model, float clip, std::size_t vertex) {
  const float* entry = &model.poses[4 * static_cast<std::size_t>(clip)];
  const float along = (clip - std::floor(clip)) * entry[1], first = std::floor(along);
  const auto at = [&](float frame) {
    const float* texel =
        &model.poses[4 * (static_cast<std::size_t>(entry[0] + frame * entry[2]) + vertex)];
    return Vec3f{texel[0], texel[1], texel[2]};
  };
  return at(first) * (1 - (along - first)) + at(std::min(first + 1, entry[1])) * (along - first);
}

MATCHER_P(IsAt, expected, "") {
  *result_listener << fmt::format("it is at {}, not {}", Vec3f(arg).at, expected.at);
  return length(Vec3f(arg) - expected) < 1e-4F;
}

}  // namespace volery
