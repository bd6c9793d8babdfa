// The scene that the user has asked for, with undo and redo. The page and the viewer share it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "volery/scene.hpp"

namespace volery::draw {

class History {
 public:
  struct Version {
    Scene scene;
    std::uint64_t id = 0;  ///< No other version of this history has it.
  };

  static constexpr std::size_t kMaxUndone = 100;

  explicit History(const Scene& scene) : now_{scene} {}

  const Version& now() const { return now_; }
  /// In both lists, the version that comes next is the last.
  const std::vector<Version>& undoable() const { return undoable_; }
  const std::vector<Version>& redoable() const { return redoable_; }

  /// Takes the result of a command. Commands with one label, such as the path of a slider's key,
  /// are undone together until their gesture ends. One that changes no key can't be undone.
  void commit(const Scene& scene, std::string_view label);
  void end_gesture() { label_.clear(); }

  // Each needs a version to go to.
  void undo();
  void redo();

  /// Starts over with a scene, and with the given versions around it.
  void reset(const Scene& scene, const std::vector<Scene>& undoable = {},
             const std::vector<Scene>& redoable = {});
  void drop_redoable() { redoable_.clear(); }

 private:
  void move(std::vector<Version>& from, std::vector<Version>& to);

  Version now_;
  std::vector<Version> undoable_, redoable_;
  std::string label_;  ///< That of the gesture under way, or empty.
  std::uint64_t last_id_ = 0;
};

}  // namespace volery::draw
