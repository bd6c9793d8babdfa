// The calls that change a running world's scene.
#include "api/scene_access.hpp"
#include "api/scene_transaction.hpp"
#include "base/text.hpp"
#include "io/scene/assets.hpp"
#include "scene/checks.hpp"
#include "scene/make_model.hpp"
#include "scene/translate.hpp"
#include "volery/world.hpp"
#include "world/query/queries.hpp"

namespace volery {
namespace {

Vec3d place_in(Vector place, int dimensions) {
  if (dimensions == 2) place[2] = 0;
  return Vec3d(Vec3f(place));
}

std::string obstacle_path(std::string_view name) {
  return parse_key(std::vector<std::string_view>{"obstacles", name}).path();
}

}  // namespace

void World::apply(std::span<const Edit> edits) {
  const DefaultFloats floats;
  SceneTransaction transaction(*scene_.settings_);
  for (const Edit& edit : edits) transaction.apply(edit);
  transaction.commit(*engine_, pipeline_.get());
}

void World::set(std::string_view path, const Value& value) {
  apply(std::array{Edit{std::string(path), value}});
}

void World::erase(std::string_view path) {
  apply(std::array{Edit{std::string(path), {}, Edit::Kind::kErase}});
}

void World::teleport(std::string_view path, Vector at) {
  const Value::List place(at.begin(), at.begin() + dimensions());
  apply(std::array{Edit{std::string(path), place, Edit::Kind::kTeleport}});
}

void World::set_item(Handle item, std::string_view key, const Value& value) {
  set(fmt::format("{}.{}", path(item), key), value);
}

void World::set_scene(const Scene& scene) {
  const DefaultFloats floats;
  Scene copy = scene;
  Model model = SceneAccess::model(copy);
  check_timeline(*copy.settings_, model, time());
  replace_model(*engine_, pipeline_.get(), std::move(model), {});
  scene_.settings_.swap(copy.settings_);
}

void World::set_obstacle(std::string_view name, const Scene& source) {
  const DefaultFloats floats;
  SceneTransaction transaction(*scene_.settings_);
  transaction.copy_item(parse_key(obstacle_path(name)), *source.settings_);
  transaction.commit(*engine_, pipeline_.get());
}

void World::set_mesh(std::string_view name, std::span<const float> vertices,
                     std::span<const std::uint32_t> triangles) {
  apply(
      std::array{Edit{surface_owner(name).path(), {}, Edit::Kind::kSetMesh, vertices, triangles}});
}

void World::set_heights(std::string_view name, std::span<const float> heights,
                        std::size_t columns) {
  const Value row_length(static_cast<std::int64_t>(std::min<std::uint64_t>(columns, INT64_MAX)));
  apply(std::array{Edit{obstacle_path(name), row_length, Edit::Kind::kSetHeights, heights}});
}

Placement World::placement(std::string_view path) const {
  const DefaultFloats floats;
  const auto [at, rotation] = transform_of(*engine_, this->path(handle(path)));
  const Vec3f sine(rotation.sine);
  return {Vec3f(at).at, {sine[0], sine[1], sine[2], static_cast<float>(rotation.cosine)}};
}

void World::shift_origin(Vector origin) {
  const DefaultFloats floats;
  const Vec3d by = Vec3d{} - place_in(origin, dimensions());
  Settings settings = translated(*scene_.settings_, by);
  const Model model = make_model(settings);
  volery::shift_origin(*engine_, model, by);
  if (pipeline_)
    pipeline_->record(*engine_, model.obstacles.size(), [&] {
      return [model, by](Engine& other) { volery::shift_origin(other, model, by); };
    });
  *scene_.settings_ = std::move(settings);
}

Handle World::handle(std::string_view path) const {
  const Key key = parse_key(path);
  if (!key.item || !key.within.empty() || key.section == Section::kWorld ||
      key.section > Section::kObstacles)
    fail("only a species, goal or obstacle has a handle, such as species.NAME; not {}", key.path());
  scene_.settings_->item_of(key);
  const Handles::ByPath& handles = engine_->unsettled().handles.by_path();
  const auto found = handles.find(key.path());
  if (found == handles.end()) fail("this world has used up its handles, which are never reused");
  return found->second;
}

std::string World::path(Handle item) const { return engine_->unsettled().handles.path(item); }

}  // namespace volery
