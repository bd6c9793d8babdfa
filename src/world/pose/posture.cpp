#include "world/pose/posture.hpp"

#include <algorithm>
#include <array>

#include "gait/support.hpp"
#include "rules/life_view.hpp"
#include "rules/pose_rates.hpp"

namespace volery {
namespace {

constexpr Vec3f kUpright{0, 1, 0};
constexpr float kOnFoot = 0.2F;  // the effort at a walker's top speed

/// Turns a facing by at most about `radians`. It goes round by the side, and never head over heels.
Vec3f turned_toward(Vec3f facing, Vec3f up, Vec3f wanted, float radians) {
  if (length(wanted - facing) <= radians) return wanted;
  const Vec3f left = cross(up, facing);
  const Vec3f side = dot(facing, wanted) > 0 ? unit(square_to(facing, wanted))
                     : dot(left, wanted) < 0 ? -left
                                             : left;
  return unit(facing + side * radians);
}

Vec3f grade_under(const SolidSet& solids, Vec3f position) {
  return Vec3f(support_under(solids, Vec3d(position)).grade);
}

/// One boid, just after its step.
class Posture {
 public:
  Posture(Flock& flock, std::uint32_t slot, const Role& role, const PoseRates<float>& rates,
          double dt)
      : flock_(flock),
        slot_(slot),
        role_(role),
        rates_(rates),
        dt_(static_cast<float>(dt)),
        footing_(static_cast<Footing>(flock.word(kFooting, slot))),
        velocity_(flock.get(kVelocity, slot)),
        change_(velocity_ - from_back(kVelocity)),
        speed_(length(velocity_)),
        before_(flock.get(kFacing, slot)),
        facing_(before_),
        up_(flock.get(kUp, slot)) {}

  void face_velocity() {
    facing_ = facing_along(velocity_, before_);
    if (flock_.dimensions() == 3)
      up_ = level_out(carry(up_, before_, facing_), facing_, rates_.leveling);
  }

  /// For a boid that may rest, and so can't just face its velocity. `grade` is that of its ground,
  /// and `wire` the line that it sits across.
  void face_gradually(Vec3f grade, Vec3f wire) {
    constexpr float kFastestTurn = 8;  // radians a second
    const bool flat = flock_.dimensions() == 2;
    const auto level = [&](Vec3f v) { return flat ? v : Vec3f{v[0], 0, v[2]}; };
    Vec3f ahead = unit(level(has_direction(level(velocity_)) ? velocity_ : before_));
    if (wire != Vec3f{})
      ahead = unit(square_to(unit(level(wire)), ahead + cross(up_, ahead) * 1e-3F));
    if (ahead == Vec3f{}) ahead = before_;

    // A slow flier keeps its body level, however steeply it rises or sinks.
    const float flying =
        std::min(2 * speed_ / std::max(static_cast<float>(role_.speed.flight), 1e-12F), 1.F);
    const Vec3f wanted = flat ? ahead
                         : is_down() || speed_ == 0
                             ? ahead + kUpright * dot(grade, ahead)
                             : ahead * std::max(length(level(velocity_)), 0.2F * speed_) +
                                   kUpright * (velocity_[1] * flying * flying);
    const float keenness = footing_ == kPerched    ? 0.3F
                           : footing_ == kGrounded ? std::min(0.15F + pace(), 0.7F)
                                                   : 1;
    facing_ = turned_toward(before_, up_, unit(wanted), kFastestTurn * keenness * dt_);
    if (flat) return;
    up_ = carry(up_, before_, facing_);
    up_ = footing_ == kAirborne
              ? level_out(up_, facing_, rates_.leveling)
              : turned_toward(up_, facing_, unit(square_to(facing_, kUpright - grade)), 3 * dt_);
    up_ = direction_of(square_to(facing_, up_));
  }

  void store() const {
    const float bank =
        next_bank(flock_.get(kBank, slot_)[0], is_down() ? Vec3f{} : change_, up_, facing_, rates_);
    flock_.set(kBank, slot_, {bank, 0, 0});
    flock_.set(kFacing, slot_, facing_);
    flock_.set(kUp, slot_, up_);
    flock_.set(kLastFacing, slot_, before_);
    flock_.set(kLastPosition, slot_, from_back(kPosition));
    if (flock_.keeps(kAnimation))
      flock_.set(kAnimation, slot_, animation_after(flock_.get(kAnimation, slot_)));
  }

 private:
  bool is_down() const { return footing_ >= kGrounded; }
  float pace() const {
    return std::min(speed_ / std::max(static_cast<float>(role_.speed.max), 1e-12F), 1.F);
  }

  Vec3f from_back(Column column) const {
    const Axes axes = flock_.back_axes(column);
    return {axes[0][slot_], axes[1][slot_], axes[2] ? axes[2][slot_] : 0};
  }

  Vec3f animation_after(Vec3f animation) const {
    if (is_down())
      return next_animation(animation, kOnFoot * pace(),
                            speed_ * dt_ / static_cast<float>(role_.look.stride), rates_);
    const bool flutters =
        footing_ == kRising || (footing_ != kAirborne && speed_ < 0.45 * role_.speed.flight);
    if (!flutters) return next_beat(animation, velocity_, change_, facing_, rates_);
    return next_animation(animation, 1.F, rates_.beat * (2 - kLevelFlight), rates_);
  }

  Flock& flock_;
  std::uint32_t slot_;
  const Role& role_;
  const PoseRates<float>& rates_;
  float dt_;
  Footing footing_;
  Vec3f velocity_, change_;
  float speed_;
  Vec3f before_, facing_, up_;
};

}  // namespace

void update_postures(Flock& flock, Range slots, const Model& model, const Species& species,
                     const SolidSet& solids, const Perches& perches) {
  std::array<PoseRates<float>, kMaxStates> rates{};
  for (std::uint32_t state = 0; state < species.roles().size(); ++state) {
    Behavior flier = species.role(state);
    if (flier.gait == Gait::kWalk) flier.speed.max = flier.speed.flight;
    rates[state] = pose_rates_of(flier, model.dt, flock.dimensions());
  }
  const bool lands = species.lands();
  for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot) {
    const std::uint32_t state = flock.word(kState, slot), footing = flock.word(kFooting, slot);
    const Role& role = species.role(state);
    Posture posture(flock, slot, role, rates[state], model.dt);
    if (lands) {
      const bool leans = footing == kGrounded && flock.dimensions() == 3;
      posture.face_gradually(
          leans ? grade_under(solids.stopping(role.index), flock.get(kPosition, slot)) : Vec3f{},
          footing == kPerched ? model.perches[perches.perch_of(flock.words(kSpot)[slot] - 1)].along
                              : Vec3f{});
    } else {
      posture.face_velocity();
    }
    posture.store();
  }
}

void lean_at_once(Flock& flock, std::uint32_t slot, const SolidSet& solids) {
  const Vec3f grade = grade_under(solids, flock.get(kPosition, slot));
  const Vec3f before = flock.get(kFacing, slot);
  const Vec3f ahead =
      std::abs(before[1]) < 0.999F ? Vec3f{before[0], 0, before[2]} : Vec3f{1, 0, 0};
  const Vec3f facing = unit(ahead + kUpright * dot(grade, ahead));
  for (const Column column : {kFacing, kLastFacing}) flock.set(column, slot, facing);
  flock.set(kUp, slot, unit(square_to(facing, kUpright - grade)));
}

}  // namespace volery
