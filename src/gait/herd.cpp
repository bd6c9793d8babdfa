#include "gait/herd.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace volery {
namespace {

/// A walker probes the ground ahead at least this many times while it covers that distance.
constexpr double kProbesPerLookahead = 4;

double lookahead_time_of(const Behavior& role, const SolidSet& solids) {
  return role.speed.max > 0 && role.avoid.weight > 0 && !solids.empty()
             ? role.avoid.distance / role.speed.max
             : 0;
}

template <class Arrays>
Vec3d vector_in(const Arrays& axes, std::uint32_t slot) {
  return {axes[0][slot], axes[1][slot], axes[2][slot]};
}

}  // namespace

Herd::Herd(const StepView& world, const SpeciesView& role, const SolidSet& solids, Flock& flock,
           GroundGrades grades)
    : solids_(solids),
      role_(role),
      swerves_(flock.array(kSwerve)),
      grades_(grades),
      dt_(world.dt),
      body_(Stature::of(role, solids, {})),
      lookahead_time_(lookahead_time_of(role, solids)),
      swerve_rate_(role.speed.max > 0 ? std::min(role.avoid.weight / role.speed.max * dt_ / 2, 0.5)
                                      : 0),
      probe_mask_(std::bit_floor(static_cast<std::uint32_t>(
                      std::clamp(lookahead_time_ / dt_ / kProbesPerLookahead, 1.0, 16.0))) -
                  1),
      beat_(static_cast<std::uint32_t>(world.step)),
      nearby_(solids) {
  const Bounds& bounds = solids.bounds;
  const auto farthest = static_cast<float>(
      std::min<double>(body_.radius / lift_of(solids, {}, {}) * solids.scale, kFarthest));
  for (int k = 0; k < 3; ++k) {
    const bool is_open = bounds.edges[k] == Edge::kOpen;
    open_box_.low[k] = is_open ? -farthest : bounds.low[k];
    open_box_.high[k] = is_open ? farthest : bounds.high[k];
  }
}

/// The unused lanes repeat the last boid.
void Herd::load(std::span<const std::uint32_t> slots) {
  const bool is_one_run =
      slots.back() - slots.front() == kBatchSize - 1 && slots.size() == kBatchSize;
  const auto copy = [&](const float* column, Lanes& lanes) {
    if (is_one_run) return void(std::copy_n(column + slots.front(), kBatchSize, lanes.begin()));
    for (std::size_t i = 0; i < kBatchSize; ++i)
      lanes[i] = column[slots[std::min(i, slots.size() - 1)]];
  };
  for (int k = 0; k < 3; ++k) {
    copy(role_.positions[k], position_[k]);
    copy(role_.next_velocities[k], desired_[k]);
  }
  // A boid keeps its speed when the slope changes, as in `Walker`.
  for (std::size_t i = 0; i < kBatchSize; ++i) {
    const float level2 = desired_[0][i] * desired_[0][i] + desired_[2][i] * desired_[2][i];
    level_speed_[i] = std::sqrt(level2);
    const float speed = std::sqrt(level2 + desired_[1][i] * desired_[1][i]),
                most = 3 * level_speed_[i];
    speed_[i] = speed < most ? speed : most;
  }
}

/// Takes the solids that the boids could reach in this time.
void Herd::find_nearby_solids(double seconds) {
  Box3f positions;
  float speed = 0;
  for (std::size_t i = 0; i < kBatchSize; ++i) {
    positions.add(Vec3f{position_[0][i], position_[1][i], position_[2][i]});
    speed = std::max(speed, speed_[i]);
  }
  const Box3d box{Vec3d(positions.low), Vec3d(positions.high)};
  const double lift = std::max(lift_of(solids_, role_, box.low), lift_of(solids_, role_, box.high));
  Box3d reach = box.grown(3 * (lift + body_.step) + 2 * speed * seconds);
  reach.low[1] = -kInfinity;
  reach.high[1] = kInfinity;
  nearby_.entries = solids_.entries;
  only_terrain_ = nullptr;
  only_mesh_ = nullptr;
  only_plane_ = nullptr;
  const Bounds& bounds = solids_.bounds;
  for (const int k : {0, 2})
    if (bounds.wraps(k) && (reach.low[k] < bounds.low[k] || reach.high[k] >= bounds.high[k]))
      return;

  const SolidSet::Entry *first = nullptr, *last = nullptr;
  solids_.for_each_in(reach, [&](const SolidSet::Entry& entry, const Solid& /*solid*/) {
    if (!first) first = &entry;
    last = &entry;
  });
  const std::size_t count = first ? static_cast<std::size_t>(last - first) + 1 : 0;
  if (count <= SolidSet::kMaxLinearScan) nearby_.entries = {first, count};
  if (count != 1) return;
  only_plane_ = first->solid.plane();
  if (only_plane_ && only_plane_->has_wall()) only_plane_ = nullptr;
  only_terrain_ = first->solid.terrain();
  only_mesh_ = first->solid.mesh();
}

/// It gives what `Ground::column_at` does, as far as a caller looks.
HWY_INLINE Ground::Column Herd::nearby_column(const Stature& body, Vec3d point,
                                              double depth) const {
  Ground::Column column;
  const auto add = [&](const HeightSpan& span) { column.add(span, nearby_.entries[0], point[1]); };
  if (only_terrain_) {
    if (const std::optional<HeightSample> sample = only_terrain_->sample_at(point))
      add({-kInfinity, sample->height, sample->grade});
  } else if (only_mesh_) {
    only_mesh_->for_each_span(point, add);
  } else if (only_plane_) {
    only_plane_->for_each_span(point, add);
  }
  if (column.floor.height >= std::max<double>(solids_.bounds.low[1], point[1] - depth))
    return column;
  return Ground(nearby_, body).column_at(point, depth);
}

/// Whether a wall stands between two centers. A stair or a solid that the boid chases is none.
bool Herd::is_walled_off(const Ground& ground, Vec3d center, Vec3d ahead) const {
  const Barrier wall = ground.wall_between(center, ahead);
  if (!wall || role_.chases_obstacle(wall.entry->obstacle)) return false;
  const double rise = std::abs(ahead[1] - center[1]);
  const Vec3d higher = kSkyward * (ground.body().step + rise / 4);
  return rise <= ground.body().step || ground.wall_between(center + higher, ahead + higher);
}

/// Probes one point of the ground ahead, and the line to it.
bool Herd::is_clear_ahead(const Stature& body, Vec3d center, Vec3d heading, double distance) const {
  const double feet = center[1] - body.radius, max_rise = distance * body.max_grade + body.step;
  const Ground ground(nearby_, body);
  Vec3d ahead = center + heading * distance;
  // The highest floor in reach may be a bridge that the boid is about to pass under.
  for (const double highest : {feet + max_rise, center[1] + body.step}) {
    ahead[1] = highest;
    const Ground::Column column = nearby_column(body, ahead, highest - feet + max_rise);
    std::optional<double> floor;
    if (column.floor.height < feet - max_rise && column.ceiling > highest) {
      if (const std::optional<Foothold> over_gap = ground.straddle(ahead, feet - max_rise))
        floor = over_gap->at[1];
    } else if (ground.is_standable(column)) {
      floor = column.floor.height;
    } else if (const SolidSet::Entry* solid = column.ceiling < column.floor.height + body.headroom()
                                                  ? column.ceiling_entry
                                                  : column.floor.entry;
               solid && role_.chases_obstacle(solid->obstacle)) {
      return true;
    }
    if (floor && (only_terrain_ ||
                  !is_walled_off(ground, center, {ahead[0], *floor + body.radius, ahead[2]})))
      return true;
    if (column.floor.height <= center[1] + body.step ||
        (column.floor.entry && column.floor.entry->solid.terrain()))
      break;
  }
  return false;
}

/// Turns a heading that is blocked toward the boid's route, or else toward walkable ground. The
/// boid keeps to the side that it has picked until it may pick again.
void Herd::look_ahead(std::uint32_t lane, std::uint32_t slot) {
  const std::uint32_t beat = role_.ids[slot] + beat_;
  const Vec3d center = vector_in(position_, lane), route = vector_in(role_.next_positions, slot);
  const Stature body =
      lift_of(solids_, role_, center) == body_.radius ? body_ : Stature::of(role_, solids_, center);
  const double distance = body.radius + speed_[lane] * lookahead_time_;
  const double level_speed = level_speed_[lane], per_speed = level_speed > 0 ? 1 / level_speed : 0;
  const Vec3d heading{desired_[0][lane] * per_speed, 0, desired_[2][lane] * per_speed};
  double turn = swerves_[slot];
  if (level_speed == 0 ||
      ((beat & probe_mask_ / 4) == 0 && is_clear_ahead(body, center, heading, distance))) {
    swerves_[slot] = 0;
    return;
  }
  if (route != Vec3d{}) {
    turn = dot(route, left_of(heading));
    turn = dot(route, heading) > 0 ? std::clamp(2 * turn, -1.0, 1.0) : std::copysign(1.0, turn);
  } else if ((beat & probe_mask_) == 0) {
    turn = 0;
    try_detours(role_.ids[slot], route, heading, [&](Vec3d detour, CosSin angle) {
      if (!is_clear_ahead(body, center, detour, distance)) return false;
      turn = angle.cos > 0 ? angle.sin : std::copysign(1.0, angle.sin);
      return true;
    });
  }
  // Once it is roughly on its route, it needn't swerve any more.
  swerves_[slot] = route != Vec3d{} && std::abs(turn) < 0.25 ? 0 : static_cast<float>(turn);
  const Vec3d turned = unit(heading + left_of(heading) * (turn * swerve_rate_)) * level_speed;
  for (const int k : {0, 2}) desired_[k][lane] = static_cast<float>(turned[k]);
}

/// Finds the points from which the floor is sought: where each boid's step ends, at the height of
/// the highest floor that it could reach.
void Herd::aim() {
  const auto dt = static_cast<float>(dt_), per_speed = static_cast<float>(body_.max_grade * dt_),
             above_center = static_cast<float>(body_.step - body_.radius);
  for (std::size_t i = 0; i < kBatchSize; ++i) {
    next_position_[0][i] = position_[0][i] + desired_[0][i] * dt;
    next_position_[1][i] = position_[1][i] + above_center + level_speed_[i] * per_speed;
    next_position_[2][i] = position_[2][i] + desired_[2][i] * dt;
    floor_[i] = std::numeric_limits<float>::infinity();
  }
}

/// Does what `sample_floor` does, where one terrain is the only solid.
HWY_INLINE void Herd::sample_terrain(std::uint32_t lane) {
  const std::optional<HeightSample> sample =
      only_terrain_->sample_at(vector_in(next_position_, lane));
  if (!sample || sample->height < solids_.bounds.low[1]) return sample_floor(lane);
  if (sample->height > next_position_[1][lane]) return;
  floor_[lane] = static_cast<float>(sample->height);
  grade_x_[lane] = static_cast<float>(sample->grade[0]);
  grade_z_[lane] = static_cast<float>(sample->grade[2]);
}

/// Takes the floor where a boid's step ends, unless a wall or a ceiling is near.
void Herd::sample_floor(std::uint32_t lane) {
  const Vec3d from = vector_in(position_, lane), above = vector_in(next_position_, lane);
  const double distance = level_speed_[lane] * dt_;
  const Ground::Column column =
      nearby_column(body_, above, 2 * (body_.step + distance * body_.max_grade));
  if (column.ceiling < column.floor.height + body_.headroom()) return;
  const Vec3d chest{(from[0] + above[0]) / 2, from[1] + body_.step, (from[2] + above[2]) / 2};
  const double reach = std::max(body_.radius, 1.25 * body_.step) + 0.75 * distance;
  if (!only_plane_ && (!only_mesh_ || only_mesh_->may_have_wall_near(chest, reach)) &&
      Ground(nearby_, body_).may_have_walls_near(chest, reach))
    return;
  floor_[lane] = static_cast<float>(column.floor.height);
  grade_x_[lane] = static_cast<float>(column.floor.grade[0]);
  grade_z_[lane] = static_cast<float>(column.floor.grade[2]);
}

void Herd::sample_floors(std::uint32_t count) {
  if (only_terrain_) {
    for (std::uint32_t i = 0; i < count; ++i) sample_terrain(i);
  } else if (nearby_.empty()) {
    floor_.fill(solids_.bounds.low[1]);
    grade_x_ = grade_z_ = {};
  } else {
    if (only_mesh_) {
      std::array<Vec3d, kBatchSize> points;
      for (std::uint32_t i = 0; i < count; ++i) points[i] = vector_in(next_position_, i);
      only_mesh_->prefetch_spans({points.data(), count});
    }
    for (std::uint32_t i = 0; i < count; ++i) sample_floor(i);
  }
}

/// Completes the steps that are short, and whose floor goes on smoothly from the boid's feet.
void Herd::step_in_the_open() {
  const auto dt = static_cast<float>(dt_), radius = static_cast<float>(body_.radius),
             max_grade2 = static_cast<float>(body_.max_grade * body_.max_grade),
             max_grade = static_cast<float>(body_.max_grade),
             tolerance = static_cast<float>(body_.step / 4),
             skin = static_cast<float>(solids_.skin({}));
  const Box3f box = open_box_;
  const float negligible = role_.negligible;
  for (std::size_t i = 0; i < kBatchSize; ++i) {
    const float distance = level_speed_[i] * dt, climb = floor_[i] + radius - position_[1][i];
    const float climb_speed = grade_x_[i] * desired_[0][i] + grade_z_[i] * desired_[2][i];
    const float max_climb = distance * max_grade + radius * (kStairRate * dt);
    const float lower = climb < max_climb ? climb : max_climb;
    const float limited = lower > -max_climb ? lower : -max_climb;
    const float height = position_[1][i] + (std::abs(climb) + distance < skin ? 0 : limited);
    const auto is_within = [&](int k, float x) {
      return static_cast<int>(x >= box.low[k]) & static_cast<int>(x < box.high[k]);
    };
    is_done_[i] =
        static_cast<int>(distance <= radius) &
        static_cast<int>(grade_x_[i] * grade_x_[i] + grade_z_[i] * grade_z_[i] <= max_grade2) &
        static_cast<int>(std::abs(climb - climb_speed * dt) <= tolerance) &
        static_cast<int>(climb < radius / 2) & is_within(0, next_position_[0][i]) &
        is_within(1, height) & is_within(2, next_position_[2][i]);
    next_position_[1][i] = height;
    const float along = std::sqrt(level_speed_[i] * level_speed_[i] + climb_speed * climb_speed);
    const float scale = speed_[i] / (along + std::numeric_limits<float>::min());
    next_velocity_[0][i] = desired_[0][i] * scale;
    next_velocity_[1][i] = climb_speed * scale;
    next_velocity_[2][i] = desired_[2][i] * scale;
  }
  for (Lanes& axis : next_velocity_)
    for (float& x : axis) x = std::abs(x) < negligible ? 0 : x;
}

void Herd::step(std::span<const std::uint32_t> slots,
                FunctionRef<void(std::uint32_t, Vec3d)> walk) {
  const auto count = static_cast<std::uint32_t>(slots.size());
  load(slots);
  LaneBits looking = 0;
  for (std::uint32_t i = 0; lookahead_time_ > 0 && i < count; ++i)
    looking |= (LaneBits{((role_.ids[slots[i]] + beat_) & probe_mask_) == 0} |
                LaneBits{swerves_[slots[i]] != 0})
               << i;
  if (looking != 0) find_nearby_solids(std::max(lookahead_time_, dt_));
  for_each_lane(looking, [&](std::uint32_t i) { look_ahead(i, slots[i]); });
  aim();
  if (looking == 0 || !only_terrain_) find_nearby_solids(dt_);
  sample_floors(count);
  step_in_the_open();
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t slot = slots[i];
    if (is_done_[i] == 0) {
      walk(slot, vector_in(desired_, i));
      continue;
    }
    for (int k = 0; k < 3; ++k) {
      role_.next_positions[k][slot] = next_position_[k][i];
      role_.next_velocities[k][slot] = next_velocity_[k][i];
    }
    if (!grades_.x) continue;
    grades_.x[slot] = grade_x_[i];
    grades_.z[slot] = grade_z_[i];
  }
}

}  // namespace volery
