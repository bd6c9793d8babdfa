#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "scene/surface.hpp"

namespace volery {

/// A formation's spots in its own axes. They are numbered so that the first n, for any n, are
/// spread evenly over the whole shape.
class SpotSet {
 public:
  explicit SpotSet(std::vector<Vec3f> points);
  /// In 2D the mesh is flattened onto z = 0.
  SpotSet(std::shared_ptr<const Mesh> mesh, int dimensions);

  /// A mesh has any number of spots, unless it has no area.
  std::uint32_t capacity() const;
  Vec3f spot(std::uint32_t index) const;

  /// It is the same for equal shapes, on any machine.
  std::uint64_t hash() const { return hash_; }
  const Mesh* mesh() const { return mesh_.get(); }

 private:
  std::array<Vec3d, 3> triangle(std::size_t index) const;

  std::vector<Vec3f> points_;
  std::uint64_t stride_ = 1;  ///< It is coprime to the number of points.
  std::shared_ptr<const Mesh> mesh_;
  std::vector<double> areas_;  ///< Of the triangles up to and including each.
  int dimensions_ = 3;
  std::uint64_t hash_ = 0;
};

}  // namespace volery
