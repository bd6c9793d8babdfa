// Finds the k nearest boids that one boid sees. It needs no guess at their distance, and handles
// ties, narrow views and crowds, so it takes over wherever a packet's shared search gives up. Here
// the SIMD lanes hold candidates, or the children of a tree's node.
#if defined(VOLERY_NEAREST_SINGLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_NEAREST_SINGLE_INL
#undef VOLERY_NEAREST_SINGLE_INL
#else
#define VOLERY_NEAREST_SINGLE_INL
#endif

#include <cstring>

#include "cpu/nearest-inl.hpp"
#include "space/runs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

template <int D>
class SingleNearestSearch {
 public:
  VOLERY_INLINE SingleNearestSearch(const NearestQuery<D>& query, std::uint32_t lane)
      : position_(broadcast<D>(query.packet.species.positions, query.packet.slots.begin + lane)),
        heading_(broadcast<D>(LaneArrays<D>(query.packet.heading).get(lane))),
        cone_(broadcast(lane_of(query.view.cone, lane))),
        query_(query),
        world_(query.packet.world),
        lane_(lane),
        has_cone_(GetLane(cone_) != SpeciesConstants::kAllRound),
        limit2_(GetLane(query.view.radius2)),
        directions_(directions_in_view()) {}

  /// Gives the k nearest to the query's reader. Returns the k-th squared distance, or the view's
  /// squared radius if there are fewer than k.
  HWY_NOINLINE float search() {
    for (species_ = 0; species_ < world_.species.size(); ++species_)
      if (query_.among[species_] && others().size > 0) search_images();
    const float kth2 = count_ == query_.k ? found_[count_ - 1].distance2() : limit2_;
    emit();
    return kth2;
  }

 private:
  struct Found {
    std::uint64_t rank;   ///< The squared distance's bits in the high word, and the id in the low.
    std::uint64_t order;  ///< Species, image and slot, which is the order of a packet's search.

    float distance2() const {
      const auto bits = static_cast<std::uint32_t>(rank >> 32);
      float square = 0;
      std::memcpy(&square, &bits, sizeof square);
      return square;
    }
  };

  const SpeciesView& others() const { return world_.species[species_]; }

  /// An image's number has a digit of base 3 for each axis, which is 1 for no shift.
  Vec3f shift_of(std::uint64_t image) const {
    const auto digits = static_cast<int>(image);
    return Vec3f(Vec3<int>{digits % 3 - 1, digits / 3 % 3 - 1, digits / 9 - 1}) *
           world_.torus.period;
  }

  VOLERY_INLINE bool may_reach(int axis, int digit) const {
    if (digit == 1) return true;
    if (axis >= D || !world_.bounds.wraps(axis)) return false;
    const float x =
        GetLane(position_[axis % D]) - static_cast<float>(digit - 1) * world_.torus.period[axis];
    const Box3f& flock = others().index.bounds;
    const float gap = std::max({flock.low[axis] - x, x - flock.high[axis], 0.F});
    const float component = x < flock.low[axis] ? directions_.high[axis] : -directions_.low[axis];
    const float distance = gap / std::max(component, 1e-9F);
    return distance * distance < limit2_ && gap <= world_.torus.max_offset[axis];
  }

  /// Returns a box that bounds all unit vectors in the view cone, with a margin for rounding.
  VOLERY_INLINE Box3f directions_in_view() const {
    Box3f box{Vec3f::splat(-1), Vec3f::splat(1)};
    const auto cos = static_cast<float>(query_.packet.species.half_angle.cos);
    const auto sin = static_cast<float>(query_.packet.species.half_angle.sin);
    for (int k = 0; k < D && has_cone_; ++k) {
      const float along = GetLane(heading_[k]);
      const float swing = sin * std::sqrt(std::max(1 - along * along, 0.F)) + 0.003F;
      if (along < cos) box.high[k] = along * cos + swing;
      if (-along < cos) box.low[k] = along * cos - swing;
    }
    return box;
  }

  /// The unshifted image goes first, since its boids usually rule out all others.
  VOLERY_INLINE void search_images() {
    constexpr std::array kDigits{1, 0, 2};
    for (const int z : kDigits) {
      if (!may_reach(2, z)) continue;
      for (const int y : kDigits) {
        if (!may_reach(1, y)) continue;
        for (const int x : kDigits)
          if (may_reach(0, x)) search_image(9 * z + 3 * y + x);
      }
    }
  }

  HWY_NOINLINE void search_image(int image) {
    image_ = image;
    origin_ = position_ - broadcast<D>(shift_of(image));
    nearest_image_ = NearestImage<D>(world_.torus, position_, broadcast<D>(shift_of(image)));
    if (others().index.kind == IndexKind::kTree) return search_tree({0, 1});
    if (others().index.kind == IndexKind::kBrute) return scan({0, others().size}, 0, kInfinite2);
    search_grid();
  }

  /// Whether a box reaches past the plane that touches the cone on the side of the box's center.
  /// The margins cover all rounding.
  VOLERY_INLINE Mask may_be_in_cone(const Vectors<D>& low, const Vectors<D>& high) const {
    const auto [cos, sin] = query_.packet.species.half_angle;
    // A cone of 180 degrees or more has no separating plane.
    if (cos <= 0) return first_lanes(kLanes);
    const Vectors<D> center = ((low - origin_) + (high - origin_)) * broadcast(0.5F);
    const Vectors<D> aside = center - heading_ * dot(center, heading_);
    // The plane's outward normal, times the length of `aside`.
    const Floats off_axis = Sqrt(rough_square(aside));
    const Vectors<D> normal = aside * broadcast(cos) - heading_ * (off_axis * broadcast(sin));
    Floats inside = zero(), size = broadcast(1e-15F);
    for (int k = 0; k < D; ++k) {
      const Floats half = (high[k] - low[k]) * broadcast(0.5F);
      inside = inside + half * Abs(normal[k]) - center[k] * normal[k];
      size = size + half + Abs(center[k]);
    }
    return inside >= (off_axis * broadcast(-0.002F) - size * broadcast(1e-6F)) * size;
  }

  /// Searches some nodes of a tree recursively, the closest first.
  HWY_NOINLINE void search_tree(Range siblings) {
    const IndexView& index = others().index;
    std::array<float, kMaxLanes> gaps2;
    std::uint32_t open = 0;
    for (std::uint32_t i = 0; i < siblings.size(); i += kLanes) {
      const Vectors<D> low = load<D>(index.node_low, siblings.begin + i);
      const Vectors<D> high = load<D>(index.node_high, siblings.begin + i);
      const Vectors<D> gap = gaps_to_nodes(index, siblings.begin + i, origin_, origin_);
      const Floats gap2 = dot(gap, gap);
      store(gap2, &gaps2[i]);
      Mask reached = gap2 < broadcast(limit2_);
      if (limit2_ > world_.torus.one_image2)
        reached = And(reached, nearest_image_.holds_for(low, high));
      if (has_cone_) reached = And(reached, may_be_in_cone(low, high));
      open |= bits_of(reached) << i;
    }
    for (open &= (1U << siblings.size()) - 1; open != 0;) {
      auto closest = static_cast<std::uint32_t>(std::countr_zero(open));
      float min_gap2 = kInfinite2;
      for_each_lane(open, [&](std::uint32_t i) {
        closest = gaps2[i] < min_gap2 ? i : closest;
        min_gap2 = std::min(min_gap2, gaps2[i]);
      });
      if (min_gap2 >= limit2_) return;
      open &= ~(1U << closest);
      auto [run, children] = index.nodes[siblings.begin + closest];
      if (children.size() > 0) {
        search_tree(children);
        continue;
      }
      // An oversized leaf holds coincident boids in the order of their ids, so only the first k can
      // count, plus one in case this boid is among them.
      if (run.size() > IndexView::kLargestLeaf)
        run.end = std::min(run.end, run.begin + static_cast<std::uint32_t>(query_.k) + 1);
      scan(run, 0, kInfinite2);
    }
  }

  /// Searches a grid in shells of growing thickness. Of each shell, it visits only the bounding box
  /// of the part that is in view.
  HWY_NOINLINE void search_grid() {
    const IndexView& index = others().index;
    const Vec3f point = LaneArrays<D>(origin_).get(0);
    const float nearest = std::sqrt(index.bounds.distance2(point));
    const float farthest =
        std::min(1.01F * (nearest + length(index.bounds.size())), exit_distance(point));
    const bool narrow = has_cone_ && query_.packet.species.narrow_view;
    const float rounding = 0x1p-20F * (farthest + largest(absolute(point)));
    float thickness = std::max((narrow ? 4 : 1) * index.spacing, rounding + 1e-15F);
    for (float inner = 0, inner2 = 0; inner2 < limit2_ && inner <= farthest;
         thickness *= narrow ? 1.1F : 2) {
      const float outer = std::min(std::max(inner, nearest) + thickness,
                                   std::sqrt(limit2_) * kRoughMargin + 1e-15F);
      const float outer2 = outer * outer;
      const Box3f box{point + min_each(directions_.low * inner, directions_.low * outer),
                      point + max_each(directions_.high * inner, directions_.high * outer)};
      const float margin = rounding + 0x1p-20F * outer;
      if (box.grown(margin).overlaps(index.bounds))
        for_each_run<D>(index, box, margin, [&](Range run) HWY_ATTR {
          scan(run, inner2, outer2);
          return true;
        });
      inner = outer;
      inner2 = outer2;
    }
  }

  /// Returns a distance beyond which every ray in the view cone has left the flock's bounds or its
  /// nearest image.
  VOLERY_INLINE float exit_distance(Vec3f point) const {
    const Box3f& flock = others().index.bounds;
    float distance = kFarAway;
    for (int k = 0; k < D; ++k) {
      const float component = std::max(directions_.low[k], -directions_.high[k]);
      const float gap = directions_.low[k] > 0 ? flock.high[k] - point[k] : point[k] - flock.low[k];
      if (component > 0)
        distance = std::min(distance, std::min(gap, world_.torus.max_offset[k]) / component);
    }
    return std::max(1.01F * distance, 0.F);
  }

  /// Offers the boids of a run that are in view, and whose squared distance is in [inner2, outer2).
  VOLERY_INLINE void scan(Range run, float inner2, float outer2) {
    // The compiler can keep these copies in registers.
    const ConstAxes positions = others().positions;
    const Vectors<D> origin = origin_, heading = heading_;
    const Floats cone = cone_;
    for (std::uint32_t first = run.begin; first < run.end; first += kLanes) {
      const Vectors<D> position = load<D>(positions, first);
      const Vectors<D> offset = position - origin;
      const Floats distance2 = dot(offset, offset);
      Mask seen = distance2 < broadcast(std::min(limit2_, outer2));
      if (has_cone_)
        seen = And(seen, Or(distance2 == zero(), in_cone(offset, distance2, heading, cone)));
      seen = And(And(seen, first_lanes(run.end - first)), distance2 >= broadcast(inner2));
      if (any(seen))
        offer(first, And(seen, nearest_image_.holds_for(position, position)), distance2);
    }
  }

  HWY_NOINLINE void offer(std::uint32_t first, Mask seen, Floats distance2) {
    std::array<std::uint32_t, kMaxLanes> bits;
    StoreU(BitCast(kWords, distance2), kWords, bits.data());
    for_each_lane(bits_of(seen),
                  [&](std::uint32_t lane) HWY_ATTR { offer(first + lane, bits[lane]); });
  }

  VOLERY_INLINE bool hit_by_a_ray(std::uint32_t slot) const {
    const Vectors<D> offset = broadcast<D>(others().positions, slot) - origin_;
    const Body<D> body{offset, dot(offset, offset), broadcast_word(others().ids[slot]),
                       static_cast<float>(others().role_at(slot).body.radius)};
    return (bits_of(query_.view.rays->hit(body)) >> lane_ & 1) != 0;
  }

  VOLERY_INLINE void offer(std::uint32_t slot, std::uint32_t distance_bits) {
    const std::uint64_t rank = std::uint64_t{distance_bits} << 32 | others().ids[slot];
    if (count_ == query_.k && rank > found_[count_ - 1].rank) return;
    if (species_ == query_.packet.species.species && slot == query_.packet.flock_slot(lane_))
      return;
    if (query_.view.rays && !hit_by_a_ray(slot)) return;
    int to = count_ < query_.k ? count_++ : count_ - 1;
    for (; to > 0 && found_[to - 1].rank > rank; --to) found_[to] = found_[to - 1];
    found_[to] = {rank, std::uint64_t{species_} << 40 | image_ << 32 | slot};
    // A boid that ties with the last may still take its place, by a lower id.
    if (count_ == query_.k) limit2_ = Found{found_[count_ - 1].rank + (1ULL << 32), 0}.distance2();
  }

  VOLERY_INLINE void emit() {
    const auto end = found_.begin() + count_;
    std::sort(found_.begin(), end,
              [](const Found& a, const Found& b) { return a.order < b.order; });
    FieldOfView<D> all_listed = FieldOfView<D>::all_round(query_.packet, 0);
    all_listed.radius2 = broadcast(kInfinite2);
    std::array<std::uint32_t, kMaxNearest> slots;
    for (auto next = found_.begin(); next != end;) {
      const std::uint64_t source = next->order >> 32;
      std::size_t count = 0;
      for (; next != end && next->order >> 32 == source; ++next)
        slots[count++] = static_cast<std::uint32_t>(next->order);
      Candidates<D> candidates(query_.packet, lanes_of(1U << lane_), world_.species[source >> 8],
                               shift_of(source & 0xff));
      candidates.slots = {slots.data(), count};
      query_.reader(candidates, all_listed);
    }
  }

  Vectors<D> position_, heading_, origin_;
  Floats cone_;
  NearestImage<D> nearest_image_;  ///< This and `origin_` belong to the current image.
  const NearestQuery<D>& query_;
  const StepView& world_;
  std::uint32_t lane_;
  bool has_cone_;
  float limit2_;  ///< Only boids within this squared distance can still count.
  Box3f directions_;

  // The species and the image that are being searched.
  std::uint32_t species_ = 0;
  std::uint64_t image_ = 0;

  int count_ = 0;
  std::array<Found, kMaxNearest> found_;  ///< Sorted by distance, nearest first.
};

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
