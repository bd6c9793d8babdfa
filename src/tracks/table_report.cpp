// Says how a table is read, and what was left out of it.
#include <algorithm>

#include "base/text.hpp"
#include "tracks/table_reader.hpp"

namespace volery {

void TableReader::summarize() {
  const TableHeader& columns = header();
  std::vector<std::string> parts;
  const auto add = [&](TableColumn column, std::string_view more = "") {
    if (columns.has(column))
      parts.push_back(fmt::format("{} = {}{}", name_of(column), columns.name(column), more));
  };
  add(TableColumn::kStep);
  if (fps_) parts.push_back(fmt::format("{:g} frames a second", *fps_));
  if (!fps_ && has(TableColumn::kTime)) {
    const std::string& unit =
        choices_.format.empty() ? columns.meaning(TableColumn::kTime).unit : choices_.format;
    add(TableColumn::kTime, " in " + (unit.empty() ? "seconds or as dates" : excerpt(unit)));
    add(TableColumn::kDate);
  }
  if (!fps_ && !has(TableColumn::kTime))
    parts.emplace_back(has(TableColumn::kStep) ? "no time, so speeds are per frame" : "one frame");
  add(TableColumn::kId);
  if (columns.is_wide) parts.push_back(fmt::format("{} animals to a row", columns.animals.size()));
  if (!columns.is_wide && !columns.has(TableColumn::kId) && has(TableColumn::kId))
    parts.emplace_back("an animal to a file");
  add(TableColumn::kSpecies);
  for (int k = 0; k < dimensions_; ++k) add(position_column(k));
  if (const std::size_t points = columns.animals[0].parts.size(); points > 1)
    parts.push_back(fmt::format("and so on, as the mean of {} body parts", points));
  for (int k = 0; k < dimensions_; ++k) add(velocity_column(k));
  if (cutoff_) add(TableColumn::kConfidence, fmt::format(" of at least {:g}", *cutoff_));
  if (columns.in_degrees()) {
    parts.emplace_back("as meters east and north of the first row");
  } else if (!columns.length_unit.empty()) {
    parts.push_back("lengths in " + excerpt(columns.length_unit));
  }
  if (const std::size_t count = columns.unused.size(); count > 0)
    parts.push_back(fmt::format("not {}{}", columns.unused[0],
                                count > 1 ? fmt::format(" and {} more", count - 1) : ""));
  summary_ = fmt::format("{}{}: {}", name(),
                         files_.size() > 1 ? fmt::format(" and {} more", files_.size() - 1) : "",
                         fmt::join(parts, ", "));
}

void TableReader::note_resampling(double seconds) {
  fps_ = 1 / seconds;
  has_[TableColumn::kStep] = true;
  has_[TableColumn::kVx] = false;
  summary_ += fmt::format("; resampled every {:g} s", seconds);
}

void TableReader::note_repeat(TableLine line, bool is_same_place) {
  repeated_.add(line);
  conflicting_repeats_ += !is_same_place;
}

void TableReader::fail_at(TableLine line, std::string_view message) const {
  fail("{}:{}: {}", names_[line.file], line.number, message);
}

std::string TableReader::id_text(std::uint64_t id) const {
  return id < kFirstNamedId ? std::to_string(id) : excerpt(id_names()[id - kFirstNamedId]);
}

std::string TableReader::line_text(TableLine line) const {
  return fmt::format("line {}{}", line.number, files_.size() > 1 ? " of " + names_[line.file] : "");
}

std::vector<std::string> TableReader::warnings() const {
  std::vector<std::string> all = warnings_;
  const auto tell = [&](const Tally& tally, std::string_view verb, std::string_view noun,
                        std::string_view what, std::string_view advice = "") {
    if (tally.count > 0)
      all.push_back(fmt::format("{}: {} {} {}{} {}, starting at {}{}", name(), verb, tally.count,
                                noun, tally.count == 1 ? "" : "s", what, line_text(tally.first),
                                advice));
  };
  tell(doubtful_, "dropped", "point",
       fmt::format("with a confidence under {:g}", cutoff_.value_or(0)),
       " (--columns cutoff=0 keeps all)");
  tell(skipped_, "skipped", "row", "without a position");
  tell(untracked_, "skipped", "row", "without a track", " (--columns id=none keeps them)");
  tell(partial_, "filled in missing body parts in", "row", "from where they last were on the body",
       " (--columns part=NAME picks one)");
  tell(shifted_, "skipped", "row", "in which a body part that came back would shift the animal");
  tell(repeated_, "skipped", "row", "whose animal has an earlier row at that time");
  tell(far_, "found", "row", "so far from the first that lengths there are over 1% too long");
  if (arenas_.names().size() > 1 && !has(TableColumn::kSpecies) && trials_.empty())
    all.push_back(fmt::format(
        "{}: its {} arenas are taken as one (--columns species=arena names them, for --by-species)",
        name(), arenas_.names().size()));
  std::map<std::string, const std::string*> spellings;
  for (const std::string& id : id_names()) {
    const auto [other, is_new] = spellings.emplace(lower(id), &id);
    if (is_new) continue;
    all.push_back(fmt::format("{}: took \"{}\" and \"{}\" for two animals", name(),
                              excerpt(*other->second), excerpt(id)));
    break;
  }
  // Semicolons come from the countries where a point marks thousands.
  const std::optional<TableNumbers::Doubt> doubt = numbers_.doubt();
  if (doubt && (doubt->mark == ',' || header().separator == ';'))
    all.push_back(fmt::format("{}:{}: took the '{}' in {} to mark decimals, not thousands", name(),
                              doubt->line, doubt->mark, doubt->text));
  return all;
}

}  // namespace volery
