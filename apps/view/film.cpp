#include "view/film.hpp"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

#include <regex>
#include <stdexcept>
#include <system_error>

#include "base/text.hpp"
#include "io/paths.hpp"

namespace volery::view {
namespace {

constexpr const char* kFfmpegFailed = "ffmpeg could not make the video";

// All frames of a GIF share one palette, so they are stored losslessly on disk until it is known.
// Ordered dithering is stable between frames, so only the pixels that change are stored.
constexpr const char* kLosslessOptions = "-c:v ffv1 -f nut";
constexpr const char* kPaletteOptions = "-vf palettegen -f nut -c:v png";
constexpr const char* kGifOptions = "-lavfi paletteuse=dither=bayer:bayer_scale=4 -f gif";
constexpr const char* kMp4Options =
    "-vf scale=out_color_matrix=bt709 -colorspace bt709 -c:v libx264 -crf 18 -pix_fmt yuv420p "
    "-movflags +faststart -f mp4";

std::string format_of(const std::string& file, std::array<int, 2> size) {
  std::string format = extension_of(file);
  if (format != ".png" && format != ".gif" && format != ".mp4")
    fail("--out must end in .png, .gif or .mp4, not \"{}\" (volery run writes tables and exports)",
         excerpt(file));
  if (format == ".mp4" && (size[0] % 2 != 0 || size[1] % 2 != 0))
    fail("an .mp4 needs an even width and height, not --size {}x{}", size[0], size[1]);
  return format;
}

/// Returns the path by which ffmpeg opens a temporary file, whose descriptor it inherits.
std::string name_of(const Spool& spool) {
  return fmt::format("/dev/fd/{}", fileno(spool.stream()));
}

std::vector<std::string> ffmpeg_command(const std::string& arguments) {
  const std::string command = fmt::format("ffmpeg -loglevel error -y {} /dev/fd/1", arguments);
  const std::vector<std::string_view> words = split(command, ' ');
  return {words.begin(), words.end()};
}

void run_ffmpeg(const std::string& arguments, const Spool& result) {
  if (!Process(ffmpeg_command(arguments), fileno(result.stream())).finish())
    throw std::runtime_error(kFfmpegFailed);
}

}  // namespace

std::string Film::Sequence::next_name() const {
  return fmt::format("{}{:0{}}{}", before, frames + 1, digits, after);
}

std::optional<Film::Sequence> Film::sequence_in(const std::string& file) {
  std::smatch found;
  if (!std::regex_search(file, found, std::regex("%0?([1-9]?)d(?=[^/]*$)"))) return {};
  return Sequence{found.prefix(), found.suffix(), found.length(1) > 0 ? std::stoi(found[1]) : 1};
}

Film::Film(const std::string& file, std::array<int, 2> size, std::optional<double> rate)
    : format_(format_of(file, size)),
      size_(size),
      rate_(rate.value_or(format_ == ".gif" ? 25 : 30)),
      sequence_(format_ == ".png" ? sequence_in(file) : std::nullopt) {
  out_.emplace(sequence_ ? sequence_->next_name() : file);
  if (format_ == ".png" && !sequence_) return;
  // Browsers slow down a GIF whose frames last less than 0.02 s.
  const double fastest = format_ == ".gif" ? 50 : 240;
  if (rate_ < 0.1 || rate_ > fastest)
    fail("--rate must be from 0.1 to {} for a {} file, not {}", fastest, format_, rate_);
  if (!sequence_) start_ffmpeg();
}

void Film::start_ffmpeg() {
  video_.emplace(*out_);
  const std::string arguments =
      fmt::format("-f rawvideo -pix_fmt rgb24 -s {}x{} -framerate {} -i - {}", size_[0], size_[1],
                  rate_, format_ == ".gif" ? kLosslessOptions : kMp4Options);
  try {
    ffmpeg_.emplace(ffmpeg_command(arguments), fileno(video_->stream()));
  } catch (const std::system_error& error) {
    throw std::runtime_error(fmt::format(
        "{}. A {} file needs it, and a .png doesn't. On Debian or Ubuntu: apt install ffmpeg",
        error.what(), format_));
  }
}

void Film::add(const std::string& rgb) {
  if (ffmpeg_) {
    if (!ffmpeg_->feed(rgb)) throw std::runtime_error(kFfmpegFailed);
    return;
  }
  std::string png;
  const auto append = [](void* text, void* bytes, int count) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
  };
  if (!stbi_write_png_to_func(append, &png, size_[0], size_[1], 3, rgb.data(), 0))
    throw std::bad_alloc();
  if (!out_) out_.emplace(sequence_.value().next_name());
  out_->write(png);
  if (!sequence_) return;
  out_->commit();
  out_.reset();
  ++sequence_->frames;
}

void Film::make_gif() {
  const Spool palette(*out_);
  run_ffmpeg(fmt::format("-i {} {}", name_of(*video_), kPaletteOptions), palette);
  Spool gif(*out_);
  run_ffmpeg(fmt::format("-i {} -i {} {}", name_of(*video_), name_of(palette), kGifOptions), gif);
  gif.pour();
}

void Film::finish() {
  if (ffmpeg_ && !ffmpeg_->finish()) throw std::runtime_error(kFfmpegFailed);
  if (format_ == ".gif") make_gif();
  if (format_ == ".mp4") video_->pour();
  if (!sequence_) out_->commit();
}

}  // namespace volery::view
