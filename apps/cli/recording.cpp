#include "cli/recording.hpp"

#include <array>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/figures.hpp"
#include "cli/flags.hpp"
#include "io/paths.hpp"
#include "record/table_writer.hpp"

namespace volery::cli {
namespace {

namespace fs = std::filesystem;

/// One of `extensions`. A name without any, such as "-" or a pipe's, stands for the first.
std::string format_of(const fs::path& file, const std::vector<std::string>& extensions) {
  std::string extension = extension_of(file);
  if (std::count(extensions.begin(), extensions.end(), extension) > 0) return extension;
  std::error_code unknown;
  if (extension.empty() || fs::is_other(file, unknown)) return extensions.front();
  fail("can't write {}: no format has the extension {} (expected {})", file.string(),
       excerpt(extension), list_choices(extensions));
}

std::unique_ptr<FrameWriter> open_out(const RecordingFlags& flags, const World& world) {
  const fs::path file = *flags.out;
  for (const char* picture : {".png", ".gif", ".mp4"})
    if (extension_of(file) == picture)
      fail("can't write {}: pictures and video come from volery render", file.string());
  const std::string format = format_of(file, {".csv", ".usda", ".glb", ".xyz", ".npy"});
  ExportOptions options{flags.convention, {}};
  Convention& convention = options.convention;
  if (format == ".csv") {
    if (convention.z_up || convention.ground)
      print_warnings({"--z-up and --ground have no effect on a table, which has the scene's axes"});
    return open_table_writer(file);
  }
  if (convention.ground && world.dimensions() == 3)
    print_warnings({"--ground has no effect on a 3D world"});
  if (format == ".xyz") return open_xyz_writer(file, world, options);
  if (format == ".npy") return open_npy_writer(file, world, options);

  if (flags.every == 0) print_warnings({"only the last step is written (--every 1 animates it)"});
  options.figures = figures_of(world.scene(), world.dimensions() == 2 && !convention.ground);
  if (format == ".usda") return open_usd_writer(file, world, options);
  if (std::exchange(convention.z_up, false))
    print_warnings({"--z-up has no effect on .glb, which is always Y-up (importers turn it)"});
  return open_gltf_writer(file, world, options);
}

fs::path identity_of(const fs::path& file) {
  std::error_code unknown;
  const fs::path whole = fs::weakly_canonical(fs::absolute(file, unknown), unknown);
  return unknown ? file : whole;
}

void check_distinct(const RecordingFlags& flags) {
  const std::array files{std::pair{"--out", flags.out}, std::pair{"--measures", flags.measures},
                         std::pair{"--save", flags.save}};
  for (const auto& [flag, file] : files) {
    for (const auto& [other_flag, other] : files) {
      if (&other == &file || !file || !other || *file == "/dev/null") continue;
      if (identity_of(*file) == identity_of(*other))
        fail("{} and {} can't both write to {}", flag, other_flag, *file);
    }
  }
}

std::string place_of(const std::string& file) { return file == "-" ? "standard output" : file; }

}  // namespace

void RecordingFlags::add_to(CLI::App& command) {
  CLI::Option* has_out =
      command
          .add_option("--out", out, "Write a .csv table (- prints it), .usda, .glb, .xyz or .npy")
          ->type_name("FILE");
  add_whole(command, "--every", every, 1, kMostSteps,
            "Write steps 0, K, 2K, ... (default: the last for --out, all for --measures)")
      ->type_name("K");
  command.add_flag("--z-up", convention.z_up, "Export with +Z up, in place of +Y")->needs(has_out);
  command.add_flag("--ground", convention.ground, "Export a 2D world lying on the ground")
      ->needs(has_out);
  CLI::Option* has_measures =
      command.add_option("--measures", measures, "Write the flock's measures as CSV")
          ->type_name("FILE");
  for (CLI::Option* option : add_measure_flags(command, choices)) option->needs(has_measures);
  command.add_option("--save", save, "Write a .volery checkpoint at the end")->type_name("FILE");
}

Recording::Recording(const RecordingFlags& flags, const World& world) : flags_(flags) {
  check_distinct(flags);
  if (flags.every > 0 && !flags.out && !flags.measures)
    print_warnings({"--every has no effect without --out or --measures"});
  if (flags.measures) {
    format_of(*flags.measures, {".csv"});
    measures_.emplace(*flags.measures, flags.choices);
  }
  if (flags.save) {
    format_of(*flags.save, {".volery"});
    save_.emplace(*flags.save);
  }
  if (flags.out) out_ = open_out(flags, world);
}

bool Recording::prints() const {
  return flags_.measures == "-" || (flags_.out == "-" && flags_.every > 0);
}

// Steps count from the world's start, so a resumed run writes those that an unbroken one would.
void Recording::write(World& world, bool last) {
  const bool due = flags_.every == 0 || world.steps() % flags_.every == 0;
  if (out_ && due && (last || flags_.every > 0)) {
    out_->write(world);
    ++frames_;
  }
  if (measures_ && due) {
    measures_->write(world);
    ++measured_;
  }
}

// All that can fill a disk comes before the first file takes its name.
void Recording::finish(const World& world) {
  if (save_) {
    const std::vector<std::byte> bytes = world.to_bytes();
    save_->write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }
  if (out_) out_->finish();
  if (measures_) measures_->finish();
  if (save_) save_->commit();
}

void Recording::print_summary() const {
  if (out_)
    print_note(fmt::format("Wrote {} to {}", counted(frames_, "frame"), place_of(*flags_.out)));
  if (measures_)
    print_note(fmt::format("Wrote the measures of {} to {}", counted(measured_, "step"),
                           place_of(*flags_.measures)));
  if (save_) print_note(fmt::format("Wrote a checkpoint to {}", place_of(*flags_.save)));
}

}  // namespace volery::cli
