#include "view/forecast.hpp"

#include <algorithm>
#include <cmath>

#include "cli/console.hpp"

namespace volery::view {
namespace {

constexpr double kMinTried = 5000;      // boids
constexpr double kLongestTrial = 0.02;  // seconds

double seconds_with(Scene scene, double share, const Options& options) {
  for (const std::string& name : scene.names("species")) {
    const std::string count = "species." + name + ".count";
    scene.set(count, std::ceil(scene.get(count).number() * share));
  }
  World world(scene, options);
  const cli::Stopwatch watch;
  world.step();
  return watch.seconds();
}

}  // namespace

double forecast_step(const Scene& scene, const Options& options) {
  double total = 0;
  for (const std::string& name : scene.names("species"))
    total += scene.get("species." + name + ".count").number();
  double before = 0;
  for (double boids = kMinTried; 4 * kMinTried < total && boids < total; boids *= 2) {
    const double seconds = seconds_with(scene, boids / total, options);
    // Twice the boids take from two to four times as long.
    if (before > 0 && seconds > kLongestTrial)
      return seconds * std::pow(total / boids, std::clamp(std::log2(seconds / before), 1.0, 2.0));
    before = seconds;
  }
  return 0;
}

}  // namespace volery::view
