#include "world/query/read_kernel.hpp"

#include <hwy/cache_control.h>

#include <bit>
#include <cstring>

#include "world/pose/orientation.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "world/query/read_kernel.cpp"
#include <hwy/foreach_target.h>
// The header above must come first.
#include "world/pose/own_numbers-inl.hpp"
#include "world/pose/transpose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {
namespace {

constexpr std::uint32_t kEveryLane = (1U << kLanes) - 1;

/// Returns the lanes of the boids from `first` on that are to be read. The test takes only hot
/// columns, so a boid that is left out costs no visit to its pose.
VOLERY_INLINE Mask lanes_to_read(const ReadJob& job, const Flock& flock, std::uint32_t first,
                                 std::uint32_t end) {
  Mask inside = first_lanes(end - first);
  if (job.frustum.empty()) return inside;
  const Vectors<3> position = load_xyz(flock.axes(kPosition), first);
  const Vectors<3> velocity = load_xyz(flock.axes(kVelocity), first);
  const Floats reach = Sqrt(dot(velocity, velocity)) * broadcast(job.dt);
  for (const ClipPlane& plane : job.frustum) {
    const Floats height = dot(position, broadcast<3>(Vec3f{plane[0], plane[1], plane[2]}));
    inside = And(inside, height + reach >= broadcast(-plane[3]));
  }
  return inside;
}

VOLERY_INLINE Quads product(const Quads& a, const Quads& b) {
  return quads_of(xyz(b) * a[3] + xyz(a) * b[3] + cross(xyz(a), xyz(b)),
                  a[3] * b[3] - dot(xyz(a), xyz(b)));
}

/// One vector of consecutive boids, of which some are read.
struct ReadPacket {
  std::uint32_t first, lanes;
  std::array<std::uint32_t, kLanes> rows;
  std::array<const float*, kLanes> records;  ///< A lane that isn't read has a spare record.
};

class Reader {
 public:
  VOLERY_INLINE Reader(const ReadJob& job, const ReadPart& part)
      : job_(job),
        flock_(part.flock),
        species_(part.species),
        only_clip_(part.only_clip),
        next_row_(part.first_row),
        needs_poses_(job.needs_poses()),
        converts_(job.convention.z_up || job.convention.left_handed || is_laid_flat()),
        half_turn_(broadcast<3>(half_turns_of(job.bounds))),
        low_(broadcast<3>(Box3f().low)),
        high_(broadcast<3>(Box3f().high)) {}

  /// A packet is prepared well before it is written, so that its records and rows, which are
  /// scattered, have time to reach the cache.
  HWY_NOINLINE ReadResult run(Range slots) {
    constexpr std::uint32_t kQueued = 64 / kLanes;
    std::array<ReadPacket, kQueued> queue;
    std::uint32_t prepared = 0, written = 0;
    ReadResult result;
    for (std::uint32_t first = slots.begin; first < slots.end || written < prepared;) {
      if (first < slots.end) {
        const Mask lanes = lanes_to_read(job_, flock_, first, slots.end);
        if (any(lanes)) prepare(queue[prepared++ % kQueued], first, bits_of(lanes));
        result.count += static_cast<std::uint32_t>(count_lanes(lanes));
        first += kLanes;
        if (prepared - written < kQueued) continue;
      }
      write(queue[written++ % kQueued]);
    }
    for (int k = 0; k < 3 && job_.wants_box; ++k) {
      result.box.low[k] = reduce_min(low_[k]);
      result.box.high[k] = reduce_max(high_[k]);
    }
    return result;
  }

 private:
  VOLERY_INLINE bool is_laid_flat() const {
    return job_.convention.ground && job_.bounds.dimensions == 2;
  }

  VOLERY_INLINE void prepare(ReadPacket& packet, std::uint32_t first, std::uint32_t lanes) {
    packet.first = first;
    packet.lanes = lanes;
    if (needs_poses_) find_records(packet);
    if (!job_.rows) {
      if (lanes == kEveryLane) {
        for (std::uint32_t lane = 0; lane < kLanes; ++lane) packet.rows[lane] = next_row_ + lane;
        next_row_ += kLanes;
        return;
      }
      for (; lanes != 0; lanes &= lanes - 1) packet.rows[std::countr_zero(lanes)] = next_row_++;
      return;
    }
    // In id order there is no frustum, so the lanes are the first few.
    const auto count = static_cast<std::uint32_t>(std::popcount(lanes));
    job_.rows->find({flock_.ids() + first, count}, job_.by_species, packet.rows.data());
    prefetch(job_.matrices, packet, count, 2);
    prefetch(job_.positions, packet, count, 1);
    prefetch(job_.rotations, packet, count, 1);
    prefetch(job_.motion, packet, count, 1);
    prefetch(job_.animation, packet, count, 1);
    prefetch(job_.clips, packet, count, 1);
  }

  VOLERY_INLINE void find_records(ReadPacket& packet) const {
    const CellsBySlot<const float> records = flock_.cells(kRotation);
    const std::uint32_t* indices = records.records + packet.first;
    for (std::uint32_t lane = 0; lane < kLanes; ++lane)
      packet.records[lane] = records.first + std::size_t{indices[lane]} * kRecordOffsets.back();
    for (std::uint32_t idle = ~packet.lanes & kEveryLane; idle != 0; idle &= idle - 1)
      packet.records[std::countr_zero(idle)] = spare_.rotation.data();
    HWY_UNROLL(16)
    for (std::uint32_t lane = 0; lane < kLanes; ++lane) hwy::Prefetch(packet.records[lane]);
  }

  /// A matrix is asked for at both of its ends, since it often spans two cache lines.
  VOLERY_INLINE void prefetch(ReadTarget target, const ReadPacket& packet, std::uint32_t count,
                              int ends) const {
    if (!target) return;
    const std::size_t last = sizeof(float) * floats_in(job_.layout) - 1;
    for (std::uint32_t lane = 0; lane < count; ++lane) {
      const std::byte* entry = target.data + packet.rows[lane] * target.stride;
      hwy::Prefetch(entry);
      if (ends == 2) hwy::Prefetch(entry + last);
    }
  }

  VOLERY_INLINE void write(const ReadPacket& packet) {
    if (job_.ids) put_words(job_.ids, packet, flock_.ids(), 0);
    if (job_.species) put_words(job_.species, packet, nullptr, species_);
    if (job_.states) put_words(job_.states, packet, flock_.words(kState), 0);
    if (job_.velocities)
      put_vectors(job_.velocities, packet, in_host(load_xyz(flock_.axes(kVelocity), packet.first)));
    if (job_.animation) put_animation(packet);
    if (job_.clips) put_clips(packet);
    if (!job_.needs_positions() && !job_.rotations) return;

    Vectors<3> position = load_xyz(flock_.axes(kPosition), packet.first), travel = zeros<3>();
    if (job_.needs_travels()) go_back(packet, position, travel);
    if (job_.positions) put_vectors(job_.positions, packet, in_host(position));
    if (job_.wants_box) {
      add_to_box(packet, position);
      if (job_.motion) add_to_box(packet, position - travel);
    }
    if (!job_.needs_rotations()) return;

    const Quads now = load_quads(packet.records.data(), kRotation);
    const bool looks_back = job_.part < 1 || job_.motion;
    const Quads last = looks_back ? load_quads(packet.records.data(), kLastRotation) : now;
    const bool are_sprites = job_.layout == MatrixLayout::kRows2x4;
    if (are_sprites) put_sprites(packet, position, travel, now, last);
    const Quads rotation = in_host(now + (last - now) * broadcast(1 - job_.part));
    if (job_.rotations)
      put<4>(job_.rotations, packet,
             {QuadsByLane(job_.part < 1 ? rotation * inverse_root(dot4(rotation, rotation))
                                        : rotation)});
    if (are_sprites) return;
    if (job_.matrices) put_matrices(packet, in_host(position), rotation);
    if (job_.motion) {
      const Quads undone = quads_of(zeros<3>() - xyz(rotation), rotation[3]);
      put_motion(packet, in_host(travel), xyz(product(undone, in_host(last))));
    }
  }

  /// Finds the last step's travel, and takes `position` back to the moment that is read.
  VOLERY_INLINE void go_back(const ReadPacket& packet, Vectors<3>& position,
                             Vectors<3>& travel) const {
    travel = position - xyz(load_quads(packet.records.data(), kLastPosition));
    const Floats share = broadcast(1 - job_.part);
    const Mask crossed =
        And(lanes_of(packet.lanes),
            Or(Or(Abs(travel[0]) >= half_turn_[0], Abs(travel[1]) >= half_turn_[1]),
               Abs(travel[2]) >= half_turn_[2]));
    if (!any(crossed)) {
      position = position - travel * share;
      return;
    }
    // The few boids that crossed a wrapped edge go back the short way.
    LaneArrays<3> travels(travel), positions(position - travel * share);
    for (std::uint32_t lanes = bits_of(crossed); lanes != 0; lanes &= lanes - 1) {
      const auto lane = static_cast<std::uint32_t>(std::countr_zero(lanes));
      const Vec3f shortest(job_.bounds.nearest_image(Vec3d(travels.get(lane))));
      travels.set(lane, shortest);
      positions.set(lane, job_.bounds.wrapped(flock_.get(kPosition, packet.first + lane) -
                                              shortest * (1 - job_.part)));
    }
    travel = travels.vectors();
    position = positions.vectors();
  }

  /// Half the length of each wrapped axis. The others are endless.
  static Vec3f half_turns_of(const Bounds& bounds) {
    Vec3f halves = Vec3f::splat(std::numeric_limits<float>::infinity());
    for (int k = 0; k < 3; ++k)
      if (bounds.wraps(k)) halves[k] = bounds.size(k) / 2;
    return halves;
  }

  /// This is `volery::in_host` on lanes.
  VOLERY_INLINE Vectors<3> in_host(Vectors<3> v) const {
    if (!converts_) return v;
    if (is_laid_flat()) v = {v[0], v[2], zero() - v[1]};
    if (job_.convention.left_handed) v[2] = zero() - v[2];
    if (job_.convention.z_up) v = {v[0], zero() - v[2], v[1]};
    return v;
  }

  /// A rotation's axis converts as a vector does, except that a change of hands reverses it.
  VOLERY_INLINE Quads in_host(const Quads& rotation) const {
    if (!converts_) return rotation;
    const Vectors<3> axis = in_host(xyz(rotation));
    const Quaternion& rest = job_.rest_rotation;
    return product(
        quads_of(job_.convention.left_handed ? zeros<3>() - axis : axis, rotation[3]),
        {broadcast(rest[0]), broadcast(rest[1]), broadcast(rest[2]), broadcast(rest[3])});
  }

  VOLERY_INLINE void add_to_box(const ReadPacket& packet, const Vectors<3>& position) {
    const Mask used = lanes_of(packet.lanes);
    const Vectors<3> point = in_host(position);
    HWY_UNROLL(3)
    for (int k = 0; k < 3; ++k) {
      low_[k] = select(And(used, point[k] < low_[k]), point[k], low_[k]);
      high_[k] = select(And(used, point[k] > high_[k]), point[k], high_[k]);
    }
  }

  VOLERY_INLINE void put_matrices(const ReadPacket& packet, const Vectors<3>& at,
                                  const Quads& rotation) const {
    const Floats gain = broadcast(2 * job_.scale) / (dot4(rotation, rotation) + broadcast(1e-32F));
    const Bases bases = bases_of(rotation, gain, broadcast(job_.scale));
    const Vectors<3>&x = bases.left, &y = bases.up, &z = bases.facing;
    if (job_.layout == MatrixLayout::kRows3x4)
      return put<12>(
          job_.matrices, packet,
          {QuadsByLane({x[0], y[0], z[0], at[0]}), QuadsByLane({x[1], y[1], z[1], at[1]}),
           QuadsByLane({x[2], y[2], z[2], at[2]})});
    put<16>(job_.matrices, packet,
            {QuadsByLane(quads_of(x, zero())), QuadsByLane(quads_of(y, zero())),
             QuadsByLane(quads_of(z, zero())), QuadsByLane(quads_of(at, broadcast(1.F)))});
  }

  /// A sprite doesn't bank, so it turns in the plane from one facing to the other.
  VOLERY_INLINE void put_sprites(const ReadPacket& packet, const Vectors<3>& at,
                                 const Vectors<3>& travel, const Quads& now,
                                 const Quads& last) const {
    const Floats one = broadcast(1.F);
    const Vectors<3> to = frames_of(now, zero(), 2).facing,
                     from = frames_of(last, zero(), 2).facing;
    // This is the cosine and the sine of half the angle that turns it back.
    const Vectors<2> bisector{one + dot(to, from), to[0] * from[1] - to[1] * from[0]};
    const Vectors<2> half = select(bisector[0] > broadcast(1e-6F), unit(bisector), {zero(), one});
    if (job_.motion) put_motion(packet, travel, {zero(), zero(), half[1]});
    if (!job_.matrices) return;
    const Floats share = broadcast(1 - job_.part);
    const Floats c = one + (half[0] - one) * share, s = half[1] * share;
    const Floats gain = broadcast(job_.scale) / (c * c + s * s);
    const Floats cosine = (c * c - s * s) * gain, sine = (c + c) * s * gain;
    const Floats x = to[0] * cosine - to[1] * sine, y = to[0] * sine + to[1] * cosine;
    put<8>(job_.matrices, packet,
           {QuadsByLane({x, Neg(y), zero(), at[0]}), QuadsByLane({y, x, zero(), at[1]})});
  }

  VOLERY_INLINE void put_motion(const ReadPacket& packet, const Vectors<3>& travel,
                                const Vectors<3>& turn) const {
    const Quads animation =
        flock_.keeps(kAnimation) ? load_quads(packet.records.data(), kAnimation) : zeros<4>();
    put<8>(
        job_.motion, packet,
        {QuadsByLane(quads_of(travel, animation[2])), QuadsByLane(quads_of(turn, animation[3]))});
  }

  /// Wraps a track's progress, and adds the index in the lowest byte of `cue`.
  static VOLERY_INLINE Floats with_clip(Floats progress, Words cue) {
    return Min(progress - Floor(progress), broadcast(kClipEnd)) +
           as_floats(And(cue, broadcast_word(0xff)));
  }

  VOLERY_INLINE void put_clips(const ReadPacket& packet) const {
    Quads mix = zeros<4>(), change = zeros<4>();
    Words cue = broadcast_word(0);
    if (flock_.keeps(kClipCue)) {
      cue = load(flock_.words(kClipCue), packet.first);
      mix = quads_of(load_xyz(flock_.axes(kClipMix), packet.first),
                     load(flock_.array(kLift), packet.first));
      change = quads_of(load_xyz(flock_.axes(kClipChange), packet.first),
                        load(flock_.array(kLiftChange), packet.first));
    } else if (only_clip_) {
      const Quads animation = load_quads(packet.records.data(), kAnimation);
      const OwnNumbers own = own_numbers(job_.look_key, load(flock_.ids(), packet.first));
      cue = broadcast_word(only_clip_->index);
      mix[0] = animation[0] + own.phase_offset + broadcast(only_clip_->phase_offset);
      change[0] = animation[2];
    }
    mix = mix - change * broadcast(1 - job_.part);
    mix[0] = with_clip(mix[0], cue);
    mix[1] = with_clip(mix[1], ShiftRight<8>(cue));
    put<8>(job_.clips, packet, {QuadsByLane(mix), QuadsByLane(change)});
  }

  VOLERY_INLINE void put_animation(const ReadPacket& packet) const {
    const Quads animation = load_quads(packet.records.data(), kAnimation);
    const OwnNumbers own = own_numbers(job_.look_key, load(flock_.ids(), packet.first));
    const Floats share = broadcast(1 - job_.part);
    const Floats cycles = animation[0] + own.phase_offset - animation[2] * share;
    const Floats phase = cycles - Floor(cycles);
    const std::uint32_t* states = flock_.words(kState);
    put<4>(job_.animation, packet,
           {QuadsByLane({masked(phase < broadcast(1.F), phase), animation[1] - animation[3] * share,
                         states ? as_floats(load(states, packet.first)) : zero(), own.number})});
  }

  /// Writes a column of words, or `otherwise` for each boid if there is none.
  static VOLERY_INLINE void put_words(ReadTarget target, const ReadPacket& packet,
                                      const std::uint32_t* column, std::uint32_t otherwise) {
    for (std::uint32_t lanes = packet.lanes; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const std::uint32_t word = column ? column[packet.first + lane] : otherwise;
      std::memcpy(target.data + packet.rows[lane] * target.stride, &word, sizeof word);
    }
  }

  static VOLERY_INLINE void put_vectors(ReadTarget target, const ReadPacket& packet,
                                        const Vectors<3>& vectors) {
    put<3>(target, packet, {QuadsByLane(quads_of(vectors, zero()))});
  }

  /// An entry of that many floats, in groups of four.
  template <std::size_t kWidth>
  using Entries = std::array<QuadsByLane, (kWidth + 3) / 4>;

  template <std::size_t kWidth>
  static VOLERY_INLINE void put(ReadTarget target, const ReadPacket& packet,
                                const Entries<kWidth>& entries) {
    if (packet.lanes == kEveryLane) {
      HWY_UNROLL(16)
      for (std::uint32_t lane = 0; lane < kLanes; ++lane)
        put_lane<kWidth>(target, packet, entries, lane);
      return;
    }
    for (std::uint32_t lanes = packet.lanes; lanes != 0; lanes &= lanes - 1)
      put_lane<kWidth>(target, packet, entries,
                       static_cast<std::uint32_t>(std::countr_zero(lanes)));
  }

  template <std::size_t kWidth>
  static VOLERY_INLINE void put_lane(ReadTarget target, const ReadPacket& packet,
                                     const Entries<kWidth>& entries, std::uint32_t lane) {
    constexpr std::size_t kBytes = sizeof(float) * std::min<std::size_t>(kWidth, 4);
    std::byte* to = target.data + packet.rows[lane] * target.stride;
    HWY_UNROLL(4)
    for (std::size_t k = 0; k < (kWidth + 3) / 4; ++k)
      std::memcpy(to + k * kBytes, entries[k][lane], kBytes);
  }

  const ReadJob& job_;
  const Flock& flock_;
  const std::uint32_t species_;
  const PlayedClip* const only_clip_;
  std::uint32_t next_row_;
  const bool needs_poses_, converts_;
  const Vectors<3> half_turn_;
  Vectors<3> low_, high_;
  const PoseRecord spare_{};
};

}  // namespace

std::uint32_t count_in_frustum(const ReadJob& job, const Flock& flock, Range slots) {
  std::size_t count = 0;
  for (std::uint32_t first = slots.begin; first < slots.end; first += kLanes)
    count += count_lanes(lanes_to_read(job, flock, first, slots.end));
  return static_cast<std::uint32_t>(count);
}

ReadResult fill_buffers(const ReadJob& job, const ReadPart& part) {
  return Reader(job, part).run(part.slots);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace volery {

inline ReadKernels read_kernels_of(CompiledFor<HWY_TARGET> /*target*/) {
  return {HWY_NAMESPACE::count_in_frustum, HWY_NAMESPACE::fill_buffers};
}

#if HWY_ONCE
ReadKernels read_kernels_for(SimdTarget target) {
  return for_target<HWY_TARGETS>(target, [](auto compiled) { return read_kernels_of(compiled); });
}
#endif

}  // namespace volery
