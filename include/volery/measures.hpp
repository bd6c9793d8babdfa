// How ordered a flock is, whether simulated or tracked. Threads never change a bit of a result.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "volery/world.hpp"

namespace volery {

/// The measures of one frame. One that is not defined there is empty.
struct Measures {
  std::size_t count = 0;               ///< The animals that have a position.
  std::optional<double> polarization;  ///< 1 when all head the same way, near 0 in disorder.
  std::optional<double> milling;       ///< 1 when all circle their center the same way.
  std::optional<double> nearest;       ///< The mean distance to the nearest other animal.
  std::optional<double> speed;         ///< The mean speed.
  std::optional<std::size_t> groups;   ///< Animals closer than the link are in one group.

  /// For a table: the measures after `count`, by name and as numbers in the same order.
  static constexpr std::array<std::string_view, 5> kNames{"polarization", "milling", "nearest",
                                                          "speed", "groups"};
  std::array<std::optional<double>, kNames.size()> values() const {
    return {polarization, milling, nearest, speed,
            groups ? std::optional(static_cast<double>(*groups)) : std::nullopt};
  }

  bool operator==(const Measures&) const = default;
};

/// How alike two animals' departures from the mean velocity are, by their distance.
struct Correlation {
  struct Bin {
    double distance = 0;     ///< The mean over its pairs.
    double correlation = 0;  ///< Scaled so that an animal's with itself is 1 on average.
    std::uint64_t pairs = 0;
    std::optional<double> speed{};  ///< The same of the speeds alone, unless all are equal.

    bool operator==(const Bin&) const = default;
  };
  std::vector<Bin> bins;               ///< The nearest first. Those without a pair are left out.
  std::optional<double> length;        ///< The distance at which the correlation first falls to 0.
  std::optional<double> speed_length;  ///< The same for that of the speeds.

  bool operator==(const Correlation&) const = default;
};

/// The shape and inner order of a frame's largest group, as docs/reference/measures.md defines
/// them. What is not defined there is NaN.
struct Structure {
  static constexpr int kRanks = 10;  ///< The neighbors whose anisotropy is measured.
  static constexpr std::array<std::string_view, 12> kNames{
      "share",       "center_speed", "nearest", "polarization", "length",         "thickness",
      "width_ratio", "length_ratio", "level",   "edge_spacing", "velocity_range", "speed_range"};

  std::size_t count = 0;  ///< The animals in the group.
  std::array<double, kNames.size()> values{};
  std::array<double, kRanks> anisotropy{};  ///< Of the nearest neighbor first.
};

/// How far the animals of a group have moved among each other between two frames.
struct Mixing {
  std::size_t count = 0;  ///< Those of the earlier frame's largest group that are in both.
  /// The mean squared displacement about their center.
  std::optional<double> displacement2;
  /// The share of each one's ten nearest that are still among its ten nearest.
  std::optional<double> kept;
};

/// Tracked animals at one moment. Each array holds `dimensions` numbers per animal, for the same
/// animals in the same order. A NaN says that the animal's position or velocity is not known.
struct Frame {
  int dimensions = 2;
  std::span<const float> positions{};
  std::span<const float> velocities{};  ///< If empty, they are the moves since `previous`.
  std::span<const float> previous{};    ///< The positions one frame earlier, if there was one.
  double interval = 1;                  ///< The time since then.
};

/// What the measures need to know of the space that a frame is in.
struct VOLERY_API Arena {
  Vector wrap{};                 ///< The size of each axis that wraps, and 0 for the others.
  std::optional<double> link{};  ///< Without it, groups are not counted.
  int up = 1;                    ///< The axis of gravity.

  /// A scene's wrapped axes, and its largest vision radius as the link if that is finite.
  static Arena of(const Scene& scene);
};

/// Measures one species by its name, or else all boids, in about O(N) on the world's threads.
/// The link defaults to that of `Arena::of`.
VOLERY_API Measures measure(const World& world, std::string_view species = {},
                            std::optional<double> link = {});
VOLERY_API Measures measure(const Frame& frame, const Arena& arena = {},
                            const Options& options = {});

/// The bins are equally wide, and span the flock. Above 2,000 animals, a fixed sample of pairs
/// stands for them all.
VOLERY_API Correlation correlation(const World& world, std::string_view species = {},
                                   int bins = 40);
VOLERY_API Correlation correlation(const Frame& frame, const Arena& arena = {}, int bins = 40);

/// Without a link, all animals are one group.
VOLERY_API Structure structure(const Frame& frame, const Arena& arena = {},
                               const Options& options = {});

/// Compares the frame's `positions` with its `previous` ones, which may be from any time before. An
/// animal that has crossed a wrapped edge since then must be given unwrapped.
VOLERY_API Mixing mixing(const Frame& frame, const Arena& arena = {}, const Options& options = {});

}  // namespace volery
