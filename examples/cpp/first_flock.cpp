#include <cstdio>
#include <volery/volery.hpp>

int main() {
  volery::World world(volery::Scene::from_text("[species.bird]\ncount = 500"));
  world.step(100);
  const volery::Boid boid = world.boid(0);
  std::printf("bird 0 is at %.2f, %.2f\n", boid.position[0], boid.position[1]);
}
