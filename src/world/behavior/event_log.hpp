#pragma once

#include <optional>
#include <span>
#include <vector>

#include "volery/events.hpp"

namespace volery {

/// The events of one call's steps, and the names that they point to.
class EventLog {
 public:
  EventLog() = default;
  EventLog(const EventLog&) = delete;  // its events point into it
  EventLog& operator=(const EventLog&) = delete;

  void clear();
  void swap(EventLog& other) noexcept;

  /// Adds the events of later steps.
  void append(const EventLog& later);
  void reserve(std::size_t events);

  /// What is added from here on is of this step.
  void begin_step(std::uint64_t step, double time);
  void add(EventKind kind, Id id, std::uint32_t species, Vector position,
           std::string_view name = {}, Id other = 0);

  /// Takes each old species' new index. The events of a species that has none are dropped.
  void renumber_species(std::span<const std::optional<std::uint32_t>> new_indices);

  /// Throws if there were too many to keep.
  std::span<const Event> events() const;

 private:
  const char* kept(std::string_view name);
  void reserve_names(std::size_t bytes);

  std::vector<Event> events_;
  std::vector<char> names_;  ///< One after another, each with its 0.
  std::uint64_t step_ = 0, steps_ = 0;
  double time_ = 0;
  bool overflowed_ = false;
};

}  // namespace volery
