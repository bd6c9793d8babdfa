// The libFuzzer harnesses. `--reader=NAME` chooses one. A reader may refuse its input with an
// `Error`, but whatever it accepts has to work: any other exception ends the run as a finding.
#include <algorithm>
#include <functional>
#include <map>
#include <stdexcept>

#include "io/checkpoint/bytes.hpp"
#include "io/gltf/data_uri.hpp"
#include "io/mesh/model_parts.hpp"
#include "limits/soundness.hpp"
#include "record/poses.hpp"
#include "support/temp_folder.hpp"
#include "tracks/start_table.hpp"
#include "tracks/tracks.hpp"
#include "volery/measures.hpp"

namespace volery {
namespace {

/// A scene can ask for any amount of work, so only small ones are run.
constexpr std::int64_t kFewBoids = 6;

Options one_thread() { return {.threads = 1, .simd = "auto", .jobs = nullptr}; }

const TempFolder& folder() {
  static const TempFolder folder;
  return folder;
}

/// Runs what has no reason to refuse.
void must_work(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    throw std::logic_error(error.what());
  }
}

void exercise(World world) {
  must_work([&] {
    for (int i = 0; i < 2; ++i) {
      world.step();
      if (const std::string fault = unsound_boid(world); !fault.empty()) fail("{}", fault);
      poses_of(world);
    }
    measure(world);
    World::from_bytes(world.to_bytes(), one_thread());
  });
}

void measure_all(Tracks& tracks) {
  while (const std::optional<TrackedFrame> read = tracks.next()) {
    const Frame frame = read->frame();
    measure(frame, {.wrap = {}, .link = 2}, one_thread());
    correlation(frame, {.wrap = {40, 30, 0}, .link = {}}, 4);
  }
  tracks.species_names();
  tracks.warnings();
}

/// Whether a scene could name a file outside the harness's folder, in plain words or by escapes.
bool may_leave_folder(std::string_view text) {
  const std::string folded = lower(text);
  const auto holds = [&](std::string_view part) { return folded.find(part) != std::string::npos; };
  return (holds("file") || holds("model") || holds("\\u")) && (holds("/") || holds("\\"));
}

/// TOML, and then after each form feed the argument of a `--set`.
void fuzz_scene(std::string_view input) {
  [[maybe_unused]] static const std::array files{
      folder().write("a.obj",
                     "v 0 0 -3\nv 9 0 3\nv 0 9 3\nv 0 0 9\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4"),
      folder().write("a.asc", "ncols 3\nnrows 2\n0 1 2\n3 -9999 1")};
  if (may_leave_folder(input)) return;
  const std::vector<std::string_view> parts = split(input, '\f');
  Scene scene = Scene::from_text(parts[0], folder().path());
  for (std::size_t i = 1; i < parts.size(); ++i) scene.override_key(parts[i]);
  must_work([&] {
    const Scene again = Scene::from_text(scene.to_toml(folder().path()), folder().path());
    if (again.to_bytes() != scene.to_bytes())
      fail("the scene changed when it was written and read");
  });
  scene.warnings();
  for (const Species& species : SceneAccess::model(scene).species)
    if (species.count > kFewBoids) scene.set("species." + species.name + ".count", kFewBoids);
  exercise(World(scene, one_thread()));
}

/// A table is read as tracks, and as the start of a 2D or a 3D world. After a form feed comes the
/// argument of `--columns`.
void fuzz_table(std::string_view whole) {
  const std::vector<std::string_view> parts = split(whole, '\f');
  const std::string_view input = parts[0];
  const std::string columns(parts.size() > 1 ? parts[1] : "");
  static const std::array scenes{
      Scene::from_text("world.size = [40, 30]\n[species.bird]"),
      Scene::from_text("world.edges = ['wrap', 'bounce', 'open']\n[species.bird]\n[species.hawk]")};
  const std::filesystem::path file = folder().write("input.csv", input);
  const std::size_t pick = input.size() % 2;
  const auto fps = input.size() % 3 == 0 ? std::optional(25.0) : std::nullopt;
  try {
    measure_all(*open_table_tracks(
        {file}, {.fps = fps,
                 .columns = columns,
                 .resample = input.size() % 4 == 0 ? std::optional(0.5) : std::nullopt}));
  } catch (const Error&) {
    // It may still do as a start.
  }
  exercise(World(scenes[pick],
                 read_start(file, scenes[pick], {.fps = fps, .columns = columns}).boids,
                 one_thread()));
}

/// The input is tried as it is, and then with the size and checksum that make it look sound.
void fuzz_checkpoint(std::string_view input) {
  const auto load = [](std::span<const std::byte> bytes) {
    exercise(World::from_bytes(bytes, one_thread()));
  };
  try {
    load(std::as_bytes(std::span(input)));
  } catch (const Error&) {
    constexpr std::size_t kEnvelope = kCheckpointHeadBytes + sizeof(std::uint32_t);
    if (input.size() < kEnvelope) return;
    load(CheckpointWriter::bytes_of([&](CheckpointWriter& sealed) {
      for (const char byte : input.substr(kCheckpointHeadBytes, input.size() - kEnvelope))
        sealed.put<char>(byte);
    }));
  }
}

/// A scene whose boids fly into the shape that a file holds.
Scene scene_around(const char* file, std::string_view input) {
  static const Scene empty = Scene::from_text(R"(
    world = { size = [4, 4, 4], origin = [-2, -2, -2], edges = "bounce", dt = 0.2 }
    species.bird.count = 6)");
  Scene scene = empty;
  scene.set("obstacles.it.file", folder().write(file, input).string());
  return scene;
}

void fuzz_mesh(std::string_view input) {
  Scene scene = scene_around("in.obj", input);
  scene.set("obstacles.it.inside", input.size() % 4 == 0);
  exercise(World(scene, one_thread()));
}

/// The reader tells a PNG from an ESRI grid by its first bytes.
void fuzz_heights(std::string_view input) {
  exercise(World(scene_around(input.starts_with('\0') ? "in.r16" : "in.asc", input), one_thread()));
}

/// A glTF is read as a boid's model from memory, which reads all of it and opens no other file.
void fuzz_gltf(std::string_view input) {
  Scene scene = Scene::from_text(
      "world.size = [9, 9, 9]\nspecies.a = { count = 2, states = { f = {}, w.gait = 'walk' } }");
  scene.set("species.a.look.model", to_data_uri("model/gltf+json", input));
  World world(scene, one_thread());
  scene.model("a");
  std::array<float, 16> clips{};
  world.read({.capacity = 2}, {.clips = {clips.data()}});
  world.set_state(std::array<Id, 1>{0}, "w");
  exercise(std::move(world));
}

void fuzz_model(std::string_view input) {
  if (input.starts_with("ply")) {
    read_ply(input);
  } else if (input.starts_with("glTF") || input.starts_with('{')) {
    fuzz_gltf(input);
  } else {
    read_stl(input);
  }
}

void fuzz_npy(std::string_view input) {
  measure_all(*open_array_tracks(folder().write("input.npy", input), 0, 25));
}

void (*harness)(std::string_view input) = nullptr;

}  // namespace
}  // namespace volery

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  using namespace volery;
  const std::map<std::string_view, decltype(harness)> harnesses{
      {"--reader=scene", fuzz_scene},
      {"--reader=table", fuzz_table},
      {"--reader=checkpoint", fuzz_checkpoint},
      {"--reader=mesh", fuzz_mesh},
      {"--reader=heights", fuzz_heights},
      {"--reader=npy", fuzz_npy},
      {"--reader=model", fuzz_model}};
  for (const char* argument : std::span(*arguments, *count))
    if (harnesses.contains(argument)) harness = harnesses.at(argument);
  if (harness) return 0;
  fmt::print(stderr, "Give --reader=scene, table, checkpoint, mesh, model, heights or npy.\n");
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    volery::harness({data, size});
  } catch (const volery::Error&) {
    // A refusal is a right answer.
  }
  return 0;
}
