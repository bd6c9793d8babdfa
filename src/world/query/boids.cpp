#include "base/text.hpp"
#include "world/engine.hpp"

namespace volery {
namespace {

Boid boid_at(const Flock& flock, std::uint32_t species, std::uint32_t slot) {
  const auto vector = [&](Column column) {
    const ConstAxes axes = flock.axes(column);
    return Vector{axes[0][slot], axes[1][slot], axes[2] ? axes[2][slot] : 0};
  };
  const float* masses = flock.array(kOwnMass);
  return {flock.ids()[slot], species, vector(kPosition), vector(kVelocity),
          masses ? masses[slot] : 0};
}

}  // namespace

std::uint32_t Engine::species_index(std::uint32_t species) const {
  if (species < flocks_.size()) return species;
  if (species < Handles::kFirst)
    fail("there is no species {}, as the scene has {}", species, flocks_.size());
  constexpr std::string_view kSection = "species.";
  const std::string_view path = handles_.path(species);
  if (!path.starts_with(kSection)) fail("{} is the handle of {}, not of a species", species, path);
  std::uint32_t index = 0;
  while (model_.species[index].name != path.substr(kSection.size())) ++index;
  return index;
}

void Engine::boids(std::size_t first, std::span<Boid> out) const {
  const Rows& rows = ids_.rows(flocks_, false);
  for (std::uint32_t species = 0; species < flocks_.size(); ++species) {
    const Flock& flock = flocks_[species];
    runner_.for_ranges(flock.size(), 8192, [&](Range slots) {
      for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot)
        if (const std::size_t row = rows.of_all(flock.ids()[slot]) - first; row < out.size())
          out[row] = boid_at(flock, species, slot);
    });
  }
}

Boid Engine::boid(Id id) {
  check_alive(id);
  sync();
  return boid_before_edits(id);
}

Boid Engine::boid_before_edits(Id id) {
  fetch();
  const auto [species, slot] = find(id);
  return boid_at(flocks_[species], species, slot);
}

bool Engine::has_own_masses() const {
  return std::any_of(flocks_.begin(), flocks_.end(),
                     [](const Flock& flock) { return flock.has_any(kOwnMass); });
}

std::vector<Vec3f> Engine::turbulence_at(std::size_t species, std::span<const Vec3f> points) {
  const StepView& world = prepare();
  std::vector<Vec3f> pushes;
  pushes.reserve(points.size());
  for (const Vec3f point : points)
    pushes.push_back(kernels_.turbulence_at(
        world, model_.species[species].role(model_.species[species].start).index,
        world.bounds.wrapped(point)));
  return pushes;
}

}  // namespace volery
