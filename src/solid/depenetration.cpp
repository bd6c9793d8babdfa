// Finds room for a boid that a solid was moved onto.
#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "solid/solid_set.hpp"

namespace volery {
namespace {

constexpr int kMaxExits = 8;
constexpr int kProbesPerShell = 96;
constexpr double kShellGrowth = 1.15;
constexpr int kBisections = 24;
constexpr int kLastProbes = 20'000;

class Search {
 public:
  /// The way out may cross no solid of `fences`, unless that is null.
  Search(const SolidSet& set, const SolidSet* fences, Vec3d start)
      : set_(set), fences_(fences), bounds_(set.bounds), start_(start) {}

  std::optional<Vec3f> run() {
    // No way out is shorter than the way out of one solid, so if that finds room it is the best.
    const SolidSet::Entry* container = set_.container(start_);
    const Vec3d exit = container ? leave(*container, start_) : start_;
    if (in_box(exit) == Vec3f(exit) && has_room(Vec3f(exit))) return Vec3f(exit);

    std::optional<Vec3f> best = leave_in_turn(in_box(exit));
    const double farthest =
        best ? distance_to(*best) : 2 * farthest_corner() + 2 * length(exit - start_);
    const double nearest = std::max(length(exit - start_), 4 * set_.skin(start_));
    if (const std::optional<Vec3f> probed = probe_shells(nearest, farthest)) best = probed;
    if (!best && !fences_) best = probe_box();
    return best ? std::optional(pulled_back(*best)) : std::nullopt;
  }

 private:
  double distance_to(Vec3f point) const { return length(Vec3d(point) - start_); }

  double farthest_corner() const {
    return length(
        max_each(absolute(Vec3d(bounds_.low) - start_), absolute(Vec3d(bounds_.high) - start_)));
  }

  Vec3f in_box(Vec3d point) const {
    Vec3f inner(point);
    for (int k = 0; k < bounds_.dimensions; ++k) {
      if (bounds_.edges[k] == Edge::kOpen) continue;
      const float high =
          bounds_.wraps(k) ? std::nextafter(bounds_.high[k], bounds_.low[k]) : bounds_.high[k];
      inner[k] = std::clamp(inner[k], bounds_.low[k], high);
    }
    return inner;
  }

  bool has_room(Vec3f rounded) const {
    const Vec3d point(rounded);
    const double room = 2 * set_.skin(point);
    return !set_.container(point) && set_.clearance(point, room) >= room &&
           !(fences_ && fences_->first_contact({start_, point - start_, room / 64}));
  }

  Vec3d leave(const SolidSet::Entry& container, Vec3d point) const {
    const Solid solid = set_.solid_of(container);
    const Vec3d surface = exit_from(solid, point, 0);
    return exit_from(solid, point, 4 * set_.skin(surface));
  }

  /// Leaves one solid after another, which finds even a small tank from far away.
  std::optional<Vec3f> leave_in_turn(Vec3f point) const {
    for (int exits = 0; exits < kMaxExits; ++exits) {
      const SolidSet::Entry* container = set_.container(Vec3d(point));
      if (!container) break;
      point = in_box(leave(*container, Vec3d(point)));
    }
    return has_room(point) ? std::optional(point) : std::nullopt;
  }

  /// The nearest room on the first of ever larger spheres that has any.
  std::optional<Vec3f> probe_shells(double radius, double farthest) {
    std::optional<Vec3f> best;
    while (radius < farthest && !best) {
      radius *= kShellGrowth;
      for (int probe = 0; probe < kProbesPerShell; ++probe) {
        Vec3d direction;
        if (probe < 2 * bounds_.dimensions) {
          direction[probe / 2] = probe % 2 == 0 ? 1 : -1;
        } else {
          direction = draws_.direction(bounds_.dimensions);
        }
        const Vec3f point = in_box(start_ + direction * radius);
        if (!has_room(point)) continue;
        if (const Vec3f nearer = pulled_back(point); distance_to(nearer) < farthest) {
          best = nearer;
          farthest = distance_to(nearer);
        }
      }
    }
    return best;
  }

  std::optional<Vec3f> probe_box() {
    for (int probe = 0; probe < kLastProbes; ++probe) {
      Vec3d point(bounds_.low);
      for (int k = 0; k < bounds_.dimensions; ++k) point[k] += draws_.uniform() * bounds_.size(k);
      if (has_room(in_box(point))) return in_box(point);
    }
    return std::nullopt;
  }

  /// Moves a point with room toward the start, up to a surface.
  Vec3f pulled_back(Vec3f point) const {
    Vec3d blocked = start_;
    for (int i = 0; i < kBisections; ++i) {
      const Vec3f middle = in_box((blocked + Vec3d(point)) / 2);
      if (has_room(middle)) {
        point = middle;
      } else {
        blocked = Vec3d(middle);
      }
    }
    return point;
  }

  const SolidSet& set_;
  const SolidSet* fences_;
  const Bounds& bounds_;
  Vec3d start_;
  RandomStream draws_{0, 0};  ///< The same probes for every point and seed.
};

}  // namespace

Vec3d exit_from(const Solid& solid, Vec3d point, double margin) {
  const Gap gap = solid.gap(point, kInfinity);
  return point - gap.normal * (gap.distance + margin);
}

std::optional<Vec3f> nearest_free_point(const SolidSet& set, Vec3f point) {
  const Vec3d start(point);
  if (const SolidSet::Entry* container = set.container(start); container && container->changed) {
    SolidSet fences = set;
    fences.unchanged_only = true;
    if (const std::optional<Vec3f> found = Search(set, &fences, start).run()) return found;
  }
  return Search(set, nullptr, start).run();
}

}  // namespace volery
