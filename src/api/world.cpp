// Each call that computes does so under `DefaultFloats`.
#include "volery/world.hpp"

#include "api/scene_access.hpp"
#include "api/world_access.hpp"

namespace volery {

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const SimdTarget& target : available_targets()) names.emplace_back(target.name);
  return names;
}

std::vector<std::string> gpu_devices() {
  std::vector<std::string> names;
  for (const gpu::DeviceName& device : gpu::list_devices()) names.push_back(device.name);
  return names;
}

std::string_view version() { return VOLERY_VERSION; }

World::World(const Scene& scene, const Options& options) : scene_(scene), options_(options) {
  const DefaultFloats floats;
  engine_ = std::make_unique<Engine>(SceneAccess::model(scene), options);
  engine_->spawn();
}

World::World(const Scene& scene, std::span<const Boid> boids, const Options& options)
    : scene_(scene), options_(options) {
  const DefaultFloats floats;
  engine_ = std::make_unique<Engine>(SceneAccess::model(scene), options);
  engine_->start_from(boids);
}

World::World(const Options& options)
    : options_(options), engine_(std::make_unique<Engine>(Model{}, options)) {}

World::World(const World& other) : World(other.options_) {
  const DefaultFloats floats;
  engine_->copy(WorldAccess::engine(other));
  scene_ = other.scene_;
}

World& World::operator=(const World& other) { return *this = World(other); }
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

void World::set_device(std::string_view device) {
  const DefaultFloats floats;
  engine_->set_device(device);
}

std::string World::device() const { return engine_->device(); }
std::string World::why_cpu() const { return engine_->why_cpu(); }

void World::step(std::uint64_t steps) {
  const DefaultFloats floats;
  engine_->step(steps);
}

int World::advance(double seconds, int most_steps) {
  const DefaultFloats floats;
  return engine_->advance(seconds, most_steps);
}

int World::dimensions() const { return engine_->model().bounds.dimensions; }
std::size_t World::count() const { return engine_->count(); }
std::uint64_t World::steps() const { return engine_->clock().step; }
double World::time() const { return engine_->time(); }
const Scene& World::scene() const { return scene_; }

std::size_t World::count(std::uint32_t species) const {
  return engine_->flocks()[engine_->species_index(species)].size();
}

std::vector<Boid> World::boids() const {
  std::vector<Boid> boids(count());
  WorldAccess::engine(*this).boids(0, boids);
  return boids;
}

Boid World::boid(Id id) const { return engine_->boid(id); }

std::size_t World::read(const Buffers& buffers) { return read(buffers, {}); }

std::size_t World::read(const Buffers& buffers, const LifeBuffers& life) {
  const DefaultFloats floats;
  return engine_->read(buffers, life);
}

std::span<const Event> World::events() const { return engine_->events(); }
std::string World::state(Id id) const { return engine_->state(id); }
std::vector<std::string> World::endings(Id id) const { return engine_->endings(id); }

void World::set_state(std::span<const Id> ids, std::string_view state) {
  const DefaultFloats floats;
  engine_->set_state(ids, state);
}

void World::set_species(std::span<const Id> ids, std::uint32_t species) {
  const DefaultFloats floats;
  engine_->set_species(ids, species);
}

void World::within(Vector point, float radius, std::vector<Neighbor>& found) {
  const DefaultFloats floats;
  engine_->within(point, radius, found);
}

void World::nearest(Vector point, std::size_t k, std::vector<Neighbor>& found) {
  const DefaultFloats floats;
  engine_->nearest(point, k, found);
}

std::optional<World::Hit> World::cast(Vector from, Vector to, float radius, Targets targets) {
  const DefaultFloats floats;
  return engine_->cast(from, to, radius, targets);
}

std::vector<std::string> World::warnings() const {
  const DefaultFloats floats;
  return engine_->warnings();
}

Id World::add(std::span<const Boid> boids) {
  const DefaultFloats floats;
  return engine_->add(boids);
}

void World::remove(std::span<const Id> ids) { engine_->remove(ids); }

void World::update(std::span<const Boid> boids) {
  const DefaultFloats floats;
  engine_->update(boids, [](std::size_t /*index*/) { return false; });
}

void World::set_forces(std::span<const Id> ids, std::span<const Vector> forces) {
  engine_->set_forces(ids, forces);
}

void World::set_trait(std::string_view key, std::span<const Id> ids,
                      std::span<const float> values) {
  const DefaultFloats floats;
  engine_->set_trait(trait_named(key), ids, values);
}

std::vector<float> World::trait(std::string_view key) const {
  const DefaultFloats floats;
  const Trait trait = trait_named(key);
  return WorldAccess::engine(*this).values_in_effect(trait);
}

Pairs World::pairs(std::optional<float> radius) {
  const DefaultFloats floats;
  Pairs pairs;
  engine_->list_pairs(radius, [&](std::size_t size) {
    pairs.rows.resize(size);
    pairs.others.resize(size);
    pairs.offsets.resize(size * dimensions());
    return Engine::GraphArrays{pairs.rows.data(), pairs.others.data(), pairs.offsets.data()};
  });
  return pairs;
}

std::optional<double> World::polarization() const {
  const DefaultFloats floats;
  return engine_->polarization();
}

Explanation World::explain(Id id) {
  const DefaultFloats floats;
  return engine_->explain(id);
}

}  // namespace volery
