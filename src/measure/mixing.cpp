// Diffusion about the center, and the turnover of neighbors (Cavagna et al. 2013).
#include "measure/cloud.hpp"
#include "measure/measures.hpp"

namespace volery {
namespace {

constexpr std::size_t kNeighbors = 10;

/// Returns the earlier and the later positions of the animals that have both.
std::pair<Sample, Sample> present_in_both(const Frame& frame, const Arena& arena) {
  // Those with a known velocity come first, in their order, and a move gives them one.
  const auto moved = [&](std::span<const float> positions, std::span<const float> other) {
    Sample sample = sample_of({frame.dimensions, positions, {}, other}, arena);
    sample.positions.resize(sample.velocities.size());
    return sample;
  };
  Sample later = moved(frame.positions, frame.previous);
  if (frame.previous.empty()) return {later, later};
  return {moved(frame.previous, frame.positions), std::move(later)};
}

}  // namespace

Mixing mixing_of(const Frame& frame, const Arena& arena, const Runner& runner) {
  const auto [earlier, later] = present_in_both(frame, arena);
  const std::vector<std::uint32_t> members = members_of(earlier, arena.link, runner);
  Mixing mixing{members.size(), {}, {}};
  if (members.size() < 2) return mixing;
  const auto count = static_cast<double>(members.size());

  const Cloud before(earlier, members, runner), after(later, members, runner);
  double squares = 0;
  for (std::size_t i = 0; i < members.size(); ++i) {
    const Vec3d move = earlier.bounds.nearest_image(after.points()[i] - before.points()[i]);
    squares += dot(move, move);
  }
  mixing.displacement2 = squares / count;
  if (members.size() <= kNeighbors) return mixing;

  const std::vector<std::uint32_t> old = before.neighbors(kNeighbors, runner),
                                   now = after.neighbors(kNeighbors, runner);
  std::ptrdiff_t kept = 0;
  for (std::size_t i = 0; i < old.size(); ++i) {
    const auto own = std::span(now).subspan(i - i % kNeighbors, kNeighbors);
    kept += std::count(own.begin(), own.end(), old[i]);
  }
  mixing.kept = static_cast<double>(kept) / static_cast<double>(old.size());
  return mixing;
}

}  // namespace volery
