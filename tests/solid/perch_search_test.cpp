// Checks the search for a free spot against a scan of all spots.
#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "gait/perches.hpp"

namespace volery {
namespace {

using PerchList = std::vector<std::uint32_t>;

struct ScannedSpot {
  Vec3f position;
  std::uint32_t perch = 0;
  bool taken = false;
};

std::optional<std::uint32_t> scan_for_nearest(const std::vector<ScannedSpot>& spots,
                                              const PerchList& list, Vec3f point) {
  std::optional<std::uint32_t> best;
  const auto distance2 = [&](std::uint32_t i) {
    return dot(spots[i].position - point, spots[i].position - point);
  };
  for (std::uint32_t i = 0; i < spots.size(); ++i)
    if (!spots[i].taken && (!best || distance2(i) < distance2(*best)) &&
        std::find(list.begin(), list.end(), spots[i].perch) != list.end())
      best = i;
  return best;
}

TEST(PerchSearch, AgreesWithAScanForAnyListOfPerches) {
  std::mt19937 random(1);
  const auto below = [&](std::size_t end) { return static_cast<std::uint32_t>(random() % end); };
  // Points on a small grid make many ties, and put several spots at one place.
  const auto grid_point = [&] { return Vec3f(Vec3<std::uint32_t>{below(9), below(4), below(9)}); };
  std::vector<Perch> model(200);
  std::vector<ScannedSpot> spots;
  for (std::uint32_t perch = 0; perch < model.size(); ++perch) {
    for (std::uint32_t left = perch % 50 == 0 ? 70 : 1 + below(2); left > 0; --left) {
      model[perch].spots.push_back(grid_point());
      spots.push_back({model[perch].spots.back(), perch});
    }
  }
  PerchList all(model.size()), repeats;
  std::iota(all.begin(), all.end(), 0U);
  // This list is as long as that of all perches, but is unsorted and lacks some.
  for (std::size_t i = 0; i < all.size(); ++i) repeats.push_back(below(all.size()));
  const std::vector<PerchList> lists{all, repeats, {7}, {}, {150, 0}, {0, 151}};

  Perches perches(model, nullptr, {});
  int full = 0;
  for (std::size_t round = 0; round < 3000; ++round) {
    // The later lists are first searched when some of their spots are already taken.
    const PerchList& list = lists[below(std::min(1 + round / 100, lists.size()))];
    const Vec3f point = grid_point();
    const std::optional<std::uint32_t> expected = scan_for_nearest(spots, list, point);
    ASSERT_EQ(perches.has_free(list), expected.has_value()) << round;
    ASSERT_EQ(perches.nearest_free(list, point, [](std::uint32_t) { return true; }), expected)
        << round;
    if (!expected && &list == &lists[0]) ++full;
    if (expected) {
      ASSERT_EQ(perches.perch_of(*expected), spots[*expected].perch);
      perches.set_taken(*expected, spots[*expected].taken = true);
    }
    if (const std::uint32_t freed = below(spots.size()); round % 4 == 0)
      perches.set_taken(freed, spots[freed].taken = false);
  }
  EXPECT_GT(full, 0);
}

TEST(PerchSearch, AListWithoutATreeKnowsThatItIsFull) {
  Perches perches({{"a", {{1, 0, 0}}, {}}, {"b", {{2, 0, 0}}, {}}}, nullptr, {});
  perches.set_taken(1, true);
  EXPECT_TRUE(perches.has_free(PerchList{0}));
  EXPECT_FALSE(perches.has_free(PerchList{1}));
  EXPECT_FALSE(Perches().has_free({}));
}

}  // namespace
}  // namespace volery
