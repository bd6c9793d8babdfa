/// @file
/// Volery's C API. Each function does what its namesake in the C++ headers does.
///
/// - A call that can fail returns a status, and `volery_message` then says why. Bad input changes
///   nothing. No call aborts, prints or throws.
/// - Use one scene or world from one thread at a time. Separate ones never interfere.
/// - Texts and file names are UTF-8. Vectors are x, y, z, and a 2D world ignores z and reports 0.
/// - Zero a struct and set its `size` to its `sizeof`: a zero field means the default. Structs grow
///   only at their ends, so a program goes on working with later releases. Those with no `size`
///   never change, except for `volery_boid` and `volery_edit`.
/// - A result of unknown length goes to (`out`, `capacity`, `count`). `count` is always set to the
///   room that it needs, with a text's final zero. A null `out` asks only that, and too little room
///   is VOLERY_NO_ROOM. Any pointer to a count may be null.
#ifndef VOLERY_VOLERY_H
#define VOLERY_VOLERY_H

#include <stddef.h>
#include <stdint.h>

#include "volery/export.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct volery_scene volery_scene;
typedef struct volery_world volery_world;
typedef struct volery_model volery_model;
typedef uint32_t volery_id;

/// Names a species, goal or obstacle of one world for as long as that lives, and in the world's
/// copies and checkpoints. A species' handle may be given wherever its index is taken.
typedef uint32_t volery_handle;

typedef int32_t volery_status;
enum {
  VOLERY_OK = 0,
  VOLERY_BAD_INPUT = 1,  ///< A scene, value, file or id that can't be used.
  VOLERY_NO_ROOM = 2,    ///< The result is larger than the capacity, and was not written.
  VOLERY_OUT_OF_MEMORY = 3,
  VOLERY_FAILURE = 4  ///< Any other failure, such as a full disk.
};

/// Why this thread's last failed call failed. It is good until the next one fails.
VOLERY_API const char* volery_message(void);

/// The texts are never null, and last as long as the message. What isn't known is empty or 0.
typedef struct volery_error {
  size_t size;
  const char* code;  ///< Such as "bad_value". It is empty unless the status was VOLERY_BAD_INPUT.
  const char* path;  ///< Of the key or item, such as "species.fish.speed.max".
  const char* file;
  size_t line;
} volery_error;

/// Of the same failure as `volery_message`.
VOLERY_API volery_status volery_error_details(volery_error* error);

VOLERY_API const char* volery_version(void);

/// One name per line, here and in all lists of texts.
VOLERY_API volery_status volery_simd_targets(char* out, size_t capacity, size_t* count);

/// The Vulkan devices that this build can run on, the best first. Some may be software.
VOLERY_API volery_status volery_gpu_devices(char* out, size_t capacity, size_t* count);

// The schema of scenes
// -----------------------------------------------------------------------------

/// One key. The texts are never null, and last for good.
typedef struct volery_key_info {
  size_t size;
  const char* path;  ///< Such as "species.*.speed.max". Each `*` is a name.
  const char* type;  ///< Such as "number" or "word".
  const char* meaning;
  const char* unit;
  const char* needs;  ///< When the key has an effect. Empty means always.
  const char* choices;
  const char* default_text;      ///< As TOML or, if it is derived from other keys, in words.
  size_t flags;                  ///< A sum of those below.
  double low, high;              ///< The range of each number, with both ends.
  double usual_low, usual_high;  ///< A slider's ends. They are equal if it has none.
} volery_key_info;

enum { VOLERY_KEY_ALLOWS_INF = 1, VOLERY_KEY_DERIVED = 2, VOLERY_KEY_MAIN = 4 };

/// The path of every key, in the order in which to show them.
VOLERY_API volery_status volery_keys(char* out, size_t capacity, size_t* count);
/// Takes one of those paths, or one with names, such as "species.fish.speed.max".
VOLERY_API volery_status volery_key(const char* path, volery_key_info* info);

// Scenes
// -------------------------------------------------------------------------------------------

/// The sorted names of the built-in scenes.
VOLERY_API volery_status volery_scenes(char* out, size_t capacity, size_t* count);

VOLERY_API volery_status volery_scene_create(volery_scene** scene);
VOLERY_API volery_status volery_scene_load(const char* file_or_name, volery_scene** scene);
/// The files that the text names are relative to `folder`, which may be null.
VOLERY_API volery_status volery_scene_from_text(const char* toml, const char* folder,
                                                volery_scene** scene);
VOLERY_API volery_status volery_scene_copy(const volery_scene* scene, volery_scene** copy);
VOLERY_API void volery_scene_destroy(volery_scene* scene);

/// Adds a table with all its defaults, such as "species.bird".
VOLERY_API volery_status volery_scene_add(volery_scene* scene, const char* path);
/// The value is TOML or a bare word, such as "2.5", "[200, 120]" or "wrap".
VOLERY_API volery_status volery_scene_set(volery_scene* scene, const char* path, const char* value);
/// One number, or a vector of two or three.
VOLERY_API volery_status volery_scene_set_numbers(volery_scene* scene, const char* path,
                                                  const double* numbers, size_t count);
/// Takes three floats per vertex and three indices per triangle.
VOLERY_API volery_status volery_scene_set_mesh(volery_scene* scene, const char* name,
                                               const float* vertices, size_t vertex_count,
                                               const uint32_t* triangles, size_t triangle_count);
/// Takes `rows` rows of `columns` heights. NaN is a hole.
VOLERY_API volery_status volery_scene_set_heights(volery_scene* scene, const char* name,
                                                  const float* heights, size_t columns,
                                                  size_t rows);
VOLERY_API volery_status volery_scene_erase(volery_scene* scene, const char* path);
/// Bakes its meshes, hulls and terrains now, on this thread, so that no world has to.
VOLERY_API volery_status volery_scene_prepare(volery_scene* scene);

/// The value that was set, or else the default, as TOML.
VOLERY_API volery_status volery_scene_get(const volery_scene* scene, const char* path, char* out,
                                          size_t capacity, size_t* count);
VOLERY_API volery_status volery_scene_get_numbers(const volery_scene* scene, const char* path,
                                                  double* out, size_t capacity, size_t* count);
/// Each sets `answer` to 1 or 0: whether a key was set, and whether it has an effect.
VOLERY_API volery_status volery_scene_is_set(const volery_scene* scene, const char* path,
                                             int32_t* answer);
VOLERY_API volery_status volery_scene_applies(const volery_scene* scene, const char* path,
                                              int32_t* answer);
/// The path of every key that the scene's items take.
VOLERY_API volery_status volery_scene_paths(const volery_scene* scene, char* out, size_t capacity,
                                            size_t* count);
/// The sorted names under a table such as "species", "goals" or "species.pigeon.states".
VOLERY_API volery_status volery_scene_names(const volery_scene* scene, const char* section,
                                            char* out, size_t capacity, size_t* count);
VOLERY_API volery_status volery_scene_warnings(const volery_scene* scene, char* out,
                                               size_t capacity, size_t* count);
VOLERY_API volery_status volery_scene_to_toml(const volery_scene* scene, const char* folder,
                                              char* out, size_t capacity, size_t* count);

// A species' model
// ---------------------------------------------------------------------------------

/// A vertex in the rest pose. Its color is linear RGBA.
typedef struct volery_model_vertex {
  float position[3], normal[3];
  float u, v;
  float color[4];
} volery_model_vertex;

enum { VOLERY_OPAQUE = 0, VOLERY_MASK = 1, VOLERY_BLEND = 2 };
enum { VOLERY_REPEAT = 0, VOLERY_CLAMP = 1, VOLERY_MIRROR = 2 };

/// The triangles of one material, and fewer of them for boids that are far away.
typedef struct volery_model_part {
  const char* material;  ///< Its name in the file.
  const uint32_t* indices;
  const uint32_t* far_indices;
  size_t index_count, far_index_count;
  float color[4];           ///< Linear RGBA.
  int32_t image;            ///< Its index among the model's images, or -1.
  uint32_t wrap_u, wrap_v;  ///< VOLERY_REPEAT, VOLERY_CLAMP or VOLERY_MIRROR.
  uint32_t alpha_mode;      ///< VOLERY_OPAQUE, VOLERY_MASK or VOLERY_BLEND.
  float alpha_cutoff;
  uint32_t nearest, double_sided;  ///< Each is 1 or 0.
} volery_model_part;

typedef struct volery_model_image {
  const uint8_t* pixels;  ///< sRGB with alpha, row after row.
  uint32_t width, height;
} volery_model_image;

typedef struct volery_model_clip {
  const char* name;
  float duration;   ///< Seconds.
  uint32_t frames;  ///< 0 for a clip that the species doesn't play.
} volery_model_clip;

/// What baked_model.hpp describes. The arrays and texts last until the model is destroyed.
typedef struct volery_model_data {
  size_t size;
  size_t vertex_count, part_count, image_count, clip_count;
  const volery_model_vertex* vertices;
  const volery_model_part* parts;
  const volery_model_image* images;
  const volery_model_clip* clips;
  const float* poses;  ///< The vertex animation texture, with four floats for each texel.
  uint32_t pose_width, pose_height;
  float low[3], high[3];  ///< The corners of the box around all baked frames.
} volery_model_data;

/// Bakes a species' `look.model`, or sets `model` to null if it has none. It may outlive the scene.
VOLERY_API volery_status volery_scene_model(const volery_scene* scene, const char* species,
                                            volery_model** model);
VOLERY_API volery_status volery_model_get(const volery_model* model, volery_model_data* data);
VOLERY_API void volery_model_destroy(volery_model* model);

// Making a world
// -----------------------------------------------------------------------------------

typedef void (*volery_task)(void* context, size_t index);

/// How a world computes. None of this changes a result, and a null pointer gives the defaults.
typedef struct volery_options {
  size_t size;
  size_t threads;    ///< 0 uses all cores. With `for_each`, how many tasks it can run at once.
  const char* simd;  ///< Null, or one of `volery_simd_targets`.

  /// The host's job system. It calls `task(context, i)` for each `i` below `count`, in any order
  /// and on any threads, and returns when all are done.
  void (*for_each)(void* jobs, size_t count, volery_task task, void* context);
  void* jobs;
} volery_options;

/// This struct has no `size`: calls take `sizeof(volery_boid)` beside it.
typedef struct volery_boid {
  volery_id id;
  uint32_t species;  ///< Its index among the sorted names.
  float position[3];
  float velocity[3];
  float mass;  ///< 0 means its species' mass.
} volery_boid;

/// The world keeps a copy of the scene.
VOLERY_API volery_status volery_world_create(const volery_scene* scene,
                                             const volery_options* options, volery_world** world);
/// Starts from the given boids, with their ids, in place of the scene's spawning.
VOLERY_API volery_status volery_world_from_boids(const volery_scene* scene,
                                                 const volery_boid* boids, size_t count,
                                                 size_t boid_size, const volery_options* options,
                                                 volery_world** world);
VOLERY_API volery_status volery_world_copy(const volery_world* world, volery_world** copy);
VOLERY_API void volery_world_destroy(volery_world* world);

// Checkpoints
// --------------------------------------------------------------------------------------

VOLERY_API volery_status volery_world_save(const volery_world* world, const char* file);
VOLERY_API volery_status volery_world_load(const char* file, const volery_options* options,
                                           volery_world** world);
VOLERY_API volery_status volery_world_to_bytes(const volery_world* world, void* out,
                                               size_t capacity, size_t* count);
VOLERY_API volery_status volery_world_from_bytes(const void* checkpoint, size_t count,
                                                 const volery_options* options,
                                                 volery_world** world);
/// Becomes the world of a checkpoint, but keeps its options and reuses its meshes: a rollback.
VOLERY_API volery_status volery_world_restore(volery_world* world, const void* checkpoint,
                                              size_t count);
/// Of the simulation alone, for peers to compare. No drawing or reading changes it.
VOLERY_API volery_status volery_world_checksum(const volery_world* world, uint32_t* checksum);

// Running and changing a world
// ---------------------------------------------------------------------

/// Where the steps run, which never changes a result: "cpu", as at first; "gpu", for the first of
/// `volery_gpu_devices` that works; "gpu:N", for the one at index N; or "auto", which times the CPU
/// and a real GPU and takes the faster. A GPU's fault is VOLERY_FAILURE, from any call, and its
/// message says at which step the world can go on, on the CPU.
VOLERY_API volery_status volery_world_set_device(volery_world* world, const char* device);
/// Where the next step will run: "cpu", or a GPU's name.
VOLERY_API volery_status volery_world_device(const volery_world* world, char* out, size_t capacity,
                                             size_t* count);
/// Why that is the CPU though a GPU was asked for, or else an empty text.
VOLERY_API volery_status volery_world_why_cpu(const volery_world* world, char* out, size_t capacity,
                                              size_t* count);

/// When the steps are computed: "immediate", as at first, within `_step` and `_advance`;
/// "background", ahead of time on another thread; or "sliced", ahead of time and a part in each
/// `_advance`. With those two, reads and edits don't wait, and an edit acts one step later. A
/// checkpoint, copy or checksum waits for the step under way, and includes it.
VOLERY_API volery_status volery_world_set_stepping(volery_world* world, const char* stepping);
VOLERY_API volery_status volery_world_step(volery_world* world, uint64_t steps);
/// Takes the fixed steps that fit, and drops the time beyond `most_steps`. `taken` may be null.
VOLERY_API volery_status volery_world_advance(volery_world* world, double seconds,
                                              int32_t most_steps, int32_t* taken);

typedef struct volery_phase {
  double seconds;
  const char* name;  ///< It lasts for good.
} volery_phase;

/// The time in each phase of the step since the last call with an `out`. The first gives zeros.
VOLERY_API volery_status volery_world_profile(volery_world* world, volery_phase* out,
                                              size_t capacity, size_t* count);

/// These give 0 for a null world.
VOLERY_API int32_t volery_world_dimensions(const volery_world* world);
VOLERY_API size_t volery_world_count(const volery_world* world);
VOLERY_API uint64_t volery_world_steps(const volery_world* world);
VOLERY_API double volery_world_time(const volery_world* world);
/// How far through the last step a frame should be drawn, from 0 to 1.
VOLERY_API double volery_world_interpolation(const volery_world* world);
/// The world's own scene, for getting keys. It lives as long as the world: don't destroy it.
VOLERY_API const volery_scene* volery_world_scene(const volery_world* world);

VOLERY_API volery_status volery_world_count_species(const volery_world* world, uint32_t species,
                                                    size_t* count);

/// Of a path such as "species.bee" or "goals.hive", and back.
VOLERY_API volery_status volery_world_handle(const volery_world* world, const char* path,
                                             volery_handle* handle);
VOLERY_API volery_status volery_world_path(const volery_world* world, volery_handle item, char* out,
                                           size_t capacity, size_t* count);

/// Edits take effect together: boids are pushed out of their way once, for the next step.
VOLERY_API volery_status volery_world_set(volery_world* world, const char* path, const char* value);
VOLERY_API volery_status volery_world_set_numbers(volery_world* world, const char* path,
                                                  const double* numbers, size_t count);
/// These change a key within an item, such as "at". They never add an item.
VOLERY_API volery_status volery_world_set_item(volery_world* world, volery_handle item,
                                               const char* key, const char* value);
VOLERY_API volery_status volery_world_set_item_numbers(volery_world* world, volery_handle item,
                                                       const char* key, const double* numbers,
                                                       size_t count);

enum { VOLERY_EDIT_SET = 0, VOLERY_EDIT_ADD = 1, VOLERY_EDIT_ERASE = 2, VOLERY_EDIT_TELEPORT = 3 };

/// This struct has no `size`: the call takes `sizeof(volery_edit)` beside it.
typedef struct volery_edit {
  const char* path;
  const char* value;  ///< TOML or a bare word. If it is null, the value is `count` of `numbers`.
  double numbers[3];
  uint32_t count;
  uint32_t kind;  ///< One of the above. Adding a table and erasing take no value.
} volery_edit;

/// Makes all of the edits or none. Only the scene that they lead to is checked.
VOLERY_API volery_status volery_world_apply(volery_world* world, const volery_edit* edits,
                                            size_t count, size_t edit_size);

VOLERY_API volery_status volery_world_set_mesh(volery_world* world, const char* name,
                                               const float* vertices, size_t vertex_count,
                                               const uint32_t* triangles, size_t triangle_count);
VOLERY_API volery_status volery_world_set_heights(volery_world* world, const char* name,
                                                  const float* heights, size_t columns,
                                                  size_t rows);
VOLERY_API volery_status volery_world_set_obstacle(volery_world* world, const char* name,
                                                   const volery_scene* source);
VOLERY_API volery_status volery_world_set_scene(volery_world* world, const volery_scene* scene);
VOLERY_API volery_status volery_world_erase(volery_world* world, const char* path);

/// Sets an obstacle's `at` and moves its `to` along, and pushes no boids on the way there.
VOLERY_API volery_status volery_world_teleport(volery_world* world, const char* path,
                                               const float at[3]);
/// Makes a point the new 0, by subtracting it from all places in the world and its scene.
VOLERY_API volery_status volery_world_shift_origin(volery_world* world, const float origin[3]);

/// Ignores the boids' `id`. Their new ids are consecutive from `first`, which may be null.
VOLERY_API volery_status volery_world_add(volery_world* world, const volery_boid* boids,
                                          size_t count, size_t boid_size, volery_id* first);
VOLERY_API volery_status volery_world_remove(volery_world* world, const volery_id* ids,
                                             size_t count);
/// Sets the position, velocity, mass and species of living boids.
VOLERY_API volery_status volery_world_update(volery_world* world, const volery_boid* boids,
                                             size_t count, size_t boid_size);
/// Puts boids into a state of their species, and starts their time in it anew.
VOLERY_API volery_status volery_world_set_state(volery_world* world, const volery_id* ids,
                                                size_t count, const char* state);

/// A boid keeps its state if the new species has one of that name, and else takes its `start`.
VOLERY_API volery_status volery_world_set_species(volery_world* world, const volery_id* ids,
                                                  size_t count, uint32_t species);

/// Sets the host's own acceleration, three floats per boid, which lasts until it is set again.
VOLERY_API volery_status volery_world_set_forces(volery_world* world, const volery_id* ids,
                                                 const float* forces, size_t count);

/// Gives boids their own values of a key such as "speed.max". NaN is their species' again.
VOLERY_API volery_status volery_world_set_trait(volery_world* world, const char* key,
                                                const volery_id* ids, const float* values,
                                                size_t count);

// Reading a world
// ----------------------------------------------------------------------------------

/// A host's axes are a sum of these. 0 is the scene's own: right-handed, with +Y up.
enum { VOLERY_Z_UP = 1, VOLERY_LEFT_HANDED = 2, VOLERY_GROUND = 4 };

/// Convert a position or direction in place.
VOLERY_API volery_status volery_to_host(uint32_t convention, int32_t dimensions, float vector[3]);
VOLERY_API volery_status volery_to_scene(uint32_t convention, int32_t dimensions, float vector[3]);

enum {
  VOLERY_COLUMNS_4X4 = 0,  ///< 16 floats, column after column: Unity, three.js and OpenGL.
  VOLERY_ROWS_3X4 = 1,     ///< 12 floats, row after row: a Godot MultiMesh.
  VOLERY_ROWS_2X4 = 2      ///< 8 floats, for a 2D world and a model that faces +X: a 2D MultiMesh.
};

typedef struct volery_strided {
  void* data;     ///< Null leaves it out.
  size_t stride;  ///< Bytes from one entry to the next. 0 packs them.
} volery_strided;

typedef struct volery_buffers {
  size_t size;
  size_t capacity;              ///< How many entries each buffer has room for.
  volery_strided ids, species;  ///< One uint32_t.
  volery_strided positions;     ///< Three floats. After an advance, between the last two steps.
  volery_strided velocities;    ///< Three floats.
  volery_strided rotations;     ///< Four floats: x, y, z, w.
  volery_strided matrices;
  uint32_t layout;
  float scale;  ///< Of the model in `matrices`. 0 means 1.
  uint32_t convention;
  uint32_t only_species;  ///< 0 reads all boids. Else it is 1 + a species' index or handle.
  volery_strided states;  ///< One uint32_t: an index among the sorted names of its species' states.
  /// Four floats for a shader: the phase of the beat or stride, from 0 to 1; the effort, which is
  /// up to 0.2 on foot and from 0.3 to 1 in the air; the state; and the boid's own number in [0,
  /// 1).
  volery_strided animation;
  /// Eight floats that lead back to the start of the last step, for a vertex shader: the travel's
  /// x, y and z, and the phase's advance; then x, y and z of the quaternion that turns the model
  /// back, and the effort's change. With this buffer, all others hold the end of that step.
  volery_strided motion;
  uint32_t any_order;  ///< Other than 0 gives up id order, which is faster.
  float margin;        ///< How far outside `frustum` a boid is still read, besides a step's travel.
  /// Up to 16 planes of four floats, in the host's axes. A point is inside where a x + b y + c z +
  /// d >= 0 for each. They imply `any_order`.
  const float* frustum;
  size_t plane_count;
  /// Null, or six floats for the low and the high corner of the box around the positions that are
  /// read and, with `motion`, around where they came from.
  float* bounds;
  /// Eight floats that pose a species' model: two clips, each as its index plus how far it has run,
  /// the weight of the second, and the lift. Then come the last step's changes of those four.
  volery_strided clips;
} volery_buffers;

/// Fills the buffers, in id order by default, and sets `count` to the boids that were written.
/// Without any buffer or with too little room, `count` is the capacity that is needed, which
/// includes the boids outside a frustum.
VOLERY_API volery_status volery_world_read(volery_world* world, const volery_buffers* buffers,
                                           size_t* count);
VOLERY_API volery_status volery_world_boid(const volery_world* world, volery_id id,
                                           volery_boid* boid, size_t boid_size);

/// The value of such a key that each boid acts by, in id order.
VOLERY_API volery_status volery_world_trait(const volery_world* world, const char* key, float* out,
                                            size_t capacity, size_t* count);

/// The name of a boid's state, or an empty text in a species that has none.
VOLERY_API volery_status volery_world_state(const volery_world* world, volery_id id, char* out,
                                            size_t capacity, size_t* count);

/// What would end that state, a line for each trigger.
VOLERY_API volery_status volery_world_endings(const volery_world* world, volery_id id, char* out,
                                              size_t capacity, size_t* count);

enum {
  VOLERY_BORN = 0,     ///< Of the emitter `name`.
  VOLERY_REMOVED = 1,  ///< By the sink `name`.
  VOLERY_CAUGHT = 2,   ///< The boid has caught `other`, which is gone.
  VOLERY_STATE = 3,    ///< It has entered the state `name`.
  VOLERY_LANDED = 4,   ///< On the perch or obstacle `name`, or with no name on the world's floor.
  VOLERY_TOOK_OFF = 5,
  VOLERY_ARRIVED = 6,  ///< It has come within the `arrive` of the goal `name`.
  VOLERY_HIT = 7       ///< It has run into the obstacle `name`.
};

typedef struct volery_event {
  uint64_t step;  ///< The world's steps and time after the step in which it happened.
  double time;
  uint32_t kind;  ///< One of the above. A later release may add others.
  volery_id id, other;
  uint32_t species;  ///< The boid's, as an index.
  float position[3];
  const char* name;  ///< Never null, and good until the next step or restore.
} volery_event;

/// What happened in the last step or advance, by step and then by id. If several steps had over a
/// million events, this is VOLERY_BAD_INPUT.
VOLERY_API volery_status volery_world_events(const volery_world* world, volery_event* out,
                                             size_t capacity, size_t* count);

typedef struct volery_neighbor {
  volery_id id;
  float distance;
} volery_neighbor;

/// Both measure across wrapped edges, and list the closest first. `out` of `nearest` holds `k`.
VOLERY_API volery_status volery_world_within(volery_world* world, const float point[3],
                                             float radius, volery_neighbor* out, size_t capacity,
                                             size_t* count);
VOLERY_API volery_status volery_world_nearest(volery_world* world, const float point[3], size_t k,
                                              volery_neighbor* out, size_t* count);

/// The neighbor graph. The arrays belong to the world, until it gives pairs again or is destroyed.
typedef struct volery_pairs {
  size_t size;
  size_t count;
  const uint32_t* rows;    ///< Each boid's place in id order. They ascend.
  const uint32_t* others;  ///< The same of its neighbor.
  const float* offsets;    ///< The short way to that one, in as many floats as the world has axes.
} volery_pairs;

enum { VOLERY_SEEN = -1 };

/// Every ordered pair that is closer than `radius` or, with VOLERY_SEEN for that, every one in
/// which a boid sees a flockmate. A graph that would take over half of the memory is
/// VOLERY_OUT_OF_MEMORY.
VOLERY_API volery_status volery_world_pairs(volery_world* world, float radius, volery_pairs* pairs);

enum { VOLERY_ALL = 0, VOLERY_BOIDS = 1, VOLERY_SOLIDS = 2 };

typedef struct volery_hit {
  size_t size;
  uint32_t found;          ///< 1 or 0. Without a hit the other fields are 0.
  volery_handle obstacle;  ///< 0 for a boid.
  volery_id boid;
  float distance;             ///< From the start to the ball's center as it touches.
  float point[3], normal[3];  ///< On the surface that it touches.
} volery_hit;

/// The first of the `targets` that a ball meets on a straight way. A radius of 0 is a ray.
VOLERY_API volery_status volery_world_cast(volery_world* world, const float from[3],
                                           const float to[3], float radius, uint32_t targets,
                                           volery_hit* hit);

/// Where a goal or obstacle is now, and its turn as x, y, z, w. Either may be null.
VOLERY_API volery_status volery_world_placement(const volery_world* world, const char* path,
                                                float position[3], float rotation[4]);

/// What has gone wrong in the run, such as a goal that can't be reached.
VOLERY_API volery_status volery_world_warnings(const volery_world* world, char* out,
                                               size_t capacity, size_t* count);

typedef struct volery_share {
  const char* name;  ///< A rule or urge, such as "cohesion", "goals.roost" or "flees.hawk".
  float acceleration[3];
} volery_share;

/// Why one boid turns. The arrays belong to the world, until it explains again or is destroyed.
typedef struct volery_explanation {
  size_t size;
  size_t flockmate_count, stranger_count, ray_count, share_count;
  const volery_id* flockmates;  ///< The seen boids that it flocks with.
  const volery_id* strangers;   ///< The other seen boids.
  const float* rays;            ///< Three floats each, from the boid to where the ray ends.
  const volery_share* shares;
  float acceleration[3];  ///< The sum of the shares, before any limit.
  uint32_t reserved;      ///< Fills the padding, so that a later field changes `size`.
} volery_explanation;

VOLERY_API volery_status volery_world_explain(volery_world* world, volery_id id,
                                              volery_explanation* explanation);

// Measures
// -----------------------------------------------------------------------------------------

/// A measure that is not defined is NaN.
typedef struct volery_measures {
  size_t size;
  size_t count;
  double polarization, milling, nearest, speed, groups;
} volery_measures;

typedef struct volery_bin {
  double distance, correlation;
  uint64_t pairs;
} volery_bin;

/// Tracked animals at one moment, with `dimensions` floats each per array. NaN means unknown.
typedef struct volery_frame {
  size_t size;
  size_t count;
  double interval;  ///< The time since `previous`. 0 means 1.
  double link;      ///< Animals closer than this are in one group. 0 counts no groups.
  const float* positions;
  const float* velocities;  ///< If null, they are the moves since `previous`.
  const float* previous;    ///< Null, or the positions one frame earlier.
  const volery_options* options;
  int32_t dimensions;
  float wrap[3];  ///< The size of each axis that wraps, and 0 for the others.
} volery_frame;

/// Of all boids, at a small part of the cost of all measures. NaN for a null or empty world,
/// and after a GPU's fault, which `volery_message` then tells.
VOLERY_API double volery_world_polarization(const volery_world* world);

/// A null `species` measures all boids, and a `link` of 0 is the largest vision radius.
VOLERY_API volery_status volery_world_measure(const volery_world* world, const char* species,
                                              double link, volery_measures* measures);
VOLERY_API volery_status volery_frame_measure(const volery_frame* frame, volery_measures* measures);

/// `out` holds `bins`, of which those with no pair are left out. `length` may be null.
VOLERY_API volery_status volery_world_correlation(const volery_world* world, const char* species,
                                                  int32_t bins, volery_bin* out, size_t* count,
                                                  double* length);
VOLERY_API volery_status volery_frame_correlation(const volery_frame* frame, int32_t bins,
                                                  volery_bin* out, size_t* count, double* length);

#ifdef __cplusplus
}
#endif

#endif
