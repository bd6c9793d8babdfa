// The calls that change a running world's scene. Each remakes only what its key can reach.
#include <algorithm>

#include "api/scene_access.hpp"
#include "base/text.hpp"
#include "io/scene/scene_file.hpp"
#include "scene/checks.hpp"
#include "scene/make_model.hpp"
#include "volery/world.hpp"
#include "world/engine.hpp"

namespace volery {
namespace {

bool is_place(const Key& key) {
  return key.item && (key.section == Section::kGoals || key.section == Section::kObstacles);
}

Key item_key(const Key& key) { return {key.section, key.item, ""}; }

double top_speed_of(const Model& model) {
  double speed = 0;
  for (const Species& species : model.species) speed = std::max(speed, species.speed.flight);
  return speed;
}

bool same_states(const Model& a, const Model& b) {
  const auto same_name = [](const Role& x, const Role& y) { return x.name == y.name; };
  return std::equal(a.species.begin(), a.species.end(), b.species.begin(), b.species.end(),
                    [&](const Species& x, const Species& y) {
                      return std::equal(x.states.begin(), x.states.end(), y.states.begin(),
                                        y.states.end(), same_name);
                    });
}

/// A trigger may name a goal or obstacle, which then can't go, nor can another take its name.
void check_triggers(const Model& model, const Lookup& world) {
  for (const Species& species : model.species) {
    for (const Trigger& trigger : species.triggers) {
      if (trigger.near_to.empty() && trigger.far_from.empty()) continue;
      const Lookup item = world.item_of({Section::kSpecies, species.name, ""});
      for (const char* key : {".near", ".far"}) subject_of(item, "triggers." + trigger.name + key);
    }
  }
}

void follow_world_or_species(Engine& engine, const Settings& settings, const Key& key) {
  // The boids may have come and gone since the count was last set, even to this same number.
  const std::string recount = key.within == "count" ? key.item.value_or("") : "";
  // The defaults of goals and obstacles follow the box, the top speed and the states.
  if (key.within != "size" && key.within != "origin") {
    const Model& old = engine.model();
    Model model = make_model_without_places(settings);
    if (model.bounds == old.bounds && model.seed == old.seed &&
        top_speed_of(model) == top_speed_of(old) && same_states(model, old))
      return engine.change_species(std::move(model), recount);
  }
  engine.change(make_model(settings), recount);
}

SolidEdit edit_of(const Key& key) {
  return {key.within == "at",
          key.within == "rotation" || key.within == "normal" || key.within == "to"};
}

/// Brings the engine in line with settings in which only the item of `key` has changed.
void follow(Engine& engine, const Settings& settings, const Key& key, SolidEdit edit) {
  const Lookup world(settings);
  if (world.dimensions() != engine.model().bounds.dimensions)
    return engine.change(make_model(settings));
  if (!is_place(key)) return follow_world_or_species(engine, settings, key);
  if (!settings.find(key) || !engine.handles().by_path().contains(item_key(key).path()))
    check_triggers(engine.model(), world);
  if (!settings.find(key)) return engine.erase(item_key(key).path());
  auto place = make_place(world.item_of(key));
  if (Goal* goal = std::get_if<Goal>(&place)) return engine.put(std::move(*goal));
  engine.put(std::get<Obstacle>(std::move(place)), edit);
}

Vec3d place_in(Vector place, const Lookup& world) {
  if (world.dimensions() == 2) place[2] = 0;
  return Vec3d(Vec3f(place));
}

void move_key(Settings& settings, const Lookup& item, const std::string& name, Vec3d by) {
  const Value now = item.get(name);
  Value::List path;
  const bool is_list = name == "path" || name == "points";
  if (is_list)
    for (const Value& corner : now.list()) path.push_back(item.value_of(vector_of(corner) + by));
  settings.set(parse_key(item.path(name)),
               is_list ? Value(path) : item.value_of(vector_of(now) + by), item.origin(name));
}

/// The defaults of places follow the box, but for the origin of a mesh or hull.
Settings shifted(const Settings& before, Vec3d by) {
  Settings settings = before;
  const Lookup world(before);
  move_key(settings, world, "origin", by);
  if (world.given("camera.at")) move_key(settings, world, "camera.at", by);
  for (const Section section : kSections) {
    if (section == Section::kWorld) continue;
    for (const Lookup& item : world.all(section)) {
      const bool at_zero = section == Section::kObstacles &&
                           (item.shape() == ShapeKind::kMesh || item.shape() == ShapeKind::kHull);
      for (const std::string name : {"spawn.at", "at", "to", "path"})
        if (item.given(name) || (at_zero && name == "at")) move_key(settings, item, name, by);
      if (section == Section::kPerches && item.given("points"))
        move_key(settings, item, "points", by);
    }
  }
  return settings;
}

/// Lets `change` edit the item of `key`, and undoes that if the result is refused.
void edit_item(Engine& engine, Settings& settings, const Key& key, FunctionRef<void()> change,
               SolidEdit edit = {}) {
  const DefaultFloats floats;
  const Item* item = settings.find(key);
  std::optional<Item> before = item ? std::optional(*item) : std::nullopt;
  try {
    change();
    follow(engine, settings, key, edit);
  } catch (...) {
    if (before) {
      settings.mention(item_key(key), {});
      *settings.find(key) = std::move(*before);
    } else if (settings.find(key)) {
      settings.erase(item_key(key));
    }
    throw;
  }
}

}  // namespace

void World::set(std::string_view path, const Value& value) {
  Settings& settings = *scene_.settings_;
  const Key key = single_key(path);
  const bool is_new = !settings.find(key);
  // A misspelled species would otherwise spawn a whole flock.
  if (is_new && key.section == Section::kSpecies)
    SceneAccess::species_index(scene_, key.item.value_or(""));
  edit_item(
      *engine_, settings, key, [&] { set_key(settings, key, value); }, edit_of(key));
  if (is_new) settings.find(key)->implied = true;
}

void World::set_item(Handle item, std::string_view key, const Value& value) {
  set(fmt::format("{}.{}", engine_->handles().path(item), key), value);
}

void World::set_scene(const Scene& scene) {
  const DefaultFloats floats;
  Scene copy = scene;
  engine_->change(SceneAccess::model(copy));
  scene_.settings_.swap(copy.settings_);
}

void World::set_mesh(std::string_view name, std::span<const float> vertices,
                     std::span<const std::uint32_t> triangles) {
  edit_item(*engine_, *scene_.settings_,
            parse_key(std::vector<std::string_view>{"obstacles", name}),
            [&] { scene_.set_mesh(name, vertices, triangles); });
}

void World::set_heights(std::string_view name, std::span<const float> heights,
                        std::size_t columns) {
  edit_item(*engine_, *scene_.settings_,
            parse_key(std::vector<std::string_view>{"obstacles", name}),
            [&] { scene_.set_heights(name, heights, columns); });
}

void World::teleport(std::string_view path, Vector at) {
  Settings& settings = *scene_.settings_;
  const Key key = parse_key(path);
  if (key.section != Section::kObstacles || !key.item || !key.within.empty())
    fail("only an obstacle can be teleported, such as obstacles.NAME; not {}", key.path());
  const Lookup obstacle = Lookup(settings).item_of(key);
  const Vec3d place = place_in(at, obstacle), by = place - obstacle.vector("at");
  const auto change = [&] {
    settings.set(parse_key(obstacle.path("at")), obstacle.value_of(place));
    if (obstacle.given("to")) move_key(settings, obstacle, "to", by);
  };
  edit_item(*engine_, settings, key, change, {.places = true, .teleports = true});
}

Placement World::placement(std::string_view path) const {
  const DefaultFloats floats;
  const auto [at, turn] = engine_->transform_of(this->path(handle(path)));
  const Vec3f sine(turn.sine);
  return {Vec3f(at).at, {sine[0], sine[1], sine[2], static_cast<float>(turn.cosine)}};
}

void World::shift_origin(Vector origin) {
  const DefaultFloats floats;
  const Vec3d by = Vec3d{} - place_in(origin, Lookup(*scene_.settings_));
  Settings settings = shifted(*scene_.settings_, by);
  engine_->shift(make_model(settings), by);
  *scene_.settings_ = std::move(settings);
}

void World::erase(std::string_view path) {
  if (const Key key = parse_key(path); is_place(key))
    return edit_item(*engine_, *scene_.settings_, key, [&] { scene_.settings_->erase(key); });
  Scene scene = scene_;
  scene.erase(path);
  set_scene(scene);
}

Handle World::handle(std::string_view path) const {
  const Key key = parse_key(path);
  if (!key.item || !key.within.empty() || !(is_place(key) || key.section == Section::kSpecies))
    fail("only a species, goal or obstacle has a handle, such as species.NAME; not {}", key.path());
  scene_.settings_->item_of(key);
  const Handles::ByPath& handles = engine_->handles().by_path();
  const auto found = handles.find(key.path());
  if (found == handles.end()) fail("this world has used up its handles, which are never reused");
  return found->second;
}

std::string World::path(Handle item) const { return engine_->handles().path(item); }

}  // namespace volery
