// How a host takes a whole flock at once, in its own memory and its own axes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "volery/export.h"

namespace volery {

using Id = std::uint32_t;
using Vector = std::array<float, 3>;      ///< x, y, z. A 2D world ignores z and reports 0.
using Quaternion = std::array<float, 4>;  ///< x, y, z, w

/// A host's axes. A scene's own are right-handed with +Y up, as in glTF, Godot and three.js.
///
/// | Host    | Flags             | A 3D point becomes | Its models face | with up |
/// |---------|-------------------|--------------------|-----------------|---------|
/// | Godot   |                   | x, y, z            | +Z              | +Y      |
/// | Unity   | left_handed       | x, y, -z           | +Z              | +Y      |
/// | Blender | z_up              | x, -z, y           | -Y              | +Z      |
/// | Unreal  | z_up, left_handed | x, z, y            | +X              | +Z      |
struct VOLERY_API Convention {
  bool z_up = false;
  bool left_handed = false;
  bool ground = false;  ///< Lays a 2D world flat, where it would stand upright. 3D ignores it.

  /// Converts a position or direction of a world with that many dimensions.
  Vector to_host(Vector vector, int dimensions) const;
  Vector to_scene(Vector vector, int dimensions) const;
};

/// The host's memory for one entry per boid. Nothing is read for a null `data`.
template <class T>
struct Strided {
  T* data = nullptr;
  std::size_t stride = 0;  ///< Bytes from one entry to the next. 0 packs them.
};

enum class MatrixLayout : std::uint8_t {
  kColumns4x4,  ///< 16 floats, column after column: Unity, three.js and OpenGL.
  kRows3x4,     ///< 12 floats, row after row: a Godot MultiMesh.
  kRows2x4,     ///< 8 floats, for a 2D world and a model that faces +X: a 2D MultiMesh.
};

/// a, b, c and d. A point is on its inner side where `a x + b y + c z + d` is 0 or more.
using ClipPlane = std::array<float, 4>;

struct BoundingBox {
  Vector low{}, high{};
};

/// What `World::read` fills, in id order unless `any_order` or `frustum` is set.
struct Buffers {
  std::size_t capacity = 0;  ///< How many entries each buffer has room for.
  Strided<Id> ids{};
  Strided<std::uint32_t> species{};  ///< Indices in `scene().names("species")`.
  Strided<float> positions{};        ///< x, y, z. After `advance`, between the last two steps.
  Strided<float> velocities{};       ///< x, y, z
  Strided<float> rotations{};        ///< x, y, z, w. Turns a model to the boid's heading and bank.
  Strided<float> matrices{};         ///< Scale, rotation and position in one.
  MatrixLayout layout = MatrixLayout::kColumns4x4;
  float scale = 1;  ///< Of the model in `matrices`.
  Convention convention{};
  std::optional<std::uint32_t> only_species{};  ///< Its index or handle.
  /// How far through the last step the poses are, from 0 to 1, in place of what `advance` left.
  std::optional<double> interpolation{};

  /// Eight floats that lead back to the start of the last step, for a vertex shader that
  /// interpolates. With this buffer, all others hold the end of that step.
  ///
  /// - 0 to 2: the travel in the step, the short way across a wrapped edge.
  /// - 3: the cycles by which the animation's phase advanced.
  /// - 4 to 6: x, y and z of the unit quaternion, with w >= 0, that turns the model back in its own
  ///   axes. The rotation at the start is the one at the end times this.
  /// - 7: the change of the animation's effort.
  Strided<float> motion{};
  /// Writes the boids in the order in which they are stored, which is faster. That order changes
  /// with any step, edit or query.
  bool any_order = false;
  /// Up to 16 planes in the host's axes, which imply `any_order`. A boid is left out if it ends the
  /// step farther outside one of them than `margin` plus its speed and the wind's times `world.dt`.
  std::span<const ClipPlane> frustum{};
  float margin = 0;
  /// Receives the box around the positions of the boids that were read and, with `motion`, around
  /// where they came from. It is in the host's axes, and all zero if there were none.
  BoundingBox* bounds = nullptr;
};

/// What else `World::read` can fill, with the capacity and the choice of species of its `Buffers`.
struct LifeBuffers {
  /// Indices in `scene().names("species.NAME.states")`, and 0 in a species that has none.
  Strided<std::uint32_t> states{};
  /// Four floats for a shader: the phase of the beat or stride, from 0 to 1; the effort, which is
  /// up to 0.2 on foot and from 0.3 to 1 in the air; the state; and the boid's own number in [0,
  /// 1).
  Strided<float> animation{};
  /// Eight floats that pose a `BakedModel`. They are all 0 in a species that has none.
  ///
  /// - 0 and 1: two clips. The whole part of each is its index, and the rest is how far it has run.
  /// - 2: the weight of the second clip.
  /// - 3: how far to lift the model along its own +Y, in its own units, to stand on its feet.
  /// - 4 to 7: what the last step added to each, for a vertex shader that interpolates.
  Strided<float> clips{};
};

/// The host's memory for the arrays of a `Pairs`. It need not be initialized.
struct PairBuffers {
  std::uint32_t *rows, *others;
  float* offsets;
};

}  // namespace volery
