#include "tracks/column_name.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/text.hpp"

namespace volery {
namespace {

/// The usual names of each column, the best first.
constexpr std::array<std::string_view, kTableColumns> kUsualNames{
    "step,frame,frame idx,frame index,frame id,frame number,frame no,frame nr,frames",
    "time,t,seconds,sec,position t,time centroid,timestamp,time stamp,datetime,date time",
    "id,individual,track,track id,trackid,particle,individual local identifier,individual id,"
    "animal,animal id,identity,trajectory,tag local identifier",
    "species",
    "x,pos x,position x,x pos,x position,easting,location long,longitude,long,lon,lng",
    "y,pos y,position y,y pos,y position,northing,location lat,latitude,lat",
    "z,pos z,position z,z pos,z position",
    "vx,v x,vel x,velocity x,x velocity",
    "vy,v y,vel y,velocity y,y velocity",
    "vz,v z,vel z,velocity z,z velocity",
    "mass",
    "state",
    "arena",
    "visible"};

/// These have an x and a y, and are no place.
constexpr std::string_view kOtherVectors =
    "acc,accel,acceleration,delta,dir,direction,ep,err,error,force,heading,mag,magnetic,"
    "sd,sigma,size,speed,std,v,var,vel,velocity";

std::optional<std::size_t> place_in(std::string_view list, std::string_view name) {
  const std::vector<std::string_view> names = split(list, ',');
  const auto found = std::find(names.begin(), names.end(), name);
  return found == names.end() ? std::nullopt : std::optional<std::size_t>(found - names.begin());
}

bool has_word_of(std::string_view list, std::string_view words) {
  const std::vector<std::string_view> each = split(words, ' ');
  return std::any_of(each.begin(), each.end(),
                     [&](std::string_view word) { return place_in(list, word); });
}

/// Letters and digits are set apart too, as in "x 1".
std::string words_of(std::string_view text) {
  enum Sort : std::uint8_t { kOther, kLetter, kDigit };
  std::string words;
  Sort last = kOther;
  for (const char c : text) {
    const bool letter = (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) > 127;
    const Sort kind = letter ? kLetter : c >= '0' && c <= '9' ? kDigit : kOther;
    if (kind != kOther && kind != last && !words.empty()) words += ' ';
    if (kind != kOther) words += c;
    last = kind;
  }
  return words;
}

}  // namespace

std::optional<double> seconds_in(std::string_view unit) {
  for (const auto& [names, seconds] : {std::pair{"s,sec,secs,second,seconds", 1.0},
                                       {"ms,msec,millisecond,milliseconds", 1e-3},
                                       {"us,\xc2\xb5s,\xce\xbcs,microseconds", 1e-6},
                                       {"ns,nanoseconds", 1e-9},
                                       {"min,minute,minutes", 60.0},
                                       {"h,hr,hour,hours", 3600.0},
                                       {"day,days", 86400.0}})
    if (place_in(names, unit)) return seconds;
  return {};
}

ColumnName::ColumnName(std::string_view field) {
  const std::string text = lower(field);
  const std::size_t mark = text.find_first_of("([/");
  words = words_of(std::string_view(text).substr(0, mark));
  if (mark != std::string::npos) {
    const std::string_view rest = std::string_view(text).substr(mark + 1);
    unit = trim(rest.substr(0, rest.find_first_of(")]")));
  } else if (const std::size_t space = words.rfind(' '); space != std::string::npos) {
    if (const std::string last = words.substr(space + 1);
        seconds_in(last) || place_in("px,um,mm,cm,m,km,deg", last)) {
      unit = last;
      words.resize(space);
    }
  }

  for (std::size_t i = 0; i < kTableColumns; ++i) {
    const std::optional<std::size_t> place = place_in(kUsualNames[i], words);
    if (!place) continue;
    column = static_cast<TableColumn>(i);
    rank = 2 * *place + !unit.empty();
    in_degrees = words.starts_with('l');
    return;
  }
  if (words.size() < 3) return;
  const auto is_axis = [](char letter, char beside) {
    return letter >= 'x' && letter <= 'z' && beside == ' ';
  };
  const bool last = is_axis(words.back(), words[words.size() - 2]);
  owner = last ? words.substr(0, words.size() - 2) : words.substr(2);
  if ((last || is_axis(words[0], words[1])) && !place_in(kOtherVectors, split(owner, ' ').back()) &&
      !has_word_of("acceleration,velocity,magnetic", owner))
    axis = (last ? words.back() : words[0]) - 'x';
}

bool ColumnName::hints_at_id() const {
  return has_word_of(
      "id,animal,bird,boid,cell,fish,individual,label,name,object,person,subject,tag,track", words);
}

}  // namespace volery
