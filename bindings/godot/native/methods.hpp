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

}  // namespace volery::godot
