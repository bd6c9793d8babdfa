#pragma once

#include <optional>

#include "solid/box_tree.hpp"
#include "solid/shell.hpp"

namespace volery {

/// Exact queries on the triangles of a shell.
class TriangleTree {
 public:
  /// The shell must have at least one triangle.
  explicit TriangleTree(Shell shell);

  const Box3d& box() const { return tree_.nodes()[0].box; }
  const BoxTree& boxes() const { return tree_; }
  const Triangles& triangles() const { return shell_.triangles; }
  bool has_sheets() const { return has_sheets_; }

  /// The nearest point of the surface, if it is within `reach`. Far from small triangles it may
  /// settle for one whose squared distance is `slack` times the least, which is much quicker.
  std::optional<Vec3d> nearest(Vec3d point, double reach, double slack = 1) const;

  std::optional<Hit> hit(const Sweep& sweep) const;

  /// Whether any closed part has the point inside.
  bool encloses(Vec3d point) const;

 private:
  Shell shell_;
  bool has_sheets_, has_closed_parts_;
  BoxTree tree_;
};

}  // namespace volery
