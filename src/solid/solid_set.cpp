#include "solid/solid_set.hpp"

#include <utility>

#include "base/memory.hpp"
#include "base/random.hpp"

namespace volery {
namespace {

/// Far more than the relative error of a distance in floats.
constexpr double kSlack = 1e-5;

}  // namespace

LaneBits SolidSet::Member::lanes_near(const Batch& points, double reach) const {
  const auto limit = static_cast<float>((radius + reach) * (1 + kSlack));
  return points.where([&](std::size_t i) {
    const Vec3f offset = points[i] - center;
    return dot(offset, offset) <= limit * limit;
  });
}

// Rounding keeps order, so boxes that overlap still do as floats.
LaneBits SolidSet::Shelf::overlapping(const Box3d& box) const {
  const Vec3f from(box.low);
  const Vec3f to(box.high);
  return lanes_where(count, [&](std::size_t i) {
    int overlaps = 1;
    for (int k = 0; k < 3; ++k)
      overlaps &= static_cast<int>(low[k][i] <= to[k]) & static_cast<int>(high[k][i] >= from[k]);
    return overlaps;
  });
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
    } else if (auto surface =
                   within_memory(obstacle.name, [&] { return surface_for(obstacle, before); })) {
      add(place_surface(std::move(surface), obstacle.at), i, boxes);
    }
  }
  shelve(boxes);
}

void SolidSet::shelve(const std::vector<Box3d>& boxes) {
  std::vector<Member> ordered;
  std::vector<Box3d> shelf_boxes;
  const auto put = [&](std::uint32_t i) {
    if (ordered.size() % kShelfSize == 0) {
      shelves_.emplace_back();
      shelf_boxes.emplace_back();
    }
    Shelf& shelf = shelves_.back();
    for (int k = 0; k < 3; ++k) {
      shelf.low[k][shelf.count] = static_cast<float>(boxes[i].low[k]);
      shelf.high[k][shelf.count] = static_cast<float>(boxes[i].high[k]);
    }
    ++shelf.count;
    shelf_boxes.back().add(boxes[i]);
    ordered.push_back(std::move(bounded_[i]));
  };
  BoxTree(boxes, 1).for_each([](const Box3d&) { return true; }, put);
  bounded_ = std::move(ordered);
  tree_ = BoxTree(shelf_boxes, 1);
}

std::shared_ptr<const BakedSurface> SolidSet::surface_for(const Obstacle& obstacle,
                                                          const SolidSet& before) {
  const auto find_in = [&](const SolidSet& set) -> std::shared_ptr<const BakedSurface> {
    for (const auto& known : set.surfaces_)
      if (fits(*known, obstacle, bounds_.dimensions)) return known;
    return nullptr;
  };
  std::shared_ptr<const BakedSurface> surface = find_in(*this);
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
  const Vec3d to = sweep.at(1);
  const Box3d box = Box3d{lesser(sweep.from, to), greater(sweep.from, to)}.grown(sweep.margin);
  for_each_in(box, [&](const Member& member) {
    const std::optional<Hit> hit = member.solid->hit(sweep);
    if (hit && (!first || hit->time < first->hit.time)) first = Touch{*hit, member.solid.get()};
  });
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
