#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rules/direction_view.hpp"
#include "scene/model.hpp"
#include "solid/rotation.hpp"

namespace volery {

/// A formation's runtime state, which a checkpoint stores.
struct FormationState {
  Quatd spun;  ///< What its spin has added to its rotation.

  /// The leader's track is its last recorded position, and the legs that led there, oldest first.
  /// There are none while there is no leader.
  Vec3d head;
  std::vector<Vec3d> legs;
};

/// Where the formations' spots are now.
class Formations {
 public:
  Formations() = default;

  /// From one state for each of the model's formations, or none. One that can't be is an `Error`.
  Formations(const Model& model, std::vector<FormationState> states);

  FormationState state(const Formation& formation) const;

  /// Forgets those that the model lacks.
  void prune(const Model& model);
  void shift(Vec3d by);

  /// Turns the formations by one step.
  void spin(const Model& model);

  struct Leader {
    Vec3d position, velocity;
  };
  /// Extends a leader's track, and resamples as much of it as its followers need.
  void follow(const Formation& formation, const Bounds& bounds, const std::optional<Leader>& leader,
              std::uint32_t followers);

  /// For a formation with a leader, it is good from `follow` until any other change.
  FormationView view(const Model& model, const Formation& formation) const;

 private:
  struct Entry {
    FormationState state;
    Spline track;
    std::vector<Vec3d> polyline;
    double leader_speed = 0;
  };

  std::map<std::string, Entry, std::less<>> entries_;
};

/// A spot in a formation's own terms, which `FormationView` describes.
Vec3f local_spot(const Formation& formation, std::uint32_t index);

/// About where such a spot is now.
Vec3f world_spot(const FormationView& formation, Vec3f spot, int dimensions);

}  // namespace volery
