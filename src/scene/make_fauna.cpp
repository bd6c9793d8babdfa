#include "scene/make_fauna.hpp"

#include <algorithm>

#include "scene/checks.hpp"
#include "scene/scales.hpp"

namespace volery {
namespace {

std::uint32_t state_index(const Species& species, const Value& name) {
  const auto named = [&](const Role& state) { return state.name == name.text(); };
  return std::find_if(species.states.begin(), species.states.end(), named) - species.states.begin();
}

Trigger make_trigger(const Lookup& in, const Species& species, const std::string& name) {
  const std::string table = "triggers." + name + '.';
  Trigger out;
  out.name = name;
  out.to = state_index(species, in.get(table + "to"));
  const Value from = in.get(table + "from"), after = in.get(table + "after");
  for (const Value& state : from.list()) out.from |= 1U << state_index(species, state);
  out.from &= ~(1U << out.to);
  for (int end = 0; end < 2; ++end)
    out.after[end] = (after.is_list() ? after.list()[end] : after).number();
  out.rate = in.number(table + "rate");
  out.near_to = subject_of(in, table + "near");
  out.far_from = subject_of(in, table + "far");
  out.radius = in.number(table + "radius");
  out.follows = in.number(table + "follows");
  out.delay = in.number(table + "delay");
  using enum EventKind;
  if (const int on = in.choice<int>(table + "on"); on > 0)
    out.on = std::array{kLanded, kArrived, kCaught, kHit}[on - 1];
  return out;
}

}  // namespace

std::uint32_t index_in(const Lookup& any, Section section, std::string_view name) {
  const ByName<Item>& all = any.settings().items(section);
  return static_cast<std::uint32_t>(std::distance(all.begin(), all.find(name)));
}

SpeciesSet affected_roles(const Lookup& place) {
  // A formation's default leaves out its leader.
  const auto is_limited = [&](std::string_view key) {
    return place.given(key) || (key == "species" && place.given("behind"));
  };
  if (!is_limited("species") && !is_limited("states")) return SpeciesSet().set();
  const auto listed_in = [&](std::string_view key) {
    return [names = is_limited(key) ? std::optional(place.get(key))
                                    : std::nullopt](const std::string& name) {
      const auto is_it = [&](const Value& listed) { return listed.text() == name; };
      return !names || std::any_of(names->list().begin(), names->list().end(), is_it);
    };
  };
  const auto is_listed_species = listed_in("species"), is_listed_state = listed_in("states");
  const bool lists_states = place.given("states");
  const ByName<Item>& all = place.settings().items(Section::kSpecies);
  SpeciesSet roles;
  std::size_t species = 0, role = all.size();
  for (const auto& [name, item] : all) {
    const std::vector<std::string> states = item.names_under("states");
    const bool named = is_listed_species(name);
    bool whole = named && (!states.empty() || !lists_states);
    for (const std::string& state : states) {
      roles[role] = named && is_listed_state(state);
      whole = roles[role++] && whole;
    }
    roles[species++] = whole;
  }
  return roles;
}

void fill_triggers(const Lookup& in, Species& out) {
  if (out.states.empty()) return;
  out.start = state_index(out, in.get("start"));
  for (const std::string& name : in.item().names_under("triggers"))
    out.triggers.push_back(make_trigger(in, out, name));
}

Perch make_perch(const Lookup& in, const Bounds& bounds) {
  Perch out{in.name(), {}, {}, in.number("spacing"), {}};
  const Value points = in.get("points");
  for (const Value& point : points.list()) out.spots.emplace_back(vector_of(point));
  if (in.applies("on")) {
    const Value obstacles = in.get("on");
    for (const Value& name : obstacles.list()) out.on.push_back("obstacles." + name.text());
    std::sort(out.on.begin(), out.on.end());
    out.on.erase(std::unique(out.on.begin(), out.on.end()), out.on.end());
  }
  if (in.applies("at")) {
    const Vec3d at = in.vector("at"), gap = unit(in.vector("to") - at) * in.number("spacing");
    out.along = Vec3f(unit(gap));
    out.spots.resize(static_cast<std::size_t>(spots_of(in)));
    for (std::size_t i = 0; i < out.spots.size(); ++i)
      out.spots[i] = Vec3f(at + gap * static_cast<double>(i));
  }
  for (Vec3f& spot : out.spots) spot = bounds.confined(spot);
  return out;
}

Emitter make_emitter(const Lookup& in) {
  const Vec3d heading = in.vector("heading");
  return {in.name(),
          index_in(in, Section::kSpecies, in.get("species").text()),
          in.vector("at"),
          in.number("radius"),
          length(heading) > 0 ? std::optional(unit(heading)) : std::nullopt,
          in.number("rate"),
          static_cast<std::uint32_t>(in.get("limit").whole())};
}

Sink make_sink(const Lookup& in) {
  return {in.name(), in.vector("at"), in.number("radius"), affected_roles(in)};
}

}  // namespace volery
