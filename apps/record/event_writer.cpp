#include "record/event_writer.hpp"

#include <fmt/ranges.h>

#include <utility>

#include "base/text.hpp"
#include "io/output_file.hpp"
#include "tracks/csv.hpp"

namespace volery {
namespace {

class EventWriter final : public FrameWriter {
 public:
  explicit EventWriter(const std::filesystem::path& file) : file_(file) {}

  void write(World& world) override {
    fmt::memory_buffer text;
    if (!std::exchange(has_header_, true))
      fmt::format_to(fmt::appender(text), "step,time,event,id,other,name,x,y,z\n");
    for (const Event& event : world.events())
      fmt::format_to(fmt::appender(text), "{},{},{},{},{},{},{}\n", event.step, event.time,
                     event_name(event.kind), event.id,
                     event.kind == EventKind::kCaught ? std::to_string(event.other) : "",
                     text_field(event.name), fmt::join(event.position, ","));
    file_.write({text.data(), text.size()});
  }

  std::uint64_t least_frame_size(const World& /*world*/) const override { return 0; }

  void finish() override { file_.commit(); }

 private:
  OutputFile file_;
  bool has_header_ = false;
};

}  // namespace

std::unique_ptr<FrameWriter> open_event_writer(const std::filesystem::path& file) {
  return std::make_unique<EventWriter>(file);
}

}  // namespace volery
