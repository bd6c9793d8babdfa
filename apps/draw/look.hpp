// A scene's `look` and `camera` keys as plain values. Colors are sRGB, from 0 to 1.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "draw/drawn_boid.hpp"
#include "draw/math.hpp"
#include "volery/baked_model.hpp"

namespace volery::draw {

// These are in the order of the keys' choices.
enum class Body : std::uint8_t { kDart, kBird, kFish, kCow, kInsect, kBat, kSheep, kDog, kPigeon };
enum class ColorBy : std::uint8_t { kSpecies, kBoid, kHeading, kSpeed, kState };
enum class Surface : std::uint8_t { kPlain, kRock, kLeaves, kGrass };

inline constexpr int kBodies = static_cast<int>(Body::kPigeon) + 1;

/// Samples a gradient of evenly spaced colors at `place`, from 0 to 1.
vec3 gradient(const std::vector<vec3>& colors, float place);

/// The colors in the value of a key of `KeyType::kColor` or `KeyType::kColors`.
std::vector<vec3> colors_of(const Value& value);

struct SpeciesLook {
  Body body = Body::kDart;
  float size = 0;
  std::vector<vec3> colors;
  ColorBy color_by = ColorBy::kSpecies;
  float trail = 0;  ///< Seconds.
  float slowest = 0, fastest = 0;
  float radius = 0, beat = 0;
  bool walks = false;  ///< Whether boids walk in this state.
  bool lands = false;  ///< Whether they land in any state.
  std::shared_ptr<const BakedModel>
      model{};          ///< If there is one, it is drawn in place of the body.
  vec3 model_color{1};  ///< The mean of that model's surface, for a boid that is only a point.

  /// `part` says how far through the last step, which only matters for a color by heading.
  vec3 color_of(const DrawnBoid& boid, float part) const;
};

struct SolidLook {
  vec3 color{};
  Surface surface = Surface::kPlain;
  bool is_visible = true;

  bool operator==(const SolidLook&) const = default;
};

/// The camera's look-at point, zoom and orbit angles.
struct Viewpoint {
  vec3 at{};
  float zoom = 1;
  float yaw = 0, pitch = 0;  ///< Degrees.

  bool operator==(const Viewpoint&) const = default;
};

struct Look {
  explicit Look(const Scene& scene);

  /// Returns whether the sky is dark, so that lines and text must be light.
  bool dark() const;

  float longest_trail() const;
  bool has_models() const;

  std::vector<SpeciesLook> species;  ///< They are in the order of their names.
  /// By species, then state. A species without states has one entry.
  std::vector<std::vector<SpeciesLook>> states;
  std::vector<SolidLook> solids;  ///< They are in the order of `SceneCache::solids`.
  std::vector<vec3> sky;
  std::optional<vec3> land;
  float clouds = 0, haze = 0;
  bool guides = true;
  Viewpoint viewpoint;
  bool follows_flock = false;
};

}  // namespace volery::draw
