// Finds the flocks whose instances have to be written again, and the planes that cull their boids.
#pragma once

#include <optional>

#include "volery/world.hpp"
#include "volume.hpp"

namespace volery::godot {

struct DrawSettings {
  std::uint32_t species = 0;
  float scale = 1;
  float radius = 0;  ///< How far a model may reach from its boid, in the scene's units.
  bool is_culled = false, is_visible = true, casts_shadows = true;
  bool has_colors = false;  ///< Whether each instance has a color, which is white.
  /// Boids farther than this from every camera go into a second MultiMesh. With 0, none do.
  float far_distance = 0;
  std::vector<float> state_scales{};  ///< Factors of `scale`. It is empty if they would all be 1.
  std::vector<Id> hidden{};           ///< These boids are drawn with a scale of 0. They are sorted.
};

struct DrawnFlock {
  DrawSettings settings;
  double lod_far = 0;
  std::size_t count = 0, written = 0;
  BoundingBox box{}, last_box{};  ///< Around its boids at the end of the step, and at its start.
  int steps_at_rest = 0;          ///< In a row, with an unchanged box that is beyond `lod.far`.
  bool is_seen = false;
  std::vector<ClipPlane> planes{};  ///< Those that leave out some of its boids.

  /// A step in the background has the observers of the step before, so it takes two to be sure.
  bool is_asleep() const { return steps_at_rest >= 2; }
};

/// What may be seen, as `Volume`s in the scene's axes.
struct Sight {
  std::span<const Vector> cameras;  ///< The corners of each frustum.
  std::span<const Vector> shadows;  ///< The corners and the sweep of each volume of casters.
};

class Culler {
 public:
  enum class Cause : std::uint8_t { kCamera, kStep, kEdit };

  void set_flocks(const World& world, std::span<const DrawSettings> flocks);

  /// Throws if there is no such flock.
  DrawnFlock& flock(std::size_t index);

  /// Returns the indices of the flocks to write. Without a sight, all boids may be seen.
  std::vector<std::int32_t> cull(World& world, Cause cause, const std::optional<Sight>& sight);

  /// Where the cameras were at the last `cull`. There are none if all boids may be seen.
  std::vector<glm::vec3> eyes() const;

  /// Whether the last `cull` has left room for the cameras to be where they now are.
  bool covers(std::span<const Vector> cameras) const;

 private:
  void set_sight(const std::optional<Sight>& sight);
  void find_planes(DrawnFlock& flock);

  std::vector<DrawnFlock> flocks_;
  bool sees_all_ = true;
  std::vector<Vector> cameras_;
  std::vector<Volume> volumes_;  ///< The cameras' come first.
  std::vector<const Volume*> touched_;
};

}  // namespace volery::godot
