#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/runner.hpp"
#include "scene/species_set.hpp"
#include "space/flock.hpp"
#include "world/state/id_table.hpp"

namespace volery {

using BoidLocation = IdTable::Location;

/// Owns all boids, as one flock for each species. The kind of access that a caller asks for says
/// what goes stale, so no one else tracks whether the boids are sorted or on a GPU.
class FlockStore {
 public:
  /// A device that can have newer positions and velocities than the host.
  class Mirror {
   public:
    virtual void download(std::span<Flock> flocks) = 0;

   protected:
    ~Mirror() = default;
  };

  /// Who has the boids as they are now.
  enum class Residency : std::uint8_t { kHost, kBoth, kDevice };

  // These are always right on the host, and so never wait for a device.
  std::size_t count() const { return ids_.size(); }
  const IdTable& ids() const { return ids_; }
  void check_alive(std::uint32_t id) const { ids_.rank(id); }
  const Rows& rows(bool by_species = false) const { return ids_.rows(flocks_, by_species); }

  /// For sizes, ids, which columns are kept, and the columns that only the host changes.
  std::span<const Flock> layout() const { return flocks_; }

  /// It changes whenever a pointer into a flock, or anything derived from its values, goes stale.
  std::uint64_t version() const { return version_; }

  // All of these first download the boids from a device that is ahead.
  std::span<const Flock> read() const {
    if (residency_ == Residency::kDevice) download();
    return flocks_;
  }

  /// It is good until the next sort or removal.
  BoidLocation find(std::uint32_t id) const { return ids_.find(id, read()); }

  /// For a change that moves no boid, so that the flocks stay sorted.
  std::span<Flock> write_in_place() {
    write_through_view();
    ++version_;
    return flocks_;
  }

  std::span<Flock> write() {
    const std::span<Flock> flocks = write_in_place();
    sorted_.reset();
    return flocks;
  }

  /// For a pass that seldom moves a boid. `change` returns whether it did.
  void write_if(FunctionRef<bool(std::span<Flock>)> change);

  /// For a kernel that writes through the pointers of a view, which stays good.
  std::span<Flock> write_through_view() {
    read();
    residency_ = Residency::kHost;
    return flocks_;
  }

  /// Ends a step on the CPU, whose results are in the back buffers. `unmoved` species stay sorted.
  void swap_buffers(SpeciesSet unmoved);

  /// Shows each flock to `index`, which must sort it unless `is_sorted`, and may add derived
  /// columns.
  void sort(FunctionRef<void(std::size_t species, Flock& flock, bool is_sorted)> index);

  /// For keeping other columns, which can wait on the host while a device has the boids.
  std::span<Flock> edit_layout();

  /// Makes sure that there are ids and memory for more boids, or throws.
  void reserve_ids(std::size_t more, int dimensions);

  void set_next_id(std::uint64_t next_id) { ids_.set_next_id(next_id); }

  /// Adds a boid that is all zero. Its id must be above all earlier ones.
  BoidLocation append(std::uint32_t species, std::uint32_t id);

  /// Takes living ids in ascending order. It costs little for a few boids.
  void remove(std::span<const std::uint32_t> ids);

  /// The same with each species' ascending slots. The others keep their order, which speeds up the
  /// next sort.
  void remove(std::span<const std::uint32_t> ids, std::span<const std::vector<std::uint32_t>> slots,
              const Runner& runner);

  /// Moves a boid to the end of another flock. The last boid of its old one takes its slot.
  BoidLocation transfer(BoidLocation boid, std::uint32_t species);

  /// Takes each new species' old index, or none for one that starts empty.
  void reorder_species(std::span<const std::optional<std::uint32_t>> old_indices, int dimensions);

  /// Replaces all boids. Whatever a device has is dropped.
  void assign(std::vector<Flock> flocks, IdTable ids);

  /// Takes the boids of a store that has the same species, and reuses its own memory for them.
  void copy_from(const FlockStore& other, const Runner& runner);

  /// A species' slots in the order of their ids. It takes no memory, and is good until any change.
  std::span<const std::uint32_t> slots_by_id(std::size_t species, const Runner& runner) const;

  // The rest is for the `Mirror`.
  Residency residency() const { return residency_; }
  void upload(Mirror& mirror, FunctionRef<void(std::span<Flock>)> send);
  void mark_device_ahead();

  /// Says that the host has received a device's step, and changed nothing since but the poses.
  void mark_mirrored() { residency_ = Residency::kBoth; }

  /// Goes on without the device, once `salvage` has had its chance to download the boids.
  void drop_mirror(FunctionRef<void(std::span<Flock>)> salvage);

 private:
  void download() const;
  void mark_shuffled() const;

  // A download changes where the boids are stored but not what they are, so it is a const read.
  mutable std::vector<Flock> flocks_;
  mutable IdTable ids_;
  mutable SpeciesSet sorted_;  ///< The species that are in the order of their index.
  mutable std::uint64_t version_ = 1;
  mutable Residency residency_ = Residency::kHost;
  Mirror* mirror_ = nullptr;
};

}  // namespace volery
