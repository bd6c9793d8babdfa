// The methods of VoleryEngine, which only the add-on's own scripts call.
#pragma once

#include <map>
#include <optional>

#include "baker.hpp"
#include "culler.hpp"
#include "instance_writer.hpp"
#include "variant.hpp"
#include "volery/world.hpp"

namespace volery::godot {

struct Host {
  std::optional<World> running;
  std::optional<World> opened_save;  ///< It waits here while the nodes are fitted to it.
  Baker baker;
  Culler culler;
  InstanceWriter writer;
  /// By species. Holding them keeps the scene from baking them again.
  std::map<std::string, std::shared_ptr<const BakedModel>> models;
  std::string error;       ///< Of the last method that threw, and so returned null.
  std::string error_path;  ///< The key or item that this error is about, if any.

  /// Throws before the start.
  World& world();
};

struct Arguments {
  std::span<const GDExtensionConstVariantPtr> pointers;

  /// Throws if there are too few.
  const Variant& operator[](std::size_t index) const;
};

struct Method {
  const char* name;
  Variant (*call)(Host& host, Arguments arguments);
};

std::span<const Method> methods();

std::uint32_t species_of(Host& host, const Variant& name);
Variant texts_of(const std::vector<std::string>& lines);

/// The engine keeps poses from their first read on. Without this, the first boids to be born or to
/// come into view would stand still for a step.
void keep_poses(World& world);

}  // namespace volery::godot
