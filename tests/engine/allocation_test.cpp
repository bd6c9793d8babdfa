#include <atomic>
#include <cstdlib>
#include <memory>
#include <new>

#include "engine/random_scene.hpp"
#include "engine/support.hpp"

namespace {
std::atomic<std::size_t> allocated_bytes = 0;
}

// These stay out of line, or GCC takes `free` after `new` for a mistake.
[[gnu::noinline]] void* operator new(std::size_t size) {
  allocated_bytes += size;
  if (void* memory = std::malloc(size > 0 ? size : 1)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

// An aligned array keeps the address of its whole block just before itself.
void* operator new(std::size_t size, std::align_val_t alignment) {
  std::size_t room = size + static_cast<std::size_t>(alignment);
  void* block = operator new(room + sizeof(void*));
  void* array = static_cast<void**>(block) + 1;
  std::align(static_cast<std::size_t>(alignment), size, array, room);
  static_cast<void**>(array)[-1] = block;
  return array;
}
[[gnu::noinline]] void operator delete(void* array, std::align_val_t) noexcept {
  if (array) std::free(static_cast<void**>(array)[-1]);
}

namespace volery {
namespace {

TEST(Memory, ASteadyStepAllocatesNothing) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    RandomScene made = random_scene(seed, 600, true);
    // Not `auto`, since an index takes its memory at the step that first picks it.
    made.scene.set("world.index", std::array{"brute", "grid", "tree"}[seed % 3]);
    World world(made.scene, made.boids, on("auto"));
    world.poses();
    world.step();
    const std::size_t before = allocated_bytes;
    world.step(20);
    ASSERT_EQ(allocated_bytes - before, 0) << "seed " << seed;
  }
}

TEST(Memory, TheGridsSizeFollowsTheBoidsAndNotTheBox) {
  const Scene scene = Scene::from_text(R"(
    world = { size = [1e6, 1e6, 1e6], index = "grid" }
    species.a = { count = 20000, vision.radius = 1 }
  )");
  const std::size_t before = allocated_bytes;
  World(scene, on("auto")).step();
  EXPECT_GT(allocated_bytes - before, 20000 * 28);
  EXPECT_LT(allocated_bytes - before, 20000 * 96);
}

}  // namespace
}  // namespace volery
