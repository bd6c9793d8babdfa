#include "world/direction/matching.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace volery {
namespace {

using Order = std::vector<std::uint32_t>;

Order identity_order(std::size_t count) {
  Order order(count);
  std::iota(order.begin(), order.end(), 0U);
  return order;
}

/// A stable sort by `bin_of(index)`, which is below `bins`.
template <class BinOf>
void counting_sort(Order& order, std::size_t bins, const BinOf& bin_of) {
  Order starts(bins + 1), sorted(order.size());
  for (std::uint32_t index = 0; index < order.size(); ++index) ++starts[bin_of(index) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (const std::uint32_t index : order) sorted[starts[bin_of(index)]++] = index;
  order.swap(sorted);
}

constexpr int kRadixBits = 11;

void radix_sort(Order& order, std::span<const std::uint32_t> keys, int bits) {
  for (int shift = 0; shift < bits; shift += kRadixBits)
    counting_sort(order, 1 << kRadixBits, [&](std::uint32_t index) {
      return keys[index] >> shift & ((1 << kRadixBits) - 1);
    });
}

Box3d bounds_of(std::span<const Vec3f> points) {
  Box3f box;
  for (const Vec3f point : points) box.add(point);
  return {Vec3d(box.low), Vec3d(box.high)};
}

struct Cut {
  int axis;
  std::uint64_t slabs;
};

/// The cuts, longest axis first, that divide a box into about `count` cubes.
std::vector<Cut> cuts_for(Vec3d size, std::size_t count) {
  const auto slabs = [&](int axis, double side) {
    return side > 0 ? std::max(size[axis] / side, 1.0) : 1;
  };
  double fine = 0, coarse = largest(size);
  for (int i = 0; i < 40; ++i) {
    const double side = (fine + coarse) / 2;
    (slabs(0, side) * slabs(1, side) * slabs(2, side) > static_cast<double>(count) ? fine
                                                                                   : coarse) = side;
  }
  std::array axes{0, 1, 2};
  std::stable_sort(axes.begin(), axes.end(), [&](int a, int b) { return size[a] > size[b]; });
  std::vector<Cut> cuts;
  for (const int axis : axes)
    if (const auto whole = static_cast<std::uint64_t>(slabs(axis, coarse));
        whole > 1 || cuts.empty())
      cuts.push_back({axis, whole});
  return cuts;
}

Order order_by_cells(std::span<const Vec3f> points, const std::vector<Cut>& cuts) {
  constexpr int kKeyBits = 2 * kRadixBits;
  const Box3d box = bounds_of(points);
  Order order = identity_order(points.size()), keys(points.size()), groups(points.size());
  std::uint64_t group_count = 1;
  for (const auto [axis, slabs] : cuts) {
    const double extent = box.size()[axis], scale = extent > 0 ? ((1 << kKeyBits) - 1) / extent : 0;
    for (std::size_t i = 0; i < points.size(); ++i)
      keys[i] = static_cast<std::uint32_t>((points[i][axis] - box.low[axis]) * scale);
    radix_sort(order, keys, kKeyBits);
    if (group_count > 1)
      counting_sort(order, group_count, [&](std::uint32_t index) { return groups[index]; });
    group_count *= slabs;
    for (std::size_t rank = 0; rank < order.size(); ++rank)
      groups[order[rank]] = static_cast<std::uint32_t>(rank * group_count / order.size());
  }
  return order;
}

}  // namespace

Order ascending_order(std::span<const std::uint32_t> keys) {
  Order order = identity_order(keys.size());
  radix_sort(order, keys, 32);
  return order;
}

Order match_points(std::span<const Vec3f> from, std::span<const Vec3f> to) {
  if (from.size() < 2) return identity_order(from.size());
  const std::vector<Cut> cuts = cuts_for(bounds_of(to).size(), to.size());
  const Order sources = order_by_cells(from, cuts), targets = order_by_cells(to, cuts);
  Order partners(from.size());
  for (std::size_t rank = 0; rank < partners.size(); ++rank)
    partners[sources[rank]] = targets[rank];
  return partners;
}

}  // namespace volery
