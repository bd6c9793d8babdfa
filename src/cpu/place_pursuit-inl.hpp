// Fleeing or chasing a goal, or the nearest point of an obstacle.
#if defined(VOLERY_PLACE_PURSUIT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_PLACE_PURSUIT_INL
#undef VOLERY_PLACE_PURSUIT_INL
#else
#define VOLERY_PLACE_PURSUIT_INL
#endif

#include "cpu/solids-inl.hpp"
#include "rules/avoid-inl.hpp"
#include "rules/chase-inl.hpp"
#include "rules/goal-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

template <int D>
struct Quarry {
  Vectors<D> offset, velocity;
  Floats distance;
};

template <int D>
VOLERY_INLINE Quarry<D> nearest_point_of(const Packet<D>& packet, std::size_t obstacle,
                                         Floats reach) {
  Quarry<D> nearest{zeros<D>(), zeros<D>(), reach};
  if (packet.world.solids.empty()) return nearest;
  packet.world.bounds.for_each_shift([&](Vec3d shift) HWY_ATTR {
    Packet<D> image = packet;
    image.position = packet.position + broadcast<D>(shift);
    image.box = {packet.box.low + Vec3f(shift), packet.box.high + Vec3f(shift)};
    for_each_solid_round(
        image, reach * broadcast(1.001F), [&](const SolidSet::Entry& entry) HWY_ATTR {
          if (entry.obstacle != obstacle) return;
          const Clearance<D> gap =
              clearance_from(entry, image.position, packet.used, reach, Detail::kExact);
          const Mask nearer = And(packet.used, gap.distance < nearest.distance);
          // A boid that touches the surface, or is inside one that doesn't stop it, keeps a
          // direction.
          const Vectors<D> offset = gap.normal * Neg(Max(gap.distance, broadcast(1e-9F)));
          nearest = {
              select(nearer, offset, nearest.offset),
              select(nearer, velocity_of(entry.motion, image.position + offset), nearest.velocity),
              select(nearer, gap.distance, nearest.distance)};
        });
  });
  return nearest;
}

template <int D>
HWY_NOINLINE Vectors<D> pursue_place(const Packet<D>& packet, const PlacePursuitView& pursuit) {
  if (pursuit.weight == 0) return zeros<D>();
  const Floats reach = broadcast(pursuit.radius);
  Quarry<D> quarry;
  if (pursuit.subject.kind == Subject::kGoal) {
    const GoalView& goal = packet.world.goals[pursuit.subject.index];
    const Vectors<D> offset = offset_to(packet, goal);
    quarry = {offset, broadcast<D>(goal.velocity), length(offset)};
  } else {
    quarry = nearest_point_of(packet, pursuit.subject.index, reach);
  }
  Vectors<D> aim = intercept(packet, quarry.offset, quarry.velocity, pursuit.lead);
  if (D == 3 && packet.species.gait == Gait::kWalk) aim[1] = zero();
  return masked(quarry.distance < reach,
                unit(aim) * broadcast(pursuit.chases ? pursuit.weight : -pursuit.weight));
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
