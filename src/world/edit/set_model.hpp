// The steps that all changes of a model share. None of them can be refused.
#pragma once

#include <span>

#include "world/edit/population.hpp"
#include "world/engine.hpp"

namespace volery {

/// Makes the flocks keep the columns that these species need.
void keep_columns(WorldState& world, std::span<const std::uint32_t> species);

/// Comes while the model still has the old `dt`.
void retime(WorldState& world, double dt);

/// Drops the runtime state of the formations and cues that the model no longer has.
void prune_direction(WorldState& world);

/// Takes a model whose species match the flocks, and returns the one before.
Model set_model(Engine& engine, Model model);

/// Takes what the changed species, the perches and `dt` were before. It skips a species that is
/// new.
void migrate_boids(Engine& engine, std::span<const Species> old_species,
                   const std::vector<Perch>* old_perches, double old_dt);

void add_arrivals(WorldState& world, const PopulationChange& change);

}  // namespace volery
