#include "volery/tree.hpp"

#include <cmath>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "space/tree_queries.hpp"

namespace volery {
namespace {

bool usable(float coordinate) { return std::abs(coordinate) <= kFarthest; }

void check_query(std::span<const float> point, std::size_t dimensions) {
  if (point.size() != dimensions)
    fail("the point has {} coordinates, but the tree has {} dimensions", point.size(), dimensions);
  for (const float x : point)
    if (!usable(x)) fail("the point has the coordinate {} (expected within ±{})", x, kFarthest);
}

void take_roots(std::vector<Tree::Neighbor>& found) {
  for (Tree::Neighbor& neighbor : found) neighbor.distance = std::sqrt(neighbor.distance);
}

}  // namespace

Tree::Tree(std::span<const float> coordinates, int dimensions) {
  if (dimensions < 1 || dimensions > kMaxDimensions)
    fail("a tree has 1 to {} dimensions, not {}", kMaxDimensions, dimensions);
  if (coordinates.size() % dimensions != 0)
    fail("{} coordinates don't make whole points of {} dimensions", coordinates.size(), dimensions);
  if (coordinates.size() / dimensions > kMaxBoids)
    fail("a tree holds at most {} points, not {}", kMaxBoids, coordinates.size() / dimensions);
  for (std::size_t i = 0; i < coordinates.size(); ++i)
    if (!usable(coordinates[i]))
      fail("point {} has the coordinate {} (expected within ±{})", i / dimensions, coordinates[i],
           kFarthest);
  queries_ = TreeQueries::build(coordinates, dimensions);
}

Tree::Tree(Tree&& other) noexcept = default;
Tree& Tree::operator=(Tree&& other) noexcept = default;
Tree::~Tree() = default;

void Tree::within(std::span<const float> point, float radius, std::vector<Neighbor>& found) const {
  check_query(point, queries_->dimensions());
  if (std::isnan(radius) || radius < 0) fail("the radius must be 0 or more, not {}", radius);
  found.clear();
  queries_->within(point.data(), radius * radius, found);
  take_roots(found);
}

void Tree::nearest(std::span<const float> point, std::size_t k,
                   std::vector<Neighbor>& found) const {
  check_query(point, queries_->dimensions());
  found.clear();
  if (k > 0) queries_->nearest(point.data(), k, found);
  take_roots(found);
}

}  // namespace volery
