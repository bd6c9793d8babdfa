#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "io/paths.hpp"
#include "io/text_file.hpp"
#include "tracks/npy.hpp"
#include "tracks/tracks.hpp"

namespace volery {
namespace {

class ArrayTracks final : public Tracks {
 public:
  ArrayTracks(const std::filesystem::path& file, int dimensions, std::optional<double> fps)
      : name_(path_to_utf8(file)),
        stream_(open_input(file)),
        header_(read_npy_header(stream_, name_)),
        dimensions_(dimensions > 0 ? dimensions : static_cast<int>(header_.shape[2])),
        fps_(fps) {
    if (static_cast<std::uint64_t>(dimensions_) > header_.shape[2])
      fail("{}: the array has 2 axes, and a 3D world needs 3", name_);
    // In Fortran's order, each frame is spread over the whole file.
    for (std::uint64_t i = 0; header_.fortran_order && i < header_.shape[0]; ++i) read_one_frame();
  }

  std::optional<TrackedFrame> next() override {
    const auto [frames, animals, axes] = header_.shape;
    if (step_ == frames) return {};
    if (!header_.fortran_order) {
      bytes_.clear();
      read_one_frame();
    }
    TrackedFrame frame;
    frame.dimensions = dimensions_;
    frame.step = static_cast<double>(step_);
    if (fps_) {
      frame.time = frame.step / *fps_;
      frame.interval = 1 / *fps_;
    }
    for (std::uint64_t i = 0; i < animals; ++i) {
      frame.ids.push_back(i);
      for (int k = 0; k < dimensions_; ++k) {
        const std::uint64_t place =
            header_.fortran_order ? step_ + frames * (i + animals * k) : i * axes + k;
        frame.places.push_back(header_.number_at(&bytes_[place * header_.width]));
      }
    }
    frame.positions = rounder_.rounded(frame.places, dimensions_);
    frame.previous = std::exchange(previous_, frame.positions);
    ++step_;
    return frame;
  }

 private:
  /// Grows `bytes_` as they arrive, since a damaged header may promise any number.
  void read_one_frame() {
    for (std::uint64_t left = header_.shape[1] * header_.shape[2] * header_.width; left > 0;) {
      const auto piece = static_cast<std::size_t>(std::min<std::uint64_t>(left, 1 << 20));
      bytes_.resize(bytes_.size() + piece);
      if (!stream_.read(&bytes_[bytes_.size() - piece], static_cast<std::streamsize>(piece)))
        fail("{}: the file is cut short (its header promises {} frames of {} animals)", name_,
             header_.shape[0], header_.shape[1]);
      left -= piece;
    }
  }

  std::string name_;
  std::ifstream stream_;
  NpyHeader header_;
  int dimensions_;
  std::optional<double> fps_;
  std::string bytes_;
  Rounder rounder_;
  std::vector<float> previous_;
  std::uint64_t step_ = 0;
};

}  // namespace

std::unique_ptr<Tracks> open_array_tracks(const std::filesystem::path& file, int dimensions,
                                          std::optional<double> fps) {
  return std::make_unique<ArrayTracks>(file, dimensions, fps);
}

}  // namespace volery
