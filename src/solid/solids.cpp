#include "solid/solids.hpp"

#include "base/limits.hpp"
#include "solid/solid_set.hpp"

namespace volery {

struct Solids::Parts {
  SolidSet set;
};

Solids::Solids() : parts_(std::make_unique<Parts>()) {}
Solids::Solids(const Model& model, const Solids& before)
    : parts_(std::make_unique<Parts>(Parts{SolidSet(model, before.parts_->set)})),
      empty_(parts_->set.empty()) {}
Solids::Solids(Solids&& other) noexcept = default;
Solids& Solids::operator=(Solids&& other) noexcept = default;
Solids::~Solids() = default;

std::optional<std::size_t> Solids::holding(Vec3f point) const {
  const SolidSet::Member* holder = parts_->set.holder(Vec3d(point));
  return holder ? std::optional(holder->obstacle) : std::nullopt;
}

std::optional<Vec3f> Solids::way_out(Vec3f point) const {
  return holding(point) ? find_room(parts_->set, point) : point;
}

float Solids::cast(Vec3f origin, Vec3f direction, float reach) const {
  // A ray of no width could slip between two triangles by rounding.
  const double width = parts_->set.skin(Vec3d(origin)) / 1024;
  const double most = std::min(reach, kFarthest);
  const auto touch = parts_->set.first_touch({Vec3d(origin), Vec3d(direction) * most, width});
  return touch ? static_cast<float>(touch->hit.time * most) : reach;
}

void Solids::avoid(const Species& species, const Group& boids, Axes push) const {
  if (boids.count > 0) avoid_solids(parts_->set, species, boids, push);
}

void Solids::stop(const Species& species, const Group& boids, Axes position, Axes velocity) const {
  if (boids.count > 0) stop_at_solids(parts_->set, species, boids, position, velocity);
}

}  // namespace volery
