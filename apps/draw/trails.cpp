#include "draw/trails.hpp"

#include <algorithm>

namespace volery::draw {

void Trails::record(double clock, const Look& look, const std::vector<Boid>& boids,
                    const std::vector<Pose>& poses) {
  samples_.resize(look.species.size());
  for (std::size_t species = 0; species < samples_.size(); ++species) {
    std::deque<Sample>& samples = samples_[species];
    const double span = look.species[species].trail;
    if (span == 0) samples.clear();
    if (span == 0 || (!samples.empty() && clock - samples.front().clock < 0.99 * span / kSamples))
      continue;
    // One sample past the trail's end is kept, so that the end moves smoothly.
    while (samples.size() > 1 && clock - samples[samples.size() - 2].clock > span)
      samples.pop_back();
    std::vector<Mark>& marks = samples.emplace_front(Sample{clock, {}}).marks;
    for (std::size_t i = 0; i < boids.size() && marks.size() < kMaxTrails; ++i)
      if (boids[i].species == species) marks.push_back({boids[i].id, to_glm(poses[i].position)});
  }
}

void Trails::draw(Sketch& sketch, double clock, const Look& look, const WorldBounds& bounds,
                  const std::vector<Boid>& boids, const std::vector<Pose>& poses) const {
  const auto before = [](const auto& item, Id id) { return item.id < id; };
  for (std::size_t species = 0; species < samples_.size(); ++species) {
    if (samples_[species].empty()) continue;
    const SpeciesLook& style = look.species[species];
    for (const Mark& newest : samples_[species].front().marks) {
      const auto boid = std::lower_bound(boids.begin(), boids.end(), newest.id, before);
      if (boid == boids.end() || boid->id != newest.id) continue;
      const Pose& pose = poses[boid - boids.begin()];
      const vec3 color = style.color_of(*boid, pose);
      vec3 from = to_glm(pose.position);
      const float width = std::min(0.22F * style.size / sketch.camera().pixel_at(from), 12.0F);
      const auto pen = [&](float age) {
        return Pen{vec4(color, 0.45F * (1 - age)), width * (1 - 0.6F * age)};
      };
      float age = 0;  // in lengths of the trail
      for (const Sample& sample : samples_[species]) {
        const auto mark =
            std::lower_bound(sample.marks.begin(), sample.marks.end(), newest.id, before);
        if (age >= 1 || mark == sample.marks.end() || mark->id != newest.id) break;
        const auto older = static_cast<float>((clock - sample.clock) / style.trail);
        vec3 back = bounds.nearest_image(mark->position - from);
        if (older > 1) back *= (1 - age) / (older - age);
        sketch.line(from, from + back, pen(age), pen(std::min(older, 1.0F)));
        from = mark->position;
        age = older;
      }
    }
  }
}

}  // namespace volery::draw
