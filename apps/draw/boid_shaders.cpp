#include "draw/boid_shaders.hpp"

#include "draw/air.hpp"

namespace volery::draw {
namespace {

constexpr const char* kInterpolation = R"(
uniform float u_back;       // the part of the last step that is still to come
uniform vec3 u_low, u_wrap;  // the box's corner, and its size along each axis that wraps

vec3 place_of(vec3 end, vec3 travel) {
  vec3 at = end - travel * u_back;
  return at + u_wrap * (vec3(lessThan(at, u_low)) - vec3(greaterThan(at, u_low + u_wrap)));
}
)";

constexpr const char* kBodyInstance = R"(
layout(location = 0) in vec3 a_at;
layout(location = 1) in vec4 a_rotation;
layout(location = 2) in vec4 a_travel;  // with the cycles of the step
layout(location = 3) in vec4 a_turn;    // with the phase at its end
layout(location = 4) in vec4 a_first_color;
layout(location = 5) in vec4 a_last_color;
layout(location = 6) in vec4 a_first_limbs;
layout(location = 7) in vec4 a_last_limbs;

vec3 turned(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

vec4 rotation_now() {
  vec4 turn = vec4(a_turn.xyz, sqrt(max(1.0 - dot(a_turn.xyz, a_turn.xyz), 0.0)));
  vec4 a = a_rotation, b = normalize(mix(vec4(0.0, 0.0, 0.0, 1.0), turn, u_back));
  return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}
)";

}  // namespace

std::string interpolating(const std::string& source) {
  return in_air((kInterpolation + source).c_str());
}

std::string instanced(const char* source) {
  return interpolating(std::string(kBodyInstance) + source);
}

void attach_instances(VertexArray& array, const Buffer& instances) {
  array.attach(instances, {{3}, {4}, {4}, {4}, kFourBytes, kFourBytes, kFourBytes, kFourBytes},
               true);
}

void use_interpolating(const Program& program, const Studio& studio) {
  const WorldBounds& bounds = studio.cache().bounds;
  use_in_air(program, studio.look(), studio.camera);
  program.set("u_back", 1 - studio.interpolation());
  program.set("u_low", bounds.low);
  program.set("u_wrap", bounds.size() * vec3(bounds.wraps));
}

}  // namespace volery::draw
