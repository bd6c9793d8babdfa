#include "solid/solids.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cassert>
#include <numbers>

#include "base/random.hpp"
#include "solid/surface_cache.hpp"

namespace volery {
namespace {

/// A host's move after a longer pause is sensed as if it had taken this many seconds.
constexpr double kMaxMoveSeconds = 0.1;
constexpr std::uint64_t kMaxMoveSteps = 1000;

/// The most degrees that a solid spins in one sweep. A sweep takes the shorter arc, and over this
/// angle a capsule's tip stays near its true path.
constexpr double kMaxSubstepAngle = 30;
constexpr double kMaxSubsteps = 64;

std::uint64_t new_revision() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

std::uint32_t max_move_steps(double dt) {
  return static_cast<std::uint32_t>(std::clamp<double>(kMaxMoveSeconds / dt, 1, kMaxMoveSteps));
}

/// Before the step's length changes. Else a shorter step would revive a move that has ended.
void fix_duration(std::optional<SolidState::Move>& move, double old_dt, std::uint64_t step) {
  if (move && move->step < step) move->steps = std::min(move->steps, max_move_steps(old_dt));
}

bool same_rotation(const Obstacle& a, const Obstacle& b) {
  return a.rotation == b.rotation && a.normal == b.normal &&
         (a.to == b.to || a.to - a.at == b.to - b.at);
}

Motion motion_of(Vec3d pivot, Vec3d velocity, Vec3d spin, double reach) {
  const double lever = std::min<double>(reach, kFarthest);
  return {velocity != Vec3d{} || spin != Vec3d{}, Vec3f(pivot), Vec3f(velocity), Vec3f(spin),
          static_cast<float>(length(velocity) + length(spin) * lever)};
}

/// How much farther than its `avoid.distance` any species looks for a solid this fast.
double extra_lookahead_for(const Model& model, double speed) {
  double extra = 0;
  for (const Species& species : model.species) {
    for (const Role& role : species.roles()) {
      const double speed_ratio = role.speed.max > 0 ? speed / role.speed.max : kInfinity;
      extra =
          std::max(extra, role.avoid.distance * std::min<double>(speed_ratio, kMaxForesight - 1));
    }
  }
  return extra * 1.001;
}

}  // namespace

Solids::Solids(const Model& model, const Solids& before, std::uint64_t step)
    : dt_(model.dt), is_indexed_(false), removed_boxes_(before.removed_boxes_) {
  set_.bounds = model.bounds;
  set_.scale = largest(max_each(absolute(model.bounds.low), absolute(model.bounds.high)));
  set_.dodge_key = random_key(model.seed, Purpose::kDodge);
  slots_.reserve(model.obstacles.size());
  for (const Obstacle& obstacle : model.obstacles) {
    const Body* old = before.find_body(obstacle.name);
    Body body = edited_body(old, obstacle, surface_for(obstacle, before), {}, step);
    if (old && before.dt_ != dt_) fix_duration(body.state.move, before.dt_, step);
    body.sensed = false;
    // The periodic images depend on the world's box.
    body.changed = body.changed || set_.bounds != before.set_.bounds;
    slots_.push_back({std::make_unique<Body>(std::move(body))});
    update_body(slots_.size() - 1);
  }
  for (const Slot& old : before.slots_)
    if (!find(old.body->obstacle.name))
      removed_boxes_.push_back(
          old.body->settled_images.around(before.set_.bounds, old.body->settled_box));
  update_index();
}

// No entry of the other points into a body, since none is being swept.
void Solids::copy_from(const Solids& other) {
  assert(!other.has_changes());
  bool has_same_layout =
      is_indexed_ && slots_.size() == other.slots_.size() && set_.bounds == other.set_.bounds;
  slots_.resize(other.slots_.size());
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    Slot& slot = slots_[i];
    const Slot& from = other.slots_[i];
    has_same_layout = has_same_layout && slot.first_entry == from.first_entry &&
                      slot.entry_count == from.entry_count;
    slot.first_entry = from.first_entry;
    slot.entry_count = from.entry_count;
    if (slot.revision == from.revision) continue;
    if (!slot.body) slot.body = std::make_unique<Body>();
    *slot.body = *from.body;
    slot.revision = from.revision;
    for (std::size_t k = 0; has_same_layout && k < slot.entry_count; ++k) {
      entries_[slot.first_entry + k] = other.entries_[slot.first_entry + k];
      index_.move(slot.first_entry + k, entries_[slot.first_entry + k].box);
    }
  }
  if (!has_same_layout) {
    entries_ = other.entries_;
    index_ = other.index_;
  }
  is_indexed_ = true;
  set_ = other.set_;
  dt_ = other.dt_;
  sensed_ = other.sensed_;
  changed_.clear();
  removed_boxes_.clear();
  pending_surfaces_.clear();
}

void Solids::update_index() {
  if (is_indexed_) return;
  old_entries_.swap(entries_);
  entries_.clear();
  entries_.reserve(std::bit_ceil(slots_.size()));
  changed_.clear();
  sensed_.clear();
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    Slot& slot = slots_[i];
    const std::size_t old_first = std::exchange(slot.first_entry, entries_.size());
    for (std::size_t k = 0; k < slot.entry_count; ++k)
      entries_.emplace_back(old_entries_[old_first + k]).obstacle = i;
    if (slot.entry_count == 0) write_entries(i);
    if (slot.body->changed) changed_.push_back(i);
    if (slot.body->sensed) sensed_.push_back(i);
  }
  build_index();
}

void Solids::build_index() {
  std::vector<Box3f> boxes;
  boxes.reserve(entries_.size());
  for (const SolidSet::Entry& entry : entries_) boxes.push_back(entry.box);
  index_ = BoxIndex(std::move(boxes));
  is_indexed_ = true;
}

SolidSet Solids::set() const {
  assert(is_indexed_);
  SolidSet view = set_;
  view.entries = entries_;
  view.index = &index_;
  return view;
}

std::size_t Solids::lower_bound(std::string_view name) const {
  return std::partition_point(slots_.begin(), slots_.end(),
                              [&](const Slot& slot) { return slot.body->obstacle.name < name; }) -
         slots_.begin();
}

std::optional<std::size_t> Solids::find(std::string_view name) const {
  const std::size_t index = lower_bound(name);
  if (index == slots_.size() || obstacle(index).name != name) return std::nullopt;
  return index;
}

const Solids::Body* Solids::find_body(std::string_view name) const {
  const std::optional<std::size_t> index = find(name);
  return index ? slots_[*index].body.get() : nullptr;
}

/// Tries the obstacle's previous surface first, so that a mere move doesn't lock the shared cache.
Solids::Surface Solids::surface_for(const Obstacle& obstacle, const Solids& before) const {
  if (!needs_baking(obstacle)) return nullptr;
  const int dimensions = set_.bounds.dimensions;
  if (const Body* old = before.find_body(obstacle.name))
    if (const Surface& own = old->surface;
        own && own->dimensions == dimensions && bake_alike(own->obstacle, obstacle))
      return own;
  return shared_surface(obstacle, dimensions);
}

Solids::Body Solids::edited_body(const Body* before, const Obstacle& obstacle, Surface surface,
                                 SolidEdit edit, std::uint64_t step) const {
  Body body = before ? *before : Body{};
  if (edit.places || obstacle.at != body.obstacle.at) body.state.drift.at = {};
  if (edit.turns || !same_rotation(obstacle, body.obstacle)) body.state.drift.rotation = {};
  body.obstacle = obstacle;
  body.surface = std::move(surface);
  update_pose(body);
  if (!body.settled || !body.posed.can_sweep_to(before->posed)) {
    body.settled.reset();
    body.state.move.reset();
  } else if (auto& move = body.state.move;
             body.posed.transform != before->posed.transform && !(move && move->step == step)) {
    const std::uint64_t since = move ? std::min(step - move->step, kMaxMoveSteps) : kMaxMoveSteps;
    move = {before->posed.transform, step, static_cast<std::uint32_t>(since)};
  }
  body.state.teleports = body.state.teleports || edit.teleports;
  // A change of velocity counts, because the periodic images depend on it.
  body.changed = body.changed || edit.teleports || !before || body.posed != before->posed ||
                 obstacle.velocity != before->obstacle.velocity;
  return body;
}

void Solids::update_pose(Body& body) const {
  body.posed = PosedShape::of(body.obstacle, body.surface.get(), set_.bounds.dimensions);
  Transform& transform = body.posed.transform;
  transform = {transform.at + body.state.drift.at, body.state.drift.rotation * transform.rotation};
}

// While `update_index` runs, the obstacle's entries are the last.
void Solids::reserve_entries(std::size_t obstacle, std::size_t count) {
  Slot& slot = slots_[obstacle];
  if (count <= slot.entry_count) return;
  const std::size_t added = count - slot.entry_count;
  entries_.insert(entries_.begin() + static_cast<std::ptrdiff_t>(slot.first_entry), added, {});
  slot.entry_count = count;
  if (!is_indexed_) return;
  for (Slot& later : std::span(slots_).subspan(obstacle + 1)) later.first_entry += added;
  build_index();
}

void Solids::write_entries(std::size_t obstacle) {
  Slot& slot = slots_[obstacle];
  Body& body = *slot.body;
  slot.revision = new_revision();
  const Box3d extent = body.posed.extent();
  Images images(set_.bounds, extent, body.obstacle.velocity);
  Box3d box = extent.grown(set_.skin({}));
  body.shape_sweep.reset();
  bool may_hold_boids = false;
  if (body.changed && body.settled && !body.state.teleports &&
      body.settled->transform != body.posed.transform) {
    // Every point of the sweep is within half of its length from one of its ends.
    box.add(body.settled_box);
    body.shape_sweep.emplace(*body.settled, body.posed, body.obstacle.spin != Vec3d{});
    box = box.grown(body.shape_sweep->max_speed() / 2);
    images = images.with(body.settled_images);
    may_hold_boids = images != body.settled_images || body.posed.species != body.settled->species;
  }
  const Box3d sensed = box.grown(body.extra_lookahead);
  const Vec3d center(Box3f{set_.bounds.low, set_.bounds.high}.center());
  const auto entry_for = [&](int part, Vec3d shift) {
    const Solid solid = body.posed.moved(shift).solid(part);
    Motion motion = body.motion;
    if (shift != Vec3d{}) motion.pivot = Vec3f(body.posed.transform.at + shift);
    return SolidSet::Entry{{Vec3f(box.low + shift), Vec3f(box.high + shift)},
                           {Vec3f(sensed.low + shift), Vec3f(sensed.high + shift)},
                           solid.primitive(center),
                           motion,
                           body.posed.species,
                           body.posed.surface,
                           solid,
                           obstacle,
                           part,
                           shift,
                           body.obstacle.is_unbounded(),
                           body.changed,
                           body.shape_sweep ? &*body.shape_sweep : nullptr,
                           may_hold_boids};
  };
  const std::size_t parts = body.posed.parts(), needed = parts * images.count();
  reserve_entries(obstacle, needed);
  for (std::size_t i = 0; i < slot.entry_count; ++i) {
    SolidSet::Entry& entry = entries_[slot.first_entry + i];
    entry = i < needed
                ? entry_for(static_cast<int>(i % parts), images.shift(set_.bounds, i / parts))
                : SolidSet::Entry{};
    if (is_indexed_) index_.move(slot.first_entry + i, entry.box);
  }
}

/// Updates the entries of a body that has changed, and lists it for `sense_motion` if it may be
/// moving.
void Solids::update_body(std::size_t obstacle) {
  Body& body = *slots_[obstacle].body;
  if (!body.sensed && (body.obstacle.moves() || body.state.move || body.motion.moving)) {
    body.sensed = true;
    sensed_.push_back(obstacle);
  }
  if (is_indexed_) return write_entries(obstacle);
  // `update_index` writes the entries of a body that has none.
  slots_[obstacle].entry_count = 0;
  slots_[obstacle].revision = new_revision();
}

void Solids::set_state(std::size_t obstacle, const SolidState& state) {
  Body& body = *slots_[obstacle].body;
  body.state = state;
  update_pose(body);
  if (!std::exchange(body.changed, true)) changed_.push_back(obstacle);
  update_body(obstacle);
}

PosedShape Solids::foresee(const Obstacle& obstacle, SolidEdit edit, std::uint64_t step) {
  const Body* old = find_body(obstacle.name);
  const Surface surface = surface_for(obstacle, *this);
  if (surface && !(old && old->surface == surface)) pending_surfaces_[obstacle.name] = surface;
  return edited_body(old, obstacle, surface, edit, step).posed;
}

void Solids::put(const Obstacle& obstacle, SolidEdit edit, std::uint64_t step) {
  const std::size_t index = lower_bound(obstacle.name);
  const Body* old = find_body(obstacle.name);
  Body next = edited_body(old, obstacle, surface_for(obstacle, *this), edit, step);
  pending_surfaces_.erase(obstacle.name);
  if (!old || next.posed.parts() != old->posed.parts()) is_indexed_ = false;
  if (!old)
    slots_.insert(slots_.begin() + static_cast<std::ptrdiff_t>(index), {std::make_unique<Body>()});
  Body& body = *slots_[index].body;
  if (next.changed && !body.changed) changed_.push_back(index);
  body = std::move(next);
  update_body(index);
}

void Solids::erase(std::string_view name) {
  const std::optional<std::size_t> index = find(name);
  if (!index) return;
  const Body& body = *slots_[*index].body;
  removed_boxes_.push_back(body.settled_images.around(set_.bounds, body.settled_box));
  slots_.erase(slots_.begin() + static_cast<std::ptrdiff_t>(*index));
  is_indexed_ = false;
}

void Solids::set_dt(double dt, std::uint64_t step) {
  if (dt == dt_) return;
  for (Slot& slot : slots_) {
    fix_duration(slot.body->state.move, dt_, step);
    slot.revision = new_revision();
  }
  dt_ = dt;
}

void Solids::sense_motion(const Model& model, std::uint64_t step) {
  std::erase_if(sensed_, [&](std::size_t i) {
    Body& body = *slots_[i].body;
    const Transform& transform = body.posed.transform;
    Vec3d velocity = body.obstacle.velocity, spin = body.obstacle.spin * (std::numbers::pi / 180);
    // A host's frames don't fall evenly on steps, so a move is sensed for one step more than it
    // took.
    const auto& move = body.state.move;
    const std::uint32_t steps = move ? std::min(move->steps, max_move_steps(dt_)) : 0;
    if (move && !body.obstacle.moves() && step <= move->step + steps) {
      const double seconds = steps * dt_;
      velocity = (transform.at - move->from.at) / seconds;
      spin = move->from.rotation.angular_velocity_to(
                 body.posed.transform_aligned_with(move->from).rotation) /
             seconds;
    }
    body.motion = motion_of(transform.at, velocity, spin, body.posed.bounding_radius());
    body.extra_lookahead =
        body.motion.moving ? extra_lookahead_for(model, body.motion.top_speed) : 0;
    write_entries(i);
    body.sensed = body.motion.moving;
    return !body.sensed;
  });
}

int Solids::substeps_in(double seconds) const {
  double substeps = 0;
  for (const std::size_t i : sensed_)
    if (const Obstacle& obstacle = slots_[i].body->obstacle; obstacle.moves())
      substeps =
          std::max(substeps, std::floor(length(obstacle.spin) * seconds / kMaxSubstepAngle) + 1);
  return static_cast<int>(std::min(substeps, kMaxSubsteps));
}

void Solids::drift(double seconds) {
  for (const std::size_t i : sensed_) {
    Body& body = *slots_[i].body;
    if (!body.obstacle.moves()) continue;
    SolidState state = body.state;
    body.previous_drift = state.drift;
    state.drift = {
        Box3d{{}, {}}.grown(kFarthest).clamp(state.drift.at + body.obstacle.velocity * seconds),
        Quatd::about(body.obstacle.spin * seconds) * state.drift.rotation};
    set_state(i, state);
  }
}

void Solids::take_back() {
  for (const std::size_t i : changed_) {
    SolidState state = slots_[i].body->state;
    state.drift = slots_[i].body->previous_drift;
    set_state(i, state);
  }
}

/// A solid that leaves through a seam is replaced by its image on the other side.
void Solids::wrap_into_box(Body& body) const {
  if (body.obstacle.velocity == Vec3d{}) return;
  const Vec3d shift = shift_into_box(set_.bounds, body.posed.extent(), body.obstacle.velocity);
  if (shift == Vec3d{}) return;
  body.state.drift.at += shift;
  if (body.state.move) body.state.move->from.at += shift;
  update_pose(body);
}

void Solids::settle() {
  settle([](const Box3d& /*box*/) {});
}

void Solids::settle(FunctionRef<void(const Box3d&)> has_changed) {
  std::for_each(removed_boxes_.begin(), removed_boxes_.end(), has_changed);
  removed_boxes_.clear();
  for (const std::size_t i : changed_) {
    Body& body = *slots_[i].body;
    has_changed(body.settled_images.around(set_.bounds, body.settled_box));
    wrap_into_box(body);
    const Box3d extent = body.posed.extent();
    body.settled = body.posed;
    body.settled_box = extent.grown(set_.skin({}));
    body.settled_images = Images(set_.bounds, extent, body.obstacle.velocity);
    has_changed(body.settled_images.around(set_.bounds, body.settled_box));
    if (std::exchange(body.state.teleports, false)) body.state.move.reset();
    body.changed = false;
    write_entries(i);
  }
  changed_.clear();
}

Solids::Unsettled Solids::save_unsettled() const {
  Unsettled saved{{}, removed_boxes_};
  saved.changed.reserve(changed_.size());
  for (const std::size_t i : changed_) saved.changed.emplace_back(i, *slots_[i].body);
  return saved;
}

void Solids::unsettle(const Unsettled& saved) {
  removed_boxes_ = saved.removed_boxes;
  for (const auto& [i, old] : saved.changed) {
    Body& body = *slots_[i].body;
    body.settled = old.settled;
    body.settled_box = old.settled_box;
    body.settled_images = old.settled_images;
    set_state(i, old.state);
  }
}

}  // namespace volery
