#include "record/export_frame.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/text.hpp"
#include "volery/measures.hpp"

namespace volery {
namespace {

ExportBounds bounds_of(const World& world, const Convention& convention) {
  const auto to_host = [&](Vec3f v) { return Vec3f(convention.to_host(v.at, world.dimensions())); };
  const Vec3f origin(Vec3d(world.scene().get("world.origin").vector()));
  Box3f box;
  box.add(to_host(origin));
  box.add(to_host(origin + Vec3f(Vec3d(world.scene().get("world.size").vector()))));
  const Vec3f wrap = to_host(Arena::of(world.scene()).wrap);
  return {box.low, box.high, {wrap[0] != 0, wrap[1] != 0, wrap[2] != 0}};
}

}  // namespace

ExportFrame::ExportFrame(const World& world, const ExportOptions& options)
    : convention(options.convention),
      figures(options.figures.all),
      first_figures(options.figures.firsts),
      bounds(bounds_of(world, convention)),
      species_names(world.scene().names("species")) {
  for (Figure& figure : figures)
    for (Figure::Vertex& vertex : figure.vertices)
      for (Vec3f* v : {&vertex.position, &vertex.sine, &vertex.cosine, &vertex.fold})
        *v = convention.to_host(v->at, 3);
  for (const OwnTrait& trait : world.own_traits()) {
    std::string name(trait.key);
    std::replace(name.begin(), name.end(), '.', '_');
    traits.push_back({trait.key, name, {}});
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
  const double dt = world.scene().get("world.dt").number();
  resize(world.read({.capacity = size(),
                     .ids = {ids.data()},
                     .species = {species.data()},
                     .positions = {positions[0].data()},
                     .velocities = {velocities[0].data()},
                     .rotations = {rotations[0].data()},
                     .convention = convention,
                     .interpolation = std::clamp(1 - (world.time() - time) / dt, 0.0, 1.0)},
                    {.animation = {&gestures[0].phase}}));

  for (TraitValues& each : traits) each.values = world.trait(each.key);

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
