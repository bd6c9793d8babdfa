#include "solid/box_tree.hpp"

#include <algorithm>
#include <bit>

namespace volery {

BoxTree::BoxTree(std::uint32_t count, FunctionRef<Box3d(std::uint32_t)> box_of,
                 std::uint32_t leaf_size) {
  std::vector<Item> items(count);
  for (std::uint32_t i = 0; i < count; ++i) items[i] = {Vec3f(box_of(i).center()), i};
  items_.reserve(count);
  nodes_.reserve(2 * std::min(std::bit_ceil((count + leaf_size - 1) / leaf_size), count));
  if (count > 0) build(items, box_of, leaf_size);
}

// Ties are broken by number and leaves are sorted, so that the tree doesn't depend on the standard
// library's `nth_element`.
void BoxTree::build(std::span<Item> items, FunctionRef<Box3d(std::uint32_t)> box_of,
                    std::uint32_t leaf_size) {
  const std::size_t place = nodes_.size();
  nodes_.emplace_back();
  Node node;
  if (items.size() <= leaf_size) {
    node.begin = static_cast<std::uint32_t>(items_.size());
    for (const Item& item : items) {
      items_.push_back(item.number);
      node.box.add(box_of(item.number));
    }
    node.end = static_cast<std::uint32_t>(items_.size());
    std::sort(items_.begin() + node.begin, items_.end());
  } else {
    Box3f centers;
    for (const Item& item : items) centers.add(item.center);
    const int axis = largest_axis(centers.size());
    const auto before = [axis](const Item& a, const Item& b) {
      return a.center[axis] != b.center[axis] ? a.center[axis] < b.center[axis]
                                              : a.number < b.number;
    };
    const std::span<Item> left = items.first(items.size() / 2);
    std::nth_element(items.begin(), items.begin() + std::ssize(left), items.end(), before);
    for (const std::span<Item> half : {left, items.subspan(left.size())}) {
      const std::size_t child = nodes_.size();
      build(half, box_of, leaf_size);
      node.box.add(nodes_[child].box);
    }
  }
  node.after = static_cast<std::uint32_t>(nodes_.size());
  nodes_[place] = node;
}

}  // namespace volery
