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

/// Returns the moves of those same animals as they are given, so that they can exceed a wrapped
/// box.
std::vector<Vec3d> moves_of(const Frame& frame) {
  return sample_of({frame.dimensions, frame.positions, {}, frame.previous}, {}).velocities;
}

}  // namespace

Mixing mixing_of(const Frame& frame, const Arena& arena, const Runner& runner) {
  const auto [earlier, later] = present_in_both(frame, arena);
  const std::vector<std::uint32_t> members = members_of(earlier, arena.link, runner);
  Mixing mixing{members.size(), {}, {}};
  if (members.size() < 2) return mixing;
  const auto count = static_cast<double>(members.size());

  const std::vector<Vec3d> moves = moves_of(frame);
  Vec3d drift;
  for (const std::uint32_t i : members) drift += moves[i] / count;
  double squares = 0;
  for (const std::uint32_t i : members) squares += dot(moves[i] - drift, moves[i] - drift);
  mixing.displacement2 = squares / count;
  if (members.size() <= kNeighbors) return mixing;

  const Cloud before(earlier, members, runner), after(later, members, runner);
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
