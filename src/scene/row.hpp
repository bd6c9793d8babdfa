// How the rows of the parameter table are written.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scene/parameter.hpp"

namespace volery {

class Row {
 public:
  Row(std::string_view pattern, KeyType type, std::string_view help) {
    parameter_.pattern = pattern;
    parameter_.type = type;
    parameter_.help = help;
  }

  Row& in(std::string_view unit, Interval range) {
    parameter_.unit = unit;
    parameter_.range = range;
    return *this;
  }
  Row& of(std::vector<std::string> choices) {
    return with(&Parameter::choices, std::move(choices));
  }
  Row& is(Value constant) { return with(&Parameter::constant, std::move(constant)); }
  Row& is(Value (*derive)(const Lookup&), std::string_view in_words) {
    parameter_.derive = derive;
    parameter_.derivation = in_words;
    return *this;
  }
  Row& usual(double low, double high) { return with(&Parameter::usual, Interval{low, high}); }
  Row& main() { return with(&Parameter::main, true); }
  Row& only(Condition condition) { return with(&Parameter::applies, condition); }

  Row& in_state(InState rule) { return with(&Parameter::in_state, rule); }
  Row& invalidates(Invalidates what) { return with(&Parameter::invalidates, what); }

  operator Parameter() const { return parameter_; }

 private:
  template <class T>
  Row& with(T Parameter::*member, T value) {
    parameter_.*member = std::move(value);
    return *this;
  }

  Parameter parameter_;
};

inline constexpr std::string_view kLength = "length";
inline constexpr std::string_view kSpeed = "length/s";
inline constexpr std::string_view kAcceleration = "length/s²";

std::vector<Parameter> world_keys();
std::vector<Parameter> species_keys();
std::vector<Parameter> rule_keys();
std::vector<Parameter> research_keys();
std::vector<Parameter> motion_keys();
std::vector<Parameter> urge_keys();
std::vector<Parameter> pursuit_keys();
std::vector<Parameter> pair_keys();
std::vector<Parameter> goal_keys();
std::vector<Parameter> shape_keys();
std::vector<Parameter> obstacle_keys();
std::vector<Parameter> gait_keys();
std::vector<Parameter> trigger_keys();
std::vector<Parameter> site_keys();
std::vector<Parameter> lod_keys();
std::vector<Parameter> formation_keys();
std::vector<Parameter> cue_keys();
std::vector<Parameter> backdrop_keys();
std::vector<Parameter> look_keys();

}  // namespace volery
