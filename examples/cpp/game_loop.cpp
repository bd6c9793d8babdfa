// A game's loop in C++: birds follow the player round a pyramid, and are shot at.
#include <cstdio>
#include <vector>
#include <volery/volery.hpp>

namespace {

volery::World make_sky() {
  volery::Scene scene;
  scene.set("world.size", {120, 60, 120});
  scene.set("world.edges", "steer");
  scene.set("species.bird.count", 1000);
  scene.set("goals.player.weight", 4);

  const std::vector<float> vertices{-9, 0, -9, 9, 0, -9, 0, 0, 9, 0, 20, 0};
  const std::vector<std::uint32_t> triangles{0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0};
  scene.set_mesh("pyramid", vertices, triangles);
  scene.set("obstacles.pyramid.at", {60, 0, 60});
  return volery::World(scene);
}

void shoot(volery::World& world, volery::Vector aim) {
  std::vector<volery::World::Neighbor> hit;
  world.within(aim, 10, hit);
  std::vector<volery::Id> ids(hit.size());
  for (std::size_t i = 0; i < hit.size(); ++i) ids[i] = hit[i].id;
  world.remove(ids);
}

void call_the_hawks(volery::World& world) {
  using Kind = volery::Edit::Kind;
  const volery::Edit edits[] = {{"species.hawk", {}, Kind::kAdd},
                                {"species.hawk.count", 3},
                                {"species.hawk.speed.min", 20},
                                {"species.hawk.speed.max", 30},
                                {"goals.player", {}, Kind::kErase}};
  world.apply(edits);
}

}  // namespace

int main() {
  volery::World world = make_sky();

  std::vector<float> matrices(16 * world.count());
  const volery::Buffers buffers{.capacity = world.count(), .matrices = {matrices.data()}};
  for (int frame = 0; frame < 120; ++frame) {
    world.set("goals.player.at", {1.0 * frame, 30, 60});
    world.advance(1.0 / 60);
    world.read(buffers);  // and draw them
  }

  shoot(world, {100, 30, 60});
  std::printf("%d birds are left\n", static_cast<int>(world.count()));
  call_the_hawks(world);

  std::vector<volery::World::Neighbor> closest;
  world.nearest({60, 30, 60}, 1, closest);
  for (const auto& [name, push] : world.explain(closest[0].id).shares)
    std::printf("%-14s %6.2f %6.2f %6.2f\n", name.c_str(), push[0], push[1], push[2]);
}
