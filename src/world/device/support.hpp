// What the step on a GPU can do.
#pragma once

#include <optional>
#include <string>

#include "scene/model.hpp"

namespace volery {

/// A key that only the CPU runs.
struct Unsupported {
  std::string path, message;
};

std::optional<Unsupported> unsupported_on_gpu(const Obstacle& obstacle);
std::optional<Unsupported> unsupported_on_gpu(const Goal& goal);
std::optional<Unsupported> unsupported_on_gpu(const Model& model);

/// The part of that which is not about goals and obstacles.
std::optional<Unsupported> unsupported_besides_places(const Model& model);

}  // namespace volery
