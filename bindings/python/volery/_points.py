"""The combinations of values that a sweep tries, and their seeds."""

from __future__ import annotations

import hashlib
import itertools
import json
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from ._arrays import whole
from ._keys import keys
from ._native import Error
from ._scene import Scene, plain_value

if TYPE_CHECKING:
    import pandas as pd

Point: TypeAlias = dict[str, Any]
Values: TypeAlias = "Mapping[Any, Any] | Iterable[Mapping[str, Any]] | pd.DataFrame"

_SECTIONS = {"format"} | {key.path.partition(".")[0] for key in keys()}


def is_path(name: str) -> bool:
    """Whether a swept name is the scene's. Any other is for the user's own functions."""
    return "." in name or name.lower() in _SECTIONS


def points_of(values: Values) -> list[Point]:
    """They all have the same names, in the same order."""
    points = _grid(values) if isinstance(values, Mapping) else _listed(values)
    if "world.seed" in map(str.lower, points[0]):
        raise Error("world.seed can't be among the values; pass seeds instead")
    return points


def _listed(sets: Any) -> list[Point]:
    if hasattr(sets, "to_dict"):
        sets = sets.to_dict("records")
    listed = list(sets) if isinstance(sets, Iterable) else [sets]
    if not all(
        isinstance(each, Mapping) and all(isinstance(n, str) for n in each) for each in listed
    ):
        raise TypeError(
            "values must be a dict of paths and lists, or a list of dicts of paths and values"
        )
    if not listed:
        raise Error("the list of values is empty")
    for place, each in enumerate(listed):
        if odd := sorted(each.keys() ^ listed[0].keys()):
            raise Error(
                f"the sets 0 and {place} differ in whether they have {odd[0]}; give it in all"
            )
    return [{name: each[name] for name in listed[0]} for each in listed]


def _grid(values: Mapping[Any, Iterable[Any]]) -> list[Point]:
    axes = [_axis(paths, entries) for paths, entries in values.items()]
    swept = [path for axis in axes for path in axis[0]]
    if twice := [path for path in swept if swept.count(path) > 1]:
        raise Error(f"{twice[0]} is swept twice")
    return [
        {path: value for part in parts for path, value in part.items()}
        for parts in itertools.product(*axes)
    ]


def _axis(paths: str | tuple[str, ...], entries: Iterable[Any]) -> list[Point]:
    names = paths if isinstance(paths, tuple) else (paths,)
    if not all(isinstance(name, str) for name in names):
        raise TypeError(f"a key's path must be a text, not {paths!r}")
    if isinstance(entries, str | Mapping) or not isinstance(entries, Iterable):
        raise TypeError(f"{paths} needs a list of values, not {entries!r}")
    points = []
    for entry in entries:
        parts = entry if isinstance(paths, tuple) else (entry,)
        if isinstance(parts, str) or not hasattr(parts, "__len__") or len(parts) != len(names):
            raise Error(f"{paths} needs {len(names)} values at a time, not {entry!r}")
        points.append(dict(zip(names, parts, strict=True)))
    if not points:
        raise Error(f"{paths} has no values")
    return points


def seeds_of(seeds: int | Iterable[int] | None, scene: Scene) -> list[int]:
    if seeds is None:
        return [scene.get("world.seed")]
    if not isinstance(seeds, Iterable):
        return list(range(whole("seeds", seeds, 1)))
    listed = [whole("a seed", seed, -(2**63)) for seed in seeds]
    if not listed or len(set(listed)) < len(listed):
        raise Error("seeds must hold at least one seed, and none twice")
    return listed


def independent(seeds: list[int], points: list[Point]) -> list[list[int]]:
    """Other seeds for each point. They follow from its values, so more points leave them alone."""
    repeats: Counter[str] = Counter()
    all_seeds = []
    for point in points:
        text = json.dumps({name: cell(value) for name, value in point.items()}, sort_keys=True)
        repeats[text] += 1
        all_seeds.append([_hashed(f"{text} {repeats[text]} {seed}") for seed in seeds])
    return all_seeds


def _hashed(text: str) -> int:
    """Of 48 bits, which a table keeps even as a float."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:6], "little")


def cell(value: Any) -> Any:
    """A value in a form that pandas can group by."""
    if callable(value):
        return getattr(value, "__name__", type(value).__name__)
    if isinstance(value, Mapping | os.PathLike) or value is None:
        return str(value)
    value = plain_value("a value", value)
    return tuple(cell(entry) for entry in value) if isinstance(value, list) else value
