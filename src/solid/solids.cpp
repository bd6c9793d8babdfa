#include "solid/solids.hpp"

#include <algorithm>
#include <atomic>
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
    : dt_(model.dt), removed_boxes_(before.removed_boxes_) {
  set_.bounds = model.bounds;
  set_.scale = largest(max_each(absolute(model.bounds.low), absolute(model.bounds.high)));
  set_.dodge_key = random_key(model.seed, Purpose::kDodge);
  bodies_.reserve(model.obstacles.size());
  revisions_.resize(model.obstacles.size());
  for (const Obstacle& obstacle : model.obstacles) {
    Surface surface = surface_for(obstacle, before);
    const std::optional<std::size_t> old = before.find(obstacle.name);
    Body& body = bodies_.emplace_back(
        edited_body(old ? &before.bodies_[*old] : nullptr, obstacle, std::move(surface), {}, step));
    if (old && before.dt_ != dt_) fix_duration(body.state.move, before.dt_, step);
    body.first_entry = entries_.size();
    body.entry_count = 0;
    body.sensed = false;
    // The periodic images depend on the world's box.
    body.changed = body.changed || set_.bounds != before.set_.bounds;
    if (body.changed) changed_.push_back(bodies_.size() - 1);
    update_body(bodies_.size() - 1);
  }
  for (const Body& old : before.bodies_)
    if (!find(old.obstacle.name))
      removed_boxes_.push_back(old.settled_images.around(before.set_.bounds, old.settled_box));
  build_index();
}

void Solids::copy_from(const Solids& other) {
  assert(!other.has_changes());
  bool has_same_layout = bodies_.size() == other.bodies_.size() &&
                         entries_.size() == other.entries_.size() &&
                         set_.bounds == other.set_.bounds;
  for (std::size_t i = 0; has_same_layout && i < bodies_.size(); ++i) {
    if (revisions_[i] == other.revisions_[i]) continue;
    const Body& body = other.bodies_[i];
    has_same_layout =
        body.first_entry == bodies_[i].first_entry && body.entry_count == bodies_[i].entry_count;
    bodies_[i] = body;
    revisions_[i] = other.revisions_[i];
    for (std::size_t k = body.first_entry;
         has_same_layout && k < body.first_entry + body.entry_count; ++k) {
      entries_[k] = other.entries_[k];
      index_.move(k, entries_[k].box);
    }
  }
  if (!has_same_layout) {
    *this = other;
    return;
  }
  set_ = other.set_;
  dt_ = other.dt_;
  sensed_ = other.sensed_;
  changed_.clear();
  removed_boxes_.clear();
  pending_surfaces_.clear();
}

void Solids::build_index() {
  std::vector<Box3f> boxes;
  boxes.reserve(entries_.size());
  for (const SolidSet::Entry& entry : entries_) boxes.push_back(entry.box);
  index_ = BoxIndex(std::move(boxes));
  indexed_ = true;
}

SolidSet Solids::set() const {
  SolidSet view = set_;
  view.entries = entries_;
  view.index = &index_;
  return view;
}

std::optional<std::size_t> Solids::find(std::string_view name) const {
  const auto at = std::lower_bound(
      bodies_.begin(), bodies_.end(), name,
      [](const Body& body, std::string_view other) { return body.obstacle.name < other; });
  if (at == bodies_.end() || at->obstacle.name != name) return std::nullopt;
  return at - bodies_.begin();
}

/// Tries the obstacle's previous surface first, so that a mere move doesn't lock the shared cache.
Solids::Surface Solids::surface_for(const Obstacle& obstacle, const Solids& before) const {
  if (!needs_baking(obstacle)) return nullptr;
  const int dimensions = set_.bounds.dimensions;
  if (const auto old = before.find(obstacle.name))
    if (const Surface& own = before.bodies_[*old].surface;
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
  if (!before || !body.posed.can_sweep_to(before->posed)) {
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

void Solids::reserve_entries(std::size_t obstacle, std::size_t count) {
  Body& body = bodies_[obstacle];
  if (count <= body.entry_count) return;
  const std::size_t added = count - body.entry_count;
  entries_.insert(entries_.begin() + static_cast<std::ptrdiff_t>(body.first_entry), added, {});
  body.entry_count = count;
  for (Body& later : std::span(bodies_).subspan(obstacle + 1)) later.first_entry += added;
  if (indexed_) std::generate(revisions_.begin(), revisions_.end(), new_revision);
  if (indexed_) build_index();
}

void Solids::write_entries(std::size_t obstacle) {
  Body& body = bodies_[obstacle];
  revisions_[obstacle] = new_revision();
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
  for (std::size_t i = 0; i < body.entry_count; ++i) {
    SolidSet::Entry& entry = entries_[body.first_entry + i];
    entry = i < needed
                ? entry_for(static_cast<int>(i % parts), images.shift(set_.bounds, i / parts))
                : SolidSet::Entry{};
    if (indexed_) index_.move(body.first_entry + i, entry.box);
  }
}

/// Updates the entries of a body that has changed, and lists it for `sense_motion` if it may be
/// moving.
void Solids::update_body(std::size_t obstacle) {
  Body& body = bodies_[obstacle];
  if (!body.sensed && (body.obstacle.moves() || body.state.move || body.motion.moving)) {
    body.sensed = true;
    sensed_.push_back(obstacle);
  }
  write_entries(obstacle);
}

void Solids::set_state(std::size_t obstacle, const SolidState& state) {
  Body& body = bodies_[obstacle];
  body.state = state;
  update_pose(body);
  if (!std::exchange(body.changed, true)) changed_.push_back(obstacle);
  update_body(obstacle);
}

PosedShape Solids::foresee(const Obstacle& obstacle, SolidEdit edit, std::uint64_t step) {
  const std::optional<std::size_t> old = find(obstacle.name);
  const Surface surface = surface_for(obstacle, *this);
  if (surface && !(old && bodies_[*old].surface == surface))
    pending_surfaces_[obstacle.name] = surface;
  return edited_body(old ? &bodies_[*old] : nullptr, obstacle, surface, edit, step).posed;
}

bool Solids::replace(const Obstacle& obstacle, SolidEdit edit, std::uint64_t step) {
  const std::optional<std::size_t> index = find(obstacle.name);
  if (!index) return false;
  Body& body = bodies_[*index];
  Body next = edited_body(&body, obstacle, surface_for(obstacle, *this), edit, step);
  if (next.surface != body.surface || next.posed.parts() != body.posed.parts()) return false;
  if (next.changed && !body.changed) changed_.push_back(*index);
  body = std::move(next);
  update_body(*index);
  return true;
}

void Solids::set_dt(double dt, std::uint64_t step) {
  if (dt == dt_) return;
  for (Body& body : bodies_) fix_duration(body.state.move, dt_, step);
  std::generate(revisions_.begin(), revisions_.end(), new_revision);
  dt_ = dt;
}

void Solids::sense_motion(const Model& model, std::uint64_t step) {
  std::erase_if(sensed_, [&](std::size_t i) {
    Body& body = bodies_[i];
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
    if (const Obstacle& obstacle = bodies_[i].obstacle; obstacle.moves())
      substeps =
          std::max(substeps, std::floor(length(obstacle.spin) * seconds / kMaxSubstepAngle) + 1);
  return static_cast<int>(std::min(substeps, kMaxSubsteps));
}

void Solids::drift(double seconds) {
  for (const std::size_t i : sensed_) {
    Body& body = bodies_[i];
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
    SolidState state = bodies_[i].state;
    state.drift = bodies_[i].previous_drift;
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
    Body& body = bodies_[i];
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
  for (const std::size_t i : changed_) saved.changed.emplace_back(i, bodies_[i]);
  return saved;
}

void Solids::unsettle(const Unsettled& saved) {
  removed_boxes_ = saved.removed_boxes;
  for (const auto& [i, old] : saved.changed) {
    Body& body = bodies_[i];
    body.settled = old.settled;
    body.settled_box = old.settled_box;
    body.settled_images = old.settled_images;
    set_state(i, old.state);
  }
}

}  // namespace volery
