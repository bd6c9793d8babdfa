// A world with its viewer state: the document and its history, the clock, appearance, camera and
// selection. It needs no OpenGL.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "draw/camera.hpp"
#include "draw/history.hpp"
#include "draw/look.hpp"
#include "draw/lowering.hpp"
#include "draw/scene_cache.hpp"
#include "draw/trails.hpp"
#include "volery/world.hpp"

namespace volery::draw {

/// The latest readings of a measure, the oldest first.
struct Plot {
  static constexpr std::size_t kLength = 240;
  std::vector<float> values;

  void add(double value);
};

class Studio {
 public:
  explicit Studio(World world);

  /// Shows another world, whose scene becomes the document. With `keep_view`, the camera stays
  /// unless the scene's camera differs.
  void replace(World world, bool keep_view);
  void open(const Scene& scene, const Lowering& lowering);
  /// Takes a world that is made of `running_scene`, and keeps the history.
  void restart(World world);

  /// Shows a later checkpoint of the same run, at a fraction of its last step. The trails go on.
  void restore(std::span<const std::byte> checkpoint, double interpolation);

  /// The scene that the user has asked for. The world runs a lowered view of it.
  const Scene& document() const { return history_.now().scene; }
  Scene running_scene() const { return lowering_.applied_to(document()); }
  History& history() { return history_; }
  const History& history() const { return history_; }

  // Like the calls of `World`, these change nothing if they throw. `label` is as for `History`.

  /// A species' weight of one of the three rules is set for all of its states.
  void set(std::string_view path, const Value& value);
  void erase(std::string_view path);
  void set_scene(const Scene& scene, std::string_view label = "");
  /// Takes boids of the current species, and raises its count by as many.
  void add_boids(std::span<const Boid> boids, std::string_view label);
  void undo();
  void redo();

  const Lowering& lowering() const { return lowering_; }
  void set_lowering(const Lowering& lowering);
  /// Slows the steps or, if that has been done, shows only this share of the boids that run now.
  void lower(double share);

  /// The document, with the camera where it is now.
  Scene scene_as_shown() const;

  /// Advances by a frame's real time. Steps that would stall the frame are dropped, and the time
  /// step never changes.
  void advance(double seconds);
  void step();

  /// Advances by exactly this much simulated time, however long that takes, and records the trails.
  void pass(double seconds);

  /// Selects a boid and makes its species the current one, or clears the selection. An unknown id
  /// is an `Error`.
  void select(std::optional<Id> id);

  /// Returns whether a boid is selected but outside the view.
  bool selection_is_out_of_view() const;

  /// Goes back to the scene's own camera.
  void reset_camera();

  /// Brings the drawn moment and a following camera up to date. It reads `boids` and records the
  /// trails only if the world has stepped or been edited.
  void look_again();

  /// A host that adds, removes or moves boids through this must follow that with an edit above.
  World& world() { return world_; }
  const World& world() const { return world_; }
  const SceneCache& cache() const { return cache_; }
  const Look& look() const { return look_; }
  const Trails& trails() const { return trails_; }
  /// They are in id order, except in a huge flock that has no trails and no selected boid.
  const std::vector<DrawnBoid>& boids() const { return boids_; }
  /// Those of one of `boids()`, whose species must have a model.
  const ClipMix& clips_of(const DrawnBoid& boid) const { return clips_[&boid - boids_.data()]; }

  /// Increases whenever `boids` or the look changes, so a painter knows when to upload.
  std::uint64_t reads() const { return reads_; }
  /// How far through the last step the boids are drawn, from 0 to 1.
  float interpolation() const { return interpolation_; }
  vec3 position_of(const DrawnBoid& boid) const {
    return boid.position_at(interpolation_, cache_.bounds);
  }
  /// Returns whether a boid has appeared with the latest steps.
  bool is_newborn(const DrawnBoid& boid) const {
    return boid.id >= newborn_from_ && boid.id < newborn_end_;
  }

  /// Returns a boid's index in `boids`, or nothing if it doesn't exist. It needs id order.
  std::optional<std::size_t> find(Id id) const;

  /// Increases whenever the scene changes.
  std::uint64_t revision() const { return revision_; }

  /// Returns the fraction of the requested speed that the machine achieves, from 0 to 1.
  double pace() const { return pace_; }

  const Plot& polarization() const { return polarization_; }
  const Plot& step_milliseconds() const { return step_milliseconds_; }

  Camera camera;
  /// The world's stepping while it runs. In a pause it is "immediate", so that a single step shows
  /// the edits before it.
  std::string_view stepping = "immediate";
  bool fits_device = false;  ///< Whether a new count gets a lowering that suits the device.
  bool paused = false;
  float time_scale = 1;
  std::optional<Id> selected;
  bool explaining = true;     ///< Show why the selected boid turns.
  bool following = false;     ///< Keep the selected boid in the middle, until the camera is panned.
  std::uint32_t species = 0;  ///< The species that the Add tool spawns and the overlays show.
  bool show_index = false, show_turbulence = false, show_routes = false;

 private:
  /// Whether a new count is a species' new size, or is added to its size as a difference.
  enum class Counts : std::uint8_t { kAbsolute, kRelative };

  void run(const Scene& scene, const Lowering& lowering, Counts counts);
  Lowering refitted_for(const Scene& scene);
  void scene_changed();
  void read_scene();
  void follow_cues();
  bool needs_id_order() const;
  void read_boids();
  void measure(int steps);

  World world_;
  History history_;
  Lowering lowering_;
  double fitted_count_;  ///< How many boids ran when the lowering was chosen.
  SceneCache cache_;
  Look look_;
  Trails trails_;
  std::vector<DrawnBoid> boids_;
  std::vector<ClipMix> clips_;
  bool in_id_order_ = true;
  std::uint64_t reads_ = 0;
  std::optional<std::uint64_t> read_step_;  ///< The world's steps at the last read.
  std::uint64_t read_revision_ = 0;
  std::uint64_t newborn_from_ = 0, newborn_end_ = 0;  ///< A half-open range of ids.
  std::uint64_t unseen_id_ = 0;                       ///< It is above all that have been read.
  float interpolation_ = 1;
  std::optional<float> restored_interpolation_;
  /// The scene's camera at the read before the last, while a cue eases it, and the seconds since.
  std::optional<Viewpoint> eased_from_;
  double scene_time_ = 0, eased_seconds_ = 0;
  vec3 center_{}, center_travel_{};  ///< Of the flock, if the camera follows it.
  vec3 aside_{};  ///< How far the user has panned from a flock that the camera follows.
  std::uint64_t revision_ = 0;
  double pace_ = 1;
  double step_seconds_ = 0;  ///< The cost of the latest steps, or 0 before the first.
  /// After an edit, how many more steps have to be timed before that cost can be trusted.
  int untimed_steps_ = 0;
  Plot polarization_, step_milliseconds_;
};

/// What a control shows for a key. For a rule that `Studio::set` sets in all states, it is the
/// start state's value.
Value shown_value(const Scene& scene, std::string_view path);

/// Rounds a number to a few digits, so that it reads well in a scene file.
double rounded(double number, int digits = 6);

/// Converts a point to the value of a scene key.
Value value_of(vec3 point, int dimensions);

}  // namespace volery::draw
