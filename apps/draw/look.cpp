#include "draw/look.hpp"

#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <string>

#include "base/text.hpp"
#include "draw/item_keys.hpp"
#include "volery/debug.hpp"

namespace volery::draw {
namespace {

/// A color wheel, for a unit vector. Headings in the x-y plane go once around it.
vec3 wheel(vec3 heading) {
  return vec3(0.64F, 0.62F, 0.66F) + heading.x * vec3(0.38F, -0.14F, -0.22F) +
         heading.y * vec3(0.02F, 0.27F, -0.29F) + heading.z * vec3(-0.1F, 0.24F, 0.2F);
}

SpeciesLook look_of(const ItemKeys& item) {
  const std::string gait = item.get("gait").text();
  SpeciesLook look{item.choice<Body>("look.shape"),
                   item.number("look.size"),
                   colors_of(item.get("look.color")),
                   item.choice<ColorBy>("look.color_by"),
                   item.number("look.trail"),
                   item.number("speed.min"),
                   static_cast<float>(debug::nominal_speed(item.scene, item.table)),
                   item.number("body.radius"),
                   item.number("look.beat"),
                   gait == "walk",
                   gait != "fly"};
  if (look.colors.size() > 1 || look.color_by == ColorBy::kSpecies ||
      look.color_by == ColorBy::kState)
    return look;
  const vec3 color = look.colors.front();
  look.colors = {color * 0.5F, color, mix(color, vec3(1), 0.7F)};
  return look;
}

/// Samples the triangles' centers, and weighs them by their areas and their alpha.
vec3 mean_color_of(const BakedModel& model) {
  constexpr std::size_t kSamples = 256;
  vec4 sum(0);
  for (const auto& [material, indices, far_indices] : model.parts) {
    const std::size_t stride = indices.size() / 3 / kSamples + 1;
    for (std::size_t i = 0; i < indices.size(); i += 3 * stride) {
      const ModelVertex &a = model.vertices[indices[i]], &b = model.vertices[indices[i + 1]],
                        &c = model.vertices[indices[i + 2]];
      vec4 color = convertLinearToSRGB(glm::make_vec4(material.color.data()) *
                                       glm::make_vec4(a.color.data()));
      if (material.image >= 0) {
        const ModelImage& image = model.images[material.image];
        const vec2 uv = glm::make_vec2(a.uv.data()) / 3.0F + glm::make_vec2(b.uv.data()) / 3.0F +
                        glm::make_vec2(c.uv.data()) / 3.0F;
        const glm::uvec2 pixel(min(fract(uv), 0.9999F) * vec2(image.width, image.height));
        color *= vec4(glm::make_vec4(
                     &image.pixels[4 * (std::size_t{pixel.y} * image.width + pixel.x)])) /
                 255.0F;
      }
      const vec3 first = to_glm(a.position);
      const float area = length(cross(to_glm(b.position) - first, to_glm(c.position) - first));
      sum += vec4(vec3(color), 1) * (area * static_cast<float>(stride) *
                                     (material.alpha_mode == AlphaMode::kOpaque ? 1 : color.a));
    }
  }
  return sum.a > 0 ? vec3(sum) / sum.a : vec3(1);
}

/// The species' own if it has one for each state, and else from the wheel.
vec3 color_of_state(const std::vector<vec3>& colors, std::size_t state, std::size_t states) {
  const auto place = static_cast<float>(state), count = static_cast<float>(states);
  if (colors.size() == states) return colors[state];
  return wheel(1.1F * vec3(std::cos(kTurn * place / count), std::sin(kTurn * place / count), 0));
}

}  // namespace

vec3 gradient(const std::vector<vec3>& colors, float place) {
  const std::size_t last = colors.size() - 1;
  const float along = std::clamp(place, 0.0F, 1.0F) * static_cast<float>(last);
  const auto below = static_cast<std::size_t>(along);
  return mix(colors[below], colors[std::min(below + 1, last)], along - static_cast<float>(below));
}

std::vector<vec3> colors_of(const Value& value) {
  std::vector<vec3> colors;
  for (const Value& color : value.is_list() ? value.list() : Value::List(1, value)) {
    if (color.text() == "none") continue;
    const unsigned long bits = std::stoul(color.text().substr(1), nullptr, 16);
    colors.push_back(vec3(bits >> 16, (bits >> 8) & 255, bits & 255) / 255.0F);
  }
  return colors;
}

vec3 SpeciesLook::color_of(const DrawnBoid& boid, float part) const {
  switch (color_by) {
    case ColorBy::kBoid: return gradient(colors, scatter(~boid.id));
    case ColorBy::kHeading:
      return wheel(part == 1 ? turned(boid.rotation, {0, 0, 1}) : boid.facing_at(part));
    case ColorBy::kSpeed:
      if (fastest <= slowest) return colors.back();
      return gradient(colors, (length(to_glm(boid.velocity)) - slowest) / (fastest - slowest));
    default: return colors.front();
  }
}

Look::Look(const Scene& scene) {
  for (const std::string& name : scene.names("species")) {
    const std::string table = "species." + name;
    const std::vector<std::string> names = scene.names(table + ".states");
    SpeciesLook& own = species.emplace_back(look_of({scene, table}));
    own.model = scene.model(name);
    if (own.model) own.model_color = mean_color_of(*own.model);
    std::vector<SpeciesLook>& roles = states.emplace_back(names.empty() ? 1 : 0, own);
    for (const std::string& state : names) {
      SpeciesLook look = look_of({scene, fmt::format("{}.states.{}", table, state)});
      if (look.color_by == ColorBy::kState)
        look.colors = {color_of_state(look.colors, roles.size(), names.size())};
      look.model = own.model;
      look.model_color = own.model_color;
      roles.push_back(std::move(look));
    }
    own.lands =
        std::any_of(roles.begin(), roles.end(), [](const SpeciesLook& role) { return role.lands; });
  }
  for (const std::string& name : scene.names("obstacles"))
    if (const ItemKeys item{scene, "obstacles." + name}; item.get("shape").text() != "point")
      solids.push_back({colors_of(item.get("look.color")).front(),
                        item.choice<Surface>("look.surface"), item.get("look.visible").flag()});

  const ItemKeys world{scene, "world"};
  sky = colors_of(world.get("look.sky"));
  clouds = world.number("look.clouds");
  guides = world.get("look.guides").flag();
  const Value::List at = world.get("camera.at").list();
  viewpoint = {vec3(at[0].number(), at[1].number(), at.size() == 3 ? at[2].number() : 0),
               world.number("camera.zoom")};
  follows_flock = world.get("camera.follow").flag();
  if (at.size() == 2) return;
  if (const std::vector<vec3> colors = colors_of(world.get("look.land")); !colors.empty())
    land = colors.front();
  haze = world.number("look.haze");
  viewpoint.yaw = world.number("camera.yaw");
  viewpoint.pitch = world.number("camera.pitch");
}

float Look::longest_trail() const {
  float longest = 0;
  for (const SpeciesLook& look : species) longest = std::max(longest, look.trail);
  return longest;
}

bool Look::has_models() const {
  return std::any_of(species.begin(), species.end(),
                     [](const SpeciesLook& look) { return look.model; });
}

bool Look::dark() const { return dot(gradient(sky, 0.5F), vec3(0.3F, 0.6F, 0.1F)) < 0.6F; }

}  // namespace volery::draw
