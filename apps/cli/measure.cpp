// volery measure: prints the measures of each frame of a table or a tracker's file.
#include <cmath>

#include "base/limits.hpp"
#include "base/memory.hpp"
#include "base/text.hpp"
#include "base/vec3.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/flags.hpp"
#include "io/paths.hpp"

namespace volery::cli {
namespace {

constexpr const char* kMeasureExamples = R"(Examples:
  volery measure tracks.csv --fps 32 --link 200 > measures.csv
  volery measure tracks.npy --correlation
  volery run mine.toml --every 10 --out - | volery measure - --scene mine.toml --by-species)";

struct MeasureFlags {
  std::vector<std::string> files;
  std::optional<std::string> scene;
  TableOptions table;
  MeasureChoices choices;
  Options options;
};

/// Notices positions that are spread wider than the scene that wraps them.
class Extent {
 public:
  void look_at(const TrackedFrame& frame) {
    Box3f box;
    for (std::size_t i = 0; i < frame.positions.size(); i += frame.dimensions) {
      Vec3f point;
      std::copy_n(&frame.positions[i], frame.dimensions, point.at.begin());
      if (!std::isnan(point[0] + point[1] + point[2])) box.add(point);
    }
    widest_ = max_each(widest_, box.size());
  }

  void warn(std::string_view file, const Arena& arena) const {
    for (int k = 0; k < 3; ++k)
      if (arena.wrap[k] > 0 && widest_[k] > arena.wrap[k])
        print_warnings({fmt::format(
            "{}: the animals span {:g} along {}, but the scene wraps at {:g} (check world.size)",
            file, widest_[k], "xyz"[k], arena.wrap[k])});
  }

 private:
  Vec3f widest_;
};

void measure_file(const MeasureFlags& flags) {
  const std::string& name = flags.files[0];
  std::vector<std::filesystem::path> files(flags.files.size());
  std::transform(flags.files.begin(), flags.files.end(), files.begin(), path_from_utf8);
  if (is_checkpoint(files[0]))
    fail("{0} is a checkpoint (measure it with volery run {0} --steps 0 --measures -)", name);
  Arena arena;
  Vec3d wind;
  TableOptions reading = flags.table;
  if (flags.scene) {
    const Scene scene = Scene::load(*flags.scene);
    arena = Arena::of(scene);
    wind = scene.get("world.wind").vector();
    reading.dimensions = static_cast<int>(scene.get("world.size").list().size());
  }
  const std::unique_ptr<Tracks> tracks = open_tracks(files, reading);
  if (!tracks->summary().empty()) print_note(tracks->summary());
  if (tracks->has_altitude()) arena.up = 2;

  MeasureTable table("-", flags.choices);
  Extent extent;
  bool any = false;
  while (std::optional<TrackedFrame> frame = tracks->next()) {
    if (!frame->take_out(wind)) {
      print_warnings(
          {name +
           ": the scene's wind stays in the velocities, since there are no times (give --fps)"});
      wind = {};
    }
    const std::vector<std::string> species = tracks->species_names();
    if (flags.choices.by_species && species.empty() && !frame->positions.empty())
      fail("{}: --by-species needs a table with a species column", name);
    try {
      table.write(*frame, species, arena, flags.options);
    } catch (const Error& error) {
      fail("{}: frame {}: {}", name, frame->step, error.what());
    }
    extent.look_at(*frame);
    any = true;
  }
  if (!any) fail("{}: the file has no rows to measure", name);
  table.finish();
  print_warnings(tracks->warnings());
  extent.warn(name, arena);
}

}  // namespace

void add_measure(CLI::App& app) {
  const auto flags = std::make_shared<MeasureFlags>();
  CLI::App& command = *app.add_subcommand("measure", "Measure each frame of a table or of tracks");
  command
      .add_option(
          "FILE", flags->files,
          "A table (- reads one from standard input), a file for each animal, or a .npy array")
      ->type_name("")
      ->required();
  command
      .add_option("--scene", flags->scene,
                  "The scene that says which axes wrap, and what wind blows")
      ->type_name("SCENE");
  add_table_flags(command, flags->table);
  add_measure_flags(command, flags->choices);
  add_threads_flag(command, flags->options);
  command.footer(kMeasureExamples);
  command.callback([flags] { within_memory(flags->files[0], [&] { measure_file(*flags); }); });
}

}  // namespace volery::cli
