// Checkpoints in a file and in memory.
#include <cstdio>
#include <volery/volery.hpp>

int main() {
  volery::World world(volery::Scene::from_text("[species.bird]\ncount = 500"));
  world.step(50);

  world.save("flock.volery");
  volery::World resumed = volery::World::load("flock.volery");

  const std::vector<std::byte> confirmed = world.to_bytes();
  world.set("world.wind", {3, 0});  // a guess at another player's move
  world.step(5);
  world.restore(confirmed);  // the guess was wrong
  world.step(5);

  resumed.step(5);
  const bool same = world.to_bytes() == resumed.to_bytes();
  std::puts(same ? "both have the same bits" : "they differ");
  return same ? 0 : 1;
}
