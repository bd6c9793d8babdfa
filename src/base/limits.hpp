// The engine's hard limits. docs/reference/limits.md lists the same values.
#pragma once

#include <cstddef>
#include <cstdint>

namespace volery {

inline constexpr std::size_t kMaxBoids = 1'000'000'000;
inline constexpr std::size_t kMaxSpecies = 256;          ///< Each state counts as one more.
inline constexpr std::size_t kMaxStates = 32;            ///< Per species.
inline constexpr std::size_t kMaxTriggers = 256;         ///< Per species.
inline constexpr std::size_t kMaxPairRules = 64;         ///< Per species.
inline constexpr std::size_t kMaxKnots = 4097;           ///< Samples per curve of a pair rule.
inline constexpr std::size_t kMaxPairs = 4'000'000'000;  ///< Per neighbor graph.
inline constexpr std::size_t kMaxSpots = 10'000'000;     ///< Total over all perches.
inline constexpr std::size_t kMaxEvents = 1'000'000;     ///< Per call that takes several steps.
inline constexpr std::size_t kMaxTriangles = 10'000'000;
/// This is enough for `kMaxTriangles` in any of the formats.
inline constexpr std::uint64_t kMaxMeshBytes = std::uint64_t{4} << 30;
inline constexpr std::size_t kMaxFaceCorners = 4096;
inline constexpr std::size_t kMaxHeights = kMaxTriangles / 2;
inline constexpr std::size_t kMaxHullPoints = 4096;
inline constexpr std::size_t kMaxRouteCells = std::size_t{1} << 24;
inline constexpr int kMaxNearest = 255;
inline constexpr int kMaxRays = 256;
inline constexpr int kMaxHits = 16;
inline constexpr int kMaxThreads = 1024;

// These are for a boid's model.
inline constexpr std::size_t kMaxModelBytes = std::size_t{256} << 20;  ///< With its other files.
inline constexpr std::size_t kMaxModelVertices = 100'000;
inline constexpr std::size_t kMaxModelTriangles = 200'000;
inline constexpr std::size_t kMaxModelNodes = 4096;
inline constexpr std::size_t kMaxBones = 1024;        ///< Per skin.
inline constexpr std::size_t kMaxMorphTargets = 256;  ///< Per mesh.
inline constexpr std::size_t kMaxClips = 255;
inline constexpr std::size_t kMaxBlendedClips = 4;
inline constexpr std::size_t kMaxFrames = 4096;  ///< Total over the clips that a species plays.
inline constexpr std::size_t kMaxPoseTexels = 16'000'000;  ///< Those frames times the vertices.
inline constexpr std::size_t kMaxImageSide = 8192;
inline constexpr std::size_t kMaxImagePixels = kMaxImageSide * kMaxImageSide;  ///< In all images.

/// The largest length, speed or weight in a scene. Its square fits a float with room to spare.
inline constexpr double kLargestValue = 1e9;

/// The smallest length, time or mass where 0 makes no sense.
inline constexpr double kSmallestValue = 1e-9;

inline constexpr std::size_t kMaxSceneBytes = std::size_t{16} << 20;
inline constexpr std::size_t kMaxNameBytes = 200;

/// The maximum coordinate of a position along an open axis.
inline constexpr float kFarthest = 1e15F;

}  // namespace volery
