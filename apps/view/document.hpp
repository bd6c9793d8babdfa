// The scene in the window: where it came from, where it is saved, and what went wrong with it.
#pragma once

#include <exception>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/memory.hpp"
#include "cli/console.hpp"
#include "cli/requests.hpp"
#include "draw/studio.hpp"

namespace volery::view {

/// No call but the constructor throws. What fails leaves the flock as it was, and a notice.
class Document {
 public:
  struct Notice {
    std::string text;
    bool bad = false;  ///< Such a one stays until it is closed.
    cli::Stopwatch age;
  };

  explicit Document(const ViewRequest& request);

  /// The scene's name, without a folder.
  std::string name() const;

  /// Shows a file or a built-in scene.
  void open(const std::string& scene);

  /// Starts over from step 0, or from the checkpoint, with the keys as they are now.
  void restart();

  /// Sets a key, or with no value erases it. An edit that would stall the window takes a second
  /// call.
  void edit(const std::string& path, const std::optional<Value>& value);

  /// All edits until the next call are one for `undo`.
  void begin_gesture();
  void undo();

  /// Applies the scene's file to the running flock if the file has changed, and tells of the run's
  /// new warnings.
  void watch();

  /// Writes the scene to `save_as`, or a checkpoint if that ends in ".volery". A file that isn't
  /// this window's own is replaced only at the second call.
  void save();

  template <class Task>
  void attempt(const Task& task) {
    try {
      task();
    } catch (const OutOfMemory& lack) {
      notice = {lack.what(), true, {}};
    } catch (const std::bad_alloc&) {
      notice = {"Out of memory (try fewer boids)", true, {}};
    } catch (const std::exception& error) {
      notice = {error.what(), true, {}};
    }
  }

  draw::Studio studio;
  std::string save_as;
  std::optional<Notice> notice;  ///< About the latest action.
  std::string fault;             ///< What is wrong with the scene's file, until it is mended.

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

  /// None for a built-in scene, and for a file that is gone.
  std::optional<Stamp> stamp() const;
  void take_source(const std::string& scene);
  void reload();
  void tell_warnings();

  const ViewRequest& request_;
  std::string source_;
  std::optional<Stamp> loaded_, seen_;
  cli::Stopwatch since_look_;
  std::vector<std::string> warnings_;
  std::optional<std::string> may_replace_;
  std::string may_stall_;       ///< The edit that has been warned of.
  std::vector<Scene> earlier_;  ///< As each gesture found it.
  std::uint64_t gesture_revision_ = 0;
};

}  // namespace volery::view
