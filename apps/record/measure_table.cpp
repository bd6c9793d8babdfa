#include "record/measure_table.hpp"

#include <fmt/ranges.h>

#include <map>

#include "base/text.hpp"
#include "tracks/csv.hpp"

namespace volery {
namespace {

template <class Number>
std::string field(const std::optional<Number>& number) {
  return number ? fmt::format("{}", *number) : "";
}

TrackedFrame only_species(const TrackedFrame& all, std::uint32_t species) {
  TrackedFrame part;
  part.step = all.step;
  part.time = all.time;
  part.dimensions = all.dimensions;
  part.interval = all.interval;
  for (const auto array :
       {&TrackedFrame::positions, &TrackedFrame::velocities, &TrackedFrame::previous}) {
    for (std::size_t i = 0; i < (all.*array).size(); ++i)
      if (all.species[i / all.dimensions] == species) (part.*array).push_back((all.*array)[i]);
  }
  return part;
}

}  // namespace

MeasureTable::MeasureTable(const std::filesystem::path& file, const MeasureChoices& choices)
    : file_(file),
      choices_(choices),
      text_(fmt::format("step,time,{}{}\n", choices.by_species ? "species," : "",
                        choices.correlation
                            ? "distance,correlation,pairs,length"
                            : fmt::format("count,{}", fmt::join(Measures::kNames, ",")))) {}

void MeasureTable::write(World& world) {
  for (const std::string& species :
       choices_.by_species ? world.scene().names("species") : std::vector<std::string>(1)) {
    const std::string start = row_start(static_cast<double>(world.steps()), world.time(), species);
    if (choices_.correlation) {
      add(start, correlation(world, species));
    } else {
      add(start, measure(world, species, choices_.link));
    }
  }
  flush();
}

void MeasureTable::write(const TrackedFrame& frame, const std::vector<std::string>& species_names,
                         Arena arena, const Options& options) {
  if (choices_.link) arena.link = choices_.link;
  const auto add_rows = [&](const TrackedFrame& part, std::string_view species) {
    const std::string start = row_start(part.step, part.time, species);
    if (choices_.correlation) {
      add(start, correlation(part.frame(), arena));
    } else {
      add(start, measure(part.frame(), arena, options));
    }
  };
  if (choices_.by_species) {
    std::map<std::string_view, std::uint32_t> sorted;
    for (std::uint32_t i = 0; i < species_names.size(); ++i) sorted[species_names[i]] = i;
    for (const auto& [name, species] : sorted) add_rows(only_species(frame, species), name);
  } else {
    add_rows(frame, {});
  }
  flush();
}

void MeasureTable::finish() {
  flush();
  file_.commit();
}

std::string MeasureTable::row_start(double step, std::optional<double> time,
                                    std::string_view species) const {
  return fmt::format("{},{}{}", step, field(time),
                     choices_.by_species ? "," + text_field(species) : "");
}

void MeasureTable::add(std::string_view start, const Measures& measures) {
  text_ += fmt::format("{},{}", start, measures.count);
  for (const std::optional<double>& value : measures.values()) text_ += ',' + field(value);
  text_ += '\n';
}

void MeasureTable::add(std::string_view start, const Correlation& correlation) {
  for (const Correlation::Bin& bin : correlation.bins)
    text_ += fmt::format("{},{},{},{},{}\n", start, bin.distance, bin.correlation, bin.pairs,
                         field(correlation.length));
}

void MeasureTable::flush() {
  file_.write(text_);
  text_.clear();
}

}  // namespace volery
