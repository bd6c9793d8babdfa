// Volery on a host's own threads. A real host would hand the tasks to its pool.
#include <atomic>
#include <cstdio>
#include <thread>
#include <volery/volery.hpp>

class TwoThreads : public volery::Jobs {
 public:
  int threads() const override { return 2; }

  void for_each(std::size_t count, Task task, void* context) override {
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
      for (std::size_t i = next++; i < count; i = next++) task(context, i);
    };
    std::thread other(work);
    work();
    other.join();
  }
};

int main() {
  const auto scene = volery::Scene::from_text("[species.bird]\ncount = 8000");
  volery::World world(scene, {.jobs = std::make_shared<TwoThreads>()});
  volery::World alone(scene, {.threads = 1, .jobs = nullptr});
  world.step(20);
  alone.step(20);

  const bool same = world.to_bytes() == alone.to_bytes();
  std::puts(same ? "the same bits as on one thread" : "different bits");
  return same ? 0 : 1;
}
