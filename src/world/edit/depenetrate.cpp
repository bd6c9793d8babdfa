#include "world/edit/depenetrate.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include "base/text.hpp"
#include "ground/displace.hpp"
#include "world/behavior/states.hpp"
#include "world/parts.hpp"

namespace volery {
namespace {

bool is_disturbed(const SolidSet::Entry& entry, Vec3d point, double body_radius) {
  if (!entry.shape_sweep) return entry.solid.contains(point);
  // Deep within a terrain, the gap may be that to its top, though a side is nearer.
  if ((entry.may_hold_boids || entry.solid.terrain()) && entry.solid.contains(point)) return true;
  const double reach = entry.pace_at(point) * 1.1 + body_radius;
  return entry.solid.gap(point, reach).distance <= reach;
}

/// At least the points that a changed solid contains, or has come near on its way.
LaneBits disturbed_lanes(const SolidSet& set, const LaneVectors& points, double body_radius) {
  LaneBits disturbed = 0;
  const Box3d whole = points.box();
  const double margin = body_radius + 16 * std::max(set.skin(whole.low), set.skin(whole.high));
  set.for_each_in(whole.grown(margin), [&](const SolidSet::Entry& entry, const Solid& /*solid*/) {
    if (!entry.changed) return;
    const Box3f box = entry.swept.grown(static_cast<float>(margin));
    for_each_lane(points.within(box) & ~disturbed, [&](std::uint32_t i) {
      if (is_disturbed(entry, Vec3d(points[i]), margin)) disturbed |= 1U << i;
    });
  });
  return disturbed;
}

std::optional<std::size_t> obstacle_under_sitter(const WorldState& world, const Flock& flock,
                                                 std::uint32_t slot) {
  if (flock.word(kFooting, slot) != kPerched) return std::nullopt;
  return world.solids.find(world.perches.obstacle_under(flock.word(kSpot, slot) - 1));
}

/// Takes the boids in one state.
void depenetrate_slots(const WorldState& world, const Depenetration& how, Flock& flock,
                       const Species& species, std::uint32_t state, Range slots,
                       FunctionRef<void(std::uint32_t slot)> will_move,
                       FunctionRef<void(std::size_t)> squeezed_by) {
  const Role& role = species.role(state);
  const SolidSet all = world.solids.set().stopping(role.index);
  const bool walks = role.gait == Gait::kWalk && flock.dimensions() == 3;
  // A boid on a stair or a ridge may be well above the solid that carries it.
  const double reach = walks || role.gait == Gait::kPerch
                           ? 3 * lift_of(all, role, {}) + role.walk.step
                           : role.body.radius;
  const auto place = [&](std::uint32_t slot, Vec3f position) {
    const SolidSet set = world.solids_stopping(BoidLocation{species.index, slot});
    const Vec3f from = how.tests_all ? world.model.bounds.confined(position) : position;
    // A perch has put its riders where the solid under it is going.
    const bool rides = std::binary_search(how.riders.begin(), how.riders.end(), flock.ids()[slot]);
    const bool stands = walks && flock.word(kFooting, slot) == kGrounded;
    const std::optional<std::size_t> seat = obstacle_under_sitter(world, flock, slot);
    const std::optional<Vec3f> ridden = rides    ? from
                                        : stands ? ride(set, role, from)
                                        : seat   ? ride_obstacle(set, role, from, *seat)
                                                 : std::nullopt;
    const Carried carried = ridden ? Carried{*ridden} : carry(set, from, role.body.radius);
    if (carried.squeezed_by) squeezed_by(carried.squeezed_by->obstacle);
    const Vec3f last_resort = how.fallback.of(role).value_or(carried.position);
    const Vec3f to = (stands ? free_ground_position(set, role, carried.position)
                             : free_point(set, carried.position))
                         .value_or(last_resort);
    if (to == position) return;
    will_move(slot);
    flock.set(kPosition, slot, to);
    if (!seat || ridden != to) dislodge(flock, slot);
    // A push is drawn as motion, and a jump isn't. No step would end a sleeping boid's motion.
    if (from != position || to != carried.position || flock.word(kLodLevel, slot) >= kAsleep)
      flock.set(kLastPosition, slot, to);
  };
  for (std::uint32_t first = slots.begin; first < slots.end; first += kMaxLanes) {
    const std::uint32_t count = std::min(slots.end - first, kMaxLanes);
    ConstAxes axes{};
    for (int k = 0; k < flock.dimensions(); ++k) axes[k] = flock.array(kPosition, k) + first;
    const LaneVectors points(axes, count, flock.dimensions());
    for_each_lane(how.tests_all ? (1U << count) - 1 : disturbed_lanes(all, points, reach),
                  [&](std::uint32_t i) {
                    if (flock.word(kState, first + i) == state) place(first + i, points[i]);
                  });
  }
}

}  // namespace

void depenetrate(WorldState& world, const Depenetration& how) {
  // The log can't run out of memory halfway. The pages that it doesn't use are never touched.
  if (how.log) how.log->reserve(how.log->size() + world.boids.count());
  std::atomic<bool> moved = false;
  std::mutex reporting;
  std::exception_ptr failure;  // It waits until every boid is out of the way.
  const auto report = [&](std::size_t obstacle) {
    const std::scoped_lock lock(reporting);
    try {
      world.incidents.insert(
          fmt::format("{} has squeezed boids against another solid or a wall, and they were put in "
                      "the nearest free place",
                      world.model.obstacles[obstacle].name));
    } catch (const std::bad_alloc&) {
      failure = std::current_exception();
    }
  };
  world.boids.write_if([&](std::span<Flock> flocks) {
    for (const Species& species : world.model.species) {
      Flock& flock = flocks[species.index];
      const Column last = flock.keeps(kLastPosition) ? kLastPosition : kPosition;
      const auto will_move = [&](std::uint32_t slot) {
        moved.store(true, std::memory_order_relaxed);
        if (!how.log) return;
        const std::scoped_lock lock(reporting);
        how.log->push_back({flock.ids()[slot], flock.get(kPosition, slot), flock.get(last, slot),
                            flock.word(kFooting, slot)});
      };
      for_parts(world.runner, flock.size(), 2048, [&](Range slots) {
        for (std::uint32_t state = 0; state < species.roles().size(); ++state)
          depenetrate_slots(world, how, flock, species, state, slots, will_move, report);
      });
    }
    return moved.load();
  });
  if (failure) std::rethrow_exception(failure);
}

void undo_pushes(WorldState& world, std::span<const PushedBoid> log) {
  if (log.empty()) return;
  const std::span<Flock> flocks = world.boids.write();
  for (auto pushed = log.rbegin(); pushed != log.rend(); ++pushed) {
    const BoidLocation boid = world.boids.find(pushed->id);
    Flock& flock = flocks[boid.species];
    flock.set(kPosition, boid.slot, pushed->position);
    flock.set(kLastPosition, boid.slot, pushed->last_position);
    if (flock.keeps(kFooting)) flock.words(kFooting)[boid.slot] = pushed->footing;
  }
}

}  // namespace volery
