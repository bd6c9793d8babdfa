#include <stdio.h>
#include <volery/volery.h>

int main(void) {
  volery_scene* scene = NULL;
  volery_world* world = NULL;
  volery_boid boid;
  const int failed = volery_scene_from_text("[species.bird]\ncount = 500", NULL, &scene) ||
                     volery_world_create(scene, NULL, &world) || volery_world_step(world, 100) ||
                     volery_world_boid(world, 0, &boid, sizeof boid);
  if (failed) fprintf(stderr, "%s\n", volery_message());
  if (!failed) printf("bird 0 is at %.2f, %.2f\n", boid.position[0], boid.position[1]);
  volery_world_destroy(world);
  volery_scene_destroy(scene);
  return failed;
}
