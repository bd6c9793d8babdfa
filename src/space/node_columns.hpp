#pragma once

#include "base/simd.hpp"
#include "space/index_view.hpp"
#include "space/orthtree.hpp"

namespace volery {

/// A tree's nodes as a structure of arrays, so that siblings can be tested together with SIMD.
template <int Axes>
struct NodeColumns {
  std::array<std::vector<float>, Axes> low, high;  ///< Padded for vector loads.
  std::vector<NodeLinks> links;

  /// Copies a tree. Nodes of at most `max_leaf` points become leaves, because scanning that many is
  /// faster than descending.
  template <int D>
  void copy(const Orthtree<D>& tree, std::uint32_t max_leaf, const Runner& runner) {
    links.resize(tree.capacity());
    for (int k = 0; k < D; ++k) {
      low[k].resize(tree.capacity() + kMaxLanes);
      high[k].resize(tree.capacity() + kMaxLanes);
    }
    runner.for_ranges(static_cast<std::uint32_t>(tree.nodes().size()), 8192, [&](Range part) {
      for (std::uint32_t i = part.begin; i < part.end; ++i) {
        const auto& node = tree.nodes()[i];
        links[i] = {node.run, node.run.size() > max_leaf ? node.children : Range{}};
        for (int k = 0; k < D; ++k) {
          low[k][i] = node.low[k];
          high[k][i] = node.high[k];
        }
      }
    });
  }
};

}  // namespace volery
