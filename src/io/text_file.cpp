#include "io/text_file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <iostream>
#include <system_error>

#include "base/text.hpp"
#include "io/paths.hpp"

namespace volery {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 16;  // even, so UTF-16 units stay whole
constexpr std::size_t kLongestLine = std::size_t{1} << 28;

enum class Encoding : std::uint8_t { kUnknown, kBytes, kUtf16Little, kUtf16Big };

/// Goes by the BOM or, without one, by the zero half of a first ASCII character.
Encoding detect_encoding(std::string_view start) {
  if (start.starts_with("\xff\xfe")) return Encoding::kUtf16Little;
  if (start.starts_with("\xfe\xff")) return Encoding::kUtf16Big;
  if (start.size() < 2 || (start[0] == 0) == (start[1] == 0)) return Encoding::kBytes;
  return start[0] == 0 ? Encoding::kUtf16Big : Encoding::kUtf16Little;
}

void append_utf8(std::string& text, char32_t code) {
  constexpr std::array<char32_t, 4> kLead{0, 0xc0, 0xe0, 0xf0};
  const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  text += static_cast<char>(kLead[more] | code >> (6 * more));
  for (int i = more - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3f));
}

/// Windows programs save this encoding by default in the Americas and western Europe.
std::string from_windows_1252(std::string_view bytes) {
  constexpr std::u16string_view kFrom0x80 =
      u"\u20ac?\u201a\u0192\u201e\u2026\u2020\u2021\u02c6\u2030\u0160\u2039\u0152?\u017d?"
      u"?\u2018\u2019\u201c\u201d\u2022\u2013\u2014\u02dc\u2122\u0161\u203a\u0153?\u017e\u0178";
  std::string text;
  for (const unsigned char byte : bytes)
    append_utf8(text, byte >= 0x80 && byte < 0xa0 ? kFrom0x80[byte - 0x80] : byte);
  return text;
}

}  // namespace

struct LineReader::Stream {
  std::string name;
  std::ifstream file;  ///< Not open for standard input.
  Encoding encoding = Encoding::kUnknown;
  char32_t high_surrogate = 0;
  std::string text;       ///< Read, and converted from UTF-16.
  std::size_t begin = 0;  ///< Where in `text` the next line starts.
  bool after_return = false;
  std::string repaired;
  std::size_t line = 0;

  void append_utf16(std::string_view bytes) {
    const std::size_t high = encoding == Encoding::kUtf16Little ? 1 : 0;
    for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
      const char32_t unit = static_cast<unsigned char>(bytes[i + high]) << 8 |
                            static_cast<unsigned char>(bytes[i + 1 - high]);
      const bool is_high = (unit & 0xfc00) == 0xd800;
      const bool is_low = (unit & 0xfc00) == 0xdc00;
      if (is_low != (high_surrogate != 0)) append_utf8(text, 0xfffd);
      if (is_low && high_surrogate != 0)
        append_utf8(text, 0x10000 + ((high_surrogate & 0x3ff) << 10 | (unit & 0x3ff)));
      if (!is_high && !is_low) append_utf8(text, unit);
      high_surrogate = is_high ? unit : 0;
    }
  }

  /// Drops the lines already returned and reads on. False at the end of the file.
  bool fill() {
    text.erase(0, std::exchange(begin, 0));
    std::string bytes(kChunkBytes, '\0');
    std::istream& input = file.is_open() ? file : std::cin;
    input.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    if (input.bad()) throw std::system_error(errno, std::generic_category(), "can't read " + name);
    bytes.resize(static_cast<std::size_t>(input.gcount()));
    if (encoding == Encoding::kUnknown) encoding = detect_encoding(bytes);
    if (encoding == Encoding::kBytes) {
      text += bytes;
    } else {
      append_utf16(bytes);
    }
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
          fail("{}:{}: this is not a text file (it holds a zero byte)", name, line + 1);
      }
      if (length < rest.size()) {
        after_return = rest[length] == '\r';
        begin += length + 1;
        return rest.substr(0, length);
      }
      if (length > kLongestLine)
        fail("{}:{}: the line is longer than {} MiB", name, line + 1, kLongestLine >> 20);
    }
    begin = text.size();
    if (text.empty() || text == "\x1a") return {};  // DOS programs end a file with Ctrl-Z
    return text;
  }
};

std::ifstream open_input(const std::filesystem::path& file) {
  std::error_code unknown;
  if (std::filesystem::is_directory(file, unknown))
    fail("can't read {}: it is a folder", path_to_utf8(file));
  std::ifstream stream(file, std::ios::binary);
  if (!stream)
    fail("can't read {}: {}", path_to_utf8(file), std::generic_category().message(errno));
  return stream;
}

LineReader::LineReader(const std::filesystem::path& file) : stream_(std::make_unique<Stream>()) {
  stream_->name = path_to_utf8(file);
  if (file != "-") stream_->file = open_input(file);
}

LineReader::~LineReader() = default;

std::optional<std::string_view> LineReader::next() {
  std::optional<std::string_view> text = stream_->next_raw();
  if (!text) return {};
  ++stream_->line;
  // Files that were joined have a BOM at the start of each part.
  while (text->starts_with("\xef\xbb\xbf")) text->remove_prefix(3);
  if (is_utf8(*text)) return text;
  stream_->repaired = from_windows_1252(*text);
  return stream_->repaired;
}

std::size_t LineReader::line() const { return stream_->line; }

std::string read_text(const std::filesystem::path& file, std::size_t most_bytes) {
  LineReader reader(file);
  std::string text;
  while (const std::optional<std::string_view> line = reader.next()) {
    if (text.size() + line->size() > most_bytes)
      fail("{}: the file is larger than the limit of {} bytes", path_to_utf8(file), most_bytes);
    text.append(*line) += '\n';
  }
  return text;
}

}  // namespace volery
