// A game's loop in C: a lure moves, and the fish are read into the game's own instance buffer.
#include <stdio.h>
#include <stdlib.h>
#include <volery/volery.h>

#define FISH 1000

typedef struct {
  float transform[12];
  float color[4];
} instance;

static instance instances[FISH];

static void check(volery_status status) {
  if (status == VOLERY_OK) return;
  fprintf(stderr, "%s\n", volery_message());
  exit(1);
}

static volery_world* make_pond(void) {
  volery_scene* scene;
  volery_world* world;
  check(volery_scene_create(&scene));
  check(volery_scene_set(scene, "world.size", "[120, 80]"));
  check(volery_scene_set(scene, "world.edges", "steer"));
  check(volery_scene_set_numbers(scene, "species.fish.count", &(double){FISH}, 1));
  check(volery_scene_add(scene, "goals.lure"));
  check(volery_world_create(scene, NULL, &world));
  volery_scene_destroy(scene);
  return world;
}

int main(void) {
  volery_world* world = make_pond();
  const volery_buffers buffers = {.size = sizeof(volery_buffers),
                                  .capacity = FISH,
                                  .matrices = {instances[0].transform, sizeof(instance)},
                                  .layout = VOLERY_ROWS_3X4,
                                  .convention = VOLERY_GROUND};
  size_t count = 0;
  for (int frame = 0; frame < 120; ++frame) {
    const double lure[2] = {frame, 40};
    check(volery_world_set_numbers(world, "goals.lure.at", lure, 2));
    check(volery_world_advance(world, 1.0 / 60, 4, NULL));
    check(volery_world_read(world, &buffers, &count));
  }

  const float* first = instances[0].transform;
  printf("%d fish; the first is at %.2f, %.2f, %.2f\n", (int)count, first[3], first[7], first[11]);
  volery_world_destroy(world);
  return 0;
}
