#include "cli/recording.hpp"

#include <array>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "export/open_export.hpp"
#include "io/paths.hpp"
#include "record/checkpoint_writer.hpp"
#include "record/event_writer.hpp"
#include "record/table_writer.hpp"

namespace volery::cli {
namespace {

namespace fs = std::filesystem;

/// A frame that is due at a step's end, but for rounding, belongs to that step.
constexpr double kAllButRounding = 1 + 1e-12;

/// One of `extensions`. A name without any, such as "-" or a pipe's, stands for the first.
std::string format_of(const std::string& name, const std::vector<std::string>& extensions) {
  const fs::path file = path_from_utf8(name);
  std::string extension = extension_of(file);
  if (std::count(extensions.begin(), extensions.end(), extension) > 0) return extension;
  std::error_code unknown;
  if (extension.empty() || fs::is_other(file, unknown)) return extensions.front();
  fail("can't write {}: no format has the extension {} (expected {})", name, excerpt(extension),
       list_choices(extensions));
}

std::string out_format_of(const std::string& name) {
  for (const char* picture : {".png", ".gif", ".mp4"})
    if (extension_of(path_from_utf8(name)) == picture)
      fail("can't write {}: pictures and video come from volery render", name);
  return format_of(name, {".csv", ".usda", ".glb", ".xyz", ".npy"});
}

std::unique_ptr<FrameWriter> open_out(const RecordingFlags& flags, const SceneFlags& inputs,
                                      const World& world, std::uint64_t frames) {
  const fs::path file = path_from_utf8(*flags.out);
  const std::string format = out_format_of(*flags.out);
  inputs.check_output(*flags.out, format, world.scene());
  const Convention& convention = flags.convention;
  if (format == ".csv") {
    if (flags.rate) fail("--rate is for an export; a table holds whole steps, which --every picks");
    if (convention.z_up || convention.ground)
      print_warnings({"--z-up and --ground have no effect on a table, which has the scene's axes"});
    return open_table_writer(file);
  }
  if (convention.ground && world.dimensions() == 3)
    print_warnings({"--ground has no effect on a 3D world"});
  if ((format == ".usda" || format == ".glb") && flags.every == 0 && !flags.rate)
    print_warnings({"only the last step is written (--every 1 animates it)"});
  if (format == ".glb" && convention.z_up)
    print_warnings({"--z-up has no effect on .glb, which is always Y-up (importers turn it)"});
  return open_export(file, format, world, convention, frames);
}

fs::path identity_of(const std::string& name) {
  const fs::path file = path_from_utf8(name);
  std::error_code unknown;
  const fs::path whole = fs::weakly_canonical(fs::absolute(file, unknown), unknown);
  return unknown ? file : whole;
}

void check_distinct(const RecordingFlags& flags) {
  const std::array files{std::pair{"--out", flags.out}, std::pair{"--measures", flags.measures},
                         std::pair{"--events", flags.events}, std::pair{"--save", flags.save}};
  for (const auto& [flag, file] : files) {
    for (const auto& [other_flag, other] : files) {
      if (&other == &file || !file || !other || *file == "/dev/null") continue;
      if (identity_of(*file) == identity_of(*other))
        fail("{} and {} can't both write to {}", flag, other_flag, *file);
    }
  }
}

std::string place_of(const std::string& file) { return file == "-" ? "standard output" : file; }

/// How many of the steps from the world's to `steps` later are multiples of `every`.
std::uint64_t frames_due(const World& world, std::uint64_t steps, std::uint64_t every) {
  if (every == 0) return 1;
  const std::uint64_t first = (world.steps() + every - 1) / every;
  return (world.steps() + steps) / every + 1 - first;
}

/// A run that can't reach its end may be meant to be interrupted, so that only gets a warning.
void check_disk(const std::string& file, std::uint64_t frame_size, std::uint64_t frames) {
  std::error_code unknown;
  if (file == "-" || frames == 0 || fs::is_other(path_from_utf8(file), unknown)) return;
  const fs::space_info disk = fs::space(identity_of(file).parent_path(), unknown);
  const double size = static_cast<double>(frame_size) * static_cast<double>(frames);
  // Some network disks report no size at all.
  if (unknown || disk.capacity == 0 || size <= static_cast<double>(disk.free)) return;
  const std::string lack = fmt::format("{} needs at least {}, and its disk has {} free", file,
                                       size_text(size), size_text(disk.free));
  if (frame_size > disk.free) throw std::runtime_error(lack);
  print_warnings({lack});
}

}  // namespace

void RecordingFlags::add_to(CLI::App& command) {
  CLI::Option* has_out =
      command
          .add_option("--out", out, "Write a .csv table (- prints it), .usda, .glb, .xyz or .npy")
          ->type_name("FILE");
  add_whole(command, "--every", every, 1, kMaxSteps,
            "Write steps 0, K, 2K, ... (default: the last for --out, all for --measures)")
      ->type_name("K");
  add_positive(command, "--rate", rate,
               "Export this many frames a second, between steps if need be")
      ->type_name("FPS")
      ->needs(has_out);
  command.add_flag("--z-up", convention.z_up, "Export with +Z up, in place of +Y")->needs(has_out);
  command.add_flag("--ground", convention.ground, "Export a 2D world lying on the ground")
      ->needs(has_out);
  CLI::Option* has_measures =
      command.add_option("--measures", measures, "Write the flock's measures as CSV")
          ->type_name("FILE");
  for (CLI::Option* option : add_measure_flags(command, choices)) option->needs(has_measures);
  command.add_option("--events", events, "Write what happens to the boids as CSV")
      ->type_name("FILE");
  command.add_option("--save", save, "Write a .volery checkpoint at the end")->type_name("FILE");
}

bool RecordingFlags::is_export() const { return out && out_format_of(*out) != ".csv"; }

Recording::Recording(const RecordingFlags& flags, const SceneFlags& inputs, const World& world,
                     std::uint64_t steps)
    : start_(world.time()) {
  check_distinct(flags);
  if (flags.rate && flags.every > 0 && !flags.measures)
    print_warnings({"--every has no effect beside --rate"});
  if (flags.every > 0 && !flags.out && !flags.measures)
    print_warnings({"--every has no effect without --out or --measures"});
  // The checkpoint is first to be completed, since all else can be made again from it.
  if (flags.save) {
    inputs.check_output(*flags.save, format_of(*flags.save, {".volery"}), world.scene());
    outputs_.push_back({*flags.save, [](std::uint64_t) { return std::string("a checkpoint"); }, 0,
                        std::make_unique<CheckpointFile>(path_from_utf8(*flags.save))});
  }
  if (flags.measures) {
    format_of(*flags.measures, {".csv"});
    inputs.check_output(*flags.measures, "measures", world.scene());
    outputs_.push_back(
        {*flags.measures,
         [](std::uint64_t rows) { return "the measures of " + counted(rows, "step"); },
         std::max<std::uint64_t>(flags.every, 1),
         std::make_unique<MeasureTable>(path_from_utf8(*flags.measures), flags.choices)});
  }
  if (flags.events) {
    format_of(*flags.events, {".csv"});
    inputs.check_output(*flags.events, "events", world.scene());
    outputs_.push_back(
        {*flags.events,
         [](std::uint64_t frames) { return "the events of " + counted(frames - 1, "step"); }, 1,
         open_event_writer(path_from_utf8(*flags.events))});
  }
  const auto frames_of = [&](std::uint64_t every, std::optional<double> rate) {
    const double seconds = static_cast<double>(steps) * world.scene().get("world.dt").number();
    return rate ? static_cast<std::uint64_t>(std::min(seconds * *rate * kAllButRounding, 1e18)) + 1
                : frames_due(world, steps, every);
  };
  if (flags.out)
    outputs_.push_back({*flags.out, [](std::uint64_t frames) { return counted(frames, "frame"); },
                        flags.rate ? 1 : flags.every,
                        open_out(flags, inputs, world, frames_of(flags.every, flags.rate)), 0,
                        flags.rate});
  for (const Output& output : outputs_)
    check_disk(output.file, output.writer->least_frame_size(world),
               frames_of(output.every, output.rate));
}

bool Recording::prints() const {
  return std::any_of(outputs_.begin(), outputs_.end(),
                     [](const Output& output) { return output.file == "-" && output.every > 0; });
}

bool Recording::is_due(const World& world) const {
  return std::any_of(outputs_.begin(), outputs_.end(), [&](const Output& output) {
    return output.every > 0 && world.steps() % output.every == 0;
  });
}

void Recording::write_due(Output& output, World& world) const {
  if (!output.rate) {
    output.writer->write(world);
    ++output.frames;
    return;
  }
  const auto due = [&] { return start_ + static_cast<double>(output.frames) / *output.rate; };
  for (; due() <= world.time() * kAllButRounding && !interrupted(); ++output.frames)
    static_cast<Export&>(*output.writer).write_at(world, due());
}

// Steps count from the world's start, so a resumed run writes those that an unbroken one would.
void Recording::write(World& world, bool last) {
  const bool is_new = world.steps() >= next_step_;
  next_step_ = world.steps() + 1;
  for (Output& output : outputs_) {
    if (!output.writer) continue;
    try {
      if (output.every == 0 ? last : is_new && world.steps() % output.every == 0)
        write_due(output, world);
      if (last) output.writer->finish();
    } catch (const std::exception& error) {
      const auto working = [](const Output& other) { return other.writer != nullptr; };
      if (std::count_if(outputs_.begin(), outputs_.end(), working) == 1) throw;
      const bool memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
      print_note(fmt::format("volery: {} (the other files go on)",
                             memory ? "out of memory for " + output.file : error.what()));
      output.writer.reset();  // which frees its part of the disk
    }
  }
}

void Recording::conclude() const {
  std::vector<std::string> lost;
  for (auto output = outputs_.rbegin(); output != outputs_.rend(); ++output) {
    if (output->writer) {
      print_note(
          fmt::format("Wrote {} to {}", output->summary(output->frames), place_of(output->file)));
    } else {
      lost.push_back(place_of(output->file));
    }
  }
  if (!lost.empty()) throw std::runtime_error("could not write " + list_choices(lost));
}

}  // namespace volery::cli
