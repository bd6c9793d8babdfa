// Reads text as people save it: UTF-8 with or without a BOM, UTF-16, and any line ends.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace volery {

/// Opens a file's bytes. A file that can't be read is an `Error` that names it.
std::ifstream open_input(const std::filesystem::path& file);

/// Reads all of a file that is smaller than `limit` bytes. An error doesn't name the file.
std::string read_bytes(std::ifstream in, std::uint64_t limit);

/// Streams the lines of a file, or of standard input ("-"), as UTF-8.
class LineReader {
 public:
  explicit LineReader(const std::filesystem::path& file);
  /// Reads bytes in memory. Messages call them `name`.
  LineReader(std::string name, std::string_view bytes);
  LineReader(LineReader&& other) noexcept;
  ~LineReader();

  const std::string& name() const;

  /// The next line without its end, valid until the next call.
  std::optional<std::string_view> next();

  /// The number of the last line returned, from 1.
  std::size_t line() const;

 private:
  struct Stream;
  std::unique_ptr<Stream> stream_;
};

/// A whole file as UTF-8 with "\n" after each line. More than `max_bytes` is an `Error`.
std::string read_text(LineReader reader, std::size_t max_bytes);
inline std::string read_text(const std::filesystem::path& file, std::size_t max_bytes) {
  return read_text(LineReader(file), max_bytes);
}

}  // namespace volery
