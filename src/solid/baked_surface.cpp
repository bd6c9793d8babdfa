#include "solid/baked_surface.hpp"

#include <algorithm>
#include <functional>
#include <unordered_map>
#include <utility>

#include "base/random.hpp"
#include "base/text.hpp"
#include "solid/shapes/dispatch.hpp"

namespace volery {

namespace {

/// Calls `visit` with the obstacle's shape if that is baked, and otherwise returns `Result{}`.
template <class Result, class Visit>
Result visit_baked_shape(const Obstacle& obstacle, const Visit& visit) {
  return visit_shape(obstacle.shape, [&](auto kind) -> Result {
    if constexpr (decltype(kind)::kBaked) {
      return visit(kind);
    } else {
      return {};
    }
  });
}

Vec3d baked_scale(const Obstacle& obstacle) {
  return visit_baked_shape<Vec3d>(obstacle, [&](auto kind) { return kind.baked_scale(obstacle); });
}

/// Whether the triangles of some closed part wind clockwise as seen from outside it.
bool has_inward_part(const Shell& shell) {
  std::unordered_map<std::uint32_t, double> volumes;
  for (std::size_t i = 0; i < shell.parts.size(); ++i) {
    if (shell.parts[i] == Shell::kSheet) continue;
    const auto [a, b, c] = shell.triangles[i].corners;
    const Vec3d origin = shell.triangles.vertices.front();
    volumes[shell.parts[i]] += dot(a - origin, cross(b - origin, c - origin));
  }
  return std::any_of(volumes.begin(), volumes.end(),
                     [](const auto& part) { return part.second < 0; });
}

Shell shell_of(const Obstacle& obstacle, int dimensions) {
  auto shell = visit_baked_shape<Shell>(
      obstacle, [&](auto kind) { return kind.shell(kind.triangles(obstacle, dimensions)); });
  if (!obstacle.inside && (obstacle.hollow == Hollow::kAlways ||
                           (obstacle.hollow == Hollow::kByWinding && has_inward_part(shell))))
    std::fill(shell.parts.begin(), shell.parts.end(), Shell::kSheet);
  return dimensions == 2 ? slice(std::move(shell)) : std::move(shell);
}

/// Merges all closed parts into one, so that by the even-odd rule a part inside the tank is solid.
void make_tank(Shell& shell, const std::string& name) {
  if (shell.parts.empty())
    fail("{}.inside leaves no room: the mesh doesn't reach z = 0, where a 2D world lies", name);
  if (std::count(shell.parts.begin(), shell.parts.end(), Shell::kSheet) > 0)
    fail(
        "{}.inside needs a closed mesh, but this one has edges with a face on only one side; "
        "close its holes, or leave inside out to make it a thin wall",
        name);
  std::fill(shell.parts.begin(), shell.parts.end(), 1);
}

/// Centers the triangles on the origin, and returns their previous center.
Vec3d move_to_origin(Triangles& triangles, int dimensions) {
  Box3d box;
  for (const auto& corners : triangles.corners)
    for (const std::uint32_t corner : corners) box.add(triangles.vertices[corner]);
  Vec3d center = box.center();
  if (dimensions == 2) center[2] = 0;
  for (Vec3d& vertex : triangles.vertices) vertex -= center;
  return center;
}

}  // namespace

std::unique_ptr<const BakedSurface> BakedSurface::bake(const Obstacle& obstacle, int dimensions) {
  Obstacle unplaced = obstacle;
  unplaced.at = unplaced.rotation = {};
  unplaced.scale = baked_scale(obstacle);
  Shell shell = shell_of(unplaced, dimensions);
  if (obstacle.inside) make_tank(shell, obstacle.name);
  if (shell.parts.empty()) return nullptr;
  const Vec3d center = move_to_origin(shell.triangles, dimensions);
  return std::make_unique<BakedSurface>(std::move(unplaced), dimensions, center, std::move(shell));
}

BakedSurface::BakedSurface(Obstacle source, int world_dimensions, Vec3d middle, Shell shell)
    : obstacle(std::move(source)),
      dimensions(world_dimensions),
      center(middle),
      tree(std::move(shell)),
      lattice(tree, dimensions) {}

const ColumnGrid& BakedSurface::build_column_grid(int vertical_axis) const {
  const std::scoped_lock lock(grid_mutex_);
  std::optional<ColumnGrid>& grid = grids_[vertical_axis];
  if (!grid) grid.emplace(tree, vertical_axis);
  finished_grids_[vertical_axis].store(&*grid, std::memory_order_release);
  return *grid;
}

bool needs_baking(const Obstacle& obstacle) {
  return visit_baked_shape<bool>(obstacle, [](auto /*kind*/) { return true; });
}

bool bake_alike(const Obstacle& a, const Obstacle& b) {
  return a.shape == b.shape && a.mesh == b.mesh && a.heights == b.heights && a.inside == b.inside &&
         a.hollow == b.hollow && a.flip_diagonal == b.flip_diagonal && a.size == b.size &&
         baked_scale(a) == baked_scale(b) && a.points == b.points;
}

std::uint64_t bake_hash(const Obstacle& obstacle) {
  std::uint64_t hash = std::hash<std::shared_ptr<const Mesh>>()(obstacle.mesh) ^
                       std::hash<std::shared_ptr<const Heights>>()(obstacle.heights);
  const auto add = [&](Vec3d v) {
    for (const double x : v.at) hash = mix(hash ^ std::hash<double>()(x));
  };
  add(obstacle.size);
  add(baked_scale(obstacle));
  for (const Vec3d& point : obstacle.points) add(point);
  return hash;
}

}  // namespace volery
