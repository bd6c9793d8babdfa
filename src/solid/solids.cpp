#include "solid/solids.hpp"

#include "base/limits.hpp"
#include "solid/solid_set.hpp"

namespace volery {

Solids::Solids() : set_(std::make_unique<SolidSet>()) {}
Solids::Solids(const Model& model, const Solids& before)
    : set_(std::make_unique<SolidSet>(model, *before.set_)), empty_(set_->empty()) {}
Solids::Solids(Solids&& other) noexcept = default;
Solids& Solids::operator=(Solids&& other) noexcept = default;
Solids::~Solids() = default;

std::optional<std::size_t> Solids::holding(Vec3f point) const {
  const SolidSet::Member* holder = set_->holder(Vec3d(point));
  return holder ? std::optional(holder->obstacle) : std::nullopt;
}

std::optional<Vec3f> Solids::way_out(Vec3f point) const {
  return holding(point) ? find_room(*set_, point) : point;
}

float Solids::cast(Vec3f origin, Vec3f direction, float reach) const {
  // A ray of no width could slip between two triangles by rounding.
  const double width = set_->skin(Vec3d(origin)) / 1024;
  const double most = std::min(reach, kFarthest);
  const auto touch = set_->first_touch({Vec3d(origin), Vec3d(direction) * most, width});
  return touch ? static_cast<float>(touch->hit.time * most) : reach;
}

void Solids::avoid(const Species& species, const Group& boids, Axes push) const {
  if (boids.count > 0) avoid_solids(*set_, species, boids, push);
}

void Solids::stop(const Species& species, const Group& boids, Axes position, Axes velocity) const {
  if (boids.count > 0) stop_at_solids(*set_, species, boids, position, velocity);
}

}  // namespace volery
