// The GPU's implementation of the queries that the rules call. Here a packet is a single boid.
#pragma once

#include "gpu/walk.hpp"
// The header above must come first.
#include "rules/clearance-inl.hpp"
#include "rules/pair_rule-inl.hpp"

namespace volery::gpu {

template <int D>
Mask in_view(const Packet<D>& packet, const FieldOfView<D>& view, const Pair<D>& pair) {
  return pair.distance2 < view.radius2 &&
         (!broadcast_flag(view.has_cone) || pair.distance2 == 0.F ||
          in_cone(pair.offset, pair.distance2, packet.heading, view.cone));
}

template <int D, class Accumulator, class CloseAccumulator>
void for_each_neighbor(const Packet<D>& packet, const SpeciesView& others,
                       const FieldOfView<D>& view, Accumulator& accumulator,
                       const FieldOfView<D>& close_view, CloseAccumulator& close_accumulator) {
  for_each_within(packet, others, view, same_bits<Words>(view.radius2), [&](const Pair<D>& pair) {
    VOLERY_IF (in_view(packet, view, pair)) accumulator.add(pair);
    VOLERY_IF (in_view(packet, close_view, pair)) close_accumulator.add(pair);
  });
}

template <int D, class Accumulator>
void for_each_neighbor(const Packet<D>& packet, const SpeciesView& others,
                       const FieldOfView<D>& view, Accumulator& accumulator) {
  NoSums none;
  for_each_neighbor(packet, others, view, accumulator, view, none);
}

inline Floats value_at(const Curve& curve, const Floats& distance) {
  const CurvePlace place(curve, distance);
  const Array<float> values(curve.values);
  const auto knot = same_bits<Words>(place.knot);
  return place.between(values[knot], values[knot + 1]);
}

template <int D>
void sum_pair_rule(const Packet<D>& packet, const PairRuleView& rule, const FieldOfView<D>& view,
                   PairRuleSums<D>& sums) {
  const SpeciesView& others = packet.world.species[rule.other];
  for_each_within(packet, others, view, same_bits<Words>(view.radius2), [&](const Pair<D>& pair) {
    VOLERY_IF (within_cone(pair.offset, pair.distance2, packet.heading, view.cone)) {
      const Floats distance = sqrt(pair.distance2);
      VOLERY_IF (rule.pull.values != nullptr) {
        sums.pull.add(pair.offset, per_length(value_at(rule.pull, distance), distance));
      }
      VOLERY_IF (rule.align.values != nullptr) {
        const Vectors<D> relative_velocity =
            load<D>(others.velocities, pair.slot) - packet.velocity;
        sums.align.add(relative_velocity, value_at(rule.align, distance));
      }
      sums.count = sums.count + 1.F;
    }
  });
}

/// Orders boids by the bits of their squared distance, and then by id.
struct Rank {
  Words distance, id;

  template <int D>
  static Rank of(const Pair<D>& pair) {
    return {same_bits<Words>(pair.distance2), pair.id()};
  }
  Mask operator<(const Rank& other) const {
    return distance < other.distance || (distance == other.distance && id < other.id);
  }
  Rank next() const { return {select(id == ~0U, distance + 1, distance), id + 1}; }
  static Rank either(const Mask& first, const Rank& a, const Rank& b) {
    return {select(first, a.distance, b.distance), select(first, a.id, b.id)};
  }
};

/// Returns the rank of the `count`-th visible boid at or above `floor`. If fewer lie within
/// `reach`, the bits of a squared distance, the result has that distance. `search(limit, visit)`
/// lists the visible boids, and `count` is at most `Capacity`.
template <int Capacity, class Search>
Rank find_rank(const Search& search, const Rank& floor, const Words& count, const Words& reach) {
  // Each rank is inserted into a sorted array by compare-and-swap. The front is padded with zeros,
  // so that the last entry is always the `count`-th.
  std::array<Rank, Capacity> chain;
  for (int i = 0; i < Capacity; ++i) chain[i] = {select(count >= Capacity - i, reach, 0), 0};
  Words limit = reach;
  search(limit, [&](const auto& pair) {
    Rank rank = Rank::of(pair);
    VOLERY_IF (!(rank < floor)) {
      for (Rank& link : chain) {
        const Mask earlier = rank < link;
        const Rank later = Rank::either(earlier, link, rank);
        link = Rank::either(earlier, rank, link);
        rank = later;
      }
      limit = least(chain.back().distance + 1, reach);
    }
  });
  return chain.back();
}

/// Adds the k nearest visible boids to `accumulator`, and returns the k-th squared distance. It
/// first finds the cutoff rank, `Capacity` boids per pass, widening the search from the squared
/// radius `guess2` as needed. A last pass then visits the boids below the cutoff.
/// `for_each_species(visit)` lists the species to search.
template <int Capacity, int D, class Species, class Accumulator>
Floats feed_k_nearest(const Packet<D>& packet, const Species& for_each_species, int k,
                      const FieldOfView<D>& view, const Floats& guess2, Accumulator& accumulator) {
  const auto search = [&](const Words& limit, const auto& visit) {
    for_each_species([&](const SpeciesView& others) {
      for_each_within(packet, others, view, limit, [&](const Pair<D>& pair) {
        VOLERY_IF (in_view(packet, view, pair)) visit(pair);
      });
    });
  };
  const Words farthest = same_bits<Words>(view.radius2);
  Floats reach2 = most(guess2, 1e-30F), widening = 3.F;
  Words missing = broadcast_word(k);
  Rank cutoff{0, 0};
  VOLERY_WHILE (missing > 0) {
    const Words count = least(missing, Capacity), reach = least(same_bits<Words>(reach2), farthest);
    const Rank last = find_rank<Capacity>(search, cutoff, count, reach);
    const Mask found = last.distance < reach, exhausted = !found && reach == farthest;
    cutoff = Rank::either(found, last.next(), Rank::either(exhausted, {farthest, 0}, cutoff));
    missing = select(found, missing - count, select(exhausted, Words(0), missing));
    reach2 = select(found, reach2, reach2 * widening);
    widening = select(found, widening, widening * 1.25F);
  }
  search(least(cutoff.distance + 1, farthest), [&](const Pair<D>& pair) {
    VOLERY_IF (Rank::of(pair) < cutoff) accumulator.add(pair);
  });
  return same_bits<Floats>(cutoff.distance);
}

template <int D, class Accumulator>
Floats for_nearest_flockmates(const Packet<D>& packet, const FieldOfView<D>& view,
                              Accumulator& accumulator) {
  const SpeciesView& own = packet.species;
  const auto flockmates = [&](const auto& visit) {
    for (const std::uint32_t i : EachIndex(packet.world.species.size()))
      VOLERY_IF (own.flocks_with[i]) visit(packet.world.species[i]);
  };
  // The search begins at the last step's k-th squared distance times this.
  constexpr float kPastLastAnswer2 = 1.3F;
  const Floats last2 = load(own.nearest_hints, packet.first) * kPastLastAnswer2;
  const Floats guess2 = select(last2 > 0.F, last2, broadcast(squared(own.index.spacing / 4)));
  return feed_k_nearest<8>(packet, flockmates, own.vision.nearest, view, guess2, accumulator);
}

template <int D, class Accumulator>
void for_nearest_of(const Packet<D>& packet, std::uint32_t species, const FieldOfView<D>& view,
                    Accumulator& accumulator) {
  const SpeciesView& others = packet.world.species[species];
  VOLERY_IF (others.size > 0) {
    const Floats guess2 = gap2_to(others.index.bounds, packet.position) * 1.1F +
                          broadcast(squared(others.index.spacing));
    feed_k_nearest<1>(
        packet, [&](const auto& visit) { visit(others); }, 1, view, guess2, accumulator);
  }
}

template <int D, class Visit>
void for_each_solid_round(const Packet<D>& packet, const Floats& /*reach*/, const Visit& visit) {
  const std::span<const SolidSet::Entry> solids = packet.world.solids.entries;
  for (const std::uint32_t i : EachIndex(solids.size())) visit(solids[i]);
}

/// Appends the boid to the contact list. The host sweeps it against the solids later.
template <int D>
void sweep(const Packet<D>& packet, const Mask& /*touching*/) {
  const auto [count, slots] = packet.contacts;
  store(packet.first, slots, Array(count).atomic(spv::OpAtomicIAdd, 0, 1));
}

}  // namespace volery::gpu
