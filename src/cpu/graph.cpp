// Builds the neighbor graph in two passes: the first counts each boid's pairs, and the second
// writes them.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/graph.cpp"
#include <hwy/foreach_target.h>
// The header above must come first.
#include <hwy/cache_control.h>

#include "cpu/kernels-inl.hpp"
#include "cpu/lane_states-inl.hpp"
#include "cpu/vision-inl.hpp"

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
  std::array<std::uint32_t, kLanes> cursors;  ///< Where each lane writes its next pair.
  const GraphView* graph;

  VOLERY_INLINE void add(const Pair<D>& pair) {
    const LaneArrays<D> offset(pair.offset);
    const std::uint32_t other = graph->rows[pair.species.species][pair.slot];
    for (LaneBits left = bits_of(pair.seen); left != 0; left &= left - 1) {
      const int lane = std::countr_zero(left);
      const std::size_t place = cursors[lane]++;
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

/// Prefetches a row's output. Rows aren't in the order of the slots, so the writes would otherwise
/// miss the cache.
template <int D>
VOLERY_INLINE void prefetch_row(const GraphView& graph, std::uint32_t row) {
  constexpr std::size_t kLine = 16;  // A cache line holds this many 4-byte numbers.
  const std::size_t first = graph.starts[row];
  const std::size_t end = graph.starts[row + 1];
  for (std::size_t i = first; i < end; i += kLine) hwy::Prefetch(graph.others + i);
  for (std::size_t i = first * D; i < end * D; i += kLine) hwy::Prefetch(graph.offsets + i);
}

template <int D>
void list_pairs_in(const StepView& world, const SpeciesView& species, Range slots,
                   const GraphView& graph) {
  for (std::uint32_t first = slots.begin; first < slots.end; first += kLanes) {
    const Range part{first, std::min(first + kLanes, slots.end)};
    const std::uint32_t* rows = graph.rows[species.species] + first;
    if (graph.others) {
      for (std::uint32_t i = kLanes; i < 2 * kLanes && first + i < species.size; ++i)
        prefetch_row<D>(graph, rows[i]);
      GraphWriter<D> writer{{}, &graph};
      for (std::uint32_t i = 0; i < part.size(); ++i) writer.cursors[i] = graph.starts[rows[i]];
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

void list_pairs(const StepView& world, std::size_t species, Range slots, const GraphView& graph) {
  (world.bounds.dimensions == 2 ? list_pairs_in<2>
                                : list_pairs_in<3>)(world, world.species[species], slots, graph);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
