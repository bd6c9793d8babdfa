#include "draw/scene_cache.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "draw/item_keys.hpp"
#include "volery/debug.hpp"

namespace volery::draw {
namespace {

WorldBounds read_bounds(const ItemKeys& world, int dimensions) {
  const Vec3d origin = world.vector("origin");
  WorldBounds bounds{dimensions, to_glm(origin), to_glm(origin + world.vector("size"))};
  const Value edges = world.get("edges");
  const Value::List words = edges.is_list() ? edges.list() : Value::List(1, edges);
  for (int k = 0; k < dimensions; ++k) {
    const std::string& edge = words[std::min<std::size_t>(k, words.size() - 1)].text();
    bounds.wraps[k] = edge == "wrap";
    bounds.open[k] = edge == "open";
  }
  return bounds;
}

SceneCache::State read_state(const ItemKeys& item) {
  SceneCache::State state{item.table, item.number("vision.radius"), item.number("vision.angle")};
  const std::string steering = item.get("steering").text();
  if (steering == "couzin") {
    state.vision_radius = item.number("zones.attraction");
    state.separation_radius = item.number("zones.repulsion");
    state.alignment_radius =
        item.get("zones.overlap").flag() ? state.vision_radius : item.number("zones.orientation");
  } else if (steering != "vicsek" && steering != "none") {
    state.separation_radius = item.number("separation.radius");
  }
  return state;
}

SceneCache::Species read_species(const Scene& scene, const std::string& name) {
  const ItemKeys item{scene, "species." + name};
  const auto in_state = [&](const std::string& state) {
    return ItemKeys{scene, item.table + ".states." + state};
  };
  SceneCache::Species species;
  species.name = name;
  for (const std::string& state : scene.names(item.table + ".states"))
    species.states.push_back(read_state(in_state(state)));
  const ItemKeys start = species.states.empty() ? item : in_state(item.get("start").text());
  if (species.states.empty()) species.states.push_back(read_state(item));
  species.turbulence = start.number("turbulence.weight");

  // The research models fly at their top speed.
  const double top = debug::nominal_speed(scene, item.table);
  const double low = item.applies("speed.min") ? item.get("speed.min").number() : top;
  species.middle_speed = static_cast<float>(low + top) / 2;
  return species;
}

SceneCache::Goal read_goal(const World& world, const ItemKeys& item) {
  SceneCache::Goal goal{item.table, item.points("path"), item.number("radius")};
  goal.has_path = !goal.waypoints.empty();
  if (!goal.has_path) goal.waypoints.push_back(item.vector("at"));
  goal.loops = item.get("loop").flag();
  goal.repels = item.number("weight") < 0;
  goal.width = item.number("width");
  goal.curve = debug::stream_curve(world, item.table);
  goal.has_route = item.get("route").flag() && goal.curve.empty();
  return goal;
}

SolidForm read_form(const World& world, const ItemKeys& item, Shape shape) {
  SolidForm form;
  form.shape = shape;
  form.inside = item.applies("inside") && item.get("inside").flag();
  form.flip_diagonal = shape == Shape::kTerrain && item.get("flip_diagonal").flag();
  if (form.is_round() || form.has_ends()) form.radius = item.number("radius");
  if (form.has_ends()) form.to = to_glm(item.vector("to") - item.vector("at"));
  if (shape == Shape::kBox || shape == Shape::kTerrain) form.size = to_glm(item.vector("size"));
  if (shape == Shape::kMesh || shape == Shape::kHull) form.scale = item.get("scale");
  if (shape == Shape::kHull) form.points = item.get("points");
  if (shape == Shape::kPlane) {
    form.at = to_glm(item.vector("at"));
    form.normal = to_glm(unit(item.vector("normal")));
  }
  if (form.is_round())
    for (const unsigned char letter : item.table) form.seed = (form.seed + letter) * 1009;
  form.asset = debug::mesh_asset(world, item.table);
  return form;
}

std::vector<ItemKeys> items_in(const Scene& scene, const std::string& section) {
  std::vector<ItemKeys> items;
  for (const std::string& name : scene.names(section))
    items.push_back({scene, fmt::format("{}.{}", section, name)});
  return items;
}

}  // namespace

vec3 WorldBounds::confined(vec3 point) const {
  for (int k = 0; k < dimensions; ++k) {
    if (wraps[k]) point[k] -= size()[k] * std::floor((point[k] - low[k]) / size()[k]);
    if (!open[k]) point[k] = std::clamp(point[k], low[k], high[k]);
  }
  return point;
}

vec3 WorldBounds::nearest_image(vec3 offset) const {
  for (int k = 0; k < dimensions; ++k)
    if (wraps[k]) offset[k] -= size()[k] * std::floor(offset[k] / size()[k] + 0.5F);
  return offset;
}

SceneCache::SceneCache(const World& world) {
  const Scene& scene = world.scene();
  bounds = read_bounds({scene, "world"}, world.dimensions());
  dt = scene.get("world.dt").number();
  for (const std::string& name : scene.names("species"))
    species.push_back(read_species(scene, name));
  for (const ItemKeys& item : items_in(scene, "goals")) goals.push_back(read_goal(world, item));
  for (const ItemKeys& item : items_in(scene, "obstacles")) {
    if (const auto shape = item.choice<Shape>("shape"); shape != Shape::kPoint) {
      solids.push_back({item.table, read_form(world, item, shape)});
    } else {
      goals.push_back({item.table, {item.vector("at")}, item.number("radius")});
      goals.back().repels = item.number("weight") > 0;
    }
  }
  for (const ItemKeys& item : items_in(scene, "perches"))
    perches.push_back({debug::perch_spots(world, item.table),
                       item.applies("to") && item.vector("to") != item.vector("at")});
  for (const ItemKeys& item : items_in(scene, "emitters"))
    emitters.push_back({to_glm(item.vector("at")), item.number("radius")});
  for (const ItemKeys& item : items_in(scene, "sinks"))
    sinks.push_back({to_glm(item.vector("at")), item.number("radius")});
  for (const ItemKeys& item : items_in(scene, "cues")) {
    constexpr std::array kCameraKeys{"at", "zoom", "yaw", "pitch"};
    cues.push_back({item.get("time").number(), item.get("over").number(),
                    std::any_of(kCameraKeys.begin(), kCameraKeys.end(), [&](const char* key) {
                      return scene.is_set(fmt::format("{}.set.world.camera.{}", item.table, key));
                    })});
  }
}

std::vector<std::string> cued_paths(const Scene& scene) {
  std::vector<std::string> paths;
  if (scene.names("cues").empty()) return paths;
  for (const std::string& path : scene.paths())
    if (path.starts_with("cues.") && !key(path).path.starts_with("cues."))
      paths.push_back(path.substr(path.find(".set.", std::string_view("cues.").size()) + 5));
  return paths;
}

const SceneCache::Solid* SceneCache::find_solid(std::string_view path) const {
  const auto found = std::find_if(solids.begin(), solids.end(),
                                  [&](const Solid& solid) { return solid.path == path; });
  return found == solids.end() ? nullptr : &*found;
}

}  // namespace volery::draw
