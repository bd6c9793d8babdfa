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

    /// Empty if the row has no such field.
    std::string_view field(FieldIndex index) const {
      return index && *index < fields.size() ? fields[*index] : std::string_view();
    }
  };

  /// Reads the header and a sample of the rows.
  TableFile(const std::filesystem::path& file, const ColumnChoices& choices);

  /// Takes the next row that holds data. False at the end.
  bool next(Record& record);

  /// The first rows, until `next` takes them.
  const std::deque<Record>& sample() const { return sample_; }

  TableHeader header;
  std::size_t header_line = 0;
  std::optional<double> fps;  ///< From a remark above the rows.
  std::vector<std::string> warnings;

 private:
  void find_header(const ColumnChoices& choices);
  void take_labels(const Record& labels);
  bool cut(std::string_view line, Record& record);
  bool read(Record& record);

  std::string name_;
  LineReader lines_;
  std::string header_text_;
  std::deque<Record> sample_;
};

}  // namespace volery
