// The images of a solid in a wrapped world. A solid that straddles a seam is repeated on the other
// side, so that no query needs to know of seams.
#pragma once

#include "scene/model.hpp"

namespace volery {

/// A block of shifts, in whole sizes of the world's box along each axis.
class Images {
 public:
  /// The solid alone.
  Images() = default;

  /// Those that reach into the box. A solid that is longer than the box along an axis, or lies
  /// wholly outside it, isn't repeated along that axis, unless it has flown out by its own
  /// `velocity`.
  Images(const Bounds& bounds, const Box3d& extent, Vec3d velocity);

  /// Those of both ends of a move. After a jump over the whole box, only these.
  Images with(const Images& before) const;

  std::size_t count() const;
  Vec3d shift(const Bounds& bounds, std::size_t image) const;

  /// The bounding box of all images of a box.
  Box3d around(const Bounds& bounds, const Box3d& box) const;

  bool operator==(const Images& other) const {
    return turns_.low == other.turns_.low && turns_.high == other.turns_.high;
  }

 private:
  Box3d turns_{{}, {}};  ///< Whole numbers.
};

/// The shift that brings a solid back that has flown out through a seam, or else 0.
Vec3d shift_into_box(const Bounds& bounds, const Box3d& extent, Vec3d velocity);

}  // namespace volery
