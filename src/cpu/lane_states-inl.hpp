// Splits the lanes of a packet by the states that their boids are in.
#if defined(VOLERY_LANE_STATES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_LANE_STATES_INL
#undef VOLERY_LANE_STATES_INL
#else
#define VOLERY_LANE_STATES_INL
#endif

#include "rules/boids-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Returns the lanes in which `column` equals `value`. A null column counts as all zeros.
VOLERY_INLINE Mask lanes_with(const std::uint32_t* column, Slot first, std::uint32_t value) {
  return column ? equal(load(column, first), broadcast_word(value)) : broadcast_flag(value == 0);
}

VOLERY_INLINE Mask sleeping_lanes(const SpeciesView& species, Slot first) {
  return species.lod_levels ? less(broadcast_word(kCoasting), load(species.lod_levels, first))
                            : broadcast_flag(false);
}

/// Returns the lanes whose state has its bit set in `states`.
VOLERY_INLINE Mask lanes_in_states(const SpeciesView& species, Slot first, std::uint32_t states) {
  if (!species.states) return broadcast_flag(true);
  const Words own = broadcast_word(1)
                    << And(load(species.states, first), broadcast_word(kMaxStates - 1));
  return RebindMask(kFloats, TestBit(broadcast_word(states), own));
}

/// Calls `visit(role, lanes)` for each state that some of a packet's lanes are in.
template <class Visit>
VOLERY_INLINE void for_each_role(const SpeciesView& species, Slot first, Mask among,
                                 const Visit& visit) {
  for (LaneBits left = bits_of(among); left != 0;) {
    const Slot slot = first + std::countr_zero(left);
    const Mask lanes =
        And(among, lanes_with(species.states, first, species.states ? species.states[slot] : 0));
    visit(species.role_at(slot), lanes);
    left &= ~bits_of(lanes);
  }
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
