"""Keeps the defaults of a scene from biasing a fit.

A default suits a made-up flock in a box of 100, and says nothing of real animals. So a limit that
the scene leaves unset comes from the tracks, and any other unset number that steers is fitted too.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._keys import key
from ._moves import seam_jumps
from ._native import Error
from ._prediction import Predictor, is_random, species_prefix
from ._scene import Scene
from ._tracks import Tracks

_BOX = ("world.size", "world.origin", "world.edges")
_FRAMES_TO_TRY = 24
_NUDGE = 0.1
_LEAST_EFFECT = 1e-3  # of a nudged key on the predictions, in root mean square


def with_box_of(tracks: Tracks, scene: Scene) -> Scene:
    """Takes what the scene doesn't say of its box and its step from the tracks."""
    changes: dict[str, Any] = {"world.dt": tracks.interval}
    points = tracks.positions[~np.isnan(tracks.positions[..., 0])]
    if tracks.scene:
        changes |= {path: tracks.scene.get(path) for path in _BOX}
    elif len(points):
        changes["world.edges"] = [
            "wrap" if jumps else "open" for jumps in seam_jumps(tracks.positions)
        ]
        if not scene.is_set("world.size"):
            low = scene.get("world.origin") if scene.is_set("world.origin") else points.min(axis=0)
            # The margin keeps the outermost animals inside once they are rounded to floats.
            margin = 1e-4 * max(np.ptp(points, axis=0).max(), 1e-9)
            changes |= {
                "world.origin": low - np.float64(margin),
                "world.size": points.max(axis=0) - low + 2 * margin,
            }
    return Scene(scene, {path: value for path, value in changes.items() if not scene.is_set(path)})


def without_defaults(
    tracks: Tracks, scene: Scene, paths: Sequence[str], *, speeding: bool
) -> tuple[Scene, list[str]]:
    """A scene in which no default steers, and the further keys that it needs fitted."""
    prefix = species_prefix(scene)
    speeds = np.linalg.norm(tracks.velocities - scene.get("world.wind"), axis=-1)
    speeds = speeds[speeds > 0]
    if not len(speeds):
        raise Error("the animals never move")
    usual, steering = float(np.median(speeds)), scene.get(prefix + "steering")
    _check_reach(scene, paths)

    def unset(values: dict[str, float]) -> dict[str, float]:
        whole = {prefix + name: value for name, value in values.items()}
        return {
            path: value
            for path, value in whole.items()
            if scene.applies(path) and not scene.is_set(path)
        }

    # The limits are the slowest and the fastest that was seen. They are exact for animals that have
    # such limits, and hardly ever bind for others.
    low, high = (scene.get(prefix + name) for name in ("speed.min", "speed.max"))
    low = low if scene.is_set(prefix + "speed.min") else 0
    high = high if scene.is_set(prefix + "speed.max") else math.inf
    is_constant = steering in ("vicsek", "couzin")
    limits = unset(
        {
            "speed.min": min(speeds.min(), high),
            "speed.max": usual if is_constant else max(speeds.max(), low),
        }
    )
    # Other defaults follow the top speed, and a tracker's glitch shouldn't decide where they start.
    typical = unset({"speed.max": max(min(speeds.max(), 1.5 * usual), low), "cruise.speed": usual})
    starts = Scene(scene, typical)
    open_paths = [
        path for path in starts.paths() if not scene.is_set(path) and _is_open(starts, path)
    ]
    values = {path: starts.get(path) for path in open_paths} | limits
    # Reynolds's rules steer toward the top speed, so there it is more than a limit.
    candidates = [
        path
        for path in open_paths
        if path not in paths
        and (path not in limits or (steering == "reynolds" and path.endswith(".max")))
    ]
    further = _those_that_steer(tracks, Scene(scene, values), candidates, speeding=speeding)
    kept = {path: value for path, value in values.items() if path in (*paths, *further, *limits)}
    return Scene(scene, kept), further


def _check_reach(scene: Scene, paths: Sequence[str]) -> None:
    """The search is local, so it can't find how far animals see from a default in another unit."""
    prefix = species_prefix(scene)
    reaches = [prefix + name for name in ("vision.radius", "separation.radius", "zones.attraction")]
    reaches = [path for path in reaches if scene.applies(path)]
    is_given = any(scene.is_set(path) or path in paths for path in reaches)
    if not is_given and scene.get(prefix + "steering") != "none":
        raise Error(
            f"fit needs {reaches[0]}, in the tracks' unit (to fit it, add it to keys with a guess)"
        )


def _is_open(scene: Scene, path: str) -> bool:
    """Whether it is a number of the model whose default isn't simply "off" or "no limit"."""
    # The damping only rescales the weights and the inertia.
    is_fixed = path.startswith("world.") or path.endswith((".mass", ".turning.damping"))
    if is_fixed or key(path).type != "number":
        return False
    value = scene.get(path)
    return (
        scene.applies(path)
        and not is_random(path)
        and value != key(path).high
        and 0 < abs(value) < math.inf
    )


def _those_that_steer(
    tracks: Tracks, scene: Scene, paths: Sequence[str], *, speeding: bool
) -> list[str]:
    predictor = Predictor(tracks, scene, speeding=speeding)
    frames = range(1, len(tracks.times), max(1, len(tracks.times) // _FRAMES_TO_TRY))
    usual = np.nan_to_num(predictor.predict({}, frames))
    least = _LEAST_EFFECT * np.linalg.norm(usual)

    def steers(path: str) -> bool:
        try:
            nudged = predictor.predict({path: scene.get(path) * (1 - _NUDGE)}, frames)
        except Error:
            return False  # It is a bound that can't move, such as a zone that would pass another.
        return bool(np.linalg.norm(np.nan_to_num(nudged) - usual) > least)

    return [path for path in paths if steers(path)]
