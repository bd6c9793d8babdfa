// Checks a bulk read, and shares it out among threads.
#include <cmath>
#include <mutex>
#include <numeric>

#include "base/text.hpp"
#include "world/pose/convention.hpp"
#include "world/pose/poses.hpp"
#include "world/query/queries.hpp"
#include "world/query/read_kernel.hpp"

namespace volery {
namespace {

constexpr std::size_t kMaxClipPlanes = 16;
using ClipPlanes = std::array<ClipPlane, kMaxClipPlanes>;

/// Takes a buffer whose entries have `width` numbers each.
template <class T>
ReadTarget target_of(Strided<T> buffer, std::size_t width, std::string_view name) {
  const std::size_t size = width * sizeof(T), stride = buffer.stride == 0 ? size : buffer.stride;
  if (buffer.data && stride < size)
    fail("the stride of {} is {} bytes, but an entry takes {}", name, stride, size);
  return {reinterpret_cast<std::byte*>(buffer.data), stride};
}

/// Converts the host's planes to what `ReadJob::frustum` takes, in `planes`.
std::span<const ClipPlane> frustum_in_scene(const Buffers& buffers, const Model& model,
                                            ClipPlanes& planes) {
  const int dimensions = model.bounds.dimensions;
  const double margin = buffers.margin + length(model.wind) * model.dt;
  if (buffers.frustum.size() > planes.size())
    fail("a frustum has at most {} planes, not {}", planes.size(), buffers.frustum.size());
  if (!std::isfinite(buffers.margin))
    fail("the margin must be a finite number, not {}", buffers.margin);
  for (std::size_t i = 0; i < buffers.frustum.size(); ++i) {
    const ClipPlane& given = buffers.frustum[i];
    const Vec3d normal(in_scene(buffers.convention, dimensions, {given[0], given[1], given[2]}));
    const double size = length(normal);
    if (!std::isfinite(size) || std::isnan(given[3]))
      fail("plane {} of the frustum must have finite numbers, not [{}, {}, {}, {}]", i, given[0],
           given[1], given[2], given[3]);
    // The far plane of an endless view has no normal, and has all points on one side.
    const double offset = size > 0 ? given[3] / size + margin : given[3] < 0 ? -1e38 : 0;
    const Vec3f direction(unit(normal));
    planes[i] = {direction[0], direction[1], direction[2],
                 static_cast<float>(std::clamp(offset, -1e38, 1e38))};
  }
  return {planes.data(), buffers.frustum.size()};
}

ReadJob read_job_of(const WorldState& world, const Buffers& buffers, const LifeBuffers& life,
                    ClipPlanes& planes) {
  const int dimensions = world.model.bounds.dimensions;
  if (buffers.layout == MatrixLayout::kRows2x4 && dimensions == 3)
    fail("a layout of 2 rows is for a 2D world");
  const double part =
      buffers.interpolation.value_or(buffers.motion.data ? 1 : world.clock.left_over.value_or(1));
  if (buffers.interpolation && !(part >= 0 && part <= 1))
    fail("the interpolation must be from 0 to 1, not {}", part);
  if (buffers.motion.data && part < 1)
    fail("motion is read at the end of the step, so the interpolation must be 1, not {}", part);
  if (buffers.matrices.data && !std::isfinite(buffers.scale))
    fail("the scale must be a finite number, not {}", buffers.scale);
  return {.ids = target_of(buffers.ids, 1, "ids"),
          .species = target_of(buffers.species, 1, "species"),
          .positions = target_of(buffers.positions, 3, "positions"),
          .velocities = target_of(buffers.velocities, 3, "velocities"),
          .rotations = target_of(buffers.rotations, 4, "rotations"),
          .matrices = target_of(buffers.matrices, floats_in(buffers.layout), "matrices"),
          .motion = target_of(buffers.motion, 8, "motion"),
          .states = target_of(life.states, 1, "states"),
          .animation = target_of(life.animation, 4, "animation"),
          .clips = target_of(life.clips, 8, "clips"),
          .layout = buffers.layout,
          .scale = buffers.scale,
          .convention = buffers.convention,
          .rest_rotation = rest_rotation(buffers.convention, dimensions),
          .bounds = world.model.bounds,
          .dt = static_cast<float>(world.model.dt),
          .part = static_cast<float>(part),
          .look_key = random_key(world.model.seed, Purpose::kLook),
          .frustum = frustum_in_scene(buffers, world.model, planes),
          .wants_box = buffers.bounds != nullptr,
          .rows = nullptr,
          .by_species = buffers.only_species.has_value()};
}

/// Adds one species to what has been read so far.
void read_species(const WorldState& world, const ReadJob& job, std::uint32_t species,
                  ReadResult& total) {
  constexpr std::size_t kMaxTasks = 128;
  const ReadKernels kernels = read_kernels_for(world.simd);
  const Flock& flock = world.boids.read()[species];
  const std::size_t tasks = std::min(world.runner.tasks(flock.size(), 8192, 4), kMaxTasks);
  const auto slots_of = [&](std::size_t task) { return part_of({0, flock.size()}, task, tasks); };

  // Each task has to know how many boids those before it write. No one waits for the last.
  std::array<std::uint32_t, kMaxTasks> first_rows{total.count};
  const auto count = [&](std::size_t i) {
    first_rows[i + 1] =
        job.frustum.empty() ? slots_of(i).size() : kernels.count(job, flock, slots_of(i));
  };
  if (job.frustum.empty()) {
    for (std::size_t i = 0; i + 1 < tasks; ++i) count(i);
  } else if (tasks > 1) {
    world.runner.for_each(tasks - 1, count);
  }
  std::partial_sum(first_rows.data(), first_rows.data() + tasks, first_rows.data());

  const Species& own = world.model.species[species];
  const PlayedClip* only_clip =
      own.has_model() && !own.mixes_clips() ? own.in_air.loops.data() : nullptr;
  std::mutex adding;
  world.runner.for_each(tasks, [&](std::size_t i) {
    const ReadResult result =
        kernels.fill(job, {flock, species, slots_of(i), first_rows[i], only_clip});
    const std::scoped_lock lock(adding);
    total.count += result.count;
    total.box.add(result.box);
  });
}

}  // namespace

std::size_t read_buffers(Engine& engine, const Buffers& buffers, const LifeBuffers& life) {
  const WorldState& world = engine.unsettled();
  std::optional<std::uint32_t> only = buffers.only_species;
  if (only) only = species_index(world, *only);
  const std::size_t most = only ? world.boids.layout()[*only].size() : world.boids.count();
  if (most > buffers.capacity)
    fail("the buffers have a capacity of {}, but there are {} boids", buffers.capacity, most);
  ClipPlanes planes;
  ReadJob job = read_job_of(world, buffers, life, planes);
  if (!world.has_poses && job.needs_poses()) {
    start_poses(engine.settled());
    // The pending pushes are made again, so that they are drawn as motion like any later ones.
    engine.editable();
  }
  // Pending edits change only where boids are, and how they are drawn.
  if (job.needs_positions() || job.needs_rotations() || !job.frustum.empty()) engine.settled();
  if (job.animation || job.clips) start_animation(engine.settled());
  const std::size_t flocks = world.boids.read().size();
  if (!buffers.any_order && job.frustum.empty()) job.rows = &world.boids.rows(only.has_value());
  ReadResult total;
  for (std::uint32_t species = 0; species < flocks; ++species)
    if (species == only.value_or(species)) read_species(world, job, species, total);
  if (buffers.bounds)
    *buffers.bounds =
        total.count > 0 ? BoundingBox{total.box.low.at, total.box.high.at} : BoundingBox{};
  return total.count;
}

}  // namespace volery
