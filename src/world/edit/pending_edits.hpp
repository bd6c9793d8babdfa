#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "world/edit/depenetrate.hpp"

namespace volery {

/// How the host has edited each obstacle, by its whole path. One that is missing has the defaults.
using SolidEdits = std::map<std::string, SolidEdit, std::less<>>;

/// Changes a world's solids, and remembers what that means for the boids until `commit`. The
/// `check` calls may refuse, and change nothing that shows. The calls that follow them can't be
/// refused.
class PendingEdits {
 public:
  /// Depenetrates the boids, once for all edits, and brings the routes up to date.
  void commit(WorldState& world);

  /// Does the same for a read, but so that `revert` can undo it. That has to come before any
  /// further edit, whose result then doesn't depend on whether anyone has looked.
  void preview(WorldState& world);
  void revert(WorldState& world);

  /// Moves the obstacles that have a velocity or a spin by one step, and pushes the boids ahead.
  void move_obstacles(WorldState& world);

  /// Refuses obstacles that would leave no room. It builds all solids only if one might.
  void check_room(WorldState& world, std::span<const Obstacle> obstacles,
                  std::span<const std::string> erased, const SolidEdits& edits);
  /// Returns whether the obstacle is new.
  bool put(WorldState& world, Obstacle obstacle, const SolidEdits& edits);
  static void erase(WorldState& world, std::string_view path);

  /// The solids of a whole new model, which go on from the world's.
  static Solids solids_for(const WorldState& world, const Model& model, const SolidEdits& edits);
  /// Refuses them if they would leave no room. `has_new_boids` says that there is cause to ask even
  /// if no solid has changed.
  void check_room(WorldState& world, const Model& model, const Solids& solids, bool has_new_boids);
  /// Comes just before the world takes that model.
  void replace(WorldState& world, const Model& model, Solids solids);

  /// Says that any boid may be past a wall or in a solid.
  void test_all_boids(WorldState& world);
  void add_riders(WorldState& world, std::span<const Id> riders);

 private:
  /// Which boids the edits may have left where they can't be.
  enum class Misplaced : std::uint8_t { kNone, kByChangedSolids, kAny };

  /// The world as it was before a preview. The lists keep their memory from one to the next.
  struct Undo {
    bool is_active = false;
    Misplaced misplaced = Misplaced::kNone;
    std::vector<Id> riders;
    std::optional<Solids::Unsettled> unsettled;
    std::vector<PushedBoid> boids;
    std::optional<decltype(WorldState::incidents)> incidents;
    Goals::Undo goals;

    void clear();
  };

  void apply(WorldState& world, Undo* undo);
  static Misplaced misplaced_by(const WorldState& world, const Model& model, const Solids& solids);
  void find_fallback(WorldState& world);

  Misplaced misplaced_ = Misplaced::kNone;
  FallbackPositions fallback_;
  std::vector<Id> riders_;
  Undo undo_;
};

}  // namespace volery
