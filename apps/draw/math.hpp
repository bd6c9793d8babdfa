// The drawing code computes with GLM. Unlike the engine, it needn't give the same bits everywhere.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <glm/glm.hpp>
#include <utility>

#include "base/vec3.hpp"

namespace volery::draw {

using glm::mat4;
using glm::vec2;
using glm::vec3;
using glm::vec4;

inline constexpr float kTurn = 6.2831853F;  // radians

template <class T>
vec3 to_glm(const std::array<T, 3>& v) {
  return {v[0], v[1], v[2]};
}
template <class T>
vec3 to_glm(const Vec3<T>& v) {
  return to_glm(v.at);
}
inline Vec3f from_glm(vec3 v) { return {v.x, v.y, v.z}; }

/// Rotates a vector by a quaternion, given as x, y, z, w.
inline vec3 turned(const std::array<float, 4>& q, vec3 v) {
  const vec3 axis(q[0], q[1], q[2]);
  return v + 2.0F * cross(axis, cross(axis, v) + q[3] * v);
}

/// Returns two unit vectors that form an orthonormal basis with the unit vector `axis`.
inline std::pair<vec3, vec3> across(vec3 axis) {
  const vec3 first =
      normalize(cross(axis, std::abs(axis.z) < 0.9F ? vec3(0, 0, 1) : vec3(1, 0, 0)));
  return {first, cross(axis, first)};
}

/// Hashes an integer to a float in [0, 1).
inline float scatter(std::uint32_t n) {
  n = (n + 1) * 0x9E3779B9U;
  n = (n ^ (n >> 15)) * 0x85EBCA6BU;
  n = (n ^ (n >> 13)) * 0xC2B2AE35U;
  return static_cast<float>(n >> 8) * 0x1p-24F;
}

using Bytes = glm::vec<4, std::uint8_t>;

inline Bytes to_bytes(vec4 color) { return {clamp(color, 0.0F, 1.0F) * 255.0F + 0.5F}; }

}  // namespace volery::draw
