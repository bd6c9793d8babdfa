#include "tracks/column_name.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "tracks/units.hpp"
#include "tracks/words.hpp"

namespace volery {
namespace {

using Words = std::vector<std::string>;

/// The usual names of the row's own columns, the best first. All names here are without spaces.
constexpr std::pair<TableColumn, std::string_view> kRowNames[] = {
    {TableColumn::kStep,
     "step,frame,frameidx,frameindex,frameid,framenumber,frameno,framenr,frames"},
    {TableColumn::kTime, "time,t,seconds,sec,positiont,timecentroid,timestamp,datetime"},
    {TableColumn::kId,
     "id,individual,track,trackid,particle,individuallocalidentifier,individualid,animal,animalid,"
     "identity,trajectory,taglocalidentifier"},
    {TableColumn::kSpecies, "species"},
    {TableColumn::kMass, "mass"},
    {TableColumn::kState, "state"},
    {TableColumn::kArena, "arena,trial,trialid,replicate,video,videoid"},
    {TableColumn::kVisible, "visible"},
    {TableColumn::kDate, "date"}};

/// With "id" after it, each of these names the animal.
constexpr std::string_view kAnimalWords =
    "animal,individual,fish,bird,boid,agent,cell,person,subject,particle,object,trajectory,track,"
    "tag";

/// A * stands for the axis.
constexpr std::string_view kPositionNames =
    "*,pos*,position*,*pos,*position,coord*,*coord,*coordinate,location*";
constexpr std::string_view kVelocityNames = "v*,vel*,velocity*,*velocity,*vel";

/// An x and its y, and whether they are in degrees.
struct MapNames {
  std::string_view x, y;
  bool in_degrees;
};
constexpr MapNames kMapNames[] = {{"easting", "northing", false},
                                  {"locationlong,locationlon", "locationlat", true},
                                  {"longitude", "latitude", true},
                                  {"long,lon,lng", "lat", true}};
constexpr std::string_view kAltitudeNames =
    "altitude,alt,heightabovemsl,heightaboveellipsoid,heightraw";
constexpr std::string_view kConfidenceNames = "likelihood,score,confidence,conf,probability";
constexpr std::size_t kMaxWordsInName = 3;

/// What some words within a name can mean.
struct Phrase {
  TableColumn column;
  std::size_t rank;
  /// Of two phrases in one name the stronger counts, so "long_tail_x" is no longitude.
  int strength;
  bool in_degrees = false, is_altitude = false;
};

std::map<std::string, Phrase> make_phrases() {
  std::map<std::string, Phrase> phrases;
  std::size_t rank = 0;
  for (const auto& [patterns, column_of] :
       {std::pair{kPositionNames, &position_column}, {kVelocityNames, &velocity_column}}) {
    for (const std::string_view pattern : split(patterns, ',')) {
      for (int axis = 0; axis < 3; ++axis)
        phrases.emplace(std::string(pattern).replace(pattern.find('*'), 1, 1, "xyz"[axis]),
                        Phrase{column_of(axis), rank, 2});
      ++rank;
    }
  }
  for (const MapNames& names : kMapNames) {
    for (const std::string_view x : split(names.x, ','))
      phrases.emplace(x, Phrase{TableColumn::kX, rank, 0, names.in_degrees});
    phrases.emplace(names.y, Phrase{TableColumn::kY, rank++, 0, names.in_degrees});
  }
  for (const std::string_view name : split(kAltitudeNames, ','))
    phrases.emplace(name, Phrase{TableColumn::kZ, rank++, 0, false, true});
  for (const std::string_view name : split(kConfidenceNames, ','))
    phrases.emplace(name, Phrase{TableColumn::kConfidence, rank++, 1});
  return phrases;
}

std::string joined(std::span<const std::string> words, std::string_view between) {
  return fmt::format("{}", fmt::join(words.begin(), words.end(), between));
}

/// Moves a unit in brackets or after a slash to `unit`, and gives the other words.
Words take_marked_unit(std::string_view field, std::string& unit) {
  const std::size_t open = field.find_first_of("([/");
  if (open == std::string_view::npos) return words_of(field);
  const std::size_t close = std::min(field.find_first_of(")]", open), field.size());
  std::string_view inside = trim(field.substr(open + 1, close - open - 1));
  if (inside.starts_with('(')) inside.remove_prefix(1);
  // The number in "x[0]" is no unit.
  if (inside.find_first_not_of("0123456789") == std::string_view::npos) return words_of(field);
  unit = lower(inside);
  Words words = words_of(fmt::format("{} {}", field.substr(0, open), field.substr(close)));
  if (field[open] == '/' && words.size() > 1 && is_length_unit(words.back())) {
    unit = words.back() + '/' + unit;
    words.pop_back();
  }
  return words;
}

/// Removes the last words if they are a unit that such a column can have, as in "x_in_mm".
std::string take_trailing_unit(Words& words, TableColumn column) {
  const auto fits = [&](std::span<const std::string> last) {
    if (column < TableColumn::kVx) return last.size() == 1 && is_length_unit(last[0]);
    const std::optional<VelocityUnit> unit = parse_velocity_unit(joined(last, " "));
    return column != TableColumn::kConfidence && unit && last.back() != "1" &&
           (unit->length.empty() || is_length_unit(unit->length)) && last[0] != "1";
  };
  for (std::size_t count = std::min<std::size_t>(words.size(), 3); count > 0; --count) {
    const std::span<const std::string> last = std::span(words).last(count);
    if (!fits(last) && last[0] != "deg") continue;
    std::string unit = joined(last, " ");
    words.resize(words.size() - count);
    if (!words.empty() && words.back() == "in") words.pop_back();
    return unit;
  }
  return {};
}

bool match_row_column(ColumnName& name, Words words) {
  std::string unit = name.unit;
  if (unit.empty() && words.size() > 1 &&
      (seconds_in(words.back()) || is_among("frames,utc,hhmmss", words.back()))) {
    unit = words.back();
    words.pop_back();
    if (words.back() == "in") words.pop_back();
  }
  const std::string whole = joined(words, "");
  for (const auto& [column, names] : kRowNames) {
    std::optional<std::size_t> index = index_in(names, whole);
    if (!index && column == TableColumn::kId && whole.ends_with("id"))
      if (const auto animal = index_in(kAnimalWords, whole.substr(0, whole.size() - 2)))
        index = names.size() + *animal;
    if (!index) continue;
    name.column = column;
    name.unit = unit;
    name.rank = 2 * *index + !unit.empty();
    return true;
  }
  return false;
}

void match_point_column(ColumnName& name, const Words& words) {
  static const std::map<std::string, Phrase> phrases = make_phrases();
  const Phrase* best = nullptr;
  std::size_t first = 0, count = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string text;
    for (std::size_t n = 1; n <= std::min(kMaxWordsInName, words.size() - i); ++n) {
      const auto found = phrases.find(text += words[i + n - 1]);
      if (found == phrases.end() ||
          (best && std::pair(found->second.strength, n) < std::pair(best->strength, count)))
        continue;
      best = &found->second;
      first = i;
      count = n;
    }
  }
  if (!best) return;
  Words point(words.begin(), words.begin() + first),
      after(words.begin() + first + count, words.end());
  if (name.unit.empty()) name.unit = take_trailing_unit(after, best->column);
  point.insert(point.end(), after.begin(), after.end());
  name.point = joined(point, " ");
  name.column = best->column;
  name.rank = 2 * best->rank + !name.unit.empty();
  name.in_degrees = best->in_degrees;
  name.is_altitude = best->is_altitude;
}

}  // namespace

ColumnName::ColumnName(std::string_view field) {
  const Words all = take_marked_unit(simplified(field), unit);
  words = joined(all, " ");
  if (!match_row_column(*this, all)) match_point_column(*this, all);
}

void ColumnName::find_unit_as(TableColumn chosen) {
  Words all = words_of(words);
  if (!unit.empty() || all.empty() || column == chosen) return;
  if (chosen == TableColumn::kTime && (seconds_in(all.back()) || is_frame_unit(all.back()))) {
    unit = all.back();
  } else if (is_point_column(chosen) && all.size() > 1) {
    all.erase(all.begin());
    unit = take_trailing_unit(all, chosen);
  }
}

bool ColumnName::hints_at_time() const {
  return has_word_among("time,timestamp,datetime,elapsed,frame,slice", words);
}

bool ColumnName::hints_at_id() const {
  return has_word_among(kAnimalWords, words) || has_word_among("id,label,name", words);
}

}  // namespace volery
