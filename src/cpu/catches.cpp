#include "cpu/catches.hpp"

namespace volery {
namespace {

/// Whether no solid lies between two boids. Across a seam, each has its own side's solids to pass.
bool is_clear_between(const SolidSet& solids, Vec3d hunter, Vec3d prey) {
  const Vec3d offset = solids.bounds.nearest_image(prey - hunter);
  const double width = solids.skin(hunter) / 1024;
  return !solids.first_contact({hunter, offset, width}) &&
         (offset == prey - hunter || !solids.first_contact({prey - offset, offset, width}));
}

}  // namespace

void FirstCatches::offer(LaneBits lanes, const SpeciesView& hunters, std::uint32_t slot) {
  const SpeciesView& role = hunters.role_at(slot);
  const double reach = catch_distance(role, prey_.species);
  const Sweep hunter = hunters.path_at(slot, world_.bounds);
  for_each_lane(lanes & ((1U << slots_.size()) - 1), [&](std::uint32_t lane) {
    const Sweep prey = prey_.path_at(slots_.begin + lane, world_.bounds);
    const Vec3d offset = world_.bounds.nearest_image(prey.from - hunter.from);
    const Vec3d move = prey.move - hunter.move;
    const std::optional<double> entry = time_of_entry(offset, move, reach);
    if (!entry) return;
    // Round a corner, the two may see each other only as they come closest.
    const double closest =
        move == Vec3d{} ? *entry : std::clamp(-dot(offset, move) / dot(move, move), *entry, 1.0);
    const SolidSet solids = world_.solids.stopping(&role - world_.species.data());
    for (const double time : {*entry, closest}) {
      if (!is_clear_between(solids, hunter.at(time), prey.at(time))) continue;
      const Catch found{time, time > 0 ? reach : length(offset), hunters.ids[slot], hunters.species,
                        slot};
      if ((caught_ >> lane & 1) == 0 || found.rank() < catches_[lane].rank())
        catches_[lane] = found;
      caught_ |= 1U << lane;
      return;
    }
  });
}

void FirstCatches::note(std::uint32_t lane) const {
  const Catch& first = catches_[lane];
  const std::uint32_t slot = slots_.begin + lane;
  const Vec3f place =
      world_.bounds.wrapped(Vec3f(prey_.path_at(slot, world_.bounds).at(first.time)));
  world_.notebook->add(prey_.note_at(place, Note::kDies, slot, Note::kNothing));
  world_.notebook->add(
      world_.species[first.species].note_at(place, Note::kCatches, first.slot, prey_.ids[slot]));
}

}  // namespace volery
