"""Writes a GDScript property for each key of the schema, with its hint and its class help."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Key = dict[str, Any]

MARK = "# The build adds a property for each key here.\n"
NESTED = ("flees.", "chases.", "pairs.", "states.", "triggers.")
OF_A_FLOCK = ("count", "spawn.")
OF_ALL_STATES = ("start", "look.forward", "lod.")
# A flock takes its model as a resource, and Godot draws no trails.
UNUSED = ("look.model", "look.trail")


@dataclass(frozen=True)
class Choice:
    """The keys under `table` that start with one of `only` and with none of `but`."""

    table: str
    but: tuple[str, ...] = ()
    only: tuple[str, ...] = ("",)


# A node's transform stands for `at`, and Godot does the drawing.
CHOICES = {
    "world": Choice("world.", ("look.", "camera.")),
    "flock": Choice("species.*.", ("spawn.at",), OF_A_FLOCK),
    "species": Choice("species.*.", (*NESTED, *OF_A_FLOCK, *UNUSED)),
    "state": Choice("species.*.", (*NESTED, *OF_A_FLOCK, *OF_ALL_STATES, *UNUSED)),
    "trigger": Choice("species.*.triggers.*."),
    "flee": Choice("species.*.flees.*."),
    "chase": Choice("species.*.chases.*."),
    "pair": Choice("species.*.pairs.*."),
    "goal": Choice("goals.*.", ("at",)),
    "obstacle": Choice(
        "obstacles.*.", only=("radius", "weight", "inside", "velocity", "spin", "species", "states")
    ),
    "perch": Choice("perches.*.", ("at",)),
    "formation": Choice("formations.*.", ("at", "file", "rotation", "scale")),
    "emitter": Choice("emitters.*.", ("at",)),
    "sink": Choice("sinks.*.", ("at",)),
}

# Godot has a function of this name.
RENAMED = {"seed": "random_seed"}

# The inspector hides a key that another choice rules out. One that waits for a weight stays, since
# a new list would end the drag of that weight's slider.
CHOICES_THAT_HIDE = ("steering", "gait", "a point", "a solid but")


def type_of(key: Key, dimensions: int) -> str:
    return {
        "flag": "bool",
        "whole": "int",
        "number": "float",
        "vector": f"Vector{dimensions}",
        "number_or_vector": "float" if dimensions == 2 else "Vector3",
        "number_or_range": "Vector2",
        "numbers": "PackedFloat64Array",
        "points": f"PackedVector{dimensions}Array",
        "species_names": "PackedStringArray",
        "names": "PackedStringArray",
        "colors": "PackedColorArray",
    }.get(key["type"], "String")


def type_constant(name: str) -> str:
    words = name.replace("Packed", "Packed_").replace("Array", "_Array")
    return f"TYPE_{words.upper()}"


def hint_of(key: Key) -> tuple[str, str]:
    if key["type"] in ("word", "word_per_axis"):
        kind = "ENUM" if key["type"] == "word" else "ENUM_SUGGESTION"
        return kind, ",".join(key["choices"])
    unit = key["unit"].replace("length", "u").replace("degrees", "°").replace("radians", "rad")
    parts = [f"suffix:{unit}"] if unit else []
    low, high = key["usual_low"], key["usual_high"]
    if key["type"] not in ("number", "whole") or low == high:
        return "NONE", ",".join(parts)
    step = 1 if key["type"] == "whole" else 0.0001 if high < 1 else 0.001
    parts += ["or_less"] * (float(key["low"]) < low) + ["or_greater"] * (float(key["high"]) > high)
    return "RANGE", ",".join([f"{low:.10g}", f"{high:.10g}", str(step), *parts])


def help_of(name: str, key: Key) -> str:
    """Brackets would be read as markup."""
    text = key["meaning"] + (f" Needs {key['needs']}." if key["needs"] else "")
    if key["path"] not in ("world.size", "world.origin", "world.edges", "species.*.look.shape"):
        text += " Default: " + (key["default_text"].strip('"') or "none") + "."
    text = text.replace("[", "(").replace("]", ")") + f" In a scene file: [code]{name}[/code]."
    return textwrap.fill(text, 100, initial_indent="## ", subsequent_indent="## ")


def declaration(name: str, key: Key, dimensions: int) -> str:
    hint, details = hint_of(key)
    variable = RENAMED.get(name, name.replace(".", "_"))
    return (
        f"{help_of(name, key)}\n"
        f'@export_custom(PROPERTY_HINT_{hint}, "{details}", PROPERTY_USAGE_EDITOR)\n'
        f"var {variable}: {type_of(key, dimensions)}:\n"
        f'\tget:\n\t\treturn _table.value_of(&"{variable}")\n'
        f'\tset(value):\n\t\t_table.set_value(&"{variable}", value)\n'
    )


def chosen(schema: list[Key], choice: Choice) -> Iterator[tuple[str, Key]]:
    for key in schema:
        name = key["path"].removeprefix(choice.table)
        if name != key["path"] and name.startswith(choice.only) and not name.startswith(choice.but):
            yield name, key


def with_properties(script: str, kind: str, schema: list[Key], dimensions: int) -> str:
    groups: dict[str, list[str]] = {"": []}
    rows = []
    for name, key in chosen(schema, CHOICES[kind]):
        group = name.partition(".")[0] if "." in name else ""
        heading = f'@export_group("{group.title()}", "{group}_")'
        groups.setdefault(group, [heading]).append(declaration(name, key, dimensions))
        hides = str(any(choice in key["needs"] for choice in CHOICES_THAT_HIDE)).lower()
        row = f'["{name}", {type_constant(type_of(key, dimensions))}, {hides}]'
        rows.append(f'\t\t&"{RENAMED.get(name, name.replace(".", "_"))}": {row},\n')
    declarations = "\n".join(line for lines in groups.values() for line in lines)
    table = f"\n\nfunc _properties() -> Dictionary:\n\treturn {{\n{''.join(rows)}\t}}\n"
    return script.replace(MARK, declarations) + table
