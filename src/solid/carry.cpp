// Moving solids push a point ahead of them, by conservative advancement: time only advances by as
// much as no surface needs to reach the point, and the point only moves along free lines. So no
// surface can tunnel through it.
#include "solid/solid_set.hpp"

namespace volery {
namespace {

/// A surface keeps the point ahead of it by at least this fraction of its whole sweep, which bounds
/// the number of iterations.
constexpr double kLead = 1.0 / 128;

/// If time advances by less than this three times in a row, the point is being crushed between two
/// surfaces.
constexpr double kMinAdvance = kLead / 16;
constexpr int kMaxRounds = 2048;

struct Pushback {
  Vec3d push;
  double advance = 1;  ///< The fraction of the sweep in which nothing can reach the point.
  const SolidSet::Entry* limiting_entry = nullptr;
  bool starts_inside = false;
};

Pushback pushback_at(const SolidSet& set, Vec3d point, double body_radius) {
  Pushback pushback;
  const double skin = set.skin(point);
  set.for_each_in(Box3d{point, point}.grown(body_radius),
                  [&](const SolidSet::Entry& entry, const Solid& solid) {
                    if (!entry.shape_sweep) return;
                    if (entry.may_hold_boids && set.moment == 0 && solid.contains(point))
                      pushback.starts_inside = true;
                    const double speed = entry.pace_at(point);
                    const double lead = std::max(body_radius, speed * kLead + 8 * skin);
                    const Gap gap = solid.gap(point, speed * (1 - set.moment) + lead);
                    if (gap.distance < lead) pushback.push += gap.normal * (lead - gap.distance);
                    if (gap.distance - 2 * skin >= speed * pushback.advance || speed == 0) return;
                    pushback.advance = (gap.distance - 2 * skin) / speed;
                    pushback.limiting_entry = &entry;
                  });
  return pushback;
}

}  // namespace

Carried carry(SolidSet set, Vec3f point, double body_radius) {
  Carried carried{point};
  set.moment = 0;
  for (int round = 0, stalls = 0;; ++round) {
    Pushback pushback = pushback_at(set, Vec3d(carried.position), body_radius);
    if (round == 0 && pushback.starts_inside) {
      carried.position = nearest_free_point(set, point).value_or(point);
      pushback = pushback_at(set, Vec3d(carried.position), body_radius);
    }
    // A surface that starts near the point may be moving away, so the first iteration pushes only
    // if time could otherwise hardly advance.
    if (pushback.push != Vec3d{} && (round > 0 || pushback.advance < kLead / 2)) {
      carried.position =
          slide_toward(set, carried.position, Vec3f(Vec3d(carried.position) + pushback.push));
      if (set.moment < 1) pushback = pushback_at(set, Vec3d(carried.position), body_radius);
    }
    if (set.moment == 1) return carried;
    stalls = pushback.advance < kMinAdvance ? stalls + 1 : 0;
    if (stalls > 2 || round == kMaxRounds) {
      carried.squeezed_by = pushback.limiting_entry;
      return carried;
    }
    set.moment = std::min(set.moment + std::max(pushback.advance, 0.0), 1.0);
  }
}

}  // namespace volery
