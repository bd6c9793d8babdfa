#include "io/text_file.hpp"

#include <cerrno>
#include <cstdint>
#include <iostream>
#include <sstream>
#include <system_error>
#include <utility>

#include "base/errors.hpp"
#include "io/charset.hpp"
#include "io/paths.hpp"

namespace volery {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 16;  // even, so UTF-16 units stay whole
constexpr std::size_t kLongestLine = std::size_t{1} << 28;

/// Goes by the BOM or, without one, by the zero half of a first ASCII character.
std::optional<Charset> utf16_of(std::string_view start) {
  if (start.starts_with("\xff\xfe")) return Charset::kUtf16Little;
  if (start.starts_with("\xfe\xff")) return Charset::kUtf16Big;
  if (start.size() < 2 || (start[0] == 0) == (start[1] == 0)) return std::nullopt;
  return start[0] == 0 ? Charset::kUtf16Big : Charset::kUtf16Little;
}

bool ends_in_half_a_pair(std::string_view bytes, Charset utf16) {
  if (bytes.size() < 2) return false;
  return (bytes[bytes.size() - (utf16 == Charset::kUtf16Little ? 1 : 2)] & 0xfc) == 0xd8;
}

}  // namespace

struct LineReader::Stream {
  std::string name;
  std::unique_ptr<std::istream> input;  ///< Null for standard input.
  bool started = false;
  std::optional<Charset> utf16;
  std::string text;       ///< Read, and converted from UTF-16.
  std::size_t begin = 0;  ///< Where in `text` the next line starts.
  bool after_return = false;
  std::string repaired;
  std::size_t line = 0;

  std::string read(std::size_t most) const {
    std::string bytes(most, '\0');
    std::istream& in = input ? *input : std::cin;
    in.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    if (in.bad()) throw std::system_error(errno, std::generic_category(), "can't read " + name);
    bytes.resize(static_cast<std::size_t>(in.gcount()));
    return bytes;
  }

  /// Drops the lines already returned and reads on. False at the end of the file.
  bool fill() {
    text.erase(0, std::exchange(begin, 0));
    std::string bytes = read(kChunkBytes);
    if (!std::exchange(started, true)) utf16 = utf16_of(bytes);
    if (utf16 && ends_in_half_a_pair(bytes, *utf16)) bytes += read(2);
    text += utf16 ? to_utf8(bytes, *utf16) : bytes;
    return !bytes.empty();
  }

  std::optional<std::string_view> next_raw() {
    if (begin == text.size() && !fill()) return {};
    if (std::exchange(after_return, false) && text[begin] == '\n') ++begin;
    std::size_t length = 0;
    for (bool more = true; more; more = fill()) {
      const std::string_view rest = std::string_view(text).substr(begin);
      while (length < rest.size() && rest[length] != '\n' && rest[length] != '\r') {
        if (rest[length++] == 0)
          fail_at(name, line + 1, "this is not a text file (it holds a zero byte)");
      }
      if (length < rest.size()) {
        after_return = rest[length] == '\r';
        begin += length + 1;
        return rest.substr(0, length);
      }
      if (length > kLongestLine)
        fail_at(name, line + 1, fmt::format("the line is longer than {} MiB", kLongestLine >> 20));
    }
    begin = text.size();
    if (text.empty() || text == "\x1a") return {};  // DOS programs end a file with Ctrl-Z
    return text;
  }
};

std::ifstream open_input(const std::filesystem::path& file) {
  std::error_code unknown;
  if (std::filesystem::is_directory(file, unknown))
    fail_with({.code = ErrorCode::kUnreadableFile, .file = path_to_utf8(file)},
              "can't read {}: it is a folder", path_to_utf8(file));
  std::ifstream stream(file, std::ios::binary);
  if (!stream)
    fail_with({.code = ErrorCode::kUnreadableFile, .file = path_to_utf8(file)}, "can't read {}: {}",
              path_to_utf8(file), std::generic_category().message(errno));
  return stream;
}

LineReader::LineReader(const std::filesystem::path& file) : stream_(std::make_unique<Stream>()) {
  stream_->name = path_to_utf8(file);
  if (file != "-") stream_->input = std::make_unique<std::ifstream>(open_input(file));
}

LineReader::LineReader(std::string name, std::string_view bytes)
    : stream_(std::make_unique<Stream>()) {
  stream_->name = std::move(name);
  stream_->input = std::make_unique<std::istringstream>(std::string(bytes));
}

LineReader::LineReader(LineReader&&) noexcept = default;
LineReader::~LineReader() = default;

std::optional<std::string_view> LineReader::next() {
  std::optional<std::string_view> text = stream_->next_raw();
  if (!text) return {};
  ++stream_->line;
  // Files that were joined have a BOM at the start of each part.
  while (text->starts_with("\xef\xbb\xbf")) text->remove_prefix(3);
  if (is_utf8(*text)) return text;
  stream_->repaired =
      to_utf8(*text, Charset::kWindows1252);  // what Windows saves by default in the West
  return stream_->repaired;
}

const std::string& LineReader::name() const { return stream_->name; }
std::size_t LineReader::line() const { return stream_->line; }

std::string read_bytes(std::ifstream in, std::uint64_t limit) {
  const std::streamoff size = in.seekg(0, std::ios::end).tellg();
  if (size < 0 || static_cast<std::uint64_t>(size) >= limit)
    fail("it must be a plain file of less than {}", size_text(static_cast<double>(limit)));
  std::string bytes(static_cast<std::size_t>(size), 0);
  if (!in.seekg(0).read(bytes.data(), static_cast<std::streamsize>(size)))
    fail("it can't be read to its end");
  return bytes;
}

std::string read_text(LineReader reader, std::size_t max_bytes) {
  std::string text;
  while (const std::optional<std::string_view> line = reader.next()) {
    if (text.size() + line->size() > max_bytes)
      fail("{}: the file is larger than the limit of {} bytes", reader.name(), max_bytes);
    text.append(*line) += '\n';
  }
  return text;
}

}  // namespace volery
