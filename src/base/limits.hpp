// What the engine refuses to go past. The manual's page on limits states the same.
#pragma once

#include <cstddef>

namespace volery {

inline constexpr std::size_t kMostBoids = 1'000'000'000;
inline constexpr std::size_t kMostSpecies = 256;   ///< With each of their states as one more.
inline constexpr std::size_t kMostStates = 32;     ///< Of one species.
inline constexpr std::size_t kMostTriggers = 256;  ///< Of one species.
inline constexpr std::size_t kMostPairRules = 64;  ///< Of one species.
inline constexpr std::size_t kMostKnots = 4097;    ///< The values of one curve of a pair rule.
inline constexpr std::size_t kMostPairs = 4'000'000'000;  ///< Of a neighbor graph.
inline constexpr std::size_t kMostSpots = 10'000'000;     ///< Of all perches.
inline constexpr std::size_t kMostEvents = 1'000'000;     ///< Of a call of several steps.
inline constexpr std::size_t kMostTriangles = 10'000'000;
inline constexpr std::size_t kMostFaceCorners = 4096;
inline constexpr std::size_t kMostHeights = kMostTriangles / 2;
inline constexpr std::size_t kMostHullPoints = 4096;
inline constexpr std::size_t kMostRouteCells = std::size_t{1} << 24;
inline constexpr int kMostNearest = 255;
inline constexpr int kMostRays = 256;
inline constexpr int kMostHits = 16;
inline constexpr int kMostThreads = 1024;

/// The largest length, speed or weight in a scene. Its square fits a float with room to spare.
inline constexpr double kLargestValue = 1e9;

/// The smallest length, time or mass where 0 makes no sense.
inline constexpr double kSmallestValue = 1e-9;

inline constexpr std::size_t kMostSceneBytes = std::size_t{16} << 20;
inline constexpr std::size_t kMostNameBytes = 200;

/// Where open space ends.
inline constexpr float kFarthest = 1e15F;

}  // namespace volery
