#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "solid/images.hpp"
#include "solid/solid_set.hpp"

namespace volery {

/// An obstacle's runtime state, which a checkpoint stores beside the scene.
struct SolidState {
  Transform drift{};  ///< What its own velocity and spin have added to its transform in the scene.

  /// The host's last move of the obstacle, from which its velocity is estimated.
  struct Move {
    Transform from;
    std::uint64_t step = 0;
    std::uint32_t steps = 1;  ///< The number of steps since the previous move, up to a limit.
  };
  std::optional<Move> move{};

  bool teleports = false;  ///< Whether its pending edits apply at once, without a sweep.
};

/// What an edit sets. Setting the position (`places`) or the rotation (`turns`) resets that part of
/// the drift, even if the value is the one that the scene had.
struct SolidEdit {
  bool places = false, turns = false, teleports = false;
};

/// All solid obstacles of a world as they are now, and their broad phase. A solid counts as changed
/// until `settle` is called, once the boids have been moved out of it.
class Solids {
 public:
  Solids() = default;

  /// Builds the model's solids at the given step. An obstacle whose name is in `before` keeps its
  /// runtime state.
  Solids(const Model& model, const Solids& before, std::uint64_t step = 0);
  Solids(Solids&&) = default;
  Solids& operator=(Solids&&) = default;

  /// Becomes a copy of solids that have no changes. After an earlier copy, it costs only what
  /// either side has changed since.
  void copy_from(const Solids& other);

  /// The view is valid until the next change.
  SolidSet set() const;

  // Obstacles are identified by their index in `Model::obstacles`, which is stable until one is
  // added or removed.
  std::optional<std::size_t> find(std::string_view name) const;
  const Obstacle& obstacle(std::size_t index) const { return bodies_[index].obstacle; }
  const PosedShape& posed_shape(std::size_t obstacle) const { return bodies_[obstacle].posed; }
  const SolidState& state(std::size_t obstacle) const { return bodies_[obstacle].state; }
  void set_state(std::size_t obstacle, const SolidState& state);
  const Images& images(std::size_t obstacle) const { return bodies_[obstacle].settled_images; }

  /// Returns the shape that an obstacle would have after `replace`. Any surface that this bakes is
  /// kept for that edit.
  PosedShape foresee(const Obstacle& obstacle, SolidEdit edit, std::uint64_t step);

  /// Applies an edit in place, at a cost that doesn't grow with the scene. It returns false and
  /// changes nothing if the obstacle is new, or needs another surface or number of parts.
  bool replace(const Obstacle& obstacle, SolidEdit edit, std::uint64_t step);

  /// Sets the step's length in seconds, which converts the host's moves to velocities.
  void set_dt(double dt, std::uint64_t step);

  /// Computes each solid's velocity and spin, as the boids sense them in this step.
  void sense_motion(const Model& model, std::uint64_t step);

  /// Returns how many sweeps the solids' own motion over this time must be split into, or 0 if none
  /// moves.
  int substeps_in(double seconds) const;

  /// Advances the solids by their own velocity and spin. `take_back` undoes that, if it is called
  /// before `settle`.
  void drift(double seconds);
  void take_back();

  bool has_changes() const { return !changed_.empty() || !removed_boxes_.empty(); }
  std::span<const std::size_t> changed() const { return changed_; }

  /// Accepts the current poses as the start of the next sweeps. It reports where each solid that
  /// changed was, and where it is now.
  void settle(FunctionRef<void(const Box3d&)> has_changed);
  void settle();

  /// What `settle` is about to overwrite. `unsettle` puts it back, if no edit has come between.
  struct Unsettled;
  Unsettled save_unsettled() const;
  void unsettle(const Unsettled& saved);

 private:
  /// The entries of a solid that is being swept point into its body, so only `copy_from` copies.
  Solids& operator=(const Solids&) = default;

  using Surface = std::shared_ptr<const BakedSurface>;

  struct Body {
    Obstacle obstacle;
    Surface surface;
    SolidState state;
    PosedShape posed;
    /// The pose at the last `settle`. It is empty if that can't be swept to the current one.
    std::optional<PosedShape> settled;
    std::optional<ShapeSweep> shape_sweep;
    Box3d settled_box;  ///< The bounding box at the last `settle`, without the periodic images.
    Images settled_images;
    Transform previous_drift;
    bool changed = false, sensed = false;
    /// Its entries, one for each part of each image. Any that it no longer needs are left empty.
    std::size_t first_entry = 0, entry_count = 0;
    Motion motion;
    double extra_lookahead = 0;  ///< How much farther than usual boids sense it.
  };

  Surface surface_for(const Obstacle& obstacle, const Solids& before) const;
  Body edited_body(const Body* before, const Obstacle& obstacle, Surface surface, SolidEdit edit,
                   std::uint64_t step) const;
  void update_pose(Body& body) const;
  void wrap_into_box(Body& body) const;
  void reserve_entries(std::size_t obstacle, std::size_t count);
  void build_index();
  void write_entries(std::size_t obstacle);
  void update_body(std::size_t obstacle);

  SolidSet set_;
  double dt_ = 0;
  std::vector<Body> bodies_;  ///< By obstacle.
  /// By obstacle. A body gets a number that no other has had whenever it changes.
  std::vector<std::uint64_t> revisions_;
  std::vector<SolidSet::Entry> entries_;
  BoxIndex index_;
  bool indexed_ = false;
  /// The indices of the bodies that have `changed` or `sensed` set.
  std::vector<std::size_t> changed_, sensed_;
  std::vector<Box3d> removed_boxes_;  ///< Of the solids removed since the last `settle`.
  /// Keeps what `foresee` baked alive until the solids are rebuilt, by the obstacle's name.
  std::map<std::string, Surface, std::less<>> pending_surfaces_;
};

struct Solids::Unsettled {
  std::vector<std::pair<std::size_t, Body>> changed;
  std::vector<Box3d> removed_boxes;
};

}  // namespace volery
