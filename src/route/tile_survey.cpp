// Samples a tile's finest cells, links them by the walker's own rules, and merges the open ones.
#include <algorithm>
#include <cmath>

#include "route/nav_tile.hpp"

namespace volery {
namespace {

constexpr int kSide = NavGrid::kTileSide;

/// The queries of a survey, in the world's coordinates. A 2D world has one floor everywhere.
class Level {
 public:
  Level(const SolidSet& solids, const Stature& body)
      : solids_(solids), ground_(solids, body), is_flat_(solids.bounds.dimensions == 2) {}

  const Stature& body() const { return ground_.body(); }

  std::span<const Foothold> floors_at(Vec3d point) {
    if (is_flat_) {
      floors_.all[0] = {point, {}};
      floors_.count = solids_.container(point) ? 0 : 1;
    } else {
      ground_.find_floors(point, floors_);
    }
    return floors_.list();
  }

  WallContacts walls_at(Vec3d point, double margin) const {
    if (!is_flat_) return ground_.walls_at(point, margin);
    WallContacts walls;
    const double reach = body().radius + margin;
    const auto add = [&](Vec3d normal, double distance) {
      if (distance < reach) walls.add({normal, reach - distance});
    };
    solids_.for_each_in(Box3d{point, point}.grown(reach),
                        [&](const SolidSet::Entry& /*entry*/, const Solid& solid) {
                          if (solid.mesh())
                            return solid.for_each_wall_point(point, reach, [&](Vec3d wall) {
                              add(unit(point - wall), length(point - wall));
                            });
                          const Gap gap = solid.gap(point, reach);
                          add(gap.normal, gap.distance);
                        });
    return walls;
  }

  /// Moves a point of a floor by a short way, if that floor goes on. It heeds no overlap.
  std::optional<Foothold> shifted(const Foothold& from, Vec3d move) const {
    if (is_flat_)
      return solids_.first_contact({from.at, move, solids_.skin(from.at) / 1024})
                 ? std::nullopt
                 : std::optional(Foothold{from.at + move, {}});
    const Vec3d above = from.at + move + kSkyward * (body().step + dot(from.grade, move));
    const Ground::Column column = ground_.column_at(above, 2 * body().step);
    const Foothold to{{above[0], column.floor.height, above[2]}, column.floor.grade};
    const Vec3d knee = kSkyward * body().step;
    if (above[1] - to.at[1] > 2 * body().step || !ground_.is_standable(column) ||
        ground_.wall_between(from.at + knee, to.at + knee))
      return std::nullopt;
    return to;
  }

  /// What keeps the body from going straight from one point to another.
  Barrier barrier_between(const Foothold& from, Vec3d to) const {
    if (is_flat_) {
      const Vec3d shift = Vec3d(solids_.bounds.wrapped(Vec3f(to))) - Vec3d(Vec3f(to));
      const auto hits = [&](Vec3d start) {
        return solids_.cast({start, to - from.at, 0.999 * body().radius}).has_value();
      };
      return {hits(from.at) || (shift != Vec3d{} && hits(from.at + shift)) ? Barrier::kWall
                                                                           : Barrier::kNone};
    }
    const Vec3d move = level_part(to - from.at);
    const Ground::Walk walk = ground_.walk(from, unit(move), length(move));
    if (!walk.barrier && std::abs(walk.end.at[1] - to[1]) > body().step) return {Barrier::kDrop};
    return walk.barrier;
  }

 private:
  const SolidSet& solids_;
  Ground ground_;
  bool is_flat_;
  Ground::Floors floors_;
};

class TileSurvey {
 public:
  TileSurvey(const NavGrid& grid, const Stature& body, const SolidSet& solids, std::uint32_t tile)
      : grid_(grid),
        first_(grid.first_cell_of(tile)),
        solids_(solids),
        level_(solids_, body),
        is_flat_(grid.bounds.dimensions == 2) {
    // With this much room at their centers, two cells of a 2D world are sure to be linked.
    const double radius = body.radius, side = grid.side();
    margin_ = std::max({1.3 * radius, 0.71 * side, std::sqrt(radius * radius + side * side / 4)}) -
              radius;
  }

  std::vector<NavNode> run() {
    narrow_solids();
    if (const std::optional<NavNode> whole = as_one_node()) return {*whole};
    samples_.reserve(cells_.size());
    for (int row = -1; row <= kSide; ++row)
      for (int column = -1; column <= kSide; ++column) sample_cell({column, row});
    for (int along = 0; along < kSide; ++along) {
      for (int across = -1; across < kSide; ++across) {
        link_cells({across, along}, 0);
        link_cells({along, across}, 1);
      }
    }
    add_nodes({0, 0}, kSide);
    nodes_.shrink_to_fit();
    return std::move(nodes_);
  }

 private:
  struct Sample {
    Foothold foothold;
    bool is_near_wall = false;
    decltype(NavNode::links) links = NavNode{}.links;
  };

  struct Cell {
    Range samples;
    bool is_in_world = false;
    Vec3d shift;  ///< From its place in the world to its place beside this tile, across a seam.
  };

  Cell& cell_at(PlanCell local) { return cells_[(local[1] + 1) * (kSide + 2) + local[0] + 1]; }
  std::span<Sample> samples_of(PlanCell local) {
    const Range range = cell_at(local).samples;
    return {samples_.data() + range.begin, range.size()};
  }
  PlanCell global(PlanCell local) const { return {first_[0] + local[0], first_[1] + local[1]}; }
  double height_of(const Foothold& foothold) const { return is_flat_ ? 0 : foothold.at[1]; }

  /// The tile and all around it that matters, in the world's coordinates.
  Box3d surroundings() const {
    return Box3d{grid_.to_world(grid_.corner_of(first_)),
                 grid_.to_world(grid_.corner_of(global({kSide, kSide})))}
        .grown(survey_reach(grid_, level_.body()));
  }

  /// Spares each query the index, if the tile has only a few solids.
  void narrow_solids() {
    Box3d box = surroundings();
    for (int k = 0; k < 3; ++k) {
      const bool is_vertical = k != 0 && k != grid_.world_axis(1);
      const bool is_at_seam = grid_.bounds.wraps(k) && (box.low[k] < grid_.bounds.low[k] ||
                                                        box.high[k] > grid_.bounds.high[k]);
      if (!is_vertical && !is_at_seam) continue;
      box.low[k] = -kInfinity;
      box.high[k] = kInfinity;
    }
    std::size_t count = 0;
    solids_.for_each_in(box, [&](const SolidSet::Entry& entry, const Solid& solid) {
      if (++count <= SolidSet::kMaxLinearScan) entries_.push_back(entry);
      has_only_planes_ = has_only_planes_ && solid.plane();
      has_only_hills_ = has_only_hills_ && !is_flat_ && (solid.plane() || solid.terrain());
    });
    if (count <= SolidSet::kMaxLinearScan) solids_.entries = entries_;
  }

  /// The space among planes is convex, so its corners tell whether the whole tile is open.
  std::optional<NavNode> as_one_node() {
    if (!has_only_planes_) return std::nullopt;
    const Box3d box = surroundings();
    const int second = grid_.world_axis(1);
    std::optional<const SolidSet::Entry*> ground;
    for (int corner = 0; corner < 4; ++corner) {
      Vec3d point = box.center();
      for (const int k : {0, second}) {
        if (grid_.bounds.wraps(k) && !entries_.empty() &&
            (box.low[k] < grid_.bounds.low[k] || box.high[k] > grid_.bounds.high[k]))
          return std::nullopt;
        point[k] = (corner >> (k == 0 ? 0 : 1) & 1) == 0 ? box.low[k] : box.high[k];
      }
      const std::span<const Foothold> floors = level_.floors_at(point);
      if (floors.size() != 1 || ground.value_or(floors[0].entry) != floors[0].entry)
        return std::nullopt;
      ground = floors[0].entry;
    }
    const std::span<const Foothold> floors = level_.floors_at(box.center());
    if (floors.size() != 1) return std::nullopt;
    const Vec3d at = grid_.to_plan(floors[0].at), grade = absolute(floors[0].grade);
    const double spread = dot(grade, grid_.corner_of({kSide, kSide})) / 2;
    return NavNode{Vec3f(at),
                   static_cast<float>(at[1] - spread),
                   static_cast<float>(at[1] + spread),
                   {0, 0, 0, 0},
                   0,
                   0,
                   kSide,
                   false};
  }

  /// Moves a point away from the walls, or to the middle between them, as far as `confine` lets it.
  /// Returns nothing if the body doesn't fit there. So a door is found wherever the cells lie.
  template <class Confine>
  std::optional<Sample> settled(Foothold foothold, const Confine& confine) const {
    constexpr int kMaxNudges = 5;
    WallContacts walls = level_.walls_at(foothold.at, margin_);
    const bool is_near_wall = !walls.all().empty();
    double share = 1;
    for (int i = 0; i < kMaxNudges && walls.depth() > margin_ / 16; ++i) {
      const Vec3d move = confine(foothold.at, walls.correction() * share);
      if (length(move) < margin_ / 64) break;
      const std::optional<Foothold> moved = level_.shifted(foothold, move);
      const WallContacts there = moved ? level_.walls_at(moved->at, margin_) : walls;
      if (moved && there.depth() < walls.depth()) {
        foothold = *moved;
        walls = there;
      } else {
        share /= 2;
      }
    }
    return walls.depth() <= margin_ ? std::optional(Sample{foothold, is_near_wall}) : std::nullopt;
  }

  // The center may be over a crack or beside a plank, so two more points add the floors it lacks.
  void sample_cell(PlanCell local) {
    const std::optional<PlanCell> wrapped = grid_.within(global(local));
    const auto begin = static_cast<std::uint32_t>(samples_.size());
    Cell& cell = cell_at(local) = {{begin, begin}, wrapped.has_value(), {}};
    if (!wrapped) return;
    cell.shift = grid_.swizzled(grid_.corner_of(global(local)) - grid_.corner_of(*wrapped));
    const Vec3d low = grid_.to_world(grid_.corner_of(*wrapped)),
                size = grid_.swizzled(grid_.corner_of({1, 1}));
    const Box3d inner{low + size * 0.02, low + size * 0.98};
    const auto confine = [&](Vec3d from, Vec3d move) {
      const Vec3d allowed = inner.clamp(from + move) - from;
      return is_flat_ ? allowed : level_part(allowed);
    };
    for (const double fraction : {0.5, 0.2, 0.8}) {
      for (const Foothold& floor : level_.floors_at(low + size * fraction)) {
        const auto is_same_floor = [&](const Sample& known) {
          return std::abs(height_of(known.foothold) - height_of(floor)) < level_.body().headroom();
        };
        if (samples_.size() - begin == Ground::Floors::kMax ||
            std::any_of(samples_.begin() + begin, samples_.end(), is_same_floor))
          continue;
        std::optional<Sample> sample = settled(floor, confine);
        if (!sample) continue;
        sample->is_near_wall = sample->is_near_wall || fraction != 0.5;
        const auto is_higher = [&](const Sample& known) {
          return height_of(known.foothold) > height_of(floor);
        };
        samples_.insert(std::find_if(samples_.begin() + begin, samples_.end(), is_higher), *sample);
      }
      if (has_only_hills_ || (is_flat_ && samples_.size() > begin)) break;
    }
    cell.samples.end = static_cast<std::uint32_t>(samples_.size());
  }

  /// A body that grazes a corner slides around it, so the way may have a few `bends`.
  bool is_passable(const Foothold& from, Vec3d to, int bends) const {
    const Barrier barrier = level_.barrier_between(from, to);
    if (barrier.kind != Barrier::kWall || bends == 0) return !barrier;
    const Vec3d half = (is_flat_ ? to - from.at : level_part(to - from.at)) / 2;
    const std::optional<Foothold> middle = level_.shifted(from, half);
    if (!middle) return false;
    const std::optional<Sample> bend = settled(*middle, [&](Vec3d at, Vec3d move) {
      const Vec3d aside = across(move, unit(half));
      return length(at + aside - middle->at) < grid_.side() ? aside : Vec3d{};
    });
    return bend && is_passable(from, bend->foothold.at, bends - 1) &&
           is_passable(bend->foothold, to, bends - 1);
  }

  /// Links a cell to the next one along an axis. The world's edge counts as open.
  void link_cells(PlanCell local, int axis) {
    PlanCell next = local;
    ++next[axis];
    const int forward = 2 * axis + 1, backward = NavNode::opposite(forward);
    const std::span<Sample> here = samples_of(local), there = samples_of(next);
    for (std::size_t i = 0; !cell_at(next).is_in_world && i < here.size(); ++i)
      here[i].links[forward] = static_cast<std::uint8_t>(i);
    for (std::size_t i = 0; !cell_at(local).is_in_world && i < there.size(); ++i)
      there[i].links[backward] = static_cast<std::uint8_t>(i);
    const Vec3d shift = cell_at(next).shift - cell_at(local).shift;
    for (std::size_t i = 0; i < here.size(); ++i) {
      for (std::size_t j = 0; j < there.size() && here[i].links[forward] == NavNode::kNoLink; ++j) {
        const Stature& body = level_.body();
        const double rise = std::abs(height_of(there[j].foothold) - height_of(here[i].foothold));
        if (rise > 2 * (body.step + grid_.side() * body.max_grade)) continue;
        const bool is_open =
            is_flat_ && !here[i].is_near_wall && !there[j].is_near_wall && shift == Vec3d{};
        if (!is_open && !is_passable(here[i].foothold, there[j].foothold.at + shift, 2)) continue;
        here[i].links[forward] = static_cast<std::uint8_t>(j);
        there[j].links[backward] = static_cast<std::uint8_t>(i);
      }
    }
  }

  NavNode node_of(const Sample& sample, PlanCell local) const {
    const Vec3f at(grid_.to_plan(sample.foothold.at));
    const bool is_tight =
        sample.is_near_wall ||
        std::count(sample.links.begin(), sample.links.end(), NavNode::kNoLink) > 0;
    return {at,
            at[1],
            at[1],
            sample.links,
            static_cast<std::uint8_t>(local[0]),
            static_cast<std::uint8_t>(local[1]),
            1,
            is_tight};
  }

  /// Adds one node for each floor of a square, if those are open all over it and don't overlap in
  /// height.
  bool add_merged(PlanCell low, int size) {
    const std::size_t first = nodes_.size(), floors = samples_of(low).size();
    for (const Sample& sample : samples_of(low)) nodes_.push_back(node_of(sample, low));
    bool is_open = true;
    for (int i = 0; is_open && i < size * size; ++i) {
      const std::span<const Sample> samples = samples_of({low[0] + i % size, low[1] + i / size});
      is_open = samples.size() == floors;
      for (std::size_t floor = 0; is_open && floor < floors; ++floor) {
        const NavNode part = node_of(samples[floor], low);
        NavNode& node = nodes_[first + floor];
        node.low = std::min(node.low, part.low);
        node.high = std::max(node.high, part.high);
        is_open = !part.is_tight && std::count(part.links.begin(), part.links.end(), floor) == 4;
      }
    }
    const Vec3f center(grid_.corner_of(global(low)) + grid_.corner_of({size, size}) / 2);
    for (std::size_t i = first; is_open && i < nodes_.size(); ++i) {
      NavNode& node = nodes_[i];
      node.at = {center[0], (node.low + node.high) / 2, center[2]};
      node.size = static_cast<std::uint8_t>(size);
      is_open = i == first || nodes_[i - 1].high + level_.body().radius < node.low;
    }
    if (!is_open) nodes_.resize(first);
    return is_open;
  }

  void add_nodes(PlanCell low, int size) {
    if (size == 1) {
      for (const Sample& sample : samples_of(low)) nodes_.push_back(node_of(sample, low));
    } else if (const int half = size / 2; !add_merged(low, size)) {
      for (int i = 0; i < 4; ++i) add_nodes({low[0] + i % 2 * half, low[1] + i / 2 * half}, half);
    }
  }

  const NavGrid& grid_;
  PlanCell first_;
  SolidSet solids_;
  std::vector<SolidSet::Entry> entries_;
  Level level_;
  bool is_flat_, has_only_planes_ = true, has_only_hills_ = true;
  double margin_;  ///< How much room beside the body a node seeks.
  std::array<Cell, std::size_t{kSide + 2} * (kSide + 2)> cells_;  ///< With a border of one cell.
  std::vector<Sample> samples_;
  std::vector<NavNode> nodes_;
};

}  // namespace

SharedTile survey_tile(const NavGrid& grid, const Stature& body, const SolidSet& solids,
                       std::uint32_t tile) {
  return std::make_shared<const NavTile>(TileSurvey(grid, body, solids, tile).run());
}

}  // namespace volery
