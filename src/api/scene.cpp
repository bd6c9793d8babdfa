#include "volery/scene.hpp"

#include <iterator>

#include "api/scene_access.hpp"
#include "base/errors.hpp"
#include "base/runner.hpp"
#include "io/mesh/surface_files.hpp"
#include "io/paths.hpp"
#include "io/scene/assets.hpp"
#include "io/scene/scene_file.hpp"
#include "scene/built_in.hpp"
#include "scene/checks.hpp"
#include "scene/make_model.hpp"
#include "scene/playlists.hpp"
#include "scene/warnings.hpp"
#include "solid/surface_cache.hpp"
#include "volery/world.hpp"

namespace volery {
namespace {

template <class Number, class Triple>
std::span<const Number> flat_span(const std::vector<Triple>& triples) {
  static_assert(sizeof(Triple) == 3 * sizeof(Number));
  return {reinterpret_cast<const Number*>(triples.data()), 3 * triples.size()};
}

}  // namespace

std::vector<std::string> scenes() {
  std::vector<std::string> names;
  for (const BuiltInScene& scene : built_in_scenes()) names.emplace_back(scene.name);
  return names;
}

std::string_view describe_scene(std::string_view name) { return built_in_scene(name).description; }
std::string_view scene_text(std::string_view name) { return built_in_scene(name).text; }

Scene::Scene() : settings_(std::make_unique<Settings>()) {}
Scene::Scene(const Scene& other) : settings_(std::make_unique<Settings>(*other.settings_)) {}
Scene::~Scene() = default;

Scene& Scene::operator=(const Scene& other) {
  if (this != &other) settings_ = std::make_unique<Settings>(*other.settings_);
  return *this;
}

Scene Scene::load(const std::string& file_or_name) {
  const std::filesystem::path file = path_from_utf8(file_or_name);
  if (is_checkpoint(file)) return SceneAccess::load_checkpoint(file);
  std::error_code ignored;
  const bool is_file =
      std::filesystem::exists(file, ignored) && !std::filesystem::is_directory(file, ignored);
  Scene scene;
  if (is_file || file.has_parent_path() || file.has_extension()) {
    *scene.settings_ = read_scene(file);
    return scene;
  }
  try {
    const BuiltInScene& built_in = built_in_scene(file_or_name);
    *scene.settings_ = parse_scene(built_in.text, built_in.name, {});
  } catch (const Error& error) {
    rethrow(error, excerpt(file_or_name) + " is not a file, and ",
            {.code = ErrorCode::kUnreadableFile, .file = file_or_name});
  }
  return scene;
}

Scene Scene::from_text(std::string_view toml, const std::filesystem::path& folder) {
  Scene scene;
  *scene.settings_ = parse_scene(toml, "scene", folder);
  return scene;
}

void Scene::add(std::string_view path) { settings_->mention(table_key(path), {}); }

void Scene::set_mesh(std::string_view name, std::span<const float> vertices,
                     std::span<const std::uint32_t> triangles) {
  set_asset(*settings_, surface_owner(name),
            [&] { return checked_asset(mesh_of(vertices, triangles)); });
}

void Scene::set_heights(std::string_view name, std::span<const float> heights,
                        std::size_t columns) {
  set_asset(*settings_, surface_owner(name),
            [&] { return checked_asset(heights_of(heights, columns)); });
}

void Scene::prepare() {
  const DefaultFloats floats;
  prepared_ = prepare_solids(make_model(*settings_));
}

void Scene::set(std::string_view path, const Value& value) {
  set_key(*settings_, parse_key(path), value);
}

void Scene::override_key(std::string_view assignment) {
  auto changed = std::make_unique<Settings>(*settings_);
  volery::override_key(*changed, assignment);
  settings_ = std::move(changed);
}

std::shared_ptr<const BakedModel> Scene::model(std::string_view species) const {
  const DefaultFloats floats;
  species_index(species);
  return baked_model_of(Lookup(*settings_).item_of({Section::kSpecies, std::string(species), ""}));
}

void Scene::validate() const {
  const DefaultFloats floats;
  SceneAccess::starting_model(*this, true);
}

bool Scene::has_item(std::string_view path) const {
  return settings_->find(parse_key(path)) != nullptr;
}

Value Scene::get(std::string_view path) const {
  const Key key = single_key(path);
  return Lookup(*settings_).item_of(key).get(key.within);
}

bool Scene::is_set(std::string_view path) const {
  const Key key = single_key(path);
  return settings_->item_of(key).second.keys.contains(key.within);
}

bool Scene::applies(std::string_view path) const {
  const Key key = single_key(path);
  return Lookup(*settings_).item_of(key).applies(key.within);
}

std::vector<std::string> Scene::paths() const {
  std::vector<std::string> result;
  for (const Key& key : list_keys(*settings_)) result.push_back(key.path());
  return result;
}

void Scene::erase(std::string_view path) { settings_->erase(parse_key(path)); }

std::vector<std::string> Scene::names(std::string_view section) const {
  const Key key = parse_key(section);
  if (key.section == Section::kSpecies && (key.within == "states" || key.within == "triggers"))
    return settings_->item_of(key).second.names_under(key.within);
  if (key.section == Section::kSpecies && key.within == "pairs")
    return pair_rule_names(settings_->item_of(key).second);
  if (key.item)
    fail(
        "only a section such as species, or a species' states, pairs or triggers, has names; not "
        "{}",
        key.path());
  std::vector<std::string> result;
  for (const auto& item : settings_->items(key.section)) result.push_back(item.first);
  return result;
}

std::uint32_t Scene::species_index(std::string_view name) const {
  const ByName<Item>& all = settings_->items(Section::kSpecies);
  const auto found = all.find(name);
  if (found == all.end()) refuse_species(*settings_, name);
  return static_cast<std::uint32_t>(std::distance(all.begin(), found));
}

std::vector<std::string> Scene::warnings() const { return scene_warnings(Lookup(*settings_)); }

std::string Scene::to_toml(const std::filesystem::path& folder) const {
  return scene_to_toml(*settings_, folder);
}

const Settings& SceneAccess::settings(const Scene& scene) { return *scene.settings_; }

Model SceneAccess::model(const Scene& scene) { return make_model(*scene.settings_); }

Model SceneAccess::starting_model(const Scene& scene, bool spawns) {
  Model made = model(scene);
  if (spawns) check_spot_supply(*scene.settings_, made);
  check_timeline(*scene.settings_, made, 0);
  return made;
}

std::vector<Edit> edits_of(const Scene& scene) {
  using Kind = Edit::Kind;
  std::vector<Edit> edits;
  for (const Section section : kSections) {
    for (const auto& [name, item] : SceneAccess::settings(scene).items(section)) {
      const std::string path = Key{section, name, ""}.path();
      edits.push_back({path, {}, Kind::kAdd});
      for (const auto& table : item.tables)
        edits.push_back({path + '.' + table.first, {}, Kind::kAdd});
      if (const Heights* heights = item.asset.heights.get())
        edits.push_back({path, heights->columns, Kind::kSetHeights, heights->samples});
      if (const Mesh* mesh = item.asset.mesh.get()) {
        const auto vertices = flat_span<float>(mesh->vertices);
        const auto triangles = flat_span<std::uint32_t>(mesh->triangles);
        edits.push_back({path, {}, Kind::kSetMesh, vertices, triangles});
      }
      // The keys come last, since a mesh or terrain also sets `shape`.
      for (const auto& [key, setting] : item.keys)
        if (key != "file")
          edits.push_back(
              {fmt::format("{}.{}", path, key),
               key == "look.model" ? Value(inline_model(*item.asset.model)) : setting.value});
    }
  }
  return edits;
}

}  // namespace volery
