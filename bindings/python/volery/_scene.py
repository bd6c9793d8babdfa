"""Scenes, from names, files and dicts."""

from __future__ import annotations

import difflib
import os
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import grid, indices, rows
from ._baked_model import BakedModel, baked_model_of
from ._curves import tabulated
from ._native import Error

FilePath: TypeAlias = "str | os.PathLike[str]"
Keys: TypeAlias = Mapping[str, Any]
SceneLike: TypeAlias = "Scene | FilePath | Keys"

_NAMED_SECTIONS = (
    "species",
    "goals",
    "obstacles",
    "perches",
    "emitters",
    "sinks",
    "observers",
    "formations",
    "cues",
)


def _error(code: str, path: str, message: str) -> Error:
    error = Error(message)
    error.code, error.path = code, path
    return error


def plain_value(path: str, value: Any) -> Any:
    """A flag, number, text or list, without NumPy's types."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, list | tuple):
        return [plain_value(path, entry) for entry in value]
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        message = f"{path} can't be {value}, which doesn't fit a signed 64-bit number"
        raise _error("bad_value", path, message)
    if not isinstance(value, int | float | str):
        raise TypeError(f"{path} must be a flag, number, text or list, not {value!r}")
    return value


def _flatten(keys: Keys, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each path with its value. A table comes before its keys, with `{}` for a value."""
    if not isinstance(keys, Mapping):
        raise TypeError(f"keys must be a dict of paths and values, not {keys!r}")
    for name, value in keys.items():
        if not isinstance(name, str):
            raise TypeError(f"a key's path must be a text, not {name!r}")
        if isinstance(value, Mapping):
            yield prefix + name, {}
            yield from _flatten(value, f"{prefix}{name}.")
        elif value is None or callable(value):
            yield prefix + name, value
        else:
            yield prefix + name, plain_value(prefix + name, value)


def _item_of(path: str) -> str | None:
    """The named item that a key is within, such as "species.fish"."""
    section, name, *within = [*path.split("."), ""]
    if section.lower() not in _NAMED_SECTIONS or within in ([], [""]):
        return None
    return f"{section}.{name}"


def _check_item(scene: _native.Scene, path: str) -> None:
    """Refuses a key of an item that the scene lacks, or a misspelled species would become one."""
    if not (item := _item_of(path)):
        return
    section, name = item.split(".")
    names = scene.names(section)
    if name not in names:
        nearest = difflib.get_close_matches(name, names, 1)
        hint = f"did you mean {nearest[0]}?" if nearest else f"it has {', '.join(names) or 'none'}"
        message = f'the scene has no {item} ({hint}); to add it, set "{item}" to a dict of its keys'
        raise _error("not_found", item, message)


def edits_of(world: _native.World, changes: Keys) -> list[tuple[str, Any]]:
    """A batch for a running world. Only a function or a mistake makes it copy the whole scene."""
    edits = []
    added = set()
    sampled: Scene | None = None
    for path, value in sorted(_flatten(changes), key=lambda entry: callable(entry[1])):
        if value == {}:
            if path.lower() in _NAMED_SECTIONS:
                continue
            added.add(path)
        if (item := _item_of(path)) and item not in added and not world.has_item(path):
            _check_item(world.scene(), path)
        if callable(value):
            sampled = sampled or Scene(Scene._of(world.scene()), changes)
            edits.append((path, sampled.get(path)))
        else:
            edits.append((path, value))
    return edits


def _apply(scene: _native.Scene, keys: Keys, *, adds_items: bool) -> None:
    # A function comes after the radius that it is sampled to.
    for path, value in sorted(_flatten(keys), key=lambda entry: callable(entry[1])):
        if not adds_items:
            _check_item(scene, path)
        if value is None:
            scene.erase(path)
        elif callable(value):
            scene.set(path, _native.Value(tabulated(scene, path, value)))
        elif value == {}:
            if path.lower() not in _NAMED_SECTIONS:
                scene.add(path)
        elif path == "format":
            _native.Scene.from_text(f"format = {value!r}", "")
        else:
            scene.set(path, _native.Value(value))


class Scene:
    """What to simulate: keys named by dotted paths, such as `species.fish.cohesion.weight`.

    A scene never changes. It holds the contents of the meshes, terrains and models that it names,
    so a pickled one needs no files.

    Args:
        source: A built-in scene's name, a TOML file, a checkpoint, another scene, or a dict of
            keys. A dict may be nested as the TOML is, or use dotted paths, or both. A pair
            rule's `pull` or `align` may be a function of the distance, which is sampled at once.
        changes: Keys that override the source's. None returns a key to its default, or removes
            an item. Only a dict of its keys adds a species, goal or obstacle.
    """

    __module__ = "volery"

    def __init__(self, source: SceneLike, changes: Keys | None = None) -> None:
        if isinstance(source, Scene):
            self._native: _native.Scene = _native.Scene(source._native)
        elif isinstance(source, Mapping):
            self._native = _native.Scene()
            _apply(self._native, source, adds_items=True)
        elif isinstance(source, str | os.PathLike):
            self._native = _native.Scene.load(os.fspath(source))
        else:
            raise TypeError(f"a scene must be a name, a path or a dict, not {source!r}")
        if changes is not None:
            _apply(self._native, changes, adds_items=False)

    @classmethod
    def _of(cls, native: _native.Scene) -> Scene:
        scene = cls.__new__(cls)
        scene._native = native
        return scene

    @classmethod
    def from_text(cls, toml: str, folder: FilePath = "") -> Scene:
        """Reads TOML. The files that it names are relative to `folder`."""
        return cls._of(_native.Scene.from_text(toml, folder))

    def get(self, path: str) -> Any:
        """The value that a key was given, or else its default."""
        return self._native.get(path)

    def with_mesh(self, name: str, vertices: ArrayLike, triangles: ArrayLike) -> Scene:
        """A copy in which `obstacles.NAME` is a mesh of (n, 3) vertices and (m, 3) indices."""
        scene = Scene(self)
        scene._native.set_mesh(name, rows("vertices", vertices, 3), indices("triangles", triangles))
        return scene

    def with_heights(self, name: str, heights: ArrayLike) -> Scene:
        """A copy in which `obstacles.NAME` is a terrain of `heights[z, x]`. NaN is a hole."""
        scene = Scene(self)
        scene._native.set_heights(name, *grid("heights", heights))
        return scene

    def prepared(self) -> Scene:
        """A copy whose meshes, hulls and terrains are baked. Other threads run meanwhile."""
        scene = Scene(self)
        scene._native.prepare()
        return scene

    def model(self, species: str) -> BakedModel | None:
        """A species' `look.model` with the clips that it plays, or None if it has none."""
        native = self._native.model(species)
        return baked_model_of(native) if native else None

    def is_set(self, path: str) -> bool:
        """Whether a key was given, and so doesn't take its default."""
        return self._native.is_set(path)

    def applies(self, path: str) -> bool:
        """Whether a key has what it needs to have an effect."""
        return self._native.applies(path)

    def paths(self) -> list[str]:
        """The path of every key that the scene's items take."""
        return self._native.paths()

    def names(self, section: str = "species") -> list[str]:
        """The sorted names under a table such as "species", "goals" or "species.bee.states"."""
        return self._native.names(section)

    def warnings(self) -> list[str]:
        """What is legal but probably not meant, such as a key with no effect."""
        return self._native.warnings()

    def to_toml(self, folder: FilePath = "") -> str:
        """The keys that were given, as TOML for a file in `folder`."""
        return self._native.to_toml(folder)

    def __getstate__(self) -> bytes:
        return self._native.to_bytes()

    def __setstate__(self, state: bytes) -> None:
        self._native = _native.Scene.from_bytes(state)

    def __repr__(self) -> str:
        return f"<volery.Scene of {', '.join(self.names()) or 'no species'}>"


def scenes() -> dict[str, str]:
    """The built-in scenes' names, each with a line that describes it."""
    return _native.scenes()
