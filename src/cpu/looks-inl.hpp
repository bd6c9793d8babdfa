// Under `reaction.interval`, only a few lanes of a packet look in any one step. So this copies
// those boids into full packets, and searches for these alone.
#if defined(VOLERY_LOOKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_LOOKS_INL
#undef VOLERY_LOOKS_INL
#else
#define VOLERY_LOOKS_INL
#endif

#include "cpu/lane_states-inl.hpp"
#include "cpu/vision-inl.hpp"
#include "rules/reaction-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Collects boids of one state whose turn it is to look.
template <int D>
class Lookers {
 public:
  Lookers(const StepView& world, const SpeciesView& role)
      : world_(world), role_(role), view_(role) {
    for (int k = 0; k < D; ++k) {
      view_.positions[k] = positions_[k].data();
      view_.velocities[k] = velocities_[k].data();
    }
    view_.ids = ids_.data();
    view_.nearest_hints = hints_.data();
    if (role.masses) view_.masses = masses_.data();
    view_.traits = {};
  }

  VOLERY_INLINE void add(std::uint32_t slot) {
    for (int k = 0; k < D; ++k) {
      positions_[k][count_] = role_.positions[k][slot];
      velocities_[k][count_] = role_.velocities[k][slot];
    }
    ids_[count_] = role_.ids[slot];
    if (role_.nearest_hints) hints_[count_] = role_.nearest_hints[slot];
    if (role_.masses) masses_[count_] = role_.masses[slot];
    slots_[count_] = slot;
    if (++count_ == kLanes) look();
  }

  /// Has those that were added look, and stores what they saw.
  HWY_NOINLINE void look() {
    if (count_ == 0) return;
    Packet<D> packet(world_, view_, {0, count_});
    packet.gathered_slots = slots_.data();
    packet.gathered_role = &role_ - world_.species.data();
    const FlockingTerms<D> seen =
        memory_of(sense_flock(packet, Vision<D>(packet).view(), SeparationParams::of(role_)));
    const FlightColumns& columns = role_.flight;
    for (int k = 0; k < D; ++k) {
      scatter(seen.cohesion[k], columns.seen_cohesion.next[k]);
      scatter(seen.alignment[k], columns.seen_alignment.next[k]);
      scatter(seen.separation[k], columns.seen_separation.next[k]);
    }
    scatter(seen.flockmates + broadcast(1.F), columns.seen_count.next[0]);
    scatter(seen.border, columns.seen_border.next[0]);
    if (role_.nearest_hints) scatter(load(hints_.data(), 0), role_.nearest_hints);
    count_ = 0;
  }

 private:
  /// `guess_reach2` reads a few slots past the first vector.
  template <class T>
  using Cells = std::array<T, 2 * std::size_t{kMaxLanes}>;

  VOLERY_INLINE void scatter(Floats values, float* array) const {
    std::array<float, kMaxLanes> lanes{};
    store(values, lanes.data());
    for (std::uint32_t lane = 0; lane < count_; ++lane) array[slots_[lane]] = lanes[lane];
  }

  const StepView& world_;
  const SpeciesView& role_;
  SpeciesView view_;  ///< The same, but for its arrays, which are those below.
  std::array<Cells<float>, D> positions_{}, velocities_{};
  Cells<float> hints_{}, masses_{};
  Cells<std::uint32_t> ids_{}, slots_{};
  std::uint32_t count_ = 0;
};

/// Lets the boids look whose turn it is. One that doesn't use its memory now forgets, so that it
/// looks at once when it next does.
template <int D>
HWY_NOINLINE void refresh_memories(const StepView& world, const SpeciesView& species, Range slots) {
  float* const counts = species.flight.seen_count.next[0];
  for (std::uint32_t state = 0; state < species.roles().size(); ++state) {
    const SpeciesView& role = species.roles()[state];
    Lookers<D> lookers(world, role);
    for (std::uint32_t first = slots.begin; first < slots.end; first += kLanes) {
      const Mask lanes = And(first_lanes(std::min(kLanes, slots.end - first)),
                             lanes_with(species.states, first, state));
      const Mask rests =
          Or(sleeping_lanes(species, first), lanes_with(species.footings, first, kPerched));
      const Mask forgets = role.remembers() ? And(lanes, rests) : lanes;
      for_each_lane(bits_of(forgets), [&](std::uint32_t lane) { counts[first + lane] = 0; });
      const Mask steers = And(
          AndNot(forgets, lanes),
          lanes_with(species.lod_levels, first, world.holds_steering ? kSteersAhead : kFullRate));
      if (any(steers))
        for_each_lane(bits_of(And(steers, is_time_to_look(world, role, first))),
                      [&](std::uint32_t lane) HWY_ATTR { lookers.add(first + lane); });
    }
    lookers.look();
  }
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
