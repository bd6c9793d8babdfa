// `render` in the `volery-view` program.
#include <algorithm>
#include <cmath>
#include <cstdio>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "draw/painter.hpp"
#include "view/film.hpp"
#include "view/headless.hpp"
#include "view/lettering.hpp"
#include "view/staging.hpp"

namespace volery::view {
namespace {

/// Renders a studio offscreen, and reads back the pixels.
class Photographer {
 public:
  explicit Photographer(glm::ivec2 size) : canvas_(size, 8), typesetter_(size) {}

  std::string shoot(draw::Studio& studio) {
    studio.camera.set_size(canvas_.size());
    studio.look_again();
    canvas_.bind();
    const std::vector<draw::Label> labels = painter_.paint(studio);
    std::string rgb = canvas_.pixels();
    typesetter_.set(labels, rgb);
    return rgb;
  }

 private:
  Headless context_;
  draw::Canvas canvas_;
  draw::Painter painter_;
  Typesetter typesetter_;
};

/// Runs the warm-up steps before the first frame, and records trails during the last of them.
void lead_in(draw::Studio& studio, std::uint64_t steps) {
  const float trail = studio.look().longest_trail();
  cli::ProgressBar bar("step", steps);
  for (std::uint64_t done = 0; done < steps && !cli::interrupted(); ++done) {
    bar.show(done);
    if (static_cast<double>(steps - done) * studio.cache().dt <= trail) studio.look_again();
    studio.step();
  }
}

/// Returns how many frames it added.
std::uint64_t record(draw::Studio& studio, Photographer& photographer, Film& film,
                     const RenderRequest& request) {
  const double dt = studio.cache().dt;
  // A step longer than this many seconds is that of a research model, whose time has no unit.
  constexpr double kLongestRealStep = 0.25;
  const double real_time = 1 / (film.rate() * dt);
  const double steps_per_frame = request.every > 0       ? static_cast<double>(request.every)
                                 : dt > kLongestRealStep ? std::max(real_time, 1.0)
                                                         : real_time;
  const auto frames =
      1 + static_cast<std::uint64_t>(static_cast<double>(request.steps) / steps_per_frame + 1e-6);
  cli::ProgressBar bar("frame", frames);
  studio.pass(dt);  // poses lag a step behind while they are interpolated
  for (std::uint64_t done = 1;; ++done) {
    film.add(photographer.shoot(studio));
    if (done == frames || cli::interrupted()) return done;
    bar.show(done);
    studio.pass(steps_per_frame * dt);
    if (request.orbit) studio.camera.turn({360 / (*request.orbit * film.rate()), 0});
  }
}

/// Returns how many frames it added. It ends with its input.
std::uint64_t record_piped(draw::Studio& studio, Photographer& photographer, Film& film) {
  std::vector<std::byte> checkpoint;
  for (std::uint64_t done = 0;; ++done) {
    struct {
      double interpolation;
      std::uint64_t size;
    } head{};
    if (std::fread(&head, sizeof head, 1, stdin) != 1) return done;
    checkpoint.resize(head.size);
    checkpoint.resize(std::fread(checkpoint.data(), 1, checkpoint.size(), stdin));
    studio.restore(checkpoint, head.interpolation);
    film.add(photographer.shoot(studio));
  }
}

}  // namespace

void render(const RenderRequest& request) {
  draw::Studio studio = stage(request);
  if (request.orbit && studio.camera.flat()) fail("--orbit needs a 3D world");
  Photographer photographer({request.size[0], request.size[1]});
  cli::catch_interrupts();
  Film film(*request.out, request.size, request.rate);
  if (film.still() && (request.every > 0 || request.rate || request.orbit))
    cli::print_warnings({"--every, --rate and --orbit have no effect on a .png file"});

  lead_in(studio, request.skip + (film.still() ? request.steps : 0));
  if (cli::interrupted()) return cli::print_note("Interrupted before the first frame");
  std::string what = fmt::format("step {}", studio.world().steps());
  if (film.still()) {
    film.add(photographer.shoot(studio));
  } else {
    const std::uint64_t frames = request.is_piped ? record_piped(studio, photographer, film)
                                                  : record(studio, photographer, film, request);
    what = fmt::format("{} ({:.1f} s)", cli::counted(frames, "frame"),
                       static_cast<double>(frames) / film.rate());
  }
  film.finish();
  cli::print_warnings(studio.world().warnings());
  cli::print_note(fmt::format("Drew {} of {} to {}", what,
                              cli::counted(studio.world().count(), "boid"), *request.out));
}

}  // namespace volery::view
