#include "io/frame_writer.hpp"

#include <array>

#include "base/text.hpp"
#include "io/table_writer.hpp"

namespace volery {
namespace {

struct Format {
  std::string_view extension;
  std::unique_ptr<FrameWriter> (*open)(const std::filesystem::path& file);
};

constexpr std::array kFormats{Format{".csv", open_table_writer}};

}  // namespace

std::unique_ptr<FrameWriter> open_frame_writer(const std::filesystem::path& file) {
  const std::string extension = lower(file.extension().string());
  std::vector<std::string> known;
  for (const Format& format : kFormats) {
    if (extension == format.extension) return format.open(file);
    known.emplace_back(format.extension);
  }
  std::error_code unknown;
  if (extension.empty() || std::filesystem::is_other(file, unknown)) return open_table_writer(file);
  fail("can't write {}: no format has the extension {} (expected {})", file.string(),
       excerpt(extension), list_choices(known));
}

}  // namespace volery
