#include "route/route_view.hpp"

#include <algorithm>

namespace volery {
namespace {

struct Candidate {
  double cost = kInfinity;  ///< The length of the path through this cell.
  Vec3d offset;
  Signpost sign;
  float length = 0;
};

}  // namespace

RouteView::Advice RouteView::advice_at(Vec3d point, const SolidSet& solids) const {
  const RouteCell first = RouteGrid::cell_before(grid.place_of(point));
  std::array<Candidate, 8> candidates;
  for (std::uint32_t i = 0; i < 1U << grid.bounds.dimensions; ++i) {
    const RouteCell corner = first + cell_in({2, 2, 2}, i);
    const std::optional<RouteCell> cell = grid.within(corner);
    if (!cell) continue;
    Candidate& candidate = candidates[i];
    candidate = {kInfinity,
                 grid.point_at(Vec3d(corner)) - point,
                 {signposts[grid.number(*cell)]},
                 lengths[grid.number(*cell)]};
    if (candidate.sign.room() > 0)
      candidate.cost =
          candidate.sign.reached() ? candidate.length + length(candidate.offset) : kFarthest;
  }
  for (;;) {
    Candidate& best =
        *std::min_element(candidates.begin(), candidates.end(),
                          [](const Candidate& a, const Candidate& b) { return a.cost < b.cost; });
    if (std::exchange(best.cost, kInfinity) == kInfinity) return {};
    const bool surely_seen = length(best.offset) <= radius + (best.sign.room() - 1) * room_unit();
    if (!surely_seen && solids.first_contact({point, best.offset, solids.skin(point)})) continue;
    if (!best.sign.reached()) return {Advice::kCutOff};
    if (surely_seen && !best.sign.detours()) return {Advice::kStraight};
    return {Advice::kDetour, Vec3f(unit(best.offset + best.sign.direction() * grid.side)),
            best.length};
  }
}

}  // namespace volery
