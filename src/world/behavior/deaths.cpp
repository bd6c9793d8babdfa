#include "world/behavior/deaths.hpp"

#include <algorithm>
#include <span>
#include <tuple>

namespace volery {

void settle_deaths(std::vector<PendingEvent>& events,
                   std::vector<std::pair<std::uint32_t, double>>& times) {
  constexpr double kAlive = 2;  // later than any time of a step
  const auto is_death = [](const PendingEvent& event) {
    return event.kind == PendingEvent::kDies || event.kind == PendingEvent::kSunk;
  };
  times.clear();
  for (const PendingEvent& event : events)
    if (is_death(event)) times.emplace_back(event.id, kAlive);
  if (times.empty()) return;
  std::sort(times.begin(), times.end());
  double unlisted = kAlive;
  const auto death_of = [&](std::uint32_t id) -> double& {
    const auto found = std::partition_point(times.begin(), times.end(),
                                            [&](const auto& entry) { return entry.first < id; });
    return found != times.end() && found->first == id ? found->second : unlisted;
  };

  const auto timed_end =
      std::partition(events.begin(), events.end(), [&](const PendingEvent& event) {
        return is_death(event) || event.kind == PendingEvent::kArrived;
      });
  std::sort(events.begin(), timed_end, [](const PendingEvent& a, const PendingEvent& b) {
    return std::tuple(a.order, a.kind, a.about, a.id) < std::tuple(b.order, b.kind, b.about, b.id);
  });
  auto kept = events.begin();
  for (const PendingEvent& event : std::span(events).first(timed_end - events.begin())) {
    const double time = std::max(event.order, 0.0);
    double& death = death_of(event.id);
    if (is_death(event) ? death != kAlive : death < time) continue;
    if (event.kind == PendingEvent::kDies && death_of(event.about) < time) continue;
    if (is_death(event)) death = time;
    *kept++ = event;
  }
  events.erase(kept, timed_end);

  for (std::size_t i = events.size(); i-- > 0;)
    if (const PendingEvent dies = events[i]; dies.kind == PendingEvent::kDies)
      events.push_back({PendingEvent::kCatches, dies.about, dies.hunter.species, dies.hunter.slot,
                        dies.id, dies.position});
}

}  // namespace volery
