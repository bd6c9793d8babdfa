// Bakes the solids that stream into a level on a thread of its own.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "volery/scene.hpp"

namespace volery::godot {

/// While a job's result is held, no world bakes the same shapes again. Use it from one thread.
class Baker {
 public:
  /// It waits for the job under way, and drops the others.
  ~Baker();

  /// Returns a ticket for the job that prepares the scene which `describe` fills in.
  std::int64_t start(std::function<void(Scene&)> describe);

  /// A job that has failed counts as done, since the world will then report the same error.
  bool is_done(std::int64_t ticket, bool waits) const;
  void release(std::int64_t ticket) { results_.erase(ticket); }

 private:
  using Result = std::unique_ptr<Scene>;

  void work();

  std::map<std::int64_t, std::future<Result>> results_;
  std::int64_t last_ticket_ = 0;
  std::mutex mutex_;  ///< It guards the next two.
  std::deque<std::packaged_task<Result()>> queue_;
  bool is_stopping_ = false;
  std::condition_variable has_news_;
  std::thread thread_;
};

}  // namespace volery::godot
