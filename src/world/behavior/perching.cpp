#include "world/behavior/perching.hpp"

#include <algorithm>
#include <utility>

#include "gait/approach.hpp"
#include "ground/ground.hpp"
#include "world/behavior/states.hpp"

namespace volery {
namespace {

/// A boid whose straight way is blocked searches for another about this often, in seconds. With
/// many of them each searches less often, so that a step has about `kSearchesPerStep`.
constexpr double kSearchInterval = 0.2, kSearchesPerStep = 4;

/// A search for a spot that isn't buried gives up after testing this many.
constexpr int kMaxSpotTests = 256;

class SpotSeeker {
 public:
  SpotSeeker(WorldState& world, BoidLocation boid)
      : world_(world),
        boid_(boid),
        flock_(world.boids.write_in_place()[boid.species]),
        role_(world.role_at(boid)),
        solids_(world.solids_stopping(boid)),
        position_(flock_.get(kPosition, boid.slot)),
        draws_(random_key(world.model.seed, Purpose::kApproach, world.clock.step),
               flock_.ids()[boid.slot]) {}

  void run(std::size_t seekers) {
    const bool may_search =
        draws_.uniform() < std::min(world_.model.dt / kSearchInterval,
                                    kSearchesPerStep / static_cast<double>(seekers));
    if (const std::uint32_t claim = flock_.word(kSpot, boid_.slot); claim != 0) {
      if (!may_search || try_spot(claim - 1, true)) return;
      release_spot(world_, boid_);
      flock_.words(kFooting)[boid_.slot] = kAirborne;
      return;
    }
    Perches& perches = world_.perches;
    const std::optional<std::uint32_t> nearest = perches.nearest_free(
        role_.perches, Vec3f(position_), [](std::uint32_t /*spot*/) { return true; });
    if (!nearest || try_spot(*nearest, false) || !may_search) return;

    // Every other search starts somewhere else, since the nearest spot may be walled in.
    const auto any_spot = static_cast<std::uint32_t>(draws_.uniform() * perches.spots());
    const Vec3f center = draws_.uniform() < 0.5 ? Vec3f(position_) : perches.place(any_spot);
    int tests = 0;
    const std::optional<std::uint32_t> usable =
        perches.nearest_free(role_.perches, center, [&](std::uint32_t spot) {
          return ++tests > kMaxSpotTests || rest_position_at(solids_, role_, perches, spot);
        });
    if (usable) try_spot(*usable, true);
  }

 private:
  bool try_spot(std::uint32_t spot, bool may_search) {
    const std::optional<Vec3d> target = rest_position_at(solids_, role_, world_.perches, spot);
    if (!target) return false;
    std::optional<Waypoints> waypoints;
    if (has_line_of_sight(solids_, position_, *target)) {
      waypoints.emplace();
    } else if (may_search) {
      waypoints =
          plan_approach(solids_, lift_of(solids_, role_, position_), position_, *target, draws_);
    }
    if (!waypoints) return false;
    waypoints->write(flock_, boid_.slot);
    world_.perches.set_taken(spot, true);
    flock_.words(kSpot)[boid_.slot] = spot + 1;
    flock_.words(kFooting)[boid_.slot] = kHoming;
    if (flock_.keeps(kSpotShift)) flock_.set(kSpotShift, boid_.slot, {});
    return true;
  }

  WorldState& world_;
  BoidLocation boid_;
  Flock& flock_;
  const Role& role_;
  SolidSet solids_;
  Vec3d position_;
  RandomStream draws_;
};

}  // namespace

void seek_spot(WorldState& world, BoidLocation boid, std::size_t seekers) {
  SpotSeeker(world, boid).run(seekers);
}

void rebuild_perches(WorldState& world, const Solids* solids) {
  world.perches = Perches(world.model.perches, solids, world.perches);
  for (const Flock& flock : world.boids.layout())
    for (std::uint32_t slot = 0; flock.keeps(kSpot) && slot < flock.size(); ++slot)
      if (const std::uint32_t spot = flock.words(kSpot)[slot]; spot != 0)
        world.perches.set_taken(spot - 1, true);
}

// A boid that sits on an obstacle is carried by that obstacle's sweep, and not here.
std::vector<Id> migrate_spots(WorldState& world, const Solids* solids, bool moved) {
  std::vector<Id> riders;
  const Perches old =
      std::exchange(world.perches, Perches(world.model.perches, solids, world.perches));
  for (std::size_t species = 0; species < world.model.species.size(); ++species) {
    if (!world.boids.layout()[species].keeps(kSpot)) continue;
    Flock& flock = world.boids.write()[species];
    for (std::uint32_t slot = 0; slot < flock.size(); ++slot) {
      const std::uint32_t claim = std::exchange(flock.words(kSpot)[slot], 0);
      if (claim == 0) continue;
      const std::optional<std::uint32_t> spot = world.perches.successor_of(old, claim - 1);
      if (!spot) {
        flock.words(kFooting)[slot] = kAirborne;
        continue;
      }
      flock.words(kSpot)[slot] = *spot + 1;
      world.perches.set_taken(*spot, true);
      const Vec3f from = old.place(claim - 1), to = world.perches.place(*spot);
      if (!moved || from == to) continue;
      if (flock.words(kFooting)[slot] == kHoming) {
        flock.keep(kSpotShift);
        flock.set(kSpotShift, slot, flock.get(kSpotShift, slot) + (to - from));
      } else if (!old.obstacle_under(claim - 1).empty()) {
        // No sweep has carried it if the obstacle was teleported.
        const Vec3d position(flock.get(kPosition, slot));
        const Role& role = world.role_at({static_cast<std::uint32_t>(species), slot});
        if (length(world.model.bounds.nearest_image(position - Vec3d(to))) >
            3 * lift_of(world.solids.set(), role, position))
          dislodge(flock, slot);
      } else {
        flock.set(kPosition, slot,
                  world.model.bounds.confined(to + (flock.get(kPosition, slot) - from)));
        riders.push_back(flock.ids()[slot]);
      }
    }
  }
  return riders;
}

void sync_perches(WorldState& world) {
  if (!world.perches.is_current(world.solids)) migrate_spots(world, &world.solids, true);
}

}  // namespace volery
