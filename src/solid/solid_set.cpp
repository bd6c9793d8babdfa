#include "solid/solid_set.hpp"

#include <array>
#include <utility>

#include "base/random.hpp"

namespace volery {
namespace {

/// Far more than the relative error of a distance in floats.
constexpr double kSlack = 1e-5;

// A table, since SSE2 can't shift each lane by its own count.
constexpr std::array<Lanes, 16> kLaneBits{1,   2,   4,    8,    16,   32,   64,    128,
                                          256, 512, 1024, 2048, 4096, 8192, 16384, 32768};

}  // namespace

Lanes SolidSet::Member::lanes_near(const Group& boids, int dimensions, double reach) const {
  const auto limit = static_cast<float>((radius + reach) * (1 + kSlack));
  const float* xs = boids.position[0];
  const float* ys = boids.position[1];
  const float* zs = boids.position[dimensions - 1];
  const float depth = dimensions == 3 ? 1 : 0;
  Lanes lanes = 0;
  for (std::uint32_t i = 0; i < boids.count; ++i) {
    const float x = xs[i] - center[0];
    const float y = ys[i] - center[1];
    const float z = (zs[i] - center[2]) * depth;
    lanes |= kLaneBits[i] & (0 - static_cast<Lanes>(x * x + y * y + z * z <= limit * limit));
  }
  return lanes;
}

SolidSet::SolidSet(const Model& model, const SolidSet& before)
    : bounds_(model.bounds),
      scale_(largest(greater(absolute(bounds_.low), absolute(bounds_.high)))),
      dodge_key_(random_key(model.seed, Purpose::kDodge)) {
  std::vector<Box3d> boxes;
  for (std::size_t i = 0; i < model.obstacles.size(); ++i) {
    const Obstacle& obstacle = model.obstacles[i];
    if (obstacle.shape != Shape::kMesh && obstacle.shape != Shape::kTerrain) {
      for (auto& solid : make_primitives(obstacle, bounds_.dimensions))
        add(std::move(solid), i, boxes);
    } else if (auto surface = surface_for(obstacle, before)) {
      add(place_surface(std::move(surface), obstacle.at), i, boxes);
    }
  }
  tree_ = BoxTree(boxes, 1);
}

std::shared_ptr<const Surface> SolidSet::surface_for(const Obstacle& obstacle,
                                                     const SolidSet& before) {
  const auto find_in = [&](const SolidSet& set) -> std::shared_ptr<const Surface> {
    for (const auto& known : set.surfaces_)
      if (fits(*known, obstacle, bounds_.dimensions)) return known;
    return nullptr;
  };
  std::shared_ptr<const Surface> surface = find_in(*this);
  if (surface) return surface;
  surface = find_in(before);
  if (!surface) surface = make_surface(obstacle, bounds_.dimensions);
  if (surface) surfaces_.push_back(surface);
  return surface;
}

void SolidSet::add(std::unique_ptr<Solid> solid, std::size_t obstacle, std::vector<Box3d>& boxes) {
  const std::optional<Extent> extent = solid->extent();
  Member member{std::move(solid), obstacle, {}, static_cast<float>(kInfinity)};
  if (!extent) {
    endless_.push_back(std::move(member));
    return;
  }
  const Vec3d center = extent->box.center();
  member.center = Vec3f(center);
  member.radius = static_cast<float>(extent->radius + length(center - Vec3d(member.center)));
  bounded_.push_back(std::move(member));
  boxes.push_back(extent->box.grown(skin({})));
}

const SolidSet::Member* SolidSet::holder(Vec3d point) const {
  const Member* first = nullptr;
  for_each_in({point, point}, [&](const Member& member) {
    if ((!first || member.obstacle < first->obstacle) && member.solid->holds(point))
      first = &member;
  });
  return first;
}

double SolidSet::clearance(Vec3d point, double reach) const {
  for_each_in(Box3d{point, point}.grown(reach), [&](const Member& member) {
    reach = std::min(reach, member.solid->gap(point, reach).distance);
  });
  return reach;
}

std::optional<SolidSet::Touch> SolidSet::first_touch(const Sweep& sweep) const {
  std::optional<Touch> first;
  const auto try_solid = [&](const Member& member) {
    const std::optional<Hit> hit = member.solid->hit(sweep);
    if (hit && (!first || hit->time < first->hit.time)) first = Touch{*hit, member.solid.get()};
  };
  for (const Member& member : endless_) try_solid(member);
  tree_.for_each([&](const Box3d& box) { return span_in(box, sweep).meets_move(); },
                 [&](std::uint32_t i) { try_solid(bounded_[i]); });
  return first;
}

Vec3d SolidSet::side(std::uint32_t id, Vec3d direction) const {
  Draws draws(dodge_key_, id);
  for (;;) {
    const Vec3d drawn = across(draws.direction(bounds_.dimensions), direction);
    if (dot(drawn, drawn) > 0.01) return unit(drawn);
  }
}

}  // namespace volery
