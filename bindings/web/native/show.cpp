// What page/worker/show.ts declares: the viewer's studio, pointer and painter. Pixels are CSS
// pixels.
#include <algorithm>
#include <numeric>

#include "base/limits.hpp"
#include "convert.hpp"
#include "draw/painter.hpp"
#include "io/text_file.hpp"

namespace volery::web::for_show {
namespace {

using draw::vec2;

/// Phones draw far fewer triangles than a desktop.
constexpr std::size_t kMaxTriangles = 1'000'000;

/// A browser's clock is coarse, so the step time is the mean over this many frames.
constexpr std::size_t kTimedFrames = 20;

struct Show {
  Show() : studio(World(Scene::from_text("species.boid.count = 0"))), pointer(studio) {
    studio.fits_device = true;
  }

  draw::Studio studio;
  draw::Pointer pointer;
  std::unique_ptr<draw::Painter> painter;
  draw::Viewpoint framed;  ///< What `resize` last made of the scene's own.
};

std::unique_ptr<Show> make() { return std::make_unique<Show>(); }

void open_scene(Show& show, const Scene& scene) {
  show.pointer.release();
  show.studio.open(scene, draw::fit_to_device(scene, false));
}

void restart(Show& show) { show.studio.restart(World(show.studio.running_scene())); }
void lower_load(Show& show, double share) { show.studio.lower(share); }
void run_all(Show& show) { show.studio.set_lowering({}); }

Scene scene(const Show& show) { return show.studio.document(); }
Scene running_scene(const Show& show) { return show.studio.running_scene(); }
void set_scene(Show& show, const Scene& scene) { show.studio.set_scene(scene); }
void erase(Show& show, const std::string& path) { show.studio.erase(path); }
void end_gesture(Show& show) { show.studio.history().end_gesture(); }
void undo(Show& show) { show.studio.undo(); }
void redo(Show& show) { show.studio.redo(); }

val shown_value(const Scene& scene, const std::string& path) {
  return to_js(draw::shown_value(scene, path));
}

/// The ids of the versions that can be undone or, with `ahead`, redone.
val versions(const Show& show, bool ahead) {
  const draw::History& history = show.studio.history();
  return array_of(
      ahead ? history.redoable() : history.undoable(),
      [](const draw::History::Version& each) { return val(static_cast<double>(each.id)); });
}

Scene version_at(const Show& show, bool ahead, std::uint32_t place) {
  const draw::History& history = show.studio.history();
  return (ahead ? history.redoable() : history.undoable()).at(place).scene;
}

void set_history(Show& show, const val& undoable, const val& redoable) {
  show.studio.history().reset(Scene(show.studio.document()),
                              emscripten::vecFromJSArray<Scene>(undoable),
                              emscripten::vecFromJSArray<Scene>(redoable));
}

void set(Show& show, const std::string& path, const val& value) {
  show.studio.set(path, value_of(value, path));
}

void step(Show& show) { show.studio.step(); }
void pass(Show& show, double seconds) { show.studio.pass(seconds); }

void advance(Show& show, double seconds) {
  show.studio.stepping = show.studio.lowering().slows_steps ? "sliced" : "immediate";
  show.studio.advance(seconds);
  show.studio.look_again();
}

void configure(Show& show, const val& view) {
  draw::Studio& studio = show.studio;
  studio.paused = view["paused"].as<bool>();
  studio.time_scale = view["timeScale"].as<float>();

  studio.show_index = view["showIndex"].as<bool>();
  studio.show_turbulence = view["showTurbulence"].as<bool>();
  studio.show_routes = view["showRoutes"].as<bool>();
  show.pointer.tool = static_cast<draw::Tool>(view["tool"].as<int>());
}

void follow(Show& show, bool on) { show.studio.following = on; }

void choose_species(Show& show, std::uint32_t species) {
  if (species < show.studio.look().species.size()) show.studio.species = species;
}

/// Selects the boid of the chosen species that is nearest to the middle of the picture, or none.
void select(Show& show, bool any) {
  draw::Studio& studio = show.studio;
  std::optional<Id> nearest;
  float least = std::numeric_limits<float>::infinity();
  for (const draw::DrawnBoid& boid : studio.boids()) {
    const float gap = distance(draw::to_glm(boid.position), studio.camera.viewpoint().at);
    if (!any || boid.species != studio.species || gap >= least) continue;
    least = gap;
    nearest = boid.id;
  }
  studio.select(nearest);
}

val status(const Show& show) {
  const draw::Studio& studio = show.studio;
  const std::vector<float>& times = studio.step_milliseconds().values;
  const std::size_t frames = std::min(times.size(), kTimedFrames);
  const double total = std::accumulate(times.end() - frames, times.end(), 0.0);
  val result = val::object();
  result.set("revision", static_cast<double>(studio.revision()));
  result.set("count", studio.world().count());
  result.set("steps", static_cast<double>(studio.world().steps()));
  result.set("species", studio.species);
  result.set("selected", studio.selected.has_value());
  result.set("following", studio.following);
  result.set("outOfView", studio.selection_is_out_of_view());
  result.set("polarization", to_js(studio.world().polarization()));
  result.set("stepMilliseconds", frames == 0 ? val::null() : val(total / frames));
  return result;
}

val tools() {
  return array_of(draw::kTools, [](const draw::ToolText& tool) {
    val entry = val::object();
    entry.set("name", std::string(tool.name));
    entry.set("help", std::string(tool.help));
    return entry;
  });
}

void press(Show& show, float x, float y) { show.pointer.press({x, y}); }
void hold(Show& show, float x, float y) { show.pointer.hold({x, y}); }
void release(Show& show) { show.pointer.release(); }
void cancel(Show& show) { show.pointer.cancel(); }

/// Until the camera is moved, a 2D torus fills the picture, whatever their shapes.
void resize(Show& show, float width, float height) {
  draw::Camera& camera = show.studio.camera;
  camera.set_size({width, height});
  const draw::WorldBounds& bounds = show.studio.cache().bounds;
  draw::Viewpoint view = show.studio.look().viewpoint;
  if (camera.viewpoint() != view && camera.viewpoint() != show.framed) return;
  if (camera.flat() && bounds.wraps.x && bounds.wraps.y) {
    const float ratio = (bounds.size().x / bounds.size().y) / (camera.size().x / camera.size().y);
    view.zoom = std::max({view.zoom, ratio, 1 / ratio});
  }
  camera.set_viewpoint(view);
  show.framed = view;
}

void pan(Show& show, float x, float y) { show.studio.camera.pan({x, y}); }
void orbit(Show& show, float x, float y) { show.studio.camera.orbit({x, y}); }
void zoom(Show& show, float factor, float x, float y) { show.studio.camera.zoom(factor, {x, y}); }
void reset_camera(Show& show) { show.studio.reset_camera(); }

void start_painting(Show& show) { show.painter = std::make_unique<draw::Painter>(kMaxTriangles); }
void stop_painting(Show& show) { show.painter.reset(); }

/// Fills a drawing buffer of that many device pixels. `size_of` gives a label's width and height.
val paint(Show& show, int width, int height, const val& size_of) {
  val result = val::array();
  if (!show.painter) return result;
  glViewport(0, 0, width, height);
  const std::vector<draw::Label> labels = show.painter->paint(show.studio, &show.pointer);
  std::vector<vec2> sizes;
  for (const draw::Label& label : labels) {
    const Vector size = vector_of(val(size_of)(label.text), "a label's size");
    sizes.emplace_back(size[0], size[1]);
  }
  const std::vector<vec2> corners = place_labels(labels, sizes, show.studio.camera.size());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    val entry = val::object();
    entry.set("text", labels[i].text);
    entry.set("color", to_js(draw::from_glm(labels[i].color).at));
    entry.set("x", corners[i].x);
    entry.set("y", corners[i].y);
    result.call<void>("push", entry);
  }
  return result;
}

/// A scene file's text, however it was saved.
std::string text_of(const std::string& name, const std::string& bytes) {
  return read_text(LineReader(name, bytes), kMaxSceneBytes);
}

}  // namespace

EMSCRIPTEN_BINDINGS(show) {
  emscripten::class_<Show>("Show")
      .class_function("make", kGuarded<make>)
      .class_function("textOf", kGuarded<text_of>)
      .class_function("tools", kGuarded<tools>)
      .class_function("shownValue", kGuarded<shown_value>)
      .class_function("totalCount", kGuarded<draw::total_count>)
      .class_function("affordableCount", kGuarded<draw::affordable_count>)
      .class_function("stepSeconds", kGuarded<draw::step_seconds>)
      .function("open", kGuarded<open_scene>)
      .function("restart", kGuarded<restart>)
      .function("lower", kGuarded<lower_load>)
      .function("runAll", kGuarded<run_all>)
      .function("runningScene", kGuarded<running_scene>)
      .function("endGesture", kGuarded<end_gesture>)
      .function("undo", kGuarded<undo>)
      .function("redo", kGuarded<redo>)
      .function("versions", kGuarded<versions>)
      .function("versionAt", kGuarded<version_at>)
      .function("setHistory", kGuarded<set_history>)
      .function("scene", kGuarded<scene>)
      .function("setScene", kGuarded<set_scene>)
      .function("set", kGuarded<set>)
      .function("erase", kGuarded<erase>)
      .function("step", kGuarded<step>)
      .function("pass", kGuarded<pass>)
      .function("follow", kGuarded<follow>)
      .function("cancel", kGuarded<cancel>)
      .function("advance", kGuarded<advance>)
      .function("configure", kGuarded<configure>)
      .function("chooseSpecies", kGuarded<choose_species>)
      .function("select", kGuarded<select>)
      .function("status", kGuarded<status>)
      .function("press", kGuarded<press>)
      .function("hold", kGuarded<hold>)
      .function("release", kGuarded<release>)
      .function("resize", kGuarded<resize>)
      .function("pan", kGuarded<pan>)
      .function("orbit", kGuarded<orbit>)
      .function("zoom", kGuarded<zoom>)
      .function("resetCamera", kGuarded<reset_camera>)
      .function("startPainting", kGuarded<start_painting>)
      .function("stopPainting", kGuarded<stop_painting>)
      .function("paint", kGuarded<paint>);
}

}  // namespace volery::web::for_show
