#include "gpu/stepper.hpp"

#include "gpu/packet.hpp"
// The header above must come first.
#include "rules/step-inl.hpp"

namespace volery::gpu {
namespace {

template <int D>
void record_step(const StepView& world, const SpeciesView& view, const Words& slot,
                 ContactList contacts, WorkMeter& meter) {
  Packet<D> packet{{world, view, slot, true}, contacts, meter};
  steer_and_move(packet, FieldOfView<D>::ahead(packet, view.vision2));
}

template <int D>
void record_heading(const Columns& boids, const Words& slot) {
  const Vectors<D> heading = unit(load<D>(boids.front(kVelocity), slot));
  for (int k = 0; k < D; ++k) store(heading[k], boids.array(kHeading, k), slot);
}

}  // namespace

void Stepper::upload(Queue& queue, const Flock& flock) {
  columns_.upload(queue, flock);
  index_choice_.reset(flock);
  sums_.find_bounds(queue, columns_, Columns::kFront, bounds_);
}

void Stepper::prepare(Queue& queue, const SearchPlan& plan, SpeciesView& view) {
  view.size = columns_.size();
  view.index = {};
  if (view.size > 0) {
    view.index = index_choice_.choose(queue, sums_, columns_, plan,
                                      Sums::bounds_in(bounds_, columns_.dimensions()));
    sorter_.sort(queue, columns_, view.index);
  }
  view.ids = columns_.array<std::uint32_t>(kId);
  view.positions = columns_.front(kPosition);
  view.velocities = columns_.front(kVelocity);
  view.forces = columns_.front(kForce);
  view.next_positions = columns_.axes(kPosition, Columns::kBack);
  view.next_velocities = columns_.axes(kVelocity, Columns::kBack);
  view.nearest_hints = columns_.array(kNearestHint);
  for (const Trait trait : kAllTraits)
    view.traits[index_of(trait)] = columns_.array<std::uint32_t>(column_of(trait));
  view.direction = {columns_.array<std::uint32_t>(kStream),
                    columns_.array<std::uint32_t>(kFormation),
                    columns_.array(kStreamPlace),
                    columns_.array(kOrbitPhase),
                    columns_.front(kFormationSpot),
                    columns_.array(kStreamPlace, 0, Columns::kBack),
                    columns_.array(kOrbitPhase, 0, Columns::kBack)};
  view.flight = FlightColumns::of([&](Column column) {
    return CarriedColumn{columns_.front(column), columns_.axes(column, Columns::kBack)};
  });
  derive_columns(queue, view);
  upload_pair_rules(queue, view);
}

/// Uploads the pair rules' curves if they have changed, and points `view` to the device's copy.
void Stepper::upload_pair_rules(Queue& queue, SpeciesView& view) {
  std::vector<float> values;
  for (const PairRuleView& rule : view.pairs)
    for (const Curve& curve : {rule.pull, rule.align})
      values.insert(values.end(), curve.values, curve.values + curve.size());
  curves_.upload(queue, std::move(values));
  pair_rules_.assign(view.pairs.begin(), view.pairs.end());
  std::size_t offset = 0;
  for (PairRuleView& rule : pair_rules_) {
    for (Curve* curve : {&rule.pull, &rule.align}) {
      if (curve->values) curve->values = curves_.address(offset);
      offset += curve->size();
    }
  }
  view.pairs = pair_rules_;
}

void Stepper::derive_columns(Queue& queue, SpeciesView& view) {
  if (view.needs_headings) columns_.keep(queue, kHeading);
  if (view.needs_masses) columns_.keep(queue, kMass);
  view.headings = view.needs_headings ? columns_.front(kHeading) : ConstAxes{};
  view.masses = view.needs_masses ? columns_.array(kMass) : nullptr;
  if (!view.needs_headings && !view.needs_masses) return;
  queue.run(deriving_, view.size, [&](const Words& slot) {
    VOLERY_IF (view.needs_headings) {
      (columns_.dimensions() == 2 ? record_heading<2> : record_heading<3>)(columns_, slot);
    }
    VOLERY_IF (view.needs_masses) {
      Floats own = 0.F;
      VOLERY_IF (columns_.has(kOwnMass)) own = load(columns_.array(kOwnMass), slot);
      store(select(own > 0.F, own, broadcast(view.mass)), columns_.array(kMass), slot);
    }
  });
}

void Stepper::steer_and_move(Queue& queue, const StepView& world, const SpeciesView& view) {
  if (!world.solids.empty()) {
    queue.reserve(contact_count_, 1);
    queue.fill(contact_count_, 0, 1);
  }
  queue.run_search(stepping_, view.size, [&](const Words& slot, WorkMeter& meter) {
    (world.bounds.dimensions == 2
         ? record_step<2>
         : record_step<3>)(world, view, slot, {contact_count_.address(), sorter_.scratch()}, meter);
  });
  if (!world.solids.empty()) queue.download(contact_count_, 0, 1, &touching_);
}

void Stepper::collide(Queue& queue, const SolidSet& solids, const SpeciesView& view,
                      const Runner& runner, EventQueue& event_queue) {
  constexpr std::uint32_t kBatch = 1U << 22;  // This bounds the size of the contact buffer.
  for (std::uint32_t first = 0; first < touching_; first += kBatch)
    collide(queue, solids, view, runner, event_queue, {first, std::min(first + kBatch, touching_)});
}

void Stepper::collide(Queue& queue, const SolidSet& solids, const SpeciesView& view,
                      const Runner& runner, EventQueue& event_queue, Range contacts) {
  const std::uint32_t count = contacts.size();
  // The contact buffer holds the ids, followed by the old positions, new positions and velocities,
  // with one array per axis.
  const int dimensions = columns_.dimensions();
  const auto offset = [&](int part, int axis) {
    return std::size_t{count} * (part * dimensions + axis);
  };
  const std::array parts{columns_.axes(kPosition), view.next_positions, view.next_velocities};
  const auto packed = [&](int part, int axis) {
    return contacts_.address<float>(count + offset(part, axis));
  };
  contact_ids_.resize(count);
  contact_moves_.resize(offset(3, 0));
  queue.reserve(contacts_, count + contact_moves_.size());
  queue.run(packing_, count, [&](const Words& i) {
    const Words slot = load(sorter_.scratch(), i + broadcast_word(contacts.begin));
    store(load(view.ids, slot), contacts_.address(), i);
    for (int part = 0; part < 3; ++part)
      for (int k = 0; k < dimensions; ++k) store(load(parts[part][k], slot), packed(part, k), i);
  });
  queue.download(contacts_, 0, count, contact_ids_.data());
  queue.download(contacts_, count, contact_moves_.size(), contact_moves_.data());
  queue.finish();

  runner.for_ranges(count, 256, [&](Range some) {
    for (std::uint32_t first = some.begin; first < some.end; first += kMaxLanes) {
      Moves moves{std::min(some.end - first, kMaxLanes), &contact_ids_[first], {}, {}, {}};
      for (int k = 0; k < dimensions; ++k) {
        moves.from[k] = &contact_moves_[offset(0, k) + first];
        moves.to[k] = &contact_moves_[offset(1, k) + first];
        moves.velocity[k] = &contact_moves_[offset(2, k) + first];
      }
      collide_with_solids(solids, view, view.negligible, moves, (1U << moves.count) - 1,
                          [&](std::uint32_t lane, const SolidSet::Entry& solid) {
                            PendingEvent hit{PendingEvent::kHit, moves.id[lane], view.species, 0,
                                             static_cast<std::uint32_t>(solid.obstacle)};
                            for (int k = 0; k < dimensions; ++k)
                              hit.position[k] = moves.to[k][lane];
                            event_queue.add(hit);
                          });
    }
  });

  queue.upload(contacts_, count + offset(1, 0), offset(2, 0), &contact_moves_[offset(1, 0)]);
  queue.run(unpacking_, count, [&](const Words& i) {
    const Words slot = load(sorter_.scratch(), i + broadcast_word(contacts.begin));
    for (int part = 1; part < 3; ++part)
      for (int k = 0; k < dimensions; ++k) store(load(packed(part, k), i), parts[part][k], slot);
  });
}

void Stepper::conclude(Queue& queue, Flock& flock) {
  sums_.find_bounds(queue, columns_, Columns::kBack, next_bounds_);
  if (columns_.is_mirrored()) columns_.download_step(queue, flock);
}

void Stepper::commit() {
  columns_.commit_step();
  bounds_ = next_bounds_;
}

}  // namespace volery::gpu
