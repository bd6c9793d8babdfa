// volery view and volery render: their flags. The drawing is in apps/view.
#include <memory>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/flags.hpp"
#include "cli/requests.hpp"
#include "io/paths.hpp"

namespace volery::cli {
namespace {

constexpr int kLongestSide = 16384;  // pixels

constexpr const char* kViewExamples = R"(Examples:
  volery view
  volery view mine.toml          Reloads the file whenever it is saved
  volery view classic --why 0 --follow 0 --set world.camera.zoom=6)";

constexpr const char* kRenderExamples = R"(Examples:
  volery render school --out school.png --size 1920x1080
  volery render murmuration --skip 600 --steps 900 --out dusk.mp4
  volery render classic --set world.index=tree --show index --out tree.gif)";

std::array<int, 2> size_in(const std::string& text) {
  const std::string lowered = lower(text);
  const std::vector<std::string_view> sides = split(lowered, 'x');
  if (sides.size() != 2)
    fail("--size must be a width and a height, such as 1280x720, not \"{}\"", excerpt(text));
  const auto side = [&](int k) {
    return static_cast<int>(
        whole_number("each side of --size", std::string(sides[k]), 1, kLongestSide));
  };
  return {side(0), side(1)};
}

void switch_on(view::Request& request, const std::string& overlays) {
  for (const std::string_view part : split(overlays, ',')) {
    const std::string name = lower(trim(part));
    if (name != "index" && name != "turbulence" && name != "routes")
      fail("--show has no overlay \"{}\"{}", excerpt(part),
           suggest(name, {"index", "turbulence", "routes"}));
    (name == "index"    ? request.show_index
     : name == "routes" ? request.show_routes
                        : request.show_turbulence) = true;
  }
}

/// Adds the flags that both commands take, and has `command` call `draw`.
template <class Request>
void finish_command(CLI::App& command, const std::shared_ptr<Request>& request,
                    void (*draw)(const Request&)) {
  command
      .add_option_function<std::string>(
          "--size", [request](const std::string& text) { request->size = size_in(text); },
          "In pixels (default: 1280x720)")
      ->type_name("WxH");
  command
      .add_option_function<std::string>(
          "--show", [request](const std::string& text) { switch_on(*request, text); },
          "Overlays: index, turbulence or routes, with commas between them")
      ->type_name("NAMES")
      ->trigger_on_parse();
  const auto add_boid = [&](const std::string& flag, std::optional<Id>& id, const char* help) {
    const auto read = [flag, &id](const std::string& text) {
      id = static_cast<Id>(whole_number(flag, text, 0, UINT32_MAX));
    };
    command.add_option_function<std::string>(flag, read, help)->type_name("ID");
  };
  add_boid("--why", request->why, "Show what this boid sees, and why it turns");
  add_boid("--follow", request->follow, "Keep this boid in the middle");

  const auto flags = std::make_shared<SceneFlags>();
  flags->scene = request->scene;
  flags->add_to(command);
  request->make_world = [flags, &out = request->out](const std::string& scene) {
    if (scene == flags->scene) {
      World world = flags->make_world();
      if (out) flags->check_output(*out, extension_of(path_from_utf8(*out)), world.scene());
      return world;
    }
    SceneFlags other;
    other.scene = scene;
    other.options = flags->options;
    other.device = flags->device;
    return other.make_world();
  };
  command.callback([=] {
    if (request->why && request->follow && request->why != request->follow)
      fail("--why and --follow must name the same boid");
    request->scene = flags->scene;
    request->from_table = flags->start.has_value();
    request->options = flags->options;
    request->device = flags->device;
    draw(*request);
  });
}

}  // namespace

void add_view(CLI::App& app, char** command_line) {
  const auto request = std::make_shared<view::ViewRequest>();
  request->command_line = command_line;
  request->scene = "murmuration";
  CLI::App& command = *app.add_subcommand("view", "Watch a scene in a window, and tune it");
  command.add_flag("--paused", request->paused, "Open at rest");
  command
      .add_option("--save", request->out,
                  "Where the Save button writes: a scene (.toml) or a checkpoint (.volery)")
      ->type_name("FILE");
  finish_command(command, request, view::show);
  command.footer(kViewExamples);
}

void add_render(CLI::App& app, char** command_line) {
  const auto request = std::make_shared<view::RenderRequest>();
  request->command_line = command_line;
  CLI::App& command = *app.add_subcommand("render", "Draw a picture or a video, with no display");
  command
      .add_option("--out", request->out,
                  "A .png, .gif or .mp4 file, or a sequence such as f%04d.png")
      ->type_name("FILE")
      ->required();
  add_whole(
      command, "--steps", request->steps, 0, kMaxSteps,
      fmt::format("Steps to film, or to take before a picture (default: {})", request->steps));
  add_whole(command, "--skip", request->skip, 0, kMaxSteps, "Steps to take before those");
  add_whole(command, "--every", request->every, 1, kMaxSteps,
            "Steps from frame to frame (default: real time)")
      ->type_name("K");
  add_positive(command, "--rate", request->rate, "Frames per second (default: 30, or 25 in a GIF)");
  add_positive(command, "--orbit", request->orbit, "Circle a 3D scene once in this many seconds");
  command.add_flag("--piped", request->is_piped)->group("");
  finish_command(command, request, view::render);
  command.footer(kRenderExamples);
}

}  // namespace volery::cli
