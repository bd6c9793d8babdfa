// What a host can ask of a world. `World` documents the calls of the same names.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scene/traits.hpp"
#include "world/engine.hpp"

namespace volery {

/// Takes a species' index or handle. Any other number is an `Error`.
std::uint32_t species_index(const WorldState& world, std::uint32_t species);

/// The boids in id order, from the one of rank `first` on. It costs O(N) however few they are.
void read_boids(const WorldState& world, std::size_t first, std::span<Boid> out);
Boid read_boid(const WorldState& world, Id id);
bool has_own_masses(const WorldState& world);

std::size_t read_buffers(Engine& engine, const Buffers& buffers, const LifeBuffers& life);

std::string state_name(const WorldState& world, Id id);
std::vector<std::string> state_endings(const WorldState& world, Id id);

/// Those of which some boid has a value.
std::vector<Trait> traits_in_use(const WorldState& world);
/// In id order. Where a boid has none of its own it is NaN, or else the value that it acts by.
std::vector<float> own_trait_values(const WorldState& world, Trait trait);
std::vector<float> trait_values_in_effect(const WorldState& world, Trait trait);

void find_within(Engine& engine, Vec3f point, float radius, std::vector<World::Neighbor>& found);
void find_nearest(Engine& engine, Vec3f point, std::size_t k, std::vector<World::Neighbor>& found);
std::optional<World::Hit> cast(Engine& engine, Vec3f from, Vec3f to, float radius, Targets targets,
                               std::span<const Handle> ignored);

/// `allocate` is told how many pairs there are.
void list_pairs(Engine& engine, std::optional<float> radius,
                const std::function<PairBuffers(std::size_t)>& allocate);

Explanation explain(Engine& engine, Id id);
std::vector<Vec3f> turbulence_at(Engine& engine, std::size_t species,
                                 std::span<const Vec3f> points);

/// It is summed on the GPU if the boids are there.
std::optional<double> polarization(Engine& engine);

/// Of a goal or obstacle, at the moment that the boids' poses show.
Transform transform_of(Engine& engine, std::string_view path);

std::vector<std::string> run_warnings(const WorldState& world);
/// Only those about traits, which no pending edit can change.
std::vector<std::string> trait_warnings(const WorldState& world);

}  // namespace volery
