#include "view/document.hpp"

#include "base/text.hpp"
#include "io/output_file.hpp"
#include "io/paths.hpp"
#include "view/staging.hpp"

namespace volery::view {
namespace {

namespace fs = std::filesystem;

constexpr double kSecondsPerLook = 0.15;

}  // namespace

Document::Document(const ViewRequest& request)
    : studio(stage(request)), request_(request), may_replace_(request.out) {
  studio.paused = request.paused;
  if (request.device == "cpu") studio.stepping = "background";
  take_source(request.scene);
}

std::string Document::name() const { return fs::path(source_).filename(); }

void Document::take_source(const std::string& scene) {
  source_ = scene;
  saved_version_ = studio.history().now().id;
  loaded_ = seen_ = stamp();
  fault.clear();
  // The scene's own file isn't offered, since saving would drop its comments.
  const fs::path stem = fs::path(scene).replace_extension();
  save_as = request_.out.value_or(stem.string() +
                                  (stem.string().ends_with("-tuned") ? ".toml" : "-tuned.toml"));
}

void Document::open(const std::string& scene) {
  attempt([&] {
    studio.replace(request_.make_world(scene), false);
    studio.paused = false;
    take_source(scene);
    notice.reset();
  });
}

void Document::restart() {
  attempt([&] {
    const Scene& tuned = studio.document();
    const bool from_table = request_.from_table && source_ == request_.scene;
    const bool spawns = !from_table && !is_checkpoint(source_);
    World world = spawns ? World(tuned, request_.options) : request_.make_world(source_);
    spawns ? world.set_device(request_.device) : world.set_scene(tuned);
    studio.restart(std::move(world));
  });
}

void Document::edit(const std::string& path, const std::optional<Value>& value) {
  attempt([&] {
    value ? studio.set(path, *value) : studio.erase(path);
    notice.reset();
  });
}

bool Document::may_quit() {
  const std::uint64_t version = studio.history().now().id;
  if (version == saved_version_ || (std::exchange(warned_version_, version) == version && notice))
    return true;
  notice = {
      "The scene has unsaved changes. Ctrl+S saves them, and quitting again drops them.", true, {}};
  return false;
}

std::optional<Document::Stamp> Document::stamp() const {
  std::error_code error;
  const Stamp now{fs::last_write_time(source_, error), fs::file_size(source_, error)};
  return error ? std::nullopt : std::optional(now);
}

void Document::watch() {
  if (since_look_.seconds() < kSecondsPerLook) return;
  since_look_ = {};
  attempt([&] { tell_warnings(); });
  // An editor may be halfway through writing, so reload only when two polls see the same time and
  // size.
  const std::optional<Stamp> now = stamp();
  if (std::exchange(seen_, now) != now || !now || now == loaded_) return;
  loaded_ = now;
  try {
    reload();
    fault.clear();
  } catch (const std::exception& error) {
    fault = error.what();
    notice.reset();
    cli::print_note("volery: " + fault);
  }
}

void Document::tell_warnings() {
  if (std::exchange(warned_reads_, studio.reads()) == studio.reads()) return;
  if (studio.world().steps() == 0) warnings_.clear();
  for (const std::string& warning : studio.world().warnings()) {
    if (std::find(warnings_.begin(), warnings_.end(), warning) != warnings_.end()) continue;
    warnings_.push_back(warning);
    notice = {warning, true, {}};
  }
}

void Document::reload() {
  World fresh = request_.make_world(source_);
  std::string text = "Reloaded " + name();
  for (const std::string& warning : fresh.scene().warnings()) text += "\n" + warning;
  if (fresh.dimensions() == studio.world().dimensions() && !is_checkpoint(source_)) {
    studio.set_scene(fresh.scene());
  } else {
    studio.replace(std::move(fresh), true);
  }
  saved_version_ = studio.history().now().id;
  notice = {text, false, {}};
}

void Document::save() {
  attempt([&] {
    const fs::path file = save_as;
    const std::string format = extension_of(file);
    if (format != ".toml" && format != ".volery")
      fail("The name must end in .toml for the scene, or in .volery for a checkpoint");
    if (std::exchange(may_replace_, save_as) != save_as && fs::exists(file))
      fail("{} exists. Save again to replace it.", save_as);
    studio.set_scene(studio.scene_as_shown());
    if (format == ".volery") {
      studio.world().save(file);
    } else {
      OutputFile out(file);
      out.write(studio.document().to_toml(fs::absolute(file).parent_path()));
      out.commit();
    }
    saved_version_ = studio.history().now().id;
    std::error_code unknown;
    if (fs::equivalent(file, source_, unknown)) take_source(source_);
    notice = {"Saved " + fs::absolute(file).lexically_normal().string(), false, {}};
  });
}

}  // namespace volery::view
