// What the exports have in common.
#pragma once

#include <string>
#include <vector>

#include "api/poses.hpp"
#include "base/trig.hpp"
#include "record/exports.hpp"
#include "scene/bounds.hpp"
#include "scene/traits.hpp"

namespace volery {

/// A world's boids at one moment, in id order and in an export's axes.
struct ExportFrame {
  ExportFrame(const World& world, const ExportOptions& options);

  /// Moves on to a time within the world's last step.
  void capture(World& world, double time);

  std::size_t size() const { return ids.size(); }

  /// A boid's index in `figures`.
  std::uint32_t figure(std::size_t boid) const {
    return species[boid] * kFiguresPerSpecies + ids[boid] % kFiguresPerSpecies;
  }

  Convention convention;
  std::vector<Figure> figures;
  Bounds bounds;  ///< It has three dimensions. Only wrapped edges are told from open ones.
  std::vector<std::string> species_names;
  std::vector<Id> ids;
  std::vector<std::uint32_t> species;
  std::vector<Vector> positions, velocities;
  std::vector<Gesture> gestures;
  /// The traits that there were at first, as in "speed_max", with the value that each boid acts by.
  struct TraitValues {
    Trait trait;
    std::string name;
    std::vector<float> values;
  };
  std::vector<TraitValues> traits;
  std::vector<Quaternion> rotations;  ///< Of q and -q, each is the one nearer to the last frame's.
};

/// The weights of a figure's `cosine` and `sine` at a time.
CosSin beat_at(const Figure& figure, double seconds);

}  // namespace volery
