#include "draw/studio.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"

namespace volery::draw {
namespace {

constexpr double kStepBudget = 0.03;    // seconds of one frame that may go to steps
constexpr double kLongestFrame = 0.25;  // seconds; a longer wait isn't made up for
constexpr double kMaxSteps = 10'000;

vec3 mean_of(const std::vector<DrawnBoid>& boids, Vector DrawnBoid::*field) {
  Vec3d sum;
  for (const DrawnBoid& boid : boids) sum += Vec3d(Vec3f(boid.*field));
  return to_glm(sum / static_cast<double>(std::max<std::size_t>(boids.size(), 1)));
}

std::uint32_t most_numerous(const Scene& scene) {
  std::vector<std::int64_t> counts;
  for (const std::string& name : scene.names("species"))
    counts.push_back(scene.get(count_path(name)).whole());
  return static_cast<std::uint32_t>(std::max_element(counts.begin(), counts.end()) -
                                    counts.begin());
}

}  // namespace

void Plot::add(double value) {
  if (values.size() == kLength) values.erase(values.begin());
  values.push_back(static_cast<float>(value));
}

Studio::Studio(World world)
    : world_(std::move(world)),
      history_(world_.scene()),
      fitted_count_(total_count(world_.scene())),
      cache_(world_),
      look_(world_.scene()) {
  camera.set_viewpoint(look_.viewpoint);
  species = most_numerous(world_.scene());
  scene_changed();
}

void Studio::replace(World world, bool keep_view) {
  keep_view = keep_view && world.dimensions() == world_.dimensions();
  history_.reset(world.scene());
  lowering_ = {};
  fitted_count_ = total_count(world.scene());
  restart(std::move(world));
  if (keep_view) return;
  reset_camera();
  species = most_numerous(world_.scene());
}

void Studio::restart(World world) {
  world_ = std::move(world);
  trails_ = {};
  polarization_ = step_milliseconds_ = {};
  step_seconds_ = 0;
  read_step_.reset();
  newborn_from_ = newborn_end_ = unseen_id_ = 0;
  selected.reset();
  scene_changed();
}

void Studio::restore(std::span<const std::byte> checkpoint, double interpolation) {
  world_.restore(checkpoint);
  restored_interpolation_ = static_cast<float>(std::clamp(interpolation, 0.0, 1.0));
  follow_cues();
  read_scene();
  ++revision_;
}

void Studio::read_scene() {
  const Viewpoint before = look_.viewpoint;
  cache_ = SceneCache(world_);
  look_ = Look(world_.scene());
  scene_time_ = world_.time();
  camera.set_bounds(cache_.bounds);
  if (look_.viewpoint != before) reset_camera();
  if (species >= look_.species.size()) species = 0;
}

/// A cue edits the world's scene, and not the document.
void Studio::follow_cues() {
  const double now = world_.time(), before = scene_time_;
  if (now == before) return;
  bool has_changed = false, has_cut = false;
  for (const SceneCache::Cue& cue : cache_.cues) {
    // Depending on the stepping, a cue shows up to a step late.
    if (cue.time > now + cache_.dt || cue.time + cue.over < before - 2 * cache_.dt) continue;
    has_changed = true;
    has_cut = has_cut || (cue.over == 0 && cue.moves_camera);
  }
  const Viewpoint from = look_.viewpoint;
  if (has_changed) read_scene();
  scene_time_ = now;
  eased_seconds_ = now - before;
  if (std::exchange(eased_from_, std::nullopt) && look_.viewpoint == from) reset_camera();
  if (!has_cut && look_.viewpoint != from) eased_from_ = from;
}

void Studio::scene_changed() {
  eased_from_.reset();
  read_scene();
  ++revision_;
  untimed_steps_ = stepping == "immediate" ? 0 : 2;  // The step under way lacks the edit.
  look_again();
}

Scene Studio::scene_as_shown() const {
  Scene scene = document();
  const Viewpoint& view = camera.viewpoint();
  if (view == look_.viewpoint || eased_from_) return scene;
  scene.set("world.camera.at", value_of(view.at, world_.dimensions()));
  scene.set("world.camera.zoom", rounded(view.zoom));
  if (camera.flat()) return scene;
  scene.set("world.camera.yaw", rounded(view.yaw));
  scene.set("world.camera.pitch", rounded(view.pitch));
  return scene;
}

void Studio::advance(double seconds) {
  world_.set_stepping(paused ? "immediate" : stepping);
  if (paused || seconds <= 0) return;
  const double wanted = std::min(seconds, kLongestFrame) * time_scale;
  const double affordable =
      step_seconds_ > 0 && untimed_steps_ == 0 ? kStepBudget / step_seconds_ : 1;
  const double before = world_.interpolation();
  world_.profile();
  const int steps =
      world_.advance(wanted, static_cast<int>(std::clamp(affordable, 1.0, kMaxSteps)));
  const double passed =
      std::clamp((steps + world_.interpolation() - before) * cache_.dt, 0.0, wanted);
  pace_ += (passed / (seconds * time_scale) - pace_) * std::min(2 * seconds, 1.0);
  if (steps > 0) measure(steps);
}

void Studio::step() {
  world_.set_stepping("immediate");
  world_.profile();
  world_.step();
  measure(1);
}

void Studio::pass(double seconds) {
  const double interval = std::max(look_.longest_trail() / Trails::kSamples, cache_.dt);
  const double marked = std::min(seconds, static_cast<double>(look_.longest_trail()));
  const auto take = [&](double part) { world_.advance(part, std::numeric_limits<int>::max()); };
  const auto marks = static_cast<int>(marked / interval);
  take(std::max(seconds - marks * interval, 0.0));
  for (int i = 0; i < marks; ++i) {
    look_again();
    take(interval);
  }
}

void Studio::select(std::optional<Id> id) {
  if (id) species = world_.boid(*id).species;
  selected = id;
}

bool Studio::selection_is_out_of_view() const {
  const std::optional<std::size_t> place = selected ? find(*selected) : std::nullopt;
  return place && !camera.shows(position_of(boids_[*place]));
}

void Studio::reset_camera() {
  following = false;
  aside_ = {};
  camera.take_panning();
  camera.set_viewpoint(look_.viewpoint);
}

void Studio::measure(int steps) {
  const Profile profile = world_.profile();
  step_seconds_ = 0;
  for (const auto& [name, phase] : kProfilePhases) step_seconds_ += profile.*phase / steps;
  untimed_steps_ = std::max(untimed_steps_ - steps, 0);
  step_milliseconds_.add(1000 * step_seconds_);
  polarization_.add(world_.polarization().value_or(0));
}

/// Id order keeps overlapping boids from changing places in the picture. A flock that is too large
/// for the cache is drawn as points, and is read much faster without it.
bool Studio::needs_id_order() const {
  constexpr std::size_t kHugeFlock = 200'000;
  return world_.count() < kHugeFlock || selected || look_.longest_trail() > 0;
}

void Studio::read_boids() {
  in_id_order_ = needs_id_order();
  read_drawn_boids(world_, in_id_order_, boids_, look_.has_models() ? &clips_ : nullptr);
  const std::uint64_t unseen_before = unseen_id_;
  for (const DrawnBoid& boid : boids_)
    unseen_id_ = std::max(unseen_id_, std::uint64_t{boid.id} + 1);
  if (read_step_ && read_step_ != world_.steps()) {
    newborn_from_ = unseen_before;
    newborn_end_ = unseen_id_;
  }
  read_step_ = world_.steps();
  read_revision_ = revision_;
  ++reads_;
  trails_.record(world_.time(), cache_.dt, look_, cache_.bounds, boids_);
  if (!look_.follows_flock) return;
  center_ = mean_of(boids_, &DrawnBoid::position);
  center_travel_ = mean_of(boids_, &DrawnBoid::travel);
}

void Studio::look_again() {
  follow_cues();
  if (read_step_ != world_.steps() || read_revision_ != revision_ ||
      (!in_id_order_ && needs_id_order()))
    read_boids();
  interpolation_ = restored_interpolation_.value_or(static_cast<float>(world_.interpolation()));
  const std::optional<std::size_t> place = selected ? find(*selected) : std::nullopt;
  if (!place) {
    selected.reset();
    following = false;
  }
  const vec3 panned = camera.take_panning();
  following = following && panned == vec3(0);
  aside_ += panned;
  Viewpoint view = camera.viewpoint();
  if (eased_from_) {
    const auto lag = static_cast<float>((1 - interpolation_) * cache_.dt / eased_seconds_);
    const Viewpoint& to = look_.viewpoint;
    view = {mix(to.at, eased_from_->at, lag), glm::mix(to.zoom, eased_from_->zoom, lag),
            glm::mix(to.yaw, eased_from_->yaw, lag), glm::mix(to.pitch, eased_from_->pitch, lag)};
  }
  if (look_.follows_flock && !boids_.empty())
    view.at = center_ - center_travel_ * (1 - interpolation_) + aside_;
  if (following) view.at = position_of(boids_[*place]);
  camera.set_viewpoint(view);
}

std::optional<std::size_t> Studio::find(Id id) const {
  const auto found = std::partition_point(boids_.begin(), boids_.end(),
                                          [&](const DrawnBoid& boid) { return boid.id < id; });
  if (found == boids_.end() || found->id != id) return {};
  return found - boids_.begin();
}

double rounded(double number, int digits) {
  return std::strtod(fmt::format("{:.{}g}", number, digits).c_str(), nullptr);
}

Value value_of(vec3 point, int dimensions) {
  Value::List numbers;
  for (int k = 0; k < dimensions; ++k) numbers.emplace_back(rounded(point[k]));
  return numbers;
}

}  // namespace volery::draw
