#pragma once

#include "scene/model.hpp"
#include "volery/scene.hpp"

namespace volery {

/// What the library needs of a scene beyond its public face.
struct SceneAccess {
  static const Settings& settings(const Scene& scene);

  static Scene load_checkpoint(const std::filesystem::path& file);

  /// Checks the keys against each other and fills in the defaults.
  static Model model(const Scene& scene);

  /// It also checks what a running world can live with, but a new one shouldn't start with.
  static Model starting_model(const Scene& scene, bool spawns);
};

}  // namespace volery
