// Moving solids push a point ahead of them. Time goes on only by as much as no surface can cover
// its gap to the point in, and the point moves only along lines that are free. So none passes it.
#include "solid/solid_set.hpp"

namespace volery {
namespace {

/// A surface keeps a point ahead of it by at least this part of its whole way, which bounds the
/// work.
constexpr double kLead = 1.0 / 128;

/// A point that lets time go on by less than this, three times running, is caught between two
/// things.
constexpr double kMinAdvance = kLead / 16;
constexpr int kMaxRounds = 2048;

struct Pressure {
  Vec3d push;
  double advance = 1;  ///< The time in which nothing can reach the point.
  const SolidSet::Entry* by = nullptr;
  bool starts_inside = false;
};

Pressure pressure_on(const SolidSet& set, Vec3d point, double body_radius) {
  Pressure pressure;
  const double skin = set.skin(point);
  set.for_each_in(Box3d{point, point}.grown(body_radius),
                  [&](const SolidSet::Entry& entry, const Solid& solid) {
                    if (!entry.shape_sweep) return;
                    if (entry.may_hold_boids && set.moment == 0 && solid.contains(point))
                      pressure.starts_inside = true;
                    const double pace = entry.pace_at(point);
                    const double lead = std::max(body_radius, pace * kLead + 8 * skin);
                    const Gap gap = solid.gap(point, pace * (1 - set.moment) + lead);
                    if (gap.distance < lead) pressure.push += gap.normal * (lead - gap.distance);
                    if (gap.distance - 2 * skin >= pace * pressure.advance || pace == 0) return;
                    pressure.advance = (gap.distance - 2 * skin) / pace;
                    pressure.by = &entry;
                  });
  return pressure;
}

}  // namespace

Carried carry(SolidSet set, Vec3f point, double body_radius) {
  Carried carried{point};
  set.moment = 0;
  for (int round = 0, stalls = 0;; ++round) {
    Pressure pressure = pressure_on(set, Vec3d(carried.position), body_radius);
    if (round == 0 && pressure.starts_inside) {
      carried.position = nearest_free_point(set, point).value_or(point);
      pressure = pressure_on(set, Vec3d(carried.position), body_radius);
    }
    // A surface that starts near a point may be leaving it.
    if (pressure.push != Vec3d{} && (round > 0 || pressure.advance < kLead / 2)) {
      carried.position =
          slide_toward(set, carried.position, Vec3f(Vec3d(carried.position) + pressure.push));
      if (set.moment < 1) pressure = pressure_on(set, Vec3d(carried.position), body_radius);
    }
    if (set.moment == 1) return carried;
    stalls = pressure.advance < kMinAdvance ? stalls + 1 : 0;
    if (stalls > 2 || round == kMaxRounds) {
      carried.squeezed_by = pressure.by;
      return carried;
    }
    set.moment = std::min(set.moment + std::max(pressure.advance, 0.0), 1.0);
  }
}

}  // namespace volery
