#include <fmt/compile.h>

#include "base/text.hpp"
#include "io/output_file.hpp"
#include "record/export_frame.hpp"

namespace volery {
namespace {

// The species column is named "type", because ASE reads "species" as chemical elements. OVITO
// recognizes the first five of these names.
constexpr std::string_view kProperties =
    "type:S:1:id:I:1:pos:R:3:velo:R:3:orientation:R:4:state:I:1:phase:R:1:effort:R:1";

/// Percent-encodes a name as one ASCII word, because readers disagree on what counts as whitespace.
std::string word_of(std::string_view name) {
  std::string word;
  for (const char c : name) {
    const bool plain = c > ' ' && c <= '~' && c != '%' && c != '"' && c != '\'';
    word += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return word;
}

/// Formats the world's box as a simulation cell. A 2D box gets a thickness, because a cell needs a
/// volume.
std::string cell_of(const ExportBounds& bounds) {
  Vec3f origin = bounds.low;
  Vec3f size = bounds.high - bounds.low;
  std::array<char, 3> periodic{};
  for (int k = 0; k < 3; ++k) {
    periodic[k] = bounds.wraps[k] ? 'T' : 'F';
    if (size[k] > 0) continue;
    size[k] = 1;
    origin[k] = -0.5F;
  }
  return fmt::format(R"(Lattice="{} 0 0 0 {} 0 0 0 {}" Origin="{}" pbc="{}")", size[0], size[1],
                     size[2], fmt::join(origin.at, " "), fmt::join(periodic, " "));
}

class XyzWriter final : public Export {
 public:
  XyzWriter(const std::filesystem::path& file, const World& world, const ExportOptions& options)
      : file_(file), frame_(world, options) {
    for (const std::string& name : frame_.species_names) types_.push_back(word_of(name));
    for (const auto& trait : frame_.traits) properties_ += fmt::format(":{}:R:1", trait.name);
  }

  void write_at(World& world, double time) override {
    frame_.capture(world, time);
    text_.clear();
    fmt::format_to(fmt::appender(text_), "{}\n{} Properties={} Step={} Time={}\n", frame_.size(),
                   cell_of(frame_.bounds), properties_, world.steps(), time);
    for (std::size_t i = 0; i < frame_.size(); ++i) {
      fmt::format_to(fmt::appender(text_), FMT_COMPILE("{} {}"), types_[frame_.species[i]],
                     frame_.ids[i]);
      add(frame_.positions[i]);
      add(frame_.velocities[i]);
      add(frame_.rotations[i]);
      const Gesture& gesture = frame_.gestures[i];
      add(std::array{gesture.state, gesture.phase, gesture.effort});
      for (const auto& trait : frame_.traits) add({&trait.values[i], 1});
      text_.push_back('\n');
    }
    file_.write({text_.data(), text_.size()});
  }

  std::uint64_t least_frame_size(const World& world) const override {
    return std::uint64_t{world.count()} * 2 * 15;  // two bytes a field
  }

  void finish() override { file_.commit(); }

 private:
  void add(std::span<const float> numbers) {
    for (const float x : numbers) fmt::format_to(fmt::appender(text_), FMT_COMPILE(" {}"), x);
  }

  OutputFile file_;
  ExportFrame frame_;
  std::string properties_{kProperties};
  std::vector<std::string> types_;
  fmt::memory_buffer text_;
};

}  // namespace

std::unique_ptr<Export> open_xyz_writer(const std::filesystem::path& file, const World& world,
                                        const ExportOptions& options) {
  return std::make_unique<XyzWriter>(file, world, options);
}

}  // namespace volery
