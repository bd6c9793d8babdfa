// Writes measures as CSV, with the same columns for a running world and for tracks.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/output_file.hpp"
#include "record/frame_writer.hpp"
#include "tracks/tracks.hpp"
#include "volery/measures.hpp"

namespace volery {

struct MeasureChoices {
  std::optional<double> link;  ///< In index of the scene's.
  bool by_species = false;
  bool correlation = false;  ///< A row per bin of the correlation, in index of the measures.
};

class MeasureTable final : public FrameWriter {
 public:
  MeasureTable(const std::filesystem::path& file, const MeasureChoices& choices);

  void write(World& world) override;
  void write(const TrackedFrame& frame, const std::vector<std::string>& species_names, Arena arena,
             const Options& options);
  void finish() override;
  std::uint64_t least_frame_size(const World& /*world*/) const override { return 0; }

 private:
  std::string row_start(double step, std::optional<double> time, std::string_view species) const;
  void add(std::string_view start, const Measures& measures);
  void add(std::string_view start, const Correlation& correlation);
  void flush();

  OutputFile file_;
  MeasureChoices choices_;
  std::string text_;  ///< What is yet to be written.
};

}  // namespace volery
