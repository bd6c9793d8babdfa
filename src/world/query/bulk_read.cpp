// Bulk reads. Boids are taken in the order of their slots and written to their rows, since one
// scattered write costs less than a scattered read from each column.
#include <hwy/cache_control.h>

#include <cmath>
#include <cstring>

#include "base/text.hpp"
#include "world/pose/convention.hpp"
#include "world/pose/orientation.hpp"
#include "world/pose/poses.hpp"
#include "world/query/queries.hpp"

namespace volery {
namespace {

std::size_t floats_in(MatrixLayout layout) {
  return layout == MatrixLayout::kRows2x4 ? 8 : layout == MatrixLayout::kRows3x4 ? 12 : 16;
}

/// A buffer whose entries have `width` numbers each. They need not be aligned.
class Target {
 public:
  template <class T>
  Target(Strided<T> buffer, std::size_t width, std::string_view name)
      : data_(reinterpret_cast<std::byte*>(buffer.data)),
        size_(width * sizeof(T)),
        stride_(buffer.stride == 0 ? size_ : buffer.stride) {
    if (data_ && stride_ < size_)
      fail("the stride of {} is {} bytes, but an entry takes {}", name, stride_, size_);
  }

  explicit operator bool() const { return data_ != nullptr; }

  // GCC drops a call that only prefetches, unless it is inlined first.
  HWY_INLINE void prefetch(std::size_t row) const {
    if (!data_) return;
    hwy::Prefetch(data_ + row * stride_);
    hwy::Prefetch(data_ + row * stride_ + size_ - 1);
  }

  /// Each number is stored by itself: an entry gathered in memory first would stall its copy.
  template <class... Numbers>
  void put(std::size_t row, Numbers... numbers) const {
    std::byte* at = data_ + row * stride_;
    ((std::memcpy(at, &numbers, sizeof numbers), at += sizeof numbers), ...);
  }
  void put(std::size_t row, Vec3f v) const { put(row, v[0], v[1], v[2]); }
  void put(std::size_t row, Quaternion q) const { put(row, q[0], q[1], q[2], q[3]); }

 private:
  std::byte* data_;
  std::size_t size_, stride_;
};

class Filler {
 public:
  Filler(const Buffers& buffers, const LifeBuffers& life, const Model& model, float part)
      : buffers_(buffers),
        bounds_(model.bounds),
        part_(part),
        look_key_(random_key(model.seed, Purpose::kLook)),
        ids_(buffers.ids, 1, "ids"),
        species_(buffers.species, 1, "species"),
        positions_(buffers.positions, 3, "positions"),
        velocities_(buffers.velocities, 3, "velocities"),
        rotations_(buffers.rotations, 4, "rotations"),
        matrices_(buffers.matrices, floats_in(buffers.layout), "matrices"),
        states_(life.states, 1, "states"),
        animation_(life.animation, 4, "animation") {
    if (matrices_ && !std::isfinite(buffers.scale))
      fail("the scale must be a finite number, not {}", buffers.scale);
  }

  bool needs_orientations() const { return rotations_ || matrices_ || (positions_ && part_ < 1); }

  void fill(const Flock& flock, std::uint32_t species, Range slots, const Rows& rows) const {
    for (std::uint32_t first = slots.begin; first < slots.end; first += kOrientedAtOnce) {
      const Range batch{first, std::min(first + kOrientedAtOnce, slots.end)};
      BatchRows row;
      for (std::uint32_t i = 0; i < batch.size(); ++i) {
        const Id id = flock.ids()[first + i];
        row[i] = buffers_.only_species ? rows.of_species(id) : rows.of_all(id);
        if (ids_) ids_.put(row[i], id);
        if (species_) species_.put(row[i], species);
        if (states_) states_.put(row[i], flock.word(kState, first + i));
      }
      if (velocities_) put_vectors(velocities_, flock, kVelocity, batch, row);
      if (needs_orientations()) {
        for (std::uint32_t i = 0; i < std::min(kAhead, batch.size()); ++i) prefetch(row[i]);
        put_poses(PoseBatch(flock, batch, part_, bounds_), batch.size(), row);
      } else if (positions_) {
        put_vectors(positions_, flock, kPosition, batch, row);
      }
      if (animation_) put_animation(flock, batch, row);
    }
  }

 private:
  using BatchRows = std::array<std::uint32_t, kOrientedAtOnce>;

  /// Rows are asked for this many boids before their turn, as the cache is unlikely to have them.
  static constexpr std::uint32_t kAhead = 16;

  HWY_INLINE void prefetch(std::size_t row) const {
    positions_.prefetch(row);
    rotations_.prefetch(row);
    matrices_.prefetch(row);
  }

  void put_vectors(Target target, const Flock& flock, Column column, Range batch,
                   const BatchRows& row) const {
    const Convention host = buffers_.convention;
    const int dimensions = bounds_.dimensions;
    const float* x = flock.array(column, 0) + batch.begin;
    const float* y = flock.array(column, 1) + batch.begin;
    const float* z = dimensions == 3 ? flock.array(column, 2) + batch.begin : nullptr;
    for (std::uint32_t i = 0; i < batch.size(); ++i)
      target.put(row[i], in_host(host, dimensions, {x[i], y[i], z ? z[i] : 0}));
  }

  /// Each boid's own number also sets its phase apart from the others'.
  void put_animation(const Flock& flock, Range batch, const BatchRows& row) const {
    const BatchVectors animations(flock, kAnimation, batch);
    const Target animation = animation_;
    const Id* ids = flock.ids() + batch.begin;
    const std::uint32_t* states = flock.words(kState);
    for (std::uint32_t i = 0; i < batch.size(); ++i) {
      const std::uint32_t drawn = random_word(look_key_, ids[i]);
      const auto [phase, effort, cycles] = animations[i].at;
      const float now = 1 + phase + static_cast<float>(drawn & 0xff) / 256 - cycles * (1 - part_);
      animation.put(row[i], fraction_of(now), effort,
                    static_cast<float>(states ? states[batch.begin + i] : 0),
                    static_cast<float>(drawn >> 8) * 0x1p-24F);
    }
  }

  /// Matrices alone, in the scene's own axes.
  static void put_rows(Target matrices, const PoseBatch& poses, std::uint32_t count,
                       const BatchRows& row, float scale) {
    for (std::uint32_t i = 0; i < count; ++i) {
      if (i + kAhead < count) matrices.prefetch(row[i + kAhead]);
      const Pose pose = poses[i];
      const Vec3f x = cross(pose.up, pose.facing) * scale, y = pose.up * scale,
                  z = pose.facing * scale, at = pose.position;
      matrices.put(row[i], x[0], y[0], z[0], at[0], x[1], y[1], z[1], at[1], x[2], y[2], z[2],
                   at[2]);
    }
  }

  void put_poses(const PoseBatch& poses, std::uint32_t count, const BatchRows& row) const {
    const Convention host = buffers_.convention;
    const int dimensions = bounds_.dimensions;
    const float scale = buffers_.scale;
    if (buffers_.layout == MatrixLayout::kRows3x4 && !host.z_up && !host.left_handed &&
        !host.ground && !positions_ && !rotations_)
      return put_rows(matrices_, poses, count, row, scale);
    for (std::uint32_t i = 0; i < count; ++i) {
      if (i + kAhead < count) prefetch(row[i + kAhead]);
      const Pose pose = poses[i];
      const Vec3f at = in_host(host, dimensions, pose.position);
      const Basis basis = basis_in_host(host, dimensions, pose);
      if (positions_) positions_.put(row[i], at);
      if (rotations_) rotations_.put(row[i], rotation_of(basis));
      if (!matrices_) continue;
      const Vec3f x = basis[0] * scale, y = basis[1] * scale, z = basis[2] * scale;
      if (buffers_.layout == MatrixLayout::kRows2x4) {
        const Vec3f ahead = pose.facing * scale, place = pose.position;
        matrices_.put(row[i], ahead[0], -ahead[1], 0.0F, place[0], ahead[1], ahead[0], 0.0F,
                      place[1]);
      } else if (buffers_.layout == MatrixLayout::kRows3x4) {
        matrices_.put(row[i], x[0], y[0], z[0], at[0], x[1], y[1], z[1], at[1], x[2], y[2], z[2],
                      at[2]);
      } else {
        matrices_.put(row[i], x[0], x[1], x[2], 0.0F, y[0], y[1], y[2], 0.0F, z[0], z[1], z[2],
                      0.0F, at[0], at[1], at[2], 1.0F);
      }
    }
  }

  const Buffers& buffers_;
  const Bounds& bounds_;
  float part_;  ///< How far through the last step the poses are.
  std::uint64_t look_key_;
  Target ids_, species_, positions_, velocities_, rotations_, matrices_, states_, animation_;
};

}  // namespace

std::size_t read_buffers(Engine& engine, const Buffers& buffers, const LifeBuffers& life) {
  const WorldState& world = engine.unsettled();
  std::optional<std::uint32_t> only = buffers.only_species;
  if (only) only = species_index(world, *only);
  const std::size_t total = only ? world.boids.layout()[*only].size() : world.boids.count();
  if (total > buffers.capacity)
    fail("the buffers have a capacity of {}, but there are {} boids", buffers.capacity, total);
  if (buffers.layout == MatrixLayout::kRows2x4 && world.model.bounds.dimensions == 3)
    fail("a layout of 2 rows is for a 2D world");
  const double part = buffers.interpolation.value_or(world.clock.left_over.value_or(1));
  if (buffers.interpolation && !(part >= 0 && part <= 1))
    fail("the interpolation must be from 0 to 1, not {}", part);
  const Filler filler(buffers, life, world.model, static_cast<float>(part));
  if (!world.has_poses && (filler.needs_orientations() || life.animation.data)) {
    start_poses(engine.settled());
    // The pending pushes are made again, so that they are drawn as motion like any later ones.
    engine.editable();
  }
  // Pending edits change only where boids are, and how they are drawn.
  if (buffers.positions.data || filler.needs_orientations()) engine.settled();
  if (life.animation.data) start_animation(engine.settled());
  const std::span<const Flock> flocks = world.boids.read();
  const Rows& rows = world.boids.rows(only.has_value());
  for (std::uint32_t species = 0; species < flocks.size(); ++species)
    if (species == only.value_or(species))
      world.runner.for_ranges(flocks[species].size(), 8192, [&](Range slots) {
        filler.fill(flocks[species], species, slots, rows);
      });
  return total;
}

}  // namespace volery
