// What the exports have in common.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/trig.hpp"
#include "record/exports.hpp"
#include "record/poses.hpp"

namespace volery {

/// The world's box in an export's axes. It is always 3D.
struct ExportBounds {
  Vec3f low, high;
  std::array<bool, 3> wraps{};
};

/// A world's boids at one moment, in id order and in an export's axes.
struct ExportFrame {
  ExportFrame(const World& world, const ExportOptions& options);

  /// Reads the boids, interpolated to a time within the world's last step.
  void capture(World& world, double time);

  std::size_t size() const { return ids.size(); }

  /// A boid's index in `figures`.
  std::uint32_t figure(std::size_t boid) const {
    return first_figures[species[boid]][static_cast<std::size_t>(gestures[boid].state)] +
           ids[boid] % kFiguresPerLook;
  }

  Convention convention;
  std::vector<Figure> figures;
  std::vector<std::vector<std::uint32_t>> first_figures;  ///< As `Figures::firsts`.
  ExportBounds bounds;
  std::vector<std::string> species_names;
  std::vector<Id> ids;
  std::vector<std::uint32_t> species;
  std::vector<Vector> positions, velocities;
  std::vector<Gesture> gestures;
  /// A trait that was in use at the first frame: its export name, such as "speed_max", and each
  /// boid's effective value.
  struct TraitValues {
    std::string_view key;
    std::string name;
    std::vector<float> values;
  };
  std::vector<TraitValues> traits;
  /// Each quaternion's sign is chosen to be closest to the previous frame's, for interpolation.
  std::vector<Quaternion> rotations;
};

/// The weights of a figure's `cosine` and `sine` at a time.
CosSin beat_at(const Figure& figure, double seconds);

}  // namespace volery
