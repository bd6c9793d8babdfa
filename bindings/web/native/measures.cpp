// What src/measures.ts calls.
#include "volery/measures.hpp"

#include "convert.hpp"

namespace volery::web::for_measures {
namespace {

struct Gauge {};

val describe(const Measures& found) {
  val result = val::object();
  result.set("count", found.count);
  const auto values = found.values();
  for (std::size_t i = 0; i < values.size(); ++i)
    result.set(std::string(Measures::kNames[i]), to_js(values[i]));
  return result;
}

val describe(const Correlation& found) {
  val result = val::object();
  result.set("length", to_js(found.length));
  result.set("bins", array_of(found.bins, [](const Correlation::Bin& bin) {
               val entry = val::object();
               entry.set("distance", bin.distance);
               entry.set("correlation", bin.correlation);
               entry.set("pairs", static_cast<double>(bin.pairs));
               return entry;
             }));
  return result;
}

std::optional<double> optional_number(const val& number, std::string_view name) {
  return number.isUndefined() ? std::nullopt : std::optional(number_of(number, name));
}

int count_of(const val& number, std::string_view name) {
  return static_cast<int>(std::min(whole_of(number, name), 1U << 30));
}

/// A copy of the caller's frame.
struct GivenFrame {
  explicit GivenFrame(const val& given)
      : positions(floats_of(object_of(given, "frame")["positions"], "positions")) {
    if (!given["velocities"].isUndefined())
      velocities = floats_of(given["velocities"], "velocities");
    if (!given["previous"].isUndefined()) previous = floats_of(given["previous"], "previous");
    if (!given["wrap"].isUndefined()) arena.wrap = vector_of(given["wrap"], "wrap");
    arena.link = optional_number(given["link"], "link");
    frame = {count_of(given["dimensions"], "dimensions"), positions, velocities, previous,
             optional_number(given["interval"], "interval").value_or(1)};
  }

  std::vector<float> positions, velocities, previous;
  Frame frame;
  Arena arena;
};

val measure_world(const World& world, const std::string& species, const val& link) {
  return describe(measure(world, species, optional_number(link, "link")));
}

val correlate_world(const World& world, const std::string& species, const val& bins) {
  return describe(correlation(world, species, count_of(bins, "bins")));
}

val measure_frame(const val& frame) {
  const GivenFrame given(frame);
  return describe(measure(given.frame, given.arena));
}

val correlate_frame(const val& frame, const val& bins) {
  const GivenFrame given(frame);
  return describe(correlation(given.frame, given.arena, count_of(bins, "bins")));
}

}  // namespace

EMSCRIPTEN_BINDINGS(measures) {
  emscripten::class_<Gauge>("Gauge")
      .class_function("measureWorld", kGuarded<measure_world>)
      .class_function("correlateWorld", kGuarded<correlate_world>)
      .class_function("measureFrame", kGuarded<measure_frame>)
      .class_function("correlateFrame", kGuarded<correlate_frame>);
}

}  // namespace volery::web::for_measures
