#include "engine/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "base/random.hpp"
#include "engine/reference_long_step.hpp"

namespace volery::reference {
namespace {

Species with_own_values(Species species, const OwnValues& own) {
  const auto take = [&](const char* key, double& value) {
    if (const auto found = own.find(key); found != own.end() && !std::isnan(found->second))
      value = found->second;
  };
  take("cohesion.weight", species.cohesion.weight);
  take("alignment.weight", species.alignment.weight);
  take("separation.weight", species.separation.weight);
  take("speed.max", species.speed.max);
  take("cruise.speed", species.cruise.speed);
  take("noise.amount", species.noise.amount);
  take("noise.diffusion", species.noise.diffusion);
  take("prefers.weight", species.prefers.weight);
  const bool one_speed =
      species.steering == Steering::kVicsek || species.steering == Steering::kCouzin;
  species.speed.min =
      one_speed ? species.speed.max : std::min(species.speed.min, species.speed.max);
  return species;
}

class Step : LongStep {
 public:
  Step(const Model& model, const std::vector<Boid>& boids, std::size_t index, std::uint64_t steps,
       const OwnValues& own)
      : LongStep(model, with_own_values(model.species[boids[index].species], own), boids[index]),
        steps_(steps),
        noise_key_(random_key(model.seed, Purpose::kNoise, steps)) {
    for (const Boid& boid : boids) {
      const Vec3d d = offset_to(vec(boid.position));
      if (boid.id != self_.id)
        others_.push_back({&boid, d, length(d), species_.flocks_with[boid.species]});
    }
  }

  Outcome run() {
    std::vector<Other> seen = in_view();
    if (species_.vision.rays > 0) keep_hit(seen);
    if (species_.vision.nearest > 0) keep_nearest(seen);
    for (const Other& other : seen)
      (other.mate ? out_.flockmates : out_.strangers).push_back(other.boid->id);
    if (species_.steering == Steering::kVicsek) {
      add_vicsek(seen);
    } else if (species_.steering == Steering::kCouzin) {
      add_couzin(seen);
    } else {
      if (species_.steering != Steering::kNone) add_rules(seen);
      add({species_.prefers.direction, 1e-6}, species_.prefers.weight);
    }
    for (const PairRule& rule : species_.pairs) add_pair_rule(rule);
    add_urges();
    add_avoid();
    turn();
    travel();
    return out_;
  }

 private:
  bool repels(const Other& other) {
    return species_.steering == Steering::kCouzin && less(other.distance, species_.zones.repulsion);
  }

  bool in_cone(const Other& other) {
    const double half = species_.vision.angle / 2 * kDegree;
    return species_.vision.angle == 360 || length(v_) == 0 ||
           less(angle_between(other.d, v_), half,
                kBlur / other.distance + 2e-5 + 1e-6 / std::sin(half));
  }

  std::vector<Other> in_view() {
    std::vector<Other> seen;
    for (const Other& other : others_) {
      if (!less(other.distance, species_.vision.radius)) continue;
      mind_halfway(other.d);
      if (repels(other) || in_cone(other)) seen.push_back(other);
    }
    return seen;
  }

  Vec3d ray(int m) const {
    const bool resting = length(v_) == 0;
    const double angle = (resting ? 360 : species_.vision.angle) * kDegree;
    const double share = (m + 0.5) / species_.vision.rays;
    const Vec3d ahead = resting ? Vec3d{1, 0, 0} : unit(v_);
    if (model_.bounds.dimensions == 2) {
      const double bearing = std::atan2(ahead[1], ahead[0]) + angle * (share - 0.5);
      return {std::cos(bearing), std::sin(bearing), 0};
    }
    if (species_.vision.rays == 1) return ahead;
    const Vec3d side = unit(cross(Vec3d{0, 1, 0}, ahead));
    const double off = std::acos(1 - (1 - std::cos(angle / 2)) * share);
    const double around = m * std::numbers::pi * (3 - std::sqrt(5.0));
    return ahead * std::cos(off) +
           (side * std::cos(around) + cross(ahead, side) * std::sin(around)) * std::sin(off);
  }

  void keep_hit(std::vector<Other>& seen) {
    std::set<Id> hit;
    for (int m = 0; m < species_.vision.rays; ++m) {
      const Vec3d direction = ray(m);
      std::vector<std::pair<double, Id>> entries;
      for (const Other& other : seen) {
        const double radius = model_.species[other.boid->species].body.radius;
        const double along = dot(other.d, direction);
        const double beside = length(other.d - direction * along);
        if (less(other.distance, radius)) {
          entries.emplace_back(other.distance * other.distance - radius * radius, other.boid->id);
        } else if (along > 0 && less(beside, radius, kBlur + 1e-6 * along * along / radius)) {
          entries.emplace_back(along - std::sqrt(radius * radius - beside * beside),
                               other.boid->id);
        }
      }
      std::sort(entries.begin(), entries.end());
      const auto hits = static_cast<std::size_t>(species_.vision.hits);
      if (entries.size() > hits) less(entries[hits - 1].first, entries[hits].first, 1e-3);
      for (std::size_t i = 0; i < std::min(hits, entries.size()); ++i)
        hit.insert(entries[i].second);
    }
    std::erase_if(seen, [&](const Other& other) { return !hit.contains(other.boid->id); });
  }

  void keep_nearest(std::vector<Other>& seen) {
    std::vector<double> distances;
    for (const Other& other : seen)
      if (other.mate) distances.push_back(other.distance);
    std::sort(distances.begin(), distances.end());
    const auto k = static_cast<std::size_t>(species_.vision.nearest);
    if (distances.size() <= k) return;
    less(distances[k - 1], distances[k]);
    std::erase_if(seen, [&](const Other& o) { return o.mate && o.distance > distances[k - 1]; });
  }

  Blurred steered(const Blurred& x) const {
    if (species_.steering == Steering::kForce) return x;
    const Blurred way = x.direction();
    if (species_.steering == Steering::kUnit || length(x.value) == 0) return way;
    return {cap(way.value * species_.speed.max - v_, species_.limits.force),
            (way.slack + 1e-6) * species_.speed.max};
  }

  void add_rules(const std::vector<Other>& seen) {
    Vec3d moment;
    Vec3d velocities;
    double mass = 0;
    double mates = 0;
    Blurred s;
    const bool headings = species_.alignment.match == Match::kHeading;
    for (const Other& other : seen) {
      if (less(other.distance, species_.separation.radius)) {
        const double distance = std::max(other.distance, species_.separation.radius / 100);
        const double divisor = std::pow(distance, static_cast<int>(species_.separation.falloff));
        s.value -= other.d / divisor;
        s.slack += kBlur / divisor;
      }
      if (!other.mate) continue;
      const Boid& boid = *other.boid;
      const double own_mass = boid.mass > 0 ? boid.mass : model_.species[boid.species].mass;
      moment += other.d * own_mass;
      mass += own_mass;
      velocities += headings ? unit(vec(boid.velocity)) * length(v_) : vec(boid.velocity);
      ++mates;
    }
    const auto [cohesion, alignment, separation] = stable_weights(mates);
    add(steered(s), separation);
    if (mates == 0) return;
    add(steered({moment / mass, kBlur}), cohesion);
    const Vec3d a = velocities / mates - (species_.steering == Steering::kForce ? v_ : Vec3d{});
    add(steered({a, length(a) == 0 ? 0 : 1e-5}), alignment);
  }

  /// The model repeats a curve's last value, which is left out here.
  static double value_at(const std::vector<float>& curve, double share) {
    if (curve.size() <= 2) return curve.empty() ? 0 : curve[0];
    const double place = share * static_cast<double>(curve.size() - 2);
    const auto knot = static_cast<std::size_t>(place);
    return std::lerp(curve[knot], curve[knot + 1], place - std::floor(place));
  }

  void add_pair_rule(const PairRule& rule) {
    Blurred pull, align;
    double count = 0, stiffness = 0, rate = 0;
    for (const Other& other : others_) {
      if (other.boid->species != rule.other || !less(other.distance, rule.radius) ||
          !in_cone(other))
        continue;
      mind_halfway(other.d);
      const Vec3d lead = vec(other.boid->velocity) - v_;
      const double share = other.distance / rule.radius;
      pull.value += unit(other.d) * value_at(rule.pull, share);
      pull.slack += kBlur / other.distance;
      stiffness += value_at(rule.pull, share) / other.distance;
      align.value += lead * value_at(rule.align, share);
      align.slack += kBlur * (1 + length(lead)) / rule.radius;
      rate += value_at(rule.align, share);
      ++count;
    }
    const double mean = rule.mean ? 1 / std::max(count, 1.0) : 1, dt = euler_dt();
    stiffness *= mean * dt * dt;
    rate *= mean * dt;
    const auto acts = [](const PairRule& each) { return each.pull.size() + each.align.size() > 0; };
    const auto rules = std::count_if(species_.pairs.begin(), species_.pairs.end(), acts);
    const double most = std::max(0.3, 0.75 / std::max(static_cast<double>(rules), 1.0));
    add(pull, mean * most / std::max(stiffness, most));
    add(align, mean * most / std::max(rate, most));
  }

  Vec3d kick() {
    noise_key_ = random_key(model_.seed, Purpose::kDiffusion, steps_);
    std::vector<double> normals;
    while (normals.size() < 3) {
      const double size = std::sqrt(-2 * std::log((1 - draw()) / 2)),
                   angle = std::numbers::pi * draw();
      normals.insert(normals.end(), {size * std::cos(angle), size * std::sin(angle)});
    }
    return noise_under_drag(
               {normals[0], normals[1], model_.bounds.dimensions == 3 ? normals[2] : 0}) *
           std::sqrt(2 * species_.noise.diffusion * model_.dt);
  }

  Blurred with_preference(const Blurred& u) {
    if (species_.prefers.weight == 0) return u;
    return direction_or_heading(
        {u.value + species_.prefers.direction * species_.prefers.weight, u.slack + 1e-6});
  }

  /// The boid's next number in [-1, 1).
  double draw() {
    noise_key_ = mix(noise_key_);
    return signed_fraction(random_word(noise_key_, self_.id));
  }

  /// In 3D, the side is a drawn point of the equator, mirrored as the nearer pole is onto `axis`.
  Blurred turned(const Blurred& axis, double angle) {
    const Vec3d a = axis.value;
    Vec3d side{-a[1], a[0], 0};
    if (model_.bounds.dimensions == 3) {
      const double around = std::numbers::pi * draw();
      const Vec3d normal = unit(a + Vec3d{0, 0, less(a[2], 0, axis.slack) ? -1.0 : 1.0});
      side = {std::cos(around), std::sin(around), 0};
      side -= normal * (2 * dot(side, normal));
    }
    return {a * std::cos(angle) + side * std::sin(angle), 3 * axis.slack + 2e-5};
  }

  Blurred within_cone(const Blurred& axis, double width) {
    if (model_.bounds.dimensions == 2) return turned(axis, draw() * width / 2);
    const double cap = 1 - std::cos(std::min(width / 2, std::numbers::pi));
    return turned(axis, std::acos(1 - cap * (draw() + 1) / 2));
  }

  Blurred direction_or_heading(const Blurred& x) {
    if (length(x.value) > 0) return x.direction();
    out_.too_close |= length(v_) == 0;  // here the engine draws a direction
    return {unit(v_), 1e-6};
  }

  void head_for(const Blurred& u) {
    const double top = species_.speed.max;
    add({u.value * top - v_, (u.slack + 1e-6) * top + 1e-6 * length(v_)}, 1 / model_.dt);
  }

  void add_vicsek(const std::vector<Other>& seen) {
    Blurred sum{unit(v_), 1e-6};
    double count = 1;
    for (const Other& other : seen) {
      if (!other.mate) continue;
      sum = {sum.value + unit(vec(other.boid->velocity)), sum.slack + 1e-6};
      ++count;
    }
    const double amount = species_.noise.amount;
    const NoiseKind kind = species_.noise.kind;
    if (amount > 0 && kind == NoiseKind::kVector) {
      const Blurred r = within_cone({{1, 0, 0}}, 2 * std::numbers::pi);
      sum = {sum.value + r.value * (amount * count), sum.slack + r.slack * amount * count};
    }
    const Blurred u = with_preference(direction_or_heading(sum));
    head_for(amount > 0 && kind == NoiseKind::kAngle ? within_cone(u, amount) : u);
  }

  void add_couzin(const std::vector<Other>& seen) {
    Blurred away, along, toward;
    const auto gather = [](Blurred& sum, const Blurred& part) {
      sum = {sum.value + part.value, sum.slack + part.slack};
    };
    for (const Other& other : seen) {
      if (repels(other)) {
        gather(away, Blurred{-other.d, kBlur}.direction());
      } else if (other.mate) {
        const bool overlap = species_.zones.overlap,
                   close = overlap || less(other.distance, species_.zones.orientation);
        if (close) gather(along, {unit(vec(other.boid->velocity)), 1e-6});
        if (!close || overlap) gather(toward, Blurred{other.d, kBlur}.direction());
      }
    }
    if (species_.zones.overlap) gather(along, {unit(v_), 1e-6});
    Blurred social;
    for (const Blurred& sum : {along, toward})
      if (length(sum.value) > 0) gather(social, species_.zones.normalize ? sum.direction() : sum);
    const Blurred u = with_preference(direction_or_heading(away.slack > 0 ? away : social));
    if (species_.noise.amount == 0) return head_for(u);
    const double size = std::sqrt(-2 * std::log((1 - draw()) / 2));
    head_for(turned(u, species_.noise.amount * size * std::cos(std::numbers::pi * draw())));
  }

  void add_walls() {
    const auto& [weight, margin, ramp] = species_.walls;
    for (int k = 0; k < 3; ++k) {
      if (model_.bounds.edges[k] != Edge::kSteer) continue;
      for (const double inward : {1, -1}) {
        const double distance =
            inward > 0 ? p_[k] - model_.bounds.low[k] : model_.bounds.high[k] - p_[k];
        Vec3d push;
        if (less(distance, margin)) push[k] = inward * (ramp ? 1 - distance / margin : 1);
        add({push, kBlur / margin},
            weight * stiffness_gain(weight / margin * euler_dt() * euler_dt()));
      }
    }
  }

  std::vector<Other> within(const Pursuit& pursuit) {
    std::vector<Other> found;
    for (const Other& other : others_)
      if (other.boid->species == pursuit.other && less(other.distance, pursuit.radius))
        found.push_back(other);
    for (const Other& other : found) mind_halfway(other.d);
    std::sort(found.begin(), found.end(), [](auto& a, auto& b) { return a.distance < b.distance; });
    return found;
  }

  void add_urges() {
    add_walls();
    add({unit(v_) * (species_.cruise.speed - length(v_)), 1e-5}, species_.cruise.weight);
    add({{0, -v_[1], 0}}, species_.level.weight);
    for (const Goal& goal : model_.goals) {
      const Vec3d d = offset_to(goal.path[0]);
      mind_halfway(d);
      if (!goal.species[self_.species] || !less(length(d), goal.radius)) continue;
      if (goal.inner_radius > 0 && less(length(d), goal.inner_radius)) continue;
      add(Blurred{d, kBlur}.direction(), goal.weight);
      if (goal.weight > wish_weight_) wish_ = unit(d);
      wish_weight_ = std::max(wish_weight_, goal.weight);
    }
    for (const Pursuit& threat : species_.flees) {
      Blurred away;
      for (const Other& other : within(threat)) {
        away.value -= other.d / (other.distance * other.distance);
        away.slack += kBlur / (other.distance * other.distance);
      }
      add(away.direction(), threat.weight);
    }
    for (const Pursuit& prey : species_.chases) {
      const std::vector<Other> found = within(prey);
      if (found.size() > 1) less(found[0].distance, found[1].distance);
      if (!found.empty()) add(Blurred{found[0].d, kBlur}.direction(), prey.weight);
    }
  }

  void turn() {
    const Vec3d damped = damped_by_drag(out_.acceleration);
    const Vec3d kicked = kick(), change = cap(damped, species_.limits.force) * model_.dt;
    const Vec3d desired = v_ + change + kicked;
    add({kicked, 1e-5 * std::sqrt(species_.noise.diffusion)}, 1 / model_.dt);
    const double slack =
        out_.acceleration_slack * model_.dt + 2e-6 * (length(v_) + length(desired));
    Vec3d heading = unit(desired);
    double lever = length(desired);  // a short one magnifies any error in the heading
    const double limit = species_.limits.turn * model_.dt * kDegree;
    if (length(v_) > 0 && angle_between(desired, v_) > limit) {
      const Vec3d aside = desired - unit(v_) * dot(desired, unit(v_));
      heading = unit(v_) * std::cos(limit) + unit(aside) * std::sin(limit);
      lever = length(aside) / std::max(std::sin(limit), 1e-3);
    }
    const double speed = std::clamp(dot(desired, heading), species_.speed.min, species_.speed.max);
    out_.velocity = heading * speed;
    out_.velocity_slack = 2 * slack * (1 + speed / std::max(lever, 1e-30)) + 1e-6 * speed;

    // Here the engine draws a direction.
    const bool astern = angle_between(change, v_) > std::numbers::pi - 1e-4;
    out_.too_close |=
        (lever == 0 && speed > 0) || (astern && length(v_) < 1.001 * species_.speed.min);
  }

  void travel() {
    const Vec3d move =
        ((species_.update == Update::kBackward ? v_ : out_.velocity) + model_.wind) * model_.dt;
    out_.position = p_ + move;
    for (int k = 0; k < 3; ++k) {
      const double low = model_.bounds.low[k];
      const double high = model_.bounds.high[k];
      double& x = out_.position[k];
      if (model_.bounds.edges[k] == Edge::kOpen) continue;
      const double blur = kBlur + out_.velocity_slack * model_.dt;
      const bool under = less(x, low, blur);
      const bool over = less(high, x, blur);
      if (!under && !over) continue;
      if (model_.bounds.wraps(k)) {
        x -= (high - low) * std::floor((x - low) / (high - low));
      } else {
        x = std::clamp(2 * (under ? low : high) - x, low, high);
        out_.velocity[k] = std::copysign(out_.velocity[k], under ? 1 : -1);
      }
    }
    mind_solids(length(move));
  }

  std::uint64_t steps_, noise_key_;
  std::vector<Other> others_;
};

}  // namespace

Outcome step(const Model& model, const std::vector<Boid>& boids, std::size_t index,
             std::uint64_t steps, const OwnValues& own) {
  return Step(model, boids, index, steps, own).run();
}

}  // namespace volery::reference
