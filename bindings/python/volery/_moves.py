"""What makes the moves of tracked animals differ from their velocities."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._scene import Scene


def wind_of(scene: Scene | None, *, timed: bool) -> NDArray[np.float64]:
    """What to take out of the moves, as three numbers: a world's velocities are through the air."""
    wind = np.array([*(scene.get("world.wind") if scene else [0, 0]), 0][:3], float)
    if wind.any() and not timed:
        warnings.warn(
            "the scene's wind stays in the velocities, since there are no times (give fps)",
            stacklevel=4,
        )
    return wind if timed else np.zeros(3)


def warn_of_seams(positions: NDArray[Any]) -> None:
    """For frames without a scene, in which animals leave at one side and come in at the other."""
    for axis, along in zip("xyz", np.moveaxis(positions, 2, 0), strict=False):
        moves = np.abs(np.diff(along.astype(float), axis=0))
        moves = moves[np.isfinite(moves)]
        if not moves.size:
            continue
        span = np.ptp(along[np.isfinite(along)])
        # A tracker that mixes up two animals makes jumps of all lengths.
        jumps, others = (moves > 0.8 * span).sum(), (np.abs(moves - span / 2) < span / 4).sum()
        if jumps >= 3 and jumps > 10 * others:
            warnings.warn(
                f"animals jump {jumps} times from one end of {axis} to the other, which spoils "
                "their speeds; if that axis wraps, pass the scene",
                stacklevel=4,
            )
            return
