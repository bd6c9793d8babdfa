#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "cpu/kernels.hpp"
#include "gait/perches.hpp"
#include "gpu/flocks.hpp"
#include "solid/solids.hpp"
#include "space/index.hpp"
#include "volery/world.hpp"
#include "world/behavior/event_log.hpp"
#include "world/behavior/goals.hpp"
#include "world/state/id_table.hpp"
#include "world/state/saved_state.hpp"

namespace volery {

/// Keeps the columns that a species' states, triggers and gaits need, and drops the others.
void keep_life_columns(Flock& flock, const Species& species);

/// A world's state and all that can be done to it. It knows models, not scenes or files.
/// A call that throws `Error` changes nothing.
///
/// An edit of the model leaves the boids where they are. `apply_edits` then moves them, once for
/// all edits. A step on a GPU leaves them there. So `sync` must come before anything reads or
/// changes a boid. A call that takes arguments does that itself, once it has checked them, since a
/// refused call must leave the edits waiting.
class Engine {
 public:
  /// A world with no boids yet.
  Engine(Model model, const Options& options);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  const Model& model() const { return model_; }
  const Solids& solids() const { return solids_; }
  const Goals& goals() const { return goals_; }
  const Handles& handles() const { return handles_; }
  const Runner& runner() const { return runner_; }
  std::span<const Flock> flocks() const { return flocks_; }
  std::size_t count() const { return ids_.size(); }
  double time() const;

  // Stepping: step.cpp
  void step(std::uint64_t steps = 1);
  void step_once();  ///< Adds to the events that there are.
  int advance(double seconds, int most_steps);
  Explanation explain(Id id);

  // States and gaits: states.cpp
  std::string state(Id id) const;
  void set_state(std::span<const Id> ids, std::string_view name);
  std::vector<std::string> endings(Id id) const;
  /// What a boid is now.
  const Role& role_of(Id id) const { return role_at(find(id)); }
  /// The solids that a boid is sure to be outside of.
  SolidSet solids_stopping(Id id) const { return solids_stopping(find(id)); }
  const Perches& perches() const { return perches_; }

  // Triggers, births and deaths: life.cpp
  std::span<const Event> events() const { return events_.events(); }

  // What the kernels read: prepare.cpp
  /// Sorts the flocks. The view is good until any change.
  const StepView& prepare();
  const Index& index(std::size_t species) const { return indexes_[species]; }

  // Reading: read.cpp
  /// Takes a species' index or handle. Any other number is an `Error`.
  std::uint32_t species_index(std::uint32_t species) const;
  /// The boids in id order, from the one of rank `first` on. It costs O(N) however few they are.
  void boids(std::size_t first, std::span<Boid> out) const;
  Boid boid(Id id);
  Boid boid_before_edits(Id id);
  bool has_own_masses() const;
  std::vector<Vec3f> turbulence_at(std::size_t species, std::span<const Vec3f> points);

  // Where the step runs: device.cpp
  void set_device(std::string_view name);
  std::string device() const;
  std::string why_cpu() const;
  void check_device_takes(const Model& model) const;
  gpu::Flocks* gpu_flocks() const { return gpu_.get(); }

  /// Brings the boids back from a GPU that is ahead of the host.
  void fetch();

  /// Returns whether the next step can run on a GPU, and if so the boids are there.
  bool send_to_gpu();

  /// Summed where the boids are.
  std::optional<double> polarization();

  // Bulk reads: fill.cpp
  /// `part` says how far through the last step the poses are, in place of the clock.
  std::size_t read(const Buffers& buffers, const LifeBuffers& life,
                   std::optional<double> part = {});

  // Who is near a point: query.cpp
  void within(Vec3f point, float radius, std::vector<World::Neighbor>& found);
  void nearest(Vec3f point, std::size_t k, std::vector<World::Neighbor>& found);

  // Who sees whom: graph.cpp
  /// The arrays of a `Pairs`, which need no values yet.
  struct GraphArrays {
    std::uint32_t *rows, *others;
    float* offsets;
  };
  /// `make_room` is told how many pairs there are.
  void list_pairs(std::optional<float> radius,
                  const std::function<GraphArrays(std::size_t)>& make_room);

  // Each boid's own values: traits.cpp
  void set_trait(Trait trait, std::span<const Id> ids, std::span<const float> values);
  /// In id order. Where a boid has none of its own it is NaN, or else the value that it acts by.
  std::vector<float> own_values(Trait trait) const;
  std::vector<float> values_in_effect(Trait trait) const;
  /// Those of which some boid has a value.
  std::vector<Trait> traits() const;

  // What a ball meets first: cast.cpp
  std::optional<World::Hit> cast(Vec3f from, Vec3f to, float radius, Targets targets);

  // What has gone wrong in a run: run_warnings.cpp
  std::vector<std::string> warnings();
  /// Only those about traits, which leaves the edits waiting.
  std::vector<std::string> trait_warnings() const;

  // The whole state: saved_state.cpp
  const Clock& clock() const { return clock_; }
  std::uint64_t next_id() const { return ids_.next_id(); }
  Vec3d shifted() const { return view_.shift; }
  bool oriented() const { return oriented_; }

  /// A species' slots in the order of their ids. It takes no memory, and is good until any change.
  std::span<const std::uint32_t> slots_by_id(std::size_t species) const;

  /// Takes flocks that are each in id order.
  void restore(Model model, SavedState state);
  void copy(const Engine& other);

  // Changing boids: edit.cpp
  void start_from(std::span<const Boid> given);
  Id add(std::span<const Boid> given);
  void remove(std::span<const Id> ids);
  /// Where `keeps_position` holds for an entry's index, the boid stays where the edits leave it.
  void update(std::span<const Boid> given, FunctionRef<bool(std::size_t)> keeps_position);
  void set_species(std::span<const Id> ids, std::uint32_t species);
  void set_forces(std::span<const Id> ids, std::span<const Vector> forces);
  /// Takes a number for each boid in id order, and each of the world's axes.
  void set_all_forces(std::span<const float> forces);

  // Changing the species or the whole model: change.cpp
  void spawn();

  /// A species is brought to its `count` if that is new, or if it is the one named.
  void change(Model model, std::string_view recount = {});

  /// The same for a model with the same box and seed. The goals and obstacles stay as they are.
  void change_species(Model model, std::string_view recount);

  // Changing goals and obstacles: places.cpp
  void put(Goal goal);
  void put(Obstacle obstacle, SolidEdit edit = {});
  void erase(std::string_view path);

  /// Of a goal or obstacle, at the moment that the boids' poses show.
  Transform transform_of(std::string_view path);

  /// Takes the same model with all its places moved `by` a vector, and moves the rest along.
  void shift(Model model, Vec3d by);

  // Moving boids out of the way: make_way.cpp
  void apply_edits();

  /// Brings the boids to the host, and applies the edits.
  void sync();

 private:
  struct Census;
  using Location = IdTable::Location;

  /// While boids are displaced, a free point for each role, which proves that there is room.
  using Refuges = std::vector<std::optional<Vec3f>>;

  /// Which boids the edits since `apply_edits` may have left where they can't be.
  enum class Displaced : std::uint8_t { kNone, kByChangedSolids, kAny };

  enum class Given : std::uint8_t { kStart, kNew, kLiving };
  enum class Wanted : std::uint8_t { kCpu, kGpu, kAuto };

  /// Who has the boids as they are now. The host's flocks always have the right ids and columns.
  enum class Holder : std::uint8_t { kHost, kBoth, kDevice };

  Location find(Id id) const { return ids_.find(id, flocks_); }
  void check_alive(Id id) const { ids_.rank(id); }
  void orient();  ///< Starts to keep orientations, if they aren't kept yet.

  void animate();  ///< The same for gestures.
  void reset_pose(Location boid);
  void step_on_cpu();
  void follow_poses();
  /// Says that boids have moved, come or gone.
  void unsort() {
    sorted_ = false;
    unmoved_.reset();
  }

  const Role& role_at(Location boid) const;
  void begin_life(Location boid, std::uint32_t state);
  bool enter_state(Location boid, std::uint32_t state);
  bool take_gait(Location boid);
  bool has_room(const Solids& solids, const Role& role, Location boid) const;
  SolidSet solids_stopping(Location boid) const;
  void note_tanks(Location boid);
  void leave_solids(Location boid);
  void give_up_spot(Location boid);
  void dislodge(Location boid);  ///< One that sat flies back to its spot.
  void claim_saved_spots();
  void follow_lives(const Model& before);
  void follow_perches(const Model& before, bool carries);
  void follow_states(std::uint32_t species, const Species& before);

  void watch();
  bool has_encounters() const;
  void find_encounters();
  void act_on_notes();
  void act_on(PendingEvent note);
  void change_state(const PendingEvent& note);
  void report(EventKind kind, const PendingEvent& note, std::string_view name);
  void emit(double time_before);

  void step_places();
  bool try_step_on_gpu();
  void step_on(gpu::Flocks& device);
  void check_device_takes(const Obstacle& obstacle) const;
  void check_device_takes(const Goal& goal) const;
  static void prove_device();
  void open_gpu();
  void close_gpu();
  bool on_gpu(FunctionRef<void()> work);  ///< False if the world has had to go on without it.
  void abandon_gpu(const gpu::Fault& fault);
  void fetch_to_change();

  void view_roles(const Species& species);
  void view_scene();
  void find_needs();
  SearchPlan search_plan(std::size_t species) const;
  void view_arrays(std::size_t species);
  void view_goals();
  Totals sum_up(const SpeciesView& species);

  Model adopt(Model model);
  void regroup(Model model, const Census& census);
  void become(Model model, SavedState state, IdTable ids, const Solids& known, Goals goals);

  void update_solids();
  const Solids& edited_solids(std::optional<Solids>& storage) const;
  void displace(Displaced which);
  void check_room();
  void erase_goal(std::string_view path);
  void erase_solid(std::string_view path);
  void find_refuges();
  bool covers_refuge(const PosedShape& form) const;
  Refuges refuges_among(const Model& model, const Solids& solids) const;
  void move_solids();
  void make_way();
  void make_way(const Species& species, std::uint32_t state, Range slots, std::atomic<bool>& moved,
                FunctionRef<void(std::size_t)> squeezed_by);

  Vec3f checked_point(Vec3f point) const;
  void check_motion(const Boid& boid, std::string_view noun, std::size_t number) const;
  void check_position(Vec3f position, const SolidSet& solids, std::string_view noun,
                      std::size_t number) const;
  std::vector<Boid> checked(std::span<const Boid> boids, Given given,
                            FunctionRef<bool(std::size_t)> keeps_position) const;
  void make_room(std::size_t more);
  void make_room(std::span<const Boid> boids);
  void append(const Boid& boid, Id id);
  void write(const Boid& boid, Location location);
  void erase_boids(std::span<const Id> ids);
  void migrate(std::span<const Boid> boids);
  void keep_forces(std::size_t species);

  Runner runner_;
  Scans scans_;
  Kernels kernels_;

  Model model_;
  Handles handles_;
  Clock clock_;
  std::vector<Flock> flocks_;  ///< One per species, as are the indexes.
  IdTable ids_;
  bool oriented_ = false, animated_ = false;

  Perches perches_;
  EventQueue event_queue_;
  EventLog events_;
  std::vector<std::pair<Id, double>> death_times_;  ///< Room for `settle_deaths`.
  std::vector<Id> dead_ids_;
  std::vector<std::vector<std::uint32_t>> dead_slots_;  ///< By species.

  Solids solids_;
  bool solids_stale_ = false;  ///< Whether the model's obstacles have changed since.
  Displaced displaced_ = Displaced::kNone;
  Refuges refuges_;
  std::vector<Id> riders_;         ///< Those whom a perch has carried since `apply_edits`.
  std::set<std::string> mishaps_;  ///< Warnings of what has happened since the start or a restore.
  Goals goals_;

  std::vector<Index> indexes_;
  std::vector<std::vector<Vec3f>> rays_;  ///< By role, as are the views.
  std::vector<std::vector<PairRuleView>> pair_rules_;
  std::vector<std::vector<TriggerView>> trigger_views_;
  std::vector<SpeciesView> species_views_;
  std::vector<GoalView> goal_views_;
  std::vector<Totals> partial_totals_;
  StepView view_;
  bool sorted_ = false, goals_viewed_ = false;
  SpeciesSet unmoved_;  ///< Those that sat through the last step, and so are still in order.

  Wanted wanted_ = Wanted::kCpu;
  std::string fault_;  ///< Why the GPU was given up.
  std::unique_ptr<gpu::Flocks> gpu_;
  Holder holder_ = Holder::kHost;
  Clock host_clock_;  ///< As it was when the host last had the boids.
  double time_on_host_ = 0;
  std::vector<SearchPlan> plans_;
};

}  // namespace volery
