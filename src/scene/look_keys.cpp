// How a scene is drawn. None of these keys changes the motion.
#include <array>
#include <iterator>

#include "scene/playlists.hpp"
#include "scene/row.hpp"
#include "scene/scales.hpp"

namespace volery {
namespace {

Value night_sky(const Lookup& /*world*/) { return Value::List{Value("#0b1020"), Value("#1b2745")}; }

Value body_length(const Lookup& species) {
  const double radius = species.number("body.radius");
  return radius > 0 ? 3 * radius : 0.3 * neighborhood(species);
}

bool has_model(const Lookup& species) { return species.given("look.model"); }

Value own_color(const Lookup& species) {
  if (has_model(species)) return "#ffffff";
  constexpr std::array kPalette{"#7fd4ff", "#ff8a65", "#ffd866", "#8be28b", "#d49bff", "#ff8fc7"};
  const auto& all = species.settings().items(Section::kSpecies);
  return kPalette[std::distance(all.begin(), all.find(species.name())) % kPalette.size()];
}

Value coloring(const Lookup& species) {
  return species.get("look.color").is_list() ? "boid" : "species";
}

Value bank(const Lookup& species) {
  if (has_model(species)) return species.is("gait", "fly") ? 1.0 : 0.0;
  const auto is = [&](std::string_view shape) { return species.is("look.shape", shape); };
  return is("cow") || is("sheep") || is("dog") ? 0.0 : 1.0;
}

Value beat(const Lookup& species) {
  if (const double rate = has_model(species) ? beat_of_clips(species) : 0; rate > 0) return rate;
  constexpr std::array kByShape{3.0, 4.5, 2.6, 1.1, 13.0, 6.5, 1.4, 2.0, 5.0};
  return kByShape[species.choice<int>("look.shape")];
}

Value stride(const Lookup& species) {
  const double measured = has_model(species) ? stride_of_clips(species) : 0;
  return measured > 0 ? measured : 0.8 * species.number("look.size");
}

constexpr Condition kWithModel{has_model, "look.model"};
constexpr Condition kIn3D{[](const Lookup& world) { return world.dimensions() == 3; },
                          "a 3D world"};
constexpr Condition kSolid{[](const Lookup& obstacle) { return !obstacle.is("shape", "point"); },
                           "a solid"};

}  // namespace

std::vector<Parameter> backdrop_keys() {
  using enum KeyType;
  return {
      Row("world.look.sky", kColors,
          "The background gradient, from the bottom or the horizon upward.")
          .is(night_sky, "night blue"),
      Row("world.look.clouds", kNumber, "The strength of the cloud pattern in the background.")
          .in("", {0, 1})
          .is(0.0)
          .usual(0, 1),
      Row("world.look.land", kColor, "The color of a far landscape under the horizon.")
          .of({"none"})
          .is("none")
          .only(kIn3D),
      Row("world.look.haze", kNumber, "The density of the distance fog. 0 disables it.")
          .in("", {0, 10})
          .is(0.3)
          .usual(0, 2)
          .only(kIn3D),
      Row("world.look.guides", kFlag, "Whether the box, goals and point obstacles are drawn.")
          .is(true),
      Row("world.camera.at", kVector, "The point that the camera looks at.")
          .in(kLength, kAnySign)
          .is(box_center, "the box's center"),
      Row("world.camera.follow", kFlag,
          "Whether the camera tracks the center of all boids instead of camera.at.")
          .is(false),
      Row("world.camera.zoom", kNumber,
          "The zoom factor. At 1 the world's box just fits in the view.")
          .in("", {0.001, 10'000})
          .is(1.0)
          .usual(0.25, 10),
      Row("world.camera.yaw", kNumber,
          "The camera's orbit angle about the vertical axis, to the right from +z.")
          .in("degrees", {-360, 360})
          .is(25.0)
          .usual(-180, 180)
          .only(kIn3D),
      Row("world.camera.pitch", kNumber, "The angle at which the camera looks down.")
          .in("degrees", {-90, 90})
          .is(15.0)
          .usual(-90, 90)
          .only(kIn3D),
  };
}

std::vector<Parameter> look_keys() {
  using enum KeyType;
  return {
      Row("species.*.look.shape", kWord, "The mesh that is drawn for each boid.")
          .of({"dart", "bird", "fish", "cow", "insect", "bat", "sheep", "dog", "pigeon"})
          .is("dart"),
      Row("species.*.look.model", kFile,
          "A glTF model (.glb or .gltf) that is drawn for each boid in place of look.shape.")
          .is("")
          .in_state(InState::kBarred),
      Row("species.*.look.forward", kWord, "The axis that the model faces in its file.")
          .of({"+z", "-z", "+x", "-x"})
          .is("+z")
          .only(kWithModel)
          .in_state(InState::kBarred),
      Row("species.*.look.clip", kNames,
          "The model's clip that loops. Up to four are blended by speed on foot and by effort in "
          "the air, so list the slowest first.")
          .is(default_clips, "those whose names suit the gait, or else the first")
          .only(kWithModel),
      Row("species.*.look.once", kName,
          "A clip that plays once before look.clip, when a boid enters the state or lands in it.")
          .is("")
          .only(kWithModel),
      Row("species.*.look.fade", kNumber, "How long a cross-fade to these clips takes.")
          .in("s", {0, 60})
          .is(0.2)
          .usual(0, 1)
          .only(kWithModel),
      Row("species.*.look.size", kNumber, "The length of the drawn mesh.")
          .in(kLength, kPositive)
          .is(body_length, "3 × body.radius")
          .usual(0.1, 10)
          .in_state(InState::kInherited),
      Row("species.*.look.bank", kNumber,
          "How steeply a boid banks into turns. 0 keeps it upright.")
          .in("", {0, 1})
          .is(bank, "1, or 0 for a cow, sheep or dog, and for a model that doesn't fly")
          .usual(0, 1),
      Row("species.*.look.beat", kNumber,
          "The frequency of the wing or tail animation in level flight.")
          .in("1/s", {0, 1000})
          .is(beat, "that of the model's clip, or by look.shape, such as 4.5 for a bird")
          .usual(0, 15),
      Row("species.*.look.stride", kNumber, "The distance that a boid covers in one walk cycle.")
          .in(kLength, kPositive)
          .is(stride, "that of the model's clip, or 0.8 × look.size")
          .usual(0.1, 5),
      Row("species.*.look.color", kColors,
          "One color, or the stops of a gradient. It tints a model.")
          .is(own_color, "one of six, by the order of the species' names, or white for a model"),
      Row("species.*.look.color_by", kWord,
          "The property that selects a boid's color from the gradient. Headings use a color wheel "
          "instead, and so do states unless look.color has a color for each.")
          .of({"species", "boid", "heading", "speed", "state"})
          .is(coloring, "species, or boid with a gradient"),
      Row("species.*.look.trail", kNumber, "How long a boid's trail lasts. 0 disables trails.")
          .in("s", {0, 3600})
          .is(0.0)
          .usual(0, 5),

      Row("obstacles.*.look.visible", kFlag,
          "Whether the solid is drawn. It stops boids either way.")
          .is(true)
          .only(kSolid),
      Row("obstacles.*.look.color", kColor, "The solid's color.").is("#6b7891").only(kSolid),
      Row("obstacles.*.look.surface", kWord, "The material that the solid is drawn with.")
          .of({"plain", "rock", "leaves", "grass"})
          .is("plain")
          .only(kSolid),
  };
}

}  // namespace volery
