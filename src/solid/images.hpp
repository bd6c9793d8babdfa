// The periodic images of a solid in a wrapped world. A solid that straddles a seam (an edge at
// which the world wraps) is repeated on the other side, so that no query needs to handle wrapping.
#pragma once

#include "scene/model.hpp"

namespace volery {

/// A range of offsets along each axis, in whole multiples of the world's size.
class Images {
 public:
  /// Holds only the solid itself, with no offset.
  Images() = default;

  /// Finds the images that overlap the world's box. A solid that is longer than the box along an
  /// axis, or lies wholly outside it, isn't repeated along that axis, unless it has left by its own
  /// `velocity`.
  Images(const Bounds& bounds, const Box3d& extent, Vec3d velocity);

  /// Returns the images of both ends of a move. If the move jumped over the whole box, it returns
  /// only those of this end.
  Images with(const Images& before) const;

  std::size_t count() const;
  Vec3d shift(const Bounds& bounds, std::size_t image) const;

  /// The bounding box of all images of a box.
  Box3d around(const Bounds& bounds, const Box3d& box) const;

  bool operator==(const Images& other) const {
    return periods_.low == other.periods_.low && periods_.high == other.periods_.high;
  }

 private:
  Box3d periods_{{}, {}};  ///< Whole numbers.
};

/// Returns the offset that wraps a moving solid back into the box once its center has crossed a
/// seam, or else 0.
Vec3d shift_into_box(const Bounds& bounds, const Box3d& extent, Vec3d velocity);

}  // namespace volery
