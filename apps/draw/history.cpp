#include "draw/history.hpp"

namespace volery::draw {

void History::commit(const Scene& scene, std::string_view label) {
  if (scene.to_toml() == now_.scene.to_toml()) {
    now_.scene = scene;  // A file that it names may have changed.
    return;
  }
  if (label_.empty() || label != label_) {
    if (undoable_.size() == kMaxUndone) undoable_.erase(undoable_.begin());
    undoable_.push_back(now_);
  }
  redoable_.clear();
  label_ = label;
  now_ = {scene, ++last_id_};
}

void History::move(std::vector<Version>& from, std::vector<Version>& to) {
  to.push_back(now_);
  now_ = from.back();
  from.pop_back();
  end_gesture();
}

void History::undo() { move(undoable_, redoable_); }
void History::redo() { move(redoable_, undoable_); }

void History::reset(const Scene& scene, const std::vector<Scene>& undoable,
                    const std::vector<Scene>& redoable) {
  now_ = {scene, ++last_id_};
  undoable_.clear();
  redoable_.clear();
  for (const Scene& each : undoable) undoable_.push_back({each, ++last_id_});
  for (const Scene& each : redoable) redoable_.push_back({each, ++last_id_});
  end_gesture();
}

}  // namespace volery::draw
