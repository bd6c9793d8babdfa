// A stream carries boids along a curve. docs/internals/equations.md states the equations.
#if defined(VOLERY_STREAM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_STREAM_INL
#undef VOLERY_STREAM_INL
#else
#define VOLERY_STREAM_INL
#endif

#include "rules/goal-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// The sample of a spline that is nearest to a fraction of its length.
template <int D>
struct SplineSample {
  Vectors<D> position, tangent, curvature;
  Floats place;  ///< The fraction at which it really lies.

  VOLERY_INLINE SplineSample(const SplineView& spline, Floats wanted) {
    const Floats segments = broadcast(static_cast<float>(spline.segments));
    const Floats sample = Floor(clamp(wanted, zero(), broadcast(1.F)) * segments + broadcast(0.5F));
    const Ints first = ConvertTo(kInts, sample * broadcast(float{SplineView::kFloatsPerSample}));
    for (int k = 0; k < D; ++k) {
      position[k] = GatherIndex(kFloats, spline.samples + SplineView::kPosition + k, first);
      tangent[k] = GatherIndex(kFloats, spline.samples + SplineView::kTangent + k, first);
      curvature[k] = GatherIndex(kFloats, spline.samples + SplineView::kCurvature + k, first);
    }
    place = sample / segments;
  }

  /// The offset to the point of the curve that lies a short distance farther on.
  VOLERY_INLINE Vectors<D> offset_after(Floats distance) const {
    return (tangent + curvature * (distance * broadcast(0.5F))) * distance;
  }
};

/// Limits a rate, in 1/s, to what one step can follow without overshooting.
VOLERY_INLINE Floats stable_rate(float rate, double dt) {
  return broadcast(std::min<double>(rate, 0.5 / dt));
}

/// Drops the vertical part of what a walker is asked to do.
template <int D>
VOLERY_INLINE Vectors<D> within_reach(const Packet<D>& packet, Vectors<D> vector) {
  if (D == 3 && packet.species.gait == Gait::kWalk) vector[1] = zero();
  return vector;
}

/// Returns the acceleration of `lanes`, and advances their places to where the next step will find
/// them.
template <int D>
HWY_NOINLINE Vectors<D> follow_stream(const Packet<D>& packet, const StreamView& stream, Mask lanes,
                                      const Vectors<D>& cohesion, Floats& place) {
  const SplineView& spline = stream.spline;
  const SplineSample<D> sample(spline, place);
  const Floats one = broadcast(1.F);
  const Vectors<D> offset =
      within_reach(packet, nearest_image(packet.world.bounds, packet.position - sample.position));
  // This is one step of Newton's method toward the nearest point, so a boid stays on its own branch
  // where the curve crosses itself.
  const Floats ahead = dot(offset, sample.tangent) / Max(one - dot(offset, sample.curvature), one);
  const Floats gap = broadcast(spline.length / static_cast<float>(spline.segments));
  const Floats nearby = clamp(ahead, Neg(gap), gap);
  const Vectors<D> tangent = unit(sample.tangent + sample.curvature * nearby);
  const Vectors<D> inward = within_reach(packet, sample.offset_after(nearby) - offset);

  const Floats rate = stable_rate(stream.rate, packet.world.dt);
  const Floats distance = length(inward);
  const Floats excess = Max(distance - broadcast(stream.core_radius), zero());
  const Vectors<D> velocity = packet.velocity + broadcast<D>(packet.world.wind);
  const Vectors<D> desired =
      tangent * broadcast(stream.speed) + inward * (rate * (excess * inverse(distance)));
  const Floats fastest = broadcast(kLargestValue);
  const Floats pace = clamp(dot(velocity, tangent), Neg(fastest), fastest);
  // Cohesion along the curve would break the stream into clumps.
  const Vectors<D> acceleration = (desired - velocity) * rate + sample.curvature * (pace * pace) -
                                  tangent * dot(clamp_each(cohesion, kMaxMagnitude), tangent);

  const Floats longest = broadcast(spline.length / 8);
  const Floats travel = clamp(ahead + pace * broadcast(packet.world.dt), Neg(longest), longest);
  const Floats next = sample.place + travel / broadcast(spline.length);
  const Floats on_open_path = select(next < one, Max(next, zero()), broadcast(kPastStream));
  place =
      select(lanes, select(broadcast_flag(spline.closed), next - Floor(next), on_open_path), place);
  return masked(lanes, cap(clamp_each(within_reach(packet, acceleration), kMaxMagnitude),
                           broadcast(stream.weight)));
}

template <int D, class Sum>
VOLERY_INLINE void add_streams(const Packet<D>& packet, const Vectors<D>& cohesion, Sum& total) {
  const DirectionColumns& columns = packet.species.direction;
  const Words tag = load(columns.streams, packet.first);
  Floats place = load(columns.stream_places, packet.first);
  const Mask carried = And(packet.used, place < broadcast(kPastStream));
  for (const std::uint32_t i : EachIndex(packet.world.streams.size())) {
    const StreamView& stream = packet.world.streams[i];
    const Mask lanes = And(carried, equal(tag, broadcast_word(stream.tag)));
    VOLERY_IF (lanes)
      total.add(follow_stream(packet, stream, lanes, cohesion, place), {.goal = stream.goal});
  }
  if constexpr (!Sum::kExplains) packet.put(place, columns.next_stream_places);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
