#include "world/behavior/event_log.hpp"

#include <algorithm>
#include <array>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace volery {

std::string_view event_name(EventKind kind) {
  constexpr std::array<std::string_view, 8> kNames{"born",   "removed",  "caught",  "state",
                                                   "landed", "took_off", "arrived", "hit"};
  const auto index = static_cast<std::size_t>(kind);
  return index < kNames.size() ? kNames[index] : "";
}

void EventLog::clear() {
  names_.clear();
  events_.clear();
  steps_ = 0;
  overflowed_ = false;
}

void EventLog::swap(EventLog& other) noexcept {
  events_.swap(other.events_);
  names_.swap(other.names_);
  std::swap(step_, other.step_);
  std::swap(steps_, other.steps_);
  std::swap(time_, other.time_);
  std::swap(overflowed_, other.overflowed_);
}

void EventLog::append(const EventLog& later) {
  steps_ += later.steps_;
  overflowed_ = overflowed_ || later.overflowed_ ||
                (steps_ > 1 && events_.size() + later.events_.size() > kMaxEvents);
  if (overflowed_) return;
  for (Event event : later.events_) {
    event.name = kept(event.name);
    events_.push_back(event);
  }
}

void EventLog::begin_step(std::uint64_t step, double time) {
  step_ = step;
  time_ = time;
  ++steps_;
  overflowed_ = overflowed_ || (steps_ > 1 && events_.size() > kMaxEvents);
}

void EventLog::renumber_species(std::span<const std::optional<std::uint32_t>> new_indices) {
  std::erase_if(events_, [&](const Event& event) { return !new_indices[event.species]; });
  for (Event& event : events_) event.species = new_indices[event.species].value_or(0);
}

void EventLog::reserve(std::size_t events) {
  events_.reserve(events);
  reserve_names(16 * events);
}

void EventLog::reserve_names(std::size_t bytes) {
  if (bytes <= names_.capacity()) return;
  std::vector<char> larger;
  larger.reserve(std::max(bytes, 2 * names_.capacity()));
  larger.assign(names_.begin(), names_.end());
  for (Event& event : events_) event.name = larger.data() + (event.name - names_.data());
  names_ = std::move(larger);
}

const char* EventLog::kept(std::string_view name) {
  if (!events_.empty() && events_.back().name == name) return events_.back().name;
  const std::size_t start = names_.size();
  reserve_names(start + name.size() + 1);
  names_.insert(names_.end(), name.begin(), name.end());
  names_.push_back(0);
  return &names_[start];
}

void EventLog::add(EventKind kind, Id id, std::uint32_t species, Vector position,
                   std::string_view name, Id other) {
  overflowed_ = overflowed_ || (steps_ > 1 && events_.size() >= kMaxEvents);
  if (!overflowed_)
    events_.push_back({step_, time_, kind, id, other, species, position, kept(name)});
}

std::span<const Event> EventLog::events() const {
  if (overflowed_)
    fail(
        "the last {} steps had over {} events, and they were not kept; take fewer steps in one "
        "call",
        steps_, kMaxEvents);
  return events_;
}

}  // namespace volery
