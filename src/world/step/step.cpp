#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "gait/gaits.hpp"
#include "world/engine.hpp"
#include "world/parts.hpp"
#include "world/pose/orientation.hpp"
#include "world/pose/posture.hpp"

namespace volery {
namespace {

/// The boids in one task. A step that is shorter than about 40 microseconds is left whole, as
/// sharing it would cost more than it saves.
std::size_t step_grain(const StepView& world, const SpeciesView& species) {
  const bool slow = species.vision.nearest > 0 || species.vision.rays > 0 || !world.solids.empty();
  const std::size_t effort = (world.bounds.dimensions - 1) * (slow ? 4 : 1);
  constexpr std::size_t kWorthSharing = 800;  // boids of the least effort
  return species.size * effort < kWorthSharing ? kWorthSharing : 128;
}

/// The room that the logs of a `Trace` write to.
struct TraceRoom {
  std::vector<Trace::Share> shares;
  std::vector<Id> flockmates, strangers;
  std::vector<Vec3f> rays;

  Trace empty_trace() { return {{shares}, {flockmates}, {strangers}, {rays}, {}}; }

  /// Takes the sizes that a trace needed, and returns whether it had enough.
  bool fit(const Trace& trace) {
    bool enough = true;
    const auto resize = [&](auto& room, const auto& log) {
      enough = enough && log.count <= room.size();
      room.resize(log.count);
    };
    resize(shares, trace.shares);
    resize(flockmates, trace.flockmates);
    resize(strangers, trace.strangers);
    resize(rays, trace.rays);
    return enough;
  }
};

std::string name_of(Cause cause, const Model& model) {
  if (cause.goal != Cause::kNone) return model.goals[cause.goal].name;
  if (cause.species == Cause::kNone) return cause.rule;
  return fmt::format("{}.{}", cause.rule, model.species[cause.species].name);
}

std::vector<Id> each_once(std::vector<Id> ids) {
  std::sort(ids.begin(), ids.end());
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

}  // namespace

Engine::Engine(Model model, const Options& options)
    : runner_(options.jobs, options.threads),
      scans_(scans_for(find_target(options.simd))),
      kernels_(kernels_for(find_target(options.simd))),
      flocks_(model.species.size(), Flock(model.bounds.dimensions)),
      solids_(model, {}) {
  solids_.settle();
  handles_.follow(model);
  perches_ = Perches(model.perches);
  adopt(std::move(model));
}

double Engine::time() const {
  return clock_.epoch_time + static_cast<double>(clock_.step - clock_.epoch_step) * model_.dt;
}

void Engine::step(std::uint64_t steps) {
  events_.clear();
  for (std::uint64_t i = 0; i < steps; ++i) step_once();
}

void Engine::step_once() {
  const double time_before = time();
  watch();
  if (try_step_on_gpu()) {
    unsort();
  } else {
    step_on_cpu();
  }
  ++clock_.step;
  clock_.left_over.reset();
  goals_viewed_ = false;
  find_encounters();
  act_on_notes();
  step_places();
  emit(time_before);
}

void Engine::step_places() {
  if (solids_.substeps_in(model_.dt) > 0) {
    const std::uint64_t reached = clock_.step;
    try {
      fetch();
    } catch (...) {
      if (clock_.step == reached) move_solids();  // the boids have survived the GPU's fault
      throw;
    }
    move_solids();
  }
  goals_.update_routes(model_, solids_.set(), time(), count());
}

void Engine::step_on_cpu() {
  const StepView& world = prepare();
  holder_ = Holder::kHost;
  SpeciesSet sitting;
  for (const Species& species : model_.species) {
    const Flock& flock = flocks_[species.index];
    const std::uint32_t* footings = flock.words(kFooting);
    sitting[species.index] =
        footings && std::all_of(footings, footings + flock.size(),
                                [](std::uint32_t footing) { return footing == kPerched; });
    const std::size_t grain =
        sitting[species.index] ? 16384 : step_grain(world, world.species[species.index]);
    for_parts(runner_, flock.size(), grain, [&](Range slots) {
      kernels_.step(world, species.index, slots);
      if ((footings || flock.keeps(kEnteringTank)) && !sitting[species.index])
        step_gaits(world, species, perches_, flock.words(kSpot), slots);
    });
  }
  for (Flock& flock : flocks_) {
    flock.swap(kPosition);
    flock.swap(kVelocity);
  }
  if (oriented_) follow_poses();
  sorted_ = false;
  unmoved_ = sitting;
}

void Engine::follow_poses() {
  for (const Species& species : model_.species) {
    Flock& flock = flocks_[species.index];
    flock.tidy_records();
    const PoseRates<float> rates = pose_rates_of(species, model_.dt, flock.dimensions());
    runner_.for_ranges(flock.size(), 2048, [&](Range slots) {
      if (species.states.empty() && !species.lands())
        return update_orientations(flock, slots, rates);
      update_postures(flock, slots, model_, species, view_.solids, perches_);
    });
  }
}

int Engine::advance(double seconds, int most_steps) {
  if (!std::isfinite(seconds) || seconds < 0)
    fail("advance takes a finite time of 0 seconds or more, not {}", seconds);
  if (most_steps < 0) fail("the most steps to advance must be 0 or more, not {}", most_steps);
  // Frames that add up to a whole step, but for rounding, do give that step.
  constexpr double kRounding = 1e-9;
  const double due = std::min(clock_.left_over.value_or(0) + seconds / model_.dt, 1e15);
  const double whole = std::floor(due + kRounding);
  const int steps = static_cast<int>(std::min<double>(whole, most_steps));
  step(steps);
  clock_.left_over = std::max(due - whole, 0.0);
  return steps;
}

Explanation Engine::explain(Id id) {
  check_alive(id);
  const StepView& world = prepare();
  const auto [species, slot] = find(id);
  TraceRoom room;
  Trace trace;
  do {
    trace = room.empty_trace();
    kernels_.explain(world, species, slot, trace);
  } while (!room.fit(trace));

  Explanation why;
  why.flockmates = each_once(std::move(room.flockmates));
  why.strangers = each_once(std::move(room.strangers));
  for (const Vec3f ray : room.rays) why.rays.push_back(ray.at);
  for (const auto& [cause, part] : room.shares)
    why.shares.push_back({name_of(cause, model_), part.at});
  why.acceleration = trace.acceleration.at;
  return why;
}

}  // namespace volery
