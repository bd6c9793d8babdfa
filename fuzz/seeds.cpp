// fuzz_seeds FOLDER writes each reader's first inputs to FOLDER/READER: the built-in scenes and
// the files in fuzz/samples, and what Volery's own writers make of those scenes.
#include <fstream>

#include "base/text.hpp"
#include "record/exports.hpp"
#include "record/poses.hpp"
#include "record/table_writer.hpp"
#include "scene/built_in.hpp"
#include "scene/parameter.hpp"

namespace volery {
namespace {

namespace fs = std::filesystem;

void write_runs(Scene scene, const std::string& name, const fs::path& folder) {
  for (const std::string& species : scene.names("species"))
    scene.set("species." + species + ".count", 3);
  for (const std::string& goal : scene.names("goals"))
    scene.set("goals." + goal + ".resolution", 60);  // or a route outgrows the fuzzer's inputs
  World world(scene);
  const std::array<std::unique_ptr<FrameWriter>, 2> writers{
      open_table_writer(folder / "table" / name),
      open_npy_writer(folder / "npy" / name, world, {})};
  world.save(folder / "checkpoint" / name);
  // An array can't record a change of the boids.
  const std::size_t count = world.count();
  for (int frame = 0; frame < 3 && world.count() == count; ++frame, world.step())
    for (const auto& writer : writers) writer->write(world);
  for (const auto& writer : writers) writer->finish();

  // These add a checkpoint's optional columns.
  Boid boid = world.boid(0);
  boid.mass = 2;
  world.update({&boid, 1});
  world.set_forces({&boid.id, 1}, {&boid.velocity, 1});
  poses_of(world);
  world.advance(0.01);
  world.save(folder / "checkpoint" / (name + "-later"));
}

/// A small scene for each key, so that none has to be guessed.
void write_keys(const fs::path& folder) {
  for (const Parameter& parameter : parameters()) {
    std::string path(parameter.pattern);
    for (const char* name : {"a", "b"})
      if (const std::size_t star = path.find('*'); star != std::string::npos) path[star] = *name;
    std::vector<std::string> values = parameter.choices;
    for (std::string& choice : values) choice = Value(choice).to_toml();
    if (values.empty()) values.emplace_back(parameter.type == KeyType::kVector ? "[1, 2]" : "1");
    for (std::size_t i = 0; i < values.size(); ++i)
      std::ofstream(folder / "scene" / fmt::format("{}-{}", path, i))
          << fmt::format("species.b.count = 2\n{} = {}\n", path, values[i]);
  }
}

std::string reader_of(const fs::path& sample) {
  if (sample.extension() == ".toml") return "scene";
  if (sample.extension() == ".csv") return "table";
  for (const char* model : {".glb", ".gltf", ".ply", ".stl"})
    if (sample.extension() == model) return "model";
  return sample.extension() == ".obj" ? "mesh" : "heights";
}

void write_seeds(const fs::path& folder) {
  const fs::path samples = VOLERY_FUZZ_SAMPLES;
  for (const char* reader : {"scene", "table", "checkpoint", "mesh", "model", "heights", "npy"})
    fs::create_directories(folder / reader);
  for (const BuiltInScene& scene : built_in_scenes()) {
    std::ofstream(folder / "scene" / scene.name) << scene.text << "\fworld.seed=7";
    write_runs(Scene::from_text(scene.text), std::string(scene.name), folder);
  }
  write_keys(folder);
  for (const fs::path& file : fs::directory_iterator(samples)) {
    const std::string reader = reader_of(file);
    fs::copy_file(file, folder / reader / file.filename(), fs::copy_options::overwrite_existing);
    if (reader == "scene") write_runs(Scene::load(file.string()), file.stem().string(), folder);
  }
}

}  // namespace
}  // namespace volery

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  volery::write_seeds(argv[1]);
}
