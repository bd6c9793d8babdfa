#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/function_ref.hpp"
#include "base/vec3.hpp"

namespace volery {

/// A bounding volume hierarchy over numbered boxes. The same boxes always make the same tree.
class BoxTree {
 public:
  BoxTree() = default;
  BoxTree(std::uint32_t count, FunctionRef<Box3d(std::uint32_t)> box_of, std::uint32_t leaf_size);

  /// Nodes are stored in depth-first order. Only leaves have items.
  struct Node {
    Box3d box;
    std::uint32_t begin = 0, end = 0;
    std::uint32_t after = 0;  ///< The first node that is not below this one.
  };

  /// Calls `visit(number)` for the items under the boxes that pass `wanted(box)`.
  template <class Wanted, class Visit>
  void for_each(const Wanted& wanted, const Visit& visit) const {
    for (std::size_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      if (!wanted(node.box)) {
        at = node.after;
        continue;
      }
      for (std::uint32_t i = node.begin; i < node.end; ++i) visit(items_[i]);
      ++at;
    }
  }

  /// The root is first, a node's first child follows it, and the second comes `after` that one.
  std::span<const Node> nodes() const { return nodes_; }
  std::uint32_t item(std::uint32_t i) const { return items_[i]; }

  /// Every split halves the items, so 32-bit item numbers bound the depth.
  static constexpr std::size_t kMaxDepth = 32;

  /// Visits the items under boxes whose `cost(box)` is at most `limit`, cheap boxes first.
  /// `visit` may lower the limit.
  template <class Cost, class Visit>
  void search(const Cost& cost, const double& limit, const Visit& visit) const {
    if (nodes_.empty()) return;
    struct Pending {
      double cost;
      std::uint32_t node;
    };
    std::array<Pending, kMaxDepth + 1> pending;
    std::size_t count = 0;
    pending[count++] = {cost(nodes_[0].box), 0};
    while (count > 0) {
      const Pending next = pending[--count];
      if (next.cost > limit) continue;
      const Node& node = nodes_[next.node];
      for (std::uint32_t i = node.begin; i < node.end; ++i) visit(items_[i]);
      if (node.begin < node.end) continue;
      const Node& left = nodes_[next.node + 1];
      Pending nearer{cost(left.box), next.node + 1};
      Pending farther{cost(nodes_[left.after].box), left.after};
      if (farther.cost < nearer.cost) std::swap(nearer, farther);
      pending[count++] = farther;
      pending[count++] = nearer;
    }
  }

 private:
  struct Item {
    Vec3f center;
    std::uint32_t number;
  };

  void build(std::span<Item> items, FunctionRef<Box3d(std::uint32_t)> box_of,
             std::uint32_t leaf_size);

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> items_;
};

}  // namespace volery
