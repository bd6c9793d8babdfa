#include "gait/approach.hpp"

#include <algorithm>

#include "ground/ground.hpp"

namespace volery {
namespace {

class ApproachSearch {
 public:
  ApproachSearch(const SolidSet& solids, double body_radius, Vec3d from, Vec3d to,
                 RandomStream draws)
      : solids_(solids), draws_(draws), distance_(length(to - from)), radius_(body_radius) {
    // The path keeps what room its ends have, so that it leads through no crack.
    margin_ = std::max(
        std::min(solids.clearance(from, body_radius), solids.clearance(to, body_radius)) / 2,
        solids.skin(from) / 1024);
    near_bird_.add({from});
    near_spot_.add({to});
  }

  std::optional<Waypoints> run() {
    for (int round = 0; round < kMaxRounds && (round < kMinRounds || !best_); ++round) {
      const bool from_bird = round % 3 == 2;
      Tree &own = from_bird ? near_bird_ : near_spot_, &other = from_bird ? near_spot_ : near_bird_;
      const Node* added = grow(own, !from_bird && round % 3 == 1 && round > 3, round < 6);
      for (std::size_t i = 0; added && i < other.count; ++i)
        from_bird ? connect(*added, other.nodes[i]) : connect(other.nodes[i], *added);
    }
    return best_;
  }

 private:
  static constexpr int kMinRounds = 15, kMaxRounds = 48;

  struct Node {
    Vec3d at;
    const Node* parent = nullptr;
    double length = 0;  ///< Of the path from the tree's root.
  };

  struct Tree {
    std::array<Node, kMaxRounds> nodes;
    std::size_t count = 0;

    const Node* add(const Node& node) { return &(nodes[count++] = node); }
  };

  /// The share of a move that is free.
  double free_share(Vec3d from, Vec3d move) const {
    const std::optional<SolidSet::Contact> contact = solids_.first_contact({from, move, margin_});
    return contact ? contact->hit.time : 1;
  }

  /// Of a few random rays it follows the longest, which tends to be one through an opening.
  const Node* grow(Tree& tree, bool branches, bool climbs) {
    const Node* parent = &tree.nodes[0];
    if (branches) {
      parent =
          &tree.nodes[static_cast<std::size_t>(draws_.uniform() * static_cast<double>(tree.count))];
      if (parent->parent && parent->parent->parent) parent = parent->parent;
    }
    const double share = draws_.uniform(), reach = 4 * radius_ + 1.5 * distance_ * share * share;
    const Box3d box{Vec3d(solids_.bounds.low), Vec3d(solids_.bounds.high)};
    Vec3d longest;
    for (int i = 0; i < 4; ++i) {
      const Vec3d direction =
          unit(draws_.direction(solids_.bounds.dimensions) + kSkyward * (climbs ? 2 : 0));
      Vec3d end = parent->at + direction * reach;
      for (int k = 0; k < 3; ++k)
        if (solids_.bounds.edges[k] != Edge::kOpen) end[k] = box.clamp(end)[k];
      const double free = free_share(parent->at, end - parent->at);
      const Vec3d move = (end - parent->at) * (0.8 * free);
      if (length(move) > length(longest)) longest = move;
      if (free == 1) break;
    }
    if (length(longest) < radius_) return nullptr;
    return tree.add({parent->at + longest, parent, parent->length + length(longest)});
  }

  void connect(const Node& near_bird, const Node& near_spot) {
    const double total = near_bird.length + length(near_spot.at - near_bird.at) + near_spot.length;
    if (total >= shortest_ || free_share(near_bird.at, near_spot.at - near_bird.at) < 1) return;
    shortest_ = total;
    Waypoints& waypoints = best_.emplace();
    const Node* second = near_spot.parent && near_spot.parent->parent ? near_spot.parent : nullptr;
    for (const Node* node : {second, &near_spot, &near_bird})
      if (node && node->parent)
        waypoints.offsets[waypoints.count++] = node->at - near_spot_.nodes[0].at;
  }

  const SolidSet& solids_;
  RandomStream draws_;
  double distance_, radius_, margin_ = 0, shortest_ = kInfinity;
  Tree near_bird_, near_spot_;
  std::optional<Waypoints> best_;
};

}  // namespace

Waypoints Waypoints::read(const Flock& flock, std::uint32_t slot) {
  Waypoints waypoints;
  const std::uint32_t count = flock.word(kWaypointCount, slot);
  for (const Column column : kColumns)
    if (waypoints.count < count && flock.keeps(column))
      waypoints.offsets[waypoints.count++] = Vec3d(flock.get(column, slot));
  return waypoints;
}

void Waypoints::write(Flock& flock, std::uint32_t slot) const {
  if (count > 0) flock.keep(kWaypointCount);
  if (flock.keeps(kWaypointCount)) flock.words(kWaypointCount)[slot] = count;
  for (std::uint32_t i = 0; i < count; ++i) {
    flock.keep(kColumns[i]);
    flock.set(kColumns[i], slot, Vec3f(offsets[i]));
  }
}

std::optional<Vec3d> rest_position_at(const SolidSet& solids, const Behavior& role,
                                      const Perches& perches, std::uint32_t spot) {
  const Vec3d point(solids.bounds.wrapped(perches.place(spot)));
  if (solids.bounds.wall_passed(Vec3f(point)) >= 0) return std::nullopt;
  const double lift = lift_of(solids, role, point);
  const bool is_inside = solids.container(point) != nullptr;
  if (!is_inside && solids.clearance(point, lift) >= lift) return point;

  // The body is lowered onto the solid, from the first height at which it is clear. A spot that was
  // found on a surface is buried as soon as something else covers it.
  const double max_depth =
      perches.obstacle_under(spot).empty() ? std::max(3 * lift, 2 * perches.spacing_at(spot)) : 0;
  for (double height = 1.5 * lift; height <= max_depth + 2 * lift; height *= 1.5) {
    const Vec3d above = point + kSkyward * height;
    const std::optional<SolidSet::Contact> contact = solids.cast({above, point - above, lift});
    if (!contact || contact->hit.time == 0) continue;
    const Vec3d center(solids.bounds.confined(Vec3f(above + (point - above) * contact->hit.time)));
    if (!solids.container(center)) return center;
  }
  // Beside a wall or under a ceiling, the body overlaps something wherever it sits.
  const Vec3d raised = point + kSkyward * lift;
  if (const Vec3d center(solids.bounds.confined(Vec3f(raised)));
      !is_inside && !solids.container(center) && solids.clearance(point, lift) < lift / 64)
    return center;
  if (!is_inside) return point;
  const Vec3d exit = exit_from(solids.container(point)->solid, point, lift);
  const bool is_shallow = length(exit - point) <= 2 * lift && !solids.container(exit) &&
                          solids.bounds.confined(Vec3f(exit)) == Vec3f(exit);
  return is_shallow ? std::optional(Vec3d(Vec3f(exit))) : std::nullopt;
}

std::optional<Waypoints> plan_approach(const SolidSet& solids, double body_radius, Vec3d from,
                                       Vec3d to, RandomStream draws) {
  return ApproachSearch(solids, body_radius, from, to, draws).run();
}

}  // namespace volery
