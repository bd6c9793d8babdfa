// Times a scalar flock on some index, from Volery's own start, and checks that it flies the same.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <vector>

#include "rules.hpp"
#include "timing.hpp"
#include "volery/world.hpp"

namespace bench {

template <int D>
std::vector<Boid<D>> boids_of(const volery::World& world) {
  std::vector<Boid<D>> boids;
  for (const volery::Boid& boid : world.boids()) {
    Boid<D>& copy = boids.emplace_back();
    std::copy_n(boid.position.begin(), D, copy.position.begin());
    std::copy_n(boid.velocity.begin(), D, copy.velocity.begin());
    copy.id = boid.id;
  }
  return boids;
}

/// Returns the mean number of neighbors.
template <int D, class Index>
double step(const Rules& rules, Index& index, std::vector<Boid<D>>& boids) {
  index.build(boids);
  std::size_t neighbors = 0;
  for (std::size_t i = 0; i < boids.size(); ++i) {
    const Boid<D>& boid = index.boids()[i];
    Steering<D> steering(rules, boid);
    index.search(boid.position, steering);
    neighbors += steering.neighbors();
    boids[i] = steering.moved();
  }
  return static_cast<double>(neighbors) / static_cast<double>(boids.size());
}

/// Rounding may put a neighbor on the other side of the radius or cone, for a rare boid.
template <int D>
void check_velocities(const std::vector<Boid<D>>& boids, const std::vector<Boid<D>>& by_id) {
  std::size_t apart = 0;
  for (const Boid<D>& boid : boids) {
    Point<D> error = boid.velocity;
    for (int k = 0; k < D; ++k) error[k] -= by_id.at(boid.id).velocity[k];
    apart += !(dot<D>(error, error) < 1e-8F);
  }
  if (apart > boids.size() / 500)
    throw std::runtime_error(fmt::format("{} boids don't turn as Volery's do", apart));
}

template <int D, class Index>
void time_flock(volery::World& world, int steps) {
  const Rules rules(world.scene());
  if (rules.side < 3 * rules.radius) throw std::runtime_error("the box is under three radii wide");
  Index index(rules);
  std::vector<Boid<D>> boids = boids_of<D>(world);
  step<D>(rules, index, boids);
  world.step();
  check_velocities<D>(boids, boids_of<D>(world));

  double neighbors = 0;
  const double ns = nanoseconds_each(boids.size() * steps, [&] {
    for (int i = 0; i < steps; ++i) neighbors += step<D>(rules, index, boids) / steps;
  });
  fmt::print("{{\"ns\": {}, \"neighbors\": {}}}\n", ns, neighbors);
}

}  // namespace bench
