#include "record/export_frame.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "api/world_access.hpp"
#include "base/text.hpp"
#include "scene/lookup.hpp"
#include "volery/measures.hpp"

namespace volery {
namespace {

Bounds bounds_of(const World& world, const Convention& convention) {
  const auto to_host = [&](Vec3f v) { return Vec3f(convention.to_host(v.at, world.dimensions())); };
  const Vec3f origin(vector_of(world.scene().get("world.origin")));
  Box3f box;
  box.add(to_host(origin));
  box.add(to_host(origin + Vec3f(vector_of(world.scene().get("world.size")))));
  Bounds bounds{3, box.low, box.high};
  const Vec3f wrap = to_host(Arena::of(world.scene()).wrap);
  for (int k = 0; k < 3; ++k)
    if (wrap[k] != 0) bounds.edges[k] = Edge::kWrap;
  return bounds;
}

}  // namespace

ExportFrame::ExportFrame(const World& world, const ExportOptions& options)
    : convention(options.convention),
      figures(options.figures),
      bounds(bounds_of(world, convention)),
      species_names(world.scene().names("species")) {
  for (Figure& figure : figures)
    for (Figure::Vertex& vertex : figure.vertices)
      for (Vec3f* v : {&vertex.position, &vertex.sine, &vertex.cosine, &vertex.fold})
        *v = convention.to_host(v->at, 3);
  for (const Trait trait : traits_in_use(WorldAccess::state(world))) {
    std::string name(key_of(trait));
    std::replace(name.begin(), name.end(), '.', '_');
    traits.push_back({trait, name, {}});
  }
  for (const Boid& boid : world.boids()) {
    ids.push_back(boid.id);
    species.push_back(boid.species);
  }
}

void ExportFrame::capture(World& world, double time) {
  const std::vector<Id> last_ids = std::move(ids);
  const std::vector<Quaternion> last_rotations = std::move(rotations);
  // With the spare entry, even an empty world is asked for poses, and so starts to keep them.
  const auto resize = [&](std::size_t count) {
    std::apply([&](auto&... column) { (column.resize(count), ...); },
               std::tie(ids, species, positions, velocities, rotations, gestures));
  };
  resize(world.count() + 1);
  Engine& engine = WorldAccess::engine(world);
  const DefaultFloats floats;
  resize(read_buffers(engine,
                      {.capacity = size(),
                       .ids = {ids.data()},
                       .species = {species.data()},
                       .positions = {positions[0].data()},
                       .velocities = {velocities[0].data()},
                       .rotations = {rotations[0].data()},
                       .convention = convention},
                      {.animation = {&gestures[0].phase}},
                      std::clamp(1 - (world.time() - time) / engine.model().dt, 0.0, 1.0)));

  for (TraitValues& each : traits)
    each.values = trait_values_in_effect(engine.settled(), each.trait);

  for (std::size_t i = 0, last = 0; i < size(); ++i) {
    while (last < last_rotations.size() && last_ids[last] < ids[i]) ++last;
    if (last == last_rotations.size()) break;
    if (std::inner_product(rotations[i].begin(), rotations[i].end(), last_rotations[last].begin(),
                           0.0F) < 0)
      for (float& part : rotations[i]) part = -part;
  }
}

CosSin beat_at(const Figure& figure, double seconds) {
  return cos_sin(360 * (figure.beats * seconds + figure.phase));
}

}  // namespace volery
