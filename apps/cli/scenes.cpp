// volery scenes: lists the built-in scenes, or prints one.
#include <algorithm>
#include <memory>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "volery/scene.hpp"

namespace volery::cli {
namespace {

constexpr const char* kScenesExamples = R"(Examples:
  volery scenes
  volery scenes classic > mine.toml)";

std::string scene_list() {
  std::size_t width = 0;
  for (const std::string& name : scenes()) width = std::max(width, name.size());
  std::string text;
  for (const std::string& name : scenes())
    text += fmt::format("{:<{}}  {}\n", name, width, describe_scene(name));
  return text;
}

}  // namespace

void add_scenes(CLI::App& app) {
  const auto name = std::make_shared<std::string>();
  CLI::App& command =
      *app.add_subcommand("scenes", "List the built-in scenes, or print one to start from");
  command.add_option("NAME", *name, "The scene to print, as TOML")->type_name("");
  command.footer(kScenesExamples);
  command.callback([name] { print_data(name->empty() ? scene_list() : scene_text(*name)); });
}

}  // namespace volery::cli
