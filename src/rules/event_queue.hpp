// The events that tasks detect during a step, which the world applies afterward.
#pragma once

#include <cstdint>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

#include "base/vec3.hpp"

namespace volery {

struct PendingEvent {
  /// One boid's events are applied in this order. Each comment says what `about` holds.
  enum Kind : std::uint8_t {
    kCatches,  ///< The prey's id.
    kArrived,  ///< The goal.
    kDies,     ///< The id of the hunter that catches it.
    kSunk,     ///< The sink.
    kHit,      ///< The obstacle.
    kLanded,   ///< The obstacle, or `kNothing` for the floor or for its spot.
    kSeeks,    ///< Nothing. The boid asks for a spot on a perch, or for a new way to its own.
    kChanges,  ///< The new state.
  };
  static constexpr std::uint32_t kNothing = UINT32_MAX;

  Kind kind = kCatches;
  std::uint32_t id = 0, species = 0, slot = 0;
  std::uint32_t about = kNothing;
  Vec3f position{};

  double order = 0;  ///< Sorts arrivals and deaths within the step, as `Approach::order`.
  struct {
    std::uint32_t species = 0, slot = 0;
  } hunter{};
};

/// Collects events from many threads, in any order.
class EventQueue {
 public:
  // NOLINTNEXTLINE(bugprone-exception-escape): locking throws only for a broken mutex.
  void add(const PendingEvent& event) noexcept {
    const std::scoped_lock lock(mutex_);
    try {
      events_.push_back(event);
    } catch (const std::bad_alloc&) {
      complete_ = false;  // The error is deferred, so that the step still ends for every boid.
    }
  }

  void reserve(std::size_t count) { events_.reserve(count); }

  void clear() {
    events_.clear();
    complete_ = true;
  }

  /// Returns the events, or throws `std::bad_alloc` if any was dropped for lack of memory.
  std::vector<PendingEvent>& events() {
    if (!complete_) throw std::bad_alloc();
    return events_;
  }

 private:
  std::mutex mutex_;
  std::vector<PendingEvent> events_;
  bool complete_ = true;
};

}  // namespace volery
