#include "tracks/npy.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <fstream>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "io/paths.hpp"

namespace volery {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kMaxHeaderBytes = std::size_t{1} << 20;

/// Fewer bytes at the end of the stream.
std::string take(std::istream& stream, std::size_t count) {
  std::string bytes(count, '\0');
  stream.read(bytes.data(), static_cast<std::streamsize>(count));
  bytes.resize(static_cast<std::size_t>(stream.gcount()));
  return bytes;
}

std::uint64_t bits_of(std::string_view bytes, bool big_endian) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    bits = bits << 8 | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  return bits;
}

/// What follows a key in the text of a Python dict, or nothing.
std::string_view value_of(std::string_view dict, std::string_view key) {
  const std::size_t colon = dict.find(':', dict.find(key));
  return colon == std::string_view::npos ? std::string_view() : trim(dict.substr(colon + 1));
}

void read_type(std::string_view value, std::string_view name, NpyHeader& header) {
  const std::string_view type = value.substr(1, value.find(value[0], 1) - 1);
  if (type == "|O")
    fail(
        "{}: the file holds pickled Python objects (load it in Python, and save its array of "
        "positions with numpy.save)",
        name);
  constexpr std::array<std::string_view, 10> kTypes{"f4", "f8", "i1", "i2", "i4",
                                                    "i8", "u1", "u2", "u4", "u8"};
  if (type.find_first_of("<>|") != 0 ||
      std::count(kTypes.begin(), kTypes.end(), type.substr(1)) == 0)
    fail("{}: the array's type is {} (expected float32, float64 or whole numbers)", name,
         value[0] == '[' ? "a record" : excerpt(type));
  header.big_endian = type[0] == '>';
  header.kind = type[1];
  header.width = type[2] - '0';
}

void read_shape(std::string_view value, std::string_view name, NpyHeader& header) {
  const std::string_view inside = value.substr(1, value.find(')') - 1);
  std::vector<std::string_view> sizes = split(inside, ',');
  if (trim(sizes.back()).empty()) sizes.pop_back();
  bool usable = sizes.size() == 3;
  for (std::size_t i = 0; usable && i < 3; ++i) {
    const std::string_view size = trim(sizes[i]);
    usable =
        std::from_chars(size.data(), size.data() + size.size(), header.shape[i]).ec == std::errc();
  }
  if (!usable || header.shape[1] == 0 || header.shape[2] < 2 || header.shape[2] > 3)
    fail("{}: the array's shape is ({}) (expected frames × animals × 2 or 3 axes)", name,
         excerpt(inside));
  if (header.shape[1] > kMaxBoids)
    fail("{}: the array has {} animals (expected at most {})", name, header.shape[1], kMaxBoids);
}

}  // namespace

double NpyHeader::number_at(const char* bytes) const {
  const std::uint64_t bits = bits_of({bytes, static_cast<std::size_t>(width)}, big_endian);
  const int unused = 64 - 8 * width;
  if (kind == 'u') return static_cast<double>(bits);
  if (kind == 'i') return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
  if (width == 4) {
    const auto word = static_cast<std::uint32_t>(bits);
    float number = 0;
    std::memcpy(&number, &word, sizeof number);
    return number;
  }
  double number = 0;
  std::memcpy(&number, &bits, sizeof number);
  return number;
}

bool is_npy(const std::filesystem::path& file) {
  if (extension_of(file) == ".npy") return true;
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(file, unknown)) return false;
  std::ifstream stream(file, std::ios::binary);
  return take(stream, kMagic.size()) == kMagic;
}

NpyHeader read_npy_header(std::istream& stream, std::string_view name) {
  const std::string start = take(stream, kMagic.size() + 2);
  if (start.size() < kMagic.size() + 2 || !start.starts_with(kMagic))
    fail("{}: this is not a .npy file{}", name,
         start.starts_with("PK") ? ", but a .npz archive (save one array with numpy.save)" : "");
  const int version = static_cast<unsigned char>(start[kMagic.size()]);
  if (version < 1 || version > 3)
    fail("{}: the file has version {} of the .npy format (expected 1, 2 or 3)", name, version);
  const std::uint64_t length = bits_of(take(stream, version == 1 ? 2 : 4), false);
  const std::string dict = take(stream, length <= kMaxHeaderBytes ? length : 0);
  const std::string_view type = value_of(dict, "descr");
  const std::string_view order = value_of(dict, "fortran_order");
  const std::string_view shape = value_of(dict, "shape");
  NpyHeader header;
  header.fortran_order = order.starts_with("True");
  if (dict.size() != length || type.empty() || !shape.starts_with('(') ||
      !(header.fortran_order || order.starts_with("False")))
    fail("{}: the file's header is damaged", name);
  read_type(type, name, header);
  read_shape(shape, name, header);
  return header;
}

std::string npy_header(const std::array<std::uint64_t, 3>& shape) {
  constexpr char kLength = 118;  // which makes 128 bytes in all
  const std::string dict = fmt::format(
      "{{'descr': '<f4', 'fortran_order': False, 'shape': ({}), }}", fmt::join(shape, ", "));
  return fmt::format("{}\x01{}{}{}{:<{}}\n", kMagic, '\0', kLength, '\0', dict, kLength - 1);
}

}  // namespace volery
