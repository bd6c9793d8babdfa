#include "draw/air.hpp"

#include "base/text.hpp"
#include "volery/keys.hpp"

namespace volery::draw {
namespace {

constexpr int kNoiseSide = 256;

constexpr const char* kAir = R"(
uniform mat4 u_to_clip;
uniform vec3 u_eye, u_ahead, u_sun;
uniform float u_flat;       // 1 in a 2D world
uniform vec3 u_sky[STOPS];
uniform float u_stops;
uniform vec2 u_sky_span;    // the heights of the rays that meet the first and the last color
uniform vec2 u_haze;        // where it starts, and its density
uniform sampler2D u_noise;

vec3 sky_at(float place) {
  float along = clamp(place, 0.0, 1.0) * (u_stops - 1.0);
  vec3 color = u_sky[0];
  for (int i = 1; i < STOPS; ++i)
    color = mix(color, u_sky[i], clamp(along - float(i - 1), 0.0, 1.0));
  return color;
}

float sky_place(vec3 ray) { return (ray.y - u_sky_span.x) / (u_sky_span.y - u_sky_span.x); }

vec3 hazy(vec3 color, vec3 point) {
  float away = distance(point, u_eye);
  float clear = exp(-u_haze.y * max(away - u_haze.x, 0.0));
  return mix(sky_at(sky_place((point - u_eye) / away)), color, clear);
}

// Surfaces have two sides.
vec3 lit(vec3 color, vec3 normal, vec3 point, float gloss) {
  vec3 to_eye = u_flat > 0.0 ? -u_ahead : normalize(u_eye - point);
  vec3 n = dot(normal, to_eye) < -0.2 ? -normal : normal;
  float sun = dot(n, u_sun);
  float shine = pow(max(dot(n, normalize(u_sun + to_eye)), 0.0), 14.0);
  return color * (0.66 + 0.2 * sun + 0.26 * max(sun, 0.0)) + gloss * shine * 0.5;
}

// Smooth noise about 0.5 that repeats every 1.
float mottle(vec2 p) { return texture(u_noise, p).r; }
)";

constexpr const char* kBackdropVertex = R"(
out vec2 v_screen;
void main() {
  v_screen = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
  gl_Position = vec4(v_screen, 0.0, 1.0);
})";

constexpr const char* kBackdropFragment = R"(
uniform vec3 u_right, u_up;  // from the picture's middle to its edges
uniform vec4 u_land;         // with 1 if there is any
uniform float u_clouds, u_radius;
in vec2 v_screen;
out vec4 o_color;

// Far hills, and woods before them.
vec3 over_land(vec3 color, vec3 ray) {
  float bearing = atan(ray.x, -ray.z) / 6.2831853;
  float blur = 0.7 * fwidth(ray.y);
  float hills = 0.012 + 0.07 * (mottle(vec2(bearing * 2.0, 0.3)) - 0.4);
  float woods = -0.012 + 0.03 * (mottle(vec2(bearing * 5.0, 0.7)) - 0.5) +
                0.024 * (mottle(vec2(bearing * 23.0, 0.1)) - 0.5);
  color = mix(color, mix(u_land.rgb, sky_at(0.55), 0.45), smoothstep(blur, -blur, ray.y - hills));
  vec3 near = mix(u_land.rgb, sky_at(0.55), 0.14 * exp(min(ray.y, 0.0) * 18.0));
  return mix(color, near, smoothstep(blur, -blur, ray.y - woods));
}

void main() {
  vec3 across = u_right * v_screen.x + u_up * v_screen.y;
  vec3 ray = normalize(u_ahead + across);
  float place = u_flat > 0.0 ? 0.5 + 0.5 * v_screen.y : sky_place(ray);
  if (u_clouds > 0.0) {
    vec2 spot = u_flat > 0.0 ? (u_eye + across).xy / u_radius * 0.6
                             : ray.xz / (abs(ray.y) + 0.09) * 0.085;
    float cloud = 2.0 * mottle(spot) - 1.0;
    place = u_flat > 0.0 ? mix(place, 0.5 + 1.2 * cloud, u_clouds)
                         : place + u_clouds * cloud * 0.7 * smoothstep(0.0, 0.2, abs(ray.y));
  }
  vec3 color = sky_at(place);
  if (u_land.a > 0.0) color = over_land(color, ray);
  o_color = vec4(color, 1.0);
})";

/// Octaves of smooth noise that tile.
std::vector<float> noise_texels() {
  std::vector<float> texels(kNoiseSide * kNoiseSide, 0.5F);
  float strength = 0.5F;
  for (int cells = 4; cells <= kNoiseSide / 2; cells *= 2, strength *= 0.56F) {
    const auto at = [&](glm::ivec2 corner) {
      return scatter((corner.x % cells) + 256 * (corner.y % cells) + 65536 * cells) - 0.5F;
    };
    for (int i = 0; i < kNoiseSide * kNoiseSide; ++i) {
      const vec2 p = vec2(i % kNoiseSide, i / kNoiseSide) * static_cast<float>(cells) / 256.0F;
      const glm::ivec2 low(p);
      const vec2 t = smoothstep(0.0F, 1.0F, fract(p));
      texels[i] += strength * glm::mix(glm::mix(at(low), at(low + glm::ivec2(1, 0)), t.x),
                                       glm::mix(at(low + glm::ivec2(0, 1)), at(low + 1), t.x), t.y);
    }
  }
  return texels;
}

}  // namespace

std::string in_air(const char* source) {
  return fmt::format("#define STOPS {}\n{}{}", kMaxColors, kAir, source);
}

void use_in_air(const Program& program, const Look& look, const Camera& camera) {
  program.use();
  program.set("u_to_clip", camera.to_clip());
  program.set("u_eye", camera.eye());
  program.set("u_ahead", camera.ahead());
  program.set("u_sun",
              normalize(camera.flat() ? vec3(-0.45F, 0.55F, 0.7F) : vec3(-0.4F, 0.8F, 0.45F)));
  program.set("u_flat", camera.flat() ? 1.0F : 0.0F);
  program.set("u_sky", look.sky);
  program.set("u_stops", static_cast<float>(look.sky.size()));
  program.set("u_sky_span", vec2(look.land ? 0 : -0.5F, 0.55F));
  const float radius = camera.world_radius();
  program.set("u_haze",
              vec2(std::max(camera.distance() - radius / 2, 0.0F), 2 * look.haze / radius));
}

Backdrop::Backdrop() : program_(kBackdropVertex, in_air(kBackdropFragment)) {
  glGenTextures(1, &noise_);
  glBindTexture(GL_TEXTURE_2D, noise_);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_R16F, kNoiseSide, kNoiseSide, 0, GL_RED, GL_FLOAT,
               noise_texels().data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

void Backdrop::paint(const Look& look, const Camera& camera) const {
  use_in_air(program_, look, camera);
  const vec2 reach = camera.size() / 2.0F / camera.magnification();
  program_.set("u_right", camera.right() * reach.x);
  program_.set("u_up", camera.up() * reach.y);
  program_.set("u_land", vec4(look.land.value_or(vec3(0)), look.land ? 1 : 0));
  program_.set("u_clouds", look.clouds);
  program_.set("u_radius", camera.world_radius());
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_2D, noise_);
  nothing_.bind();
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace volery::draw
