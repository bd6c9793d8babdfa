#include "record/measure_table.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <unordered_map>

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
  for (std::size_t i = 0; i < all.ids.size(); ++i)
    if (all.species[i] == species) part.ids.push_back(all.ids[i]);
  return part;
}

TrackedFrame frame_of(World& world) {
  TrackedFrame frame;
  frame.step = static_cast<double>(world.steps());
  frame.time = world.time();
  frame.dimensions = world.dimensions();
  for (const Boid& boid : world.boids()) {
    frame.ids.push_back(boid.id);
    frame.species.push_back(boid.species);
    frame.positions.insert(frame.positions.end(), boid.position.begin(),
                           boid.position.begin() + frame.dimensions);
    frame.velocities.insert(frame.velocities.end(), boid.velocity.begin(),
                            boid.velocity.begin() + frame.dimensions);
  }
  return frame;
}

/// Returns the positions in a frame of the animals that are `wanted`, with NaN for those that it
/// lacks.
std::vector<float> positions_in(const TrackedFrame& frame,
                                const std::vector<std::uint64_t>& wanted) {
  std::unordered_map<std::uint64_t, std::size_t> rows;
  for (std::size_t row = 0; row < frame.ids.size(); ++row) rows.emplace(frame.ids[row], row);
  std::vector<float> positions(wanted.size() * frame.dimensions, NAN);
  for (std::size_t i = 0; i < wanted.size(); ++i)
    if (const auto row = rows.find(wanted[i]); row != rows.end())
      std::copy_n(&frame.positions[row->second * frame.dimensions], frame.dimensions,
                  &positions[i * frame.dimensions]);
  return positions;
}

std::string header_of(const MeasureChoices& choices) {
  if (choices.correlation)
    return "distance,correlation,pairs,length,speed_correlation,speed_length";
  if (choices.mixing) return "count,lag,displacement2,kept";
  if (!choices.structure) return fmt::format("count,{}", fmt::join(Measures::kNames, ","));
  std::string header = fmt::format("count,{}", fmt::join(Structure::kNames, ","));
  for (int rank = 1; rank <= Structure::kRanks; ++rank)
    header += fmt::format(",anisotropy{}", rank);
  return header;
}

}  // namespace

MeasureTable::MeasureTable(const std::filesystem::path& file, const MeasureChoices& choices)
    : file_(file),
      choices_(choices),
      text_(fmt::format("step,time,{}{}\n", choices.by_species ? "species," : "",
                        header_of(choices))) {}

void MeasureTable::write(World& world) {
  if (choices_.structure || choices_.mixing)
    return write(frame_of(world), world.scene().names("species"), Arena::of(world.scene()), {});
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
    } else if (choices_.structure) {
      add(start, structure(part.frame(), arena, options));
    } else if (choices_.mixing) {
      add_mixing(start, part, species, arena, options);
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
    text_ +=
        fmt::format("{},{},{},{},{},{},{}\n", start, bin.distance, bin.correlation, bin.pairs,
                    field(correlation.length), field(bin.speed), field(correlation.speed_length));
}

void MeasureTable::add(std::string_view start, const Structure& structure) {
  text_ += fmt::format("{},{}", start, structure.count);
  for (const std::span<const double> values :
       {std::span<const double>(structure.values), std::span<const double>(structure.anisotropy)})
    for (const double value : values) text_ += std::isnan(value) ? "," : fmt::format(",{}", value);
  text_ += '\n';
}

void MeasureTable::add_mixing(std::string_view start, const TrackedFrame& frame,
                              std::string_view species, const Arena& arena,
                              const Options& options) {
  const auto [found, is_first] = origins_.try_emplace(std::string(species), frame);
  if (is_first) return;
  auto& [origin, unwrapped] = found->second;
  const double lag = frame.time.value_or(frame.step) - origin.time.value_or(origin.step);
  std::vector<float> now = positions_in(frame, origin.ids);
  for (std::size_t i = 0; i < now.size(); ++i) {
    const float period = arena.wrap[i % frame.dimensions];
    if (period > 0) now[i] -= period * std::round((now[i] - unwrapped[i]) / period);
    if (!std::isnan(now[i])) unwrapped[i] = now[i];
  }
  const Mixing mixed = mixing({frame.dimensions, now, {}, origin.positions}, arena, options);
  // Rounding the lag lets rows from different origins be grouped by it.
  text_ += fmt::format("{},{},{:.9g},{},{}\n", start, mixed.count, lag, field(mixed.displacement2),
                       field(mixed.kept));
  if (lag >= choices_.mixing.value_or(0) * (1 - 1e-9)) found->second = Origin(frame);
}

void MeasureTable::flush() {
  file_.write(text_);
  text_.clear();
}

}  // namespace volery
