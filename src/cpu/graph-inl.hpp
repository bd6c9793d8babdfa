// The neighbor graph, which is first counted and then written.
#if defined(VOLERY_GRAPH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_GRAPH_INL
#undef VOLERY_GRAPH_INL
#else
#define VOLERY_GRAPH_INL
#endif

#include "cpu/kernels.hpp"
#include "cpu/states-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

template <int D>
struct DegreeCounter {
  Words degrees;

  VOLERY_INLINE void add(const Pair<D>& pair) {
    degrees = select(pair.seen, degrees + broadcast_word(1), degrees);
  }
};

template <int D>
struct GraphWriter {
  std::array<std::uint32_t, kLanes> places;  ///< Of each lane's next pair.
  const GraphView* graph;

  VOLERY_INLINE void add(const Pair<D>& pair) {
    const LaneArrays<D> offset(pair.offset);
    const std::uint32_t other = graph->rows[pair.species.species][pair.slot];
    for (LaneBits left = bits_of(pair.seen); left != 0; left &= left - 1) {
      const int lane = std::countr_zero(left);
      const std::size_t place = places[lane]++;
      graph->others[place] = other;
      for (int k = 0; k < D; ++k) graph->offsets[place * D + k] = offset.axes[k][lane];
    }
  }
};

template <int D, class Accumulator>
HWY_NOINLINE void feed_species(const Packet<D>& packet, const SpeciesSet& among,
                               const FieldOfView<D>& view, Accumulator& accumulator) {
  for (const SpeciesView& others : packet.world.species)
    if (among[others.species]) for_each_neighbor(packet, others, view, accumulator);
}

/// Feeds an accumulator the flockmates that are seen, or all boids within the graph's radius.
template <int D, class Accumulator>
VOLERY_INLINE void for_each_edge(const StepView& world, const SpeciesView& species, Range slots,
                                 const GraphView& graph, Accumulator& accumulator) {
  const auto search = [&](const SpeciesView& role, Mask lanes) VOLERY_INLINE_LAMBDA {
    const Packet<D> packet(world, role, slots, lanes);
    if (graph.radius2) {
      feed_species(packet, ~SpeciesSet(), FieldOfView<D>::all_round(packet, *graph.radius2),
                   accumulator);
    } else if (const Vision<D> vision(packet); role.vision.nearest > 0) {
      for_nearest_flockmates(packet, vision.view(), accumulator);
    } else {
      feed_species(packet, role.flocks_with, vision.view(), accumulator);
    }
  };
  for_each_role(species, slots.begin, first_lanes(slots.size()), search);
}

template <int D>
void list_pairs_in(const StepView& world, const SpeciesView& species, Range slots,
                   const GraphView& graph) {
  for (std::uint32_t first = slots.begin; first < slots.end; first += kLanes) {
    const Range part{first, std::min(first + kLanes, slots.end)};
    const std::uint32_t* rows = graph.rows[species.species] + first;
    if (graph.others) {
      GraphWriter<D> writer{{}, &graph};
      for (std::uint32_t i = 0; i < part.size(); ++i) writer.places[i] = graph.starts[rows[i]];
      for_each_edge<D>(world, species, part, graph, writer);
    } else {
      DegreeCounter<D> counter{broadcast_word(0)};
      for_each_edge<D>(world, species, part, graph, counter);
      std::array<std::uint32_t, kLanes> degrees;
      StoreU(counter.degrees, kWords, degrees.data());
      for (std::uint32_t i = 0; i < part.size(); ++i) graph.starts[rows[i]] = degrees[i];
    }
  }
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
