// Small ImGui widgets. Each control shows a key's value, and returns the new one if it was changed.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "volery/keys.hpp"

namespace volery::view {

/// Starts a row with a label and its tooltip. The next widget fills the rest of the row.
void caption(std::string_view name, const std::string& help);

/// Shows a tooltip while the pointer is on the last widget.
void hover_tip(const std::string& text);

std::optional<Value> flag_control(const Value& value);
std::optional<Value> word_control(const Value& value, const std::vector<std::string>& choices);

/// `pace` is the change per pixel dragged.
std::optional<Value> vector_control(const Value& value, double pace);
std::optional<Value> points_control(const Value& value, double pace, const Value& first);

std::optional<Value> names_control(const Value& value, const std::vector<std::string>& species);
/// Plots a list of numbers, which the pointer can redraw.
std::optional<Value> curve_control(const Value& value);
std::optional<Value> file_control(const Value& value);
std::optional<Value> colors_control(const Value& value, const KeyInfo& info);

}  // namespace volery::view
