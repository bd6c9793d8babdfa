#include "tracks/tracks.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "io/paths.hpp"
#include "tracks/npy.hpp"

namespace volery {

bool TrackedFrame::take_out(Vec3d wind) {
  if (wind == Vec3d{} || !velocities.empty() || previous.empty()) return true;
  for (std::size_t i = 0; time && i < previous.size(); ++i)
    previous[i] =
        static_cast<float>(previous[i] + wind[static_cast<int>(i % dimensions)] * interval);
  return time.has_value();
}

std::vector<float> Rounder::rounded(const std::vector<double>& places, int dimensions) {
  Box3d box;
  for (std::size_t i = 0; !origin_ && i < places.size(); i += dimensions) {
    Vec3d point;
    std::copy_n(&places[i], dimensions, point.at.begin());
    if (std::isfinite(point[0] + point[1] + point[2])) box.add(point);
  }
  if (box.low[0] <= box.high[0]) {
    const double farthest = largest(absolute(box.low)), extent = largest(box.size());
    origin_ = farthest >= 65536 || (extent > 0 && farthest > 1000 * extent) ? box.low : Vec3d{};
  }
  std::vector<float> floats(places.size());
  for (std::size_t i = 0; i < places.size(); ++i)
    floats[i] =
        static_cast<float>(places[i] - origin_.value_or(Vec3d{})[static_cast<int>(i % dimensions)]);
  return floats;
}

std::unique_ptr<Tracks> open_tracks(const std::vector<std::filesystem::path>& files,
                                    const TableOptions& options) {
  const auto array = std::find_if(files.begin(), files.end(), is_npy);
  if (array == files.end()) return open_table_tracks(files, options);
  if (files.size() > 1 || !options.columns.empty() || options.resample)
    fail("{}: an array comes alone, and takes neither --columns nor --resample",
         path_to_utf8(*array));
  return open_array_tracks(*array, options.dimensions, options.fps);
}

}  // namespace volery
