// The calls that write and read checkpoints, of worlds and of scenes alone.
#include "io/checkpoint/checkpoint.hpp"

#include "api/scene_access.hpp"
#include "api/world_access.hpp"
#include "base/errors.hpp"
#include "base/memory.hpp"
#include "io/checkpoint/file.hpp"
#include "io/output_file.hpp"
#include "io/paths.hpp"
#include "world/edit/model_edits.hpp"

namespace volery {
namespace {

/// Runs `read`, and says where any error in it arose.
template <class Read>
auto reading(std::string_view where, const Read& read, const std::string& file = "") {
  try {
    return read();
  } catch (const Error& error) {
    rethrow(error, fmt::format("{}: ", where), {.code = ErrorCode::kBadFile, .file = file});
  }
}

template <class Use>
auto using_file(const std::filesystem::path& file, const Use& use) {
  const std::string name = path_to_utf8(file);
  return within_memory(name, [&] {
    return reading(
        name, [&] { return use(read_checkpoint_file(file)); }, name);
  });
}

/// With a sound checksum, a key or value that is unknown here most likely is known to a later
/// release.
constexpr std::string_view kUnsound = "the checkpoint is damaged, or written by a newer Volery";

/// A checkpoint has no place for pending edits.
const WorldState& committed_state(const World& world) {
  Engine& engine = WorldAccess::latest(world);
  // A fault of the GPU may set the clock back, so it has to show before anything is read.
  engine.unsettled().boids.read();
  return engine.committed();
}

auto contents_of(const World& world) {
  return [&](CheckpointWriter& out) {
    put_scene(out, SceneAccess::settings(world.scene()));
    put_state(out, committed_state(world));
  };
}

}  // namespace

std::vector<std::byte> Scene::to_bytes() const {
  return CheckpointWriter::bytes_of([&](CheckpointWriter& out) { put_scene(out, *settings_); });
}

Scene Scene::from_bytes(std::span<const std::byte> checkpoint) {
  CheckpointReader in(checkpoint);
  Scene scene;
  *scene.settings_ = reading(kUnsound, [&] { return get_scene(in, Settings()); });
  return scene;
}

Scene SceneAccess::load_checkpoint(const std::filesystem::path& file) {
  return using_file(file, Scene::from_bytes);
}

std::uint64_t World::checkpoint_size() const {
  return CheckpointWriter::size_of(contents_of(*this));
}

void World::write_checkpoint(const std::function<void(std::span<const std::byte>)>& sink) const {
  CheckpointWriter::write(contents_of(*this), sink);
}

std::vector<std::byte> World::to_bytes() const {
  return CheckpointWriter::bytes_of(contents_of(*this));
}

std::uint32_t World::checksum() const {
  const DefaultFloats floats;
  return CheckpointWriter::checksum_of([&](CheckpointWriter& out) {
    put_simulated_scene(out, *scene_.settings_);
    put_simulated_state(out, committed_state(*this));
  });
}

void World::save(const std::filesystem::path& file) const {
  OutputFile out(file);
  write_checkpoint([&](std::span<const std::byte> piece) {
    out.write({reinterpret_cast<const char*>(piece.data()), piece.size()});
  });
  out.commit();
}

World World::from_bytes(std::span<const std::byte> checkpoint, const Options& options) {
  World world(options);
  world.restore(checkpoint);
  return world;
}

World World::load(const std::filesystem::path& file, const Options& options) {
  World world(options);
  using_file(file, [&](std::span<const std::byte> bytes) { world.restore(bytes); });
  return world;
}

void World::restore(std::span<const std::byte> checkpoint) {
  const DefaultFloats floats;
  CheckpointReader in(checkpoint);
  Scene scene;
  *scene.settings_ = reading(kUnsound, [&] { return get_scene(in, *scene_.settings_); });
  if (in.at_end()) fail("the checkpoint holds only a scene, and no world");
  Model model = reading(kUnsound, [&] { return SceneAccess::model(scene); });
  engine_->device.check(model);
  reading(kUnsound, [&] {
    SavedState state = get_state(in, model);
    load_state(*engine_, std::move(model), std::move(state));
  });
  if (pipeline_) pipeline_->drop_step();
  scene_.settings_.swap(scene.settings_);
}

}  // namespace volery
