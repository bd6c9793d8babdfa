// Random calls of the public API.
#pragma once

#include <functional>
#include <string>

#include "support/dice.hpp"
#include "volery/world.hpp"

namespace volery {

struct Call {
  std::string text;  ///< What it does, for a failure's report.
  std::function<void(World&)> run;
};

/// Each of these draws a call for a world with about this scene and these boids.
class Caller {
 public:
  Caller(Dice& dice, const Scene& scene, const std::vector<Boid>& boids)
      : dice_(dice), scene_(scene), boids_(boids) {}

  /// A step, or an edit of the scene or of the boids. Many are refused.
  Call change();

  /// A query, or a read for drawing.
  Call read();

  /// A call with a bad argument, which is sure to be refused.
  Call mistake();

 private:
  Call step();
  Call set_key();
  Call erase();
  Call batch();
  Call set_scene();
  Call move_solid();
  Call edit_boids();

  Call set(const std::string& path, const Value& value);
  std::optional<Edit> any_key_edit();
  std::string any_erasable();
  std::string any_species();
  Vector any_point();
  Id any_id();
  std::vector<Id> some_ids();

  Dice& dice_;
  const Scene& scene_;
  const std::vector<Boid>& boids_;
};

}  // namespace volery
