#include "scene/model_patch.hpp"

#include <algorithm>

#include "scene/by_name.hpp"
#include "scene/checks.hpp"
#include "scene/make_direction.hpp"
#include "scene/make_fauna.hpp"
#include "scene/make_model.hpp"

namespace volery {
namespace {

bool is_place(Section section) {
  return section == Section::kGoals || section == Section::kObstacles;
}

/// Goals and obstacles refer to states by their indices, so those must stay for a patch.
bool has_states_of(const Item& item, const Species& species) {
  const std::vector<std::string> names = item.names_under("states");
  return std::equal(names.begin(), names.end(), species.states.begin(), species.states.end(),
                    [](const std::string& name, const Role& state) { return name == state.name; });
}

/// A trigger, a pursuit, a spawn region or a formation may name a goal or obstacle, which then
/// can't go.
void check_subjects(const Model& model, const Lookup& world) {
  for (const Species& species : model.species) {
    const Lookup item = world.item_of({Section::kSpecies, species.name, ""});
    check_pursuits(item);
    check_spawn_stream(item);
    for (const std::string& trigger : item.item().names_under("triggers"))
      for (const char* key : {".near", ".far"}) subject_of(item, "triggers." + trigger + key);
  }
  for (const Lookup& formation : world.all(Section::kFormations)) subject_of(formation, "behind");
}

class PatchMaker {
 public:
  PatchMaker(const Settings& settings, const Model& model, const StaleParts& stale)
      : settings_(settings),
        model_(model),
        stale_(stale),
        world_(settings, model.bounds.dimensions) {
    patch_.dt = model.dt;
    patch_.wind = model.wind;
    patch_.index = model.index;
  }

  std::optional<ModelPatch> make() {
    if (needs_whole_model()) return {};
    if (stale_.items.contains({Section::kWorld, ""})) remake_world();
    remake_species();
    const auto [before, after] = scales();
    // The default edges follow whether any species sees its whole flock.
    if (before.any_sees_everyone != after.any_sees_everyone) return {};
    remake_others(before, after);
    return std::move(patch_);
  }

 private:
  const Item* find(Section section, const std::string& name) const {
    return settings_.find({section, name, ""});
  }

  bool needs_whole_model() {
    if (stale_.whole_scene ||
        (stale_.dimensions && Lookup(settings_).dimensions() != world_.dimensions()))
      return true;
    remakes_all_species_ = stale_.all_species;
    for (const auto& [section, name] : stale_.items) {
      const Item* item = find(section, name);
      if (section == Section::kSpecies) {
        const Species* old = find_named(model_.species, name);
        if (!item || !old || !has_states_of(*item, *old)) return true;
      }
      // Boids have to spawn among the new solids.
      if (section == Section::kObstacles && stale_.counts) return true;
      // Species refer to perches by their indices, and by default to all of them.
      if (section == Section::kPerches &&
          (item == nullptr) != (find_named(model_.perches, name) == nullptr))
        remakes_all_species_ = true;
    }
    return false;
  }

  void remake_world() {
    check_item(world_);
    patch_.dt = world_.number("dt");
    patch_.wind = world_.vector("wind");
    patch_.index = world_.choice<IndexKind>("index");
  }

  void remake_species() {
    const auto remake = [&](const Species& old) {
      const Lookup item = world_.item_of({Section::kSpecies, old.name, ""});
      if (patch_.species.empty()) check_counts(world_);
      check_item(item);
      patch_.species.push_back(make_species(item, old.role(0).index));
    };
    if (remakes_all_species_) {
      std::for_each(model_.species.begin(), model_.species.end(), remake);
      return;
    }
    for (const auto& [section, name] : stale_.items)
      if (section == Section::kSpecies) remake(*find_named(model_.species, name));
  }

  /// Before and after the patch.
  std::pair<SpeciesScales, SpeciesScales> scales() const {
    SpeciesScales before, after;
    auto remade = patch_.species.begin();
    for (const Species& species : model_.species) {
      include_in(before, species);
      include_in(after, remade != patch_.species.end() && remade->index == species.index ? *remade++
                                                                                         : species);
    }
    return {before, after};
  }

  void remake_others(const SpeciesScales& before, const SpeciesScales& after) {
    const Lookup world(settings_, world_.dimensions(), &after);
    if (before == after) return remake_items(world, stale_.items);

    auto items = stale_.items;
    for (const Goal& goal : model_.goals)
      if (const Key key = parse_key(goal.name); before.top_speed != after.top_speed)
        items.emplace(key.section, *key.item);
    for (const Formation& formation : model_.formations)
      if (before.top_speed != after.top_speed) items.emplace(Section::kFormations, formation.name);
    for (const Perch& perch : model_.perches)
      if (before.percher_radius != after.percher_radius)
        items.emplace(Section::kPerches, perch.name);
    remake_items(world, items);
  }

  void remake_items(const Lookup& world, const std::set<std::pair<Section, std::string>>& items) {
    bool names_differ = false, has_erased = false;
    for (const auto& [section, name] : items) {
      const Key key{section, name, ""};
      const std::optional<Lookup> item =
          settings_.find(key) ? std::optional(world.item_of(key)) : std::nullopt;
      has_erased = has_erased || !item;
      if (is_place(section)) {
        const std::string path = key.path();
        const bool was_there = model_.obstacles.index_of(path) || find_named(model_.goals, path);
        names_differ = names_differ || was_there != item.has_value();
        if (item) add_place(*item, patch_.goals, patch_.obstacles);
        if (!item && was_there) patch_.erased_places.push_back(path);
      } else if (section == Section::kPerches) {
        remake_in(patch_.perches, model_.perches, name, item,
                  [&](const Lookup& perch) { return make_perch(perch, model_.bounds); });
      } else if (section == Section::kEmitters) {
        remake_in(patch_.emitters, model_.emitters, name, item, make_emitter);
      } else if (section == Section::kSinks) {
        remake_in(patch_.sinks, model_.sinks, name, item, make_sink);
      } else if (section == Section::kObservers) {
        remake_in(patch_.observers, model_.observers, name, item, make_observer);
      } else if (section == Section::kFormations) {
        remake_in(patch_.formations, model_.formations, name, item, [&](const Lookup& formation) {
          return make_formation(formation, find_named(model_.formations, formation.name()));
        });
      } else if (section == Section::kCues) {
        remake_in(patch_.cues, model_.cues, name, item, make_cue);
      }
    }
    if (names_differ) check_subjects(model_, world);
    if (has_erased)
      for (const Lookup& cue : world.all(Section::kCues)) check_cue(cue);
    check_dependents(world);
    if (!patch_.perches) return;
    std::size_t spots = 0;
    for (const Perch& perch : *patch_.perches) spots += perch.spots.size();
    if (spots > kMaxSpots) check_spot_count(world);
  }

  /// A perch needs its obstacles, and the limit on a route's cells depends on who follows it.
  void check_dependents(const Lookup& world) const {
    const auto is_stale = [&](const std::string& path) {
      return stale_.items.contains({Section::kObstacles, std::string(last_part(path))});
    };
    for (const Perch& perch : patch_.perches ? *patch_.perches : model_.perches)
      if (std::any_of(perch.on.begin(), perch.on.end(), is_stale))
        check_perch_obstacles(world.item_of({Section::kPerches, perch.name, ""}));
    for (const Goal& goal : model_.goals)
      if (goal.ground_resolution && !patch_.species.empty())
        if (const Key key = parse_key(goal.name); settings_.find(key))
          check_item(world.item_of(key));
  }

  template <class Site, class Make>
  static void remake_in(std::optional<std::vector<Site>>& list, const std::vector<Site>& old,
                        const std::string& name, const std::optional<Lookup>& item,
                        const Make& make) {
    if (!list) list = old;
    if (item) {
      check_item(*item);
      put_in(*list, make(*item));
    } else {
      erase_from(*list, name);
    }
  }

  const Settings& settings_;
  const Model& model_;
  const StaleParts& stale_;
  Lookup world_;
  bool remakes_all_species_ = false;
  ModelPatch patch_;
};

}  // namespace

std::optional<ModelPatch> make_patch(const Settings& settings, const Model& model,
                                     const StaleParts& stale) {
  return PatchMaker(settings, model, stale).make();
}

}  // namespace volery
