// Finds a free position for a boid that is inside a solid.
#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "solid/solid_set.hpp"

namespace volery {
namespace {

constexpr int kMaxExits = 8;
constexpr int kProbesPerSphere = 96;
constexpr double kSphereGrowth = 1.15;
constexpr int kBisections = 24;
constexpr int kRandomProbes = 20'000;

class FreePointSearch {
 public:
  /// The path to the result may not cross any solid of `barriers`, which may be null.
  FreePointSearch(const SolidSet& set, const SolidSet* barriers, Vec3d start)
      : set_(set), barriers_(barriers), bounds_(set.bounds), start_(start) {}

  std::optional<Vec3f> run() {
    // No exit is shorter than the exit from one solid, so if that one is clear it is the best.
    const SolidSet::Entry* container = set_.container(start_);
    const Vec3d exit = container ? exit_point(*container, start_) : start_;
    if (clamp_to_box(exit) == Vec3f(exit) && is_clear(Vec3f(exit))) return Vec3f(exit);
    if (const std::optional<Vec3f> above = rise_to_surface()) return above;

    std::optional<Vec3f> best = exit_each_solid(clamp_to_box(exit));
    const double farthest =
        best ? distance_to(*best) : 2 * farthest_corner() + 2 * length(exit - start_);
    const double nearest = std::max(length(exit - start_), 4 * set_.skin(start_));
    if (const std::optional<Vec3f> probed = probe_spheres(nearest, farthest)) best = probed;
    if (!best && !barriers_) best = probe_box();
    return best ? std::optional(bisect_toward_start(*best)) : std::nullopt;
  }

 private:
  double distance_to(Vec3f point) const { return length(Vec3d(point) - start_); }

  double farthest_corner() const {
    return length(
        max_each(absolute(Vec3d(bounds_.low) - start_), absolute(Vec3d(bounds_.high) - start_)));
  }

  Vec3f clamp_to_box(Vec3d point) const {
    Vec3f inner(point);
    for (int k = 0; k < bounds_.dimensions; ++k) {
      if (bounds_.edges[k] == Edge::kOpen) continue;
      inner[k] = std::clamp(inner[k], bounds_.low[k], bounds_.max_coordinate(k));
    }
    return inner;
  }

  bool is_clear(Vec3f rounded) const {
    const Vec3d point(rounded);
    const double room = 2 * set_.skin(point);
    return !set_.container(point) && set_.clearance(point, room) >= room &&
           !(barriers_ && barriers_->first_contact({start_, point - start_, room / 64}));
  }

  Vec3d exit_point(const SolidSet::Entry& container, Vec3d point) const {
    const Solid solid = set_.solid_of(container);
    const Vec3d surface = exit_from(solid, point, 0);
    return exit_from(solid, point, 4 * set_.skin(surface));
  }

  /// The side of a terrain's tile is mostly against the next tile, so a search there would be long.
  std::optional<Vec3f> rise_to_surface() const {
    Vec3d point = start_;
    for (int exits = 0; exits < kMaxExits; ++exits) {
      const SolidSet::Entry* container = set_.container(point);
      if (!container) break;
      const Solid solid = set_.solid_of(*container);
      const auto ground = solid.terrain() ? solid.terrain()->sample_at(point) : std::nullopt;
      if (!ground) return std::nullopt;
      point[1] = ground->height;
      point[1] += 4 * set_.skin(point) * (1 + length(ground->grade));
    }
    const Vec3f rounded(point);
    return clamp_to_box(point) == rounded && is_clear(rounded) ? std::optional(rounded)
                                                               : std::nullopt;
  }

  /// Exits one solid after another, which finds even a small tank from far away.
  std::optional<Vec3f> exit_each_solid(Vec3f point) const {
    for (int exits = 0; exits < kMaxExits; ++exits) {
      const SolidSet::Entry* container = set_.container(Vec3d(point));
      if (!container) break;
      point = clamp_to_box(exit_point(*container, Vec3d(point)));
    }
    return is_clear(point) ? std::optional(point) : std::nullopt;
  }

  /// Probes ever larger spheres around the start, and returns the nearest clear point on the first
  /// one that has any.
  std::optional<Vec3f> probe_spheres(double radius, double farthest) {
    std::optional<Vec3f> best;
    while (radius < farthest && !best) {
      radius *= kSphereGrowth;
      for (int probe = 0; probe < kProbesPerSphere; ++probe) {
        Vec3d direction;
        if (probe < 2 * bounds_.dimensions) {
          direction[probe / 2] = probe % 2 == 0 ? 1 : -1;
        } else {
          direction = draws_.direction(bounds_.dimensions);
        }
        // Once there is a candidate, only a direction that is clear at its distance can beat it.
        const Vec3f point = clamp_to_box(start_ + direction * (best ? farthest : radius));
        if (!is_clear(point)) continue;
        if (const Vec3f nearer = bisect_toward_start(point); distance_to(nearer) < farthest) {
          best = nearer;
          farthest = distance_to(nearer);
        }
      }
    }
    return best;
  }

  std::optional<Vec3f> probe_box() {
    for (int probe = 0; probe < kRandomProbes; ++probe) {
      Vec3d point(bounds_.low);
      for (int k = 0; k < bounds_.dimensions; ++k) point[k] += draws_.uniform() * bounds_.size(k);
      if (is_clear(clamp_to_box(point))) return clamp_to_box(point);
    }
    return std::nullopt;
  }

  /// Moves a clear point toward the start, until it is next to a surface.
  Vec3f bisect_toward_start(Vec3f point) const {
    Vec3d blocked = start_;
    for (int i = 0; i < kBisections; ++i) {
      const Vec3f middle = clamp_to_box((blocked + Vec3d(point)) / 2);
      if (is_clear(middle)) {
        point = middle;
      } else {
        blocked = Vec3d(middle);
      }
    }
    return point;
  }

  const SolidSet& set_;
  const SolidSet* barriers_;
  const Bounds& bounds_;
  Vec3d start_;
  RandomStream draws_{0, 0};  ///< Fixed, so that the result doesn't depend on the world's seed.
};

}  // namespace

Vec3d exit_from(const Solid& solid, Vec3d point, double margin) {
  const Gap gap = solid.gap(point, kInfinity);
  return point - gap.normal * (gap.distance + margin);
}

std::optional<Vec3f> nearest_free_point(const SolidSet& set, Vec3f point) {
  const Vec3d start(point);
  if (const SolidSet::Entry* container = set.container(start); container && container->changed) {
    SolidSet barriers = set;
    barriers.unchanged_only = true;
    if (const std::optional<Vec3f> found = FreePointSearch(set, &barriers, start).run())
      return found;
  }
  return FreePointSearch(set, nullptr, start).run();
}

}  // namespace volery
