// Reads single values of boids.
#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "world/behavior/triggers.hpp"
#include "world/query/queries.hpp"

namespace volery {
namespace {

Boid boid_at(const Flock& flock, std::uint32_t species, std::uint32_t slot) {
  const auto vector = [&](Column column) {
    const ConstAxes axes = flock.axes(column);
    return Vector{axes[0][slot], axes[1][slot], axes[2] ? axes[2][slot] : 0};
  };
  const float* masses = flock.array(kOwnMass);
  return {flock.ids()[slot], species, vector(kPosition), vector(kVelocity),
          masses ? masses[slot] : 0};
}

bool has_any(const WorldState& world, Column column) {
  const std::span<const Flock> flocks = world.boids.layout();
  return std::any_of(flocks.begin(), flocks.end(),
                     [&](const Flock& flock) { return flock.has_any(column); });
}

}  // namespace

std::uint32_t species_index(const WorldState& world, std::uint32_t species) {
  if (species < world.model.species.size()) return species;
  if (species < Handles::kFirst)
    fail("there is no species {}, as the scene has {}", species, world.model.species.size());
  constexpr std::string_view kSection = "species.";
  const std::string_view path = world.handles.path(species);
  if (!path.starts_with(kSection)) fail("{} is the handle of {}, not of a species", species, path);
  std::uint32_t index = 0;
  while (world.model.species[index].name != path.substr(kSection.size())) ++index;
  return index;
}

void read_boids(const WorldState& world, std::size_t first, std::span<Boid> out) {
  const std::span<const Flock> flocks = world.boids.read();
  const Rows& rows = world.boids.rows();
  for (std::uint32_t species = 0; species < flocks.size(); ++species) {
    const Flock& flock = flocks[species];
    world.runner.for_ranges(flock.size(), 8192, [&](Range slots) {
      for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot)
        if (const std::size_t row = rows.of_all(flock.ids()[slot]) - first; row < out.size())
          out[row] = boid_at(flock, species, slot);
    });
  }
}

Boid read_boid(const WorldState& world, Id id) {
  const auto [species, slot] = world.boids.find(id);
  return boid_at(world.boids.read()[species], species, slot);
}

bool has_own_masses(const WorldState& world) { return has_any(world, kOwnMass); }

std::string state_name(const WorldState& world, Id id) {
  const BoidLocation boid = world.boids.find(id);
  return world.model.species[boid.species].states.empty() ? "" : world.role_at(boid).name;
}

std::vector<std::string> state_endings(const WorldState& world, Id id) {
  const BoidLocation boid = world.boids.find(id);
  const Flock& flock = world.boids.read()[boid.species];
  const Species& species = world.model.species[boid.species];
  std::vector<std::string> lines;
  if (const std::uint32_t next = flock.word(kNextState, boid.slot); next != 0)
    lines.push_back(fmt::format("under way: to {} in {:.3g} s", species.states[next - 1].name,
                                flock.words(kWait)[boid.slot] * world.model.dt));
  for (const Trigger& trigger : species.triggers)
    if ((trigger.from >> flock.word(kState, boid.slot) & 1) != 0)
      lines.push_back(describe(trigger, species));
  return lines;
}

std::vector<Trait> traits_in_use(const WorldState& world) {
  std::vector<Trait> found;
  for (const Trait trait : kAllTraits)
    if (has_any(world, column_of(trait))) found.push_back(trait);
  return found;
}

std::vector<float> own_trait_values(const WorldState& world, Trait trait) {
  std::vector<float> values(world.boids.count());
  const Rows& rows = world.boids.rows();
  for (const Flock& flock : world.boids.read())
    for (std::uint32_t slot = 0; slot < flock.size(); ++slot)
      values[rows.of_all(flock.ids()[slot])] = trait_value(flock.word(column_of(trait), slot));
  return values;
}

std::vector<float> trait_values_in_effect(const WorldState& world, Trait trait) {
  std::vector<float> values = own_trait_values(world, trait);
  for (std::size_t row = 0; row < values.size(); ++row)
    if (const Role& role = world.role_at(world.boids.find(world.boids.ids().at(row)));
        std::isnan(values[row]) || !role.heeded_traits[index_of(trait)])
      values[row] = static_cast<float>(role.usual(trait));
  return values;
}

std::optional<double> polarization(Engine& engine) {
  const WorldState& world = engine.settled();
  if (const std::optional<Headings> on_device = engine.device.sum_headings())
    return on_device->polarization();
  Headings sum;
  for (const Flock& flock : world.boids.read())
    for (std::uint32_t slot = 0; slot < flock.size(); ++slot) sum.add(flock.get(kVelocity, slot));
  return sum.polarization();
}

}  // namespace volery
