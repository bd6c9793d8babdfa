#include "volery/tree.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "space/hilbert.hpp"
#include "support/errors.hpp"

namespace volery {
namespace {

using testing::HasSubstr;
using Found = std::vector<std::pair<float, std::uint32_t>>;

/// Small whole numbers times a power of two, so that distances are exact and ties are common.
std::vector<float> lattice_points(std::mt19937& random, std::size_t coordinates, unsigned spread) {
  std::vector<float> points(coordinates);
  for (float& x : points) x = static_cast<float>(random() % spread) / 8 - 3;
  return points;
}

Found by_brute_force(const std::vector<float>& points, const std::vector<float>& query) {
  Found all;
  for (std::size_t i = 0; i < points.size() / query.size(); ++i) {
    double square = 0;
    for (std::size_t k = 0; k < query.size(); ++k)
      square += std::pow(points[i * query.size() + k] - query[k], 2);
    all.emplace_back(static_cast<float>(std::sqrt(square)), static_cast<std::uint32_t>(i));
  }
  std::sort(all.begin(), all.end());
  return all;
}

Found pairs_of(const std::vector<Tree::Neighbor>& neighbors) {
  Found found;
  for (const auto& [index, distance] : neighbors) found.emplace_back(distance, index);
  return found;
}

class TreeIn : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(, TreeIn, testing::Range(1, 9));

TEST_P(TreeIn, QueriesAgreeWithBruteForce) {
  const auto dimensions = static_cast<std::size_t>(GetParam());
  std::mt19937 random(GetParam());
  std::vector<Tree::Neighbor> neighbors;
  for (const std::size_t count : {0, 1, 33, 700, 5000}) {
    for (const unsigned spread : {1, 3, 200}) {  // all at one point, in piles, and scattered
      const std::vector<float> points = lattice_points(random, count * dimensions, spread);
      const Tree tree(points, GetParam());
      for (int trial = 0; trial < 8; ++trial) {
        const std::vector<float> query = lattice_points(random, dimensions, spread + 5);
        const Found all = by_brute_force(points, query);
        const std::size_t k = random() % 50;
        tree.nearest(query, k, neighbors);
        ASSERT_EQ(pairs_of(neighbors), Found(all.begin(), all.begin() + std::min(k, count)));

        const float radius = static_cast<float>(random() % spread + 1) / 8;
        tree.within(query, radius, neighbors);
        Found found = pairs_of(neighbors);
        std::sort(found.begin(), found.end());
        ASSERT_EQ(found, Found(all.begin(), std::lower_bound(all.begin(), all.end(),
                                                             Found::value_type{radius, 0})));
      }
    }
  }
}

TEST(Tree, CopesWithPointsAtEveryScale) {
  std::vector<float> points;
  for (int power = -50; power < 45; ++power)
    for (int copy = 0; copy < 40; ++copy) points.insert(points.end(), 2, std::ldexp(1.F, power));
  const Tree tree(points, 2);
  std::vector<Tree::Neighbor> found;
  for (std::uint32_t i = 0; i < 95 * 40; i += 40) {
    tree.nearest(std::span(points).subspan(std::size_t{i} * 2, 2), 1, found);
    ASSERT_EQ(found.at(0).index, i);
  }
}

TEST(Tree, RefusesWhatItCannotHold) {
  const std::vector<float> points{1, 2, 3, NAN};
  std::vector<Tree::Neighbor> found;
  EXPECT_THAT(error_of([&] { return Tree(points, 9); }), HasSubstr("1 to 8 dimensions"));
  EXPECT_THAT(error_of([&] { return Tree(points, 3); }), HasSubstr("whole points"));
  EXPECT_THAT(error_of([&] { return Tree(points, 2); }),
              HasSubstr("point 1 has the coordinate nan"));
  EXPECT_THAT(error_of([&] { Tree({}, 2).nearest(points, 1, found); }), HasSubstr("4 coordinates"));
}

template <int D>
void walk(Hilbert<D> curve, int levels, std::array<int, D> cell,
          std::vector<std::array<int, D>>& path) {
  if (levels == 0) return path.push_back(cell);
  for (std::uint32_t rank = 0; rank < 1U << D; ++rank) {
    EXPECT_EQ(curve.rank(curve.corner(rank)), rank);
    std::array<int, D> inner = cell;
    for (int k = 0; k < D; ++k)
      inner[k] = 2 * cell[k] + static_cast<int>(curve.corner(rank) >> k & 1);
    walk<D>(curve.within(rank), levels - 1, inner, path);
  }
}

template <int D>
void expect_unit_steps() {
  std::vector<std::array<int, D>> path;
  walk<D>({}, 3, {}, path);
  for (std::size_t i = 1; i < path.size(); ++i) {
    int steps = 0;
    for (int k = 0; k < D; ++k) steps += std::abs(path[i][k] - path[i - 1][k]);
    ASSERT_EQ(steps, 1) << D << "D, cell " << i;
  }
}

TEST(Hilbert, EachCellTouchesTheOneBefore) {
  expect_unit_steps<2>();
  expect_unit_steps<3>();
  expect_unit_steps<5>();
}

}  // namespace
}  // namespace volery
