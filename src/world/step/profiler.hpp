#pragma once

#include <chrono>
#include <utility>

#include "volery/world.hpp"

namespace volery {

/// Adds up the time of each phase, from the first `take` on. A phase within another counts only as
/// the inner one.
class Profiler {
 public:
  using Phase = double Profile::*;

  template <class Work>
  decltype(auto) time(Phase phase, const Work& work) {
    const Scope scope(*this, phase);
    return work();
  }

  /// Counts time that was spent elsewhere, if the timing is on.
  void add(const Profile& other) {
    for (const auto& [name, phase] : kProfilePhases) profile_.*phase += is_on_ ? other.*phase : 0;
  }

  Profile take() {
    is_on_ = true;
    return std::exchange(profile_, {});
  }

 private:
  class Scope {
   public:
    Scope(Profiler& profiler, Phase phase) : profiler_(profiler), outer_(profiler.enter(phase)) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { profiler_.enter(outer_); }

   private:
    Profiler& profiler_;
    Phase outer_;
  };

  /// Returns the phase that was running, if any.
  Phase enter(Phase phase) {
    if (!is_on_) return nullptr;
    const auto now = std::chrono::steady_clock::now();
    if (running_) profile_.*running_ += std::chrono::duration<double>(now - since_).count();
    since_ = now;
    return std::exchange(running_, phase);
  }

  bool is_on_ = false;
  Profile profile_;
  Phase running_ = nullptr;
  std::chrono::steady_clock::time_point since_;
};

}  // namespace volery
