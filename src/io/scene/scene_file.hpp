// Scenes as TOML, and the files that they name.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "scene/settings.hpp"

namespace volery {

Settings read_scene(const std::filesystem::path& file);

/// Messages call the text `source`. The files that it names are relative to `folder`.
Settings parse_scene(std::string_view toml, std::string_view source,
                     const std::filesystem::path& folder);

/// Sets one key, and reads the file that it names, if any, relative to the working folder.
void set_key(Settings& settings, const Key& key, const Value& value);

/// A key's value from TOML or a bare word.
Value parse_value(const Key& key, std::string_view text);

/// Does `--set PATH=VALUE`. After an `Error`, part of an inline table may have been set.
void override_key(Settings& settings, std::string_view assignment);

/// The keys that were given, as TOML for a file in `folder`.
std::string scene_to_toml(const Settings& settings, const std::filesystem::path& folder);

}  // namespace volery
