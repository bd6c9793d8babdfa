#include "solid/solid_set.hpp"

#include "base/random.hpp"

namespace volery {
namespace {

Box3d bounding_box(const Sweep& sweep) {
  const Vec3d to = sweep.at(1);
  return Box3d{min_each(sweep.from, to), max_each(sweep.from, to)}.grown(sweep.margin);
}

/// Refines a conservative hit by Newton's method. Only convex shapes report early hits, and their
/// distance never falls below its tangent, so no iteration can overshoot the contact.
std::optional<Hit> exact_hit(const Solid& solid, const Sweep& ball, Hit hit, double tolerance) {
  constexpr int kMaxSteps = 64;
  for (int step = 0; step < kMaxSteps; ++step) {
    const Gap gap = solid.gap(ball.at(hit.time), kInfinity);
    if (gap.distance <= ball.margin + tolerance) return step == 0 ? hit : Hit{hit.time, gap.normal};
    const double descent = -dot(gap.normal, ball.move);
    if (!(gap.distance - ball.margin <= descent * (1 - hit.time))) return std::nullopt;
    hit.time += (gap.distance - ball.margin) / descent;
  }
  return hit;
}

}  // namespace

const SolidSet::Entry* SolidSet::container(Vec3d point) const {
  const Entry* first = nullptr;
  for_each_in({point, point}, [&](const Entry& entry, const Solid& solid) {
    if (!first && solid.contains(point)) first = &entry;
  });
  return first;
}

bool SolidSet::is_indoors(Vec3d point) const {
  bool indoors = false;
  for_each_in({point, point}, [&](const Entry& entry, const Solid& solid) {
    if (indoors || !entry.is_open_mesh()) return;
    const double ray_length = largest(Vec3d(entry.box.size()));
    const auto hits = [&](Vec3d direction) {
      return solid.hit({point, direction * ray_length, skin(point)}).has_value();
    };
    indoors = hits({0, 1, 0}) && hits({1, 0, 0}) && hits({-1, 0, 0}) &&
              (bounds.dimensions == 2 ? hits({0, -1, 0}) : hits({0, 0, 1}) && hits({0, 0, -1}));
  });
  return indoors;
}

double SolidSet::clearance(Vec3d point, double reach) const {
  for_each_in(Box3d{point, point}.grown(reach), [&](const Entry& /*entry*/, const Solid& solid) {
    reach = std::min(reach, solid.gap(point, reach).distance);
  });
  return reach;
}

std::optional<SolidSet::Contact> SolidSet::first_contact(const Sweep& sweep) const {
  std::optional<Contact> first;
  for_each_in(bounding_box(sweep), [&](const Entry& entry, const Solid& solid) {
    const std::optional<Hit> hit = solid.hit(sweep);
    if (hit && (!first || hit->time < first->hit.time)) first = Contact{*hit, &entry};
  });
  return first;
}

std::optional<SolidSet::Contact> SolidSet::cast(const Sweep& ball,
                                                FunctionRef<bool(std::size_t)> ignores) const {
  std::optional<Contact> first;
  for_each_in({ball.from, ball.from}, [&](const Entry& entry, const Solid& solid) {
    if (!first && !ignores(entry.obstacle) && solid.contains(ball.from))
      first = Contact{{0, -unit(ball.move)}, &entry};
  });
  if (first) return first;
  // A ray of no width could slip between two triangles by rounding.
  const Sweep sweep{ball.from, ball.move, std::max(ball.margin, skin(ball.from) / 1024)};
  for_each_in(bounding_box(sweep), [&](const Entry& entry, const Solid& solid) {
    if (ignores(entry.obstacle)) return;
    std::optional<Hit> hit = solid.hit(sweep);
    if (hit) hit = exact_hit(solid, sweep, *hit, skin(sweep.at(hit->time)));
    if (hit && (!first || hit->time < first->hit.time)) first = Contact{*hit, &entry};
  });
  return first;
}

float SolidSet::free_length(Vec3f origin, Vec3f direction, float reach) const {
  const double width = skin(Vec3d(origin)) / 1024;
  const double max_length = std::min(reach, kFarthest);
  const auto contact = first_contact({Vec3d(origin), Vec3d(direction) * max_length, width});
  return contact ? static_cast<float>(contact->hit.time * max_length) : reach;
}

Vec3d SolidSet::side(std::uint32_t id, Vec3d direction) const {
  RandomStream draws(dodge_key, id);
  for (;;) {
    const Vec3d drawn = across(draws.direction(bounds.dimensions), direction);
    if (dot(drawn, drawn) > 0.01) return unit(drawn);
  }
}

}  // namespace volery
