#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "solid/images.hpp"
#include "solid/solid_set.hpp"

namespace volery {

/// What a solid's past has left of it. A checkpoint holds this beside the scene.
struct SolidState {
  Transform drift{};  ///< What its own velocity and spin have added to the scene's stance.

  /// The host's last move of it, from which boids sense its motion.
  struct Move {
    Transform from;
    std::uint64_t step = 0;
    std::uint32_t steps = 1;  ///< Since the move before.
  };
  std::optional<Move> move{};

  bool teleports = false;  ///< Whether the edits that are waiting aren't swept.
};

/// How the host has edited a solid. Its drift ends if it is given a place or a turn, even the one
/// that the scene had.
struct SolidEdit {
  bool places = false, turns = false, teleports = false;
};

/// All solid obstacles of a world as they are now, and the index that finds them. A solid stays
/// `changed` until `settle` says that the boids have made way for it.
class Solids {
 public:
  Solids() = default;

  /// Goes on from `before` at the given step, with its states and what it has baked.
  Solids(const Model& model, const Solids& before, std::uint64_t step = 0);
  Solids(Solids&&) = default;
  Solids& operator=(Solids&&) = default;

  /// Good until any change.
  SolidSet set() const;

  // By the index in `Model::obstacles`, which holds while that has the same names.
  std::optional<std::size_t> find(std::string_view name) const;
  const PosedShape& form(std::size_t obstacle) const { return bodies_[obstacle].form; }
  const SolidState& state(std::size_t obstacle) const { return bodies_[obstacle].state; }
  void set_state(std::size_t obstacle, const SolidState& state);
  const Images& images(std::size_t obstacle) const { return bodies_[obstacle].settled_images; }

  /// An obstacle as it would be after `replace`. A surface is baked for that, and kept for it.
  PosedShape foresee(const Obstacle& obstacle, SolidEdit edit, std::uint64_t step);

  /// Takes an edit in place, at a cost that doesn't grow with the scene, unless the obstacle is new
  /// or has another number of parts: then it returns false.
  bool replace(const Obstacle& obstacle, SolidEdit edit, std::uint64_t step);

  /// Moves are timed in steps of this many seconds.
  void set_dt(double dt) { dt_ = dt; }

  /// Works out the motion that boids sense in a step.
  void sense_motion(const Model& model, std::uint64_t step);

  /// Into how many passages the solids' own motion must be cut, or 0 if none moves.
  int substeps_in(double seconds) const;

  /// Moves them by their own velocity and spin. `take_back` undoes that before they settle.
  void drift(double seconds);
  void take_back();

  bool has_changes() const { return !changed_.empty() || vacated_.low[0] <= vacated_.high[0]; }
  std::span<const std::size_t> changed() const { return changed_; }

  /// Returns a box round all that has changed.
  Box3d settle();

 private:
  using Surface = std::shared_ptr<const BakedSurface>;

  struct Body {
    Obstacle obstacle;
    Surface surface;
    SolidState state;
    PosedShape form;
    std::optional<PosedShape> settled;  ///< As the boids know it, if it is kin.
    std::optional<ShapeSweep> shape_sweep;
    Box3d settled_box;  ///< Without its images.
    Images settled_images;
    Transform last_drift;
    bool changed = false, sensed = false;
    /// Its entries, one for each part of each image. Any that it no longer needs are left empty.
    std::size_t first_entry = 0, entry_count = 0;
    Motion motion;
    double foresight = 0;  ///< How much farther than usual boids sense it.
  };

  Surface surface_for(const Obstacle& obstacle, const Solids& before) const;
  Body edited(const Body* before, const Obstacle& obstacle, Surface surface, SolidEdit edit,
              std::uint64_t step) const;
  void reform(Body& body) const;
  void wrap_into_box(Body& body) const;
  void reserve_entries(std::size_t obstacle, std::size_t count);
  void build_index();
  void write_entries(std::size_t obstacle);
  void note(std::size_t obstacle);

  SolidSet set_;
  double dt_ = 0;
  std::vector<Body> bodies_;  ///< By obstacle.
  std::vector<SolidSet::Entry> entries_;
  BoxIndex index_;
  bool indexed_ = false;
  std::vector<std::size_t> changed_, sensed_;  ///< The bodies with those flags.
  Box3d vacated_;                              ///< Round the solids that have gone.
  std::map<std::string, Surface, std::less<>> coming_surfaces_;  ///< By the obstacle's name.
};

}  // namespace volery
