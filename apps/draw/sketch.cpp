#include "draw/sketch.hpp"

#include <algorithm>

namespace volery::draw {
namespace {

std::vector<vec3> arc_points(const Camera& camera, vec3 center, vec3 ahead, vec3 side,
                             float angle) {
  const float pixels = length(ahead) / camera.pixel_at(center);
  const int pieces = static_cast<int>(std::clamp(std::sqrt(pixels) * angle, 8.0F, 128.0F));
  std::vector<vec3> points;
  for (int i = 0; i <= pieces; ++i) {
    const float turn = angle * (static_cast<float>(i) / static_cast<float>(pieces) - 0.5F);
    points.push_back(center + ahead * std::cos(turn) + side * std::sin(turn));
  }
  return points;
}

}  // namespace

std::vector<vec2> place_labels(const std::vector<Label>& labels, const std::vector<vec2>& sizes,
                               vec2 picture) {
  std::vector<vec2> corners;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const vec2 away = labels[i].away;
    const vec2 size = sizes[i];
    const vec2 side = away / std::max(std::abs(away.x), std::abs(away.y));
    vec2 corner = labels[i].pixel + away * size.y / 4.0F + (side - 1.0F) * size / 2.0F;
    const auto covers_another = [&] {
      for (std::size_t k = 0; k < i; ++k)
        if (all(lessThan(corner, corners[k] + sizes[k]) && lessThan(corners[k], corner + size)))
          return true;
      return false;
    };
    const vec2 last = max(picture - size, vec2(0));
    corner = clamp(corner, vec2(0), last);
    const float nudge = std::copysign(std::max(size.y / 4, 1.0F), away.y);
    while (covers_another()) corner.y += nudge;
    corners.push_back(round(clamp(corner, vec2(0), last)));
  }
  return corners;
}

void Sketch::line(vec3 from, vec3 to, Pen first, Pen last) {
  vec4 a = clip(from);
  vec4 b = clip(to);
  const float nearest = camera_.nearest();
  if (a.w <= nearest && b.w <= nearest) return;
  if (a.w < nearest) a = mix(a, b, (nearest - a.w) / (b.w - a.w));
  if (b.w < nearest) b = mix(b, a, (nearest - b.w) / (a.w - b.w));

  const vec2 along = (vec2(b) / b.w - vec2(a) / a.w) * camera_.size();
  if (!(dot(along, along) > 0)) return;
  const vec4 side(normalize(vec2(-along.y, along.x)) / camera_.size(), 0, 0);
  // A line under a pixel wide would break up, so it fades instead.
  const auto corner = [&](vec4 end, Pen pen, float sign) {
    pen.color.a *= std::min(pen.width, 1.0F);
    return Vertex{end + side * (sign * std::max(pen.width, 1.0F) * end.w), to_bytes(pen.color)};
  };
  const Vertex start = corner(a, first, 1);
  const Vertex finish = corner(b, last, -1);
  triangles_.insert(triangles_.end(),
                    {start, corner(a, first, -1), finish, start, finish, corner(b, last, 1)});
}

void Sketch::arrow(vec3 from, vec3 to, Pen pen) {
  const vec3 shaft = to - from;
  if (!(length(shaft) > 0)) return;
  const float head = std::min((3 * pen.width + 3) * camera_.pixel_at(to), length(shaft) / 2);
  const vec3 neck = to - normalize(shaft) * head;
  line(from, neck, pen);
  line(neck, to, {pen.color, head / camera_.pixel_at(to)}, {pen.color, 1});
}

void Sketch::box(vec3 low, vec3 high, Pen pen) {
  const int axes = camera_.flat() ? 2 : 3;
  const auto corner = [&](int bits) {
    return mix(low, high, glm::bvec3(bits & 1, bits & 2, bits & 4));
  };
  for (int bits = 0; bits < 1 << axes; ++bits)
    for (int k = 0; k < axes; ++k)
      if (!(bits & 1 << k)) line(corner(bits), corner(bits | 1 << k), pen);
}

void Sketch::arc(vec3 center, vec3 ahead, vec3 side, float angle, Pen pen) {
  const std::vector<vec3> points = arc_points(camera_, center, ahead, side, angle);
  for (std::size_t i = 1; i < points.size(); ++i) line(points[i - 1], points[i], pen);
}

void Sketch::sector(vec3 center, vec3 ahead, vec3 side, float angle, vec4 color) {
  const std::vector<vec3> points = arc_points(camera_, center, ahead, side, angle);
  for (std::size_t i = 1; i < points.size(); ++i)
    for (const vec3 point : {center, points[i - 1], points[i]})
      triangles_.push_back({clip(point), to_bytes(color)});
}

void Sketch::ring(vec3 center, float radius, Pen pen) {
  arc(center, camera_.right() * radius, camera_.up() * radius, kTurn, pen);
}

void Sketch::disk(vec3 center, float radius, vec4 color) {
  sector(center, camera_.right() * radius, camera_.up() * radius, kTurn, color);
}

void Sketch::label(vec3 from, vec3 to, std::string text, vec3 color) {
  const std::optional<vec2> pixel = camera_.pixel_of(to);
  if (!pixel) return;
  const vec2 away = *pixel - camera_.pixel_of(from).value_or(*pixel);
  labels_.push_back(
      {*pixel, length(away) > 0 ? normalize(away) : vec2(1, 0), std::move(text), color});
}

}  // namespace volery::draw
