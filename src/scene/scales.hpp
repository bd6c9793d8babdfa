// Facts about a scene that several defaults and checks follow.
#pragma once

#include "scene/bounds.hpp"
#include "scene/lookup.hpp"

namespace volery {

/// The vision radius of a species that says nothing about its lengths.
inline constexpr double kUsualVision = 5;
inline constexpr double kVisionPerSeparation = 2.5;

// These take any item of the scene.
Box3d world_box(const Lookup& item);
double shortest_side(const Lookup& item);
bool has_edge(const Lookup& item, Edge edge);
double top_speed(const Lookup& item);       ///< The highest `flight_speed` of all species.
double percher_radius(const Lookup& item);  ///< The largest `body.radius` of those that perch.

/// The `cruise.speed` that is given and has an effect.
double cruise_speed_or(const Lookup& species, double otherwise);

/// A species' `speed.max` or, if that is inf, the finite speed that other defaults follow.
double nominal_speed(const Lookup& species);
double default_top_speed(const Lookup& species);  ///< What that is if `speed.max` isn't given.

/// The highest `nominal_speed` of one species, in any of its states.
double flight_speed(const Lookup& species);

/// A species' vision radius or, if that is infinite, a length that suits its separation.
double neighborhood(const Lookup& species);

bool has_rules(const Lookup& species);
bool picks_direction(const Lookup& species);

/// Whether each boid follows the whole flock.
bool sees_everyone(const Lookup& species);

bool is_stream(const Lookup& goal);

/// The names of all items of a section.
std::vector<std::string> names_in(const Lookup& item, Section section);
/// How many spots a perch has.
double spots_of(const Lookup& perch);

/// An obstacle's size or scale. A 2D one gets a depth, since the solid is the slice of a 3D shape.
Vec3d extent(const Lookup& obstacle, std::string_view key);

// Defaults that several rows share.
/// A `rotation` or `spin`, which in 2D is about z.
Vec3d angles(const Lookup& obstacle, std::string_view key);

/// How many cells of a side it takes to cover the box.
double route_cells(const Lookup& item, double side);

Value zero_vector(const Lookup& item);
Value zero_rotation(const Lookup& item);
Value box_center(const Lookup& item);
Value middle_speed(const Lookup& species);
Value every_species(const Lookup& item);
Value every_state(const Lookup& item);

}  // namespace volery
