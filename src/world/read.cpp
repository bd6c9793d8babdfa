#include "world/engine.hpp"
#include "world/orientation.hpp"

namespace volery {
namespace {

Boid boid_at(const Stage& stage, Roster::Place place) {
  const Flock& flock = stage.populations[place.species].flock;
  return {flock.ids()[place.slot], place.species, flock.get(kPosition, place.slot).at,
          flock.get(kVelocity, place.slot).at, flock.keeps(kMass) ? flock[kMass][place.slot] : 0};
}

/// What `read` gives for each boid's place, in id order.
template <class T, class Read>
std::vector<T> by_id(const Stage& stage, const Roster& roster, const Runner& runner,
                     const Read& read) {
  std::vector<T> result(roster.size());
  for (std::uint32_t species = 0; species < stage.populations.size(); ++species) {
    const Flock& flock = stage.populations[species].flock;
    runner.for_ranges(flock.size(), 8192, [&](Range slots) {
      for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot)
        result[roster.rank(flock.ids()[slot])] = read(Roster::Place{species, slot});
    });
  }
  return result;
}

}  // namespace

std::vector<Boid> Engine::boids() const {
  return by_id<Boid>(stage_, roster_, runner_, [&](auto place) { return boid_at(stage_, place); });
}

Boid Engine::boid(Id id) const { return boid_at(stage_, find(id)); }

std::vector<Pose> Engine::poses() {
  if (!oriented_) {
    for (Population& population : stage_.populations) {
      keep_orientations(population.flock);
      for (std::uint32_t slot = 0; slot < population.flock.size(); ++slot)
        reset_orientation(population.flock, slot, stage_.model.bounds.dimensions);
    }
    oriented_ = true;
  }
  const auto part = static_cast<float>(left_over_.value_or(1));
  return by_id<Pose>(stage_, roster_, runner_, [&](Roster::Place place) {
    return pose_between(stage_.populations[place.species].flock, place.slot, part,
                        stage_.model.bounds);
  });
}

std::vector<Vec3f> Engine::turbulence_at(std::size_t species, std::span<const Vec3f> points) const {
  std::vector<Vec3f> pushes;
  pushes.reserve(points.size());
  for (const Vec3f point : points)
    pushes.push_back(kernels_.turbulence_at(stage_, species, stage_.model.bounds.wrapped(point)));
  return pushes;
}

std::optional<double> Engine::polarization() const {
  if (count() == 0) return std::nullopt;
  // Whole numbers add up to the same in any order.
  constexpr double kScale = 0x1p32;
  std::array<std::int64_t, 3> sum{};
  for (const Population& population : stage_.populations) {
    for (std::uint32_t slot = 0; slot < population.flock.size(); ++slot) {
      const Vec3d heading = unit(Vec3d(population.flock.get(kVelocity, slot)));
      for (int k = 0; k < 3; ++k) sum[k] += static_cast<std::int64_t>(heading[k] * kScale);
    }
  }
  return length(Vec3d(Vec3<std::int64_t>(sum))) / (kScale * static_cast<double>(count()));
}

}  // namespace volery
