#include "world/direction/formations.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/limits.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "scene/by_name.hpp"

namespace volery {
namespace {

constexpr std::uint32_t kMaxTrackSegments = 1024;

/// The track is recorded this many times as finely as it is resampled.
constexpr double kLegsPerSegment = 4;

/// Values that are only rounding become 0, since their products could be subnormal.
Vec3f without_rounding(Vec3d vector) {
  for (double& x : vector.at)
    if (std::abs(x) < 1e-9 * largest(absolute(vector))) x = 0;
  return Vec3f(vector);
}

}  // namespace

Formations::Formations(const Model& model, std::vector<FormationState> states) {
  const auto is_near = [](const Vec3d& point) { return length(point) <= 4 * double{kFarthest}; };
  for (std::size_t i = 0; i < states.size(); ++i) {
    const auto& [spun, head, legs] = states[i];
    if (!(std::abs(dot(spun.sine, spun.sine) + spun.cosine * spun.cosine - 1) < 1e-6) ||
        !is_near(head) || !std::all_of(legs.begin(), legs.end(), is_near))
      fail("the motion of formations.{} is impossible", model.formations[i].name);
    entries_[model.formations[i].name].state = std::move(states[i]);
  }
}

FormationState Formations::state(const Formation& formation) const {
  const auto found = entries_.find(formation.name);
  return found == entries_.end() ? FormationState{} : found->second.state;
}

void Formations::prune(const Model& model) {
  std::erase_if(entries_,
                [&](const auto& entry) { return !find_named(model.formations, entry.first); });
}

void Formations::shift(Vec3d by) {
  for (auto& [name, entry] : entries_)
    if (!entry.state.legs.empty()) entry.state.head += by;
}

void Formations::spin(const Model& model) {
  for (const Formation& formation : model.formations) {
    if (formation.spin == Vec3d{}) continue;
    Quatd& spun = entries_[formation.name].state.spun;
    spun = Quatd::about(formation.spin * model.dt) * spun;
  }
}

void Formations::follow(const Formation& formation, const Bounds& bounds,
                        const std::optional<Leader>& leader, std::uint32_t followers) {
  auto& [state, track, polyline, leader_speed] = entries_[formation.name];
  std::vector<Vec3d>& legs = state.legs;
  if (!leader) {
    legs.clear();
    return;
  }
  const std::uint32_t ranks = 2 + (formation.spacing_side > 0 ? followers / 2 : followers);
  const std::uint32_t segments = std::min(ranks, kMaxTrackSegments);
  const double needed = std::min<double>(ranks * formation.spacing_back, kFarthest);
  const double shortest_leg = needed / segments / kLegsPerSegment;
  if (legs.empty()) {
    state.head = leader->position;
    legs.push_back((length(leader->velocity) > 0 ? unit(leader->velocity) : Vec3d{1, 0, 0}) *
                   shortest_leg);
  }
  Vec3d newest = bounds.nearest_image(leader->position - state.head);
  if (length(newest) >= shortest_leg) {
    legs.push_back(std::exchange(newest, {}));
    state.head = leader->position;
  }

  // Where the track is too short, its oldest leg is extended.
  polyline.assign({leader->position, leader->position - newest});
  double left = needed - length(newest);
  auto leg = legs.end();
  while (leg != legs.begin() && left > 0) {
    --leg;
    const double taken = leg == legs.begin() ? left : std::min(left, length(*leg));
    polyline.push_back(polyline.back() - unit(*leg) * taken);
    left -= taken;
  }
  legs.erase(legs.begin(), leg);
  track.assign(polyline, false, segments);
  leader_speed = std::min(length(leader->velocity), kLargestValue);
}

FormationView Formations::view(const Model& model, const Formation& formation) const {
  FormationView view;
  view.tag = formation.tag;
  view.formation = static_cast<std::uint32_t>(&formation - model.formations.data());
  view.weight = static_cast<float>(formation.weight);
  view.rate = static_cast<float>(formation.rate);
  view.circle = static_cast<float>(formation.circle);
  view.period = static_cast<float>(std::min(formation.period(), kLargestValue));
  view.orbit_key = random_key(model.seed, Purpose::kOrbit);
  const auto found = entries_.find(formation.name);
  const Entry* entry = found == entries_.end() ? nullptr : &found->second;
  if (formation.spots) {
    const Rotation rotation((entry ? entry->state.spun : Quatd{}) *
                            Quatd::of_angles(formation.rotation));
    view.at = Vec3f(formation.at);
    for (int k = 0; k < 3; ++k)
      view.axes[k] = without_rounding(rotation.axis(k) * formation.scale[k]);
    view.spin = Vec3f(formation.spin * (std::numbers::pi / 180));
  } else if (entry) {
    view.track = entry->track.view();
    view.leader_speed = static_cast<float>(entry->leader_speed);
    view.spacing_back = static_cast<float>(formation.spacing_back);
    view.spacing_side = static_cast<float>(formation.spacing_side);
  }
  return view;
}

Vec3f local_spot(const Formation& formation, std::uint32_t index) {
  if (formation.spots) return formation.spots->spot(index);
  if (formation.spacing_side == 0) return {static_cast<float>(index + 1), 0, 0};
  const std::uint32_t pairs_ahead = index / 2;
  const auto rank = static_cast<float>(pairs_ahead + 1);
  return {rank, index % 2 == 0 ? rank : -rank, 0};
}

Vec3f world_spot(const FormationView& formation, Vec3f spot, int dimensions) {
  const SplineView& track = formation.track;
  if (!track.samples)
    return formation.at + formation.axes[0] * spot[0] + formation.axes[1] * spot[1] +
           formation.axes[2] * spot[2];
  const double place = std::min<double>(spot[0] * formation.spacing_back / track.length, 1);
  const auto sample = static_cast<std::size_t>(std::floor(place * track.segments + 0.5));
  const Vec3f tangent = track.get(sample, SplineView::kTangent);
  Vec3f side{tangent[dimensions - 1], 0, 0};
  side[dimensions - 1] = -tangent[0];
  return track.get(sample, SplineView::kPosition) + side * (spot[1] * formation.spacing_side);
}

}  // namespace volery
