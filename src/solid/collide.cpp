// Collision response. A boid only ever ends its step where a sweep from its old position has found
// the whole path free. Everything else here just proposes positions.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "solid/solid_set.hpp"

namespace volery {
namespace {

constexpr int kMaxSlides = 5;
constexpr int kMaxNudges = 3;

/// A boid is put this many skins from a surface, so that its next sweep starts clear.
constexpr double kContactOffsetSkins = 3;

/// A step that passes through more copies of a wrapped world counts as blocked.
constexpr double kMaxImages = 4096;

/// The normals of the surfaces that a boid has met in one step.
class Contacts {
 public:
  bool empty() const { return count_ == 0; }

  void add(Vec3d normal) {
    for (std::size_t i = 0; i < count_; ++i)
      if (dot(normals_[i], normal) > 1 - 1e-9) return;
    if (count_ < normals_.size() && normal != Vec3d{}) normals_[count_++] = normal;
  }

  /// Returns the vector closest to `v` that points into no surface: `v` itself, or its projection
  /// onto a face or onto the crease between two.
  Vec3d clip(Vec3d v) const {
    const double tolerance = -1e-9 * length(v);
    Vec3d best;
    const auto consider = [&](Vec3d option) {
      for (std::size_t i = 0; i < count_; ++i)
        if (dot(option, normals_[i]) < tolerance) return;
      if (dot(option, option) > dot(best, best)) best = option;
    };
    consider(v);
    if (best == v) return v;
    for (std::size_t i = 0; i < count_; ++i) {
      consider(across(v, normals_[i]));
      for (std::size_t j = 0; j < i; ++j) {
        const Vec3d crease = unit(cross(normals_[i], normals_[j]));
        consider(crease * dot(v, crease));
      }
    }
    return best;
  }

  /// Returns a direction for a boid whose whole velocity was clipped: along the face, or out of the
  /// corner.
  Vec3d escape_direction(const SolidSet& set, std::uint32_t id) const {
    Vec3d sum;
    for (std::size_t i = 0; i < count_; ++i) sum += normals_[i];
    return count_ > 1 && length(sum) > 1e-6 ? unit(sum) : set.side(id, normals_[0]);
  }

 private:
  std::array<Vec3d, 8> normals_;
  std::size_t count_ = 0;
};

/// Finds where one boid's step ends, by sliding along the surfaces that it hits.
class SlideSolver {
 public:
  SlideSolver(const SolidSet& set, Vec3f from, Vec3f desired)
      : set_(set),
        from_(from),
        margin_(set.skin(max_each(absolute(from_), absolute(Vec3d(desired))))),
        contact_offset_(kContactOffsetSkins * margin_) {}

  const Contacts& contacts() const { return contacts_; }

  /// The first solid that the body hit and wasn't already touching, or null.
  const SolidSet::Entry* new_hit() const { return new_hit_; }

  Vec3f move(Vec3f desired, double radius) {
    contact_distance_ = std::max(radius, contact_offset_) * 1.0001 + 2 * contact_offset_;
    std::optional<SolidSet::Contact> contact = first_contact(desired);
    if (contact && contact->hit.time == 0) {
      // Only a boid that was placed or teleported starts within the skin, so the margin shrinks to
      // fit.
      margin_ = set_.clearance(from_, margin_) / 2;
      if (margin_ < contact_offset_ * 1e-6 || set_.container(from_))
        return nearest_free_point(set_, Vec3f(from_)).value_or(Vec3f(from_));
      contact = first_contact(desired);
    }
    return depenetrate(slide(desired, contact), std::max(radius, contact_offset_));
  }

  Vec3f within_walls(Vec3d point) {
    const Bounds& bounds = set_.bounds;
    Vec3f rounded(point);
    for (int k = 0; k < bounds.dimensions; ++k) {
      if (!bounds.walled(k)) continue;
      Vec3d inward;
      inward[k] = rounded[k] < bounds.low[k] ? 1 : rounded[k] > bounds.high[k] ? -1 : 0;
      contacts_.add(inward);
      rounded[k] = std::clamp(rounded[k], bounds.low[k], bounds.high[k]);
    }
    return rounded;
  }

 private:
  std::optional<SolidSet::Contact> first_contact(Vec3f to) const {
    return set_.first_contact({from_, Vec3d(to) - from_, margin_});
  }

  void record_hit(const SolidSet::Entry& entry) {
    if (new_hit_ || &entry == std::exchange(last_hit_, &entry)) return;
    if (set_.solid_of(entry).gap(from_, contact_distance_).distance > contact_distance_)
      new_hit_ = &entry;
  }

  /// Deflects the rest of the move along all surfaces hit so far, until the straight line to its
  /// end is free.
  Vec3f slide(Vec3f desired, std::optional<SolidSet::Contact> contact) {
    Vec3f target = desired;
    for (int slides = 0; contact; ++slides) {
      const auto [time, normal] = contact->hit;
      contacts_.add(normal);
      record_hit(*contact->entry);
      const Vec3d displacement = Vec3d(target) - from_;
      const double descent = -dot(displacement, normal);
      const Vec3d bend =
          from_ +
          displacement * (descent * time > contact_offset_ ? time - contact_offset_ / descent : 0);
      if (slides == kMaxSlides) {
        const Vec3f stop = within_walls(bend);
        return first_contact(stop) ? Vec3f(from_) : stop;
      }
      Vec3d end = bend + contacts_.clip(Vec3d(desired) - bend) + normal * margin_;
      if (contact->entry->solid.is_concave())
        if (const Solid tank = set_.solid_of(*contact->entry); tank.contains(end))
          end = exit_from(tank, end, contact_offset_);
      target = within_walls(end);
      contact = first_contact(target);
    }
    return target;
  }

  struct Overlap {
    double depth = 0;  ///< How far the nearest surface is within the body.
    Vec3d correction;  ///< The move that best clears all surfaces at once.
    std::array<Vec3d, 4> normals;
    std::array<const SolidSet::Entry*, 4> entries{};
    std::size_t count = 0;
  };

  Overlap overlap_at(Vec3d point, double radius) const {
    Overlap overlap;
    set_.for_each_in(Box3d{point, point}.grown(radius),
                     [&](const SolidSet::Entry& entry, const Solid& solid) {
                       const Gap gap = solid.gap(point, radius);
                       if (gap.distance >= radius) return;
                       overlap.depth = std::max(overlap.depth, radius - gap.distance);
                       if (overlap.count == overlap.normals.size()) return;
                       overlap.entries[overlap.count] = &entry;
                       overlap.normals[overlap.count++] = gap.normal;
                       overlap.correction += gap.normal * (radius - gap.distance);
                     });
    // The least-squares length centers a body in a gap that is too narrow for it.
    double response = 0;
    for (const Vec3d& normal : overlap.normals)
      response += dot(normal, overlap.correction) * dot(normal, overlap.correction);
    if (response > 0)
      overlap.correction =
          overlap.correction * (dot(overlap.correction, overlap.correction) / response);
    return overlap;
  }

  /// Pushes a reachable position away from the surfaces that overlap the body, for as long as the
  /// overlap shrinks.
  Vec3f depenetrate(Vec3f position, double radius) {
    Overlap overlap = overlap_at(Vec3d(position), radius);
    for (std::size_t i = 0; i < overlap.count; ++i) {
      contacts_.add(overlap.normals[i]);
      record_hit(*overlap.entries[i]);
    }
    for (int nudges = 0; nudges < kMaxNudges && overlap.depth > margin_; ++nudges) {
      const Vec3f nudged = within_walls(Vec3d(position) + overlap.correction);
      const Overlap there = overlap_at(Vec3d(nudged), radius);
      if (there.depth < overlap.depth && !first_contact(nudged)) {
        position = nudged;
        overlap = there;
      } else {
        overlap.correction = overlap.correction / 2;
      }
    }
    return position;
  }

  const SolidSet& set_;
  Vec3d from_;
  double margin_, contact_offset_;
  double contact_distance_ =
      0;  ///< A body within this distance of a surface is already touching it.
  Contacts contacts_;
  const SolidSet::Entry *new_hit_ = nullptr, *last_hit_ = nullptr;
};

/// Removes the part of a velocity that points into a surface, without slowing the boid below its
/// minimum speed.
Vec3f velocity_after(const SolidSet& set, const Behavior& species, std::uint32_t id,
                     const Contacts& contacts, Vec3d velocity) {
  const double speed = length(velocity);
  const double min_speed = std::min(speed, species.speed.min * (1 + species.speed.spread));
  const Vec3d clipped = contacts.clip(velocity);
  const double clipped_speed = length(clipped);
  if (clipped_speed >= min_speed) return Vec3f(clipped);
  return Vec3f((clipped_speed > 1e-6 * speed ? clipped / clipped_speed
                                             : contacts.escape_direction(set, id)) *
               min_speed);
}

/// Whether the step to `to` is free in each copy of the world that it passes on its way to
/// `wrapped`. The copy that it starts in has been swept already.
bool may_wrap(const SolidSet& set, Vec3d from, Vec3d to, Vec3d wrapped) {
  Vec3d wraps;
  double images = 1;
  for (int k = 0; k < set.bounds.dimensions; ++k) {
    wraps[k] = std::ceil(std::abs(wrapped[k] - to[k]) / set.bounds.size(k) - 0.5);
    images *= wraps[k] + 1;
  }
  if (images > kMaxImages) return false;
  const double margin = set.skin(max_each(absolute(to), absolute(wrapped)));
  for (int image = 1; image < images; ++image) {
    Vec3d shift;
    for (int k = 0, rest = image; k < 3; ++k) {
      const int count = static_cast<int>(wraps[k]) + 1;
      if (count > 1) shift[k] = (wrapped[k] - to[k]) * (rest % count) / wraps[k];
      rest /= count;
    }
    if (set.container(from + shift) || set.first_contact({from + shift, to - from, margin}))
      return false;
  }
  return true;
}

LaneBits lanes_past_seam(const Bounds& bounds, const LaneVectors& to) {
  LaneBits past = 0;
  for (int k = 0; k < bounds.dimensions; ++k) {
    if (!bounds.wraps(k)) continue;
    past |= to.where([&, low = bounds.low[k], high = bounds.high[k]](std::size_t i) {
      return static_cast<int>(to.axis(k)[i] < low) | static_cast<int>(to.axis(k)[i] >= high);
    });
  }
  return past;
}

}  // namespace

Vec3f slide_toward(const SolidSet& set, Vec3f from, Vec3f desired) {
  SlideSolver solver(set, from, desired);
  const Vec3f to = solver.move(solver.within_walls(Vec3d(desired)), 0);
  const Vec3f wrapped = set.bounds.wrapped(to);
  return wrapped == to || may_wrap(set, Vec3d(from), Vec3d(to), Vec3d(wrapped)) ? wrapped : from;
}

void collide_with_solids(const SolidSet& set, const Behavior& species, float negligible,
                         const Moves& moves, LaneBits touching, HitReader hit) {
  const int dimensions = set.bounds.dimensions;
  const Axes& position = moves.to;
  const Axes& velocity = moves.velocity;
  const LaneVectors from(moves.from, moves.count, dimensions);
  LaneVectors to(position, moves.count, dimensions);

  for_each_lane(touching, [&](std::uint32_t i) {
    SlideSolver solver(set, from[i], to[i]);
    to.set(i, solver.move(to[i], species.body.radius));
    for (int k = 0; k < dimensions; ++k) position[k][i] = to.axis(k)[i];
    if (solver.new_hit()) hit(i, *solver.new_hit());
    if (solver.contacts().empty()) return;
    const Vec3d before{velocity[0][i], velocity[1][i], dimensions == 3 ? velocity[2][i] : 0};
    const Vec3f after = velocity_after(set, species, moves.id[i], solver.contacts(), before);
    for (int k = 0; k < dimensions; ++k)
      velocity[k][i] = std::abs(after[k]) < negligible ? 0 : after[k];
  });

  // A boid with a solid in its way beyond a seam stays, and is reflected.
  for_each_lane(lanes_past_seam(set.bounds, to) & moves.lanes, [&](std::uint32_t i) {
    const Vec3f wrapped = set.bounds.wrapped(to[i]);
    const bool free = set.empty() || may_wrap(set, Vec3d(from[i]), Vec3d(to[i]), Vec3d(wrapped));
    for (int k = 0; k < dimensions; ++k) {
      position[k][i] = free ? wrapped[k] : from.axis(k)[i];
      if (!free && wrapped[k] != to.axis(k)[i])
        velocity[k][i] = std::copysign(velocity[k][i], from.axis(k)[i] - to.axis(k)[i]);
    }
  });
}

}  // namespace volery
