#include "scene/reference.hpp"

#include "base/text.hpp"
#include "scene/key.hpp"

namespace volery {
namespace {

constexpr std::string_view kOpening = R"(# Scene keys

<!-- Made from the parameter table in src/scene by tools/scene_reference.cpp. Don't edit it. -->

A scene is a TOML file. Every key has a default, so `[species.bird]` alone is a scene.

```toml
format = 1  # optional

[world]
size = [200, 120]

[species.fish]
vision = { radius = 4, angle = 270 }
flees.shark = {}  # naming the other species turns the urge on

[species.shark]
count = 2
chases.fish = { radius = 30 }

[obstacles.rock]
shape = "sphere"
at = [100, 60]
radius = 10
```

- A key's dotted path is its one name, as in `--set species.fish.vision.radius=6`.
- Keys and the words that they take ignore letter case. Names, as of species or states,
  keep theirs, and can't hold dots or control characters.
- `[species.NAME.states.STATE]` takes any of a species' keys but `count`, `spawn`, `lod`, `start` and
  `triggers`: see [states and triggers](../how-to/fauna.md).
- Lengths are in the scene's own units. Every vector has as many numbers as the world has axes.
- A file's path is relative to the scene's file, and in `--set` to the working folder.
- An unknown key is an error. A key that lacks what it needs has no effect, and gets a warning.
- An editor that takes JSON Schemas for TOML completes keys from [scene.schema.json](../scene.schema.json).
  With Taplo, start the file with `#:schema PATH`.
- A scene file holds at most 16 MiB, and 100,000 dots in its keys and headers.
)";

std::string row(const Parameter& parameter, const Key& key) {
  std::string name = key.within;
  if (const std::size_t star = name.find('*'); star != std::string::npos)
    name.replace(star, 1, Nesting(key.within).is_pursuit() ? "OTHER" : "NAME");
  std::string meaning(parameter.help);
  if (parameter.applies.holds) meaning += fmt::format(" Needs {}.", parameter.applies.needs);
  const std::string fallback = parameter.derive ? std::string(parameter.derivation)
                                                : fmt::format("`{}`", parameter.constant.to_toml());
  return fmt::format("| `{}` | {} | {} | {} | {} |\n", name, meaning, parameter.unit, fallback,
                     allowed_values(parameter));
}

}  // namespace

std::string scene_reference() {
  std::string page(kOpening);
  for (const Section section : kSections) {
    page += fmt::format("\n## `[{}]`\n\n", Key{section, "NAME", ""}.path());
    page += "| Key | Meaning | Unit | Default | Takes |\n|---|---|---|---|---|\n";
    for (const Parameter& parameter : parameters())
      if (const Key key = parse_key(parameter.pattern);
          key.section == section && Nesting(key.within).state.empty())
        page += row(parameter, key);
  }
  return page;
}

}  // namespace volery
