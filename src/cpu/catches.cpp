#include "cpu/catches.hpp"

#include "cpu/step_path.hpp"

namespace volery {
namespace {

/// Tests the line of sight between two boids. If it crosses the seam of a wrapped world, it is
/// tested against the solids on both sides.
bool is_clear_between(const SolidSet& solids, Vec3d hunter, Vec3d prey) {
  const Vec3d offset = solids.bounds.nearest_image(prey - hunter);
  const double width = solids.skin(hunter) / 1024;
  return !solids.first_contact({hunter, offset, width}) &&
         (offset == prey - hunter || !solids.first_contact({prey - offset, offset, width}));
}

}  // namespace

void test_catch(const StepView& world, const SpeciesView& hunters, std::uint32_t hunter_slot,
                const SpeciesView& prey, std::uint32_t prey_slot) {
  if (hunters.sleeps(hunter_slot)) return;
  const SpeciesView& role = hunters.role_at(hunter_slot);
  const StepPath chase(world, hunters, hunter_slot), flight(world, prey, prey_slot);
  const auto place = [&](const StepPath& path, double time) {
    return world.bounds.wrapped(Vec3f(path.at(time)));
  };
  find_approach(
      world.bounds, chase, flight, catch_distance(role, prey.species),
      [&](const Approach& approach) {
        const SolidSet solids = world.solids.stopping(&role - world.species.data());
        // Around a corner, the two may see each other only as they come closest.
        for (const double time : {approach.entry, approach.closest}) {
          if (!is_clear_between(solids, Vec3d(place(chase, time)), Vec3d(place(flight, time))))
            continue;
          PendingEvent dies =
              prey.make_event(PendingEvent::kDies, prey_slot, hunters.ids[hunter_slot]);
          dies.position = place(flight, time);
          dies.order = time == approach.entry ? approach.order : time;
          dies.hunter = {hunters.species, hunter_slot};
          world.event_queue->add(dies);
          return true;
        }
        return false;
      });
}

}  // namespace volery
