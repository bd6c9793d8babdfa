#include "draw/drawn_boid.hpp"

namespace volery::draw {

vec3 DrawnBoid::position_at(float part, const WorldBounds& bounds) const {
  return bounds.confined(to_glm(position) - to_glm(travel) * (1 - part));
}

vec3 DrawnBoid::facing_at(float part) const {
  const vec3 axis = to_glm(turn);
  const vec4 whole(axis, std::sqrt(std::max(1 - dot(axis, axis), 0.0F)));
  const vec4 back = normalize(mix(whole, vec4(0, 0, 0, 1), part));
  return turned(rotation, turned({back.x, back.y, back.z, back.w}, {0, 0, 1}));
}

void read_drawn_boids(World& world, bool in_id_order, std::vector<DrawnBoid>& boids,
                      std::vector<ClipMix>* clips) {
  // With the spare entry, even an empty world is asked for poses, and so starts to keep them.
  boids.resize(world.count() + 1);
  if (clips) clips->resize(boids.size());
  DrawnBoid& first = boids.front();
  constexpr std::size_t kStride = sizeof(DrawnBoid);
  boids.resize(world.read({.capacity = boids.size(),
                           .ids = {&first.id, kStride},
                           .species = {&first.species, kStride},
                           .positions = {first.position.data(), kStride},
                           .velocities = {first.velocity.data(), kStride},
                           .rotations = {first.rotation.data(), kStride},
                           .motion = {first.travel.data(), kStride},
                           .any_order = !in_id_order},
                          {.animation = {&first.gesture.phase, kStride},
                           .clips = {clips ? clips->front().data() : nullptr}}));
}

}  // namespace volery::draw
