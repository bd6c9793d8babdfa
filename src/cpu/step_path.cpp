#include "cpu/step_path.hpp"

#include <cmath>

namespace volery {
namespace {

/// A step is cut into at most this many pieces where it goes far around a wrapped world.
constexpr double kMaxPieces = 256;

/// Returns the first time in [0, 1] at which `from + time * move` is closer than `radius` to the
/// origin.
std::optional<double> time_of_entry(Vec3d from, Vec3d move, double radius) {
  if (dot(from, from) < radius * radius) return 0;
  // Touching the surface, or resting on it, is no entry.
  const Span inside = span_in_ball(from, move, radius);
  if (move == Vec3d{} || inside.enter >= std::min(inside.leave, 1.0) || inside.leave <= 0)
    return std::nullopt;
  return std::max(inside.enter, 0.0);
}

}  // namespace

// The step stores only the start and the end of a move. If their difference doesn't match the
// boid's velocity, this looks for a bounce or a lap around the world that makes it match.
StepPath::StepPath(const StepView& world, const SpeciesView& species, std::uint32_t slot)
    : from_(species.position_at(slot)) {
  if (species.sleeps(slot)) return;
  const Bounds& bounds = world.bounds;
  const bool backward = species.role_at(slot).update == Update::kBackward;
  for (int k = 0; k < bounds.dimensions; ++k) {
    const double to = species.next_positions[k][slot], wind = world.wind[k] * world.dt;
    const double own =
        (backward ? species.velocities[k][slot] : species.next_velocities[k][slot]) * world.dt;
    const double rounding =
        1e-6 * (std::abs(from_[k]) + std::abs(to) + std::abs(own) + std::abs(wind));
    const auto is_explained = [&](double move, double by) {
      return std::abs(move - by - wind) <= rounding;
    };
    double& move = move_[k] = to - from_[k];
    if (is_explained(move, own)) continue;
    if (bounds.wraps(k)) {
      const double size = bounds.size(k);
      const double far = move + size * std::floor((own + wind - move) / size + 0.5);
      move = is_explained(far, own) ? far : move - size * std::floor(move / size + 0.5);
    }
    if (!bounds.walled(k)) continue;
    for (const double wall : {bounds.low[k], bounds.high[k]}) {
      const double unfolded = (wall - from_[k]) + (wall - to);
      if (unfolded == 0 || !(is_explained(unfolded, own) || is_explained(unfolded, -own))) continue;
      move = unfolded;
      bounces_[k] = (wall - from_[k]) / unfolded;
      break;
    }
  }
}

Vec3d StepPath::at(double time) const {
  Vec3d point;
  for (int k = 0; k < 3; ++k)
    point[k] = from_[k] + move_[k] * (time <= bounces_[k] ? time : 2 * bounces_[k] - time);
  return point;
}

double StepPath::straight_until(double time) const {
  double next = 1;
  for (const double bounce : bounces_.at)
    if (bounce > time) next = std::min(next, bounce);
  return next;
}

void find_approach(const Bounds& bounds, const StepPath& a, const StepPath& b, double radius,
                   FunctionRef<bool(const Approach&)> take) {
  const auto offset_at = [&](double time) { return b.at(time) - a.at(time); };
  // Within a piece, only the images that are nearest at its two ends can come closest.
  double pieces = 1;
  const Vec3d whole = absolute(offset_at(1) - offset_at(0));
  for (int k = 0; k < bounds.dimensions; ++k)
    if (bounds.wraps(k)) pieces = std::clamp(4 * whole[k] / bounds.size(k), pieces, kMaxPieces);

  for (double begin = 0, end = 0; begin < 1; begin = end) {
    end = std::min({a.straight_until(begin), b.straight_until(begin), begin + 1 / pieces});
    const Vec3d move = offset_at(end) - offset_at(begin);
    for (const Vec3d from :
         {bounds.nearest_image(offset_at(begin)), bounds.nearest_image(offset_at(end)) - move}) {
      const std::optional<double> entry = time_of_entry(from, move, radius);
      if (!entry) continue;
      const double closest =
          move == Vec3d{} ? *entry : std::clamp(-dot(from, move) / dot(move, move), *entry, 1.0);
      const double time = begin + *entry * (end - begin);
      if (take({time, begin + closest * (end - begin), time > 0 ? time : -1 / (1 + length(from))}))
        return;
      break;
    }
  }
}

}  // namespace volery
