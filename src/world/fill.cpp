// Bulk reads. Boids are taken in the order of their slots and written to their rows, since one
// scattered write costs less than a scattered read from each column.
#include <cmath>
#include <cstring>

#include "base/text.hpp"
#include "world/convention.hpp"
#include "world/engine.hpp"

namespace volery {
namespace {

/// A buffer whose entries have `width` numbers each. They need not be aligned.
class Target {
 public:
  template <class T>
  Target(Strided<T> buffer, std::size_t width, std::string_view name)
      : data_(reinterpret_cast<std::byte*>(buffer.data)),
        stride_(buffer.stride == 0 ? width * sizeof(T) : buffer.stride) {
    if (data_ && stride_ < width * sizeof(T))
      fail("the stride of {} is {} bytes, but an entry takes {}", name, stride_, width * sizeof(T));
  }

  explicit operator bool() const { return data_ != nullptr; }

  template <class Entry>
  void put(std::size_t row, const Entry& entry) const {
    std::memcpy(data_ + row * stride_, &entry, sizeof entry);
  }

 private:
  std::byte* data_;
  std::size_t stride_;
};

std::array<float, 16> columns_4x4(const Basis& b, Vec3f at) {
  return {b[0][0], b[0][1], b[0][2], 0, b[1][0], b[1][1], b[1][2], 0,
          b[2][0], b[2][1], b[2][2], 0, at[0],   at[1],   at[2],   1};
}

std::array<float, 12> rows_3x4(const Basis& b, Vec3f at) {
  return {b[0][0], b[1][0], b[2][0], at[0],   b[0][1], b[1][1],
          b[2][1], at[1],   b[0][2], b[1][2], b[2][2], at[2]};
}

class Filler {
 public:
  Filler(const Buffers& buffers, const Stage& stage, float part)
      : buffers_(buffers),
        stage_(stage),
        part_(part),
        ids_(buffers.ids, 1, "ids"),
        species_(buffers.species, 1, "species"),
        positions_(buffers.positions, 3, "positions"),
        velocities_(buffers.velocities, 3, "velocities"),
        rotations_(buffers.rotations, 4, "rotations"),
        matrices_(buffers.matrices, buffers.layout == MatrixLayout::kRows3x4 ? 12 : 16,
                  "matrices") {
    if (matrices_ && !std::isfinite(buffers.scale))
      fail("the scale must be a finite number, not {}", buffers.scale);
  }

  bool needs_orientations() const { return rotations_ || matrices_ || (positions_ && part_ < 1); }

  void fill(std::uint32_t species, Range slots, const Rows& rows) const {
    const Flock& flock = stage_.populations[species].flock;
    for (std::uint32_t first = slots.begin; first < slots.end; first += Bearings::kMost) {
      const Range batch{first, std::min(first + Bearings::kMost, slots.end)};
      BatchRows row;
      for (std::uint32_t i = 0; i < batch.size(); ++i) {
        const Id id = flock.ids()[first + i];
        row[i] = buffers_.only_species ? rows.of_species(id) : rows.of_all(id);
        if (ids_) ids_.put(row[i], id);
        if (species_) species_.put(row[i], species);
      }
      if (velocities_) put_vectors(velocities_, flock, kVelocity, batch, row);
      if (needs_orientations()) {
        put_bearings(Bearings(flock, batch, part_, stage_.model.bounds), batch.size(), row);
      } else if (positions_) {
        put_vectors(positions_, flock, kPosition, batch, row);
      }
    }
  }

 private:
  using BatchRows = std::array<std::uint32_t, Bearings::kMost>;

  void put_vectors(Target target, const Flock& flock, Column column, Range batch,
                   const BatchRows& row) const {
    const Convention host = buffers_.convention;
    const int dimensions = stage_.model.bounds.dimensions;
    const float* x = flock[column] + batch.begin;
    const float* y = flock[column + 1] + batch.begin;
    const float* z = dimensions == 3 ? flock[column + 2] + batch.begin : nullptr;
    for (std::uint32_t i = 0; i < batch.size(); ++i)
      target.put(row[i], in_host(host, dimensions, {x[i], y[i], z ? z[i] : 0}));
  }

  void put_bearings(const Bearings& bearings, std::uint32_t count, const BatchRows& row) const {
    const Convention host = buffers_.convention;
    const int dimensions = stage_.model.bounds.dimensions;
    for (std::uint32_t i = 0; i < count; ++i) {
      const Bearing bearing = bearings[i];
      const Vec3f position = in_host(host, dimensions, bearing.position);
      Basis basis = basis_in_host(host, dimensions, bearing);
      if (positions_) positions_.put(row[i], position);
      if (rotations_) rotations_.put(row[i], rotation_of(basis));
      if (!matrices_) continue;
      for (Vec3f& axis : basis) axis = axis * buffers_.scale;
      if (buffers_.layout == MatrixLayout::kRows3x4) {
        matrices_.put(row[i], rows_3x4(basis, position));
      } else {
        matrices_.put(row[i], columns_4x4(basis, position));
      }
    }
  }

  const Buffers& buffers_;
  const Stage& stage_;
  float part_;  ///< How far through the last step the poses are.
  Target ids_, species_, positions_, velocities_, rotations_, matrices_;
};

}  // namespace

std::size_t Engine::read(const Buffers& buffers) {
  const std::optional<std::uint32_t> only = buffers.only_species;
  const std::size_t total = only ? count(*only) : count();
  if (total > buffers.capacity)
    fail("the buffers have a capacity of {}, but there are {} boids", buffers.capacity, total);
  const Filler filler(buffers, stage_, static_cast<float>(left_over_.value_or(1)));
  if (filler.needs_orientations()) orient();
  const Rows& rows = roster_.rows(stage_.populations, only.has_value());
  for (std::uint32_t species = 0; species < stage_.populations.size(); ++species)
    if (species == only.value_or(species))
      runner_.for_ranges(stage_.populations[species].flock.size(), 8192,
                         [&](Range slots) { filler.fill(species, slots, rows); });
  return total;
}

void Engine::orient() {
  if (oriented_) return;
  for (Population& population : stage_.populations) {
    keep_orientations(population.flock);
    for (std::uint32_t slot = 0; slot < population.flock.size(); ++slot)
      reset_orientation(population.flock, slot, stage_.model.bounds.dimensions);
  }
  oriented_ = true;
}

}  // namespace volery
