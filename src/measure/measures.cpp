#include "measure/measures.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/trig.hpp"
#include "measure/headings.hpp"
#include "measure/point_tree.hpp"

namespace volery {
namespace {

/// Returns atan2(y, x) in degrees. It bisects, because the C library's atan2 differs between
/// platforms.
double degrees_of(double x, double y) {
  double degrees = y < 0 ? -90 : 90;
  for (int halvings = 0; halvings < 52; ++halvings) {
    const CosSin guess = cos_sin(degrees);
    degrees += std::ldexp(guess.cos * y >= guess.sin * x ? 45.0 : -45.0, -halvings);
  }
  return degrees;
}

struct Motion {
  Headings headings;
  Vec3d spin;
  double speed = 0;

  void operator+=(const Motion& other) {
    headings += other.headings;
    spin += other.spin;
    speed += other.speed;
  }
};

void measure_motion(const Sample& sample, const Runner& runner, Measures& measures) {
  const Vec3d center = center_of(sample, sample.velocities.size(), runner);
  // The circular mean has rounding error, which must not give a direction to an animal exactly at
  // the center.
  const double rounding = 1e-12 * largest(sample.bounds.high);
  const std::size_t count = sample.velocities.size();
  const auto motion = sum_over<Motion>(count, runner, [&](Motion& sum, std::size_t i) {
    const Vec3d velocity = sample.velocities[i];
    const Vec3d arm = sample.bounds.nearest_image(Vec3d(sample.positions[i]) - center);
    sum.headings.add(Vec3f(velocity));
    sum.speed += length(velocity);
    if (length(arm) > rounding) sum.spin += cross(unit(arm), unit(velocity));
  });
  measures.polarization = motion.headings.polarization();
  measures.milling = length(motion.spin) / static_cast<double>(count);
  measures.speed = motion.speed / static_cast<double>(count);
}

}  // namespace

Vec3d center_of(const Sample& sample, std::size_t count, const Runner& runner) {
  Vec3d center = sum_over<Vec3d>(
      count, runner, [&](Vec3d& sum, std::size_t i) { sum += Vec3d(sample.positions[i]); });
  center = center / static_cast<double>(count);
  for (int k = 0; k < 3; ++k) {
    if (!sample.bounds.wraps(k)) continue;
    const double degrees_per_unit = 360.0 / sample.bounds.size(k);
    const auto pull = sum_over<Vec3d>(count, runner, [&](Vec3d& sum, std::size_t i) {
      const CosSin angle = cos_sin(sample.positions[i][k] * degrees_per_unit);
      sum += {angle.cos, angle.sin, 0};
    });
    center[k] = degrees_of(pull[0], pull[1]) / degrees_per_unit;
  }
  return center;
}

void check_link(std::optional<double> link) {
  if (link && !(*link >= kSmallestValue))
    fail("link must be at least {:g}, not {}", kSmallestValue, *link);
}

Measures measures_of(const Sample& sample, std::optional<double> link, const Runner& runner) {
  check_link(link);
  Measures measures;
  measures.count = sample.positions.size();
  if (!sample.velocities.empty()) measure_motion(sample, runner, measures);
  const PointTree tree(sample, runner);
  if (measures.count > 1) measures.nearest = mean_nearest(tree, runner);
  if (link) measures.groups = count_groups(tree, *link, runner);
  return measures;
}

}  // namespace volery
