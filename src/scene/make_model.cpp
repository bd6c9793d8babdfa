#include "scene/make_model.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "scene/checks.hpp"
#include "scene/make_direction.hpp"
#include "scene/make_fauna.hpp"
#include "scene/playlists.hpp"
#include "scene/scales.hpp"

namespace volery {
namespace {

int whole(const Lookup& item, std::string_view key) {
  return static_cast<int>(item.get(key).whole());
}

void fill_rules(const Lookup& in, Role& out) {
  out.vision = {in.number("vision.radius"), in.number("vision.angle"), whole(in, "vision.nearest"),
                whole(in, "vision.rays"), whole(in, "vision.hits")};
  out.body = {in.number("body.radius"),
              in.applies("body.collides") && in.get("body.collides").flag()};
  out.cohesion = {in.number("cohesion.weight")};
  out.alignment = {in.number("alignment.weight"), in.choice<Match>("alignment.match")};
  out.separation = {in.number("separation.weight"), in.number("separation.radius"),
                    in.choice<Falloff>("separation.falloff")};
  out.speed = {in.number("speed.min"), nominal_speed(in), in.number("speed.spread")};
  out.speed.unlimited = std::isinf(in.number("speed.max"));
  out.limits = {in.number("limits.force"), in.number("limits.turn")};
}

/// The research models sum headings, fly at one speed, and have none of the three rules.
void fill_research(const Lookup& in, Role& out) {
  out.noise.amount = in.number("noise.amount");
  out.alignment = {0, Match::kHeading};
  out.separation = {};
  out.speed.min = out.speed.max;
  out.limits.force = kUnlimited;
  if (out.steering == Steering::kVicsek) {
    out.noise.kind = in.choice<NoiseKind>("noise.kind");
    out.update = in.choice<Update>("update");
  } else {
    const bool overlap = in.get("zones.overlap").flag();
    out.zones = {in.number("zones.repulsion"),
                 in.number(overlap ? "zones.attraction" : "zones.orientation"),
                 in.number("zones.attraction"), in.get("zones.normalize").flag(), overlap};
    out.vision = {out.zones.attraction, out.vision.angle};
  }
}

void fill_spawn(const Lookup& in, Species& out) {
  out.spawn.at = in.vector("spawn.at");
  if (const double radius = in.number("spawn.radius"); std::isfinite(radius))
    out.spawn.radius = radius;
  if (const Vec3d heading = in.vector("spawn.heading"); length(heading) > 0)
    out.spawn.heading = unit(heading);
  if (in.given("spawn.speed")) out.spawn.speed = in.number("spawn.speed");
  if (!in.is("spawn.along", "")) out.spawn.along = "goals." + in.get("spawn.along").text();
}

void fill_urges(const Lookup& in, Role& out) {
  out.walls = {in.number("walls.weight"), in.number("walls.margin"), in.get("walls.ramp").flag()};
  out.avoid = {in.number("avoid.weight"), in.number("avoid.distance")};
  out.cruise = {in.number("cruise.weight"), in.number("cruise.speed")};
  out.level = {in.number("level.weight")};
  out.turbulence = {in.number("turbulence.weight"), in.number("turbulence.size"),
                    in.number("turbulence.period")};
  out.wander = {in.number("wander.weight"), in.number("wander.period")};
  if (in.applies("prefers.weight"))
    out.prefers = {in.number("prefers.weight"), unit(in.vector("prefers.direction"))};
  out.noise.diffusion = in.number("noise.diffusion");
}

void fill_flight(const Lookup& in, Role& out) {
  const auto effective = [&](std::string_view key) {
    const double value = in.number(key);
    return value > 0 && in.applies(key) ? value : 0;
  };
  out.reaction = {effective("reaction.interval")};
  out.turning = {effective("turning.inertia"), in.number("turning.damping")};
  out.noise.rotation = effective("noise.rotation");
  out.cohesion.border = effective("cohesion.border");
}

/// A state lists those that only another state names too, with no weight.
void fill_pursuits(const Lookup& in, Role& out) {
  std::set<std::string> tables;
  for (const auto& entry : in.item().tables) tables.emplace(Nesting(entry.first).table);
  for (const std::string& table : tables) {
    if (!Nesting(table).is_pursuit()) continue;
    const bool chases = table.starts_with("chases.");
    if (!in.settings().items(Section::kSpecies).contains(last_part(table))) {
      const std::string name(last_part(table));
      out.place_pursuits.push_back({table, "obstacles." + name, "goals." + name,
                                    in.number(table + ".weight"), in.number(table + ".radius"),
                                    chases ? in.number(table + ".lead") : 0, chases});
      continue;
    }
    Pursuit pursuit{index_in(in, Section::kSpecies, last_part(table)), in.number(table + ".weight"),
                    in.number(table + ".radius")};
    if (chases) {
      pursuit.lead = in.number(table + ".lead");
      pursuit.reach = in.number(table + ".catch");
    }
    (chases ? out.chases : out.flees).push_back(pursuit);
  }
}

std::vector<float> curve_of(const Value& values) {
  constexpr double kMinValue = 1e-18;  // products with less would be subnormal, which is slow
  std::vector<float> curve;
  for (const Value& value : values.list())
    curve.push_back(std::abs(value.number()) < kMinValue ? 0 : static_cast<float>(value.number()));
  if (std::all_of(curve.begin(), curve.end(), [](float x) { return x == 0; })) return {};
  curve.push_back(curve.back());
  return curve;
}

/// Lowers a pull until it grows by at most `max_rise` from one value to the next. It keeps its
/// zeros, and stays a function of the distance alone, so pairs still conserve momentum and energy.
void limit_slope(std::vector<float>& pull, double max_rise) {
  const std::span values(pull.data(), pull.size() - 1);
  for (std::size_t i = 1; i < values.size(); ++i) {
    const double rise = double{values[i]} - values[i - 1];
    if (values[i - 1] >= 0 || values[i] <= 0 || rise <= max_rise) continue;
    for (float& end : values.subspan(i - 1, 2)) end = static_cast<float>(end * (max_rise / rise));
  }
  for (std::size_t i = 1; i < values.size(); ++i)
    values[i] =
        static_cast<float>(std::min<double>(values[i], std::max(values[i - 1], 0.F) + max_rise));
  for (std::size_t i = values.size() - 1; i > 0; --i)
    values[i - 1] =
        static_cast<float>(std::max<double>(values[i - 1], std::min(values[i], 0.F) - max_rise));
  pull.back() = values.back();
}

void fill_pair_rules(const Lookup& in, Role& out) {
  constexpr double kMaxStiffness = 0.3;  // times 1/dt², which is stable in the densest packing
  const double dt = in.world().number("dt");
  for (const std::string& table : in.pair_rules()) {
    PairRule& rule = out.pairs.emplace_back(
        PairRule{table, index_in(in, Section::kSpecies, in.get(table + ".with").text()),
                 in.number(table + ".radius"), curve_of(in.get(table + ".pull")),
                 curve_of(in.get(table + ".align")), in.get(table + ".mean").flag()});
    if (rule.pull.size() > 2 && !picks_direction(out.steering))
      limit_slope(rule.pull, kMaxStiffness / (dt * dt) * rule.radius /
                                 static_cast<double>(rule.pull.size() - 2));
  }
}

void fill_gait(const Lookup& in, Role& out) {
  out.gait = in.choice<Gait>("gait");
  out.look = {in.number("look.bank"), in.number("look.beat"), in.number("look.stride")};
  out.speed.flight = flight_speed(in);
  if (in.applies("speed.ease")) out.speed.ease = in.number("speed.ease");
  if (out.gait == Gait::kWalk)
    out.walk = {in.number("walk.slope"), in.number("walk.step"), in.number("walk.friction")};
  if (out.gait != Gait::kPerch) return;
  const Value perches = in.get("perches");
  for (const Value& name : perches.list())
    out.perches.push_back(index_in(in, Section::kPerches, name.text()));
}

void fill_role(const Lookup& in, Role& out) {
  out.mass = in.number("mass");
  out.steering = in.choice<Steering>("steering");
  const Value mates = in.get("flocks_with");
  for (const Value& name : mates.list())
    out.flocks_with.set(index_in(in, Section::kSpecies, name.text()));
  out.flocks_with.set(index_in(in, Section::kSpecies, in.name()));
  fill_rules(in, out);
  if (picks_direction(in)) fill_research(in, out);
  if (out.steering == Steering::kNone) out.cohesion = {}, out.alignment = {}, out.separation = {};
  fill_urges(in, out);
  fill_flight(in, out);
  fill_pursuits(in, out);
  fill_pair_rules(in, out);
  fill_gait(in, out);
  for (const Trait trait : kAllTraits)
    out.heeded_traits[index_of(trait)] =
        in.applies(key_of(trait)) && !in.given_by_state(key_of(trait));
}

Goal make_goal(const Lookup& in) {
  Goal out;
  out.name = in.path();
  out.path = points_of(in.get("path"));
  out.loop = in.get("loop").flag();
  if (in.applies("at")) out.path.push_back(in.vector("at"));
  if (in.applies("speed")) out.speed = in.number("speed");
  out.weight = in.number("weight");
  out.radius = in.number("radius");
  if (in.applies("inner_radius")) out.inner_radius = in.number("inner_radius");
  if (in.applies("arrive")) out.arrive = in.number("arrive");
  if (is_stream(in)) out.stream = make_stream(in);
  if (in.applies("resolution")) out.route = in.number("resolution");
  if (in.given("resolution")) out.ground_resolution = out.route;
  out.species = affected_roles(in);
  return out;
}

Goal make_point(const Lookup& in) {
  Goal out;
  out.name = in.path();
  out.path.push_back(in.vector("at"));
  out.weight = -in.number("weight");
  out.radius = in.number("radius");
  out.species = affected_roles(in);
  return out;
}

Obstacle make_obstacle(const Lookup& in) {
  Obstacle out;
  out.name = in.path();
  out.shape = in.shape();
  out.at = in.vector("at");
  if (in.applies("to")) out.to = in.vector("to");
  if (in.applies("radius")) out.radius = in.number("radius");
  if (in.applies("size")) out.size = extent(in, "size");
  if (in.applies("normal")) out.normal = unit(in.vector("normal"));
  if (in.applies("points")) out.points = points_of(in.get("points"));
  if (in.applies("rotation")) out.rotation = angles(in, "rotation");
  if (in.given("velocity")) out.velocity = in.vector("velocity");
  if (in.given("spin") && in.applies("spin")) out.spin = angles(in, "spin");
  out.species = affected_roles(in);
  if (in.applies("scale")) out.scale = extent(in, "scale");
  if (in.applies("inside")) out.inside = in.get("inside").flag();
  if (out.shape == ShapeKind::kMesh) out.hollow = in.choice<Hollow>("hollow");
  if (out.shape == ShapeKind::kTerrain) out.flip_diagonal = in.get("flip_diagonal").flag();
  if (in.applies("file")) {
    out.mesh = in.item().asset.mesh;
    out.heights = in.item().asset.heights;
  }
  return out;
}

}  // namespace

Bounds make_bounds(const Lookup& world) {
  const Box3d box = world_box(world);
  Bounds bounds;
  bounds.dimensions = world.dimensions();
  bounds.low = Vec3f(box.low);
  bounds.high = Vec3f(box.high);
  for (int k = 0; k < bounds.dimensions; ++k) bounds.edges[k] = world.choice<Edge>("edges", k);
  return bounds;
}

Species make_species(const Lookup& in, std::size_t first_state) {
  Species out;
  out.name = in.name();
  out.index = index_in(in, Section::kSpecies, in.name());
  out.count = whole(in, "count");
  fill_role(in, out);
  fill_spawn(in, out);
  if (in.applies("lod.near")) out.lod_near = in.number("lod.near");
  out.lod_far = in.number("lod.far");
  for (const Lookup& state : in.states()) {
    Role& role = out.states.emplace_back();
    role.name = state.state_name();
    role.index = static_cast<std::uint32_t>(first_state++);
    fill_role(state, role);
    if (in.given("look.model")) fill_playlists(state, role);
  }
  if (in.given("look.model") && out.states.empty()) fill_playlists(in, out);
  fill_triggers(in, out);
  return out;
}

Observer make_observer(const Lookup& in) { return {in.name(), in.vector("at")}; }

Model make_model(const Settings& settings) {
  const Lookup first(settings);
  check_all_but_places(first);
  Model model;
  model.bounds = make_bounds(first);
  model.dt = first.number("dt");
  model.seed = static_cast<std::uint64_t>(first.get("seed").whole());
  model.wind = first.vector("wind");
  model.index = first.choice<IndexKind>("index");
  std::size_t roles = settings.items(Section::kSpecies).size();
  for (const Lookup& species : first.all(Section::kSpecies))
    roles += model.species.emplace_back(make_species(species, roles)).states.size();

  SpeciesScales scales;
  for (const Species& species : model.species) include_in(scales, species);
  const Lookup world(settings, model.bounds.dimensions, &scales);
  for (const Lookup& perch : world.all(Section::kPerches))
    model.perches.push_back(make_perch(perch, model.bounds));
  for (const Lookup& emitter : world.all(Section::kEmitters))
    model.emitters.push_back(make_emitter(emitter));
  for (const Lookup& sink : world.all(Section::kSinks)) model.sinks.push_back(make_sink(sink));
  for (const Lookup& observer : world.all(Section::kObservers))
    model.observers.push_back(make_observer(observer));
  for (const Lookup& formation : world.all(Section::kFormations))
    model.formations.push_back(make_formation(formation, nullptr));
  for (const Lookup& cue : world.all(Section::kCues)) model.cues.push_back(make_cue(cue));
  std::vector<Obstacle> solids;
  for (const Section section : {Section::kGoals, Section::kObstacles})
    for (const Lookup& item : world.all(section)) add_place(item, model.goals, solids);
  for (Obstacle& solid : solids) model.obstacles.put(std::move(solid));
  return model;
}

void include_in(SpeciesScales& scales, const Species& species) {
  scales.top_speed = std::max(scales.top_speed, species.speed.flight);
  scales.any_sees_everyone |= species.vision.radius == kUnlimited && species.vision.nearest == 0;
  for (const Role& role : species.roles())
    if (role.gait == Gait::kPerch)
      scales.percher_radius = std::max(scales.percher_radius, role.body.radius);
}

void add_place(const Lookup& item, std::vector<Goal>& goals, std::vector<Obstacle>& obstacles) {
  check_item(item);
  if (item.section() == Section::kGoals) return goals.push_back(make_goal(item));
  if (item.shape() == ShapeKind::kPoint) return goals.push_back(make_point(item));
  obstacles.push_back(make_obstacle(item));
}

}  // namespace volery
