#include "cli/bench_frames.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <thread>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "cli/workloads.hpp"

namespace volery::cli {
namespace {

constexpr double kFrameSeconds = 1.0 / 60, kGameStepSeconds = 1.0 / 15;
constexpr int kTimedFrames = 20;

/// The least seconds for one boid that each of a run of frames has taken. All turns do the same
/// work, so this leaves out the moments at which the machine was busy.
class BestTimes {
 public:
  void add(int frame, double seconds, const World& world) {
    const auto place = static_cast<std::size_t>(frame);
    if (place == seconds_.size()) seconds_.push_back(std::numeric_limits<double>::infinity());
    const auto boids = static_cast<double>(std::max<std::size_t>(world.count(), 1));
    seconds_[place] = std::min(seconds_[place], seconds / boids);
  }

  // There must have been a turn.
  double mean() const {
    return std::accumulate(seconds_.begin(), seconds_.end(), 0.0) /
           static_cast<double>(seconds_.size());
  }
  double slowest() const { return *std::max_element(seconds_.begin(), seconds_.end()); }

 private:
  std::vector<double> seconds_;
};

/// A game's instance buffers, and its ways to fill them.
class InstanceBuffers {
 public:
  enum Read : std::uint8_t {
    kMatrices,          ///< Interpolated, in id order.
    kAnimatedMatrices,  ///< The same, with the animation.
    kForVertexShader,   ///< Matrices, animation, motion and the bounding box, in any order.
    kForModel           ///< The same, with the clips.
  };

  explicit InstanceBuffers(Read read) : read_(read) {}

  /// Returns the seconds that it took.
  double fill(World& world) {
    const std::size_t capacity = world.count() + 1;
    if (floats_.size() < 36 * capacity) floats_.resize(36 * capacity);
    Buffers buffers{.capacity = capacity, .matrices = {floats_.data()}};
    LifeBuffers life;
    BoundingBox box;
    if (read_ != kMatrices) life.animation = {&floats_[16 * capacity]};
    if (read_ == kForModel) life.clips = {&floats_[28 * capacity]};
    if (read_ >= kForVertexShader) {
      buffers.motion = {&floats_[20 * capacity]};
      buffers.any_order = true;
      buffers.bounds = &box;
    }
    const Stopwatch watch;
    world.read(buffers, life);
    return watch.seconds();
  }

 private:
  Read read_;
  std::vector<float> floats_;
};

World plain_world(std::size_t boids, double neighbors) {
  // A torus needs a few times more boids than each of them has neighbors.
  boids = std::max(boids, static_cast<std::size_t>(std::min(4 * neighbors, 1e6)));
  const std::vector<WorkloadKind>& kinds = workload_kinds();
  const auto uniform = std::find_if(kinds.begin(), kinds.end(),
                                    [](const auto& kind) { return kind.name == "uniform-3d"; });
  return World(uniform->make({static_cast<std::uint32_t>(boids), neighbors}).scene, {.threads = 1});
}

/// The first step of a copy makes its index, and doesn't count.
void time_plain_steps(World world, int steps, BestTimes& times) {
  world.step();
  for (int step = 0; step < steps; ++step) {
    const Stopwatch watch;
    world.step();
    times.add(step, watch.seconds(), world);
  }
}

struct FrameTimes {
  BestTimes whole;
  BestTimes poses;  ///< The part of that which keeps and reads them.
};

/// Plays frames of `seconds` each. Without a vertex shader that interpolates, each of them reads.
void play_frames(World& world, void (*edit)(World&), InstanceBuffers::Read read, double seconds,
                 int frames, FrameTimes& times) {
  InstanceBuffers instances(read);
  instances.fill(world);
  if (edit) edit(world);
  // The extra half frame puts each read between two steps.
  world.advance(world.scene().get("world.dt").number() + seconds / 2);
  instances.fill(world);
  world.profile();
  for (int frame = 0; frame < frames; ++frame) {
    const Stopwatch watch;
    if (edit) edit(world);
    const bool reads = world.advance(seconds) > 0 || read < InstanceBuffers::kForVertexShader;
    const double reading = reads ? instances.fill(world) : 0;
    times.whole.add(frame, watch.seconds(), world);
    times.poses.add(frame, reading + world.profile().update_poses, world);
  }
}

std::string frames_row(const FrameWorkload& workload, double neighbors, std::uint32_t turns) {
  const World plain = plain_world(workload.world.count(), neighbors);
  const auto play = [&](double dt, const char* stepping, InstanceBuffers::Read read,
                        FrameTimes& times) {
    World world = workload.world;
    world.set("world.dt", dt);
    world.set_stepping(stepping);
    play_frames(world, workload.edit, read, kFrameSeconds, kTimedFrames, times);
  };
  BestTimes step;
  FrameTimes at_60, at_15, sliced;
  for (std::uint32_t turn = 0; turn < turns; ++turn) {
    if (interrupted()) return {};
    time_plain_steps(plain, kTimedFrames, step);
    play(kFrameSeconds, "immediate", InstanceBuffers::kMatrices, at_60);
    play(kGameStepSeconds, "immediate", InstanceBuffers::kForVertexShader, at_15);
    play(kGameStepSeconds, "sliced", InstanceBuffers::kForVertexShader, sliced);
  }
  std::string row = fmt::format("{:<12}{:>10.1f}", workload.name, 1e9 * step.mean());
  for (const double seconds : {at_60.whole.mean(), at_60.poses.mean(), at_15.whole.mean(),
                               sliced.whole.mean(), sliced.whole.slowest()})
    row += fmt::format("{:>10.3f}", seconds / step.mean());
  return row + '\n';
}

std::string real_time_row(const FrameWorkload& workload, std::uint32_t seconds) {
  constexpr double kStepSeconds = 0.1;
  World world = workload.world;
  world.set("world.dt", kStepSeconds);
  world.set_stepping("background");
  InstanceBuffers instances(InstanceBuffers::kForVertexShader);
  instances.fill(world);
  world.step(3);  // By then each copy of the boids has its memory.
  const std::uint64_t first_step = world.steps();
  std::vector<double> frames;
  const Stopwatch clock;
  for (double began = 0; began < seconds && !interrupted();) {
    // A frame begins at the display's next refresh.
    const double refresh = (std::floor(clock.seconds() / kFrameSeconds) + 1) * kFrameSeconds;
    std::this_thread::sleep_for(std::chrono::duration<double>(refresh - clock.seconds()));
    const Stopwatch watch;
    if (workload.edit) workload.edit(world);
    if (world.advance(refresh - std::exchange(began, refresh), 1) > 0) instances.fill(world);
    frames.push_back(watch.seconds());
  }
  if (frames.empty()) return {};
  const double passed = clock.seconds();
  std::sort(frames.begin(), frames.end());
  return fmt::format("{:<12}{:>10.2f}{:>10.1f}{:>12.3f}{:>12.3f}\n", workload.name,
                     static_cast<double>(world.steps() - first_step) / passed,
                     static_cast<double>(frames.size()) / passed, 1e3 * frames[frames.size() / 2],
                     1e3 * frames.back());
}

std::string scenes_row(const std::string& name, const Options& options, double neighbors,
                       std::uint32_t turns) {
  // A large scene gets fewer steps, so that none takes more than seconds.
  constexpr double kMaxSettling = 2e7, kMaxTimed = 2e6;  // boids times steps
  World settled(Scene::load(name), options);
  const auto steps_within = [&](double work, double most) {
    return static_cast<int>(std::clamp(work / static_cast<double>(settled.count() + 1), 2.0, most));
  };
  settled.step(steps_within(kMaxSettling, 600));
  const int steps = steps_within(kMaxTimed, kTimedFrames);
  const double dt = settled.scene().get("world.dt").number();
  const World plain = plain_world(settled.count(), neighbors);
  BestTimes step;
  FrameTimes frames;
  for (std::uint32_t turn = 0; turn < turns; ++turn) {
    if (interrupted()) return {};
    time_plain_steps(plain, steps, step);
    World world = settled;
    play_frames(world, nullptr, InstanceBuffers::kAnimatedMatrices, dt, steps, frames);
  }
  return fmt::format("{:<12}{:>10}{:>14.1f}{:>10.1f}{:>10.1f}{:>10.2f}\n", name, settled.count(),
                     1e9 * frames.whole.mean(), 1e9 * frames.poses.mean(), 1e9 * step.mean(),
                     frames.whole.mean() / step.mean());
}

}  // namespace

std::string frames_table(const std::vector<FrameWorkload>& workloads, double neighbors,
                         std::uint32_t turns) {
  std::string text = fmt::format("{:<12}{:>10}{:>10}{:>10}{:>10}{:>10}{:>10}\n", "workload",
                                 "plain-ns", "at-60", "poses", "at-15", "sliced", "slowest");
  ProgressBar bar("workload", workloads.size());
  for (std::size_t i = 0; i < workloads.size() && !interrupted(); ++i) {
    text += frames_row(workloads[i], neighbors, turns);
    bar.show(i + 1);
  }
  bar.erase();
  return interrupted() ? "" : text;
}

std::string real_time_table(const std::vector<FrameWorkload>& workloads, std::uint32_t seconds) {
  std::string text = fmt::format("{:<12}{:>10}{:>10}{:>12}{:>12}\n", "workload", "steps/s",
                                 "frames/s", "median-ms", "slowest-ms");
  for (const FrameWorkload& workload : workloads) text += real_time_row(workload, seconds);
  return interrupted() ? "" : text;
}

std::string models_table(const std::string& file, const Options& options, std::uint32_t turns) {
  constexpr int kSettlingSteps = 120;
  const Stopwatch watch;
  const Scene scene = Scene::load(file);
  scene.validate();
  std::vector<std::string> modeled = scene.names("species");
  std::erase_if(modeled, [&](const std::string& name) { return !scene.model(name); });
  const double baking = watch.seconds();
  if (modeled.empty()) fail("no species of {} has a look.model", excerpt(file));

  World settled(scene, options);
  settled.step(kSettlingSteps);
  const double dt = scene.get("world.dt").number();
  FrameTimes with, without;
  for (std::uint32_t turn = 0; turn < turns; ++turn) {
    if (interrupted()) return {};
    World world = settled, plain = settled;
    for (const std::string& name : modeled) plain.erase("species." + name + ".look.model");
    play_frames(world, nullptr, InstanceBuffers::kForModel, dt, kTimedFrames, with);
    play_frames(plain, nullptr, InstanceBuffers::kForVertexShader, dt, kTimedFrames, without);
  }
  return fmt::format("{:>10}{:>10}{:>12}{:>10}{:>10}\n{:>10}{:>10.1f}{:>12.1f}{:>10.1f}{:>10.3f}\n",
                     "boids", "bake-ms", "without-ns", "with-ns", "ratio", settled.count(),
                     1e3 * baking, 1e9 * without.whole.mean(), 1e9 * with.whole.mean(),
                     with.whole.mean() / without.whole.mean());
}

std::string scenes_table(std::vector<std::string> names, const Options& options, double neighbors,
                         std::uint32_t turns) {
  const std::vector<std::string> known = scenes();
  for (const std::string& name : names)
    if (std::find(known.begin(), known.end(), name) == known.end())
      fail("unknown built-in scene {}{}", excerpt(name), suggest(name, known));
  if (names.empty()) names = known;
  std::string text = fmt::format("{:<12}{:>10}{:>14}{:>10}{:>10}{:>10}\n", "scene", "boids",
                                 "ns/boid/step", "poses-ns", "plain-ns", "vs-plain");
  ProgressBar bar("scene", names.size());
  for (std::size_t i = 0; i < names.size() && !interrupted(); ++i) {
    text += scenes_row(names[i], options, neighbors, turns);
    bar.show(i + 1);
  }
  bar.erase();
  return interrupted() ? "" : text;
}

}  // namespace volery::cli
