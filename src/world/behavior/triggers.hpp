// A species' triggers as the kernels read them, and in words.
#pragma once

#include <string>
#include <vector>

#include "rules/life_view.hpp"
#include "scene/model.hpp"

namespace volery {

/// Without their subjects, whose indices change with the goals and obstacles.
std::vector<TriggerView> view_triggers(const Model& model, const Species& species);

/// Takes a whole path, such as "goals.hive", or none.
Subject subject_in(const Model& model, const std::string& path);

/// The place among a species' states of the one of a name.
std::optional<std::uint32_t> find_state(const Species& species, std::string_view name);

/// The message for a name that is none of them.
std::string no_such_state(const Species& species, std::string_view name);

/// The message for solids that fill all space for a species, or for one of its states.
std::string no_room_for(const Species& species, const Role& role);

/// Such as "scare: to circle if dog is within 5".
std::string describe(const Trigger& trigger, const Species& species);

}  // namespace volery
