// What the parts of the native module share. The Python files beside it check and shape every
// argument, and give the package its face.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <limits>
#include <span>
#include <vector>

#include "volery/measures.hpp"

namespace volery::python {

namespace nb = nanobind;

void bind_scene(nb::module_& module);
void bind_world(nb::module_& module);
void bind_export(nb::module_& module);
void bind_measures(nb::module_& module);
void bind_tree(nb::module_& module);

/// None unless the object is a plain flag, number or text, or a list or tuple of those.
std::optional<Value> value_of(nb::handle object);

/// An array that Python passes in.
template <class T>
using Given = nb::ndarray<T, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<T> span_of(const Given<T>& array) {
  return {array.data(), array.size()};
}

/// Gives the values to a NumPy array of `T`, which owns them from then on. With a `width` it has
/// rows.
template <class T, class Entry>
nb::object to_numpy(std::vector<Entry> values, std::size_t width = 0) {
  values.reserve(1);  // Even an empty array needs an address.
  auto* kept = new std::vector<Entry>(std::move(values));
  const nb::capsule owner(kept, [](void* p) noexcept { delete static_cast<decltype(kept)>(p); });
  const std::size_t size = kept->size() * sizeof(Entry) / sizeof(T);
  const std::size_t shape[] = {width > 0 ? size / width : size, width};
  return nb::ndarray<nb::numpy, T>(kept->data(), width > 0 ? 2 : 1, shape, owner).cast();
}

/// Two arrays: the neighbors' ids or indices, and their distances.
template <class Neighbor>
nb::tuple to_numpy_pair(const std::vector<Neighbor>& found) {
  std::vector<std::uint32_t> numbers;
  std::vector<float> distances;
  for (const auto& [number, distance] : found) {
    numbers.push_back(number);
    distances.push_back(distance);
  }
  return nb::make_tuple(to_numpy<std::uint32_t>(std::move(numbers)),
                        to_numpy<float>(std::move(distances)));
}

inline nb::bytes to_python_bytes(const std::vector<std::byte>& bytes) {
  return nb::bytes(bytes.data(), bytes.size());
}

inline std::span<const std::byte> span_of(const nb::bytes& bytes) {
  return {static_cast<const std::byte*>(bytes.data()), bytes.size()};
}

template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release release;
  return work();
}

/// Long work returns to Python after each slice, which lets Ctrl-C and progress bars in.
class Slice {
 public:
  bool is_over() const { return std::chrono::steady_clock::now() >= end_; }

 private:
  std::chrono::steady_clock::time_point end_ =
      std::chrono::steady_clock::now() + std::chrono::milliseconds(50);
};

/// Appends the count and then the measures in the order of `MEASURES`, with NaN for an empty one.
void append_measures(const Measures& measures, std::vector<double>& row);

/// The bins as rows of distance, correlation, pairs and speed correlation, and the two lengths.
nb::tuple to_numpy_bins(const Correlation& correlation);

}  // namespace volery::python
