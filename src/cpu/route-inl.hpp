// Looks up the path to a goal in the goal's routes.
#if defined(VOLERY_ROUTE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_ROUTE_INL
#undef VOLERY_ROUTE_INL
#else
#define VOLERY_ROUTE_INL
#endif

#include "cpu/packet-inl.hpp"
#include "rules/goal-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Takes the advice of a route for some lanes, one at a time. `path.routed` may hold others.
template <int D, class Advise>
VOLERY_INLINE void take_advice(const Packet<D>& packet, LaneBits lanes, PathToGoal<D>& path,
                               const Advise& advise) {
  if (lanes == 0) return;
  const SolidSet solids = packet.world.solids.stopping(packet.role_index());
  const LaneArrays<D> positions(packet.position);
  LaneArrays<D> directions(path.direction);
  LaneFloats lengths{};
  store(path.length, lengths.data());
  LaneBits routed = bits_of(path.routed);
  for_each_lane(lanes, [&](std::uint32_t i) {
    const RouteView::Advice advice = advise(Vec3d(positions.get(i)), solids);
    if (advice.kind >= RouteView::Advice::kStraight) routed |= 1U << i;
    if (advice.direction == Vec3f{}) return;
    directions.set(i, advice.direction);
    lengths[i] = std::max(lengths[i], advice.length);
  });
  path = {directions.vectors(), load(lengths.data()), lanes_of(routed)};
}

/// Replaces the straight path with the route's, for the lanes that have a route and no line of
/// sight to the goal.
template <int D>
VOLERY_INLINE void follow_air_route(const Packet<D>& packet, const GoalView& goal, Mask lanes,
                                    PathToGoal<D>& path) {
  const RouteView& route = goal.route;
  const RouteGrid& grid = route.grid;
  Ints cell = Zero(kInts);
  Vectors<D> off_center;
  for (int k = D - 1; k >= 0; --k) {
    const Floats steps =
        (packet.position[k] - broadcast(grid.bounds.low[k])) * broadcast(1 / grid.sides[k]);
    const Floats whole =
        clamp(Floor(steps), zero(), broadcast(static_cast<float>(grid.counts[k] - 1)));
    cell = cell * Set(kInts, grid.counts[k]) + ConvertTo(kInts, whole);
    off_center[k] = (steps - whole - broadcast(0.5F)) * broadcast(grid.sides[k]);
  }
  const Ints word = BitCast(kInts, GatherIndex(kWords, route.signposts, cell));
  const auto field = [&](int shift, int bits) HWY_ATTR {
    return ConvertTo(kFloats, ShiftRightSame(ShiftLeftSame(word, 32 - shift - bits), 32 - bits));
  };
  const Floats room = field(Signpost::kRoomShift, Signpost::kRoomBits);
  const Floats sight =
      broadcast(route.radius) + (room - broadcast(1.F)) * broadcast(route.room_unit());
  const Mask sees_center = And(room > zero(), dot(off_center, off_center) <= sight * sight);
  const Mask detours = And(sees_center, field(Signpost::kDetourShift, 1) < zero());
  path.routed = And(sees_center, field(Signpost::kReachedShift, 1) < zero());
  if (any(detours)) {
    Vectors<D> direction;
    for (int k = 0; k < D; ++k)
      direction[k] = field(Signpost::kDirectionBits * k, Signpost::kDirectionBits);
    path.direction = select(detours, unit(direction), path.direction);
    if (goal.arrive > 0)
      path.length =
          select(detours, Max(GatherIndex(kFloats, route.lengths, cell), path.length), path.length);
  }

  take_advice(packet, bits_of(AndNot(sees_center, lanes)), path,
              [&](Vec3d point, const SolidSet& solids) { return route.advice_at(point, solids); });
}

template <int D>
VOLERY_INLINE void follow_ground_route(const Packet<D>& packet, const NavField& field, Vec3d goal,
                                       Mask lanes, PathToGoal<D>& path) {
  ConstAxes positions{};
  for (int k = 0; k < D; ++k) positions[k] = packet.species.positions[k] + packet.first;
  NavField::Aims aims;
  const LaneBits open = field.aim_in_the_open(positions, bits_of(lanes), goal, aims);
  Vectors<D> offset = zeros<D>();
  offset[0] = load(aims.x.data());
  offset[D - 1] = load(aims.z.data());
  const Floats distance = length(offset);
  path.routed = lanes_of(open);
  path.direction = select(path.routed, offset * inverse(distance), path.direction);
  path.length =
      select(path.routed, Max(load(aims.rest.data()) + distance, path.length), path.length);
  take_advice(packet, bits_of(lanes) & ~open, path, [&](Vec3d point, const SolidSet& solids) {
    return field.advice_at(point, goal, solids);
  });
}

template <int D>
HWY_NOINLINE void follow_route(const Packet<D>& packet, const GoalView& goal, Mask lanes,
                               PathToGoal<D>& path) {
  for (const GroundRoute& route : goal.ground_routes)
    if (route.roles()[packet.role_index()])
      return follow_ground_route(packet, route.field(), Vec3d(goal.position), lanes, path);
  if constexpr (D == 3)
    if (goal.route.signposts) follow_air_route(packet, goal, lanes, path);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
