#include "space/crowding.hpp"

#include "base/random.hpp"

namespace volery {
namespace {

/// Estimates the mean number of other boids in a boid's cube, from the sampled pairs.
double mean_occupancy(const SampledPairs& found) {
  const auto samples = static_cast<double>(found.samples);
  const double by_chance = samples / found.buckets();  // hash collisions
  return SampledPairs::kBoidsPerSample *
         (2 * static_cast<double>(found.pairs) / samples - by_chance);
}

}  // namespace

std::optional<float> even_spacing(int dimensions, float mean_spacing, PairCounter count_pairs) {
  // Occupancy is the number of other boids in a boid's cube, which is two spacings wide. At uniform
  // density that is 8 in 3D, and 4 in 2D.
  constexpr double kUniformOccupancy = 8, kMaxOccupancy = 3 * kUniformOccupancy;
  constexpr int kMaxHalvings = 5;  // of a cube's volume; more would give the grid too many cells
  if (mean_spacing < 1e-15F) return std::nullopt;
  const SampledPairs found = count_pairs(2 * mean_spacing);
  if (found.samples == 0) return std::nullopt;
  double occupancy = mean_occupancy(found);
  if (occupancy <= 2 * kUniformOccupancy) return mean_spacing;
  // The boids are denser than their bounds suggest. Halve the cube's volume until the occupancy
  // should be normal, and then measure again: if it is still high, the density is uneven.
  float spacing = mean_spacing;
  for (int halvings = 0; occupancy > 1.5 * kUniformOccupancy; occupancy /= 2, ++halvings) {
    if (halvings == kMaxHalvings) return std::nullopt;
    spacing *= dimensions == 2 ? 0.707F : 0.794F;  // the square or cube root of 1/2
  }
  if (mean_occupancy(count_pairs(2 * spacing)) > kMaxOccupancy) return std::nullopt;
  return spacing;
}

void Crowding::take_sample(const Flock& flock, const Box3f& bounds) {
  const std::uint32_t* ids = flock.ids();
  std::uint32_t* slots = flock.scratch();
  std::uint32_t count = 0;
  for (std::uint32_t slot = 0; slot < flock.size(); ++slot) {
    slots[count] = slot;
    count += static_cast<std::uint32_t>(SampledPairs::takes(ids[slot]));
  }
  sample_.reserve(flock.size() / SampledPairs::kBoidsPerSample * 2 + 16);
  sample_.assign(count, {});
  for (int k = 0; k < flock.dimensions(); ++k)
    for (std::uint32_t i = 0; i < count; ++i)
      sample_[i][k] = flock.array(kPosition, k)[slots[i]] - bounds.low[k];
}

SampledPairs Crowding::count_pairs(float side) {
  SampledPairs found{static_cast<std::uint32_t>(sample_.size())};
  counts_.assign(found.buckets(), 0);
  const float per_side = 1 / side;
  for (const Vec3f point : sample_) {
    std::uint32_t cube = 0;
    for (int k = 0; k < 3; ++k)
      cube = cube * kHashMultiplier1 +
             static_cast<std::uint32_t>(std::min(point[k] * per_side, SampledPairs::kLastCube));
    found.pairs += counts_[hash32(cube) & (counts_.size() - 1)]++;
  }
  return found;
}

}  // namespace volery
