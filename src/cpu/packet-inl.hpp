// The boids in one SIMD vector.
#if defined(VOLERY_PACKET_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_PACKET_INL
#undef VOLERY_PACKET_INL
#else
#define VOLERY_PACKET_INL
#endif

#include "rules/boids-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

template <int D>
struct Packet : Boids<D> {
  Range slots;
  Box3f box;  ///< Bounds the positions of the used lanes.
  /// If the boids were copied out of their flock, these are each lane's slot there, and their
  /// `Role::index`.
  const std::uint32_t* gathered_slots = nullptr;
  std::size_t gathered_role = 0;

  VOLERY_INLINE Packet(const StepView& view, const SpeciesView& own, Range part)
      : Packet(view, own, part, first_lanes(part.size())) {}

  /// Selects some lanes of another packet. It keeps that packet's box, which still bounds them.
  VOLERY_INLINE Packet(const Packet& whole, const SpeciesView& own, Mask lanes)
      : Boids<D>(whole, own, lanes), slots(whole.slots), box(whole.box) {}

  VOLERY_INLINE Packet(const StepView& view, const SpeciesView& own, Range part, Mask lanes)
      : Boids<D>(view, own, part.begin, lanes), slots(part), box(box_of(this->used)) {}

  std::size_t role_index() const { return gathered_slots ? gathered_role : Boids<D>::role_index(); }

  /// The slots at which the neighbor search finds the lanes' own boids.
  VOLERY_INLINE Words flock_slots() const {
    return gathered_slots ? load(gathered_slots, 0) : Iota(kWords, 0) + broadcast_word(slots.begin);
  }
  VOLERY_INLINE std::uint32_t flock_slot(std::uint32_t lane) const {
    return gathered_slots ? gathered_slots[lane] : slots.begin + lane;
  }

  VOLERY_INLINE Box3f box_of(Mask lanes) const {
    Box3f result{Vec3f{}, Vec3f{}};
    for (int k = 0; k < D; ++k) {
      result.low[k] = reduce_min(select(lanes, this->position[k], broadcast(kFarAway)));
      result.high[k] = reduce_max(select(lanes, this->position[k], broadcast(-kFarAway)));
    }
    return result;
  }
};

/// Takes the place of `Total` in `explain`: it also records each term of the first lane.
template <int D>
struct ExplainedTotal {
  static constexpr bool kExplains = true;
  Vectors<D> sum;
  Trace& trace;

  HWY_NOINLINE void add(const Vectors<D>& term, Cause cause) {
    sum = sum + term;
    trace.shares.add({cause, LaneArrays<D>(term).get(0)});
  }
  VOLERY_INLINE void replace(const Vectors<D>& new_sum, Cause cause) {
    add(new_sum - sum, cause);
    sum = new_sum;
  }
};

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
