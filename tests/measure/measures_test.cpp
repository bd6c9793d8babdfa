#include "volery/measures.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <numbers>
#include <random>

#include "support/errors.hpp"

namespace volery {
namespace {

using testing::HasSubstr;
using Floats = std::vector<float>;

constexpr float kGap = std::numeric_limits<float>::quiet_NaN();

Options on_threads(int threads) {
  Options options;
  options.threads = threads;
  return options;
}

/// Clumps of every tightness, piles and stragglers, in a box of 10 from -3.
Floats clumps(int count, int dimensions, std::mt19937& random) {
  const auto uniform = [&] { return static_cast<float>(random() >> 8) * 0x1p-24F; };
  Floats points;
  while (std::ssize(points) < count * dimensions) {
    const Vector center{10 * uniform() - 3, 10 * uniform() - 3, 10 * uniform() - 3};
    const float width = std::array{0.0F, 0.01F, 0.5F, 3.0F, 10.0F}[random() % 5];
    for (auto left = 1 + random() % 90; left > 0; --left)
      for (int k = 0; k < dimensions; ++k) points.push_back(center[k] + width * uniform());
  }
  points.resize(count * dimensions);
  return points;
}

/// The mean nearest distance and the groups, from all pairs.
std::pair<double, std::size_t> by_all_pairs(const Frame& frame, const Arena& arena) {
  const std::size_t count = frame.positions.size() / frame.dimensions;
  const auto distance = [&](std::size_t i, std::size_t j) {
    double sum = 0;
    for (int k = 0; k < frame.dimensions; ++k) {
      double offset = double{frame.positions[i * frame.dimensions + k]} -
                      frame.positions[j * frame.dimensions + k];
      if (arena.wrap[k] > 0) offset -= arena.wrap[k] * std::round(offset / arena.wrap[k]);
      sum += offset * offset;
    }
    return std::sqrt(sum);
  };
  double total = 0;
  std::size_t groups = 0;
  std::vector<bool> reached(count);
  for (std::size_t first = 0; first < count; ++first) {
    if (reached[first]) continue;
    ++groups;
    reached[first] = true;
    for (std::vector<std::size_t> open{first}; !open.empty();) {
      const std::size_t i = open.back();
      open.pop_back();
      double nearest = std::numeric_limits<double>::infinity();
      for (std::size_t j = 0; j < count; ++j) {
        const double apart = distance(i, j);
        if (j != i) nearest = std::min(nearest, apart);
        if (reached[j] || apart >= *arena.link) continue;
        reached[j] = true;
        open.push_back(j);
      }
      total += nearest;
    }
  }
  return {total / static_cast<double>(count), groups};
}

TEST(Measures, NearestAndGroupsAreThoseOfAllPairs) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const int dimensions = 2 + trial % 2;
    const Floats points = clumps(2 + static_cast<int>(random() % 600), dimensions, random);
    Arena arena{{}, std::array{0.003, 0.1, 0.4, 1.5, 6.0}[trial % 5]};
    for (int k = 0; k < dimensions; ++k)
      arena.wrap[k] = std::array{0.0F, 10.0F, 21.0F}[random() % 3];
    const Measures measures = measure({dimensions, points}, arena);
    const auto [nearest, groups] = by_all_pairs({dimensions, points}, arena);
    EXPECT_NEAR(*measures.nearest, nearest, 1e-6) << "trial " << trial;
    EXPECT_EQ(measures.groups, groups) << "trial " << trial;
  }
}

TEST(Measures, ThreadsChangeNoBit) {
  std::mt19937 random(2);
  const Floats points = clumps(30'000, 3, random);
  const Floats velocities = clumps(30'000, 3, random);
  const Arena arena{{10, 0, 10}, 0.2};
  const Measures alone = measure({3, points, velocities}, arena, on_threads(1));
  EXPECT_GT(*alone.groups, 100U);
  for (const int threads : {2, 7})
    EXPECT_EQ(measure({3, points, velocities}, arena, on_threads(threads)), alone);
}

// All pairs of so many would outlast the test's time limit.
TEST(Measures, PilesAndCollapsedFlocksNeedNoPairs) {
  constexpr std::size_t kEach = 500'000;
  Floats points(2 * kEach, 0);
  for (std::size_t i = 0; i < kEach; ++i) {
    const std::size_t row = i / 1024;
    points.insert(points.end(),
                  {2 + static_cast<float>(i % 1024) / 4096, static_cast<float>(row) / 4096});
  }
  const Measures measures = measure({2, points}, {{}, 2});
  EXPECT_EQ(measures.nearest, 0.5 / 4096);
  EXPECT_EQ(measures.groups, 2U);  // exactly the link apart
}

TEST(Measures, ARingMillsWhereverTheSeamIs) {
  for (const float center : {5.0F, 0.0F, 9.5F}) {
    Floats points;
    Floats velocities;
    for (int i = 0; i < 12; ++i) {
      const float angle = std::numbers::pi_v<float> * static_cast<float>(i) / 6;
      points.insert(points.end(),
                    {std::fmod(center + std::cos(angle) + 10, 10.0F), std::sin(angle)});
      velocities.insert(velocities.end(), {-3 * std::sin(angle), 3 * std::cos(angle)});
    }
    const Measures measures = measure({2, points, velocities}, {{10, 0, 0}, 0.6});
    EXPECT_NEAR(*measures.milling, 1, 1e-6);
    EXPECT_NEAR(*measures.polarization, 0, 1e-6);
    EXPECT_NEAR(*measures.speed, 3, 1e-6);
    EXPECT_NEAR(*measures.nearest, 2 * std::sin(std::numbers::pi / 12), 1e-6);
    EXPECT_EQ(measures.groups, 1U);
  }
}

TEST(Measures, AnAnimalAtTheCenterDoesNotMill) {
  EXPECT_EQ(measure({2, Floats{3.3F, 7.1F}, Floats{1, 2}}, {{10, 10, 0}}).milling, 0);
}

TEST(Measures, GapsAndAnimalsAtRestCountAsDefined) {
  // One moves over the seam, one rests, one is new and one is lost.
  const Floats previous{9, 0, 1, 3, kGap, kGap, 5, 5};
  const Floats points{1, 0, 1, 3, 1, 4, kGap, 5};
  const Measures measures = measure({2, points, {}, previous, 0.5}, {{10, 0, 0}});
  EXPECT_EQ(measures.count, 3U);
  EXPECT_EQ(measures.polarization, 0.5);
  EXPECT_EQ(measures.speed, 2);
  EXPECT_DOUBLE_EQ(*measures.nearest, (3 + 1 + 1) / 3.0);
  EXPECT_NEAR(*measures.milling, 0.5, 1e-12);
  EXPECT_EQ(measures.groups, std::nullopt);
}

TEST(Measures, WhatIsNotDefinedIsEmpty) {
  EXPECT_EQ(measure(Frame{}), Measures{});
  EXPECT_EQ(measure(Frame{}, {{}, 1}).groups, 0U);
  EXPECT_EQ(measure({2, Floats{1, 2}}, {{}, 1}), (Measures{1, {}, {}, {}, {}, 1}));
}

TEST(Measures, BadFramesAreRefusedWithTheCause) {
  const Floats two{1, 2};
  const auto error = [](const Frame& frame, const Arena& arena = {}) {
    return error_of([&] { measure(frame, arena); });
  };
  EXPECT_THAT(error({4, two}), HasSubstr("2 or 3 dimensions"));
  EXPECT_THAT(error({3, two}), HasSubstr("whole positions"));
  EXPECT_THAT(error({2, two, Floats{1}}), HasSubstr("1 of velocities"));
  EXPECT_THAT(error({2, two, {}, Floats{1}}), HasSubstr("1 of previous"));
  EXPECT_THAT(error({2, two, {}, two, 0}), HasSubstr("time between frames"));
  EXPECT_THAT(error({2, Floats{1, 1e30F}}), HasSubstr("position of animal 0"));
  EXPECT_THAT(error({2, two}, {{-1, 0, 0}}), HasSubstr("wrap must"));
  EXPECT_THAT(error({2, two}, {{}, 0}), HasSubstr("link must"));
}

TEST(Measures, AWorldIsMeasuredWholeOrBySpecies) {
  const Scene scene = Scene::from_text(R"(
    world = { size = [20, 20], edges = "wrap" }
    species.a.vision.radius = 1
    species.b.vision.radius = 3)");
  const World world(scene, std::vector<Boid>{{0, 0, {1, 1, 0}, {2, 0, 0}},
                                             {1, 1, {10, 1, 0}, {-4, 0, 0}},
                                             {2, 0, {19, 1, 0}, {6, 0, 0}}});
  const auto no_milling = testing::Optional(testing::DoubleNear(0, 1e-12));
  EXPECT_THAT(measure(world), testing::FieldsAre(3U, 1.0 / 3, no_milling, 13.0 / 3, 4, 2U));
  EXPECT_THAT(measure(world, "a"), testing::FieldsAre(2U, 1, no_milling, 2, 4, 1U));
  EXPECT_EQ(measure(world, "a", 2).groups, 2U);
  EXPECT_EQ(world.polarization(), 1.0 / 3);
  EXPECT_THAT(error_of([&] { measure(world, "c"); }), HasSubstr("no species \"c\""));
}

TEST(Measures, UnlimitedVisionGivesNoLink) {
  EXPECT_EQ(Arena::of(Scene::from_text("species.a.vision.nearest = 7")).link, std::nullopt);
}

TEST(Correlation, TwoPairsThatPartAreAlikeWithinAndOppositeBetween) {
  const Floats points{0, 0, 1, 0, 10, 0, 11, 0};
  const Correlation result = correlation({2, points, Floats{5, 2, 5, 2, 5, -2, 5, -2}}, {}, 2);
  EXPECT_THAT(result.bins,
              testing::ElementsAre(Correlation::Bin{1, 1, 2}, Correlation::Bin{10, -1, 4}));
  EXPECT_EQ(result.length, 5.5);
}

TEST(Correlation, AnimalsThatAllMoveAlikeHaveNone) {
  const Floats points{0, 0, 1, 0, 2, 0};
  EXPECT_EQ(correlation({2, points, {}, Floats{0, 1, 1, 1, 2, 1}, 0.3}), Correlation{});
}

// On a ring of 100, velocities that turn once around it have C(r) = cos(2π r / 100).
TEST(Correlation, ALargeFlockIsSampled) {
  Floats points;
  Floats velocities;
  for (int i = 0; i < 10'000; ++i) {
    const float angle = std::numbers::pi_v<float> * static_cast<float>(i) / 5000;
    points.insert(points.end(), {static_cast<float>(i) / 100, 0});
    velocities.insert(velocities.end(), {std::cos(angle), std::sin(angle)});
  }
  const Correlation result = correlation({2, points, velocities}, {{100, 0, 0}});
  ASSERT_EQ(result.bins.size(), 40U);
  for (const Correlation::Bin& bin : result.bins) {
    EXPECT_NEAR(bin.correlation, std::cos(std::numbers::pi * bin.distance / 50), 1e-3);
    EXPECT_NEAR(static_cast<double>(bin.pairs), 50'000, 1500);
  }
  EXPECT_NEAR(*result.length, 25, 0.01);
}

}  // namespace
}  // namespace volery
