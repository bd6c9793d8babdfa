#include "world/pose/poses.hpp"

#include "ground/ground.hpp"
#include "world/pose/clips.hpp"
#include "world/pose/orientation.hpp"
#include "world/pose/pose_kernel.hpp"
#include "world/step/lod.hpp"

namespace volery {
namespace {

/// Levels a boid along its velocity, or leans a walker with the ground.
Quaternion first_rotation(const WorldState& world, const Flock& flock, BoidLocation boid) {
  const Vec3f velocity = flock.get(kVelocity, boid.slot), sky{0, 1, 0};
  const Vec3f facing = dot(velocity, velocity) > 1e-24F ? unit(velocity) : Vec3f{1, 0, 0};
  if (flock.dimensions() == 2) return look_rotation(facing, {0, 0, 1});
  if (flock.word(kFooting, boid.slot) != kGrounded) return look_rotation(facing, sky);
  const Vec3d position(flock.get(kPosition, boid.slot));
  const Vec3f grade(support_under(world.solids_stopping(boid), position).grade);
  const Vec3f ahead =
      std::abs(facing[1]) < 0.999F ? Vec3f{facing[0], 0, facing[2]} : Vec3f{1, 0, 0};
  return look_rotation(unit(ahead + sky * dot(grade, ahead)), sky - grade);
}

void reset_animation(Flock& flock, std::uint32_t slot) {
  PoseRecord& record = pose_record(flock, slot);
  record.phase = record.cycles = record.effort_change = 0;
  record.effort = flock.word(kFooting, slot) >= kGrounded ? 0 : kLevelFlight;
}

RolePose role_pose_of(const Role& role, const Model& model) {
  const auto positive = [](double speed) { return std::max(static_cast<float>(speed), 1e-12F); };
  return {pose_rates_of(role, model.dt, model.bounds.dimensions, model.loop_period(role.index)),
          positive(role.speed.max), positive(role.speed.flight),
          static_cast<float>(role.look.stride)};
}

/// A boid sits roughly across a wire or a ridge, to a side of its own, and any way on a level top.
Vec3f seated_facing(Vec3f along, Id id, int dimensions) {
  const float first = signed_fraction(hash32(id + 1)), second = signed_fraction(hash32(~id));
  const float side = first < 0 ? -1 : 1;
  if (dimensions == 2) return Vec3f{-along[1], along[0], 0} * side;
  if (along[0] == 0 && along[2] == 0) return {first, 0, second};
  return Vec3f{-along[2], 0, along[0]} * side + Vec3f{along[0], 0, along[2]} * (0.35F * second);
}

void update_species_poses(WorldState& world, const Species& species) {
  Flock& flock = world.boids.write_in_place()[species.index];
  flock.tidy_records();
  std::array<RolePose, kMaxStates> roles;
  for (std::uint32_t state = 0; state < species.roles().size(); ++state)
    roles[state] = role_pose_of(species.role(state), world.model);
  const GroundGrades grades = ground_grades(flock);
  const auto facing = [&](std::uint32_t slot) {
    return seated_facing(world.perches.along(flock.words(kSpot)[slot] - 1), flock.ids()[slot],
                         flock.dimensions());
  };
  const PoseJob job{
      flock,           {roles.data(), species.roles().size()}, static_cast<float>(world.model.dt),
      species.lands(), {grades.x, nullptr, grades.z},          facing};
  world.runner.for_ranges(flock.size(), 4096, [&](Range part) {
    for_each_awake_run(flock, part, [&](Range slots) {
      // The mixers take the records in pieces, while those are still in the cache.
      const std::uint32_t most = flock.keeps(kClipCue) ? 2048 : slots.size();
      for (std::uint32_t first = slots.begin; first < slots.end; first += most) {
        const Range piece{first, std::min(first + most, slots.end)};
        update_pose_range(world.simd, job, piece);
        update_clips(world, species, flock, piece);
      }
    });
  });
}

}  // namespace

void reset_pose(WorldState& world, BoidLocation boid) {
  Flock& flock = world.boids.write_in_place()[boid.species];
  PoseRecord& record = pose_record(flock, boid.slot);
  record.rotation = record.last_rotation = first_rotation(world, flock, boid);
  record.last_position = flock.get(kPosition, boid.slot).at;
  record.bank = 0;
  reset_animation(flock, boid.slot);
  reset_clips(world, world.model.species[boid.species], flock, {boid.slot, boid.slot + 1});
}

void freeze_pose(Flock& flock, std::uint32_t slot) {
  if (!flock.keeps(kRotation)) return;
  PoseRecord& record = pose_record(flock, slot);
  record.last_rotation = record.rotation;
  record.last_position = flock.get(kPosition, slot).at;
  record.cycles = record.effort_change = 0;
  for (const Column column : {kClipChange, kLiftChange}) flock.set(column, slot, {});
}

void extrapolate_birth(WorldState& world, std::uint32_t species) {
  if (!world.has_poses) return;
  Flock& flock = world.boids.write_in_place()[species];
  const std::uint32_t slot = flock.size() - 1;
  const Vec3f travel = flock.get(kVelocity, slot) * static_cast<float>(world.model.dt);
  const Vec3f limit = Vec3f::splat(static_cast<float>(kFarthest));
  const Vec3f before = Box3f{-limit, limit}.clamp(flock.get(kPosition, slot) - travel);
  flock.set(kLastPosition, slot, world.model.bounds.confined(before));
}

void start_poses(WorldState& world) {
  if (world.has_poses) return;
  const std::span<Flock> flocks = world.boids.write_in_place();
  for (std::uint32_t species = 0; species < flocks.size(); ++species) {
    keep_orientations(flocks[species]);
    for (std::uint32_t slot = 0; slot < flocks[species].size(); ++slot)
      reset_pose(world, {species, slot});
  }
  world.has_poses = true;
}

void start_animation(WorldState& world) {
  if (world.has_animation) return;
  start_poses(world);
  for (const Species& species : world.model.species) {
    Flock& flock = world.boids.write_in_place()[species.index];
    flock.keep(kAnimation);
    for (std::uint32_t slot = 0; slot < flock.size(); ++slot) reset_animation(flock, slot);
    keep_mixers(flock, species, true);
    reset_clips(world, species, flock, {0, flock.size()});
  }
  world.has_animation = true;
}

GroundGrades ground_grades(const Flock& flock) {
  if (flock.dimensions() == 2 || !flock.keeps(kFooting) || !flock.keeps(kRecord)) return {};
  return {flock.scratch<float>(kFooting), flock.scratch<float>(kRecord)};
}

void update_poses(WorldState& world) {
  if (!world.has_poses) return;
  for (const Species& species : world.model.species) update_species_poses(world, species);
}

}  // namespace volery
