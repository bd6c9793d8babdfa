// Moves the boids out of the way of solids that are edited or move by themselves.
#include <atomic>
#include <exception>
#include <mutex>

#include "base/text.hpp"
#include "scene/by_name.hpp"
#include "world/behavior/triggers.hpp"
#include "world/engine.hpp"
#include "world/parts.hpp"

namespace volery {
namespace {

bool is_disturbed(const SolidSet::Entry& entry, Vec3d point, double body_radius) {
  if (!entry.shape_sweep) return entry.solid.contains(point);
  // Deep within a terrain, the gap may be that to its top, though a side is nearer.
  if ((entry.may_hold_boids || entry.solid.terrain()) && entry.solid.contains(point)) return true;
  const double reach = entry.pace_at(point) * 1.1 + body_radius;
  return entry.solid.gap(point, reach).distance <= reach;
}

/// At least the points that a changed solid contains, or has come near on its way.
LaneBits disturbed_lanes(const SolidSet& set, const LaneVectors& points, double body_radius) {
  LaneBits disturbed = 0;
  const Box3d whole = points.box();
  const double margin = body_radius + 16 * std::max(set.skin(whole.low), set.skin(whole.high));
  set.for_each_in(whole.grown(margin), [&](const SolidSet::Entry& entry, const Solid& /*solid*/) {
    if (!entry.changed) return;
    const Box3f box = entry.swept.grown(static_cast<float>(margin));
    for_each_lane(points.within(box) & ~disturbed, [&](std::uint32_t i) {
      if (is_disturbed(entry, Vec3d(points[i]), margin)) disturbed |= 1U << i;
    });
  });
  return disturbed;
}

/// Unlike a slot, it doesn't depend on whether the flock has been sorted or restored.
Vec3f position_of_oldest(const Flock& flock) {
  const std::span ids(flock.ids(), flock.size());
  Id lowest = ids[0];
  for (const Id id : ids) lowest = std::min(lowest, id);
  return flock.get(kPosition, std::find(ids.begin(), ids.end(), lowest) - ids.begin());
}

}  // namespace

/// Before any edit, each boid is at a free point. After one, the refuges are kept up instead.
void Engine::find_refuges() {
  if (displaced_ == Displaced::kNone) refuges_.clear();
  refuges_.resize(species_views_.size());
  for (const Species& species : model_.species) {
    const Flock& flock = flocks_[species.index];
    std::optional<Vec3f> boid;
    for (const Role& role : species.roles()) {
      std::optional<Vec3f>& refuge = refuges_[role.index];
      if (flock.size() == 0) refuge.reset();
      if (flock.size() == 0 || refuge) continue;
      if (!boid) boid = position_of_oldest(flock);
      // The boid may be in another state, with other solids.
      refuge = free_point(solids_.set().stopping(role.index), *boid).value_or(*boid);
    }
  }
}

bool Engine::covers_refuge(const PosedShape& form) const {
  const auto covers = [&](const Solid& solid) {
    for (std::size_t i = 0; i < refuges_.size(); ++i)
      if (const auto& refuge = refuges_[i];
          refuge && form.species[i] && solid.contains(Vec3d(*refuge)))
        return true;
    return false;
  };
  // Any velocity gives it all the images that it may have.
  const Images images(model_.bounds, form.extent(), Vec3d::splat(1));
  for (int part = 0; part < form.parts(); ++part)
    for (std::size_t image = 0; image < images.count(); ++image)
      if (covers(form.moved(images.shift(model_.bounds, image)).solid(part))) return true;
  return false;
}

/// A species that would have no room in one of its states is an `Error`.
Engine::Refuges Engine::refuges_among(const Model& model, const Solids& solids) const {
  Refuges moved(model.role_count());
  for (const Species& species : model.species) {
    const Species* old = find_named(model_.species, species.name);
    if (!old || (old->count > 0 && species.count == 0)) continue;
    for (const Role& role : species.roles()) {
      const Role* namesake = find_named(old->states, role.name);
      const std::optional<Vec3f>& before = refuges_[(namesake ? *namesake : old->role(0)).index];
      if (!before) continue;
      moved[role.index] =
          free_point(solids.set().stopping(role.index), model.bounds.confined(*before));
      if (!moved[role.index]) fail("{}", no_room_for(species, role));
    }
  }
  return moved;
}

/// For a new world, whose boids are only known to have room in the state that they start in.
void Engine::check_room() {
  if (model_.obstacles.empty() || !model_.has_states()) return;
  find_refuges();
  refuges_among(model_, solids_);
}

void Engine::displace(Displaced which) {
  if (displaced_ == Displaced::kNone) find_refuges();
  displaced_ = std::max(displaced_, which);
}

/// The solids as the waiting edits leave them, for checks that must change nothing.
const Solids& Engine::edited_solids(std::optional<Solids>& storage) const {
  return solids_stale_ ? storage.emplace(model_, solids_, clock_.step) : solids_;
}

void Engine::update_solids() {
  if (solids_stale_) solids_ = Solids(model_, solids_, clock_.step);
  solids_stale_ = false;
}

void Engine::apply_edits() {
  const DefaultFloats floats;
  update_solids();
  if (displaced_ == Displaced::kAny || (displaced_ != Displaced::kNone && solids_.has_changes()))
    make_way();
  if (solids_.has_changes()) goals_.note_change(solids_.settle());
  displaced_ = Displaced::kNone;
  riders_.clear();
  if (goals_.prepare_routes(model_, solids_.set(), time(), clock_.step == 0, runner_))
    goals_viewed_ = false;
}

void Engine::sync() {
  fetch();
  apply_edits();
}

void Engine::move_solids() {
  const int substeps = solids_.substeps_in(model_.dt);
  for (int i = 0; i < substeps; ++i) {
    find_refuges();
    solids_.drift(model_.dt / substeps);
    try {
      refuges_ = refuges_among(model_, solids_);
      make_way();
    } catch (const Error&) {
      solids_.take_back();
      mishaps_.insert(
          "the solids that move by themselves have been held still, as they would leave no room "
          "for the boids");
    }
    goals_.note_change(solids_.settle());
  }
}

void Engine::make_way() {
  std::atomic<bool> moved = false;
  std::mutex reporting;
  std::exception_ptr failure;  // It waits until every boid is out of the way.
  const auto report = [&](std::size_t obstacle) {
    const std::scoped_lock lock(reporting);
    try {
      mishaps_.insert(
          fmt::format("{} has squeezed boids against another solid or a wall, and they were put in "
                      "the nearest free place",
                      model_.obstacles[obstacle].name));
    } catch (const std::bad_alloc&) {
      failure = std::current_exception();
    }
  };
  std::sort(riders_.begin(), riders_.end());
  for (const Species& species : model_.species)
    for_parts(runner_, flocks_[species.index].size(), 2048, [&](Range slots) {
      for (std::uint32_t state = 0; state < species.roles().size(); ++state)
        make_way(species, state, slots, moved, report);
    });
  if (moved) {
    unsort();
    holder_ = Holder::kHost;
  }
  if (failure) std::rethrow_exception(failure);
}

/// For the boids in one state.
void Engine::make_way(const Species& species, std::uint32_t state, Range slots,
                      std::atomic<bool>& moved, FunctionRef<void(std::size_t)> squeezed_by) {
  Flock& flock = flocks_[species.index];
  const Role& role = species.role(state);
  const SolidSet all = solids_.set().stopping(role.index);
  const bool anyone = displaced_ == Displaced::kAny;
  const auto place = [&](std::uint32_t slot, Vec3f position) {
    const SolidSet set = solids_stopping(Location{species.index, slot});
    const Vec3f from = anyone ? model_.bounds.confined(position) : position;
    // A perch has put its riders where the solid under it is going.
    const bool rides = std::binary_search(riders_.begin(), riders_.end(), flock.ids()[slot]);
    const Carried carried = rides ? Carried{from} : carry(set, from, role.body.radius);
    if (carried.squeezed_by) squeezed_by(carried.squeezed_by->obstacle);
    const Vec3f last_resort = role.index < refuges_.size()
                                  ? refuges_[role.index].value_or(carried.position)
                                  : carried.position;
    const Vec3f to = free_point(set, carried.position).value_or(last_resort);
    if (to == position) return;
    flock.set(kPosition, slot, to);
    dislodge({species.index, slot});
    // A push is drawn as motion, and a jump isn't.
    if (from != position || to != carried.position) flock.set(kLastPosition, slot, to);
    moved.store(true, std::memory_order_relaxed);
  };
  for (std::uint32_t first = slots.begin; first < slots.end; first += kMaxLanes) {
    const std::uint32_t count = std::min(slots.end - first, kMaxLanes);
    ConstAxes axes{};
    for (int k = 0; k < flock.dimensions(); ++k) axes[k] = flock.array(kPosition, k) + first;
    const LaneVectors points(axes, count, flock.dimensions());
    for_each_lane(anyone ? (1U << count) - 1 : disturbed_lanes(all, points, role.body.radius),
                  [&](std::uint32_t i) {
                    if (flock.word(kState, first + i) == state) place(first + i, points[i]);
                  });
  }
}

}  // namespace volery
