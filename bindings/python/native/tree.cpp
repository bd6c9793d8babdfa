#include "volery/tree.hpp"

#include "module.hpp"

namespace volery::python {
namespace {

/// Fills rows of `indices` and `distances` for one slice, and returns how many.
std::size_t nearest_briefly(const Tree& tree, const Given<const float>& points,
                            const Given<std::uint32_t>& indices, const Given<float>& distances) {
  const nb::gil_scoped_release release;
  const std::size_t axes = points.shape(1), k = indices.shape(1);
  const Slice slice;
  std::vector<Tree::Neighbor> found;
  std::size_t row = 0;
  do {
    tree.nearest(span_of(points).subspan(row * axes, axes), k, found);
    for (std::size_t i = 0; i < found.size(); ++i) {
      indices.data()[row * k + i] = found[i].index;
      distances.data()[row * k + i] = found[i].distance;
    }
  } while (++row < points.shape(0) && !slice.is_over());
  return row;
}

nb::tuple within(const Tree& tree, const Given<const float>& point, float radius) {
  std::vector<Tree::Neighbor> found;
  without_gil([&] { tree.within(span_of(point), radius, found); });
  return to_numpy_pair(found);
}

}  // namespace

void bind_tree(nb::module_& module) {
  nb::class_<Tree>(module, "Tree")
      .def("__init__",
           [](Tree* self, const Given<const float>& points) {
             const nb::gil_scoped_release release;
             new (self) Tree(span_of(points), static_cast<int>(points.shape(1)));
           })
      .def("nearest_briefly", &nearest_briefly)
      .def("within", &within);
}

}  // namespace volery::python
