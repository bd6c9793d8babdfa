// Flags that several commands share.
#pragma once

#include <CLI/App.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "record/measure_table.hpp"
#include "tracks/table_reader.hpp"
#include "volery/world.hpp"

namespace volery::cli {

inline constexpr std::uint64_t kMaxSteps = 1'000'000'000'000'000;

/// Reads a flag's whole number in decimal. CLI11 would take 010 as octal, and refuse 1e6.
std::uint64_t whole_number(const std::string& flag, const std::string& text, std::uint64_t least,
                           std::uint64_t most);

/// Adds a flag for a whole number from `least` to `most`.
template <class Whole>
CLI::Option* add_whole(CLI::App& command, const std::string& flag, Whole& value,
                       std::uint64_t least, std::uint64_t most, const std::string& help) {
  const auto read = [=, &value](const std::string& text) {
    value = static_cast<Whole>(whole_number(flag, text, least, most));
  };
  return command.add_option_function<std::string>(flag, read, help)->type_name("N");
}

/// Adds a flag for a finite number above 0.
CLI::Option* add_positive(CLI::App& command, const std::string& flag, std::optional<double>& value,
                          const std::string& help);

void add_threads_flag(CLI::App& command, Options& options);

/// Adds --threads, --simd and --device.
void add_compute_flags(CLI::App& command, Options& options, std::string& device);

/// "avx2, 8 threads", or the name of the GPU that a world runs on.
std::string describe(const Options& options, const std::string& device);

/// Adds --fps, --columns and --resample.
std::vector<CLI::Option*> add_table_flags(CLI::App& command, TableOptions& options);

/// Adds --link, --by-species, and the flags that choose what is measured.
std::vector<CLI::Option*> add_measure_flags(CLI::App& command, MeasureChoices& choices);

/// What to simulate, and how: SCENE, --set, --start and how to read it, and the compute flags.
struct SceneFlags {
  std::string scene;  ///< SCENE is required unless this holds a default.
  std::vector<std::string> overrides;
  std::optional<std::string> start;
  TableOptions table;
  Options options;
  std::string device = "cpu";

  void add_to(CLI::App& command);

  /// Applies --set, and prints the scene's warnings.
  Scene overridden(Scene loaded) const;

  /// A checkpoint resumes, unless --start replaces its boids. Prints all warnings.
  World make_world() const;

  /// Refuses an output that would replace the scene, the start table or a file that the scene
  /// names, unless it is of the same `format`: ".toml", ".volery", or ".csv" for a boid table.
  void check_output(const std::string& file, std::string_view format, const Scene& loaded) const;

 private:
  World start_world() const;
};

}  // namespace volery::cli
