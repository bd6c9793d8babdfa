// Each call that computes does so under `DefaultFloats`.
#include "volery/world.hpp"

#include "api/cue_player.hpp"
#include "api/scene_access.hpp"
#include "api/world_access.hpp"
#include "base/errors.hpp"
#include "scene/checks.hpp"
#include "world/edit/model_edits.hpp"

namespace volery {

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const SimdTarget& target : available_targets()) names.emplace_back(target.name);
  return names;
}

std::vector<std::string> gpu_devices() {
  std::vector<std::string> names;
  for (const gpu::DeviceName& device : gpu::list_devices().usable) names.push_back(device.name);
  return names;
}

bool is_software_gpu(std::string_view device) {
  for (const gpu::DeviceName& known : gpu::list_devices().usable)
    if (known.name == device) return known.software;
  return false;
}

std::string_view version() { return VOLERY_VERSION; }

World::World(const Options& options)
    : options_(options), engine_(std::make_unique<Engine>(options)) {}

World::World(const Scene& scene, const Options& options) : World(options) {
  const DefaultFloats floats;
  scene_ = scene;
  start_world(*engine_, SceneAccess::starting_model(scene, true), {});
}

World::World(const Scene& scene, std::span<const Boid> boids, const Options& options)
    : World(options) {
  const DefaultFloats floats;
  scene_ = scene;
  start_world(*engine_, SceneAccess::starting_model(scene, false), boids);
}

World::World(const World& other) : World(other.options_) {
  const DefaultFloats floats;
  copy_state(*engine_, WorldAccess::latest(other));
  scene_ = other.scene_;
}

World& World::operator=(const World& other) { return *this = World(other); }
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

void World::set_device(std::string_view device) {
  const DefaultFloats floats;
  const DeviceChoice choice = DeviceChoice::parse(device);
  if (pipeline_ && choice.kind != DeviceChoice::kCpu)
    fail_with({ErrorCode::kUnsupported}, "the device \"{}\" needs the stepping \"immediate\"",
              device);
  if (choice.kind == DeviceChoice::kGpu) {
    const auto judge = [](const Model& model) { Device::refuse(unsupported_on_gpu(model)); };
    judge(engine_->model());
    check_timeline(*scene_.settings_, engine_->model(), time(), judge);
  }
  engine_->device.choose(choice);
}

void World::set_stepping(std::string_view stepping) {
  const std::vector<std::string> choices{"immediate", "background", "sliced"};
  if (std::find(choices.begin(), choices.end(), stepping) == choices.end())
    fail("there is no stepping \"{}\"{}", excerpt(stepping), suggest(stepping, choices));
  if (stepping == "immediate") return pipeline_.reset();
  if (pipeline_ && pipeline_->has_thread() == (stepping == "background")) return;
  if (!engine_->device.is_cpu_only())
    fail_with({ErrorCode::kUnsupported}, "the stepping \"{}\" needs the device \"cpu\"", stepping);
  pipeline_ = std::make_unique<Pipeline>(options_, stepping == "background");
}

void World::wait_for_step() {
  const DefaultFloats floats;
  if (pipeline_) pipeline_->wait_for_step(*engine_);
}

std::string World::device() const { return engine_->device.name(); }
std::string World::why_cpu() const { return engine_->device.why_cpu(); }

void World::step(std::uint64_t steps) {
  const DefaultFloats floats;
  const CuePlayer cues{*scene_.settings_, engine_, pipeline_.get()};
  pipeline_ ? pipeline_->step(engine_, steps, false, cues) : volery::step(*engine_, steps, cues);
}

void World::step_keeping_events() {
  const DefaultFloats floats;
  const CuePlayer cues{*scene_.settings_, engine_, pipeline_.get()};
  if (pipeline_) return pipeline_->step(engine_, 1, true, cues);
  cues(time());
  step_once(*engine_);
}

int World::advance(double seconds, int most_steps) {
  const DefaultFloats floats;
  const CuePlayer cues{*scene_.settings_, engine_, pipeline_.get()};
  return pipeline_ ? pipeline_->advance(engine_, seconds, most_steps, cues)
                   : volery::advance(*engine_, seconds, most_steps, cues);
}

Profile World::profile() { return engine_->profiler.take(); }

int World::dimensions() const { return engine_->model().bounds.dimensions; }
std::size_t World::count() const { return engine_->unsettled().boids.count(); }
std::uint64_t World::steps() const { return engine_->unsettled().clock.step; }
double World::time() const { return engine_->unsettled().time(); }
double World::interpolation() const { return engine_->unsettled().clock.left_over.value_or(1); }
const Scene& World::scene() const { return scene_; }

std::size_t World::count(std::uint32_t species) const {
  return engine_->unsettled().boids.layout()[species_index(engine_->unsettled(), species)].size();
}

std::vector<Boid> World::boids() const {
  std::vector<Boid> boids(count());
  read_boids(0, boids);
  return boids;
}

void World::read_boids(std::size_t first, std::span<Boid> out) const {
  if (first > count() || out.size() > count() - first)
    fail("can't read {} boids from entry {} on, since there are {}", out.size(), first, count());
  const WorldState& world = WorldAccess::state(*this);
  if (!out.empty()) volery::read_boids(world, first, out);
}

bool World::has_own_masses() const { return volery::has_own_masses(engine_->unsettled()); }

Boid World::boid(Id id) const {
  engine_->unsettled().boids.check_alive(id);
  return read_boid(engine_->settled(), id);
}

std::size_t World::read(const Buffers& buffers) { return read(buffers, {}); }

std::size_t World::read(const Buffers& buffers, const LifeBuffers& life) {
  const DefaultFloats floats;
  return read_buffers(*engine_, buffers, life);
}

std::span<const Event> World::events() const { return engine_->unsettled().events.events(); }
std::string World::state(Id id) const { return state_name(engine_->unsettled(), id); }
std::vector<std::string> World::endings(Id id) const {
  return state_endings(engine_->unsettled(), id);
}

void World::within(Vector point, float radius, std::vector<Neighbor>& found) {
  const DefaultFloats floats;
  find_within(*engine_, point, radius, found);
}

void World::nearest(Vector point, std::size_t k, std::vector<Neighbor>& found) {
  const DefaultFloats floats;
  find_nearest(*engine_, point, k, found);
}

std::optional<World::Hit> World::cast(Vector from, Vector to, float radius, Targets targets,
                                      std::span<const Handle> ignored) {
  const DefaultFloats floats;
  return volery::cast(*engine_, from, to, radius, targets, ignored);
}

std::vector<std::string> World::warnings() const {
  const DefaultFloats floats;
  return run_warnings(engine_->settled());
}

std::vector<float> World::trait(std::string_view key) const {
  const DefaultFloats floats;
  const Trait trait = trait_named(key);
  return trait_values_in_effect(engine_->unsettled(), trait);
}

std::vector<OwnTrait> World::own_traits() const {
  const WorldState& world = WorldAccess::state(*this);
  std::vector<OwnTrait> traits;
  for (const Trait trait : traits_in_use(world))
    traits.push_back({key_of(trait), own_trait_values(world, trait)});
  return traits;
}

std::vector<std::string> World::trait_warnings() const {
  return volery::trait_warnings(engine_->unsettled());
}

void World::read_pairs(std::optional<float> radius,
                       const std::function<PairBuffers(std::size_t)>& allocate) {
  const DefaultFloats floats;
  list_pairs(*engine_, radius, allocate);
}

Pairs World::pairs(std::optional<float> radius) {
  Pairs pairs;
  read_pairs(radius, [&](std::size_t size) {
    pairs.rows.resize(size);
    pairs.others.resize(size);
    pairs.offsets.resize(size * dimensions());
    return PairBuffers{pairs.rows.data(), pairs.others.data(), pairs.offsets.data()};
  });
  return pairs;
}

std::optional<double> World::polarization() const {
  const DefaultFloats floats;
  return volery::polarization(*engine_);
}

Explanation World::explain(Id id) {
  const DefaultFloats floats;
  return volery::explain(*engine_, id);
}

}  // namespace volery
