#include "base/text.hpp"
#include "io/output_file.hpp"
#include "io/paths.hpp"
#include "record/encoding.hpp"
#include "record/export_frame.hpp"
#include "tracks/npy.hpp"

namespace volery {
namespace {

class NpyWriter final : public Export {
 public:
  NpyWriter(const std::filesystem::path& file, const World& world, const ExportOptions& options)
      : file_(file),
        frame_(world, options),
        axes_(options.convention.z_up || options.convention.ground ? 3 : world.dimensions()) {
    if (file_.in_place())
      fail("can't write {}: .npy needs a regular file, since it begins with the number of frames",
           path_to_utf8(file));
    file_.write(header());
  }

  void write_at(World& world, double time) override {
    const std::vector<Id> before = frame_.ids;
    frame_.capture(world, time);
    if (frame_.ids != before)
      fail("boids came or went by step {}, which an .npy array can't record (write .csv or .xyz)",
           world.steps());
    bytes_.clear();
    for (const Vector& position : frame_.positions) append_floats(bytes_, {position.data(), axes_});
    file_.write(bytes_);
    ++frames_;
  }

  std::uint64_t least_frame_size(const World& world) const override {
    return std::uint64_t{world.count()} * axes_ * sizeof(float);
  }

  void finish() override {
    file_.rewrite_start(header());
    file_.commit();
  }

 private:
  std::string header() const { return npy_header({frames_, frame_.size(), axes_}); }

  OutputFile file_;
  ExportFrame frame_;
  std::size_t axes_;
  std::uint64_t frames_ = 0;
  std::string bytes_;
};

}  // namespace

std::unique_ptr<Export> open_npy_writer(const std::filesystem::path& file, const World& world,
                                        const ExportOptions& options) {
  return std::make_unique<NpyWriter>(file, world, options);
}

}  // namespace volery
