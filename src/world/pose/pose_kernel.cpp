#include "world/pose/pose_kernel.hpp"

#include <hwy/cache_control.h>

#include <bit>
#include <cstring>

#include "world/pose/orientation.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "world/pose/pose_kernel.cpp"
#include <hwy/foreach_target.h>
// The header above must come first.
#include "world/pose/posture-inl.hpp"
#include "world/pose/transpose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {
namespace {

/// One vector of consecutive boids on its way through the update.
struct PosePacket {
  std::uint32_t first, count;
  std::array<float*, kLanes> records;  ///< The lanes past `count` have a spare record.
  Quads rotation;
  Floats bank;
  Frames frames;
};

/// Each lane's constants, by its boid's state.
struct RoleLanes {
  PoseRates<Floats> rates;
  Floats top_speed, flight_speed, stride;
};

template <bool kHasRoles>
class PoseUpdate {
 public:
  VOLERY_INLINE explicit PoseUpdate(const PoseJob& job)
      : job_(job),
        records_(job.flock.cells(kRotation)),
        velocities_(job.flock.axes(kVelocity)),
        old_velocities_(job.flock.back_axes(kVelocity)),
        old_positions_(job.flock.back_axes(kPosition)),
        states_(job.flock.words(kState)),
        footings_(job.flock.words(kFooting)),
        dimensions_(job.flock.dimensions()),
        animates_(job.flock.keeps(kAnimation)) {}

  /// A packet's work is one long chain of roots and divisions. Taking a few packets through each
  /// stage in turn lets the processor overlap their chains.
  HWY_NOINLINE void run(Range slots) {
    constexpr std::uint32_t kPackets = 8, kBatch = kPackets * kLanes;
    PosePacket packets[kPackets];  // NOLINT(modernize-avoid-c-arrays): as in `Vectors`
    for (std::uint32_t first = slots.begin; first < slots.end; first += kBatch) {
      const std::uint32_t used = std::min((slots.end - first + kLanes - 1) / kLanes, kPackets);
      for (std::uint32_t i = 0; i < used; ++i) fetch(packets[i], first + i * kLanes, slots.end);
      for (std::uint32_t i = 0; i < used; ++i) turn(packets[i], slots.end);
      for (std::uint32_t i = 0; i < used; ++i) bank_and_animate(packets[i]);
      for (std::uint32_t i = 0; i < used; ++i)
        packets[i].rotation = rotation_of(packets[i].frames, packets[i].rotation);
      for (std::uint32_t i = 0; i < used; ++i) write_back(packets[i]);
    }
  }

 private:
  /// Sorts leave the records scattered, so each is asked for this many boids before its turn.
  static constexpr std::uint32_t kAhead = 128;

  VOLERY_INLINE void fetch(PosePacket& packet, std::uint32_t first, std::uint32_t end) {
    packet.first = first;
    packet.count = std::min(end - first, kLanes);
    const std::uint32_t* indices = records_.records + first;
    for (std::uint32_t lane = 0; lane < kLanes; ++lane)
      packet.records[lane] = records_.first + std::size_t{indices[lane]} * kRecordOffsets.back();
    for (std::uint32_t lane = packet.count; lane < kLanes; ++lane)
      packet.records[lane] = spare_.rotation.data();
    packet.rotation = load_quads(packet.records.data(), kRotation);
    packet.bank = load_quads(packet.records.data(), kLastPosition)[3];
    packet.frames = frames_of(packet.rotation, packet.bank, dimensions_);
  }

  VOLERY_INLINE void turn(PosePacket& packet, std::uint32_t end) const {
    if (end - packet.first >= kAhead + kLanes) {
      const std::uint32_t* indices = records_.records + packet.first + kAhead;
      HWY_UNROLL(16)
      for (std::uint32_t lane = 0; lane < kLanes; ++lane)
        hwy::Prefetch(records_.first + std::size_t{indices[lane]} * kRecordOffsets.back());
    }
    const Vectors<3> velocity = load_xyz(velocities_, packet.first);
    const Floats leveling = broadcast(job_.roles[0].rates.leveling);
    if (!kHasRoles || !job_.lands) {
      packet.frames = face_velocity(packet.frames, velocity, leveling, dimensions_);
      return;
    }
    const Postures postures = postures_of(packet, roles_of(packet), velocity);
    const Mask used = first_lanes(packet.count);
    Vectors<3> grade = zeros<3>();
    if (dimensions_ == 3)
      grade = masked(And(used, postures.are(kGrounded)),
                     Vectors<3>{load(job_.grades[0], packet.first), zero(),
                                load(job_.grades[2], packet.first)});
    const Vectors<3> seated = seated_facings(packet, And(used, postures.are(kPerched)));
    packet.frames = postures.face(packet.frames, grade, seated, leveling, dimensions_);
  }

  VOLERY_INLINE void bank_and_animate(PosePacket& packet) const {
    const RoleLanes role = roles_of(packet);
    const Vectors<3> velocity = load_xyz(velocities_, packet.first);
    Vectors<3> change = velocity - load_xyz(old_velocities_, packet.first);
    const bool lands = kHasRoles && job_.lands;
    if (animates_) {
      const Quads before = load_quads(packet.records.data(), kAnimation);
      Strokes strokes = wingbeats(before, velocity, change, packet.frames.facing, role.rates);
      if (lands) strokes = postures_of(packet, role, velocity).strokes(strokes, role.rates.beat);
      const QuadsByLane animation(next_animation(before, strokes, role.rates));
      HWY_UNROLL(16)
      for (std::uint32_t lane = 0; lane < kLanes; ++lane)
        put(packet.records[lane], kAnimation, animation[lane]);
    }
    if (lands) change = masked(Not(postures_of(packet, role, velocity).are_down()), change);
    packet.bank = next_bank(packet.bank, change, packet.frames, role.rates);
    packet.frames = banked(packet.frames, packet.bank);
  }

  VOLERY_INLINE void write_back(const PosePacket& packet) const {
    const QuadsByLane rotation(packet.rotation);
    const QuadsByLane position_and_bank(
        quads_of(load_xyz(old_positions_, packet.first), packet.bank));
    HWY_UNROLL(16)
    for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
      float* record = packet.records[lane];
      put(record, kLastRotation, record + kRecordOffsets[kRotation]);
      put(record, kRotation, rotation[lane]);
      put(record, kLastPosition, position_and_bank[lane]);
    }
  }

  static VOLERY_INLINE void put(float* record, Column column, const float* quad) {
    std::memcpy(record + kRecordOffsets[column], quad, 4 * sizeof(float));
  }

  VOLERY_INLINE RoleLanes roles_of(const PosePacket& packet) const {
    const RolePose& usual = job_.roles[kHasRoles && states_ ? states_[packet.first] : 0];
    RoleLanes lanes{broadcast_rates(usual.rates), broadcast(usual.top_speed),
                    broadcast(usual.flight_speed), broadcast(usual.stride)};
    if (!kHasRoles || !states_) return lanes;
    const Words states = load(states_, packet.first);
    Mask left = AndNot(equal(states, broadcast(states_, packet.first)), first_lanes(packet.count));
    while (any(left)) {
      const std::uint32_t state = states_[packet.first + std::countr_zero(bits_of(left))];
      const RolePose& role = job_.roles[state];
      const Mask in = equal(states, broadcast_word(state));
      // The rates of leveling and banking follow from `dt` alone.
      blend(in, lanes.rates.hard_turn, role.rates.hard_turn);
      blend(in, lanes.rates.steepest, role.rates.steepest);
      blend(in, lanes.rates.beat, role.rates.beat);
      blend(in, lanes.rates.beat_per_effort, role.rates.beat_per_effort);
      blend(in, lanes.rates.beat_at_rest, role.rates.beat_at_rest);
      blend(in, lanes.rates.per_climb, role.rates.per_climb);
      blend(in, lanes.rates.per_gain, role.rates.per_gain);
      blend(in, lanes.top_speed, role.top_speed);
      blend(in, lanes.flight_speed, role.flight_speed);
      blend(in, lanes.stride, role.stride);
      left = AndNot(in, left);
    }
    return lanes;
  }

  static VOLERY_INLINE void blend(Mask mask, Floats& lanes, float value) {
    lanes = select(mask, broadcast(value), lanes);
  }

  VOLERY_INLINE Postures postures_of(const PosePacket& packet, const RoleLanes& role,
                                     const Vectors<3>& velocity) const {
    return {load(footings_, packet.first),
            velocity,
            Sqrt(dot(velocity, velocity)),
            role.top_speed,
            role.flight_speed,
            role.stride,
            broadcast(job_.dt)};
  }

  /// The lanes that are left out get 0.
  VOLERY_INLINE Vectors<3> seated_facings(const PosePacket& packet, Mask lanes) const {
    if (!any(lanes)) return zeros<3>();
    LaneArrays<3> facings(zeros<3>());
    for (std::uint32_t bits = bits_of(lanes); bits != 0; bits &= bits - 1) {
      const auto lane = static_cast<std::uint32_t>(std::countr_zero(bits));
      facings.set(lane, job_.seated_facing(packet.first + lane));
    }
    return facings.vectors();
  }

  const PoseJob& job_;
  const CellsBySlot<float> records_;
  const Axes velocities_, old_velocities_, old_positions_;
  const std::uint32_t *states_, *footings_;
  const int dimensions_;
  const bool animates_;
  PoseRecord spare_{};
};

}  // namespace

void update_poses(const PoseJob& job, Range slots) {
  if (job.lands || job.roles.size() > 1) return PoseUpdate<true>(job).run(slots);
  PoseUpdate<false>(job).run(slots);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace volery {

inline auto pose_kernel_of(CompiledFor<HWY_TARGET> /*target*/) {
  return HWY_NAMESPACE::update_poses;
}

#if HWY_ONCE
void update_pose_range(SimdTarget target, const PoseJob& job, Range slots) {
  for_target<HWY_TARGETS>(target, [](auto compiled) { return pose_kernel_of(compiled); })(job,
                                                                                          slots);
}
#endif

}  // namespace volery
