// The studio's edits. Each changes the document, and brings the running world in line with that.
#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "draw/studio.hpp"

namespace volery::draw {
namespace {

/// For a species' weight of one of the three rules, the same key in each of its states.
std::vector<std::string> same_key_in_states(const Scene& scene, std::string_view path) {
  constexpr std::array<std::string_view, 3> kRules{"separation", "alignment", "cohesion"};
  const std::vector<std::string_view> parts = split(path, '.');
  if (parts.size() != 4 || parts[0] != "species" || parts[3] != "weight" ||
      std::find(kRules.begin(), kRules.end(), parts[2]) == kRules.end())
    return {};
  const std::string states = fmt::format("species.{}.states", parts[1]);
  std::vector<std::string> paths = scene.names(states);
  for (std::string& name : paths) name = fmt::format("{}.{}.{}.weight", states, name, parts[2]);
  return paths;
}

/// A key that a cue has changed keeps its running value, unless the user has just edited it.
void keep_cued_values(const Scene& running, const Scene& before, Scene& after) {
  for (const std::string& path : cued_paths(running))
    if (before.has_item(path) && after.has_item(path) && running.is_set(path) &&
        before.is_set(path) == after.is_set(path) &&
        (!after.is_set(path) || before.get(path) == after.get(path)))
      after.set(path, running.get(path));
}

}  // namespace

Value shown_value(const Scene& scene, std::string_view path) {
  if (same_key_in_states(scene, path).empty()) return scene.get(path);
  const std::vector<std::string_view> parts = split(path, '.');
  const Value start = scene.get(fmt::format("species.{}.start", parts[1]));
  return scene.get(fmt::format("species.{}.states.{}.{}.weight", parts[1], start.text(), parts[2]));
}

void Studio::open(const Scene& scene, const Lowering& lowering) {
  replace(World(lowering.applied_to(scene)), false);
  history_.reset(scene);
  lowering_ = lowering;
}

void Studio::set(std::string_view path, const Value& value) {
  Scene scene = document();
  scene.set(path, value);
  // A state's own weight would leave the slider with no effect.
  for (const std::string& in_state : same_key_in_states(scene, path)) scene.erase(in_state);
  set_scene(scene, path);
}

void Studio::erase(std::string_view path) {
  Scene scene = document();
  scene.erase(path);
  set_scene(scene, "");
}

void Studio::set_scene(const Scene& scene, std::string_view label) {
  run(scene, refitted_for(scene), Counts::kAbsolute);
  history_.commit(scene, label);
  scene_changed();
}

void Studio::add_boids(std::span<const Boid> boids, std::string_view label) {
  const std::string name = cache_.species[species].name, path = count_path(name);
  Scene scene = document();
  const std::int64_t count = scene.get(path).whole();
  scene.set(path, count + static_cast<std::int64_t>(boids.size()));
  world_.add(boids);
  world_.set(path, world_.count(species));
  if (const auto limit = lowering_.counts.find(name);
      limit != lowering_.counts.end() && count < limit->second.asked)
    limit->second = {count, std::min(count, limit->second.shown)};
  history_.commit(scene, label);
  scene_changed();
}

void Studio::undo() {
  if (history_.undoable().empty()) return;
  const Scene& scene = history_.undoable().back().scene;
  run(scene, refitted_for(scene), Counts::kRelative);
  history_.undo();
  scene_changed();
}

void Studio::redo() {
  if (history_.redoable().empty()) return;
  const Scene& scene = history_.redoable().back().scene;
  run(scene, refitted_for(scene), Counts::kRelative);
  history_.redo();
  scene_changed();
}

void Studio::set_lowering(const Lowering& lowering) {
  run(document(), lowering, Counts::kAbsolute);
  fitted_count_ = total_count(running_scene());
  step_milliseconds_ = {};
  scene_changed();
}

void Studio::lower(double share) {
  Lowering lowering = lowering_;
  if (std::exchange(lowering.slows_steps, true) || steps_to_merge(document()) == 1)
    lowering.thin_to(document(),
                     std::max(share * total_count(running_scene()), Lowering::kFewestBoids));
  set_lowering(lowering);
}

/// A few more or fewer boids, as the Add tool gives, keep the lowering as it is.
Lowering Studio::refitted_for(const Scene& scene) {
  constexpr double kSlack = 0.1, kFewBoids = 150;
  if (!fits_device || total_count(scene) == total_count(document())) return lowering_;
  if (std::abs(total_count(lowering_.applied_to(scene)) - fitted_count_) <=
      kSlack * fitted_count_ + kFewBoids)
    return lowering_;
  Lowering lowering = fit_to_device(scene, true);
  fitted_count_ = total_count(lowering.applied_to(scene));
  return lowering;
}

/// Births and deaths make a species' size differ from its count, which only a new count corrects.
void Studio::run(const Scene& scene, const Lowering& lowering, Counts counts) {
  const Scene before = running_scene();
  Scene after = lowering.applied_to(scene);
  std::vector<Edit> recounts;
  for (const std::string& name : after.names("species")) {
    const std::string path = count_path(name);
    if (!before.has_item(path)) continue;
    std::int64_t count = after.get(path).whole();
    const std::int64_t change = count - before.get(path).whole();
    if (counts == Counts::kRelative)
      count = std::max<std::int64_t>(
          static_cast<std::int64_t>(world_.count(before.species_index(name))) + change, 0);
    if (change != 0) recounts.push_back({path, count});
    after.set(path, change != 0 ? Value(count) : world_.scene().get(path));
  }
  keep_cued_values(world_.scene(), before, after);
  world_.set_scene(after);
  if (!recounts.empty()) world_.apply(recounts);
  lowering_ = lowering;
}

}  // namespace volery::draw
