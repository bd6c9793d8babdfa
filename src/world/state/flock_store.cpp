#include "world/state/flock_store.hpp"

#include <algorithm>

#include "base/memory.hpp"

namespace volery {

void FlockStore::mark_shuffled() const {
  ids_.shuffled();
  sorted_.reset();
  ++version_;
}

void FlockStore::download() const {
  mirror_->download(flocks_);
  // After a fault, the mirror has been dropped instead.
  if (residency_ == Residency::kDevice) residency_ = Residency::kBoth;
  mark_shuffled();
}

void FlockStore::write_if(FunctionRef<bool(std::span<Flock>)> change) {
  read();
  if (change(flocks_)) write();
}

void FlockStore::swap_buffers(SpeciesSet unmoved) {
  for (Flock& flock : write()) {
    flock.swap(kPosition);
    flock.swap(kVelocity);
  }
  sorted_ = unmoved;
}

void FlockStore::sort(FunctionRef<void(std::size_t, Flock&, bool)> index) {
  read();
  for (std::size_t species = 0; species < flocks_.size(); ++species) {
    if (!sorted_[species]) {
      ids_.shuffled();
      // A device sends a flock with poses its steps by the slots that it had at the upload.
      if (flocks_[species].keeps(kRecord)) residency_ = Residency::kHost;
    }
    index(species, flocks_[species], sorted_[species]);
    sorted_.set(species);
  }
}

std::span<Flock> FlockStore::edit_layout() {
  sorted_.reset();
  ++version_;
  return flocks_;
}

void FlockStore::reserve_ids(std::size_t more, int dimensions) {
  // A boid has a front and a back id, position and velocity, and entries in the ids and the index.
  const int words = 2 * (1 + 2 * dimensions) + 2;
  check_memory_for(std::uint64_t{count()} + more, words * sizeof(float));
  ids_.reserve(more);
}

BoidLocation FlockStore::append(std::uint32_t species, std::uint32_t id) {
  Flock& flock = write()[species];
  const std::uint32_t slot = flock.size();
  flock.grow(slot + 1);
  flock.ids()[slot] = id;
  ids_.add(id);
  return {species, slot};
}

void FlockStore::remove(std::span<const std::uint32_t> ids) {
  std::vector<BoidLocation> boids;
  boids.reserve(ids.size());
  for (const std::uint32_t id : ids) boids.push_back(find(id));
  // The highest slots go first, so that no boid is moved into a gap before its own turn.
  std::sort(boids.begin(), boids.end(), [](auto a, auto b) { return a.slot > b.slot; });
  for (const BoidLocation boid : boids) write()[boid.species].remove(boid.slot);
  ids_.remove(ids);
}

void FlockStore::remove(std::span<const std::uint32_t> ids,
                        std::span<const std::vector<std::uint32_t>> slots, const Runner& runner) {
  for (std::size_t species = 0; species < flocks_.size(); ++species)
    write()[species].remove(slots[species], runner);
  ids_.remove(ids);
}

BoidLocation FlockStore::transfer(BoidLocation boid, std::uint32_t species) {
  const std::span<Flock> flocks = write();
  flocks[species].append(flocks[boid.species], boid.slot);
  flocks[boid.species].remove(boid.slot);
  ids_.regrouped();
  return {species, flocks[species].size() - 1};
}

void FlockStore::reorder_species(std::span<const std::optional<std::uint32_t>> old_indices,
                                 int dimensions) {
  const std::span<Flock> old = write();
  std::vector<Flock> flocks;
  flocks.reserve(old_indices.size());
  for (const std::optional<std::uint32_t> index : old_indices)
    flocks.push_back(index ? std::move(old[*index]) : Flock(dimensions));
  flocks_ = std::move(flocks);
  ids_.regrouped();
}

void FlockStore::assign(std::vector<Flock> flocks, IdTable ids) {
  flocks_ = std::move(flocks);
  ids_ = std::move(ids);
  residency_ = Residency::kHost;
  ids_.regrouped();
  mark_shuffled();
}

void FlockStore::copy_from(const FlockStore& other, const Runner& runner) {
  const std::span<Flock> flocks = write();
  for (std::size_t i = 0; i < flocks.size(); ++i) flocks[i].copy_from(other.read()[i], runner);
  ids_.copy_from(other.ids_);
}

std::span<const std::uint32_t> FlockStore::slots_by_id(std::size_t species,
                                                       const Runner& runner) const {
  const Flock& flock = read()[species];
  const bool alone = flocks_.size() == 1;
  const Rows& ranks = rows(!alone);
  std::uint32_t* slots = flock.scratch();
  runner.for_ranges(flock.size(), 32768, [&](Range part) {
    for (std::uint32_t slot = part.begin; slot < part.end; ++slot) {
      const std::uint32_t id = flock.ids()[slot];
      slots[alone ? ranks.of_all(id) : ranks.of_species(id)] = slot;
    }
  });
  return {slots, flock.size()};
}

void FlockStore::upload(Mirror& mirror, FunctionRef<void(std::span<Flock>)> send) {
  send(flocks_);
  mirror_ = &mirror;
  residency_ = Residency::kBoth;
}

void FlockStore::mark_device_ahead() {
  residency_ = Residency::kDevice;
  mark_shuffled();
}

void FlockStore::drop_mirror(FunctionRef<void(std::span<Flock>)> salvage) {
  if (residency_ == Residency::kDevice) salvage(flocks_);
  residency_ = Residency::kHost;
  mark_shuffled();
}

}  // namespace volery
