// Finds the candidates near some lanes. Each lane meets its candidates image by image and in the
// order of their slots, whichever boids share its vector, so its sums have the same bits at any
// vector width.
#if defined(VOLERY_SEARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_SEARCH_INL
#undef VOLERY_SEARCH_INL
#else
#define VOLERY_SEARCH_INL
#endif

#include <cfloat>

#include "steer/boids-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Where lanes that aren't searching are put: far from any boid, yet with a finite square.
inline constexpr float kNowhere = 1e18F;

/// Exceeds the square of any distance between boids.
inline constexpr float kEverywhere2 = 1e33F;

inline float squared(double length) {
  return static_cast<float>(std::min<double>(length * length, kEverywhere2));
}

/// Some candidates from one image of one flock.
template <int D>
struct Batch {
  Vectors<D> origin;  ///< A candidate's position less this is its offset `d`.
  Mask lanes;         ///< The lanes that the batch is for.
  float radius2;      ///< The batches for these lanes hold all that is closer than this.
  Vec3f shift;        ///< What this image adds to the candidates' positions.
  std::span<const std::uint32_t> slots;
};

template <int D>
using BatchReader = FunctionRef<void(const Batch<D>&)>;

/// Writes the slots from `first` on that the mask keeps, and returns how many.
HWY_INLINE std::size_t write_slots(std::uint32_t first, Mask keep, std::uint32_t* to) {
#if HWY_TARGET <= HWY_AVX3
  StoreU(Compress(Iota(kWords, 0) + words(first), RebindMask(kWords, keep)), kWords, to);
#else
  // Highway's `Compress` copies its table at every call on some compilers.
  alignas(64) static constexpr auto kKeptLanes = [] {
    std::array<std::array<std::uint32_t, kLanes>, 1U << kLanes> table{};
    for (std::uint32_t bits = 0; bits < table.size(); ++bits)
      for (std::uint32_t lane = 0, count = 0; lane < kLanes; ++lane)
        if (bits >> lane & 1) table[bits][count++] = lane;
    return table;
  }();
  StoreU(LoadU(kWords, kKeptLanes[bits_of(keep)].data()) + words(first), kWords, to);
#endif
  return CountTrue(kFloats, keep);
}

template <int D>
class Search {
 public:
  static constexpr std::size_t kBatch = 512;
  static constexpr std::size_t kMostSlots = kBatch + kLanes;

  HWY_INLINE Search(const Boids<D>& boids, const Population& among, BatchReader<D> reader)
      : boids_(boids), among_(among), reader_(reader) {}

  /// Reads everything that is closer to each lane than the root of its `radius2`, and some more.
  HWY_NOINLINE void run(Mask lanes, Floats radius2) const {
    Area area{hull(lanes), greatest(only(lanes, radius2)), 0};
    area.radius = std::sqrt(area.radius2) * (1 + 4 * FLT_EPSILON);

    const Mask part = part_to_search_apart(lanes, radius2, area);
    if (any(part) && crowded(area, 64 + 12 * CountTrue(kFloats, lanes))) {
      run(part, radius2);
      run(AndNot(part, lanes), radius2);
      return;
    }
    each_image(area, [&](const Box3f& box, Vec3f shift) HWY_ATTR {
      const Vectors<D> origin = boids_.position - all<D>(shift);
      read({select(lanes, origin, all<D>(Vec3f::all(kNowhere))), lanes, area.radius2, shift, {}},
           box, area.radius);
    });
  }

 private:
  struct Area {
    Box3f box;
    float radius2, radius;
  };

  HWY_INLINE Box3f hull(Mask lanes) const {
    Box3f box{Vec3f{}, Vec3f{}};
    for (int k = 0; k < D; ++k) {
      box.low[k] = least(select(lanes, boids_.position[k], all(kNowhere)));
      box.high[k] = greatest(select(lanes, boids_.position[k], all(-kNowhere)));
    }
    return box;
  }

  /// Some of the lanes, if they are far from the others or search much less far.
  HWY_INLINE Mask part_to_search_apart(Mask lanes, Floats radius2, const Area& area) const {
    const Vec3f size = area.box.size();
    const float per_width = 0.5F / area.radius;
    float searches = 1;  // how many single searches would cover as much
    for (int k = 0; k < D; ++k) searches *= 1 + std::min(size[k] * per_width, 1e9F);
    if (searches <= static_cast<float>(CountTrue(kFloats, lanes)))
      return And(lanes, radius2 < all(area.radius2 / 5));

    const int k = largest_axis(size);
    const float middle = area.box.center()[k];
    return And(lanes,
               boids_.position[k] > all(middle < area.box.high[k] ? middle : area.box.low[k]));
  }

  /// Whether the area holds more than `few` candidates, counting each run as two.
  bool crowded(const Area& area, std::size_t few) const {
    std::size_t cost = 0;
    each_image(area, [&](const Box3f& box, Vec3f) {
      among_.index.list(box, area.radius, [&](std::span<const Range> runs) {
        for (const Range run : runs) cost += run.size() + 2;
        return cost <= few;
      });
    });
    return cost > few;
  }

  /// Visits each image of the flock that the area reaches, with the box as that image has it.
  template <class Visit>
  HWY_INLINE void each_image(const Area& area, const Visit& visit) const {
    const Bounds& world = boids_.stage.model.bounds;
    const Box3f& flock = among_.index.bounds();
    std::array<std::array<float, 3>, 3> shifts{};
    std::array<int, 3> counts{0, 0, D == 2};
    for (int k = 0; k < D; ++k) {
      const int turns = world.wraps(k);
      for (int turn = -turns; turn <= turns; ++turn) {
        const float shift = static_cast<float>(turn) * world.size(k);
        shifts[k][counts[k]] = shift;
        counts[k] += static_cast<int>(area.box.low[k] - shift - area.radius <= flock.high[k]) &
                     static_cast<int>(area.box.high[k] - shift + area.radius >= flock.low[k]);
      }
    }
    for (int z = 0; z < counts[2]; ++z)
      for (int y = 0; y < counts[1]; ++y)
        for (int x = 0; x < counts[0]; ++x) {
          const Vec3f shift{shifts[0][x], shifts[1][y], shifts[2][z]};
          visit(Box3f{area.box.low - shift, area.box.high - shift}, shift);
        }
  }

  /// Culls the index's runs against the lanes' box. Rounding is monotonic, so a gap to the box
  /// never exceeds the distance to a lane, and the cull is exact.
  HWY_INLINE void read(Batch<D> batch, const Box3f& box, float radius) const {
    std::array<std::uint32_t, kMostSlots> slots;
    std::size_t filled = 0;
    const auto pass_on = [&](std::size_t count) HWY_ATTR {
      batch.slots = {slots.data(), count};
      reader_(batch);
    };
    among_.index.list(box, radius, [&](std::span<const Range> runs) HWY_ATTR {
      const ConstAxes positions = axes_of(among_.flock, kPosition);
      const Vectors<D> low = all<D>(box.low);
      const Vectors<D> high = all<D>(box.high);
      const Floats radius2 = all(batch.radius2);
      std::size_t count = filled;
      for (const Range run : runs) {
        for (std::uint32_t first = run.begin; first < run.end; first += kLanes) {
          Vectors<D> gap = load<D>(positions, first);
          for (int k = 0; k < D; ++k) gap[k] = gap[k] - Min(Max(gap[k], low[k]), high[k]);
          const Mask keep = And(first_lanes(run.end - first), dot(gap, gap) < radius2);
          count += write_slots(first, keep, &slots[count]);
          if (HWY_UNLIKELY(count > kBatch)) pass_on(std::exchange(count, 0));
        }
      }
      filled = count;
      return true;
    });
    if (filled > 0) pass_on(filled);
  }

  const Boids<D>& boids_;
  const Population& among_;
  BatchReader<D> reader_;
};

template <int D, class Reader>
HWY_INLINE void search(const Boids<D>& boids, const Population& among, Mask lanes, Floats radius2,
                       const Reader& reader) {
  Search<D>(boids, among, reader).run(lanes, radius2);
}

/// Tells whether a batch's image of a candidate is the nearest. A search that reaches halfway round
/// the world needs this, or it would meet a boid twice.
template <int D>
class NearestImage {
 public:
  HWY_INLINE NearestImage(const Boids<D>& boids, const Batch<D>& batch) {
    const Bounds& world = boids.stage.model.bounds;
    for (int k = 0; k < D; ++k) {
      const Floats half = all(world.wraps(k) ? world.size(k) / 2 : kNowhere);
      const Floats before = boids.position[k] - half;
      const Floats after = boids.position[k] + half;
      const float shift = batch.shift[k];
      from_[k] = shift > 0 ? all(-kNowhere) : shift < 0 ? after : before;
      to_[k] = shift > 0 ? before : shift < 0 ? all(kNowhere) : after;
    }
  }

  HWY_INLINE Mask holds(const Vectors<D>& position) const {
    Mask inside = And(position[0] >= from_[0], position[0] < to_[0]);
    for (int k = 1; k < D; ++k)
      inside = And(inside, And(position[k] >= from_[k], position[k] < to_[k]));
    return inside;
  }

  /// The largest squared radius that can do without this test.
  static float needless_below(const Bounds& world) {
    float radius2 = kEverywhere2;
    for (int k = 0; k < D; ++k) {
      if (!world.wraps(k)) continue;
      const float rounding = 4 * FLT_EPSILON * (std::abs(world.low[k]) + std::abs(world.high[k]));
      radius2 = std::min(radius2, squared(std::max(0.49F * world.size(k) - rounding, 0.F)));
    }
    return radius2;
  }

 private:
  Vectors<D> from_, to_;
};

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
