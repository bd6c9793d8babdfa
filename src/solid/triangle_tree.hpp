#pragma once

#include <optional>

#include "solid/box_tree.hpp"
#include "solid/shell.hpp"

namespace volery {

/// Exact queries on the triangles of a shell.
class TriangleTree {
 public:
  explicit TriangleTree(Shell shell);

  const Box3d& box() const { return box_; }

  /// The nearest point of the surface, if it is within `reach`.
  std::optional<Vec3d> nearest(Vec3d point, double reach) const;

  std::optional<Hit> hit(const Sweep& sweep) const;

  /// Whether any closed part has the point inside.
  bool encloses(Vec3d point) const;

 private:
  Shell shell_;
  Box3d box_;
  BoxTree tree_;
};

}  // namespace volery
