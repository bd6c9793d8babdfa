// One file of a table, as a header and rows of fields.
#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/text_file.hpp"
#include "tracks/table_header.hpp"

namespace volery {

class TableFile {
 public:
  struct Record {
    std::size_t line = 0;  ///< Where it starts.
    std::vector<std::string> fields;
  };

  /// Reads the header and a sample of the rows.
  TableFile(const std::filesystem::path& file, const ColumnChoices& choices);

  /// Takes the next row that holds data. False at the end.
  bool next(Record& record);

  /// The unknown columns whose values could name animals, the likeliest first.
  std::vector<std::size_t> possible_ids() const;

  /// An unknown column that rises in even steps, as frames and times do.
  std::optional<std::size_t> possible_frame() const;

  TableHeader header;
  std::size_t header_line = 0;
  std::optional<double> fps;  ///< From a remark above the rows.
  std::vector<std::string> warnings;

 private:
  void find_header(const ColumnChoices& choices);
  void take_labels(const Record& labels);
  bool cut(std::string_view line, Record& record);
  bool read(Record& record);
  std::vector<double> sampled_numbers(std::size_t field) const;

  std::string name_;
  LineReader lines_;
  std::string header_text_;
  std::deque<Record> sample_;  ///< Those that `next` has not taken yet.
};

}  // namespace volery
