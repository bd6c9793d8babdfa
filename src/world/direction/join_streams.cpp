#include <algorithm>

#include "world/direction/casting.hpp"

namespace volery {
namespace {

bool carries(const Goal& goal, const Role& role) {
  return goal.stream && goal.weight > 0 && goal.species[role.index];
}

/// Puts a boid at the nearest place of the nearest stream. Where two branches are about as near, it
/// takes the one that runs its own way.
void join_nearest(const Model& model, const Role& role, Flock& flock, std::uint32_t slot) {
  const Vec3d position(flock.get(kPosition, slot)),
      heading = unit(Vec3d(flock.get(kVelocity, slot)));
  double best = kInfinity;
  std::uint32_t tag = 0;
  float place = 0;
  for (const Goal& goal : model.goals) {
    if (!carries(goal, role)) continue;
    const SplineView spline = goal.stream->spline.view();
    const double width = goal.stream->width, per_length = spline.segments / double{spline.length};
    for (std::uint32_t i = 0; i <= spline.segments; ++i) {
      const Vec3d offset =
          model.bounds.nearest_image(Vec3d(spline.get(i, SplineView::kPosition)) - position);
      const double distance = length(offset);
      const double cost =
          distance + width / 2 * (1 - dot(heading, Vec3d(spline.get(i, SplineView::kTangent))));
      if (cost < best) {
        best = cost;
        tag = goal.stream->tag;
        place = static_cast<float>(i) / static_cast<float>(spline.segments);
      }
      // The samples that are skipped can't be much nearer. The steering refines the place.
      const double skipped =
          (std::max(distance - best, 0.0) + width / 2 + distance / 8) * per_length;
      i += static_cast<std::uint32_t>(std::min<double>(skipped, spline.segments / 8.0));
    }
  }
  flock.words(kStream)[slot] = tag;
  flock.array(kStreamPlace)[slot] = place;
}

void join_species(WorldState& world, const Species& species) {
  const Model& model = world.model;
  const auto is_right = [&](std::uint32_t state, std::uint32_t tag) {
    bool has_stream = false;
    for (const Goal& goal : model.goals) {
      if (!carries(goal, species.role(state))) continue;
      if (goal.stream->tag == tag) return true;
      has_stream = true;
    }
    return !has_stream && tag == 0;
  };
  bool is_carried = false;
  for (std::uint32_t state = 0; state < species.roles().size(); ++state)
    is_carried = is_carried || !is_right(state, 0);
  if (is_carried != world.boids.layout()[species.index].keeps(kStream))
    for (const Column column : {kStream, kStreamPlace})
      world.boids.write_in_place()[species.index].keep_if(is_carried, column);
  if (!is_carried) return;

  // A GPU changes no tags, so the host's are current, in whatever order.
  const auto find_stale = [&](const Flock& flock) {
    std::vector<std::uint32_t> stale;
    const std::uint32_t *tags = flock.words(kStream), *states = flock.words(kState);
    std::uint32_t known_state = UINT32_MAX, known_tag = 0;
    for (std::uint32_t slot = 0; slot < flock.size(); ++slot) {
      const std::uint32_t state = states ? states[slot] : 0;
      if (state == known_state && tags[slot] == known_tag) continue;
      if (is_right(state, tags[slot])) {
        known_state = state;
        known_tag = tags[slot];
      } else {
        stale.push_back(slot);
      }
    }
    return stale;
  };
  if (find_stale(world.boids.layout()[species.index]).empty()) return;
  Flock& flock = world.boids.write_in_place()[species.index];
  const std::vector<std::uint32_t> stale = find_stale(flock);
  world.runner.for_ranges(static_cast<std::uint32_t>(stale.size()), 1024, [&](Range part) {
    for (const std::uint32_t slot : std::span(stale).subspan(part.begin, part.size()))
      join_nearest(model, species.role(flock.word(kState, slot)), flock, slot);
  });
}

}  // namespace

void join_streams(WorldState& world) {
  const std::vector<Goal>& goals = world.model.goals;
  const bool has_streams = std::any_of(goals.begin(), goals.end(),
                                       [](const Goal& goal) { return goal.stream != nullptr; });
  for (const Species& species : world.model.species)
    if (has_streams || world.boids.layout()[species.index].keeps(kStream))
      join_species(world, species);
}

}  // namespace volery
