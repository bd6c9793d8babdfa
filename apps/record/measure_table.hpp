// Writes measures as CSV, with the same columns for a running world and for tracks.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/output_file.hpp"
#include "record/frame_writer.hpp"
#include "tracks/tracks.hpp"
#include "volery/measures.hpp"

namespace volery {

struct MeasureChoices {
  std::optional<double> link;  ///< In place of the scene's.
  bool by_species = false;
  bool correlation = false;  ///< A row per bin of the correlation, in place of the measures.
  bool structure = false;    ///< The largest group's structure, in place of the measures.
  /// In place of the measures, the mixing since a frame that is renewed after this many seconds.
  std::optional<double> mixing;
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
  /// What mixing is measured from.
  struct Origin {
    explicit Origin(const TrackedFrame& start) : frame(start), unwrapped(start.positions) {}

    TrackedFrame frame;
    std::vector<float> unwrapped;  ///< Where its animals were last seen, with their laps.
  };

  std::string row_start(double step, std::optional<double> time, std::string_view species) const;
  void add(std::string_view start, const Measures& measures);
  void add(std::string_view start, const Correlation& correlation);
  void add(std::string_view start, const Structure& structure);
  void add_mixing(std::string_view start, const TrackedFrame& frame, std::string_view species,
                  const Arena& arena, const Options& options);
  void flush();

  OutputFile file_;
  MeasureChoices choices_;
  std::map<std::string, Origin, std::less<>> origins_;  ///< By species.
  std::string text_;                                    ///< What is yet to be written.
};

}  // namespace volery
