#pragma once

#include <optional>
#include <span>
#include <vector>

#include "steer/kernels.hpp"
#include "volery/world.hpp"
#include "world/roster.hpp"
#include "world/snapshot.hpp"

namespace volery {

/// A world's state and all that can be done to it. It knows models, not scenes or files.
/// A call that throws `Error` changes nothing.
class Engine {
 public:
  /// A world with no boids yet.
  Engine(Model model, const Options& options);

  const Stage& stage() const { return stage_; }
  const Runner& runner() const { return runner_; }
  std::size_t count() const { return roster_.size(); }

  // Stepping: step.cpp
  void step();
  int advance(double seconds, int most_steps);
  Explanation explain(Id id);

  /// Sorts the flocks and brings up to date all else that the kernels read.
  void prepare();

  // Reading: read.cpp
  std::size_t count(std::uint32_t species) const;
  std::vector<Boid> boids() const;
  Boid boid(Id id) const;
  std::optional<double> polarization() const;
  std::vector<Vec3f> turbulence_at(std::size_t species, std::span<const Vec3f> points) const;

  // Bulk reads: fill.cpp
  std::size_t read(const Buffers& buffers);

  // Who is near a point: query.cpp
  void within(Vec3f point, float radius, std::vector<World::Neighbor>& found);
  void nearest(Vec3f point, std::size_t k, std::vector<World::Neighbor>& found);

  // The whole state: snapshot.cpp
  Snapshot snapshot() const;

  /// What `known` has worked out for the same meshes is taken over.
  void restore(Model model, const Snapshot& snapshot, const Solids& known);

  // Changing boids: edit.cpp
  void start_from(std::span<const Boid> boids);
  Id add(std::span<const Boid> boids);
  void remove(std::span<const Id> ids);
  void update(std::span<const Boid> boids);
  void set_forces(std::span<const Id> ids, std::span<const Vector> forces);

  // Changing the model: change.cpp
  void spawn();

  /// A species is brought to its `count` if that is new, or if it is the one named.
  void change(Model model, std::string_view recount = {});

 private:
  struct Change;

  Roster::Place find(Id id) const { return roster_.find(id, stage_.populations); }
  void set_step(std::uint64_t step);
  void orient();  ///< Starts to keep orientations, if they aren't kept yet.
  void sum_up(std::size_t species);
  void find_headings(std::size_t species);
  void adopt(Model model);
  void check(const Boid& boid, std::size_t species, std::string_view noun,
             std::size_t number) const;
  void make_room(std::size_t more);
  void make_room(std::span<const Boid> boids);
  void append(const Boid& boid, Id id);
  void write(const Boid& boid, Roster::Place place);

  Runner runner_;
  Scans scans_;
  Kernels kernels_;
  Stage stage_;
  Roster roster_;

  bool prepared_ = false;
  bool oriented_ = false;
  std::vector<Totals> partial_totals_;

  /// The step and time at which `dt` last changed. Time is counted from there, so it doesn't drift.
  std::uint64_t epoch_step_ = 0;
  double epoch_time_ = 0;

  /// The fraction of a step that `advance` has left over, while poses lag by the rest of it.
  std::optional<double> left_over_;
};

}  // namespace volery
