// volery run: simulates a scene, and records it.
#include <memory>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/flags.hpp"
#include "cli/interrupt.hpp"
#include "io/frame_writer.hpp"

namespace volery::cli {
namespace {

constexpr std::uint64_t kMostSteps = 1'000'000'000'000'000;

constexpr const char* kExamples = R"(Examples:
  volery run classic --steps 500 --out last.csv
  volery run mine.toml --every 10 --out - | gzip > flight.csv.gz
  volery run mine.toml --set world.seed=3 --set species.boid.cohesion.weight=2
  volery run tank.toml --start tracks.csv --fps 32 --out future.csv)";

struct RunFlags {
  SceneFlags scene;
  std::uint64_t steps = 1000;
  std::uint64_t every = 0;  ///< 0 writes only the last step.
  std::optional<std::string> out;
};

struct Tally {
  std::uint64_t steps = 0, frames = 0;
  double seconds = 0;  ///< Spent on steps alone.
};

Tally simulate(World& world, FrameWriter* writer, const RunFlags& flags) {
  Tally tally;
  ProgressBar bar("step", flags.steps);
  const bool shares_screen = flags.out == "-" && flags.every > 0 && is_terminal(stdout);
  for (;;) {
    const bool last = tally.steps == flags.steps || interrupted();
    if (writer && (flags.every > 0 ? tally.steps % flags.every == 0 : last)) {
      if (flags.out == "-" && last) bar.erase();
      writer->write(world);
      ++tally.frames;
    }
    if (last) return tally;
    if (!shares_screen) bar.show(tally.steps);
    const Stopwatch watch;
    world.step();
    tally.seconds += watch.seconds();
    ++tally.steps;
  }
}

void print_summary(const World& world, const Tally& tally, const RunFlags& flags) {
  if (tally.steps < flags.steps)
    print_note(fmt::format("Interrupted at step {} of {}", tally.steps, flags.steps));
  const std::optional<double> order = world.polarization();
  print_note(fmt::format("{} in {}D after {} ({:g} s){}", counted(world.count(), "boid"),
                         world.dimensions(), counted(tally.steps, "step"), world.time(),
                         order ? fmt::format(": polarization {:.3f}", *order) : ""));
  const double boid_steps = static_cast<double>(tally.steps) * static_cast<double>(world.count());
  if (boid_steps > 0)
    print_note(fmt::format("The steps took {:.2f} s, {:.0f} ns per boid per step ({})",
                           tally.seconds, 1e9 * tally.seconds / boid_steps,
                           describe(flags.scene.options)));
  if (flags.out)
    print_note(fmt::format("Wrote {} to {}", counted(tally.frames, "frame"),
                           *flags.out == "-" ? "standard output" : *flags.out));
}

void run(const RunFlags& flags) {
  World world = flags.scene.make_world();
  if (flags.every > 0 && !flags.out) print_warnings({"--every has no effect without --out"});
  const std::unique_ptr<FrameWriter> writer = flags.out ? open_frame_writer(*flags.out) : nullptr;
  catch_interrupts();
  const Tally tally = simulate(world, writer.get(), flags);
  if (writer) writer->finish();
  print_summary(world, tally, flags);
}

}  // namespace

void add_run(CLI::App& app) {
  const auto flags = std::make_shared<RunFlags>();
  CLI::App& command = *app.add_subcommand("run", "Simulate a scene, and record it as a table");
  add_whole(command, "--steps", flags->steps, 0, kMostSteps,
            fmt::format("Steps to take (default: {}); 0 gives the start", flags->steps));
  command.add_option("--out", flags->out, "Write a boid table: a .csv file, or - to print it")
      ->type_name("FILE");
  add_whole(command, "--every", flags->every, 1, kMostSteps,
            "Write steps 0, K, 2K, ... (default: only the last)")
      ->type_name("K");
  flags->scene.add_to(command);
  command.footer(kExamples);
  command.callback([flags] { run(*flags); });
}

}  // namespace volery::cli
