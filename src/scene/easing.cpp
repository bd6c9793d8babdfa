#include "scene/easing.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/random.hpp"
#include "base/text.hpp"

namespace volery {
namespace {

/// The share of a cue's change that is still to come at a time.
double share_left(const Cue& cue, double time) {
  if (time >= cue.time + cue.over) return 0;
  const double left = std::clamp(1 - (time - cue.time) / cue.over, 0.0, 1.0);
  return cue.is_linear ? left : left * left * (3 - 2 * left);
}

struct Blend {
  double kept;  ///< The share of the old value.
  /// It is from 0 to 1. Plain rounding would hold a whole number back while its steps are small.
  double dither;
  KeyType type;

  double number(double now, double target) const {
    return std::clamp(target + (now - target) * kept, std::min(now, target), std::max(now, target));
  }
  std::int64_t whole(double now, double target) const {
    return static_cast<std::int64_t>(std::floor(number(now, target) + dither));
  }

  std::optional<Value> color(const std::string& now, const std::string& target) const {
    if (!now.starts_with('#') || !target.starts_with('#')) return {};
    std::string text = "#";
    for (const std::size_t first : {1, 3, 5})
      text += fmt::format("{:02x}", whole(std::stoi(now.substr(first, 2), nullptr, 16),
                                          std::stoi(target.substr(first, 2), nullptr, 16)));
    return text;
  }

  /// Whether one value stands for a list of its like, as a scale does for all axes.
  bool repeats() const {
    return type == KeyType::kNumberOrVector || type == KeyType::kNumberOrRange ||
           type == KeyType::kColors;
  }

  std::optional<Value> lists(const Value& now, const Value& target) const {
    const std::size_t size = (target.is_list() ? target : now).list().size();
    if (now.is_list() && target.is_list() ? now.list().size() != size : !repeats()) return {};
    Value::List list;
    for (std::size_t i = 0; i < size; ++i) {
      std::optional<Value> entry =
          value(now.is_list() ? now.list()[i] : now, target.is_list() ? target.list()[i] : target);
      if (!entry) return {};
      list.push_back(std::move(*entry));
    }
    return list;
  }

  std::optional<Value> value(const Value& now, const Value& target) const {
    if (now.is_list() || target.is_list()) return lists(now, target);
    if (type == KeyType::kColor || type == KeyType::kColors)
      return color(now.text(), target.text());
    if (!target.is_number() ||
        !(std::max(std::abs(now.number()), std::abs(target.number())) < 0x1p40))
      return {};
    return type == KeyType::kWhole ? Value(whole(now.number(), target.number()))
                                   : Value(number(now.number(), target.number()));
  }
};

}  // namespace

std::optional<Value> eased_value(const Cue& cue, const Parameter& parameter, const Value& now,
                                 const Value& target, double from, double to) {
  const double before = share_left(cue, from), after = share_left(cue, to);
  const double dither = static_cast<double>(mix(std::bit_cast<std::uint64_t>(to)) >> 56) / 256;
  std::optional<Value> eased =
      Blend{after > 0 ? after / before : 0, dither, parameter.type}.value(now, target);
  return eased && after == 0 ? target : eased;
}

}  // namespace volery
