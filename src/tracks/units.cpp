#include "tracks/units.hpp"

#include <array>
#include <utility>

#include "tracks/words.hpp"

namespace volery {
namespace {

bool is_pixel_unit(std::string_view unit) { return is_among("px,pix,pixel,pixels", unit); }

/// Nanometers are whole numbers for all units, so their ratios are exact where they can be.
std::optional<double> nanometers_in(std::string_view unit) {
  for (const auto& [names, nanometers] :
       {std::pair{"nm", 1.0},
        {"um,\xc2\xb5m,\xce\xbcm,micron,microns,micrometer,micrometers", 1e3},
        {"mm,millimeter,millimeters,millimetre,millimetres", 1e6},
        {"cm,centimeter,centimeters,centimetre,centimetres", 1e7},
        {"m,meter,meters,metre,metres", 1e9},
        {"km,kilometer,kilometers,kilometre,kilometres", 1e12},
        {"in,inch,inches", 25.4e6},
        {"ft,foot,feet", 304.8e6},
        {"mi,mile,miles", 1609.344e9},
        {"nmi", 1852e9}})
    if (is_among(names, unit)) return nanometers;
  return {};
}

}  // namespace

std::optional<double> seconds_in(std::string_view unit) {
  for (const auto& [names, seconds] : {std::pair{"s,sec,secs,second,seconds", 1.0},
                                       {"ms,msec,millis,millisecond,milliseconds", 1e-3},
                                       {"us,\xc2\xb5s,\xce\xbcs,micros,microseconds", 1e-6},
                                       {"ns,nanoseconds", 1e-9},
                                       {"min,mins,minute,minutes", 60.0},
                                       {"h,hr,hrs,hour,hours", 3600.0},
                                       {"day,days", 86400.0}})
    if (is_among(names, unit)) return seconds;
  return {};
}

bool is_frame_unit(std::string_view unit) { return is_among("frame,frames,step,steps", unit); }

bool is_length_unit(std::string_view unit) { return is_pixel_unit(unit) || nanometers_in(unit); }

std::optional<double> length_ratio(std::string_view from, std::string_view to) {
  if (from.empty() || to.empty() || from == to || (is_pixel_unit(from) && is_pixel_unit(to)))
    return 1;
  const std::optional<double> given = nanometers_in(from), wanted = nanometers_in(to);
  return given && wanted ? std::optional(*given / *wanted) : std::nullopt;
}

std::optional<VelocityUnit> parse_velocity_unit(std::string_view unit) {
  std::vector<std::string> words = words_of(unit);
  // The 1 is that of "s-1".
  std::erase_if(words, [](const std::string& word) { return word == "per" || word == "1"; });
  constexpr std::array<std::array<const char*, 3>, 4> kAbbreviations{{{"mps,ms", "m", "s"},
                                                                      {"kph,kmh", "km", "h"},
                                                                      {"mph", "mi", "h"},
                                                                      {"knots,kn,kt", "nmi", "h"}}};
  for (const auto& [names, length, time] : kAbbreviations)
    if (words.size() == 1 && is_among(names, words[0])) return VelocityUnit{length, time};

  VelocityUnit result;
  if (!words.empty() && (seconds_in(words.back()) || is_frame_unit(words.back()))) {
    result.time = words.back();
    words.pop_back();
  }
  if (words.size() > 1) return {};
  // Before a time, any word is a length, as a fish's body length is in "bl/s".
  if (!words.empty() && result.time.empty() && !is_length_unit(words[0])) return {};
  if (!words.empty()) result.length = words[0];
  return result;
}

}  // namespace volery
