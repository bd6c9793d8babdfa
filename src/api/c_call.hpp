// What the C functions share: their handles, and the way that arguments and errors cross over.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "base/function_ref.hpp"
#include "base/text.hpp"
#include "volery/volery.h"
#include "volery/world.hpp"

/// A world, with the results that a C caller borrows or that would otherwise be allocated anew.
struct volery_world {  // NOLINT(readability-identifier-naming)
  explicit volery_world(volery::World made) : world(std::move(made)) {}

  volery::World world;
  std::vector<volery::World::Neighbor> found;
  volery::Pairs pairs;
  volery::Explanation explanation;
  std::vector<volery_share> shares;
};

namespace volery::c {

/// Becomes VOLERY_NO_ROOM.
struct NoRoom {
  std::size_t needed, capacity;
};

/// Runs a call, and turns what it throws into a status and a message.
volery_status call(FunctionRef<void()> body) noexcept;

template <class T>
T& need(T* pointer, std::string_view name) {
  if (!pointer) fail("{} is a null pointer", name);
  return *pointer;
}

inline std::string_view text(const char* pointer, std::string_view name) {
  return &need(pointer, name);
}

inline std::string_view text_or_empty(const char* pointer) { return pointer ? pointer : ""; }

/// `count` entries of `width` elements. It may be null if it is empty.
template <class T>
std::span<T> array(T* data, std::size_t count, std::string_view name, std::size_t width = 1) {
  if (count == 0) return {};
  if (count > PTRDIFF_MAX / sizeof(T) / width) fail("{} can't have {} entries", name, count);
  return {&need(data, name), count * width};
}

inline std::span<const float> heights_of(const float* heights, std::size_t columns,
                                         std::size_t rows) {
  return array(heights, columns > 0 ? rows : 0, "the heights", columns);
}

inline Vector vector_of(const float* vector, std::string_view name) {
  return {need(vector, name), vector[1], vector[2]};
}

inline const Scene& scene_of(const volery_scene* scene) {
  return need(reinterpret_cast<const Scene*>(scene), "the scene");
}
inline const World& world_of(const volery_world* world) { return need(world, "the world").world; }
inline World& world_of(volery_world* world) { return need(world, "the world").world; }

/// Sets a result that the caller may have no use for.
template <class T, class U>
void give(T* out, const U& value) {
  if (out) *out = static_cast<T>(value);
}

/// Reports the room that a result needs, and returns whether to write it.
bool has_room(const void* out, std::size_t capacity, std::size_t needed, std::size_t* count);

void give_text(std::string_view result, char* out, std::size_t capacity, std::size_t* count);
std::string lines(const std::vector<std::string>& texts);

void check_struct_size(std::size_t size, std::string_view name);

/// Refuses the fields of a later release, unless they are zero.
void check_unknown_fields(const void* given, std::size_t known, std::size_t size,
                          std::string_view name);

/// A struct as this release knows it, from one of `size` bytes.
template <class T>
T take_struct(const void* given, std::size_t size, std::string_view name) {
  check_struct_size(size, name);
  check_unknown_fields(given, sizeof(T), size, name);
  T taken{};
  std::memcpy(&taken, given, std::min(size, sizeof taken));
  return taken;
}

template <class T>
T take_struct(const T* given, std::string_view name) {
  return take_struct<T>(given, need(given, name).size, name);
}

/// Fills `size` bytes: no more than an earlier release's struct has, and zeros for a later one's.
template <class T>
void give_struct(const T& result, void* out, std::size_t size, std::string_view name) {
  check_struct_size(size, name);
  std::memset(out, 0, size);
  std::memcpy(out, &result, std::min(size, sizeof result));
}

template <class T>
void give_struct(T result, T* out, std::string_view name) {
  result.size = need(out, name).size;
  give_struct(result, out, result.size, name);
}

Options options_of(const volery_options* options);

/// A key's value from TOML or a bare word, and from one number or a vector's.
Value value_of(const char* path, const char* value);
Value value_of(const double* numbers, std::size_t count);

}  // namespace volery::c
