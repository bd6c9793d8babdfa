// The files of scenes/, which the build embeds in the library.
#pragma once

#include <string_view>
#include <vector>

namespace volery {

struct BuiltInScene {
  std::string_view name;
  std::string_view description;  ///< The comment on its first line.
  std::string_view text;
};

/// Sorted by name.
const std::vector<BuiltInScene>& built_in_scenes();

/// Ignores letter case. An unknown name is an `Error` that suggests the nearest.
const BuiltInScene& built_in_scene(std::string_view name);

}  // namespace volery
