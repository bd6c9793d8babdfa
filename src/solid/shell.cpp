#include "solid/shell.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <unordered_map>
#include <utility>

#include "base/disjoint_sets.hpp"
#include "base/random.hpp"

namespace volery {
namespace {

using Ends = std::pair<std::uint32_t, std::uint32_t>;

std::vector<std::uint32_t> numbers_below(std::size_t count) {
  std::vector<std::uint32_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0U);
  return numbers;
}

void weld(Triangles& triangles) {
  const std::vector<Vec3d>& vertices = triangles.vertices;
  std::vector<std::uint32_t> order = numbers_below(vertices.size());
  std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
    return vertices[a].at < vertices[b].at;
  });
  std::vector<std::uint32_t> first = numbers_below(vertices.size());
  for (std::size_t i = 1; i < order.size(); ++i)
    if (vertices[order[i]] == vertices[order[i - 1]]) first[order[i]] = first[order[i - 1]];
  for (auto& corners : triangles.corners)
    for (std::uint32_t& corner : corners) corner = first[corner];
}

template <class Visit>
void for_each_edge(const std::array<std::uint32_t, 3>& corners, const Visit& visit) {
  for (int i = 0; i < 3; ++i)
    if (const auto [low, high] = std::minmax(corners[i], corners[(i + 1) % 3]); low != high)
      visit(Ends(low, high));
}

/// One triangle's side of an edge.
struct Side {
  std::uint32_t high, triangle;  ///< `high` is the edge's higher vertex.

  auto operator<=>(const Side&) const = default;
};

/// Calls `visit(ends, sides)` once for each edge.
template <class Visit>
void for_each_shared_edge(const Triangles& triangles, const Visit& visit) {
  // A counting sort by the lower end.
  std::vector<std::uint32_t> starts(triangles.vertices.size() + 1);
  for (const auto& corners : triangles.corners)
    for_each_edge(corners, [&](Ends ends) { ++starts[ends.first]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Side> sides(starts.back());
  for (std::uint32_t i = 0; i < triangles.size(); ++i)
    for_each_edge(triangles.corners[i], [&](Ends ends) {
      sides[--starts[ends.first]] = {ends.second, i};
    });

  for (std::uint32_t low = 0; low < triangles.vertices.size(); ++low) {
    const Side* const end = sides.data() + starts[low + 1];
    std::sort(sides.data() + starts[low], sides.data() + starts[low + 1]);
    for (const Side* first = sides.data() + starts[low]; first != end;) {
      const Side* last =
          std::find_if(first, end, [&](const Side& side) { return side.high != first->high; });
      visit(Ends(low, first->high), std::span(first, last));
      first = last;
    }
  }
}

/// Hashes a triangle's edges. The XOR over a set of triangles is 0 if each edge occurs an even
/// number of times, which means that the set is closed.
std::uint64_t boundary_hash(const std::array<std::uint32_t, 3>& corners) {
  std::uint64_t hash = 0;
  for_each_edge(corners,
                [&](Ends ends) { hash ^= mix(std::uint64_t{ends.first} << 32 | ends.second); });
  return hash;
}

/// Turns each closed set of unassigned triangles into a part, whose number is `first` plus the
/// index of one of its triangles.
void number_closed_sets(Shell& shell, DisjointSets& sets, std::uint32_t first) {
  std::vector<std::uint64_t> boundaries(shell.parts.size());
  for (std::uint32_t i = 0; i < boundaries.size(); ++i)
    if (shell.parts[i] == Shell::kSheet)
      boundaries[sets.root(i)] ^= boundary_hash(shell.triangles.corners[i]);
  for (std::uint32_t i = 0; i < boundaries.size(); ++i)
    if (shell.parts[i] == Shell::kSheet && boundaries[sets.root(i)] == 0)
      shell.parts[i] = first + sets.root(i);
}

/// Turns each closed run of consecutive unassigned triangles into a part. Bodies that share whole
/// faces can't be told apart by their edges, but files list them one after another.
void number_closed_runs(Shell& shell, std::uint32_t first) {
  // The open triangles so far, each with the hash of all before it.
  std::vector<std::pair<std::uint32_t, std::uint64_t>> open;
  std::unordered_map<std::uint64_t, std::size_t> place_of_hash;
  std::uint64_t hash = 0;
  for (std::uint32_t triangle = 0; triangle < shell.parts.size(); ++triangle) {
    if (shell.parts[triangle] != Shell::kSheet) continue;
    place_of_hash[hash] = open.size();
    open.emplace_back(triangle, hash);
    hash ^= boundary_hash(shell.triangles.corners[triangle]);
    const auto start = place_of_hash.find(hash);
    if (start == place_of_hash.end()) continue;
    for (const std::size_t before = start->second; open.size() > before; open.pop_back()) {
      shell.parts[open.back().first] = first + triangle;
      place_of_hash.erase(open.back().second);
    }
  }
}

void add_wall(Shell& walls, Segment foot, std::uint32_t part) {
  foot.from[2] = foot.to[2] = 0;
  if (foot.from == foot.to) return;
  const Vec3d up{0, 0, length(foot.to - foot.from)};
  walls.triangles.add_quadrangle({foot.from - up, foot.to - up, foot.to + up, foot.from + up});
  walls.parts.resize(walls.triangles.size(), part);
}

/// Whether two flat triangles lie on either side of the edge that they share, and so don't overlap.
bool lie_side_by_side(const Triangles& flat, Ends ends, std::span<const Side> sides) {
  const Vec3d from = flat.vertices[ends.first], along = flat.vertices[ends.second] - from;
  const auto side_of = [&](const Side& side) {
    const auto [a, b, c] = flat[side.triangle].corners;
    return cross(along, (a - from) + (b - from) + (c - from))[2];
  };
  return side_of(sides[0]) * side_of(sides[1]) <= 0;
}

Shell outline(const Triangles& flat) {
  DisjointSets areas(flat.size());
  std::vector<std::pair<Ends, std::uint32_t>> boundary;
  for_each_shared_edge(flat, [&](Ends ends, std::span<const Side> sides) {
    if (sides.size() == 2 && lie_side_by_side(flat, ends, sides))
      return areas.join(sides[0].triangle, sides[1].triangle);
    for (const Side& side : sides) boundary.emplace_back(ends, side.triangle);
  });
  Shell walls;
  for (const auto& [ends, triangle] : boundary)
    add_wall(walls, {flat.vertices[ends.first], flat.vertices[ends.second]},
             areas.root(triangle) + 1);
  return walls;
}

}  // namespace

// Overlaps within one part cancel under the even-odd rule, so the parts are made as small as
// possible.
Shell make_shell(Triangles triangles) {
  weld(triangles);
  const auto count = static_cast<std::uint32_t>(triangles.size());
  Shell shell{std::move(triangles), std::vector(count, Shell::kSheet)};
  // An edge with just two triangles is sure to lie within one body.
  DisjointSets patches(count);
  std::vector<Ends> branches;  // Pairs of triangles at an edge that has more.
  for_each_shared_edge(shell.triangles, [&](Ends /*ends*/, std::span<const Side> sides) {
    if (sides.size() == 2) return patches.join(sides[0].triangle, sides[1].triangle);
    for (const Side& side : sides.subspan(1))
      branches.emplace_back(sides[0].triangle, side.triangle);
  });
  number_closed_sets(shell, patches, 1);
  if (branches.empty()) return shell;

  number_closed_runs(shell, 1 + count);
  for (const auto& [a, b] : branches) patches.join(a, b);
  number_closed_sets(shell, patches, 1 + 2 * count);
  return shell;
}

Shell slice(Shell shell) {
  Box3d box;
  for (const auto& corners : shell.triangles.corners)
    for (const std::uint32_t corner : corners) box.add(shell.triangles.vertices[corner]);
  if (box.low[2] == 0 && box.high[2] == 0) return outline(shell.triangles);

  // The cut is just above the plane, and would miss a shape that ends there.
  if (box.high[2] == 0)
    for (Vec3d& vertex : shell.triangles.vertices) vertex[2] = -vertex[2];
  Shell walls;
  for (std::size_t i = 0; i < shell.triangles.size(); ++i)
    if (const auto foot = shell.triangles[i].cut(0)) add_wall(walls, *foot, shell.parts[i]);
  return walls;
}

}  // namespace volery
