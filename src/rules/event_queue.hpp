// What tasks notice during a step, for the world to act on afterward.
#pragma once

#include <cstdint>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

#include "base/vec3.hpp"

namespace volery {

struct PendingEvent {
  /// In the order in which one boid's notes are acted on. Each says what `about` is.
  enum Kind : std::uint8_t {
    kCatches,  ///< The prey's id.
    kArrived,  ///< The goal.
    kDies,     ///< The id of the hunter that catches it.
    kSunk,     ///< The sink.
    kHit,      ///< The obstacle.
    kLanded,   ///< The obstacle, or `kNothing` for the floor or for its spot.
    kSeeks,    ///< Nothing. It wants a spot.
    kChanges,  ///< The new state.
  };
  static constexpr std::uint32_t kNothing = UINT32_MAX;

  Kind kind = kCatches;
  std::uint32_t id = 0, species = 0, slot = 0;
  std::uint32_t about = kNothing;
  Vec3f position{};

  double order = 0;  ///< Of an arrival or death within the step, as `Approach::order`.
  struct {
    std::uint32_t species = 0, slot = 0;
  } hunter{};
};

/// Takes notes from many threads, in any order.
class EventQueue {
 public:
  // NOLINTNEXTLINE(bugprone-exception-escape): locking throws only for a broken mutex.
  void add(const PendingEvent& note) noexcept {
    const std::scoped_lock lock(mutex_);
    try {
      notes_.push_back(note);
    } catch (const std::bad_alloc&) {
      complete_ = false;  // The step must still end for every boid.
    }
  }

  void reserve(std::size_t notes) { notes_.reserve(notes); }

  void clear() {
    notes_.clear();
    complete_ = true;
  }

  /// Throws if memory ran out for any.
  std::vector<PendingEvent>& notes() {
    if (!complete_) throw std::bad_alloc();
    return notes_;
  }

 private:
  std::mutex mutex_;
  std::vector<PendingEvent> notes_;
  bool complete_ = true;
};

}  // namespace volery
