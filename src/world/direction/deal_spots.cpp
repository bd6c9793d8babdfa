#include <algorithm>
#include <array>
#include <bit>
#include <functional>

#include "base/text.hpp"
#include "scene/by_name.hpp"
#include "world/direction/casting.hpp"
#include "world/direction/matching.hpp"

namespace volery {
namespace {

constexpr std::array kFormationColumns{kFormation, kFormationIndex, kFormationSpot, kOrbitPhase};

/// The oldest boid of the species that leads a formation, if a species does and has one.
std::optional<BoidLocation> leading_boid(const WorldState& world, const Formation& formation) {
  constexpr std::string_view kSection = "species.";
  if (!formation.leader.starts_with(kSection)) return {};
  const Species* species =
      find_named(world.model.species, std::string_view(formation.leader).substr(kSection.size()));
  const Flock& flock = world.boids.read()[species->index];
  if (flock.size() == 0) return {};
  const std::uint32_t* oldest = std::min_element(flock.ids(), flock.ids() + flock.size());
  return BoidLocation{species->index, static_cast<std::uint32_t>(oldest - flock.ids())};
}

/// One flock, as one formation sees it.
struct Cast {
  std::uint32_t species, size;
  const std::uint32_t *states, *tags, *indices;
  std::uint32_t member_states = 0;  ///< A bit for each state whose boids belong to the formation.
  std::uint32_t leader = UINT32_MAX;

  bool is_member(std::uint32_t slot) const {
    return (member_states >> (states ? states[slot] : 0) & 1) != 0 && slot != leader;
  }

  /// This runs in every step, so its loops have no branches, and compilers vectorize them.
  template <class Test>
  std::uint32_t count_members(const Test& test) const {
    std::uint32_t count = 0;
    for (std::uint32_t rest = member_states; rest != 0; rest &= rest - 1) {
      const auto state = static_cast<std::uint32_t>(std::countr_zero(rest));
      for (std::uint32_t slot = 0; slot < size; ++slot)
        count += std::bit_and<bool>()(!states || states[slot] == state, test(slot)) ? 1 : 0;
      if (leader < size && (!states || states[leader] == state) && test(leader)) --count;
    }
    return count;
  }
  std::uint32_t count_members() const {
    return count_members([](std::uint32_t) { return true; });
  }
};

/// The boids of one formation, and the spots that they hold.
class SpotDealer {
 public:
  SpotDealer(WorldState& world, const Formation& formation)
      : world_(world), formation_(formation), leader_(leading_boid(world, formation)) {}

  void run() {
    std::uint32_t members = 0;
    for_each_flock([&](const Cast& cast) { members += cast.count_members(); });
    spots_ =
        formation_.spots ? std::min(members, formation_.spots->capacity()) : follow_leader(members);
    if (formation_.spots && members > spots_)
      world_.incidents.insert(fmt::format(
          "formations.{} has had more boids than its {} spots, and the others flew freely",
          formation_.name, spots_));

    // A GPU changes no tags, so the host's are current, in whatever order.
    std::uint32_t seated = 0, tagged = 0;
    for_each_flock([&](const Cast& cast) {
      tagged +=
          static_cast<std::uint32_t>(std::count(cast.tags, cast.tags + cast.size, formation_.tag));
      seated += cast.count_members([&](std::uint32_t slot) { return holds_spot(cast, slot); });
    });
    if (seated != spots_ || tagged != seated) deal();
  }

 private:
  /// Visits the flocks whose boids may have a spot in any formation.
  template <class Visit>
  void for_each_flock(const Visit& visit) const {
    for (const Species& species : world_.model.species) {
      const Flock& flock = world_.boids.layout()[species.index];
      if (!flock.keeps(kFormation)) continue;
      Cast cast{species.index, flock.size(), flock.words(kState), flock.words(kFormation),
                flock.words(kFormationIndex)};
      for (std::uint32_t state = 0; state < species.roles().size(); ++state)
        if (world_.model.formation_of(species.role(state).index) == &formation_)
          cast.member_states |= 1U << state;
      if (leader_ && leader_->species == species.index) cast.leader = leader_->slot;
      visit(cast);
    }
  }

  bool holds_spot(const Cast& cast, std::uint32_t slot) const {
    return std::bit_and<bool>()(cast.tags[slot] == formation_.tag, cast.indices[slot] < spots_);
  }

  /// Returns how many spots there are behind the leader.
  std::uint32_t follow_leader(std::uint32_t followers) {
    std::optional<Formations::Leader> leader;
    if (leader_) {
      const Flock& flock = world_.boids.read()[leader_->species];
      leader = {Vec3d(flock.get(kPosition, leader_->slot)),
                Vec3d(flock.get(kVelocity, leader_->slot)) + world_.model.wind};
    } else if (const Goal* goal = find_named(world_.model.goals, formation_.leader)) {
      const auto [position, velocity] = world_.goals.progress(*goal).at(*goal, world_.time());
      leader = {position, velocity};
    }
    world_.formations.follow(formation_, world_.model.bounds, leader, followers);
    return leader ? followers : 0;
  }

  /// Boids keep the spots that still exist. The others, oldest first, are matched to the vacant
  /// ones.
  void deal() {
    const std::span<Flock> flocks = world_.boids.write_in_place();
    std::vector<bool> is_taken(spots_);
    std::vector<BoidLocation> waiting;
    std::vector<Id> ids;
    for_each_flock([&](const Cast& cast) {
      Flock& flock = flocks[cast.species];
      std::uint32_t* tags = flock.words(kFormation);
      for (std::uint32_t slot = 0; slot < cast.size; ++slot) {
        if (cast.is_member(slot) && holds_spot(cast, slot)) {
          is_taken[cast.indices[slot]] = true;
          continue;
        }
        if (tags[slot] == formation_.tag) tags[slot] = 0;
        if (!cast.is_member(slot)) continue;
        waiting.push_back({cast.species, slot});
        ids.push_back(flock.ids()[slot]);
      }
    });
    std::vector<std::uint32_t> vacant;
    for (std::uint32_t index = 0; index < spots_ && vacant.size() < waiting.size(); ++index)
      if (!is_taken[index]) vacant.push_back(index);

    const std::vector<std::uint32_t> by_age = ascending_order(ids);
    const FormationView view = world_.formations.view(world_.model, formation_);
    std::vector<Vec3f> spots(vacant.size()), targets(vacant.size()), positions(vacant.size());
    world_.runner.for_ranges(static_cast<std::uint32_t>(vacant.size()), 4096, [&](Range part) {
      for (std::uint32_t i = part.begin; i < part.end; ++i) {
        spots[i] = local_spot(formation_, vacant[i]);
        targets[i] = world_spot(view, spots[i], world_.model.bounds.dimensions);
        positions[i] = flocks[waiting[by_age[i]].species].get(kPosition, waiting[by_age[i]].slot);
      }
    });
    const std::vector<std::uint32_t> partners = match_points(positions, targets);
    for (std::size_t i = 0; i < partners.size(); ++i) {
      const auto [species, slot] = waiting[by_age[i]];
      flocks[species].words(kFormation)[slot] = formation_.tag;
      flocks[species].words(kFormationIndex)[slot] = vacant[partners[i]];
      flocks[species].set(kFormationSpot, slot, spots[partners[i]]);
    }
  }

  WorldState& world_;
  const Formation& formation_;
  std::optional<BoidLocation> leader_;
  std::uint32_t spots_ = 0;
};

}  // namespace

void deal_spots(WorldState& world) {
  const Model& model = world.model;
  for (const Species& species : model.species) {
    const bool forms =
        std::any_of(species.roles().begin(), species.roles().end(),
                    [&](const Role& role) { return model.formation_of(role.index) != nullptr; });
    if (forms == world.boids.layout()[species.index].keeps(kFormation)) continue;
    for (const Column column : kFormationColumns)
      world.boids.write_in_place()[species.index].keep_if(forms, column);
  }
  for (const Formation& formation : model.formations) SpotDealer(world, formation).run();
}

}  // namespace volery
