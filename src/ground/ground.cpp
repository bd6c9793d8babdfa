#include "ground/ground.hpp"

#include <algorithm>
#include <cmath>

#include "base/trig.hpp"

namespace volery {
namespace {

/// How far above the ground a body of radius 0 is held, in multiples of `SolidSet::skin`.
constexpr double kMinLift = 32;

/// A walk samples the ground once for each body radius, but at most this often.
constexpr double kMaxTreads = 16;

/// Near a wall, or where it fails, a tread is divided into this many.
constexpr int kShortTreads = 4;

Foothold foothold_on(const Support& floor, Vec3d point) {
  return {{point[0], floor.height, point[2]}, floor.grade, floor.entry};
}

bool is_bottomless(const Bounds& bounds) { return bounds.edges[1] == Edge::kOpen; }

}  // namespace

double lift_of(const SolidSet& solids, const Behavior& role, Vec3d point) {
  return std::max(role.body.radius, kMinLift * solids.skin(point));
}

// The least step gets a body over the crease between two facets. The grade has room for rounding.
Stature Stature::of(const Behavior& role, const SolidSet& solids, Vec3d point) {
  const double radius = lift_of(solids, role, point);
  const CosSin slope = cos_sin(role.walk.slope);
  return {radius, std::max(role.walk.step, radius / 8) * (1 + 1e-4), slope.sin / slope.cos + 1e-6};
}

Support support_under(const SolidSet& solids, Vec3d point) {
  const Ground::Column column = Ground(solids, {}).column_at(point, kInfinity);
  if (const SolidSet::Entry* above = column.ceiling_entry; above && above->solid.terrain())
    if (const std::optional<HeightSample> sample = above->solid.terrain()->sample_at(point))
      return {*sample, above};
  return column.floor;
}

void WallContacts::add(const Contact& contact) {
  Contact* replaced = nullptr;
  for (Contact& known : std::span(contacts_.data(), count_))
    if (dot(known.normal, contact.normal) > 0.95) replaced = &known;
  if (!replaced && count_ < contacts_.size()) {
    contacts_[count_++] = contact;
    return;
  }
  if (!replaced)
    replaced = &*std::min_element(contacts_.begin(), contacts_.end(),
                                  [](auto& a, auto& b) { return a.depth < b.depth; });
  if (contact.depth > replaced->depth) *replaced = contact;
}

double WallContacts::depth() const {
  double deepest = 0;
  for (const Contact& contact : all()) deepest = std::max(deepest, contact.depth);
  return deepest;
}

// It is the least-squares move along the sum of the pushes.
Vec3d WallContacts::correction() const {
  Vec3d sum;
  for (const Contact& contact : all()) sum += contact.normal * contact.depth;
  double response = 0;
  for (const Contact& contact : all())
    response += dot(contact.normal, sum) * dot(contact.normal, sum);
  const Vec3d move = response > 0 ? sum * (dot(sum, sum) / response) : Vec3d{};
  return length(move) > depth() * 1.5 ? unit(move) * (depth() * 1.5) : move;
}

Vec3d Ground::wrapped(Vec3d point) const {
  const Bounds& bounds = solids_.bounds;
  for (const int k : {0, 2})
    if (bounds.wraps(k) && (point[k] < bounds.low[k] || point[k] >= bounds.high[k]))
      point[k] -= bounds.size(k) * std::floor((point[k] - bounds.low[k]) / bounds.size(k));
  return point;
}

// In a world that is open below, the box's floor counts only where nothing else is under the point.
Ground::Column Ground::column_at(Vec3d point, double depth) const {
  point = wrapped(point);
  const double world_floor = solids_.bounds.low[1];
  const bool bottomless = is_bottomless(solids_.bounds);
  Column column;
  solids_.for_each_in({{point[0], bottomless ? -kInfinity : point[1] - depth, point[2]},
                       point + kSkyward * body_.headroom()},
                      [&](const SolidSet::Entry& entry, const Solid& solid) {
                        solid.for_each_span(point, [&](const HeightSpan& span) {
                          column.add(span, entry, point[1]);
                        });
                      });
  if (!column.floor.entry ||
      (!bottomless && column.floor.height < world_floor - solids_.skin(point)))
    column.floor = {{world_floor, {}}};
  return column;
}

void Ground::find_floors(Vec3d point, Floors& floors) const {
  point = wrapped(point);
  const Bounds& bounds = solids_.bounds;
  const bool bottomless = is_bottomless(bounds);
  point[1] = bounds.low[1];
  const double skin = solids_.skin(point);

  // Spans that are closer together than the headroom are merged, and each group has one floor.
  struct Group {
    double bottom;
    Support top;
  };
  std::array<Group, Floors::kMax> groups;
  std::size_t count = 0;
  const auto add = [&](Group added) {
    std::size_t kept = 0;
    for (const Group& group : std::span(groups.data(), count)) {
      if (group.bottom >= added.top.height + body_.headroom() ||
          added.bottom >= group.top.height + body_.headroom()) {
        groups[kept++] = group;
      } else {
        added = {std::min(group.bottom, added.bottom),
                 group.top.height >= added.top.height ? group.top : added.top};
      }
    }
    count = std::min(kept + 1, groups.size());
    std::size_t at = count - 1;
    if (kept == groups.size() && groups[at].bottom < added.bottom) return;
    for (; at > 0 && groups[at - 1].bottom > added.bottom; --at) groups[at] = groups[at - 1];
    groups[at] = added;
  };
  solids_.for_each_in({{point[0], -kInfinity, point[2]}, {point[0], kInfinity, point[2]}},
                      [&](const SolidSet::Entry& entry, const Solid& solid) {
                        solid.for_each_span(point, [&](const HeightSpan& span) {
                          add({span.bottom, {{span.top, span.grade}, &entry}});
                        });
                      });
  if (!bottomless || count == 0 || groups[0].top.height > point[1] + body_.step)
    add({-kInfinity, {{point[1] - (count > 0 ? skin : 0), {}}}});

  floors.count = 0;
  const double highest = bottomless ? double{kFarthest} : bounds.high[1];
  for (const Group& group : std::span(groups.data(), count))
    if (group.top.height < highest && !group.top.is_steeper_than(body_.max_grade))
      floors.all[floors.count++] = foothold_on(group.top, point);
}

std::optional<Foothold> Ground::straddle_along(Vec3d axis, Vec3d point, double low) const {
  const auto side = [&](Vec3d direction) -> std::optional<Support> {
    for (const double share : {0.35, 1.0}) {
      const Column column = column_at(point + direction * (share * body_.radius), point[1] - low);
      if (column.floor.height >= low && is_standable(column)) return column.floor;
    }
    return std::nullopt;
  };
  const std::optional<Support> first = side(axis), second = first ? side(-axis) : std::nullopt;
  if (!first || !second) return std::nullopt;
  const Vec3d grade = (first->grade + second->grade) / 2;
  if (std::abs(first->height - second->height) >
      body_.step + 2 * body_.radius * std::abs(dot(grade, axis)))
    return std::nullopt;
  return foothold_on({{(first->height + second->height) / 2, grade}, first->entry}, point);
}

std::optional<Foothold> Ground::straddle(Vec3d point, double low, double reach_in_radii) const {
  constexpr double kDiagonal = 0.7071067811865476;
  for (const Vec3d axis :
       {Vec3d{1, 0, 0}, {0, 0, 1}, {kDiagonal, 0, kDiagonal}, {kDiagonal, 0, -kDiagonal}})
    if (const std::optional<Foothold> found = straddle_along(axis * reach_in_radii, point, low))
      return found;
  return std::nullopt;
}

std::optional<Foothold> Ground::foothold_under(Vec3d center) const {
  const double feet = center[1] - body_.radius, lowest = feet - body_.step - 2 * body_.radius;
  const Support floor = column_at(center, center[1] - lowest).floor;
  const auto is_firm = [&](const Support& support) {
    return support.height >= feet - body_.step && !support.is_steeper_than(body_.max_grade);
  };
  if (is_firm(floor)) return foothold_on(floor, center);
  // Rounding may have put a body that stands at the very edge past it, or ended its straddle.
  const double skin = 2 * solids_.skin(center);
  for (const Vec3d offset :
       {Vec3d{skin, 0, skin}, {-skin, 0, skin}, {skin, 0, -skin}, {-skin, 0, -skin}})
    if (const Support beside = column_at(center + offset, body_.chest()).floor; is_firm(beside))
      return foothold_on(beside, center);
  if (floor.height >= feet - body_.step)
    if (const std::optional<Foothold> on_bevel =
            straddle_along(unit(floor.grade), center, feet - body_.step))
      return on_bevel;
  for (const double reach : {1.0, 1.1, 0.9})
    if (const std::optional<Foothold> over_gap = straddle(center, feet - body_.step, reach))
      return over_gap;
  if (floor.height < lowest) return std::nullopt;
  return foothold_on(floor, center);
}

bool Ground::may_have_walls_near(Vec3d point, double reach) const {
  const Bounds& bounds = solids_.bounds;
  if (solids_.empty()) return false;
  for (const int k : {0, 2})
    if (bounds.wraps(k) && (point[k] - reach < bounds.low[k] || point[k] + reach >= bounds.high[k]))
      return true;
  bool found = false;
  solids_.for_each_in(Box3d{point, point}.grown(reach),
                      [&](const SolidSet::Entry& /*entry*/, const Solid& solid) {
                        found = found || solid.may_have_wall_near(point, reach);
                      });
  return found;
}

// What is well below the chest doesn't count while it lies under a cone of the steepest slope,
// which starts one stair above the feet. So the next stairs of a flight are no wall.
WallContacts Ground::walls_at(Vec3d feet, double margin) const {
  const Vec3d chest = wrapped(feet) + kSkyward * body_.chest();
  const double radius = body_.radius;
  WallContacts walls;
  solids_.for_each_in(Box3d{chest, chest}.grown(radius + margin), [&](const SolidSet::Entry& entry,
                                                                      const Solid& solid) {
    solid.for_each_wall_point(chest, radius + margin, [&](Vec3d point) {
      const double height = point[1] - feet[1], below_chest = chest[1] - point[1];
      if (height <= body_.step || height > body_.headroom() + radius / 64) return;
      double needed = std::sqrt(std::max(radius * radius - below_chest * below_chest, 0.0));
      if (below_chest > radius / 4)
        needed = std::min(needed, (height - body_.step) / body_.max_grade);
      const Vec3d away = level_part(chest - point);
      const double distance = length(away);
      if (distance > 0 && distance < needed + margin)
        walls.add({away / distance, needed + margin - distance, &entry});
    });
  });
  return walls;
}

Barrier Ground::wall_between(Vec3d from, Vec3d to) const {
  Barrier wall;
  const auto test = [&](Vec3d shift) {
    const Sweep line{from + shift, to - from, solids_.skin(to) / 1024};
    double earliest = kInfinity;
    const Vec3d middle = line.at(0.5);
    solids_.for_each_in(
        Box3d{min_each(from, to) + shift, max_each(from, to) + shift}.grown(line.margin),
        [&](const SolidSet::Entry& entry, const Solid& solid) {
          if (!solid.may_have_wall_near(middle, length(line.move) / 2 + line.margin)) return;
          const std::optional<Hit> hit = solid.hit(line);
          if (!hit || hit->time >= earliest ||
              length(level_part(hit->normal)) <= hit->normal[1] * body_.max_grade)
            return;
          earliest = hit->time;
          wall = {Barrier::kWall, &entry, unit(level_part(hit->normal))};
        });
  };
  const Vec3d first_shift = wrapped(from) - from, last_shift = wrapped(to) - to;
  test(first_shift);
  if (!wall && length(last_shift - first_shift) > solids_.skin(to)) test(last_shift);
  return wall;
}

/// Tests the floor and the ceiling at the end of a short move.
Barrier Ground::tread(const Foothold& from, Vec3d move, double distance, Foothold& to) const {
  const double reach = body_.step + distance * body_.max_grade;
  const Vec3d above = from.at + move + kSkyward * reach;
  for (const int k : {0, 2}) {
    const Bounds& bounds = solids_.bounds;
    Vec3d inward;
    inward[k] = above[k] < bounds.low[k] ? 1 : above[k] > bounds.high[k] ? -1 : 0;
    if (bounds.walled(k) && inward[k] != 0) return {Barrier::kWall, nullptr, inward};
  }
  const Column column = column_at(above, 2 * reach);
  const Support& floor = column.floor;
  const double rise = floor.height - from.at[1];
  const double allowed =
      body_.step + std::max(std::abs(dot(from.grade, move)), std::abs(dot(floor.grade, move)));
  const bool is_steep = floor.is_steeper_than(body_.max_grade);
  if (column.ceiling < (rise < -allowed ? from.at[1] : floor.height) + body_.headroom())
    return {column.ceiling_entry->solid.terrain() ? Barrier::kSlope : Barrier::kWall,
            column.ceiling_entry};
  if (!is_steep && std::abs(rise) <= allowed) {
    to = foothold_on(floor, above);
    return {};
  }
  if (!is_steep && rise > 0) return {Barrier::kWall, floor.entry};
  const bool is_slope = is_steep && rise >= -reach;
  const double stair = body_.step + body_.radius * length(from.grade);
  const Vec3d highest = from.at + move + kSkyward * stair;
  std::optional<Foothold> over_gap;
  if (!is_slope) {
    over_gap = straddle(highest, from.at[1] - stair);
  } else if (!floor.entry->solid.terrain()) {
    // It may be the bevel of a curb, or a pebble. A steep part of a terrain is always a hillside.
    over_gap = straddle_along(unit(floor.grade), highest, from.at[1] - stair);
  }
  if (over_gap && floor.height <= over_gap->at[1] + body_.step) {
    to = *over_gap;
    return {};
  }
  if (!is_slope) return {Barrier::kDrop};
  const Vec3d uphill = unit(floor.grade);
  return {Barrier::kSlope, floor.entry, dot(uphill, move) > 0 ? -uphill : uphill};
}

Barrier Ground::tread_among_walls(const Foothold& from, Vec3d heading, double distance,
                                  Foothold& to) const {
  const Vec3d move = heading * distance;
  const Barrier on_floor = tread(from, move, distance, to);
  const WallContacts walls = walls_at(on_floor ? from.at + move : to.at);
  for (const auto& [normal, depth, entry] : walls.all())
    if (dot(normal, heading) < -1e-3 && depth > body_.radius / 1024)
      return {Barrier::kWall, entry, normal};
  if (on_floor) return on_floor;
  // The ray finds a low, thin fence that lies between the two samples.
  const Vec3d knee = kSkyward * body_.step;
  return wall_between(from.at + knee, to.at + knee);
}

Ground::Walk Ground::walk(const Foothold& from, Vec3d heading, double distance) const {
  const int treads =
      static_cast<int>(std::clamp(std::ceil(distance / body_.radius), 1.0, kMaxTreads));
  const double tread_length = distance / treads;
  const double wall_reach =
      std::max(body_.radius, body_.step) + tread_length * (1 + body_.max_grade) + body_.step;
  Walk walked{from, 0, {}};
  for (int i = 0; i < treads; ++i) {
    const bool has_walls =
        may_have_walls_near(walked.end.at + kSkyward * body_.chest(), wall_reach);
    Foothold next;
    if (!has_walls && !tread(walked.end, heading * tread_length, tread_length, next)) {
      walked = {next, walked.distance + tread_length, {}};
      continue;
    }
    const int parts = static_cast<int>(
        std::clamp<double>(std::ceil(tread_length / body_.radius * kShortTreads), 1, kShortTreads));
    const double part = tread_length / parts;
    for (int j = 0; j < parts; ++j) {
      walked.barrier = has_walls ? tread_among_walls(walked.end, heading, part, next)
                                 : tread(walked.end, heading * part, part, next);
      if (walked.barrier) return walked;
      walked = {next, walked.distance + part, {}};
    }
  }
  walked.distance = distance;
  return walked;
}

std::optional<Foothold> Ground::nearest_foothold(Vec3d feet, double reach,
                                                 FunctionRef<bool(const Foothold&)> accept) const {
  constexpr int kDirections = 16;
  constexpr double kGrowth = 1.2;
  for (double distance = std::max(body_.radius / 2, reach / 256); distance <= reach;
       distance *= kGrowth) {
    const double rise = body_.step + std::min(distance * body_.max_grade, body_.radius);
    const double drop = body_.step + distance * body_.max_grade;
    for (int i = 0; i < kDirections; ++i) {
      const CosSin turn = cos_sin(360.0 * i / kDirections);
      const Vec3d point = feet + Vec3d{turn.cos * distance, rise, turn.sin * distance};
      const Column column = column_at(point, rise + drop);
      const Foothold found = foothold_on(column.floor, point);
      const Vec3d center = found.at + kSkyward * body_.radius;
      if (found.at[1] >= feet[1] - drop && is_standable(column) &&
          solids_.bounds.wall_passed(Vec3f(center)) < 0 && !solids_.container(wrapped(center)) &&
          walls_at(found.at).all().empty() && accept(found))
        return found;
    }
  }
  return std::nullopt;
}

}  // namespace volery
