#include "view/film.hpp"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "base/text.hpp"
#include "io/paths.hpp"

namespace volery::view {
namespace {

constexpr const char* kFfmpegFailed = "ffmpeg could not make the video";

// One palette serves all frames, and an ordered dither keeps still, so only what moves is stored.
constexpr const char* kGifOptions =
    "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4 -f gif";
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

}  // namespace

Film::Film(const std::string& file, std::array<int, 2> size, std::optional<double> rate)
    : format_(format_of(file, size)),
      size_(size),
      rate_(rate.value_or(format_ == ".gif" ? 25 : 30)),
      out_(file) {
  if (format_ == ".png") return;
  // Browsers slow down a GIF whose frames last less than 0.02 s.
  const double fastest = format_ == ".gif" ? 50 : 240;
  if (rate_ < 0.1 || rate_ > fastest)
    fail("--rate must be from 0.1 to {} for a {} file, not {}", fastest, format_, rate_);
  start_ffmpeg();
}

void Film::start_ffmpeg() {
  video_.reset(std::tmpfile());
  if (!video_) throw std::system_error(errno, std::generic_category(), "can't make a scratch file");
  const std::string command = fmt::format(
      "ffmpeg -loglevel error -y -f rawvideo -pix_fmt rgb24 -s {}x{} -framerate {} -i - {} "
      "/dev/fd/1",
      size_[0], size_[1], rate_, format_ == ".gif" ? kGifOptions : kMp4Options);
  const std::vector<std::string_view> words = split(command, ' ');
  try {
    ffmpeg_.emplace(std::vector<std::string>(words.begin(), words.end()), fileno(video_.get()));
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
  out_.write(png);
}

void Film::finish() {
  if (ffmpeg_) {
    if (!ffmpeg_->finish()) throw std::runtime_error(kFfmpegFailed);
    out_.write_all_of(video_.get());
  }
  out_.commit();
}

}  // namespace volery::view
