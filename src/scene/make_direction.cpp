#include "scene/make_direction.hpp"

#include "base/random.hpp"
#include "scene/checks.hpp"
#include "scene/make_fauna.hpp"
#include "scene/scales.hpp"

namespace volery {
namespace {

std::uint32_t tag_of(std::string_view name, std::uint64_t hash) {
  for (const unsigned char byte : name) hash = mix(hash + byte);
  return static_cast<std::uint32_t>(hash) | 1;
}

std::shared_ptr<const SpotSet> spot_set_of(const Lookup& in, const Formation* before) {
  const std::shared_ptr<const Mesh>& mesh = in.item().asset.mesh;
  if (!mesh) {
    const std::vector<Vec3d> points = points_of(in.get("points"));
    return std::make_shared<const SpotSet>(std::vector<Vec3f>(points.begin(), points.end()));
  }
  if (before && before->spots && before->spots->mesh() == mesh.get()) return before->spots;
  auto spots = std::make_shared<const SpotSet>(mesh, in.dimensions());
  if (spots->capacity() == 0)
    in.refuse("file", in.dimensions() == 3
                          ? "has no area to spread spots over"
                          : "has no area as seen along z, and " + in.cite_dimensions());
  return spots;
}

}  // namespace

std::shared_ptr<const Stream> make_stream(const Lookup& goal) {
  return std::make_shared<const Stream>(
      Stream{Spline::through(points_of(goal.get("path")), goal.get("loop").flag()),
             goal.number("width"), goal.number("rate"), tag_of(goal.name(), 0)});
}

Formation make_formation(const Lookup& in, const Formation* before) {
  Formation out;
  out.name = in.name();
  out.species = affected_roles(in);
  out.weight = in.number("weight");
  out.rate = in.number("rate");
  out.circle = in.number("circle");
  out.leader = subject_of(in, "behind");
  if (out.leader.empty()) {
    out.spots = spot_set_of(in, before);
    out.at = in.vector("at");
    out.scale = extent(in, "scale");
    out.rotation = angles(in, "rotation");
    out.spin = angles(in, "spin");
  } else {
    const Vec3d spacing = vector_of(in.get("spacing"));
    out.spacing_back = spacing[0];
    out.spacing_side = spacing[1];
  }
  out.tag = tag_of(out.name, out.spots ? out.spots->hash() : out.spacing_side > 0);
  return out;
}

Cue make_cue(const Lookup& in) {
  Cue out{in.name(), in.number("time"), in.number("over"), in.is("ease", "linear"), {}, {}};
  for (const auto& [within, setting] : in.item().keys) {
    const std::optional<Key> key = cued_key(Section::kCues, within);
    if (key && key->parameter) {
      out.keys.emplace_back(key->path(), setting.value);
    } else if (key && !setting.value.text().empty()) {
      out.states.emplace_back(key->item.value_or(""), setting.value.text());
    }
  }
  return out;
}

}  // namespace volery
