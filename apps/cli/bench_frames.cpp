#include "cli/bench_frames.hpp"

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "cli/workloads.hpp"

namespace volery::cli {
namespace {

constexpr double kFrameSeconds = 1.0 / 60, kGameStepSeconds = 1.0 / 15;
constexpr int kTimedFrames = 20;

/// The least of several timings.
struct BestTime {
  double seconds = std::numeric_limits<double>::infinity();

  void add(double more) { seconds = std::min(seconds, more); }
};

/// A game's instance buffers, and its ways to fill them.
class InstanceBuffers {
 public:
  enum Read : std::uint8_t {
    kMatrices,          ///< Interpolated, in id order.
    kAnimatedMatrices,  ///< The same, with the animation.
    kForVertexShader    ///< Matrices, animation, motion and the bounding box, in any order.
  };

  explicit InstanceBuffers(Read read) : read_(read) {}

  /// Returns the seconds that it took.
  double fill(World& world) {
    const std::size_t capacity = world.count() + 1;
    if (floats_.size() < 28 * capacity) floats_.resize(28 * capacity);
    Buffers buffers{.capacity = capacity, .matrices = {floats_.data()}};
    LifeBuffers life;
    BoundingBox box;
    if (read_ != kMatrices) life.animation = {&floats_[16 * capacity]};
    if (read_ == kForVertexShader) {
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
  const std::vector<WorkloadKind>& kinds = workload_kinds();
  const auto uniform = std::find_if(kinds.begin(), kinds.end(),
                                    [](const auto& kind) { return kind.name == "uniform-3d"; });
  return World(uniform->make({static_cast<std::uint32_t>(boids), neighbors}).scene, {.threads = 1});
}

/// Returns the mean seconds for one boid and step. The first step of a copy makes its index, and
/// doesn't count.
double time_plain_steps(World world, int steps) {
  world.step();
  const Stopwatch watch;
  world.step(steps);
  return watch.seconds() / steps / static_cast<double>(world.count());
}

/// The seconds of a run of frames, for one boid and frame.
struct FrameTimes {
  double mean, slowest;
  double poses;  ///< Keeping and reading them, which is a part of `mean`.
};

/// Plays frames of `seconds` each. Without a vertex shader that interpolates, each of them reads.
FrameTimes play_frames(World& world, void (*edit)(World&), InstanceBuffers::Read read,
                       double seconds, int frames) {
  InstanceBuffers instances(read);
  instances.fill(world);
  // The extra half frame puts each read between two steps.
  if (edit) edit(world);
  world.advance(world.scene().get("world.dt").number() + seconds / 2);
  instances.fill(world);
  world.profile();
  double total = 0, slowest = 0, reading = 0;
  for (int frame = 0; frame < frames; ++frame) {
    const Stopwatch watch;
    if (edit) edit(world);
    if (world.advance(seconds) > 0 || read != InstanceBuffers::kForVertexShader)
      reading += instances.fill(world);
    const double spent = watch.seconds();
    total += spent;
    slowest = std::max(slowest, spent);
  }
  const auto boids = static_cast<double>(std::max<std::size_t>(world.count(), 1));
  return {total / frames / boids, slowest / boids,
          (reading + world.profile().update_poses) / frames / boids};
}

std::string frames_row(const FrameWorkload& workload, double neighbors, std::uint32_t turns) {
  const World plain = plain_world(workload.world.count(), neighbors);
  const auto play = [&](double dt, const char* stepping, InstanceBuffers::Read read) {
    World world = workload.world;
    world.set("world.dt", dt);
    world.set_stepping(stepping);
    return play_frames(world, workload.edit, read, kFrameSeconds, kTimedFrames);
  };
  BestTime step, each_frame, poses, each_step, sliced, slowest;
  for (std::uint32_t turn = 0; turn < turns && !interrupted(); ++turn) {
    step.add(time_plain_steps(plain, kTimedFrames));
    const FrameTimes fast = play(kFrameSeconds, "immediate", InstanceBuffers::kMatrices);
    each_frame.add(fast.mean);
    poses.add(fast.poses);
    each_step.add(play(kGameStepSeconds, "immediate", InstanceBuffers::kForVertexShader).mean);
    const FrameTimes spread = play(kGameStepSeconds, "sliced", InstanceBuffers::kForVertexShader);
    sliced.add(spread.mean);
    slowest.add(spread.slowest);
  }
  std::string row = fmt::format("{:<12}{:>10.1f}", workload.name, 1e9 * step.seconds);
  for (const BestTime time : {each_frame, poses, each_step, sliced, slowest})
    row += fmt::format("{:>10.3f}", time.seconds / step.seconds);
  return row + '\n';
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
  // A torus needs a few times more boids than each of them has neighbors.
  const World plain =
      plain_world(std::max(settled.count(), static_cast<std::size_t>(4 * neighbors)), neighbors);
  BestTime step, frame, poses;
  for (std::uint32_t turn = 0; turn < turns && !interrupted(); ++turn) {
    step.add(time_plain_steps(plain, steps));
    World world = settled;
    const FrameTimes times =
        play_frames(world, nullptr, InstanceBuffers::kAnimatedMatrices, dt, steps);
    frame.add(times.mean);
    poses.add(times.poses);
  }
  return fmt::format("{:<12}{:>10}{:>14.1f}{:>10.1f}{:>10.1f}{:>10.2f}\n", name, settled.count(),
                     1e9 * frame.seconds, 1e9 * poses.seconds, 1e9 * step.seconds,
                     frame.seconds / step.seconds);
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
