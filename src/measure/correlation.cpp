// The velocity correlation C(r) of Cavagna et al. 2010.
#include "base/random.hpp"
#include "base/text.hpp"
#include "measure/measures.hpp"

namespace volery {
namespace {

constexpr int kMaxBins = 100'000;
constexpr std::uint64_t kMaxPairs = 2'000'000;

/// Visits all pairs or, if they are too many, a sample that depends on the count alone.
template <class Visit>
void each_pair(const Sample& sample, const Visit& visit) {
  const auto pair = [&](std::size_t i, std::size_t j) {
    const Vec3d offset = Vec3d(sample.positions[i]) - Vec3d(sample.positions[j]);
    visit(i, j, length(sample.bounds.nearest_image(offset)));
  };
  const std::uint64_t count = sample.velocities.size();
  if (count * (count - 1) / 2 <= kMaxPairs) {
    for (std::size_t i = 0; i < count; ++i)
      for (std::size_t j = 0; j < i; ++j) pair(i, j);
    return;
  }
  for (std::uint64_t draw = 0; draw < kMaxPairs; ++draw) {
    const std::uint64_t i = mix(2 * draw) % count;
    pair(i, (i + 1 + mix(2 * draw + 1) % (count - 1)) % count);
  }
}

/// Returns each velocity minus the mean, scaled to a mean square of 1. It is empty if all
/// velocities are equal, to within `rounding` times the mean.
std::vector<Vec3d> fluctuations_of(std::vector<Vec3d> velocities, double rounding) {
  const auto count = static_cast<double>(velocities.size());
  Vec3d mean;
  for (const Vec3d velocity : velocities) mean += velocity;
  mean = mean / count;
  double squares = 0;
  for (Vec3d& velocity : velocities) {
    velocity -= mean;
    squares += dot(velocity, velocity);
  }
  const double deviation = std::sqrt(squares / count);
  if (deviation <= rounding * length(mean)) return {};
  for (Vec3d& velocity : velocities) velocity = velocity / deviation;
  return velocities;
}

/// Returns the distance of the first zero crossing, interpolating linearly from C(0) = 1 through
/// the bins.
template <class ValueOf>
std::optional<double> first_zero(const std::vector<Correlation::Bin>& bins,
                                 const ValueOf& value_of) {
  double last_distance = 0, last_value = 1;
  for (const Correlation::Bin& bin : bins) {
    const double value = value_of(bin);
    if (value <= 0)
      return last_distance + (bin.distance - last_distance) * last_value / (last_value - value);
    last_distance = bin.distance;
    last_value = value;
  }
  return {};
}

/// As `fluctuations_of`, along x. Speeds that differ only by the rounding of floats count as equal.
std::vector<Vec3d> speed_fluctuations_of(std::vector<Vec3d> velocities) {
  for (Vec3d& velocity : velocities) velocity = {length(velocity), 0, 0};
  return fluctuations_of(std::move(velocities), 1e-6);
}

}  // namespace

void check_bins(int bins) {
  if (bins < 1 || bins > kMaxBins) fail("bins must be from 1 to {}, not {}", kMaxBins, bins);
}

Correlation correlation_of(const Sample& sample, int bins) {
  check_bins(bins);
  if (sample.velocities.size() < 2) return {};
  const std::vector<Vec3d> fluctuations = fluctuations_of(sample.velocities, 1e-10);
  if (fluctuations.empty()) return {};
  const std::vector<Vec3d> speeds = speed_fluctuations_of(sample.velocities);

  double farthest = 0;
  each_pair(sample, [&](auto, auto, double distance) { farthest = std::max(farthest, distance); });
  const double bins_per_unit = farthest > 0 ? bins / farthest : 0;
  std::vector<Correlation::Bin> sums(bins);
  each_pair(sample, [&](std::size_t i, std::size_t j, double distance) {
    Correlation::Bin& sum = sums[std::min(static_cast<int>(distance * bins_per_unit), bins - 1)];
    sum.distance += distance;
    sum.correlation += dot(fluctuations[i], fluctuations[j]);
    if (!speeds.empty()) sum.speed = sum.speed.value_or(0) + speeds[i][0] * speeds[j][0];
    ++sum.pairs;
  });

  Correlation result;
  for (const Correlation::Bin& sum : sums) {
    const auto pairs = static_cast<double>(sum.pairs);
    if (pairs > 0)
      result.bins.push_back({sum.distance / pairs, sum.correlation / pairs, sum.pairs,
                             sum.speed ? std::optional(*sum.speed / pairs) : std::nullopt});
  }
  result.length = first_zero(result.bins, [](const auto& bin) { return bin.correlation; });
  result.speed_length =
      first_zero(result.bins, [](const auto& bin) { return bin.speed.value_or(1); });
  return result;
}

}  // namespace volery
