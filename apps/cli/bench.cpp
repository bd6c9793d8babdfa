// volery bench: times the whole step on standard workloads.
#include <algorithm>
#include <fstream>
#include <limits>
#include <memory>

#include "api/world_access.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "cli/bench_frames.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/flags.hpp"
#include "cli/interrupt.hpp"
#include "cli/workloads.hpp"

#ifdef __APPLE__
#include <sys/resource.h>
#endif

namespace volery::cli {
namespace {

constexpr int kTimedSteps = 20;
constexpr std::size_t kSampledBoids = 500;
constexpr std::string_view kBaseline = "uniform-3d";

struct BenchFlags {
  std::vector<std::string> names;
  std::string models;
  std::uint32_t boids = 100'000;
  std::optional<double> neighbors = 30;
  std::uint32_t turns = 5;
  bool phases = false, frames = false, scenes = false, real_time = false;
  Options options;
  std::string device = "cpu";
};

struct Entry {
  std::string_view name;
  Workload workload;
  double nanoseconds = std::numeric_limits<double>::infinity();  ///< Per boid per step, at best.
  Profile phases{};  ///< Of that turn, also in nanoseconds per boid per step.
  double seen = 0;
  double start = std::numeric_limits<double>::infinity();  ///< Seconds to make the world, at best.

  /// Of a workload that has run on a GPU.
  struct OnGpu {
    std::string device;
    double step = 0;  ///< Seconds, as are the profile's.
    gpu::Profile profile;
    double bytes_per_boid = 0;
  };
  std::optional<OnGpu> on_gpu{};
};

World make_world(const Workload& workload, const Options& options, std::string_view device) {
  World world = workload.boids ? World(workload.scene, *workload.boids, options)
                               : World(workload.scene, options);
  world.set_device(device);
  return world;
}

/// Of all workloads, those that the device refuses are left out.
bool runs_on(const Entry& entry, const BenchFlags& flags) {
  if (flags.device == "cpu") return true;
  try {
    World(entry.workload.scene, std::span<const Boid>()).set_device(flags.device);
    return true;
  } catch (const Error& refusal) {
    if (!flags.names.empty() || entry.name == workload_kinds().front().name) throw;
    print_note(fmt::format("{} is left out: {}", entry.name, refusal.what()));
    return false;
  }
}

std::vector<Entry> chosen_entries(const BenchFlags& flags) {
  std::vector<std::string> known;
  for (const WorkloadKind& kind : workload_kinds()) known.emplace_back(kind.name);
  std::vector<Entry> entries;
  for (const std::string& name : flags.names.empty() ? known : flags.names) {
    const auto place = std::find(known.begin(), known.end(), lower(name));
    if (place == known.end()) fail("unknown workload {}{}", excerpt(name), suggest(name, known));
    const WorkloadKind& kind = workload_kinds()[place - known.begin()];
    entries.push_back({kind.name, kind.make({flags.boids, *flags.neighbors})});
    if (!runs_on(entries.back(), flags)) entries.pop_back();
  }
  return entries;
}

/// The options change no result, so this takes the fastest.
void settle(Entry& entry, std::string_view device) {
  const std::uint64_t steps = entry.workload.settling_steps;
  if (steps == 0) return;
  World world = make_world(entry.workload, {}, device);
  ProgressBar bar(std::string(entry.name), steps);
  while (world.steps() < steps && !interrupted()) {
    world.step();
    bar.show(world.steps());
  }
  entry.workload.boids = world.boids();
}

/// From a sample spread evenly over the ids. A copy of all boids would add to the peak memory.
double mean_seen(World& world) {
  const std::size_t samples = std::min(kSampledBoids, world.count());
  std::size_t seen = 0;
  for (std::size_t i = 0; i < samples; ++i) {
    Boid boid;
    world.read_boids(i * world.count() / samples, {&boid, 1});
    const Explanation why = world.explain(boid.id);
    seen += why.flockmates.size() + why.strangers.size();
  }
  return static_cast<double>(seen) / static_cast<double>(samples);
}

/// Null unless the next step runs on a GPU, which then has the boids. This reaches into the engine,
/// since the GPU's own timers are not public.
gpu::Flocks* gpu_of(World& world) {
  Engine& engine = WorldAccess::engine(world);
  if (!engine.device.is_chosen()) return nullptr;
  engine.settled();
  return engine.device.upload();
}

/// Every turn starts a new world from the same state, so all turns do the same work.
void take_turn(Entry& entry, const BenchFlags& flags, bool count_seen) {
  gpu::Profile profile;
  const Stopwatch starting;
  World world = make_world(entry.workload, flags.options, flags.device);
  entry.start = std::min(entry.start, starting.seconds());
  if (entry.workload.prepare) entry.workload.prepare(world);
  // A GPU's first step makes the shaders, and edits before the first step count as setting up.
  if (entry.workload.edit) entry.workload.edit(world);
  if (gpu_of(world) || entry.workload.edit) world.step();
  double seconds = 0;
  if (flags.phases) world.profile();
  for (int step = 0; step < kTimedSteps; ++step) {
    if (interrupted()) return;
    if (entry.workload.held) world.update(*entry.workload.boids);
    gpu::Flocks* const device = gpu_of(world);
    if (device && flags.phases) device->profile_into(&profile);
    const Stopwatch watch;
    if (entry.workload.edit) entry.workload.edit(world);
    world.step();
    seconds += watch.seconds();
    if (device && gpu_of(world)) device->profile_into(nullptr);
  }
  const auto boids = static_cast<double>(world.count());
  const double scale = 1e9 / (boids * kTimedSteps);
  if (seconds * scale < entry.nanoseconds) {
    entry.nanoseconds = seconds * scale;
    entry.phases = world.profile();
    for (const auto& phase : kProfilePhases) entry.phases.*phase.second *= scale;
    if (const gpu::Flocks* device = gpu_of(world))
      entry.on_gpu = {world.device(), seconds / kTimedSteps, profile,
                      static_cast<double>(device->bytes_held()) / boids};
  }
  if (entry.workload.held) world.update(*entry.workload.boids);
  if (count_seen) entry.seen = mean_seen(world);
}

std::optional<double> peak_mebibytes() {
#if defined(__linux__)
  // Here `getrusage` would include the peak of the program that started this one.
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word;)
    if (word == "VmHWM:" && status >> kibibytes) return kibibytes / 1024;
#elif defined(__APPLE__)
  rusage usage{};
  if (getrusage(RUSAGE_SELF, &usage) == 0) return static_cast<double>(usage.ru_maxrss) / (1 << 20);
#endif
  return {};
}

std::string results_table(const std::vector<Entry>& entries) {
  const auto baseline = std::find_if(entries.begin(), entries.end(),
                                     [](const Entry& entry) { return entry.name == kBaseline; });
  const bool has_ratio = baseline != entries.end();
  std::string text = fmt::format("{:<12}{:>14}{:>8}", "workload", "ns/boid/step", "seen");
  if (has_ratio) text += fmt::format("{:>16}", fmt::format("vs-{}", kBaseline));
  text += fmt::format("{:>10}\n", "start-ms");
  for (const Entry& entry : entries) {
    text += fmt::format("{:<12}{:>14.1f}{:>8.1f}", entry.name, entry.nanoseconds, entry.seen);
    if (has_ratio) text += fmt::format("{:>16.2f}", entry.nanoseconds / baseline->nanoseconds);
    text += fmt::format("{:>10.1f}\n", 1e3 * entry.start);
  }
  if (const std::optional<double> peak = peak_mebibytes())
    text += fmt::format("peak memory of the process: {:.0f} MiB\n", *peak);
  return text;
}

std::string phases_table(const std::vector<Entry>& entries) {
  std::string text = fmt::format("\n{:<12}", "workload");
  for (const auto& phase : kProfilePhases) text += fmt::format("  {}", phase.first);
  for (const Entry& entry : entries) {
    text += fmt::format("\n{:<12}", entry.name);
    for (const auto& [name, member] : kProfilePhases)
      text += fmt::format("  {:>{}.1f}", entry.phases.*member, name.size());
  }
  text += '\n';
  return text;
}

/// What the device's own clock didn't count is the host's: recording, submitting and waiting.
std::string gpu_table(const std::vector<Entry>& entries) {
  std::string device, rows;
  for (const Entry& entry : entries) {
    if (!entry.on_gpu) continue;
    const auto& [name, step, profile, bytes_per_boid] = *entry.on_gpu;
    device = name;
    rows += fmt::format("{:<12}{:>10.3f}{:>12.1f} ", entry.name, 1e3 * step, bytes_per_boid);
    double host = step;
    for (const auto& [phase, seconds] : profile.seconds) {
      rows += fmt::format(" {} {:.3f},", phase, 1e3 * seconds / kTimedSteps);
      host -= seconds / kTimedSteps;
    }
    if (!profile.seconds.empty()) rows += fmt::format(" host {:.3f}", 1e3 * host);
    rows += '\n';
  }
  return fmt::format("\non {}{}:\n{:<12}{:>10}{:>12}\n{}", device,
                     is_software_gpu(device) ? ", which is software and no GPU" : "", "workload",
                     "ms/step", "bytes/boid", rows);
}

/// Times what a host pays with its reads, in place of the step alone.
void bench_drawing(BenchFlags flags) {
  if (flags.device != "cpu") fail("--frames, --scenes, --models and --real-time run on the CPU");
  print_note(fmt::format("{}; {}", describe(flags.options, "cpu"),
                         flags.real_time ? counted(flags.turns, "second")
                                         : "the best of " + counted(flags.turns, "turn")));
  if (!flags.models.empty())
    return print_data(models_table(flags.models, flags.options, flags.turns));
  if (flags.scenes)
    return print_data(scenes_table(flags.names, flags.options, *flags.neighbors, flags.turns));
  if (flags.names.empty() && flags.real_time) flags.names = {std::string(kBaseline)};
  if (flags.names.empty()) flags.names = {std::string(kBaseline), "moving", "world", "walkers"};
  std::vector<FrameWorkload> workloads;
  for (Entry& entry : chosen_entries(flags)) {
    settle(entry, flags.device);
    World world = make_world(entry.workload, flags.options, flags.device);
    if (entry.workload.prepare) entry.workload.prepare(world);
    workloads.push_back({entry.name, std::move(world), entry.workload.edit});
  }
  print_data(flags.real_time ? real_time_table(workloads, flags.turns)
                             : frames_table(workloads, *flags.neighbors, flags.turns));
}

void bench(const BenchFlags& flags) {
  catch_interrupts();
  if (flags.frames || flags.scenes || flags.real_time || !flags.models.empty())
    return bench_drawing(flags);
  std::vector<Entry> entries = chosen_entries(flags);
  print_note(fmt::format("{}, {:g} neighbors, {}; the best of {} of {} steps",
                         counted(flags.boids, "boid"), *flags.neighbors,
                         describe(flags.options, flags.device.starts_with("gpu") ? "a GPU" : "cpu"),
                         counted(flags.turns, "turn"), kTimedSteps));
  for (Entry& entry : entries) settle(entry, flags.device);

  // Taking the workloads in turns spreads a busy spell of the machine over all of them.
  const std::uint64_t turns = flags.turns * entries.size();
  ProgressBar bar("turn", turns);
  for (std::uint64_t turn = 0; turn < turns && !interrupted(); ++turn) {
    take_turn(entries[turn % entries.size()], flags, turn < entries.size());
    bar.show(turn + 1);
  }
  bar.erase();
  if (interrupted()) return;
  print_data(results_table(entries));
  const bool on_gpu =
      std::any_of(entries.begin(), entries.end(), [](const Entry& entry) { return entry.on_gpu; });
  if (on_gpu) print_data(gpu_table(entries));
  if (flags.phases && !on_gpu) print_data(phases_table(entries));
}

std::string footer() {
  std::string text = "Workloads:\n";
  for (const WorkloadKind& kind : workload_kinds())
    text += fmt::format("  {:<13} {}\n", kind.name, kind.summary);
  return text + R"(
Except in murmuration, boids see 270 degrees within a radius of 1. They have separation 0.5 within
0.4, alignment 2, cohesion 1 and speeds from 1 to 3, and dt is 1/60. A turn makes a new world and
times its first 20 steps. The workloads take turns, and each one's best turn counts. "seen" is the
mean number that a boid sees, over a sample of 500.

--frames plays 20 frames of 1/60 s, and gives their cost in steps of uniform-3d on one thread:
  at-60         60 steps a second, with interpolated matrices read in every frame
  poses         The part of that which keeps and reads the poses
  at-15         15 steps a second, with matrices, motion and animation read once a step
  sliced        The same with each step sliced over its frames, and the slowest of those
--scenes and --models time steps with such a read, after up to 600 and 120 untimed steps.
--real-time asks for 60 frames and 10 steps a second, for one second in each turn.

Examples:
  volery bench uniform-2d uniform-3d --threads 1
  volery bench uniform-2d --boids 1e6 --neighbors 9
  volery bench --frames --boids 10000 --threads 1
  volery bench --scenes --threads 1)";
}

}  // namespace

void add_bench(CLI::App& app) {
  const auto flags = std::make_shared<BenchFlags>();
  CLI::App& command = *app.add_subcommand("bench", "Time the engine on standard workloads");
  command.add_option("WORKLOAD", flags->names, "What to time (default: all)")->type_name("");
  add_whole(command, "--boids", flags->boids, 1, kMaxBoids,
            fmt::format("Boids in each workload (default: {})", flags->boids));
  add_positive(command, "--neighbors", flags->neighbors,
               fmt::format("Boids within the vision radius (default: {})", *flags->neighbors))
      ->type_name("K");
  add_whole(command, "--turns", flags->turns, 1, 1'000'000,
            fmt::format("Timings of each workload; the best counts (default: {})", flags->turns))
      ->type_name("T");
  CLI::Option* phases =
      command.add_flag("--phases", flags->phases, "Also split the time into its phases");
  CLI::Option* frames =
      command.add_flag("--frames", flags->frames, "Time a game's frame, with its poses and reads")
          ->excludes(phases);
  CLI::Option* scenes = command
                            .add_flag("--scenes", flags->scenes,
                                      "Time built-in scenes as they ship, with their poses")
                            ->excludes(phases, frames);
  CLI::Option* real_time = command
                               .add_flag("--real-time", flags->real_time,
                                         "Run by the clock, with the steps in the background")
                               ->excludes(phases, frames, scenes);
  command
      .add_option("--models", flags->models, "Time a scene file with its models and without them")
      ->type_name("SCENE")
      ->excludes(phases, frames, scenes, real_time);
  add_compute_flags(command, flags->options, flags->device);
  command.footer(footer());
  command.callback([flags] { bench(*flags); });
}

}  // namespace volery::cli
