"""What makes the moves of tracked animals differ from their velocities."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import Error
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


def seam_jumps(positions: NDArray[Any]) -> list[int]:
    """For each axis, how often animals leave at one side and come in at the other, or else 0."""
    counts = []
    for along in np.moveaxis(positions, 2, 0):
        moves = np.abs(np.diff(along.astype(float), axis=0))
        moves = moves[np.isfinite(moves)]
        span = np.ptp(along[np.isfinite(along)]) if moves.size else 0
        # A tracker that mixes up two animals makes jumps of all lengths.
        jumps, others = (moves > 0.8 * span).sum(), (np.abs(moves - span / 2) < span / 4).sum()
        counts.append(int(jumps) if jumps > 10 * others else 0)
    return counts


def warn_of_seams(positions: NDArray[Any]) -> None:
    """For frames without a scene."""
    for axis, jumps in zip("xyz", seam_jumps(positions), strict=False):
        if jumps >= 3:
            warnings.warn(
                f"animals jump {jumps} times from one end of {axis} to the other, which spoils "
                "their speeds; if that axis wraps, pass the scene",
                stacklevel=4,
            )
            return


def check_aliasing(reach: NDArray[np.float64], periods: NDArray[np.float64]) -> None:
    """Takes how far the fastest animal may go along each axis from one frame to the next."""
    for axis, length, period in zip("xyz", reach, periods, strict=False):
        if 0 < period < 2 * length:
            raise Error(
                f"animals go up to {length:g} along {axis} between frames, and it wraps at "
                f"{period:g}, so their moves can't be told; record frames more often, pass the "
                "Run itself, or take volery.measure, which uses the table's velocities"
            )
