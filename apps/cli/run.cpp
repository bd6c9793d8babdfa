// volery run: simulates a scene, and records it.
#include <exception>
#include <memory>
#include <system_error>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/flags.hpp"
#include "cli/interrupt.hpp"
#include "cli/recording.hpp"
#include "record/poses.hpp"

namespace volery::cli {
namespace {

constexpr const char* kRunExamples = R"(Examples:
  volery run classic --steps 500 --out last.csv
  volery run mine.toml --every 10 --out - | gzip > flight.csv.gz
  volery run mine.toml --skip 600 --rate 24 --out flock.usda
  volery run pigeons --events events.csv
  volery run mine.toml --set world.seed=3 --measures order.csv --save end.volery
  volery run tank.toml --start tracks.csv --fps 32 --out future.csv)";

struct RunFlags {
  SceneFlags scene;
  RecordingFlags recording;
  std::uint64_t steps = 1000, skip = 0;
};

/// A GPU that is lost takes the steps since the last read with it, so a run reads this often.
constexpr double kSecondsBetweenReads = 30;

struct Tally {
  std::uint64_t steps = 0;
  double seconds = 0;  ///< Spent on steps alone.
  std::exception_ptr fault;
};

/// Takes a step, and brings its boids to the host if they are wanted.
void take_step(World& world, const Recording& recording, bool last, Stopwatch& since_read,
               Tally& tally) {
  const Stopwatch watch;
  world.step();
  tally.seconds += watch.seconds();
  if (!last && !recording.is_due(world) && since_read.seconds() < kSecondsBetweenReads) return;
  world.read_boids(0, {});
  since_read = {};
}

/// A GPU's fault ends it as an interrupt does, at the step that has survived.
Tally simulate(World& world, Recording& recording, std::uint64_t steps) {
  Tally tally;
  ProgressBar bar("step", steps);
  Stopwatch since_read;
  const std::uint64_t first = world.steps();
  const bool shares_screen = recording.prints() && is_terminal(stdout);
  for (;;) {
    const bool last = tally.steps == steps || interrupted() || tally.fault;
    if (last) bar.erase();
    recording.write(world, last);
    if (last) return tally;
    if (!shares_screen) bar.show(tally.steps);
    try {
      take_step(world, recording, tally.steps + 1 == steps, since_read, tally);
    } catch (const std::system_error&) {
      tally.fault = std::current_exception();
    }
    tally.steps = world.steps() - first;
  }
}

void print_summary(const World& world, const Tally& tally, const RunFlags& flags) {
  if (tally.steps < flags.steps)
    print_note(fmt::format("{} at step {} of {}", tally.fault ? "Stopped" : "Interrupted",
                           world.steps(), world.steps() - tally.steps + flags.steps));
  const std::optional<double> order = world.polarization();
  print_note(fmt::format("{} in {}D after {} ({:g} s){}", counted(world.count(), "boid"),
                         world.dimensions(), counted(world.steps(), "step"), world.time(),
                         order ? fmt::format(": polarization {:.3f}", *order) : ""));
  const double boid_steps = static_cast<double>(tally.steps) * static_cast<double>(world.count());
  if (boid_steps > 0)
    print_note(fmt::format("The steps took {:.2f} s, {:.0f} ns per boid per step ({})",
                           tally.seconds, 1e9 * tally.seconds / boid_steps,
                           describe(flags.scene.options, world.device())));
}

/// An export's boids have to be banked and beating by its first frame, so they get poses now.
void skip_steps(World& world, const RunFlags& flags) {
  if (flags.recording.is_export()) {
    std::vector<Gesture> gestures(world.count() + 1);
    world.read({.capacity = world.count()}, {.animation = {&gestures[0].phase}});
  }
  ProgressBar bar("step", flags.skip);
  for (std::uint64_t done = 0; done < flags.skip; ++done) {
    bar.show(done);
    world.step();
  }
  world.step(0);  // This drops the last step's events.
}

void run(const RunFlags& flags) {
  World world = flags.scene.make_world();
  if (flags.skip > 0) skip_steps(world, flags);
  Recording recording(flags.recording, flags.scene, world, flags.steps);
  catch_interrupts();
  const Tally tally = simulate(world, recording, flags.steps);
  print_summary(world, tally, flags);
  print_warnings(world.warnings());
  recording.conclude();
  if (tally.fault) std::rethrow_exception(tally.fault);
}

}  // namespace

void add_run(CLI::App& app) {
  const auto flags = std::make_shared<RunFlags>();
  CLI::App& command = *app.add_subcommand("run", "Simulate a scene, and record or export it");
  add_whole(command, "--steps", flags->steps, 0, kMaxSteps,
            fmt::format("Steps to take (default: {}); 0 gives the start", flags->steps));
  add_whole(command, "--skip", flags->skip, 0, kMaxSteps, "Steps to take before those, unrecorded");
  flags->recording.add_to(command);
  flags->scene.add_to(command);
  command.footer(kRunExamples);
  command.callback([flags] { run(*flags); });
}

}  // namespace volery::cli
