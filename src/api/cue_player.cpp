#include "api/cue_player.hpp"

#include <algorithm>

#include "api/scene_transaction.hpp"
#include "base/text.hpp"
#include "scene/by_name.hpp"
#include "scene/easing.hpp"
#include "scene/lookup.hpp"
#include "world/edit/boid_edits.hpp"

namespace volery {
namespace {

/// A cue that is due within this share of a step, which is rounding, is played before that step.
constexpr double kCueRounding = 1e-6;

/// The seconds after `from`, up to and including `to`.
struct CueWindow {
  double from, to;

  bool begins(const Cue& cue) const { return cue.time > from && cue.time <= to; }
  bool overlaps(const Cue& cue) const { return cue.time + cue.over > from && cue.time <= to; }
};

/// Makes a change on the front engine, and on a pipeline's others.
void on_all_engines(const CuePlayer& player, const Replay& change) {
  change(*player.engine);
  if (player.pipeline) player.pipeline->record(*player.engine, 0, [&] { return change; });
}

void enter_all(Engine& engine, const std::string& species, const std::string& state) {
  const Flock& flock =
      engine.unsettled().boids.read()[find_named(engine.model().species, species)->index];
  set_state(engine, std::vector(flock.ids(), flock.ids() + flock.size()), state);
}

void play_keys(const CuePlayer& player, std::span<const Cue> cues, CueWindow window) {
  if (std::all_of(cues.begin(), cues.end(), [](const Cue& cue) { return cue.keys.empty(); }))
    return;
  const int dimensions = player.engine->model().bounds.dimensions;
  SceneTransaction transaction(player.settings);
  for (const Cue& cue : cues) {
    // A default may follow another key of the cue, so all are read before any is set.
    std::vector<Edit> edits;
    for (const auto& [path, target] : cue.keys) {
      const Key key = parse_key(path);
      const std::optional<Value> eased =
          cue.over > 0
              ? eased_value(cue, *key.parameter,
                            Lookup(player.settings, dimensions).item_of(key).get(key.within),
                            target, window.from, window.to)
              : std::nullopt;
      if (eased || window.begins(cue)) edits.push_back({path, eased.value_or(target)});
    }
    for (const Edit& edit : edits) transaction.apply(edit);
  }
  transaction.commit(*player.engine, player.pipeline);
}

/// Returns whether the change was made. If not, and the cue is named, that gets a warning.
bool attempt(const CuePlayer& player, const Cue* cue, FunctionRef<void()> change) {
  try {
    change();
    return true;
  } catch (const Error& error) {
    // Skipping the cue would give another result than on the CPU.
    if (error.details().code == ErrorCode::kUnsupported && player.engine->device.is_required()) {
      player.engine->device.give_up(
          fmt::format("a cue has changed {}, which can't run on a GPU", error.details().path));
      return attempt(player, cue, change);
    }
    if (!cue) return false;
    const std::string opening = fmt::format("cues.{} was refused: ", cue->name);
    on_all_engines(player, [opening, warning = opening + error.what()](Engine& engine) {
      std::set<std::string>& incidents = engine.unsettled().incidents;
      const auto known = incidents.lower_bound(opening);
      if (known == incidents.end() || !known->starts_with(opening)) incidents.insert(warning);
    });
    return false;
  }
}

}  // namespace

void CuePlayer::operator()(double time) const {
  const Model& model = engine->model();
  if (model.cues.empty()) return;
  const double to = time + kCueRounding * model.dt;
  const CueWindow window{engine->unsettled().clock.cued_time.value_or(to - model.dt), to};
  if (window.to <= window.from) return;

  // These are copies, since an edit may replace the model.
  std::vector<Cue> due;
  std::copy_if(model.cues.begin(), model.cues.end(), std::back_inserter(due),
               [&](const Cue& cue) { return window.overlaps(cue); });
  std::stable_sort(due.begin(), due.end(),
                   [](const Cue& a, const Cue& b) { return a.time < b.time; });

  for (Cue& cue : due)
    std::erase_if(cue.keys, [&](const auto& key) { return cue.yields(key.first, model.cues, to); });

  // Keys that depend on each other may be in different cues.
  if (!attempt(*this, nullptr, [&] { play_keys(*this, due, window); }))
    for (const Cue& cue : due) attempt(*this, &cue, [&] { play_keys(*this, {&cue, 1}, window); });
  for (const Cue& cue : due) {
    if (!window.begins(cue)) continue;
    for (const auto& entry : cue.states)
      attempt(*this, &cue, [&] {
        on_all_engines(*this,
                       [entry](Engine& other) { enter_all(other, entry.first, entry.second); });
      });
  }
  on_all_engines(*this, [to](Engine& other) { other.unsettled().clock.cued_time = to; });
}

}  // namespace volery
