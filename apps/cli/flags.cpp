#include "cli/flags.hpp"

#include <cmath>
#include <cstdlib>

#include "base/limits.hpp"
#include "base/runner.hpp"
#include "base/simd.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "io/paths.hpp"
#include "tracks/start_table.hpp"

namespace volery::cli {
namespace {

/// NaN for what is no number.
double number_in(const std::string& text) {
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  return text.empty() || *end != 0 ? std::nan("") : value;
}

}  // namespace

std::uint64_t whole_number(const std::string& flag, const std::string& text, std::uint64_t least,
                           std::uint64_t most) {
  const double value = number_in(text);
  if (value != std::floor(value) || value < static_cast<double>(least) ||
      value > static_cast<double>(most))
    fail("{} must be a whole number from {} to {}, not \"{}\"", flag, least, most, excerpt(text));
  return static_cast<std::uint64_t>(value);
}

CLI::Option* add_positive(CLI::App& command, const std::string& flag, std::optional<double>& value,
                          const std::string& help) {
  const auto read = [flag, &value](const std::string& text) {
    value = number_in(text);
    if (!(*value > 0) || std::isinf(*value))
      fail("{} must be a number above 0, not \"{}\"", flag, excerpt(text));
  };
  return command.add_option_function<std::string>(flag, read, help)->type_name("X");
}

std::vector<CLI::Option*> add_table_flags(CLI::App& command, TableOptions& options) {
  return {
      add_positive(command, "--fps", options.fps, "Frames per second, in place of a time column"),
      command
          .add_option(
              "--columns", options.columns,
              "Which column is which, by name or by number from 1, as in id=fish,time=t,x=3,y=4")
          ->type_name("LIST"),
      add_positive(command, "--resample", options.resample,
                   "Put animals with their own clocks on frames this many seconds apart")};
}

void add_threads_flag(CLI::App& command, Options& options) {
  add_whole(command, "--threads", options.threads, 0, kMaxThreads,
            "Threads to use (default: 0, for all cores)");
}

void add_compute_flags(CLI::App& command, Options& options, std::string& device) {
  add_threads_flag(command, options);
  command.add_option("--simd", options.simd, "auto (default), or a target from volery --version")
      ->type_name("NAME");
  command
      .add_option("--device", device,
                  "cpu (default), gpu, gpu:N as in --version, or auto for the faster one")
      ->type_name("NAME");
}

std::string describe(const Options& options, const std::string& device) {
  if (device != "cpu") return device;
  return fmt::format("{}, {}", find_target(options.simd).name,
                     counted(Runner(options.jobs, options.threads).threads(), "thread"));
}

std::vector<CLI::Option*> add_measure_flags(CLI::App& command, MeasureChoices& choices) {
  CLI::Option* link = add_positive(
      command, "--link", choices.link,
      "Animals closer than this are one group (default: the scene's largest vision radius)");
  CLI::Option* by_species =
      command.add_flag("--by-species", choices.by_species, "Measure each species apart");
  CLI::Option* correlation = command
                                 .add_flag("--correlation", choices.correlation,
                                           "Give the velocity correlation by distance instead")
                                 ->excludes(link);
  CLI::Option* structure = command
                               .add_flag("--structure", choices.structure,
                                         "Give the largest group's shape and inner order instead")
                               ->excludes(correlation);
  CLI::Option* mixing =
      add_positive(command, "--mixing", choices.mixing,
                   "Give diffusion and neighbor turnover instead, at lags up to X seconds")
          ->excludes(correlation, structure);
  return {link, by_species, correlation, structure, mixing};
}

void SceneFlags::add_to(CLI::App& command) {
  command.add_option("SCENE", scene, "A TOML file, a checkpoint, or a name from volery scenes")
      ->type_name("")
      ->required(scene.empty());
  command
      .add_option_function<std::string>(
          "--set", [this](const std::string& text) { overrides.push_back(text); },
          "Override a key of the scene; can be repeated")
      ->type_name("PATH=VALUE")
      ->trigger_on_parse();
  command.add_option("--start", start, "Start from the last frame of a boid table (CSV)")
      ->type_name("FILE");
  for (CLI::Option* option : add_table_flags(command, table)) option->needs("--start");
  add_compute_flags(command, options, device);
}

Scene SceneFlags::overridden(Scene loaded) const {
  for (const std::string& assignment : overrides) loaded.override_key(assignment);
  print_warnings(loaded.warnings());
  return loaded;
}

World SceneFlags::make_world() const {
  World world = start_world();
  world.set_device(device);
  if (const std::string why = world.why_cpu(); !why.empty())
    print_note("Running on the CPU: " + why);
  return world;
}

World SceneFlags::start_world() const {
  if (!start && is_checkpoint(path_from_utf8(scene))) {
    World world = World::load(path_from_utf8(scene), options);
    const Scene changed = overridden(world.scene());
    if (!overrides.empty()) world.set_scene(changed);
    return world;
  }
  const Scene loaded = overridden(Scene::load(scene));
  if (!start) return World(loaded, options);

  const Start read = read_start(path_from_utf8(*start), loaded, table);
  print_note(read.summary);
  print_warnings(read.warnings);
  return read.world_of(loaded, options);
}

void SceneFlags::check_output(const std::string& file, std::string_view format,
                              const Scene& loaded) const {
  const auto protect = [&](std::string_view name, std::string_view what) {
    const std::filesystem::path input = path_from_utf8(name);
    std::error_code unknown;
    if (file != "-" && std::filesystem::is_regular_file(input, unknown) &&
        std::filesystem::equivalent(path_from_utf8(file), input, unknown))
      fail("can't write {}: that would replace {}", file, what);
  };
  const bool resumes = is_checkpoint(path_from_utf8(scene));
  if (format != (resumes ? ".volery" : ".toml"))
    protect(scene, resumes ? "the checkpoint" : "the scene");
  if (start && format != ".csv") protect(*start, "the start table");
  for (const char* section : {"obstacles", "formations"})
    for (const std::string& name : loaded.names(section))
      if (const std::string item = fmt::format("{}.{}", section, name);
          loaded.is_set(item + ".file"))
        protect(loaded.get(item + ".file").text(), "the file of " + item);
}

}  // namespace volery::cli
