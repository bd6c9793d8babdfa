// The scene that is open in the window, with its source, save path and errors.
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

/// Only the constructor throws. Any other call that fails leaves the flock unchanged and sets
/// `notice`.
class Document {
 public:
  struct Notice {
    std::string text;
    bool bad = false;  ///< An error, which stays until the user closes it.
    cli::Stopwatch age;
  };

  explicit Document(const ViewRequest& request);

  /// The scene's name, without a folder.
  std::string name() const;

  /// Shows a file or a built-in scene.
  void open(const std::string& scene);

  /// Starts over from step 0, or from the checkpoint, with the keys as they are now.
  void restart();

  /// Sets a key, or erases it if there is no value.
  void edit(const std::string& path, const std::optional<Value>& value);

  /// With unsaved edits it warns the first time, and agrees when it is asked again.
  bool may_quit();

  /// Hot-reloads the scene's file if it has changed, and reports the world's new warnings.
  void watch();

  /// Writes the scene to `save_as`, or a checkpoint if that ends in ".volery". Overwriting a file
  /// that isn't this window's own takes a second call, as confirmation.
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
  std::string fault;             ///< The error in the scene's file, until it is fixed.

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

  /// Returns the file's modification time and size, or nothing for a built-in scene or a missing
  /// file.
  std::optional<Stamp> stamp() const;
  void take_source(const std::string& scene);
  void reload();
  void tell_warnings();

  const ViewRequest& request_;
  std::string source_;
  std::optional<Stamp> loaded_, seen_;
  cli::Stopwatch since_look_;
  std::vector<std::string> warnings_;
  std::uint64_t warned_reads_ = 0;  ///< There are no new warnings until the studio has read again.
  std::optional<std::string> may_replace_;

  /// The version of the scene that is in a file, and the one that a quit has warned of.
  std::uint64_t saved_version_ = 0;
  std::optional<std::uint64_t> warned_version_;
};

}  // namespace volery::view
