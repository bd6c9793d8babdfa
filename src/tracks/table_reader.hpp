// Streams a boid table frame by frame. It knows no scene, so it also reads tracks of real animals.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/vec3.hpp"
#include "io/table_numbers.hpp"
#include "scene/traits.hpp"
#include "tracks/animal_ids.hpp"
#include "tracks/body_center.hpp"
#include "tracks/local_map.hpp"
#include "tracks/table_file.hpp"
#include "tracks/time_column.hpp"

namespace volery {

struct TableOptions {
  int dimensions = 0;                ///< With 2, z is ignored. With 0 the header decides.
  std::optional<double> fps{};       ///< Wins over a time column.
  std::string columns{};             ///< As `--columns`.
  std::optional<double> resample{};  ///< The seconds between the frames to make.
  bool needs_velocities = true;  ///< Else nothing is said of velocity columns that can't be right.
};

/// A line of one of the files.
struct TableLine {
  std::uint32_t file = 0, number = 0;
};

struct TableRow {
  TableLine line;
  std::uint64_t id = 0;                  ///< Without an id column, the row's index in its frame.
  double time = 0;                       ///< In seconds, or NaN where the table doesn't say.
  std::uint32_t species = 0;             ///< Its index in `TableReader::species_names()`.
  std::uint32_t state = 0;               ///< And in `state_names()`.
  float mass = 0;                        ///< 0 where the table doesn't say.
  std::array<std::uint32_t, 2> marks{};  ///< Hashes of the unknown columns that might be its id.
  Vec3d position;
  std::optional<Vec3f> velocity;
  /// By `Trait`, with NaN for an empty field. Null unless they are read.
  std::shared_ptr<const std::array<float, kTraits>> traits;
};

struct TableFrame {
  double key = 0;  ///< Its step or, without that column, its time. 0 without either.
  std::vector<TableRow> rows;
  std::size_t skipped = 0;  ///< Its rows that have no position.
};

/// Whatever is wrong with the table is an `Error` that names the file and line.
class TableReader {
 public:
  /// Several files are read as one table. Without ids, each file is an animal.
  explicit TableReader(std::vector<std::filesystem::path> files, const TableOptions& options = {});

  int dimensions() const { return dimensions_; }
  bool has(TableColumn column) const { return has_[column]; }
  std::optional<double> fps() const { return fps_; }

  /// Of the file that is being read.
  const TableHeader& header() const { return file_->header; }
  const TimeColumn& time_column() const { return time_column_; }

  bool is_chosen(TableColumn column) const { return choices_.has(column); }

  /// Whether z is up, as an altitude is.
  bool has_altitude() const;

  /// Whether the velocities are to be compared with the moves. Volery's own aren't, nor those that
  /// the user names.
  bool checks_velocities() const;

  /// From here on. Else the column is ignored, as it may hold anything.
  void read_states() { reads_states_ = true; }

  /// From here on, positions are rounded once from their digits, as a world's were written.
  void read_floats() { reads_floats_ = true; }

  /// From here on, rows have the values of the columns that are named as traits. Returns those.
  std::vector<Trait> read_traits();

  /// For frames that were made from this table's, at a rate of their own and without velocities.
  void note_resampling(double seconds);

  /// For a row that is left out, as its animal has another one at that time.
  void note_repeat(TableLine line, bool is_same_place);

  /// How many of those had another position than the row that was kept.
  std::size_t repeats() const { return conflicting_repeats_; }

  /// The next consecutive rows of one frame. That is a whole frame if the table is sorted by
  /// frame; in any other table a key comes more than once.
  std::optional<TableFrame> next_frame();

  /// The names met so far. A row without a species has the empty name.
  const std::vector<std::string>& species_names() const { return species_.names(); }
  const std::vector<std::string>& state_names() const { return states_.names(); }
  const std::vector<std::string>& id_names() const { return id_names_.names(); }

  /// The names of the columns that a row's `marks` are of.
  const std::vector<std::string>& mark_names() const { return mark_names_; }

  /// An id as the table spells it, and a line as "line 7", for a message.
  std::string id_text(std::uint64_t id) const;
  std::string line_text(TableLine line) const;

  /// Of the first file.
  const std::string& name() const { return names_[0]; }

  /// Which column is taken for what, and in which units.
  const std::string& summary() const { return summary_; }

  /// What was skipped or guessed so far.
  std::vector<std::string> warnings() const;

  [[noreturn]] void fail_at(TableLine line, std::string_view message) const;

 private:
  /// How often something happened, and where first.
  struct Tally {
    std::size_t count = 0;
    TableLine first;

    void add(TableLine line) {
      if (count++ == 0) first = line;
    }
  };

  TableLine here() const { return {file_index_, static_cast<std::uint32_t>(record_.line)}; }

  // table_opening.cpp has these.
  void open_file();
  void settle_axes();
  void settle_time();
  void settle_cutoff();
  void note_columns();
  void find_marks();
  [[noreturn]] void fail_at_header(std::string_view message) const;

  // And table_report.cpp this one.
  void summarize();

  bool next_record();
  void check_width() const;
  void check_decimal_marks() const;

  std::string_view field(TableColumn column) const { return record_.field(header().index(column)); }
  template <class Real>
  Real number(FieldIndex index, bool may_be_infinite = false);
  std::optional<Vec3d> vector(const TablePoint& point, TableColumn (*column_of)(int),
                              bool as_floats);
  std::optional<Vec3d> position(const TablePoint& point);
  bool read_parts(const TableAnimal& animal);
  std::optional<Vec3d> center(std::uint64_t id);
  std::optional<Vec3f> velocity(const TableAnimal& animal);
  double time();
  double frame_key();
  std::optional<std::uint64_t> id(const TableAnimal& animal);
  void check_trial(double key);
  float mass();
  std::shared_ptr<const std::array<float, kTraits>> traits();
  void add_row(TableFrame& frame, const TableAnimal& animal);
  std::optional<TableFrame> read_frame();

  std::vector<std::filesystem::path> files_;
  std::vector<std::string> names_;
  ColumnChoices choices_;
  int dimensions_;
  std::optional<double> fps_;
  ByColumn<bool> has_{};  ///< An id or frame may also come from the table's layout.
  bool in_degrees_ = false;
  bool needs_velocities_, reads_states_ = false, reads_floats_ = false;
  std::string length_unit_;       ///< That of the first file that names one.
  std::optional<double> cutoff_;  ///< The least confidence of a point that counts.

  std::uint32_t file_index_ = 0;
  std::optional<TableFile> file_;
  TimeColumn time_column_;
  std::size_t least_width_ = 0;
  std::vector<std::size_t> mark_fields_;
  std::vector<std::pair<Trait, std::size_t>> trait_fields_;
  bool has_record_ = false;  ///< Whether `record_` is a row that no frame has taken yet.
  TableFile::Record record_;
  std::vector<std::optional<Vec3d>> parts_;  ///< Of the animal that is being read.
  std::uint64_t rows_in_file_ = 0;

  TableNumbers numbers_;
  NameList species_, states_, id_names_, arenas_;
  std::unordered_map<std::uint64_t, BodyCenter>
      centers_;  ///< By id, if animals have several parts.
  std::optional<LocalMap> map_;
  std::map<double, std::uint64_t> rows_in_frame_;  ///< Only kept for a table without ids.
  std::map<double, std::uint32_t> trials_;  ///< Whose each frame is, in a table of several trials.
  Tally skipped_, untracked_, doubtful_, partial_, shifted_, repeated_, far_;
  std::size_t conflicting_repeats_ = 0;
  std::vector<std::string> mark_names_, warnings_;
  std::string summary_;
};

}  // namespace volery
