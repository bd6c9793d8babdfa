// The SIMD pass of a bulk read. Boids are taken in the order of their slots and written to their
// rows, since one scattered write costs less than a scattered read from each column.
#pragma once

#include <cstddef>
#include <span>

#include "animation/playlist.hpp"
#include "scene/bounds.hpp"
#include "volery/buffers.hpp"
#include "world/state/rows.hpp"

namespace volery {

constexpr std::size_t floats_in(MatrixLayout layout) {
  return layout == MatrixLayout::kRows2x4 ? 8 : layout == MatrixLayout::kRows3x4 ? 12 : 16;
}

/// One of the host's buffers. Its entries need not be aligned.
struct ReadTarget {
  std::byte* data = nullptr;
  std::size_t stride = 0;  ///< Bytes.

  explicit operator bool() const { return data != nullptr; }
};

/// A read whose arguments have been checked.
struct ReadJob {
  ReadTarget ids, species, positions, velocities, rotations, matrices, motion, states, animation,
      clips;
  MatrixLayout layout;
  float scale;
  Convention convention;
  Quaternion rest_rotation;  ///< What the host reads for a boid that isn't rotated in the scene.
  Bounds bounds;
  float dt;    ///< Seconds.
  float part;  ///< How far through the last step the poses are.
  std::uint64_t look_key;
  /// In the scene's axes, with unit normals, and moved outward by the margin.
  std::span<const ClipPlane> frustum;
  bool wants_box;
  const Rows* rows;  ///< Null unless the boids are written in id order.
  bool by_species;   ///< Whether a row is counted among the boid's species alone.

  bool needs_rotations() const { return rotations || matrices || motion; }
  bool needs_positions() const { return positions || matrices || motion || wants_box; }
  bool needs_travels() const { return motion || (needs_positions() && part < 1); }
  bool needs_poses() const { return needs_rotations() || needs_travels() || animation || clips; }
};

/// Consecutive boids of one species.
struct ReadPart {
  const Flock& flock;
  std::uint32_t species;
  Range slots;
  std::uint32_t first_row;      ///< Where its first boid goes, unless they are in id order.
  const PlayedClip* only_clip;  ///< What all boids loop, if the species has a model but no mixers.
};

struct ReadResult {
  std::uint32_t count = 0;  ///< The boids that were written.
  Box3f box;                ///< In the host's axes.
};

struct ReadKernels {
  /// Counts the boids that the frustum lets through.
  std::uint32_t (*count)(const ReadJob& job, const Flock& flock, Range slots);
  ReadResult (*fill)(const ReadJob& job, const ReadPart& part);
};

ReadKernels read_kernels_for(SimdTarget target);

}  // namespace volery
