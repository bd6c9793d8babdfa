// The distance from boids to nearby solids.
#if defined(VOLERY_CLEARANCE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_CLEARANCE_INL
#undef VOLERY_CLEARANCE_INL
#else
#define VOLERY_CLEARANCE_INL
#endif

#include "rules/boids-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

template <int D>
struct Clearance {
  Floats distance;     ///< The distance to the solid's surface. Rounding may make it negative.
  Vectors<D> normal;   ///< From the surface toward the boid.
  Floats lower_bound;  ///< A lower bound on the true distance, up to the solid's `rounding`.

  VOLERY_INLINE static Clearance exactly(Floats distance, const Vectors<D>& normal) {
    return {distance, normal, distance};
  }
};

/// How precisely the distance to a mesh or terrain is computed.
enum class Detail : std::uint8_t {
  kSmooth,    ///< Interpolated from the lattice, unless that is too coarse for the reach.
  kOpenings,  ///< As `kSmooth`, but exact for a mesh of few triangles, whose lattice is coarse.
  /// For a filter that reads only `lower_bound`, which is exact where that is cheap. How tight it
  /// is may depend on the other lanes.
  kLowerBound,
  kExact
};

VOLERY_INLINE Mask is_within_faces(Floats highest) { return highest <= broadcast(1e-17F); }

/// Returns one face's contribution to the offset from a convex solid, given a boid's height above
/// that face and its greatest height above any. A boid that rounding has put inside takes the
/// normal of the nearest face.
VOLERY_INLINE Floats part_of_face(Floats above, Floats highest) {
  return select(is_within_faces(highest), masked(above == highest, broadcast(1.F)),
                masked(above > zero(), above));
}

template <int D>
VOLERY_INLINE Clearance<D> clearance_from_faces(const Vectors<D>& away, Floats highest) {
  const Floats size = length(away);
  return Clearance<D>::exactly(select(is_within_faces(highest), highest, size),
                               away * inverse(size));
}

template <int D>
VOLERY_INLINE Clearance<D> clearance_from_capsule(const Primitive& capsule, Vectors<D> offset) {
  VOLERY_IF (capsule.size[0] > 0) {
    const Vectors<D> axis = broadcast<D>(capsule.axes[0]);
    offset = offset - axis * clamp(dot(offset, axis), zero(), broadcast(capsule.size[0]));
  }
  const Floats from_core = length(offset);
  const Floats radius = broadcast(capsule.size[1]);
  auto found = Clearance<D>::exactly(from_core - radius, offset * inverse(from_core));
  // The normal flips in the middle of a tank, so it fades over the inner half.
  VOLERY_IF (capsule.tank) {
    const Floats inward = Max(broadcast(-2.F) * from_core / radius, broadcast(-1.F));
    found = Clearance<D>::exactly(Neg(found.distance), found.normal * inward);
  }
  return found;
}

template <int D>
VOLERY_INLINE Clearance<D> clearance_from_cylinder(const Primitive& cylinder,
                                                   const Vectors<D>& offset) {
  const Vectors<D> axis = broadcast<D>(cylinder.axes[0]);
  const Floats along = dot(offset, axis);
  const Vectors<D> outward = offset - axis * along;
  const Floats from_axis = length(outward);
  const Floats past_end = Abs(along) - broadcast(cylinder.size[0]);
  const Floats past_side = from_axis - broadcast(cylinder.size[1]);
  const Floats highest = Max(past_end, past_side);
  const Floats end = part_of_face(past_end, highest);
  const Vectors<D> away = axis * select(along < zero(), Neg(end), end) +
                          outward * (part_of_face(past_side, highest) * inverse(from_axis));
  return clearance_from_faces(away, highest);
}

template <int D>
VOLERY_INLINE Clearance<D> clearance_from_cuboid(const Primitive& cuboid,
                                                 const Vectors<D>& offset) {
  Vectors<D> local, above;
  Floats highest = broadcast(-kFarAway);
  for (int k = 0; k < D; ++k) {
    local[k] = dot(offset, broadcast<D>(cuboid.axes[k]));
    above[k] = Abs(local[k]) - broadcast(cuboid.size[k]);
    highest = Max(highest, above[k]);
  }
  Vectors<D> away = zeros<D>();
  for (int k = 0; k < D; ++k) {
    const Floats part = part_of_face(above[k], highest);
    away = away + broadcast<D>(cuboid.axes[k]) * select(local[k] < zero(), Neg(part), part);
  }
  return clearance_from_faces(away, highest);
}

/// Returns the clearance from one solid, which is valid only in `lanes`. A mesh or terrain beyond
/// `reach` may be reported at that distance.
template <int D>
VOLERY_INLINE Clearance<D> clearance_from(const SolidSet::Entry& entry, const Vectors<D>& point,
                                          Mask lanes, Floats reach, Detail detail) {
  const Primitive& solid = entry.primitive;
  const Vectors<D> offset = point - broadcast<D>(solid.at);
  auto found = Clearance<D>::exactly(zero(), zeros<D>());
  VOLERY_IF (solid.kind == Primitive::kPlane) {
    const Vectors<D> normal = broadcast<D>(solid.axes[0]);
    found = Clearance<D>::exactly(dot(offset, normal), normal);
  }
  VOLERY_IF (solid.kind == Primitive::kCapsule) found = clearance_from_capsule(solid, offset);
  VOLERY_IF (solid.kind == Primitive::kCylinder) found = clearance_from_cylinder(solid, offset);
  VOLERY_IF (solid.kind == Primitive::kCuboid) found = clearance_from_cuboid(solid, offset);
  if constexpr (!kRecorded)
    if (solid.kind == Primitive::kSurface)
      found = clearance_from_surface(entry, point, lanes, reach, detail);
  return found;
}

/// Calls `visit(entry, lanes)` for each solid that stops the species, in the model's order, with
/// the lanes that are within `reach` of its box. A back end's `for_each_solid_round` may leave out
/// solids that have none.
template <int D, class Visit>
VOLERY_INLINE void for_each_solid_near(const Packet<D>& packet, Mask among, Floats reach,
                                       const Visit& visit) {
  for_each_solid_round(packet, reach, [&](const SolidSet::Entry& entry) HWY_ATTR {
    VOLERY_IF (entry.species[packet.role_index()]) {
      Mask lanes = among;
      for (int k = 0; k < D; ++k)
        lanes = And(lanes, And(packet.position[k] + reach >= broadcast(entry.box.low[k]),
                               packet.position[k] - reach <= broadcast(entry.box.high[k])));
      VOLERY_IF (lanes) visit(entry, lanes);
    }
  });
}

/// Returns the lanes for which some solid may be both within `search_radius` of the boid and within
/// `reach` of `point`.
template <int D>
HWY_NOINLINE Mask within_reach_of_solids(const Packet<D>& packet, Mask among, Floats search_radius,
                                         const Vectors<D>& point, Floats reach) {
  Mask found = broadcast_flag(false);
  for_each_solid_near(
      packet, among, search_radius, [&](const SolidSet::Entry& entry, Mask lanes) HWY_ATTR {
        const Floats wide = reach + broadcast(entry.primitive.rounding);
        const Floats lower_bound =
            clearance_from(entry, point, lanes, wide, Detail::kLowerBound).lower_bound;
        found = Or(found, And(lanes, lower_bound < wide));
      });
  return found;
}

/// Returns the lanes whose center may hit a solid while it moves to `to`, or whose body may overlap
/// one there. The margins cover all rounding.
template <int D>
VOLERY_INLINE Mask may_touch_solids(const Packet<D>& packet, const Vectors<D>& to) {
  Floats extent = broadcast(packet.world.solids.scale);
  for (int k = 0; k < D; ++k) extent = Max(extent, Abs(packet.position[k]));
  const Floats travel = length(to - packet.position) * broadcast(1.0001F);
  const Floats body = broadcast(packet.species.body.radius * 1.0001);
  const Floats margin = extent * broadcast(1e-5F);
  const Floats from_start = travel + body + margin;
  Mask touching = And(packet.used, packet.clearance <= from_start);
  // Both the path and the body lie in one ball around the end, which is the tighter test.
  VOLERY_IF (touching) {
    touching = within_reach_of_solids(packet, touching, from_start, to, Max(travel, body) + margin);
  }
  return touching;
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
