// Terrains: grayscale PNG images, 16-bit raw files and ESRI ASCII grids.
#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <map>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "io/image.hpp"
#include "io/mesh/surface_files.hpp"
#include "io/mesh/word_reader.hpp"
#include "io/paths.hpp"

namespace volery {
namespace {

constexpr double kHole = std::numeric_limits<double>::quiet_NaN();

/// Heights in the file's own units.
struct Survey {
  std::uint32_t columns = 0, rows = 0;
  std::vector<double> samples;
};

Survey empty_survey(const std::string& name, double columns, double rows) {
  if (columns < 2 || rows < 2 || columns * rows > kMaxHeights)
    fail("{}: a terrain needs at least 2 × 2 samples and at most {} in all, not {} × {}", name,
         kMaxHeights, columns, rows);
  return {static_cast<std::uint32_t>(columns), static_cast<std::uint32_t>(rows), {}};
}

Heights normalized(const std::string& name, const Survey& survey) {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (const double sample : survey.samples) {
    if (std::isnan(sample)) continue;
    low = std::min(low, sample);
    high = std::max(high, sample);
  }
  if (low > high) fail("{}: every sample is a hole (transparent, or the NODATA_value)", name);
  Heights heights{survey.columns, survey.rows, {}};
  for (const double sample : survey.samples)
    heights.samples.push_back(static_cast<float>((sample - low) / (high > low ? high - low : 1)));
  return heights;
}

/// The whole file if it starts as a PNG does, and else nothing.
std::string png_bytes(const std::filesystem::path& file, const std::string& name) {
  std::ifstream in(file, std::ios::binary);
  std::string signature(4, ' ');
  if (!in.read(signature.data(), 4) || signature != "\x89PNG") return {};
  try {
    return read_bytes(std::move(in), std::size_t{2} << 30);
  } catch (const Error& error) {
    fail("{}: {}", name, error.what());
  }
}

Survey read_png(const std::string& name, std::string_view bytes) {
  constexpr int kWhite = 65535;
  const std::optional<ImageSize> size = image_size(bytes);
  if (!size) fail("{}: the PNG's header is damaged", name);
  Survey survey = empty_survey(name, size->width, size->height);
  const std::vector<std::uint16_t> pixels = decode_image_16(bytes);
  if (pixels.empty()) fail("{}: the PNG is damaged or cut short", name);

  const std::size_t width = size->width;
  for (std::size_t i = 0; i < pixels.size() / 4; ++i) {
    const std::uint16_t* rgba = &pixels[4 * i];
    const bool hole = rgba[3] <= kWhite / 2;
    // Editors leave gray a little tinted, but a colored map means something else by its values.
    const auto [least, most] = std::minmax({rgba[0], rgba[1], rgba[2]});
    if (!hole && most - least > kWhite / 32)
      fail("{}: the pixel at column {}, row {} is colored; heights must be shades of gray", name,
           i % width + 1, i / width + 1);
    survey.samples.push_back(hole ? kHole : rgba[0] + rgba[1] + rgba[2]);
  }
  return survey;
}

using Header = std::map<std::string, double>;

/// Leaves the reader on the first line of samples.
Header read_header(WordReader& in) {
  static const std::vector<std::string> keys{"ncols",     "nrows",       "xllcorner", "yllcorner",
                                             "xllcenter", "yllcenter",   "cellsize",  "dx",
                                             "dy",        "nodata_value"};
  Header header;
  while (in.next()) {
    const std::string key = lower(in.words()[0]);
    if (key[0] < 'a' || key[0] > 'z' || key == "nan" || key == "na") break;
    if (std::find(keys.begin(), keys.end(), key) == keys.end())
      in.refuse(fmt::format("{} is no header key of an ESRI ASCII grid{}", excerpt(in.words()[0]),
                            suggest(key, keys)));
    if (in.words().size() != 2) in.refuse(fmt::format("{} needs one number after it", key));
    const double value = in.number(in.words()[1]);
    if ((key == "ncols" || key == "nrows") && !(value >= 2 && value == std::floor(value)))
      in.refuse(
          fmt::format("{} must be a whole number from 2 up, not {}", key, excerpt(in.words()[1])));
    if (!header.emplace(key, value).second) in.refuse(fmt::format("{} is given twice", key));
  }
  for (const char* key : {"ncols", "nrows"})
    if (!header.contains(key))
      in.refuse(fmt::format("the header has no {}; expected an ESRI ASCII grid or a PNG", key));
  return header;
}

double read_sample(WordReader& in, std::string_view word, double no_data) {
  const double value = in.number(word);
  // Programs print the usual -3.4028235e38 with more digits in one place than in the other.
  const double tolerance = std::abs(no_data) > kLargestValue ? 1e-5 * std::abs(no_data) : 0;
  if (value == no_data || std::abs(value - no_data) < tolerance) return kHole;
  // GDAL prints the header's value as a double, and a 32-bit band's samples as floats.
  if (std::max(std::abs(value), std::abs(no_data)) <= kLargestValue &&
      static_cast<float>(value) == static_cast<float>(no_data))
    return kHole;
  if (std::abs(value) > kLargestValue)
    in.refuse(fmt::format("a height must be within ±{:g} or be the NODATA_value, not {}",
                          kLargestValue, excerpt(word)));
  return value;
}

Survey read_samples(WordReader in, const std::string& name) {
  Header header = read_header(in);
  header.emplace("nodata_value", -9999);  // the format's default
  const double no_data = header["nodata_value"];
  Survey survey = empty_survey(name, header["ncols"], header["nrows"]);
  const std::size_t wanted = std::size_t{survey.columns} * survey.rows;

  // Rows may be broken over lines anywhere, unless the first line is a whole row.
  const bool row_per_line = in.words().size() == survey.columns;
  for (; !in.words().empty(); in.next()) {
    if (row_per_line && in.words().size() != survey.columns)
      in.refuse(fmt::format("the row has {} heights, but ncols is {}", in.words().size(),
                            survey.columns));
    if (survey.samples.size() + in.words().size() > wanted)
      in.refuse(fmt::format("more heights than ncols × nrows = {}", wanted));
    for (const std::string_view word : in.words())
      survey.samples.push_back(read_sample(in, word, no_data));
  }
  if (survey.samples.size() < wanted)
    in.refuse(fmt::format("the file ends after {} heights, but ncols × nrows is {}",
                          survey.samples.size(), wanted));
  return survey;
}

/// The sum of the steps between neighbors along the rows.
double roughness(const Survey& survey) {
  double sum = 0;
  for (std::size_t i = 1; i < survey.samples.size(); ++i)
    sum += std::abs(survey.samples[i] - survey.samples[i - 1]);
  return sum;
}

/// Such a file doesn't state its byte order, but in the wrong one a landscape is noise.
Survey read_raw(const std::filesystem::path& file, const std::string& name) {
  std::ifstream in = open_input(file);
  const auto size = static_cast<double>(in.seekg(0, std::ios::end).tellg());
  const double side = std::floor(std::sqrt(std::max(size, 0.0) / 2));
  if (2 * side * side != size)
    fail(
        "{}: raw heights must be a square of 16-bit numbers, which {} bytes are not; export them "
        "so, or as a PNG",
        name, size);
  Survey little = empty_survey(name, side, side), big = little;
  std::vector<unsigned char> bytes(static_cast<std::size_t>(size));
  if (!in.seekg(0).read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size)))
    fail("{}: can't be read to its end", name);
  for (std::size_t i = 0; i < bytes.size(); i += 2) {
    little.samples.push_back(bytes[i] | bytes[i + 1] << 8);
    big.samples.push_back(bytes[i] << 8 | bytes[i + 1]);
  }
  constexpr double kNoise = 8192;  // a mean step, of the 21,845 that random numbers have
  const bool swapped =
      roughness(little) > kNoise * side * side && roughness(big) < roughness(little) / 4;
  return swapped ? std::move(big) : std::move(little);
}

}  // namespace

Heights read_grid(LineReader lines) {
  const std::string name = lines.name();
  return normalized(name, read_samples(WordReader(std::move(lines)), name));
}

std::string grid_text(const Heights& heights) {
  std::string text = fmt::format("ncols {}\nnrows {}\n", heights.columns, heights.rows);
  for (std::size_t first = 0; first < heights.samples.size(); first += heights.columns)
    text += fmt::format("{:.9g}\n",
                        fmt::join(std::span(heights.samples).subspan(first, heights.columns), " "));
  return text;
}

Heights heights_of(std::span<const float> samples, std::size_t columns) {
  const std::string name = "its heights";
  if (columns == 0 || samples.size() % columns != 0)
    fail("{} heights don't make whole rows of {}", samples.size(), columns);
  const std::size_t rows = samples.size() / columns;
  Survey survey = empty_survey(name, static_cast<double>(columns), static_cast<double>(rows));
  for (const float sample : samples) {
    if (std::abs(sample) > kLargestValue)
      fail("height {} is {} (expected within ±{:g}, or NaN for a hole)", survey.samples.size(),
           sample, kLargestValue);
    survey.samples.push_back(std::isnan(sample) ? kHole : sample);
  }
  return normalized(name, survey);
}

Heights read_heights(const std::filesystem::path& file) {
  const std::string name = path_to_utf8(file);
  if (extension_of(file) == ".r16" || extension_of(file) == ".raw")
    return normalized(name, read_raw(file, name));
  const std::string png = png_bytes(file, name);
  if (!png.empty()) return normalized(name, read_png(name, png));
  std::error_code ignored;
  if (extension_of(file) == ".png" && std::filesystem::exists(file, ignored))
    fail("{}: can't be read as a PNG; save the image again in that format", name);
  return read_grid(LineReader(file));
}

}  // namespace volery
