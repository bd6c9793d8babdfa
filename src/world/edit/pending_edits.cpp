#include "world/edit/pending_edits.hpp"

#include <algorithm>

#include "world/behavior/perching.hpp"

namespace volery {
namespace {

SolidEdit edit_of(const Obstacle& obstacle, const SolidEdits& edits) {
  const auto found = edits.find(obstacle.name);
  return found == edits.end() ? SolidEdit{} : found->second;
}

void settle_solids(WorldState& world) {
  world.solids.settle([&](const Box3d& box) { world.goals.invalidate_routes_in(box); });
}

}  // namespace

/// Before any edit, each boid is at a free point. After one, the points found then are kept up.
void PendingEdits::find_fallback(WorldState& world) {
  if (misplaced_ == Misplaced::kNone) fallback_.clear();
  fallback_.fill(world);
}

void PendingEdits::apply(WorldState& world, Undo* undo) {
  const DefaultFloats floats;
  world.solids.update_index();
  if (misplaced_ == Misplaced::kAny ||
      (misplaced_ != Misplaced::kNone && world.solids.has_changes())) {
    std::sort(riders_.begin(), riders_.end());
    if (undo && !undo->incidents) undo->incidents = world.incidents;
    depenetrate(world,
                {misplaced_ == Misplaced::kAny, riders_, fallback_, undo ? &undo->boids : nullptr});
  }
  if (world.solids.has_changes()) {
    if (undo) undo->unsettled = world.solids.save_unsettled();
    settle_solids(world);
  }
  misplaced_ = Misplaced::kNone;
  riders_.clear();
  world.goals.prepare_routes(world.model, world.solids.set(), world.time(), world.clock.step == 0,
                             world.runner, undo ? &undo->goals : nullptr);
}

void PendingEdits::Undo::clear() {
  is_active = false;
  unsettled.reset();
  boids.clear();
  incidents.reset();
  goals.replaced.clear();
}

void PendingEdits::commit(WorldState& world) {
  undo_.clear();
  apply(world, nullptr);
  sync_perches(world);
}

void PendingEdits::preview(WorldState& world) {
  if (misplaced_ == Misplaced::kNone && !world.solids.has_changes() &&
      !world.goals.has_stale_routes())
    return;
  if (!undo_.is_active) {
    undo_.misplaced = misplaced_;
    undo_.riders = riders_;
    world.goals.save(undo_.goals);
    undo_.is_active = true;
  }
  apply(world, &undo_);
}

void PendingEdits::revert(WorldState& world) {
  if (!undo_.is_active) return;
  undo_pushes(world, undo_.boids);
  if (undo_.unsettled) world.solids.unsettle(*undo_.unsettled);
  if (undo_.incidents) world.incidents = std::move(*undo_.incidents);
  world.goals.revert(undo_.goals);
  misplaced_ = undo_.misplaced;
  riders_.swap(undo_.riders);
  undo_.clear();
}

void PendingEdits::move_obstacles(WorldState& world) {
  const int substeps = world.solids.substeps_in(world.model.dt);
  if (substeps == 0) return;
  // If the boids survive a fault of the GPU, the step has to be completed before that is reported.
  std::exception_ptr fault;
  const std::uint64_t reached = world.clock.step;
  try {
    world.boids.read();
  } catch (...) {
    if (world.clock.step != reached) throw;
    fault = std::current_exception();
  }
  for (int i = 0; i < substeps; ++i) {
    find_fallback(world);
    world.solids.drift(world.model.dt / substeps);
    try {
      fallback_ = fallback_.moved_into(world.model, world.model, world.solids);
      depenetrate(world, {false, {}, fallback_});
    } catch (const Error&) {
      world.solids.take_back();
      world.incidents.insert(
          "the solids that move by themselves have been held still, as they would leave no room "
          "for the boids");
    }
    settle_solids(world);
  }
  sync_perches(world);
  if (fault) std::rethrow_exception(fault);
}

void PendingEdits::check_room(WorldState& world, std::span<const Obstacle> obstacles,
                              std::span<const std::string> erased, const SolidEdits& edits) {
  if (obstacles.empty()) return;
  find_fallback(world);
  std::vector<PosedShape> shapes;
  shapes.reserve(obstacles.size());
  for (const Obstacle& obstacle : obstacles)
    shapes.push_back(world.solids.foresee(obstacle, edit_of(obstacle, edits), world.clock.step));
  if (fallback_.step_out_of(shapes, world)) return;
  Model trial = world.model;
  for (const std::string& path : erased) trial.obstacles.erase(path);
  for (const Obstacle& obstacle : obstacles) trial.obstacles.put(obstacle);
  fallback_ = fallback_.moved_into(world.model, trial, solids_for(world, trial, edits));
}

bool PendingEdits::put(WorldState& world, Obstacle obstacle, const SolidEdits& edits) {
  misplaced_ = std::max(misplaced_, Misplaced::kByChangedSolids);
  world.solids.put(obstacle, edit_of(obstacle, edits), world.clock.step);
  return world.model.obstacles.put(std::move(obstacle));
}

void PendingEdits::erase(WorldState& world, std::string_view path) {
  world.model.obstacles.erase(path);
  world.solids.erase(path);
}

Solids PendingEdits::solids_for(const WorldState& world, const Model& model,
                                const SolidEdits& edits) {
  Solids solids(model, world.solids, world.clock.step);
  for (const auto& [path, edit] : edits)
    if (const std::optional<std::size_t> index = model.obstacles.index_of(path))
      solids.put(model.obstacles[*index], edit, world.clock.step);
  return solids;
}

PendingEdits::Misplaced PendingEdits::misplaced_by(const WorldState& world, const Model& model,
                                                   const Solids& solids) {
  if (model.bounds != world.model.bounds) return Misplaced::kAny;
  return solids.has_changes() ? Misplaced::kByChangedSolids : Misplaced::kNone;
}

void PendingEdits::check_room(WorldState& world, const Model& model, const Solids& solids,
                              bool has_new_boids) {
  if (!has_new_boids &&
      std::max(misplaced_, misplaced_by(world, model, solids)) == Misplaced::kNone)
    return;
  find_fallback(world);
  fallback_ = fallback_.moved_into(world.model, model, solids);
}

void PendingEdits::replace(WorldState& world, const Model& model, Solids solids) {
  misplaced_ = std::max(misplaced_, misplaced_by(world, model, solids));
  world.solids = std::move(solids);
}

void PendingEdits::test_all_boids(WorldState& world) {
  if (misplaced_ == Misplaced::kNone) find_fallback(world);
  misplaced_ = Misplaced::kAny;
}

void PendingEdits::add_riders(WorldState& world, std::span<const Id> riders) {
  riders_.insert(riders_.end(), riders.begin(), riders.end());
  if (!riders.empty()) test_all_boids(world);
}

}  // namespace volery
