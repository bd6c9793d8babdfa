#include "baker.hpp"

namespace volery::godot {

Baker::~Baker() {
  if (!thread_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
  }
  has_news_.notify_one();
  thread_.join();
}

std::int64_t Baker::start(std::function<void(Scene&)> describe) {
  if (!thread_.joinable()) thread_ = std::thread(&Baker::work, this);
  std::packaged_task<Result()> job([describe = std::move(describe)] {
    auto scene = std::make_unique<Scene>();
    describe(*scene);
    scene->prepare();
    return scene;
  });
  results_.emplace(++last_ticket_, job.get_future());
  const std::scoped_lock lock(mutex_);
  queue_.push_back(std::move(job));
  has_news_.notify_one();
  return last_ticket_;
}

bool Baker::is_done(std::int64_t ticket, bool waits) const {
  const std::future<Result>& result = results_.at(ticket);
  if (waits) result.wait();
  return result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

void Baker::work() {
  for (;;) {
    std::unique_lock lock(mutex_);
    has_news_.wait(lock, [&] { return is_stopping_ || !queue_.empty(); });
    if (is_stopping_) return;
    std::packaged_task<Result()> job = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    job();
  }
}

}  // namespace volery::godot
