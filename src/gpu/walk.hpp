// The GPU's neighbor search for one boid. It visits candidates in the same order as the CPU.
#pragma once

#include "gpu/sorter.hpp"
#include "shader/lanes.hpp"
// The header above must come first.
#include "rules/pair-inl.hpp"
#include "space/cell_number-inl.hpp"

namespace volery::gpu {

/// The slots of boids that may hit a solid in this step. The host runs the exact sweep for them.
struct ContactList {
  std::uint32_t *count, *slots;
};

template <int D>
struct Packet : Boids<D> {
  ContactList contacts;
  WorkMeter& meter;
};

struct Run {
  Words begin, end;
};

/// The cells of one axis that a search touches.
struct Span {
  Words begin, end, count;

  /// The shader version of `Cells::Axis::span`.
  static Span of(const Cells::Axis& axis, const Floats& center, const Floats& reach) {
    const Words count = broadcast_word(axis.count);
    const auto cell = [&](const Floats& x) {
      return least(same_bits<Words>(most(same_bits<Ints>(cell_along(axis, x)), 0)), count - 1);
    };
    return {cell(center - reach), cell(center + reach) + 1, count};
  }

  /// Returns the linear index of the span's first cell on `line`. Odd lines run backward.
  Words first_on(const Words& line) const {
    return line * count + select((line & 1) == 0, begin, count - end);
  }
};

/// Iterates, in ascending order, over runs of slots that include all boids within reach of a point.
/// One iterator serves both grids and trees, so that the loop body appears only once in the shader.
template <int D>
class Runs {
 public:
  Runs(const SpeciesView& others, const Vectors<D>& point, const Vectors<D>& reach)
      : index_(others.index),
        levels_(others.size),
        point_(point),
        reach_(reach),
        x_(Span::of(index_.cells.axes[0], point[0], reach[0])),
        y_(Span::of(index_.cells.axes[1], point[1], reach[1])) {
    if constexpr (D == 3) {
      const Span z = Span::of(index_.cells.axes[2], point[2], reach[2]);
      at_ = z.begin;
      end_ = z.end;
    }
    VOLERY_IF (index_.kind == IndexKind::kTree) {
      at_ = 0;
      end_ = broadcast_word(others.size);
      step_ = broadcast_word(levels_.top);
    }
  }

  Mask more() const { return at_ < end_; }

  /// Returns the next run, which may be empty. `limit` holds the bits of the squared search radius.
  Run next(const Words& limit) {
    Run run{0, 0};
    VOLERY_IF (index_.kind != IndexKind::kTree) run = next_row();
    VOLERY_IF (index_.kind == IndexKind::kTree) run = next_box(limit);
    return run;
  }

 private:
  Run next_row() {
    const Words cell = x_.first_on(y_.first_on(at_) + step_);
    const Mask layer_ends = step_ + 1 == y_.end - y_.begin;
    step_ = select(layer_ends, Words(0), step_ + 1);
    at_ = select(layer_ends, at_ + 1, at_);
    const Array starts(index_.cell_starts);
    return {starts[cell], starts[cell + (x_.end - x_.begin)]};
  }

  /// Tests whether a box is in range. Rounding is monotonic, so the distance to a box never exceeds
  /// the distance to a boid in it.
  Mask reaches(const Words& box, const Words& limit) const {
    const Vectors<D> above = load<D>(index_.node_low, box) - point_;
    Vectors<D> gap = point_ - load<D>(index_.node_high, box);
    Mask within = true;
    for (int k = 0; k < D; ++k) {
      gap[k] = most(most(gap[k], above[k]), 0.F);
      within = within && gap[k] <= reach_[k];
    }
    return within && same_bits<Words>(dot(gap, gap)) < limit;
  }

  /// Takes one step of a stackless traversal. It descends if the current box is in range and not a
  /// leaf, and otherwise skips to the largest box that starts right after it.
  Run next_box(const Words& limit) {
    // `step_` is the current box's level, with 0 for a leaf, and `at_` is its first slot. The box
    // covers 2^bits slots. The returned run is empty unless the box is a leaf in range.
    const Words capacity = broadcast_word(levels_.capacity);
    const Words bits = step_ * BoxLevels::kFanBits + BoxLevels::kLeafBits;
    const Mask reached = reaches(capacity - (capacity >> step_) + (at_ >> bits), limit);
    const Mask opens = reached && step_ > 0;
    const Words after = at_ + (Words(1) << bits);
    Run run{at_, select(reached && !opens, least(after, end_), at_)};
    step_ =
        select(opens, step_ - 1, (lowest_bit(after) - BoxLevels::kLeafBits) / BoxLevels::kFanBits);
    at_ = select(opens, at_, after);
    return run;
  }

  const IndexView& index_;
  BoxLevels levels_;
  const Vectors<D>&point_, &reach_;
  Span x_, y_;
  Words at_ = 0, end_ = 1;  ///< Layers of a grid, or slots under the boxes.
  Words step_ = 0;          ///< The row within a layer, or the level of the box.
};

/// Returns a bit mask of the flock's periodic images that are within reach in a wrapped world. A
/// bit's index has three base-3 digits, for z, y and x, where 0, 1 and 2 mean a shift of -1, 0 and
/// +1 periods.
template <int D>
Words images_near(const Boids<D>& boid, const Box3f& flock, const Vectors<D>& reach) {
  Words images = 1;
  for (int k = 0, place = 1; k < 3; ++k, place *= 3) {
    Words digits = k < D ? 0 : 1 << place;
    for (int digit = 0; digit < 3 && k < D; ++digit) {
      if (digit != 1 && !boid.world.bounds.wraps(k)) continue;
      const Floats x =
          boid.position[k] - broadcast(boid.world.torus.period[k] * static_cast<float>(digit - 1));
      const Mask overlaps =
          x - reach[k] <= broadcast(flock.high[k]) && x + reach[k] >= broadcast(flock.low[k]);
      digits = digits | select(overlaps, Words(1 << digit * place), 0);
    }
    images = images * digits;
  }
  return images;
}

/// Returns a bit for each of up to 32 slots whose boid is within a squared distance of `origin`.
/// Most candidates aren't. Sifting them out first keeps this loop free of branches, and lets the
/// invocations of a subgroup go through their neighbors together afterward.
template <int D>
Words hits_among(const SpeciesView& others, const Words& first, const Words& count,
                 const Vectors<D>& origin, const Words& limit) {
  constexpr std::uint32_t kWidth = Columns::kWidestLoad;
  Words hits = 0;
  const auto test_some = [&](const Words& done) {
    const Words slot = first + done;
    std::array<Vectors<D>, kWidth> positions;
    for (int k = 0; k < D; ++k) {
      const Array<float> axis(others.positions[k]);
      for (std::uint32_t i = 0; i < kWidth; ++i) positions[i][k] = axis.after(slot, i);
    }
    Words some = 0;
    for (std::uint32_t i = 0; i < kWidth; ++i) {
      const Vectors<D> offset = positions[i] - origin;
      some = some | select(same_bits<Words>(dot(offset, offset)) < limit, Words(1U << i), 0);
    }
    hits = hits | some << done;
  };
  for_range(0, count, test_some, kWidth);
  return hits & Words(~0U) >> (32 - count);
}

/// Calls `visit(pair)` for each other boid of a species whose nearest periodic image is in range.
/// `limit` holds the bits of the squared radius, up to that of `view`, and `visit` may lower it
/// during the search. The view cone is not tested.
template <int D, class Visit>
void for_each_within(const Packet<D>& boid, const SpeciesView& others, const FieldOfView<D>& view,
                     const Words& limit, const Visit& visit) {
  const Torus& torus = boid.world.torus;
  const Floats radius = sqrt(same_bits<Floats>(limit)) * kRoughMargin + 1e-18F;
  const Mask passes_halfway =
      broadcast_flag(view.passes_halfway) && limit > same_bits<Words>(broadcast(torus.one_image2));
  const Words own_slot = select(broadcast_flag(&others == &boid.species), boid.first, ~0U);
  Vectors<D> reach;
  for (int k = 0; k < D; ++k) reach[k] = least(radius, broadcast(torus.max_offset[k]));

  Words images = images_near(boid, others.index.bounds, reach);
  VOLERY_WHILE (images != 0) {
    const Words image = lowest_bit(images);
    images = images & (images - 1);
    Vectors<D> shift;
    for (int k = 0, place = 1; k < D; ++k, place *= 3)
      shift[k] = to_float(same_bits<Ints>(image / place % 3 - 1)) * broadcast(torus.period[k]);
    const Vectors<D> origin = boid.position - shift;

    Runs<D> runs(others, origin, reach);
    const auto visit_slot = [&](const Words& slot) {
      const Vectors<D> position = load<D>(others.positions, slot);
      const Vectors<D> offset = position - origin;
      const Floats distance2 = dot(offset, offset);
      Mask counts = slot != own_slot && same_bits<Words>(distance2) < limit;
      VOLERY_IF (passes_halfway) {
        counts =
            counts && NearestImage<D>(torus, boid.position, shift).holds_for(position, position);
      }
      VOLERY_IF (counts) visit(Pair<D>{offset, distance2, true, others, slot, true});
    };
    const auto visit_hits = [&](const Words& first, const Words& end) {
      Words hits = hits_among(others, first, least(end - first, 32), origin, limit);
      VOLERY_WHILE (hits != 0) {
        visit_slot(first + lowest_bit(hits));
        hits = hits & (hits - 1);
      }
    };
    VOLERY_WHILE (runs.more() && boid.meter.may_continue()) {
      constexpr std::uint32_t kWorkOfARun = 4;
      const Run run = runs.next(limit);
      boid.meter.charge(run.end - run.begin + kWorkOfARun);
      const Words end = select(boid.meter.may_continue(), run.end, run.begin);
      for_range(
          run.begin, end, [&](const Words& first) { visit_hits(first, end); }, 32);
    }
  }
}

}  // namespace volery::gpu
