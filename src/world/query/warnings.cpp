// What has gone wrong in a running world. A warning holds no number that changes from step to step,
// so a host can tell the new ones by their text.
#include "base/text.hpp"
#include "scene/parameter.hpp"
#include "world/query/queries.hpp"

namespace volery {
namespace {

/// Whether `holds(slot)` for a tenth of a flock. A large one is sampled, by id so that its order
/// doesn't matter.
template <class Test>
bool is_common(const Flock& flock, const Test& holds) {
  const std::uint32_t spared = std::bit_ceil(flock.size() / 1024 + 1) - 1;
  std::uint32_t tried = 0, found = 0;
  for (std::uint32_t slot = 0; slot < flock.size(); ++slot) {
    if ((hash32(flock.ids()[slot]) & spared) != 0) continue;
    ++tried;
    if (holds(slot)) ++found;
  }
  return found > 0 && found * 10 >= tried;
}

/// Whether rounding a position may spoil 2% of a boid's step. One that hardly moves doesn't count.
bool moves_coarsely(Vec3f position, Vec3f velocity, const Species& species, double dt) {
  const float farthest = largest(absolute(position));
  const double error = (std::nextafter(farthest, 2 * kFarthest) - farthest) / 2 / dt;
  const double speed = length(Vec3d(velocity));
  return speed > 0 && error > 0.02 * speed && error > 0.001 * species.speed.flight;
}

void warn_of_idle_traits(const Flock& flock, const Species& species,
                         std::vector<std::string>& all) {
  for (const Trait trait : kAllTraits) {
    const auto heeds = [&](const Role& role) { return role.heeded_traits[index_of(trait)]; };
    if (std::any_of(species.roles().begin(), species.roles().end(), heeds) ||
        !flock.has_any(column_of(trait)))
      continue;
    const std::string_view needs = parameter_of(Section::kSpecies, key_of(trait)).applies.needs;
    all.push_back(
        fmt::format("the trait {} has no effect in species.{}: it needs {}{}{}", key_of(trait),
                    species.name, needs, needs.empty() || species.states.empty() ? "" : ", and ",
                    species.states.empty() ? "" : "a state that doesn't set this key itself"));
  }
}

}  // namespace

std::vector<std::string> trait_warnings(const WorldState& world) {
  std::vector<std::string> all;
  for (const Species& species : world.model.species)
    warn_of_idle_traits(world.boids.layout()[species.index], species, all);
  return all;
}

std::vector<std::string> run_warnings(const WorldState& world) {
  const std::span<const Flock> flocks = world.boids.read();
  std::vector<std::string> all(world.incidents.begin(), world.incidents.end());
  for (std::size_t i = 0; i < flocks.size(); ++i) {
    const Flock& flock = flocks[i];
    const Species& species = world.model.species[i];
    warn_of_idle_traits(flock, species, all);
    if (is_common(flock, [&](std::uint32_t slot) {
          return moves_coarsely(flock.get(kPosition, slot), flock.get(kVelocity, slot), species,
                                world.model.dt);
        }))
      all.push_back(
          fmt::format("species.{} is so far from 0 that rounding changes its speed by 2% or more; "
                      "shift the origin toward it, or use a longer world.dt",
                      species.name));

    for (const Goal& goal : world.model.goals) {
      const Route* route = world.goals.route(goal);
      if (route && is_common(flock, [&](std::uint32_t slot) {
            const std::uint32_t role = species.role(flock.word(kState, slot)).index;
            return goal.species[role] && route->view()
                                                 .advice_at(Vec3d(flock.get(kPosition, slot)),
                                                            world.solids.set().stopping(role))
                                                 .kind == RouteView::Advice::kCutOff;
          }))
        all.push_back(
            fmt::format("{0} can't be reached by many of species.{1}, which are pulled straight "
                        "toward it; if there is a narrow way, "
                        "lower {0}.resolution or body.radius",
                        goal.name, species.name));
    }
  }
  return all;
}

}  // namespace volery
