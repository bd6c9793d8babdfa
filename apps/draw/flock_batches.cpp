#include "draw/flock_batches.hpp"

namespace volery::draw {
namespace {

constexpr float kSmallestBody = 3;  // pixels
/// At this many pixels, a far mesh is off by about half of one.
constexpr float kLargestFarModel = 40;

/// The view is widened by this factor, which is enough for a turn of 2 degrees or a tenth of zoom.
constexpr float kWidening = 1.25F;
constexpr float kTwoDegreesCosine = 0.9994F;

/// How far the camera may move before the batches are made again.
float leeway_of(const Camera& camera) {
  return 0.06F * camera.size().y * camera.pixel_at(camera.viewpoint().at);
}

/// Returns whether batches that were made for one camera have all that another one sees.
bool covers(const Camera& made_for, const Camera& now) {
  return made_for.size() == now.size() &&
         distance(made_for.eye(), now.eye()) <= leeway_of(made_for) &&
         std::min(dot(made_for.ahead(), now.ahead()), dot(made_for.right(), now.right())) >=
             kTwoDegreesCosine &&
         std::abs(now.magnification() / made_for.magnification() - 1) <= 0.1F;
}

Bytes limbs_of(const Gesture& gesture, const BodyMesh& mesh) {
  const float folded = gesture.folded();
  if (mesh.walks) return to_bytes({gesture.stride() / 2, 1 - gesture.stride(), 0, folded});
  return to_bytes({gesture.beat() / 2, folded, gesture.stride() * folded, folded});
}

/// A point is too small for a change of color within one step to show.
std::array<Bytes, 2> colors_in_step(const DrawnBoid& boid, const SpeciesLook& look, bool is_point,
                                    bool is_newborn) {
  const Bytes last =
      to_bytes(vec4(look.color_of(boid, 1) * (is_point ? look.model_color : vec3(1)), 1));
  const bool changes = !is_point && look.color_by == ColorBy::kHeading;
  Bytes first = changes ? to_bytes(vec4(look.color_of(boid, 0), 1)) : last;
  if (is_newborn) first.a = 0;
  return {first, last};
}

BodyInstance body_of(const DrawnBoid& boid, const BodyMesh& mesh, std::array<Bytes, 2> colors) {
  const Gesture before{.effort = boid.gesture.effort - boid.effort_change};
  return {boid.position, boid.rotation,
          boid.travel,   boid.cycles,
          boid.turn,     boid.gesture.phase,
          colors,        {limbs_of(before, mesh), limbs_of(boid.gesture, mesh)}};
}

}  // namespace

std::size_t FlockBatch::triangles() const {
  if (!look->model) return mesh->corners.size() / 3;
  std::size_t corners = 0;
  for (const ModelPart& part : look->model->parts)
    corners += (is_far ? part.far_indices : part.indices).size();
  return corners / 3;
}

bool FlockBatches::update(const Studio& studio) {
  if (reads_ == studio.reads() && covers(camera_, studio.camera)) return false;
  reads_ = studio.reads();
  camera_ = studio.camera;
  clear(studio);
  fill(studio);
  return true;
}

void FlockBatches::clear(const Studio& studio) {
  firsts_.clear();
  std::size_t count = 0;
  for (const std::vector<SpeciesLook>& states : studio.look().states) {
    firsts_.push_back(count);
    for (const SpeciesLook& look : states) {
      std::optional<BodyMesh>& mesh = meshes_[2 * static_cast<int>(look.body) + camera_.flat()];
      if (!mesh) mesh = body_mesh(look.body, camera_.flat());
      for (int level = 0; level < (look.model ? 2 : 1); ++level) {
        if (count == batches_.size()) batches_.emplace_back();
        FlockBatch& batch = batches_[count++];
        batch.look = &look;
        batch.mesh = &*mesh;
        batch.is_far = level == 1;
        batch.bodies.clear();
        batch.clips.clear();
        batch.points.clear();
      }
    }
  }
  batches_.resize(count);
}

void FlockBatches::fill(const Studio& studio) {
  const WorldBounds& bounds = studio.cache().bounds;
  const mat4 to_clip = camera_.to_clip();
  const float magnification = camera_.magnification(), leeway = leeway_of(camera_);
  // In perspective, a move along the view also changes w, and with it how much is seen.
  const vec2 clip_per_length =
      2 * magnification / camera_.size() + (camera_.flat() ? 0 : kWidening);
  const auto is_near_view = [&](vec4 clip, float widening, float reach) {
    return glm::all(lessThanEqual(abs(vec2(clip)), widening * clip.w + reach * clip_per_length));
  };

  std::vector<std::size_t> bodies_in_view(batches_.size());
  for (const DrawnBoid& boid : studio.boids()) {
    std::size_t index = firsts_[boid.species];
    const bool has_model = batches_[index].look->model != nullptr;
    index += std::size_t{boid.state()} * (has_model ? 2 : 1);
    const float size = batches_[index].look->size;
    const vec3 end = to_glm(boid.position), travel = to_glm(boid.travel);
    const float reach =
        size + leeway + std::abs(travel.x) + std::abs(travel.y) + std::abs(travel.z);
    vec4 clip = to_clip * vec4(end, 1);
    if (!is_near_view(clip, kWidening, reach)) {
      // It may have left the view by a wrapped edge.
      const vec3 start = end - travel;
      if (!any(bounds.wraps && (lessThan(start, bounds.low) || greaterThan(start, bounds.high))))
        continue;
      clip = to_clip * vec4(bounds.confined(start), 1);
      if (!is_near_view(clip, kWidening, reach)) continue;
    }
    if (has_model && size * magnification < kLargestFarModel * clip.w) ++index;
    FlockBatch& batch = batches_[index];
    const bool is_point = size * magnification < kSmallestBody * clip.w;
    const std::array<Bytes, 2> colors =
        colors_in_step(boid, *batch.look, is_point, studio.is_newborn(boid));
    if (is_point) {
      batch.points.push_back({boid.position, boid.travel, colors});
    } else {
      batch.bodies.push_back(body_of(boid, *batch.mesh, colors));
      if (has_model) batch.clips.push_back(studio.clips_of(boid));
      bodies_in_view[index] += is_near_view(clip, 1, size) ? 1 : 0;
    }
  }
  keep_to_budget(bodies_in_view);
}

void FlockBatches::keep_to_budget(std::vector<std::size_t>& bodies_in_view) {
  for (std::size_t i = 0; i < batches_.size(); ++i) {
    FlockBatch& batch = batches_[i];
    if (std::uint64_t{bodies_in_view[i]} * batch.triangles() <= max_triangles_) continue;
    if (batch.look->model && !batch.is_far) {
      FlockBatch& next = batches_[i + 1];
      next.bodies.insert(next.bodies.end(), batch.bodies.begin(), batch.bodies.end());
      next.clips.insert(next.clips.end(), batch.clips.begin(), batch.clips.end());
      bodies_in_view[i + 1] += bodies_in_view[i];
    } else {
      const vec4 tint(batch.look->model_color, 1);
      for (const BodyInstance& body : batch.bodies)
        batch.points.push_back(
            {body.position,
             body.travel,
             {Bytes(vec4(body.colors[0]) * tint), Bytes(vec4(body.colors[1]) * tint)}});
    }
    batch.bodies.clear();
    batch.clips.clear();
  }
}

}  // namespace volery::draw
