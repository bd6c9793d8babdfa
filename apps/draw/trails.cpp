#include "draw/trails.hpp"

#include <algorithm>

namespace volery::draw {

// A sample is of a step's start, so that no moment of the step is drawn with a trail ahead of it.
void Trails::record(double time, double dt, const Look& look, const WorldBounds& bounds,
                    const std::vector<DrawnBoid>& boids) {
  time_ = time;
  dt_ = dt;
  const double start = time - dt;
  samples_.resize(look.species.size());
  for (std::size_t species = 0; species < samples_.size(); ++species) {
    std::deque<Sample>& samples = samples_[species];
    const double span = look.species[species].trail;
    if (span == 0) samples.clear();
    if (span == 0 || (!samples.empty() && start - samples.front().time < 0.99 * span / kSamples))
      continue;
    // One sample past the trail's end is kept, so that the end moves smoothly.
    while (samples.size() > 1 && start - samples[samples.size() - 2].time > span)
      samples.pop_back();
    std::vector<Mark>& marks = samples.emplace_front(Sample{start, {}}).marks;
    for (std::size_t i = 0; i < boids.size() && marks.size() < kMaxTrails; ++i)
      if (boids[i].species == species)
        marks.push_back({boids[i].id, boids[i].position_at(0, bounds)});
  }
}

void Trails::list(std::uint32_t species, const Look& look, const WorldBounds& bounds,
                  const std::vector<DrawnBoid>& boids, std::vector<Segment>& segments) const {
  segments.clear();
  if (species >= samples_.size() || samples_[species].empty()) return;
  const std::deque<Sample>& samples = samples_[species];
  // All lists are in id order, so each is walked through once.
  std::vector<std::size_t> places(samples.size());
  std::size_t listed = 0;
  for (const DrawnBoid& boid : boids) {
    if (boid.species != species) continue;
    if (++listed > kMaxTrails) return;
    const Bytes color = to_bytes(vec4(look.species[species].color_of(boid, 1), 1));
    vec3 newer = to_glm(boid.position);
    float age = 0;
    const auto extend = [&](vec3 older, double time) {
      const auto older_age = static_cast<float>(time_ - time);
      if (older_age <= age) return;
      const vec3 back = bounds.nearest_image(older - newer);
      segments.push_back({newer, newer + back, {age, older_age}, color});
      // A piece that crosses a wrapped edge is there on both sides of it.
      if (any(greaterThan(abs(newer + back - older), bounds.size() / 2.0F)))
        segments.push_back({older - back, older, {age, older_age}, color});
      newer = older;
      age = older_age;
    };
    extend(boid.position_at(0, bounds), time_ - dt_);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const std::vector<Mark>& marks = samples[i].marks;
      while (places[i] < marks.size() && marks[places[i]].id < boid.id) ++places[i];
      if (places[i] == marks.size() || marks[places[i]].id != boid.id) break;
      extend(marks[places[i]].position, samples[i].time);
    }
  }
}

}  // namespace volery::draw
