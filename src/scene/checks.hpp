#pragma once

#include "base/function_ref.hpp"
#include "scene/lookup.hpp"

namespace volery {

// These refuse keys that contradict each other.
void check_all_but_places(const Lookup& world);
/// The world's own keys, or those of one species, goal and so on.
void check_item(const Lookup& item);
/// How many species, states, triggers and boids there are.
void check_counts(const Lookup& world);

/// Refuses a name that isn't among `names`. `what` is such as "a species".
void check_name_among(const Origin& origin, std::string_view path, const std::string& name,
                      std::string_view what, const std::vector<std::string>& names);
/// The same for the name or names of a key, if it is given.
void check_names(const Lookup& item, std::string_view key, std::string_view what,
                 const std::vector<std::string>& names);

/// Of a `rotation` or a `spin`.
void check_angles(const Lookup& item, std::string_view key);

// The parts for streams, formations and cues: direction_checks.cpp
void check_stream(const Lookup& goal);
void check_spawn_stream(const Lookup& species);
void check_formation(const Lookup& formation);
void check_cue(const Lookup& cue);
void warn_of_direction(Section section, const Lookup& item, std::vector<std::string>& warnings);
/// Refuses a list of points that is too short for the boids that the scene spawns.
void check_spot_supply(const Settings& settings, const Model& model);
/// Refuses a cue that would lead to a scene that can't run. It skips those that have ended by
/// `now`. `judge` gets each of those scenes, and may refuse it too.
void check_timeline(
    const Settings& settings, const Model& model, double now,
    FunctionRef<void(const Model&)> judge = [](const Model&) {});

// The parts for fauna: fauna_checks.cpp
void check_state_counts(const std::vector<Lookup>& species);
void check_states(const Lookup& species);
void check_pursuits(const Lookup& species);
/// The names of all species, goals and obstacles.
std::vector<std::string> subject_names(const Lookup& any);
void check_perch_obstacles(const Lookup& perch);
void check_perch(const Lookup& perch);
void check_spot_count(const Lookup& world);
void check_emitter(const Lookup& emitter);
/// Of a goal, obstacle or sink.
void check_states_named(const Lookup& item);
/// The whole path of what a trigger's `near` or `far` names, or nothing if it names none.
std::string subject_of(const Lookup& species, const std::string& key);

}  // namespace volery
