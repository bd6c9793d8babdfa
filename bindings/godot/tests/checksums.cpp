// Prints what some built-in scenes come to, which must be the same on every platform.
#include <cstdio>
#include <string>

#include "volery/world.hpp"

int main() {
  for (const char* name : {"classic", "pigeons", "sheep", "school"}) {
    volery::World world(volery::Scene::load(name));
    world.step(100);
    std::printf("%s %s\n", name, std::to_string(world.checksum()).c_str());
  }
}
