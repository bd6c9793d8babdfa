#include "solid/surfaces.hpp"

#include <algorithm>
#include <utility>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace volery {
namespace {

/// The scale of the baked triangles.
Vec3d stretch_of(const Obstacle& obstacle) {
  const Vec3d sizes = absolute(obstacle.scale);
  return obstacle.shape == ShapeKind::kTerrain ? Vec3d{} : sizes / largest(sizes);
}

Shell shell_of(const Obstacle& obstacle, int dimensions) {
  Triangles triangles = triangles_of(obstacle, dimensions);
  Shell shell;
  if (obstacle.shape != ShapeKind::kTerrain) {
    shell = make_shell(std::move(triangles));
  } else {
    shell.parts.assign(triangles.size(), Shell::kSheet);
    shell.triangles = std::move(triangles);
  }
  return dimensions == 2 ? slice(std::move(shell)) : std::move(shell);
}

/// Makes all parts one, so that a part within the tank is solid again.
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

/// Returns from where.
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

std::shared_ptr<const BakedSurface> BakedSurface::of(const Obstacle& obstacle, int dimensions) {
  Obstacle unplaced = obstacle;
  unplaced.at = unplaced.rotation = {};
  unplaced.scale = stretch_of(obstacle);
  Shell shell = shell_of(unplaced, dimensions);
  if (obstacle.inside) make_tank(shell, obstacle.name);
  if (shell.parts.empty()) return nullptr;
  const Vec3d center = move_to_origin(shell.triangles, dimensions);
  return std::make_shared<BakedSurface>(std::move(unplaced), dimensions, center, std::move(shell));
}

BakedSurface::BakedSurface(Obstacle source, int world_dimensions, Vec3d middle, Shell shell)
    : obstacle(std::move(source)),
      dimensions(world_dimensions),
      center(middle),
      tree(std::move(shell)),
      lattice(tree, dimensions) {}

bool BakedSurface::fits(const Obstacle& other, int world_dimensions) const {
  return dimensions == world_dimensions && obstacle.mesh == other.mesh &&
         obstacle.heights == other.heights && obstacle.inside == other.inside &&
         obstacle.size == other.size && obstacle.scale == stretch_of(other) &&
         obstacle.points == other.points;
}

MeshSolid::MeshSolid(const BakedSurface& surface, Vec3d at, const Quatd& turn, Vec3d scale)
    : surface_(&surface),
      rotation_(Rotation(turn).mirrored(scale)),
      scale_(std::abs(scale[0])),
      center_(at + rotation_(surface.center) * scale_) {}

std::optional<Box3d> MeshSolid::extent() const {
  if (surface_->obstacle.inside) return std::nullopt;
  return box();
}

bool MeshSolid::contains(Vec3d point) const {
  return surface_->tree.encloses(local(point)) != surface_->obstacle.inside;
}

Gap MeshSolid::gap(Vec3d point, double reach) const {
  const Vec3d inner = local(point);
  if (surface_->lattice.least_distance(inner) * scale_ > reach) return {};
  const std::optional<Vec3d> nearest = surface_->tree.nearest(inner, reach / scale_);
  if (!nearest) return {};
  const Vec3d offset = in_world(inner - *nearest);
  return {length(offset) * scale_, unit(offset)};
}

std::optional<Hit> MeshSolid::hit(const Sweep& sweep) const {
  std::optional<Hit> first = surface_->tree.hit(
      {local(sweep.from), rotation_.undo(sweep.move) / scale_, sweep.margin / scale_});
  if (first) first->normal = in_world(first->normal);
  return first;
}

Primitive MeshSolid::primitive(Vec3d /*center*/) const {
  const auto axis = [&](int k) { return Vec3f(rotation_.axis(k)); };
  return {Primitive::kSurface,
          surface_->obstacle.inside,
          Vec3f(center_),
          {axis(0), axis(1), axis(2)},
          Vec3f(Vec3d{scale_, 1 / scale_, -2.0 * kFarthest}),
          static_cast<float>(1e-5 * largest(box().size()))};
}

Box3d MeshSolid::box() const {
  const Vec3d half = surface_->tree.box().size() * (scale_ / 2);
  Vec3d reach;
  for (int k = 0; k < surface_->dimensions; ++k) reach += absolute(rotation_.axis(k)) * half[k];
  return {center_ - reach, center_ + reach};
}

Vec3d MeshSolid::in_world(Vec3d direction) const {
  return rotation_({direction[0], direction[1], surface_->dimensions == 2 ? 0 : direction[2]});
}

TerrainSolid::TerrainSolid(const BakedSurface& surface, Vec3d at)
    : mesh_(surface, at, {}, Vec3d::splat(1)),
      ground_(surface.obstacle, at),
      level_(at[1] - skirt_depth(surface.obstacle) / 2) {}

Primitive TerrainSolid::primitive(Vec3d center) const {
  Primitive flat = mesh_.primitive(center);
  flat.size[2] = static_cast<float>(level_);
  return flat;
}

std::optional<Box3d> TerrainSolid::extent() const {
  Box3d column = mesh_.box();
  column.low[1] = -2.0 * kFarthest;
  return column;
}

bool TerrainSolid::contains(Vec3d point) const {
  const std::optional<Top> ground = top(point);
  return ground && point[1] < ground->height;
}

Gap TerrainSolid::gap(Vec3d point, double reach) const {
  const Gap from_level = mesh_.gap(lifted(point), reach);
  // Only from within the ground can the top be nearer to the level than a skirt is.
  const bool to_top = point[1] < level_ && from_level.normal[1] < -1e-6;
  return to_top ? mesh_.gap(point, reach) : from_level;
}

std::optional<Hit> TerrainSolid::hit(const Sweep& sweep) const {
  const double start = sweep.from[1] - level_;
  const double end = start + sweep.move[1];
  const double bend = (start < 0) == (end < 0) ? 1 : start / (start - end);
  if (const std::optional<Hit> first = hit_during(sweep, 0, bend)) return first;
  return bend < 1 ? hit_during(sweep, bend, 1) : std::nullopt;
}

std::optional<Hit> TerrainSolid::hit_during(const Sweep& sweep, double begin, double end) const {
  const Vec3d from = lifted(sweep.at(begin));
  std::optional<Hit> first = mesh_.hit({from, lifted(sweep.at(end)) - from, sweep.margin});
  if (first) first->time = begin + first->time * (end - begin);
  return first;
}

}  // namespace volery
