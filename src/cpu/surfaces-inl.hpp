// The distance from points to a mesh, hull or terrain. A lane's result never depends on the other
// lanes, except with `Detail::kLowerBound`.
#if defined(VOLERY_SURFACES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_SURFACES_INL
#undef VOLERY_SURFACES_INL
#else
#define VOLERY_SURFACES_INL
#endif

#include "rules/clearance-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// The offsets from a surface to some points, in the surface's local frame.
struct SurfaceOffsets {
  Vectors<3> offset;
  Floats lower_bound2;  ///< A lower bound on the squared distance, up to rounding.
};

VOLERY_INLINE Vectors<3> offset_from(const Triangle& triangle, const Vectors<3>& point) {
  const auto& corners = triangle.corners;
  const Vec3d normal = unit(cross(corners[1] - corners[0], corners[2] - corners[0]));
  Mask above_face = broadcast_flag(true);
  Vectors<3> nearest = zeros<3>(), from_corner = zeros<3>();
  Floats nearest2 = broadcast(std::numeric_limits<float>::infinity());
  for (int i = 0; i < 3; ++i) {
    const Vec3d edge = corners[(i + 1) % 3] - corners[i];
    from_corner = point - broadcast<3>(corners[i]);
    const Floats along =
        dot(from_corner, broadcast<3>(edge * (1 / std::max(dot(edge, edge), 1e-36))));
    const Vectors<3> from_edge =
        from_corner - broadcast<3>(edge) * clamp(along, zero(), broadcast(1.F));
    const Floats distance2 = dot(from_edge, from_edge);
    nearest = select(distance2 < nearest2, from_edge, nearest);
    nearest2 = Min(distance2, nearest2);
    above_face = And(above_face, dot(from_corner, broadcast<3>(cross(normal, edge))) > zero());
  }
  return select(above_face, broadcast<3>(normal) * dot(from_corner, broadcast<3>(normal)), nearest);
}

VOLERY_INLINE Floats distance2_to(const Box3d& box, const Vectors<3>& point) {
  Vectors<3> gap;
  for (int k = 0; k < 3; ++k)
    gap[k] = Max(Max(broadcast(box.low[k]) - point[k], point[k] - broadcast(box.high[k])), zero());
  return dot(gap, gap);
}

/// Finds the nearest triangle for each lane. A lane with none within `reach2` gets that value and a
/// zero offset. A triangle counts as no nearer than its box, and a tie goes to the lowest index, so
/// the order of the traversal doesn't matter.
HWY_NOINLINE inline SurfaceOffsets nearest_offsets(const TriangleTree& surface,
                                                   const Vectors<3>& point, Floats reach2) {
  const std::span<const BoxTree::Node> nodes = surface.boxes().nodes();
  SurfaceOffsets best{zeros<3>(), reach2};
  Words best_item = broadcast_word(0);
  struct Pending {
    Floats distance2;
    std::uint32_t node;
  };
  std::array<Pending, BoxTree::kMaxDepth + 1> pending;
  pending[0] = {distance2_to(nodes[0].box, point), 0};
  for (std::size_t count = 1; count > 0;) {
    const Pending next = pending[--count];
    const Mask open = next.distance2 <= best.lower_bound2;
    if (!any(open)) continue;
    const BoxTree::Node& node = nodes[next.node];
    for (std::uint32_t i = node.begin; i < node.end; ++i) {
      const Vectors<3> offset = offset_from(surface.triangles()[surface.boxes().item(i)], point);
      const Floats distance2 = Max(dot(offset, offset), next.distance2);
      const Mask nearer =
          Or(distance2 < best.lower_bound2,
             And(distance2 == best.lower_bound2, less(broadcast_word(i), best_item)));
      best = {select(nearer, offset, best.offset), select(nearer, distance2, best.lower_bound2)};
      best_item = select(nearer, broadcast_word(i), best_item);
    }
    if (node.begin < node.end) continue;
    const std::uint32_t left = next.node + 1, right = nodes[left].after;
    const Floats to_left = distance2_to(nodes[left].box, point),
                 to_right = distance2_to(nodes[right].box, point);
    const bool left_first = 2 * count_lanes(And(open, to_left <= to_right)) >= count_lanes(open);
    pending[count + (left_first ? 1 : 0)] = {to_left, left};
    pending[count + (left_first ? 0 : 1)] = {to_right, right};
    count += 2;
  }
  return best;
}

/// Each lane's lattice cell: where its four rows of two nodes begin, in floats, and the point's
/// position in the cell, from 0 to 1.
struct LatticeCells {
  std::array<std::array<std::uint32_t, kMaxLanes>, 4> rows;
  LaneArrays<3> fraction;

  VOLERY_INLINE explicit LatticeCells(const Vectors<3>& within) : fraction(within) {}
};

/// Interpolates the lattice trilinearly. It takes one lane at a time, with a sample's four floats
/// in one vector, which is faster than 32 gathers.
VOLERY_INLINE SurfaceOffsets blend_nodes(const Lattice& lattice, const LatticeCells& cells,
                                         Mask lanes) {
  constexpr hn::CappedTag<float, 4> kFour;
  const float* const floats = lattice.nodes[0].data();
  std::array<float, std::size_t{4} * kLanes> samples;
  for (std::size_t i = 0; i < 4; ++i) store(zero(), &samples[i * kLanes]);
  for (LaneBits left = bits_of(lanes); left != 0; left &= left - 1) {
    const auto i = static_cast<std::size_t>(std::countr_zero(left));
    for (std::size_t j = 0; j < 4; j += hn::MaxLanes(kFour)) {
      const auto between = [&](auto a, auto b, int k) VOLERY_INLINE_LAMBDA {
        return a + (b - a) * Set(kFour, cells.fraction.axes[k][i]);
      };
      const auto row = [&](int number) VOLERY_INLINE_LAMBDA {
        const float* first = floats + cells.rows[number][i] + j;
        return between(LoadU(kFour, first), LoadU(kFour, first + 4), 0);
      };
      StoreU(between(between(row(0), row(1), 1), between(row(2), row(3), 1), 2), kFour,
             &samples[4 * i + j]);
    }
  }
  SurfaceOffsets found;
  LoadInterleaved4(kFloats, samples.data(), found.offset[0], found.offset[1], found.offset[2],
                   found.lower_bound2);
  return found;
}

/// The vector form of `Lattice::at`. It computes node indices in floats, which hold them exactly.
VOLERY_INLINE SurfaceOffsets blended_offsets(const Lattice& lattice, const Vectors<3>& point,
                                             Mask lanes, Ints& cell_number) {
  const auto number = [](int whole)
                          VOLERY_INLINE_LAMBDA { return broadcast(static_cast<float>(whole)); };
  Vectors<3> outside, cell, fraction, part, fine_fraction;
  for (int k = 0; k < 3; ++k) {
    const Floats inner =
        clamp(point[k], broadcast(lattice.box.low[k]), broadcast(lattice.box.high[k]));
    const Floats steps =
        masked(lanes, (inner - broadcast(lattice.box.low[k])) * broadcast(1 / lattice.spacing));
    outside[k] = point[k] - inner;
    cell[k] = Min(Floor(steps), number(lattice.last_cell[k]));
    fraction[k] = steps - cell[k];
    part[k] = Min(Floor(fraction[k] * number(lattice.cuts)), number(lattice.cuts - 1));
    fine_fraction[k] = fraction[k] * number(lattice.cuts) - part[k];
  }
  const Floats coarse =
      cell[0] + cell[1] * number(lattice.coarse.row) + cell[2] * number(lattice.coarse.layer);
  cell_number = ConvertTo(kInts, coarse);
  const Floats brick =
      lattice.cuts == 1
          ? zero()
          : ConvertTo(kFloats, GatherIndex(kInts, lattice.bricks.data(), cell_number));
  const Mask fine = brick > zero();
  fraction = select(fine, fine_fraction, fraction);
  const Floats row = select(fine, number(lattice.fine.row), number(lattice.coarse.row));
  const Floats layer = select(fine, number(lattice.fine.layer), number(lattice.coarse.layer));
  const Floats first = select(fine, brick + part[0] + part[1] * row + part[2] * layer, coarse);
  LatticeCells cells(fraction);
  const auto store_row = [&](int i, Floats node) VOLERY_INLINE_LAMBDA {
    StoreU(BitCast(kWords, ShiftLeft<2>(ConvertTo(kInts, node))), kWords, cells.rows[i].data());
  };
  store_row(0, first);
  store_row(1, first + row);
  store_row(2, first + layer);
  store_row(3, first + row + layer);

  const SurfaceOffsets blend = blend_nodes(lattice, cells, lanes);
  const Floats spacing =
      select(fine, broadcast(lattice.fine_spacing()), broadcast(lattice.spacing));
  const Floats excess =
      spacing * spacing * dot(fraction, broadcast<3>(Vec3f::splat(1)) - fraction) +
      broadcast(Lattice::kRounding * lattice.spacing * lattice.spacing);
  return {blend.offset + outside, Max(blend.lower_bound2 - excess, zero()) + dot(outside, outside)};
}

/// Transforms points into the frame in which a surface was baked.
template <int D>
VOLERY_INLINE Vectors<3> to_baked_frame(const Primitive& frame, Vectors<D> point) {
  const auto [scale, per_scale, lowest] = frame.size.at;
  point[1] = Max(point[1], broadcast(lowest));
  Vectors<3> local = zeros<3>();
  for (int k = 0; k < D; ++k)
    local[k] =
        dot(point - broadcast<D>(frame.at), broadcast<D>(frame.axes[k])) * broadcast(per_scale);
  return clamp_each(local, kFarthest);
}

/// Returns lanes that are certainly within `reach` of a surface, without a query of its triangles.
/// The lattice's closest coarse node knows a point on the surface, which bounds the distance.
template <int D>
VOLERY_INLINE Mask surely_near_surface(const SolidSet::Entry& entry, const Vectors<D>& point,
                                       Mask lanes, Floats reach) {
  const Lattice& lattice = entry.surface->lattice;
  Vectors<3> offset = to_baked_frame(entry.primitive, point);
  const std::array<int, 3> strides{1, lattice.coarse.row, lattice.coarse.layer};
  Floats node = zero();
  for (int k = 0; k < D; ++k) {
    const Floats from_low = offset[k] - broadcast(lattice.box.low[k]);
    const Floats steps = clamp(Floor(from_low * broadcast(1 / lattice.spacing) + broadcast(0.5F)),
                               zero(), broadcast(static_cast<float>(lattice.last_cell[k] + 1)));
    offset[k] = from_low - steps * broadcast(lattice.spacing);
    node = node + steps * broadcast(static_cast<float>(strides[k]));
  }
  const Ints first_float = ShiftLeft<2>(ConvertTo(kInts, masked(lanes, node)));
  for (int k = 0; k < 3; ++k)
    offset[k] = offset[k] + GatherIndex(kFloats, &lattice.nodes[0][k], first_float);
  const Floats upper_bound = length(offset) * broadcast(entry.primitive.size[0] * 1.001F) +
                             broadcast(2 * entry.primitive.rounding);
  return And(lanes, upper_bound < reach);
}

template <int D>
HWY_NOINLINE Clearance<D> clearance_from_surface(const SolidSet::Entry& entry, Vectors<D> point,
                                                 Mask lanes, Floats reach, Detail detail) {
  // A mesh of up to this many triangles is cheap to query exactly.
  constexpr std::size_t kMaxSimpleTriangles = 512;
  const Primitive& frame = entry.primitive;
  const auto [scale, per_scale, lowest] = frame.size.at;
  const BakedSurface& surface = *entry.surface;
  const Vectors<3> local = to_baked_frame(frame, point);
  // The reach is padded, so that a surface that is out of reach stays so after the lower bound is
  // shrunk below.
  const Floats own_reach = Min(reach * broadcast(per_scale * 1.001F), broadcast(kFarAway));

  Ints cell;
  SurfaceOffsets found = blended_offsets(surface.lattice, local, lanes, cell);
  Mask near = And(lanes, found.lower_bound2 < own_reach * own_reach);
  if (detail == Detail::kSmooth ||
      (detail == Detail::kOpenings && surface.tree.triangles().size() > kMaxSimpleTriangles)) {
    near = And(near, own_reach < broadcast(2 * surface.lattice.fine_spacing()));
    if (any(near))
      near = And(near, own_reach < GatherIndex(kFloats, surface.lattice.blurs.data(), cell) *
                                       broadcast(2.F));
  }
  // The walk through the triangles may cost more than the scalar sweeps that it could spare: a few
  // lanes share little of it in a large mesh, and a terrain's sweep has a quick test of its own.
  constexpr std::size_t kMinSharingLanes = 6;
  if (detail == Detail::kLowerBound && surface.tree.triangles().size() > kMaxSimpleTriangles &&
      (surface.obstacle.heights || count_lanes(near) < kMinSharingLanes))
    near = broadcast_flag(false);
  if (any(near)) {
    const SurfaceOffsets nearest =
        nearest_offsets(surface.tree, local, select(near, own_reach * own_reach, broadcast(-1.F)));
    found = {select(near, nearest.offset, found.offset),
             select(near, nearest.lower_bound2, found.lower_bound2)};
  }

  const Floats lower_bound = Sqrt(found.lower_bound2),
               distance = Max(length(found.offset), lower_bound);
  Vectors<D> normal = zeros<D>();
  for (int k = 0; k < D; ++k) normal = normal + broadcast<D>(frame.axes[k]) * found.offset[k];
  return {Min(distance * broadcast(scale), broadcast(kFarAway)), normal * inverse(distance),
          lower_bound * broadcast(scale * 0.9999F)};
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
