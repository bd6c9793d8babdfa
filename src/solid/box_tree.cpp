#include "solid/box_tree.hpp"

#include <algorithm>
#include <numeric>

namespace volery {

BoxTree::BoxTree(const std::vector<Box3d>& boxes, std::uint32_t leaf_size) : items_(boxes.size()) {
  std::iota(items_.begin(), items_.end(), 0U);
  if (!boxes.empty()) build(boxes, 0, static_cast<std::uint32_t>(boxes.size()), leaf_size);
}

void BoxTree::build(const std::vector<Box3d>& boxes, std::uint32_t begin, std::uint32_t end,
                    std::uint32_t leaf_size) {
  Node node;
  Box3d centers;
  for (std::uint32_t i = begin; i < end; ++i) {
    node.box.add(boxes[items_[i]]);
    centers.add(boxes[items_[i]].center());
  }
  const std::size_t place = nodes_.size();
  nodes_.emplace_back();

  // Ties go by number and leaves are sorted, so no trace is left of how the library selects.
  const auto first = items_.begin();
  if (end - begin <= leaf_size) {
    std::sort(first + begin, first + end);
    node.begin = begin;
    node.end = end;
  } else {
    const int axis = largest_axis(centers.size());
    const auto key = [&](std::uint32_t i) {
      return std::pair(boxes[i].low[axis] + boxes[i].high[axis], i);
    };
    const std::uint32_t middle = begin + (end - begin) / 2;
    std::nth_element(first + begin, first + middle, first + end,
                     [&](std::uint32_t a, std::uint32_t b) { return key(a) < key(b); });
    build(boxes, begin, middle, leaf_size);
    build(boxes, middle, end, leaf_size);
  }
  node.after = static_cast<std::uint32_t>(nodes_.size());
  nodes_[place] = node;
}

}  // namespace volery
