#include <nanobind/stl/array.h>
#include <nanobind/stl/unique_ptr.h>

#include "module.hpp"
#include "tracks/tracks.hpp"

namespace volery::python {
namespace {

using Points = Given<const float>;

constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

Frame frame_of(const Points& positions, const std::optional<Points>& velocities) {
  Frame frame{static_cast<int>(positions.shape(1)), span_of(positions)};
  if (velocities) frame.velocities = span_of(*velocities);
  return frame;
}

std::vector<double> measure_frame(const Arena& arena, const Points& positions,
                                  const std::optional<Points>& velocities,
                                  const std::optional<Points>& previous, double interval) {
  Frame frame = frame_of(positions, velocities);
  if (previous) frame.previous = span_of(*previous);
  frame.interval = interval;
  std::vector<double> row;
  append_measures(without_gil([&] { return measure(frame, arena); }), row);
  return row;
}

/// A row with the step and the time before the measures, or none at the file's end.
std::optional<std::vector<double>> measure_next(Tracks& tracks, const Arena& arena,
                                                const std::array<double, 3>& wind) {
  const nb::gil_scoped_release release;
  std::optional<TrackedFrame> next = tracks.next();
  if (!next) return std::nullopt;
  next->take_out({wind[0], wind[1], wind[2]});
  std::vector<double> row{next->step, next->time.value_or(kUndefined)};
  append_measures(measure(next->frame(), arena), row);
  return row;
}

/// The step, time, ids, places and the table's own velocities of a frame, or None at the file's
/// end.
nb::object read_next(Tracks& tracks) {
  std::optional<TrackedFrame> next = without_gil([&] { return tracks.next(); });
  if (!next) return nb::none();
  const auto axes = static_cast<std::size_t>(next->dimensions);
  return nb::make_tuple(next->step, next->time.value_or(kUndefined),
                        to_numpy<std::uint64_t>(std::move(next->ids)),
                        to_numpy<double>(std::move(next->places), axes),
                        to_numpy<float>(std::move(next->velocities), axes));
}

nb::tuple correlate_frame(const Arena& arena, const Points& positions,
                          const std::optional<Points>& velocities, int bins) {
  const Frame frame = frame_of(positions, velocities);
  return to_numpy_bins(without_gil([&] { return correlation(frame, arena, bins); }));
}

/// The count, the values and the anisotropies, in one row.
std::vector<double> structure_row(const Arena& arena, const Points& positions,
                                  const Points& velocities) {
  const Frame frame = frame_of(positions, velocities);
  const Structure found = without_gil([&] { return structure(frame, arena); });
  std::vector<double> row{static_cast<double>(found.count)};
  row.insert(row.end(), found.values.begin(), found.values.end());
  row.insert(row.end(), found.anisotropy.begin(), found.anisotropy.end());
  return row;
}

std::vector<double> mixing_row(const Arena& arena, const Points& earlier, const Points& later) {
  Frame frame = frame_of(later, {});
  frame.previous = span_of(earlier);
  const Mixing found = without_gil([&] { return mixing(frame, arena); });
  return {found.displacement2.value_or(kUndefined), found.kept.value_or(kUndefined)};
}

}  // namespace

void append_measures(const Measures& measures, std::vector<double>& row) {
  row.push_back(static_cast<double>(measures.count));
  for (const std::optional<double>& value : measures.values())
    row.push_back(value.value_or(kUndefined));
}

nb::tuple to_numpy_bins(const Correlation& correlation) {
  std::vector<double> rows;
  for (const Correlation::Bin& bin : correlation.bins)
    rows.insert(rows.end(), {bin.distance, bin.correlation, static_cast<double>(bin.pairs),
                             bin.speed.value_or(kUndefined)});
  return nb::make_tuple(to_numpy<double>(std::move(rows), 4),
                        correlation.length.value_or(kUndefined),
                        correlation.speed_length.value_or(kUndefined));
}

void bind_measures(nb::module_& module) {
  nb::list names;
  for (const std::string_view name : Measures::kNames) names.append(name);
  module.attr("MEASURES") = nb::tuple(names);
  nb::list structure_names;
  for (const std::string_view name : Structure::kNames) structure_names.append(name);
  for (int rank = 1; rank <= Structure::kRanks; ++rank)
    structure_names.append(nb::str("anisotropy{}").format(rank));
  module.attr("STRUCTURE") = nb::tuple(structure_names);
  nb::class_<Arena>(module, "Arena")
      .def(nb::init<>())
      .def_static("of", &Arena::of)
      .def_rw("link", &Arena::link)
      .def_rw("up", &Arena::up)
      .def("measure", &measure_frame)
      .def("structure", &structure_row)
      .def("mixing", &mixing_row)
      .def("correlation", &correlate_frame);
  nb::class_<TableOptions>(module, "TableOptions")
      .def(nb::init<int, std::optional<double>, std::string, std::optional<double>>())
      .def_rw("needs_velocities", &TableOptions::needs_velocities);
  const nb::call_guard<nb::gil_scoped_release> release;
  nb::class_<Tracks>(module, "Tracks")
      .def_static("open", &open_tracks, release)
      .def("read_next", &read_next)
      .def("id_names", &Tracks::id_names)
      .def("has_altitude", &Tracks::has_altitude)
      .def("summary", &Tracks::summary)
      .def("measure_next", &measure_next)
      .def("warnings", &Tracks::warnings);
}

}  // namespace volery::python
