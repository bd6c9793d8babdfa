#include "world/behavior/deaths.hpp"

#include <algorithm>
#include <span>
#include <tuple>

namespace volery {

void settle_deaths(std::vector<PendingEvent>& notes,
                   std::vector<std::pair<std::uint32_t, double>>& times) {
  constexpr double kAlive = 2;  // later than any time of a step
  const auto is_death = [](const PendingEvent& note) {
    return note.kind == PendingEvent::kDies || note.kind == PendingEvent::kSunk;
  };
  times.clear();
  for (const PendingEvent& note : notes)
    if (is_death(note)) times.emplace_back(note.id, kAlive);
  if (times.empty()) return;
  std::sort(times.begin(), times.end());
  double unlisted = kAlive;
  const auto death_of = [&](std::uint32_t id) -> double& {
    const auto found = std::partition_point(times.begin(), times.end(),
                                            [&](const auto& entry) { return entry.first < id; });
    return found != times.end() && found->first == id ? found->second : unlisted;
  };

  const auto timed_end = std::partition(notes.begin(), notes.end(), [&](const PendingEvent& note) {
    return is_death(note) || note.kind == PendingEvent::kArrived;
  });
  std::sort(notes.begin(), timed_end, [](const PendingEvent& a, const PendingEvent& b) {
    return std::tuple(a.order, a.kind, a.about, a.id) < std::tuple(b.order, b.kind, b.about, b.id);
  });
  auto kept = notes.begin();
  for (const PendingEvent& note : std::span(notes).first(timed_end - notes.begin())) {
    const double time = std::max(note.order, 0.0);
    double& death = death_of(note.id);
    if (is_death(note) ? death != kAlive : death < time) continue;
    if (note.kind == PendingEvent::kDies && death_of(note.about) < time) continue;
    if (is_death(note)) death = time;
    *kept++ = note;
  }
  notes.erase(kept, timed_end);

  for (std::size_t i = notes.size(); i-- > 0;)
    if (const PendingEvent dies = notes[i]; dies.kind == PendingEvent::kDies)
      notes.push_back({PendingEvent::kCatches, dies.about, dies.hunter.species, dies.hunter.slot,
                       dies.id, dies.position});
}

}  // namespace volery
