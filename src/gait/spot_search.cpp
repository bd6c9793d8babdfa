#include "gait/spot_search.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/random.hpp"
#include "solid/solid.hpp"

namespace volery {
namespace {

/// A large obstacle gets its spots farther apart, so that it has about this many at most.
constexpr double kMaxSpotsPerObstacle = 32768;
constexpr double kMaxEdgeSamples = 200'000;

/// The cosine of the steepest surface that counts as level, which is about 22 degrees.
constexpr double kLevel = 0.93;

/// The space around a spot is between 1 and this many times `spacing`.
constexpr double kMaxSpread = 1.8;

/// Rounds to 14 bits, since a host that moves both ends of a rail changes its length by rounding.
Vec3d rounded_size(const PosedShape& posed) {
  Vec3d size = posed.size;
  for (double& x : size.at) {
    int exponent = 0;
    const double fraction = std::frexp(x, &exponent);
    x = std::ldexp(std::round(fraction * 16384), exponent - 14);
  }
  return size;
}

/// The sky's direction in the shape's own frame. It stays the same within 14 degrees of an axis.
Vec3d rough_up(const PosedShape& posed) {
  Vec3d up = Rotation(posed.transform.rotation).unrotate(kSkyward);
  const double longest = largest(absolute(up));
  for (double& x : up.at) x = std::round(2 * x / longest);
  return unit(up);
}

PosedShape upright(PosedShape posed, Vec3d size, Vec3d up) {
  posed.size = size;
  posed.transform = {{}, Quatd::between(up, kSkyward)};
  return posed;
}

/// Throws darts along the edges and then at the faces, and keeps those that have room.
class SpotSearch {
 public:
  SpotSearch(const PosedShape& shape, double spacing)
      : shape_(shape),
        rotation_(shape.transform.rotation),
        solid_(shape.solid(0)),
        extent_(shape.extent()),
        is_flat_(shape.dimensions == 2),
        radius_(spacing / 2) {
    const Vec3d size = extent_.size();
    area_ = is_flat_ ? size[0] * spacing : size[0] * size[2];
    spacing_ = std::max(spacing, is_flat_ ? size[0] / kMaxSpotsPerObstacle
                                          : std::sqrt(area_ / kMaxSpotsPerObstacle));
  }

  std::vector<FoundSpots::Spot> run() {
    double total = 0;
    for_each_edge([&](const Segment& edge) { total += length(edge.to - edge.from); });
    const double pitch = std::max(spacing_ / 4, total / kMaxEdgeSamples);
    double next = pitch / 2;
    for_each_edge([&](const Segment& edge) {
      const Vec3d direction = unit(edge.to - edge.from);
      const double size = length(edge.to - edge.from);
      for (; next < size; next += pitch) try_edge_point(edge.from + direction * next, direction);
      next -= size;
    });
    try_column(extent_.center(), {});
    const double darts = std::min(4 * area_ / (spacing_ * spacing_), 4 * kMaxSpotsPerObstacle);
    for (int i = 0; i < darts; ++i) {
      const Vec3d share{draws_.uniform(), 0, draws_.uniform()};
      try_column(level_part(extent_.low) + level_part(extent_.size()) * share, {});
    }
    return std::move(spots_);
  }

 private:
  bool is_round() const {
    return shape_.shape == ShapeKind::kCapsule || shape_.shape == ShapeKind::kCylinder;
  }

  /// Visits the edges that aren't steep, or a round shape's axis. A 2D shape needs none.
  template <class Visit>
  void for_each_edge(const Visit& visit) const {
    const auto add = [&](Vec3d from, Vec3d to) {
      const Segment edge{rotation_(from), rotation_(to)};
      if (length(level_part(edge.to - edge.from)) > kLevel * length(to - from)) visit(edge);
    };
    if (is_flat_ || solid_.terrain()) return;
    if (is_round()) add({}, {shape_.size[0], 0, 0});
    for (int i = 0; shape_.shape == ShapeKind::kBox && i < 12; ++i) {
      Vec3d from = shape_.size;
      if ((i & 1) != 0) from[(i / 4 + 1) % 3] *= -1;
      if ((i & 2) != 0) from[(i / 4 + 2) % 3] *= -1;
      Vec3d to = from;
      to[i / 4] *= -1;
      add(from, to);
    }
    if (!solid_.mesh()) return;
    const Triangles& triangles = shape_.surface->tree.triangles();
    const auto placed = [&](Vec3d vertex) {
      return (vertex + shape_.surface->center) * shape_.size;
    };
    for (std::size_t i = 0; i < triangles.size(); ++i)
      for (int k = 0; k < 3; ++k)
        add(placed(triangles[i].edge(k).from), placed(triangles[i].edge(k).to));
  }

  void try_edge_point(Vec3d point, Vec3d along) {
    is_round() ? try_column(point, along) : try_point(point, along);
  }

  void try_column(Vec3d point, Vec3d along) {
    point = {point[0], extent_.high[1], is_flat_ ? 0 : point[2]};
    std::vector<double> tops;
    solid_.for_each_span(point, [&](const HeightSpan& span) { tops.push_back(span.top); });
    std::sort(tops.begin(), tops.end());
    for (const double top : tops) try_point({point[0], top, point[2]}, along);
  }

  /// A bird can sit where a ball that rests right above the point is clear of the solid. That holds
  /// on a ridge, a rail or a level top, and not on a pitched roof, at its eaves or on a wall.
  void try_point(Vec3d point, Vec3d along) {
    if (is_crowded(point)) return;
    const Vec3d center = point + kSkyward * radius_;
    if (solid_.gap(center, radius_).distance < kLevel * radius_ || solid_.contains(center)) return;
    rooms_.emplace(cell_of(point, {}),
                   Room{point, spacing_ * (1 + (kMaxSpread - 1) * draws_.uniform())});
    spots_.push_back({Vec3f(rotation_.unrotate(point)), Vec3f(rotation_.unrotate(along))});
  }

  std::uint64_t cell_of(Vec3d point, Vec3<int> offset) const {
    std::uint64_t hash = 0;
    for (int k = 0; k < 3; ++k) {
      const double cell = std::clamp(std::floor(point[k] / (kMaxSpread * spacing_)), -1e18, 1e18);
      hash = mix(hash + static_cast<std::uint64_t>(static_cast<std::int64_t>(cell) + offset[k]));
    }
    return hash;
  }

  bool is_crowded(Vec3d point) const {
    for (int i = 0; i < 27; ++i) {
      const auto [first, last] =
          rooms_.equal_range(cell_of(point, {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1}));
      for (auto entry = first; entry != last; ++entry)
        if (length(entry->second.center - point) < entry->second.radius) return true;
    }
    return false;
  }

  struct Room {
    Vec3d center;
    double radius;
  };

  PosedShape shape_;
  Rotation rotation_;
  Solid solid_;
  Box3d extent_;
  bool is_flat_;
  double radius_, spacing_ = 0, area_ = 0;
  RandomStream draws_{0, 0};
  std::unordered_multimap<std::uint64_t, Room> rooms_;
  std::vector<FoundSpots::Spot> spots_;
};

}  // namespace

FoundSpots::FoundSpots(const Obstacle& obstacle, const PosedShape& posed, double spacing)
    : obstacle_(obstacle), size_(rounded_size(posed)), up_(rough_up(posed)), spacing_(spacing) {
  if (posed.parts() == 1) spots_ = SpotSearch(upright(posed, size_, up_), spacing).run();
}

bool FoundSpots::suit(const Obstacle& obstacle, const PosedShape& posed, double spacing) const {
  return spacing == spacing_ && obstacle.shape == obstacle_.shape && rounded_size(posed) == size_ &&
         rough_up(posed) == up_ && (!obstacle.has_triangles() || bake_alike(obstacle, obstacle_));
}

}  // namespace volery
