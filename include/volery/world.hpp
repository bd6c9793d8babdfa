#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "volery/buffers.hpp"
#include "volery/events.hpp"
#include "volery/jobs.hpp"
#include "volery/scene.hpp"

namespace volery {

/// Names a species, goal or obstacle of one world for as long as that lives, and in the world's
/// copies and checkpoints. A species' handle may be given wherever its index is taken.
using Handle = std::uint32_t;

struct Boid {
  Id id = 0;
  std::uint32_t species = 0;  ///< Its index in `scene().names("species")`.
  Vector position{};
  Vector velocity{};
  float mass = 0;  ///< 0 means its species' mass.
};

/// New values for some fields of a living boid. Those that are left out keep theirs.
struct BoidUpdate {
  Id id = 0;
  std::optional<std::uint32_t> species{};
  std::optional<Vector> position{}, velocity{};
  std::optional<float> mass{};
};

/// The values that boids were given of a key such as "speed.max".
struct OwnTrait {
  std::string_view key;       ///< It lasts as long as the library.
  std::vector<float> values;  ///< In id order. A boid that has none of its own has NaN.
};

/// Why one boid turns, as the next step will compute it.
struct Explanation {
  struct Share {
    std::string name;  ///< A rule or urge, such as "cohesion", "goals.roost" or "flees.hawk".
    Vector acceleration{};
  };
  std::vector<Id> flockmates;  ///< The seen boids that it flocks with.
  std::vector<Id> strangers;   ///< The other seen boids.
  std::vector<Vector> rays;    ///< From the boid to where each ray of its vision ends.
  std::vector<Share> shares;
  Vector acceleration{};  ///< The sum of the shares, before any limit.
};

/// The neighbor graph. A row is a boid's place in id order, and `rows` ascend.
struct Pairs {
  std::vector<std::uint32_t> rows, others;
  /// From the boid the short way to the other, with as many numbers each as the world has axes.
  std::vector<float> offsets;
};

/// Where a goal or obstacle is now.
struct Placement {
  Vector position{};  ///< What `at` would be.
  std::array<float, 4> rotation{0, 0, 0,
                                1};  ///< Its `rotation` and spin, as a quaternion: x, y, z, w.
};

/// One change in a batch. See `World::apply`.
struct Edit {
  enum class Kind : std::uint8_t {
    kSet,        ///< As `World::set`.
    kAdd,        ///< As `Scene::add`, which is also how a batch adds a species.
    kErase,      ///< As `World::erase`.
    kTeleport,   ///< As `World::teleport`, with the place as the value.
    kSetMesh,    ///< As `World::set_mesh`, with a path such as "obstacles.rock".
    kSetHeights  ///< As `World::set_heights`, with the number of columns as the value.
  };

  std::string path;
  Value value{};
  Kind kind = Kind::kSet;
  std::span<const float> numbers{};  ///< A mesh's vertices, or a terrain's heights.
  std::span<const std::uint32_t> triangles{};
};

/// The batch that builds a scene from an empty one. Each item is added, and is followed by its
/// tables, its mesh or terrain in place of `file`, and the keys that were set. The spans point into
/// the scene, and are good until it changes.
VOLERY_API std::vector<Edit> edits_of(const Scene& scene);

/// The seconds that each phase of the step has taken, in their order.
struct Profile {
  double apply_edits = 0;     ///< Pushing boids out of edited solids, and making new routes.
  double build_index = 0;     ///< Sorting the boids for the neighbor search.
  double sense = 0;           ///< Testing triggers, and joining streams and formations.
  double steer_and_move = 0;  ///< Neighbors, rules, gaits and collisions, on the CPU or a GPU.
  double update_poses = 0;    ///< Orientations and animation, once they are read.
  double resolve_events = 0;  ///< Catches, arrivals, sinks and changes of state.
  double move_obstacles = 0;  ///< Those with a velocity or a spin.
  double update_routes = 0;
  double spawn = 0;  ///< Emitters.
};

/// Its members with their names, for a table.
inline constexpr std::array<std::pair<std::string_view, double Profile::*>, 9> kProfilePhases{
    {{"apply_edits", &Profile::apply_edits},
     {"build_index", &Profile::build_index},
     {"sense", &Profile::sense},
     {"steer_and_move", &Profile::steer_and_move},
     {"update_poses", &Profile::update_poses},
     {"resolve_events", &Profile::resolve_events},
     {"move_obstacles", &Profile::move_obstacles},
     {"update_routes", &Profile::update_routes},
     {"spawn", &Profile::spawn}}};

/// What a cast can meet.
enum class Targets : std::uint8_t { kAll, kBoids, kSolids };

/// How a world computes. None of this changes a result.
struct Options {
  int threads = 0;               ///< 0 uses all cores.
  std::string simd = "auto";     ///< Or one of `simd_targets()`.
  std::shared_ptr<Jobs> jobs{};  ///< The host's job system, in place of `threads`.
};

/// The SIMD targets that this build can run on this machine, the fastest first.
VOLERY_API std::vector<std::string> simd_targets();

/// The Vulkan devices that this build can run on, the best first. Some may be software.
VOLERY_API std::vector<std::string> gpu_devices();

/// Whether one of `gpu_devices()` is a software driver, which runs on the CPU.
VOLERY_API bool is_software_gpu(std::string_view device);

VOLERY_API std::string_view version();

class Engine;
class Pipeline;

/// A running flock. Use one world from one thread at a time; separate worlds share nothing.
/// A call that throws `Error` changes nothing.
class VOLERY_API World {
 public:
  struct Neighbor {
    Id id;
    float distance;
  };

  struct Hit {
    Handle obstacle;  ///< 0 for a boid.
    Id boid;
    float distance;        ///< From the start to the ball's center as it touches.
    Vector point, normal;  ///< On the surface that it touches.
  };

  explicit World(const Scene& scene, const Options& options = {});

  /// Starts from the given boids, with their ids, in place of the scene's spawning.
  World(const Scene& scene, std::span<const Boid> boids, const Options& options = {});

  /// A copy runs on by itself, to the same bits.
  World(const World& other);
  World& operator=(const World& other);
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  /// A checkpoint holds the whole world, and a run that resumes from it has the bits of an unbroken
  /// one. A file is replaced at once or not at all. A damaged or newer checkpoint is an `Error`.
  /// These calls, a copy and `checksum` apply the edits so far for good, as a step would.
  void save(const std::filesystem::path& file) const;
  static World load(const std::filesystem::path& file, const Options& options = {});
  std::vector<std::byte> to_bytes() const;
  static World from_bytes(std::span<const std::byte> checkpoint, const Options& options = {});

  /// Streams the bytes of `to_bytes` to `sink` piece by piece, which takes next to no memory.
  void write_checkpoint(const std::function<void(std::span<const std::byte>)>& sink) const;
  std::uint64_t checkpoint_size() const;  ///< In bytes.

  /// Becomes the world of a checkpoint, but keeps its options and reuses its meshes: a rollback.
  void restore(std::span<const std::byte> checkpoint);

  /// A CRC-32 of the simulation, for peers to compare. It leaves out poses, the time that `advance`
  /// has left over, the keys of looks and the camera, and the contents of meshes and terrains.
  std::uint32_t checksum() const;

  /// Where the steps run, which never changes a result: "cpu", as at first; "gpu", for the first of
  /// `gpu_devices()` that works; "gpu:N", for the one at index N; or "auto", which times the CPU
  /// and a real GPU and takes the faster. Under "gpu", a scene or an edit that can't run there is
  /// an `Error`. A GPU's fault is a `std::system_error`, from any call, that says at which step the
  /// world goes on, on the CPU.
  void set_device(std::string_view device);

  /// Where the next step will run: "cpu", or a GPU's name.
  std::string device() const;

  /// Why that is the CPU though a GPU was asked for, or else nothing.
  std::string why_cpu() const;

  /// When the steps are computed: "immediate", as at first, within `step` and `advance`;
  /// "background", ahead of time on another thread; or "sliced", ahead of time and a part in each
  /// `advance`. With those two, reads and edits don't wait, and an edit acts one step later. A
  /// checkpoint, copy or `checksum` waits for the step under way, and includes it.
  void set_stepping(std::string_view stepping);

  /// Waits for the step under way, if any, so that it isn't late for the `advance` in which it is
  /// due. It is for a host whose frames don't follow the clock, as when it records a movie.
  void wait_for_step();

  void step(std::uint64_t steps = 1);

  /// Takes one more step as a part of the last `step` or `advance`, and so adds to its `events`.
  void step_keeping_events();

  /// Takes the fixed steps that fit into `seconds` plus what earlier calls left over, and returns
  /// how many. Time beyond `most_steps` is dropped, so a slow machine gets a slow flock.
  int advance(double seconds, int most_steps = 1000);
  /// What happened in the last `step` or `advance`, by step and then by id. It is good until the
  /// next one, a `restore`, or the erasing of a species, whose events go with it. If several steps
  /// had over a million events, this is an `Error`.
  std::span<const Event> events() const;

  /// The time spent since the last call. The first call starts the timing, and gives zeros.
  Profile profile();

  int dimensions() const;
  std::size_t count() const;
  std::size_t count(std::uint32_t species) const;
  std::uint64_t steps() const;
  double time() const;  ///< Simulated seconds.
  /// How far through the last step a frame should be drawn, from 0 to 1. It is the fraction of a
  /// step that `advance` has left over, and 1 after `step`.
  double interpolation() const;

  const Scene& scene() const;

  /// Of a path such as "species.bee" or "goals.hive". One that the scene lacks is an `Error`.
  Handle handle(std::string_view path) const;
  std::string path(Handle item) const;

  /// Changes one key. A new `count` adds boids, or removes the species' newest. A goal or obstacle
  /// that the scene lacks is added, but a new species takes `apply` or `set_scene`.
  ///
  /// Edits take effect together: boids are pushed out of their way once, for the next step.
  void set(std::string_view path, const Value& value);

  /// Changes a key within an item, such as "at" or "vision.radius". It never adds an item.
  void set_item(Handle item, std::string_view key, const Value& value);

  /// Makes all of the edits or, if the scene that they lead to is refused, none. Only that scene is
  /// checked, so keys that depend on each other can change in any order. It costs what it changes.
  void apply(std::span<const Edit> edits);

  /// Takes a whole other scene. Boids live on unless their species is gone.
  void set_scene(const Scene& scene);

  /// Makes `obstacles.NAME` what it is in another scene, with which it then shares any mesh or
  /// terrain. After `Scene::prepare`, that takes no baking.
  void set_obstacle(std::string_view name, const Scene& source);

  /// As `Scene::set_mesh`.
  void set_mesh(std::string_view name, std::span<const float> vertices,
                std::span<const std::uint32_t> triangles);

  /// As `Scene::set_heights`.
  void set_heights(std::string_view name, std::span<const float> heights, std::size_t columns);

  /// Sets an obstacle's `at`, and moves its `to` along. Unlike after `set`, it pushes no boids on
  /// its way there, nor does it for its other edits before the next step.
  void teleport(std::string_view path, Vector at);

  /// Of a goal or obstacle, which may move by itself. After `advance` it lags as the boids' poses
  /// do.
  Placement placement(std::string_view path) const;

  /// Makes a point the new 0, by subtracting it from all places in the world and its scene.
  void shift_origin(Vector origin);

  /// Removes an item, such as a goal or species, or a whole section, or returns a key to its
  /// default.
  void erase(std::string_view path);

  std::vector<Boid> boids() const;  ///< In id order.
  Boid boid(Id id) const;

  /// Fills `out` with a part of `boids()`, from its entry `first` on. It costs O(N) however small
  /// the part is, except that an empty one only applies the edits and downloads from a GPU.
  void read_boids(std::size_t first, std::span<Boid> out) const;
  /// Whether any boid's `mass` is other than 0.
  bool has_own_masses() const;

  /// Fills the host's buffers, and returns how many boids that was. Too small a capacity is an
  /// `Error`. While the flock doesn't grow, only the first call allocates. Orientations are kept
  /// from the first read of rotations or matrices on.
  std::size_t read(const Buffers& buffers);
  /// The same with more buffers. Beats and strides are kept from the first read of them on.
  std::size_t read(const Buffers& buffers, const LifeBuffers& life);
  /// The name of a boid's state, or nothing in a species that has none.
  std::string state(Id id) const;

  /// Replaces `found` with the boids closer than `radius`, or with the `k` closest. Both measure
  /// across wrapped edges, and list the closest first. Ties go to the lower id.
  void within(Vector point, float radius, std::vector<Neighbor>& found);
  void nearest(Vector point, std::size_t k, std::vector<Neighbor>& found);

  /// Every ordered pair in which a boid sees a flockmate or, with a radius, every one that is
  /// closer than that. A graph that would take over half of the memory is a `std::bad_alloc` at
  /// once.
  Pairs pairs(std::optional<float> radius = {});
  /// The same in the host's memory. `allocate` is called once, with the number of pairs.
  void read_pairs(std::optional<float> radius,
                  const std::function<PairBuffers(std::size_t)>& allocate);

  /// The first boid's body or solid that a ball meets on a straight way. A radius of 0 is a ray. It
  /// doesn't cross a wrapped edge, and one that starts within something meets that at once. It
  /// passes through the `ignored` obstacles and species.
  std::optional<Hit> cast(Vector from, Vector to, float radius = 0, Targets targets = Targets::kAll,
                          std::span<const Handle> ignored = {});

  /// Adds boids, ignoring their `id`, and returns the first of their consecutive new ids.
  Id add(std::span<const Boid> boids);
  void remove(std::span<const Id> ids);

  /// Sets the position, velocity, mass and species of living boids.
  void update(std::span<const Boid> boids);
  /// Sets only some of those. `update_at` is called once for each index below `count`, in order.
  void update_fields(std::size_t count, const std::function<BoidUpdate(std::size_t)>& update_at);
  /// Puts boids into a state of their species, and starts their time in it anew.
  void set_state(std::span<const Id> ids, std::string_view state);
  /// A boid keeps its state if the new species has one of that name, and else takes its `start`.
  void set_species(std::span<const Id> ids, std::uint32_t species);

  /// Sets the host's own acceleration of each boid, which lasts until it is set again.
  void set_forces(std::span<const Id> ids, std::span<const Vector> forces);
  /// The same for all boids in id order, with as many numbers each as the world has axes.
  void set_all_forces(std::span<const float> forces);

  /// Gives boids their own values of a key such as "speed.max". NaN is their species' again.
  void set_trait(std::string_view key, std::span<const Id> ids, std::span<const float> values);
  /// The value that each boid acts by, in id order.
  std::vector<float> trait(std::string_view key) const;
  /// The traits of which some boid has a value.
  std::vector<OwnTrait> own_traits() const;
  /// Those of `warnings` that are about traits with no effect. This leaves edits pending.
  std::vector<std::string> trait_warnings() const;

  /// 1 when all boids head the same way, near 0 in disorder, and none without boids.
  std::optional<double> polarization() const;

  Explanation explain(Id id);
  /// What would end a boid's state, a line for each trigger: "scare: to circle if dog is within 5".
  std::vector<std::string> endings(Id id) const;

  /// What has gone wrong in the run, such as a goal that can't be reached. Each trouble keeps its
  /// text.
  std::vector<std::string> warnings() const;

 private:
  friend struct WorldAccess;

  /// A world with no species, for a checkpoint or a copy to fill.
  explicit World(const Options& options);

  Scene scene_;
  Options options_;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<Pipeline> pipeline_;  ///< Null while the stepping is "immediate".
};

}  // namespace volery
