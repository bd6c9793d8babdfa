#include "draw/camera.hpp"

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "volery/keys.hpp"

namespace volery::draw {
namespace {

/// The camera keeps to what a scene can say, so that any view can be saved.
float within_range(const std::string& within, float value) {
  const KeyInfo& range = key("world." + within);
  return static_cast<float>(std::clamp<double>(value, range.low, range.high));
}

}  // namespace

void Camera::set_bounds(const WorldBounds& bounds) {
  box_ = bounds.size();
  flat_ = bounds.dimensions == 2;
  update();
}

void Camera::set_size(vec2 pixels) {
  size_ = max(pixels, vec2(1));
  update();
}

void Camera::set_viewpoint(const Viewpoint& viewpoint) {
  viewpoint_ = viewpoint;
  update();
}

void Camera::pan(vec2 pixels) {
  const vec3 move = (up_ * pixels.y - right_ * pixels.x) * pixel_at(viewpoint_.at);
  viewpoint_.at += move;
  panned_ += move;
  update();
}

void Camera::orbit(vec2 pixels) {
  if (flat_) return pan(pixels);
  turn(pixels * vec2(-180, 180) / size_.y);
}

void Camera::turn(vec2 degrees) {
  viewpoint_.yaw = std::remainder(viewpoint_.yaw + degrees.x, 360.0F);
  viewpoint_.pitch = within_range("camera.pitch", viewpoint_.pitch + degrees.y);
  update();
}

void Camera::zoom(float factor, vec2 pixel) {
  const vec3 before = point_at(pixel, viewpoint_.at);
  viewpoint_.zoom = within_range("camera.zoom", viewpoint_.zoom * factor);
  update();
  if (!flat_) return;
  viewpoint_.at += before - point_at(pixel, viewpoint_.at);
  update();
}

float Camera::pixel_at(vec3 point) const {
  return (flat_ ? 1 : std::max(dot(point - eye(), ahead_), nearest())) / magnification();
}

std::optional<vec2> Camera::pixel_of(vec3 point) const {
  const vec4 clip = to_clip_ * vec4(point, 1);
  if (clip.w <= nearest()) return {};
  return (vec2(clip.x, -clip.y) / clip.w + 1.0F) * size_ / 2.0F;
}

bool Camera::shows(vec3 point) const {
  const std::optional<vec2> pixel = pixel_of(point);
  return pixel && *pixel == clamp(*pixel, vec2(0), size_);
}

vec3 Camera::point_at(vec2 pixel, vec3 anchor) const {
  const vec2 offset = (pixel - size_ / 2.0F) * pixel_at(anchor);
  return viewpoint_.at + ahead_ * dot(anchor - viewpoint_.at, ahead_) + right_ * offset.x -
         up_ * offset.y;
}

void Camera::update() {
  const float yaw = glm::radians(viewpoint_.yaw);
  const float pitch = glm::radians(viewpoint_.pitch);
  right_ = {std::cos(yaw), 0, -std::sin(yaw)};
  ahead_ = -vec3(std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch));
  up_ = cross(right_, ahead_);

  const float aspect = size_.x / size_.y;
  const float fit = flat_ ? std::max(box_.y, box_.x / aspect) / 2
                          : 1.08F * world_radius() / std::min(aspect, 1.0F);
  half_height_ = fit / viewpoint_.zoom;
  distance_ = flat_ ? 2 * world_radius() : half_height_ / kLens;
  const float half_width = half_height_ * aspect;
  const mat4 projection =
      flat_ ? glm::ortho(-half_width, half_width, -half_height_, half_height_, 0.0F, 2 * distance_)
            : glm::infinitePerspective(2 * std::atan(kLens), aspect, nearest());
  to_clip_ = projection * glm::lookAt(eye(), viewpoint_.at, up_);
}

}  // namespace volery::draw
