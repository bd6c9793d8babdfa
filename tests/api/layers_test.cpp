// The table of docs/internals/architecture.md is the order of the folders.
#include <gtest/gtest.h>

#include <filesystem>
#include <set>

#include "base/text.hpp"
#include "io/text_file.hpp"

namespace volery {
namespace {

/// From each line that starts with `prefix`, what follows up to `end`.
std::vector<std::string> cut_from(const std::filesystem::path& file, std::string_view prefix,
                                  char end) {
  if (std::filesystem::is_directory(file)) return {};
  const std::string text = read_text(file, 1 << 20);
  std::vector<std::string> cuts;
  for (const std::string_view line : split(text, '\n'))
    if (line.starts_with(prefix)) cuts.emplace_back(split(line.substr(prefix.size()), end).front());
  return cuts;
}

TEST(Architecture, AFolderIncludesOnlyFromThoseAboveIt) {
  const std::filesystem::path root = VOLERY_SOURCE_DIR;
  std::set<std::string> above{"volery"};
  for (const std::string top : {"src", "apps"}) {
    for (const std::string& name :
         cut_from(root / "docs/internals/architecture.md", "| `" + top + "/", '`')) {
      above.insert(name);
      for (const auto& file : std::filesystem::recursive_directory_iterator(root / top / name))
        for (const std::string& folder : cut_from(file.path(), "#include \"", '/'))
          EXPECT_TRUE(above.contains(folder)) << file.path() << " includes from " << folder;
    }
    for (const auto& entry : std::filesystem::directory_iterator(root / top))
      EXPECT_TRUE(!entry.is_directory() || above.contains(entry.path().filename().string()))
          << entry.path() << " is not in the table";
  }
}

TEST(Architecture, AppsAndBindingsUseOnlyThePublicApi) {
  const std::filesystem::path root = VOLERY_SOURCE_DIR;
  const std::set<std::string> plumbing{"io/output_file.hpp", "io/paths.hpp", "io/text_file.hpp"};
  std::set<std::string> internal;
  for (const char* top :
       {"apps", "bindings/python/native", "bindings/web/native", "bindings/godot/native"})
    for (const auto& file : std::filesystem::recursive_directory_iterator(root / top))
      for (const std::string& header : cut_from(file.path(), "#include \"", '"'))
        if (std::filesystem::exists(root / "src" / header) && !header.starts_with("base/") &&
            !header.starts_with("tracks/") && !plumbing.contains(header))
          internal.insert(file.path().filename().string() + ": " + header);
  // The program and the benchmark report on a GPU's driver, timers and shaders.
  EXPECT_EQ(internal, (std::set<std::string>{
                          "amd_compiler.cpp: gpu/columns.hpp", "amd_compiler.cpp: gpu/device.hpp",
                          "bench.cpp: api/world_access.hpp", "main.cpp: api/world_access.hpp",
                          "main.cpp: gpu/flocks.hpp"}));
}

}  // namespace
}  // namespace volery
