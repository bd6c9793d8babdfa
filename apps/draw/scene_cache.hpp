// What each frame needs of a scene besides its `Look`. It is read once for each edit, since looking
// up a key parses its path. Lengths are in the scene's units, and in 2D every z is 0.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "draw/math.hpp"
#include "volery/world.hpp"

namespace volery::draw {

struct WorldBounds {
  int dimensions = 2;
  vec3 low{}, high{};
  glm::bvec3 wraps{}, open{};  ///< An axis that is neither has walls.

  vec3 size() const { return high - low; }

  /// Wraps a point into the box, or puts it on any wall that it is past.
  vec3 confined(vec3 point) const;

  /// Returns the shortest of the offsets that differ by whole turns of the wrapped axes.
  vec3 nearest_image(vec3 offset) const;

  bool operator==(const WorldBounds&) const = default;
};

/// These are in the order of the key's choices.
enum class Shape : std::uint8_t {
  kSphere,
  kBox,
  kCapsule,
  kPlane,
  kMesh,
  kTerrain,
  kPoint,
  kCylinder,
  kHull
};

/// A solid without its `Placement`, so that those which can share a render mesh compare equal.
struct SolidForm {
  Shape shape = Shape::kSphere;
  bool inside = false, flip_diagonal = false;
  float radius = 0;
  vec3 size{};
  vec3 to{};               ///< A capsule's or cylinder's other end, relative to `at`.
  vec3 at{}, normal{};     ///< Only a plane has these, since it is centered under the world.
  std::uint32_t seed = 0;  ///< It makes each rock and each tree's crown different.
  Value scale, points;     ///< These and the asset decide a collision mesh, along with `size`.
  std::shared_ptr<const void> asset;

  bool is_round() const { return shape == Shape::kSphere || shape == Shape::kCapsule; }
  bool has_ends() const { return shape == Shape::kCapsule || shape == Shape::kCylinder; }
  bool operator==(const SolidForm&) const = default;
};

struct SceneCache {
  /// A species in one state, or a species that has none.
  struct State {
    std::string path;
    float vision_radius = 0, vision_angle = 0;  ///< The angle is in degrees.
    /// The radii at which these rules end, or 0 where the steering has no such radius.
    float separation_radius = 0, alignment_radius = 0;
  };

  struct Species {
    std::string name;
    std::vector<State> states;
    float middle_speed = 0;
    float turbulence = 0;  ///< Its weight in the start state.
  };

  /// A goal, or a point obstacle.
  struct Goal {
    std::string path;
    std::vector<Vec3d> waypoints;  ///< One that has no `path` key has its one position here.
    float radius = 0;
    float width = 0;
    std::vector<Vector> curve{};  ///< Only a stream has these two.
    bool has_path = false, loops = true, repels = false, has_route = false;
  };

  struct Solid {
    std::string path;
    SolidForm form;
  };

  struct Perch {
    std::vector<Vector> spots;
    bool is_line = false;
  };

  struct Sphere {
    vec3 center{};
    float radius = 0;
  };

  struct Cue {
    double time = 0, over = 0;
    bool moves_camera = false;
  };

  explicit SceneCache(const World& world);

  /// Returns null if the path isn't that of a solid.
  const Solid* find_solid(std::string_view path) const;

  WorldBounds bounds;
  double dt = 0;  ///< Seconds.
  // Each list is in the order of `Scene::names`.
  std::vector<Species> species;
  std::vector<Goal> goals;
  std::vector<Solid> solids;
  std::vector<Perch> perches;
  std::vector<Sphere> emitters, sinks;
  std::vector<Cue> cues;
};

/// The paths of the keys that the scene's cues change.
std::vector<std::string> cued_paths(const Scene& scene);

}  // namespace volery::draw
