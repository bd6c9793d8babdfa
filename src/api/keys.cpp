#include "volery/keys.hpp"

#include "scene/key.hpp"

namespace volery {
namespace {

KeyInfo info_of(const Parameter& row) {
  return {
      .path = std::string(row.pattern),
      .type = row.type,
      .meaning = std::string(row.help),
      .unit = std::string(row.unit),
      .needs = std::string(row.applies.needs),
      .choices = row.choices,
      .low = row.range.low,
      .high = row.range.high,
      .allows_inf = row.range.infinite,
      .usual_low = row.usual.low,
      .usual_high = row.usual.high,
      .main = row.main,
      .default_value = row.derive ? std::nullopt : std::optional(row.constant),
      .default_text = row.derive ? std::string(row.derivation) : row.constant.to_toml(),
  };
}

}  // namespace

std::string_view type_name(KeyType type) {
  constexpr std::array<std::string_view, 16> kNames{"flag",
                                                    "whole",
                                                    "number",
                                                    "word",
                                                    "word_per_axis",
                                                    "vector",
                                                    "number_or_vector",
                                                    "points",
                                                    "species_names",
                                                    "file",
                                                    "color",
                                                    "colors",
                                                    "name",
                                                    "names",
                                                    "number_or_range",
                                                    "numbers"};
  return kNames.at(static_cast<std::size_t>(type));
}

const std::vector<KeyInfo>& keys() {
  static const std::vector<KeyInfo> all = [] {
    std::vector<KeyInfo> infos;
    for (const Parameter& row : parameters()) infos.push_back(info_of(row));
    return infos;
  }();
  return all;
}

const KeyInfo& key(std::string_view path) {
  return keys()[&single_parameter(parse_key(path)) - parameters().data()];
}

}  // namespace volery
