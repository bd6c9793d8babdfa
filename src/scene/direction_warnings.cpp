// Streams, formations and cues that would run, but not as their author means them to.
#include <algorithm>
#include <numbers>
#include <utility>

#include "base/text.hpp"
#include "base/trig.hpp"
#include "scene/checks.hpp"
#include "scene/scales.hpp"

namespace volery {
namespace {

void warn_of_leader(const Lookup& formation, std::vector<std::string>& warnings) {
  const std::string leader = formation.get("behind").text();
  const Key species{Section::kSpecies, std::string(last_part(leader)), ""};
  if (leader.starts_with("goals.") || !formation.settings().find(species) ||
      formation.item_of(species).number("count") > 0)
    return;
  warnings.push_back(fmt::format("{}{} has no leader until {}, whose count is 0, gets a boid",
                                 formation.origin("behind").prefix(), formation.path(),
                                 species.path()));
}

/// Warns if a number, as the item or any cue gives it, fails a test.
void warn_of_number(const Lookup& item, std::string_view key, bool (*is_bad)(double, double),
                    double limit, std::string_view consequence,
                    std::vector<std::string>& warnings) {
  const auto check = [&](const Lookup& owner, const std::string& within) {
    if (const auto found = owner.item().keys.find(within); found != owner.item().keys.end())
      if (const auto& [value, origin] = found->second; is_bad(value.number(), limit))
        warnings.push_back(fmt::format("{}{} is {:g}, {}", origin.prefix(), owner.path(within),
                                       value.number(), consequence));
  };
  check(item, std::string(key));
  for (const Lookup& cue : item.all(Section::kCues))
    check(cue, std::string(kCuePrefix) + item.path(key));
}

void warn_of_weak_formation(const Lookup& formation, std::vector<std::string>& warnings) {
  const double usual = 2 * formation.number("rate") * top_speed(formation);
  warn_of_number(
      formation, "weight", [](double weight, double limit) { return weight > 0 && weight < limit; },
      usual / 20,
      fmt::format("which is too weak to hold a shape; it is an acceleration, by default {:g}",
                  usual),
      warnings);
}

void warn_of_fast_stream(const Lookup& goal, std::vector<std::string>& warnings) {
  if (!is_stream(goal)) return;
  warn_of_number(
      goal, "speed", [](double speed, double limit) { return speed > limit; }, top_speed(goal),
      fmt::format("but no speed.max is above {:g}", top_speed(goal)), warnings);
}

void warn_of_fast_rim(const Lookup& formation, std::vector<std::string>& warnings) {
  if (!formation.given("spin") || !formation.applies("spin")) return;
  const Vec3d spin = angles(formation, "spin") * (std::numbers::pi / 180),
              scale = extent(formation, "scale");
  const Vec3d rotation = angles(formation, "rotation");
  std::vector<Vec3d> points = points_of(formation.get("points"));
  if (const auto& mesh = formation.item().asset.mesh)
    points = {mesh->vertices.begin(), mesh->vertices.end()};
  double rim = 0;
  for (const Vec3d& point : points) {
    Vec3d arm = point * scale;
    for (int axis = 0; axis < 3; ++axis) {
      const auto [cos, sin] = cos_sin(rotation[axis]);
      double &a = arm[(axis + 1) % 3], &b = arm[(axis + 2) % 3];
      b = std::exchange(a, a * cos - b * sin) * sin + b * cos;
    }
    rim = std::max(rim, length(cross(spin, arm)));
  }
  if (rim > top_speed(formation))
    warnings.push_back(fmt::format(
        "{}{} moves the rim at {:.3g}, but no speed.max is above {:g}, so the shape will shrink",
        formation.origin("spin").prefix(), formation.path("spin"), rim, top_speed(formation)));
}

void warn_of_empty_cue(const Lookup& cue, std::vector<std::string>& warnings) {
  const auto first = cue.item().keys.lower_bound(kCuePrefix);
  if (first == cue.item().keys.end() || !first->first.starts_with(kCuePrefix))
    warnings.push_back(
        fmt::format("{}{} has no effect: it needs a key such as set.world.camera.zoom",
                    cue.item().origin.prefix(), cue.path()));
}

}  // namespace

void warn_of_direction(Section section, const Lookup& item, std::vector<std::string>& warnings) {
  if (section == Section::kGoals) warn_of_fast_stream(item, warnings);
  if (section == Section::kCues) warn_of_empty_cue(item, warnings);
  if (section != Section::kFormations) return;
  warn_of_leader(item, warnings);
  warn_of_weak_formation(item, warnings);
  warn_of_fast_rim(item, warnings);
}

}  // namespace volery
