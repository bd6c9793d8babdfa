#include "io/scene/scene_file.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>

#include "base/errors.hpp"
#include "io/paths.hpp"
#include "io/scene/assets.hpp"
#include "io/scene/toml.hpp"
#include "io/scene/toml_guard.hpp"
#include "io/text_file.hpp"

namespace volery {
namespace {

/// The parser blames a line's end on a control character, where a quote is what is missing.
std::string cause_of(const toml::parse_error& error) {
  if (error.description().find("U+0009") == std::string_view::npos)
    return unshifted(error.description());
  return "a quote isn't closed, or the text has a control character";
}

/// What is most likely wrong with a line that is not TOML.
std::string_view slip_hint(std::string_view line) {
  const auto holds = [&](std::string_view part) {
    return line.find(part) != std::string_view::npos;
  };
  // Text from a web page or a word processor may look right and not be.
  if (holds("\xc2\xa0")) return " (the line holds a no-break space; type a plain one)";
  if (holds("“") || holds("‘")) return " (the line holds curly quotes; type straight ones)";
  line = line.substr(0, line.find('#'));
  if (holds("\"") && holds("\\")) return " (write a path with / or in 'single quotes')";
  if (holds("\"") || holds("'")) return "";
  if (std::any_of(line.begin(), line.end(), [](unsigned char c) { return c >= 0x80; }))
    return " (put a name with letters beyond a to z in quotes)";
  const std::string value = holds("=") ? lower(trim(line.substr(line.rfind('=') + 1))) : "";
  if (value.empty() || value == "true" || value == "false" || value == "inf") return "";
  if (value[0] >= 'a' && value[0] <= 'z') return " (put a word in quotes)";
  if (value.find_first_not_of("0123456789./ ") == std::string::npos && holds("/"))
    return " (write a fraction as a decimal)";
  return "";
}

toml::table parse_toml(std::string_view text, const std::string& source) {
  try {
    check_toml_shape(text, source);
    return parse_shifted(text);
  } catch (const toml::parse_error& error) {
    const std::size_t line = std::max<std::size_t>(error.source().begin.line, 1);
    const std::vector<std::string_view> lines = split(text, '\n');
    const std::string_view culprit = lines[std::min(line, lines.size()) - 1];
    fail_at(source, line,
            fmt::format("not valid TOML: {}{}\n  {}", cause_of(error), slip_hint(culprit),
                        excerpt(trim(culprit))));
  }
}

Value value_of(const toml::node& node, const Key& key) {
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* whole = node.as_integer()) return whole->get();
  if (const auto* number = node.as_floating_point()) return number->get();
  if (const auto* text = node.as_string()) return unshifted(text->get());
  const toml::array* array = node.as_array();
  if (!array)
    fail_with({ErrorCode::kBadValue, key.path()}, "{} must be {}, not a {}", key.path(),
              allowed_values(single_parameter(key)), node.is_table() ? "table" : "date or time");
  Value::List list;
  for (const toml::node& entry : *array) list.push_back(value_of(entry, key));
  return list;
}

/// Takes the keys of a TOML tree into settings.
class Reader {
 public:
  enum class Mode : std::uint8_t { kFile, kOverride };

  Reader(Settings& settings, std::string_view source, const std::filesystem::path& folder,
         Mode mode)
      : settings_(settings),
        source_(std::make_shared<const std::string>(source)),
        assets_(folder),
        mode_(mode) {}

  void read_root(const toml::table& root) {
    // The format comes first, since a newer one would explain any other error.
    for (const auto& [name, node] : root)
      if (lower(name.str()) == "format") check_format(node);
    for (const auto& [name, node] : root)
      if (lower(name.str()) != "format") read({unshifted(name.str())}, node);
  }

  void read(std::vector<std::string_view> parts, const toml::node& node) {
    try {
      take(parse_key(parts), node);
    } catch (const Error& error) {
      rethrow(error, origin_of(node).prefix(), origin_of(node).details(ErrorCode::kBadFile, ""));
    }
    if (!node.is_table()) return;
    parts.emplace_back();
    for (const auto& [name, child] : *node.as_table()) {
      const std::string part = unshifted(name.str());
      parts.back() = part;
      read(parts, child);
    }
  }

 private:
  Origin origin_of(const toml::node& node) const {
    return {source_, mode_ == Mode::kFile ? node.source().begin.line : 0};
  }

  void check_format(const toml::node& node) const {
    const std::int64_t format = node.is_number() ? node.value_or(std::int64_t{0}) : 0;
    const std::string where = origin_of(node).prefix();
    if (format > kSceneFormat)
      fail_with(origin_of(node).details(ErrorCode::kBadFile, "format"),
                "{}this scene was written by a newer Volery (format {}; this one reads format {})",
                where, format, kSceneFormat);
    if (format < 1)
      fail_with(origin_of(node).details(ErrorCode::kBadFile, "format"), "{}format must be {}",
                where, kSceneFormat);
  }

  void take(const Key& key, const toml::node& node) {
    if (mode_ == Mode::kOverride && key.item) settings_.item_of(key);
    if (node.is_table() && !key.parameter) {
      settings_.mention(key, origin_of(node));
      return;
    }
    if (mode_ == Mode::kFile && settings_.given(key))
      fail_with({ErrorCode::kConflict, key.path()}, "{} is also set at {}", key.path(),
                settings_.item_of(key).second.keys.at(key.within).origin.text());
    assets_.set(settings_, key, value_of(node, key), origin_of(node));
  }

  Settings& settings_;
  std::shared_ptr<const std::string> source_;
  AssetLoader assets_;
  Mode mode_;
};

/// Reads TOML or a bare word into a table's one key, "value". Messages begin with `source`.
toml::table parse_assigned(std::string_view text, const Parameter* parameter,
                           const std::string& source) {
  if (!is_utf8(text)) fail("{}: the value is not UTF-8 text", source);
  const bool wants_text =
      parameter &&
      (parameter->type == KeyType::kFile || parameter->type == KeyType::kSpeciesNames ||
       parameter->type == KeyType::kName || parameter->type == KeyType::kNames);
  if (!text.empty() && std::string_view("[{\"'").find(text.front()) != std::string_view::npos) {
    const std::string line = fmt::format("value = {}", text);
    check_toml_shape(line, source);
    try {
      if (toml::table table = parse_shifted(line); table.size() == 1) return table;
    } catch (const toml::parse_error& error) {
      fail("{}: {} is not valid TOML: {}", source, excerpt(text), cause_of(error));
    }
    fail("{}: {} is more than one value", source, excerpt(text));
  }
  const auto is_plain = [](unsigned char c) { return c > ' ' && c != '#'; };
  if (!wants_text && std::all_of(text.begin(), text.end(), is_plain)) {
    try {
      return parse_shifted(fmt::format("value = {}", text));
    } catch (const toml::parse_error&) {
      // People also type numbers that TOML doesn't take, such as .5 and 5.
      double number = 0;
      const auto [end, error] =
          fast_float::from_chars(text.data(), text.data() + text.size(), number);
      if (error == std::errc() && end == text.data() + text.size())
        return toml::table{{"value", number}};
    }
  }
  return toml::table{{"value", std::string(text)}};
}

}  // namespace

Settings read_scene(const std::filesystem::path& file) {
  return parse_scene(read_text(file, kMaxSceneBytes), path_to_utf8(file), file.parent_path());
}

Settings parse_scene(std::string_view toml, std::string_view source,
                     const std::filesystem::path& folder) {
  Settings settings(Origin{std::make_shared<const std::string>(source), 0});
  Reader(settings, source, folder, Reader::Mode::kFile)
      .read_root(parse_toml(toml, std::string(source)));
  return settings;
}

void set_key(Settings& settings, const Key& key, const Value& value) {
  AssetLoader({}).set(settings, key, value, {});
}

Value parse_value(const Key& key, std::string_view text) {
  const Parameter& parameter = single_parameter(key);
  try {
    return value_of(parse_assigned(trim(text), &parameter, key.path()).at("value"), key);
  } catch (const Error& error) {
    fail_with({ErrorCode::kBadValue, key.path()}, "{}", error.what());
  }
}

void override_key(Settings& settings, std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos)
    fail("--set takes PATH=VALUE, such as world.seed=7, not \"{}\"", excerpt(assignment));
  const std::string_view path = trim(assignment.substr(0, equals));
  const Parameter* parameter = nullptr;
  try {
    parameter = parse_key(path).parameter;
  } catch (const Error& error) {
    rethrow(error, "--set: ");
  }
  const toml::table table = parse_assigned(trim(assignment.substr(equals + 1)), parameter, "--set");
  Reader(settings, "--set", {}, Reader::Mode::kOverride).read(split(path, '.'), table.at("value"));
}

}  // namespace volery
