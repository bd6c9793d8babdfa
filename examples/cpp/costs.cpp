// Prints what reads and checkpoints cost on one thread. The argument is the number of boids.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <string>
#include <volery/volery.hpp>

/// Prints the median processor time of 11 calls.
template <class Call>
void report(const char* name, const Call& call) {
  std::array<std::clock_t, 11> times{};
  for (std::clock_t& time : times) {
    const std::clock_t start = std::clock();
    call();
    time = std::clock() - start;
  }
  std::sort(times.begin(), times.end());
  std::printf("%-28s %8.3f ms\n", name, 1000.0 * static_cast<double>(times[5]) / CLOCKS_PER_SEC);
}

int main(int argc, char** argv) {
  const std::size_t count = argc > 1 ? std::stoul(argv[1]) : 10'000;
  const double side = std::cbrt(100.0 * static_cast<double>(count));
  volery::Scene scene;
  scene.set("world.size", {side, side, side});
  scene.set("species.bird.count", count);
  volery::World world(scene, {.threads = 1, .jobs = nullptr});
  std::vector<float> floats(16 * count);
  std::vector<std::byte> bytes;

  report("step", [&] { world.step(); });
  report("read positions", [&] { world.read({.capacity = count, .positions = {floats.data()}}); });
  report("to_bytes", [&] { bytes = world.to_bytes(); });
  report("restore", [&] { world.restore(bytes); });

  const volery::Buffers matrices{.capacity = count, .matrices = {floats.data()}};
  world.read(matrices);
  report("step, with orientations", [&] { world.step(); });
  report("read matrices", [&] { world.read(matrices); });
  world.advance(0.5 * world.scene().get("world.dt").number());
  report("read matrices between steps", [&] { world.read(matrices); });
  report("to_bytes, with orientations", [&] { bytes = world.to_bytes(); });
  report("restore, with orientations", [&] { world.restore(bytes); });
}
