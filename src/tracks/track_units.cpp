#include "tracks/track_units.hpp"

#include <chrono>
#include <cmath>
#include <ctime>
#include <iomanip>
#include <sstream>
#include <string>

namespace volery {

std::optional<double> seconds_of_date(std::string_view text) {
  constexpr std::size_t kDayLength = 10;
  if (text.size() < kDayLength + 9 || text[4] != '-') return {};
  std::istringstream stream(std::string(text).replace(kDayLength, 1, " "));
  stream.imbue(std::locale::classic());
  std::tm time{}, zone{};
  double seconds = 0;
  stream >> std::get_time(&time, "%Y-%m-%d %H:%M:") >> seconds;
  const std::chrono::year_month_day day{std::chrono::year(time.tm_year + 1900),
                                        std::chrono::month(static_cast<unsigned>(time.tm_mon + 1)),
                                        std::chrono::day(static_cast<unsigned>(time.tm_mday))};
  if (!stream || !day.ok() || !(seconds >= 0 && seconds < 61)) return {};

  std::string rest;
  stream >> rest;
  std::erase(rest, ':');
  if (!rest.empty() && rest != "Z" && rest != "UTC") {
    if (rest.size() == 3) rest += "00";
    std::istringstream offset(rest.substr(1));
    if (rest.size() != 5 || (rest[0] != '+' && rest[0] != '-') ||
        !(offset >> std::get_time(&zone, "%H%M")))
      return {};
  }
  const int minutes = 60 * time.tm_hour + time.tm_min -
                      (rest.starts_with('-') ? -1 : 1) * (60 * zone.tm_hour + zone.tm_min);
  return 86400.0 * static_cast<double>(std::chrono::sys_days(day).time_since_epoch().count()) +
         60.0 * minutes + seconds;
}

// The radii are those of the WGS 84 ellipsoid's curvature there.
LocalMap::LocalMap(double longitude, double latitude)
    : longitude_(longitude), latitude_(cos_sin(latitude)) {
  constexpr double kEquator = 6378137, kEccentricity2 = 6.69437999014e-3;
  const double squeeze = 1 - kEccentricity2 * latitude_.sin * latitude_.sin;
  east_radius_ = kEquator / std::sqrt(squeeze);
  north_radius_ = east_radius_ * (1 - kEccentricity2) / squeeze;
}

Vec3d LocalMap::meters_of(Vec3d place) const {
  const CosSin east = cos_sin(place[0] - longitude_), north = cos_sin(place[1]);
  const double nearness = latitude_.sin * north.sin + latitude_.cos * north.cos * east.cos;
  const double scale = 2 / std::max(1 + nearness, 1e-6);
  return {
      east_radius_ * scale * north.cos * east.sin,
      north_radius_ * scale * (latitude_.cos * north.sin - latitude_.sin * north.cos * east.cos),
      place[2]};
}

}  // namespace volery
