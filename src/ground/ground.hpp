// The one description of where a body can stand. Walking, spawning and routes all read it.
//
// It is a layered height field that is evaluated on demand: a vertical line through the solids
// gives their floors and ceilings exactly. So it has no voxels to rebuild when a solid moves.
#pragma once

#include <array>

#include "solid/solid_set.hpp"

namespace volery {

/// What a walking body needs of the ground.
struct Stature {
  /// For a body of this role at a point. Far from the origin, rounding sets a least size.
  static Stature of(const Behavior& role, const SolidSet& solids, Vec3d point);

  double radius = 0;     ///< It is also the height of the center above the floor.
  double step = 0;       ///< The highest stair.
  double max_grade = 0;  ///< The tangent of the steepest slope.

  /// Walls are tested against a sphere at this height, whose bottom just clears a stair.
  double chest() const { return step + radius; }
  double headroom() const { return std::max(2 * radius, chest()); }
  bool operator==(const Stature&) const = default;
};

/// How far above its support a body's center is.
double lift_of(const SolidSet& solids, const Behavior& role, Vec3d point);

/// A surface under a point.
struct Support : HeightSample {
  const SolidSet::Entry* entry = nullptr;  ///< Null for the world's floor.

  bool is_steeper_than(double max_grade) const { return dot(grade, grade) > max_grade * max_grade; }
};

/// Returns the highest surface under a point, or else the world's floor. A terrain counts even
/// above the point.
Support support_under(const SolidSet& solids, Vec3d point);

/// A place on the ground.
struct Foothold {
  Vec3d at;  ///< It lies on the floor, and may be past a wrapped edge.
  Vec3d grade;
  const SolidSet::Entry* entry = nullptr;  ///< Null for the world's floor.
};

/// Why a body can't walk on.
struct Barrier {
  enum Kind : std::uint8_t { kNone, kWall, kSlope, kDrop };

  Kind kind = kNone;
  const SolidSet::Entry* entry = nullptr;
  Vec3d normal{};  ///< A horizontal unit vector away from it, or 0 if that isn't known.

  explicit operator bool() const { return kind != kNone; }
};

/// The walls that overlap a body, with one contact for each direction.
class WallContacts {
 public:
  struct Contact {
    Vec3d normal;  ///< A unit vector from the wall toward the body.
    double depth = 0;
    const SolidSet::Entry* entry = nullptr;
  };

  void add(const Contact& contact);
  std::span<const Contact> all() const { return {contacts_.data(), count_}; }
  double depth() const;

  /// The move that clears them, or that centers the body between two that face each other.
  Vec3d correction() const;

 private:
  std::array<Contact, 8> contacts_;
  std::size_t count_ = 0;
};

class Ground {
 public:
  /// `solids` must outlive it.
  Ground(const SolidSet& solids, const Stature& body) : solids_(solids), body_(body) {}

  const SolidSet& solids() const { return solids_; }
  const Stature& body() const { return body_; }

  /// What a vertical line meets below and above one of its points.
  struct Column {
    Support floor{{-kInfinity, {}}};
    double ceiling = kInfinity;  ///< It is below the point if that is inside a solid.
    const SolidSet::Entry* ceiling_entry = nullptr;

    /// Takes in one span of a solid, for the point at `height`.
    void add(const HeightSpan& span, const SolidSet::Entry& entry, double height) {
      if (span.top <= height) {
        if (span.top > floor.height) floor = {{span.top, span.grade}, &entry};
      } else if (span.bottom < ceiling) {
        ceiling = span.bottom;
        ceiling_entry = &entry;
      }
    }
  };
  /// It may miss a floor that is more than `depth` below the point, and a ceiling that is more than
  /// the body's headroom above it.
  Column column_at(Vec3d point, double depth) const;

  /// Whether the column's floor is gentle enough, and has headroom.
  bool is_standable(const Column& column) const {
    return !column.floor.is_steeper_than(body_.max_grade) &&
           column.ceiling >= column.floor.height + body_.headroom();
  }

  /// The floors of one column that are standable, from the lowest up.
  struct Floors {
    static constexpr std::size_t kMax = 32;
    std::array<Foothold, kMax> all;
    std::size_t count = 0;

    std::span<const Foothold> list() const { return {all.data(), count}; }
  };
  void find_floors(Vec3d point, Floors& floors) const;

  /// Returns what a body with this center stands on, even if that is steep or has no headroom. It
  /// returns nothing if the body is in the air.
  std::optional<Foothold> foothold_under(Vec3d center) const;

  /// Finds the support of a body that straddles a crack or a bevel at a point: standable floors on
  /// two opposite sides of it, no lower than `low` and no higher than the point.
  std::optional<Foothold> straddle(Vec3d point, double low, double reach_in_radii = 1) const;

  /// Whether a wall may be within `reach` of a point. If it returns false, columns tell everything.
  bool may_have_walls_near(Vec3d point, double reach) const;

  /// The walls that overlap a body whose feet are at a point, and which is wider by `margin`.
  WallContacts walls_at(Vec3d feet, double margin = 0) const;

  /// The first wall that a line hits. It passes through slopes that the body could walk on, since
  /// the chord of a path over a crest does so.
  Barrier wall_between(Vec3d from, Vec3d to) const;

  struct Walk {
    Foothold end;
    double distance = 0;
    Barrier barrier;
  };
  /// Walks along a horizontal unit vector, for `distance` or up to a barrier. A body that overlaps
  /// a wall may move along it or away.
  Walk walk(const Foothold& from, Vec3d heading, double distance) const;

  /// Returns the nearest place within `reach` where a body fits, at about the height of `feet`.
  /// `accept` may turn a place down.
  std::optional<Foothold> nearest_foothold(Vec3d feet, double reach,
                                           FunctionRef<bool(const Foothold&)> accept) const;

 private:
  Vec3d wrapped(Vec3d point) const;
  std::optional<Foothold> straddle_along(Vec3d axis, Vec3d point, double low) const;
  Barrier tread(const Foothold& from, Vec3d move, double distance, Foothold& to) const;
  Barrier tread_among_walls(const Foothold& from, Vec3d heading, double distance,
                            Foothold& to) const;

  const SolidSet& solids_;
  Stature body_;
};

}  // namespace volery
