#include "volery/keys.hpp"

#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"

namespace volery::cli {
namespace {

using Json = nlohmann::ordered_json;

/// JSON has no infinity, so that is the text "inf".
Json json_of(const Value& value) {
  if (value.is_flag()) return value.flag();
  if (value.is_whole()) return value.whole();
  if (value.is_text()) return value.text();
  if (value.is_number())
    return std::isinf(value.number()) ? Json(value.to_toml()) : Json(value.number());
  Json list = Json::array();
  for (const Value& entry : value.list()) list.push_back(json_of(entry));
  return list;
}

Json json_of(const KeyInfo& info) {
  return {{"path", info.path},
          {"type", type_name(info.type)},
          {"meaning", info.meaning},
          {"unit", info.unit},
          {"needs", info.needs},
          {"choices", info.choices},
          {"low", json_of(info.low)},
          {"high", json_of(info.high)},
          {"allows_inf", info.allows_inf},
          {"usual_low", info.usual_low},
          {"usual_high", info.usual_high},
          {"main", info.main},
          {"default_value", info.default_value ? json_of(*info.default_value) : Json()},
          {"default_text", info.default_text}};
}

Json any_of(Json one, Json other) {
  return {{"anyOf", Json::array({std::move(one), std::move(other)})}};
}
Json list_of(Json items) { return {{"type", "array"}, {"items", std::move(items)}}; }

Json list_of(Json items, std::size_t fewest, std::size_t most) {
  Json list = list_of(std::move(items));
  list.update({{"minItems", fewest}, {"maxItems", most}});
  return list;
}

Json number_schema(const KeyInfo& info) {
  Json number{{"type", info.type == KeyType::kWhole ? "integer" : "number"}};
  if (std::isfinite(info.low)) number["minimum"] = info.low;
  if (std::isfinite(info.high) && !info.allows_inf) number["maximum"] = info.high;
  return number;
}

Json value_schema(const KeyInfo& info) {
  Json number = number_schema(info);
  Json text{{"type", "string"}};
  Json word{{"enum", info.choices}};
  Json color{{"type", "string"}, {"pattern", "^#([0-9a-fA-F]{3}){1,2}$"}};
  switch (info.type) {
    case KeyType::kFlag: return {{"type", "boolean"}};
    case KeyType::kWhole:
    case KeyType::kNumber: return number;
    case KeyType::kWord: return word;
    case KeyType::kWordPerAxis: return any_of(word, list_of(word, 2, 3));
    case KeyType::kVector: return list_of(number, 2, 3);
    case KeyType::kNumberOrVector: return any_of(number, list_of(number, 2, 3));
    case KeyType::kPoints: return list_of(list_of(number, 2, 3));
    case KeyType::kNumberOrRange: return any_of(number, list_of(number, 2, 2));
    case KeyType::kNumbers: return any_of(number, list_of(number, 0, kMaxKnots));
    case KeyType::kNames:
    case KeyType::kSpeciesNames: return any_of(text, list_of(text));
    case KeyType::kName:
    case KeyType::kFile: return text;
    case KeyType::kColor: return info.choices.empty() ? color : any_of(color, word);
    case KeyType::kColors: return any_of(color, list_of(color, 1, kMaxColors));
  }
  return {};
}

std::string description_of(const KeyInfo& info) {
  std::string text = info.meaning;
  if (!info.needs.empty()) text += fmt::format(" Needs {}.", info.needs);
  if (!info.unit.empty()) text += fmt::format(" Unit: {}.", info.unit);
  return fmt::format("{} Default: {}.", text, info.default_text);
}

Json scene_schema() {
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "A Volery scene"}};
  schema["properties"]["format"] = {{"const", kSceneFormat}};
  for (const KeyInfo& info : keys()) {
    Json* table = &schema;
    for (const std::string_view part : split(info.path, '.')) {
      (*table)["type"] = "object";
      if (part != "*") (*table)["additionalProperties"] = false;
      table = part == "*" ? &(*table)["additionalProperties"]
                          : &(*table)["properties"][std::string(part)];
    }
    *table = value_schema(info);
    (*table)["description"] = description_of(info);
  }
  // A cue sets any key of the scene by its whole path, and a species' state besides.
  Json& cued = schema["properties"]["cues"]["additionalProperties"]["properties"]["set"];
  cued["properties"]["species"]["additionalProperties"]["additionalProperties"] = true;
  for (const auto& section : schema["properties"].items())
    if (section.key() != "format" && section.key() != "species" && section.key() != "cues")
      cued["properties"][section.key()] = {{"$ref", "#/properties/" + section.key()}};
  return schema;
}

struct KeysRequest {
  bool json = false, schema = false;
};

void print_keys(const KeysRequest& request) {
  if (request.schema) return print_data(scene_schema().dump(1, '\t') + '\n');
  Json list = Json::array();
  std::string text;
  for (const KeyInfo& info : keys()) {
    list.push_back(json_of(info));
    text += fmt::format("{}\n    {}\n", info.path, description_of(info));
  }
  print_data(request.json ? list.dump(2) + '\n' : text);
}

}  // namespace

void add_keys(CLI::App& app) {
  const auto request = std::make_shared<KeysRequest>();
  CLI::App* command = app.add_subcommand("keys", "List the keys that a scene takes");
  CLI::Option* json =
      command->add_flag("--json", request->json, "Print all that is known of each, as JSON");
  command
      ->add_flag("--schema", request->schema, "Print a JSON Schema of scene files, for an editor")
      ->excludes(json);
  command->footer("Examples:\n  volery keys --json\n  volery keys --schema > scene.schema.json");
  command->callback([request] { print_keys(*request); });
}

}  // namespace volery::cli
