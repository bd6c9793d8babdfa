// What has gone wrong in a running world. A warning holds no number that changes from step to step,
// so a host can tell the new ones by their text.
#include "base/text.hpp"
#include "gait/approach.hpp"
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

/// Says what stops a walker on the straight way to a goal that its route doesn't reach.
std::string_view cause_for_walker(const SolidSet& solids, const Role& role, Vec3d center,
                                  Vec3d goal) {
  const Ground ground(solids, Stature::of(role, solids, center));
  const Vec3d offset = level_part(solids.bounds.nearest_image(goal - center));
  std::optional<Foothold> at = ground.foothold_under(center);
  const double leg = std::max(ground.body().radius, length(offset) / 4096);
  Barrier barrier;
  for (int i = 0; at && !barrier && i * leg < length(offset); ++i) {
    const Ground::Walk walk = ground.walk(*at, unit(offset), leg);
    at = walk.end;
    barrier = walk.barrier;
  }
  switch (barrier.kind) {
    case Barrier::kWall:
      return "a wall or a stair higher than walk.step is in the way, with no opening that "
             "body.radius fits";
    case Barrier::kSlope: return "ground steeper than walk.slope is in the way";
    case Barrier::kDrop: return "a drop deeper than walk.step is in the way";
    case Barrier::kNone: break;
  }
  return "it is on a floor that they can't walk to";
}

void warn_if_cut_off(const WorldState& world, const Flock& flock, const Species& species,
                     const Goal& goal, std::vector<std::string>& all) {
  const GoalRoutes* routes = world.goals.routes(goal);
  if (!routes) return;
  const Vec3d target = world.goals.progress(goal).at(goal, world.time()).position;
  std::optional<std::uint32_t> example;
  const auto role_at = [&](std::uint32_t slot) -> const Role& {
    return species.role(flock.word(kState, slot));
  };
  const bool is_cut_off = is_common(flock, [&](std::uint32_t slot) {
    const std::uint32_t role = role_at(slot).index;
    if (!goal.species[role] || routes->advice_at(role, Vec3d(flock.get(kPosition, slot)), target,
                                                 world.solids.set().stopping(role))
                                       .kind != RouteView::Advice::kCutOff)
      return false;
    if (!example || flock.ids()[slot] < flock.ids()[*example]) example = slot;
    return true;
  });
  if (!is_cut_off || !example) return;
  const Role& role = role_at(*example);
  const std::string cause =
      flock.dimensions() == 3 && role.gait == Gait::kWalk
          ? std::string(cause_for_walker(world.solids.set().stopping(role.index), role,
                                         Vec3d(flock.get(kPosition, *example)), target))
          : fmt::format("if there is a narrow way, lower {}.resolution or body.radius", goal.name);
  all.push_back(fmt::format(
      "{} can't be reached by many of species.{}, which are pulled straight toward it; {}",
      goal.name, species.name, cause));
}

/// Spots that were found on obstacles are expected to be covered here and there.
void warn_of_unusable_spots(const WorldState& world, const Species& species,
                            std::vector<std::string>& all) {
  constexpr std::uint32_t kMaxSamples = 256;
  const Perches& perches = world.perches;
  if (!perches.is_current(world.solids)) return;
  for (const Role& role : species.roles()) {
    for (const std::uint32_t index : role.perches) {
      const Range spots{perches.first_of(index), perches.first_of(index + 1)};
      const SolidSet solids = world.solids.set().stopping(role.index);
      std::uint32_t tried = 0, buried = 0;
      for (std::uint32_t spot = spots.begin; spot < spots.end;
           spot += spots.size() / kMaxSamples + 1, ++tried)
        if (!rest_position_at(solids, role, perches, spot)) ++buried;
      const Perch& perch = world.model.perches[index];
      std::string warning;
      if (tried == 0) {
        warning =
            fmt::format("perches.{}.on finds no ridge, rail or level top to sit on", perch.name);
      } else if (buried == tried || (buried > 0 && perch.on.empty())) {
        warning = fmt::format(
            "{} spots of perches.{} are inside solids or outside the box, so species.{} skips them",
            buried == tried ? "the" : "some", perch.name, species.name);
      }
      if (!warning.empty() && std::find(all.begin(), all.end(), warning) == all.end())
        all.push_back(warning);
    }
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

    warn_of_unusable_spots(world, species, all);
    for (const Goal& goal : world.model.goals) warn_if_cut_off(world, flock, species, goal, all);
  }
  return all;
}

}  // namespace volery
