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

  /// Brings the entries and the broad phase up to date, after solids have come or gone. Many such
  /// edits then cost one pass. Only `put`, `erase`, `foresee`, `set_dt` and the calls that read one
  /// obstacle may come before it.
  void update_index();

  /// The view is valid until the next change.
  SolidSet set() const;

  // Obstacles are identified by their index in `Model::obstacles`, which is stable until one is
  // added or removed.
  std::optional<std::size_t> find(std::string_view name) const;
  const Obstacle& obstacle(std::size_t index) const { return slots_[index].body->obstacle; }
  const PosedShape& posed_shape(std::size_t obstacle) const { return slots_[obstacle].body->posed; }
  const SolidState& state(std::size_t obstacle) const { return slots_[obstacle].body->state; }
  void set_state(std::size_t obstacle, const SolidState& state);
  const Images& images(std::size_t obstacle) const { return slots_[obstacle].body->settled_images; }

  /// Returns the shape that an obstacle would have after `put`. Any surface that this bakes is
  /// kept for that edit.
  PosedShape foresee(const Obstacle& obstacle, SolidEdit edit, std::uint64_t step);

  /// Adds a solid, or edits the one of its name. An edit that keeps the number of its parts costs
  /// nothing that grows with the scene.
  void put(const Obstacle& obstacle, SolidEdit edit, std::uint64_t step);
  void erase(std::string_view name);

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

  bool has_changes() const { return !is_indexed_ || !changed_.empty() || !removed_boxes_.empty(); }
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
    Motion motion;
    double extra_lookahead = 0;  ///< How much farther than usual boids sense it.
  };

  /// Bodies are large, and entries point into them, so they stay put when another comes or goes.
  struct Slot {
    std::unique_ptr<Body> body;
    std::uint64_t revision = 0;  ///< A number that no other body has had, new with each change.
    /// Its entries, one for each part of each image. Any that it no longer needs are left empty.
    std::size_t first_entry = 0, entry_count = 0;
  };

  std::size_t lower_bound(std::string_view name) const;
  const Body* find_body(std::string_view name) const;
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
  std::vector<Slot> slots_;  ///< By obstacle.
  std::vector<SolidSet::Entry> entries_;
  /// `update_index` copies between the two lists, since a new one would cost page faults each time.
  std::vector<SolidSet::Entry> old_entries_;
  BoxIndex index_;
  /// Whether `entries_`, `index_`, `changed_` and `sensed_` match the slots.
  bool is_indexed_ = true;
  /// The indices of the bodies that have `changed` or `sensed` set.
  std::vector<std::size_t> changed_, sensed_;
  std::vector<Box3d> removed_boxes_;  ///< Of the solids removed since the last `settle`.
  /// Keeps what `foresee` baked alive until `put` takes it, by the obstacle's name.
  std::map<std::string, Surface, std::less<>> pending_surfaces_;
};

struct Solids::Unsettled {
  std::vector<std::pair<std::size_t, Body>> changed;
  std::vector<Box3d> removed_boxes;
};

}  // namespace volery
