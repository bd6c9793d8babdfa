#pragma once

#include <optional>
#include <utility>

#include "draw/look.hpp"
#include "draw/scene_cache.hpp"

namespace volery::draw {

/// An orbit camera: orthographic for a 2D world, and perspective for a 3D one. Pixel coordinates
/// start at the top left of the viewport.
class Camera {
 public:
  void set_bounds(const WorldBounds& bounds);
  void set_size(vec2 pixels);
  void set_viewpoint(const Viewpoint& viewpoint);

  /// Pans the camera so that the world follows a pointer that moved by `pixels`.
  void pan(vec2 pixels);
  /// Returns how far `pan` has moved the camera since the last call.
  vec3 take_panning() { return std::exchange(panned_, {}); }
  /// Orbits around the look-at point. In 2D it pans instead.
  void orbit(vec2 pixels);
  /// Adds to the yaw and the pitch.
  void turn(vec2 degrees);
  /// In 2D, what is under `pixel` stays there.
  void zoom(float factor, vec2 pixel);

  const Viewpoint& viewpoint() const { return viewpoint_; }
  vec2 size() const { return size_; }
  bool flat() const { return flat_; }
  const mat4& to_clip() const { return to_clip_; }
  vec3 eye() const { return viewpoint_.at - ahead_ * distance_; }
  vec3 right() const { return right_; }
  vec3 up() const { return up_; }
  vec3 ahead() const { return ahead_; }
  float distance() const { return distance_; }  ///< From the eye to the look-at point.
  float world_radius() const { return length(box_) / 2; }

  /// The tangent of half the vertical field of view.
  static constexpr float kLens = 0.4F;

  /// Returns the near plane, as a clip-space w.
  float nearest() const { return flat_ ? 0 : distance_ / 50; }

  /// How many pixels a unit of length covers where clip-space w is 1, as it always is in 2D.
  float magnification() const { return size_.y / 2 / (flat_ ? half_height_ : kLens); }

  /// Returns the world-space length that one pixel covers at a point.
  float pixel_at(vec3 point) const;

  /// Projects a point to a pixel. Returns nothing if the point is behind the camera.
  std::optional<vec2> pixel_of(vec3 point) const;

  bool shows(vec3 point) const;

  /// Unprojects a pixel to the point at the same view depth as `anchor`.
  vec3 point_at(vec2 pixel, vec3 anchor) const;

 private:
  void update();

  Viewpoint viewpoint_;
  vec2 size_{1280, 720};
  vec3 panned_{};
  vec3 box_{1};
  bool flat_ = true;

  vec3 right_{}, up_{}, ahead_{};
  float half_height_ = 1;  ///< Half the visible height at the look-at point, in world units.
  float distance_ = 1;
  mat4 to_clip_{1};
};

}  // namespace volery::draw
