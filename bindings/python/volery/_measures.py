"""How ordered a flock is, whether simulated or tracked."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Columns, Floats, floats, numbers, whole
from ._extras import data_frame, require
from ._moves import warn_of_seams, wind_of
from ._native import Error
from ._scene import FilePath, Scene, SceneLike
from ._structure import arena_of
from ._tables import ColumnChoices, is_table, opened, table_options

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

MEASURES = _native.MEASURES

# What the native module gives for each frame.
_ROW = ("step", "time", "count", *MEASURES)
_WHOLE = ("step", "count", "groups")


def columns_of_rows(rows: NDArray[np.float64]) -> Columns:
    columns: Columns = dict(zip(_ROW, rows.reshape(-1, len(_ROW)).T, strict=True))
    for name in _WHOLE:
        if (columns[name] % 1 == 0).all():
            columns[name] = columns[name].astype(np.int64)
    return columns


def measures_of_row(row: NDArray[np.float64]) -> dict[str, float]:
    columns = columns_of_rows(row)
    return {name: columns[name].item() for name in ("count", *MEASURES)}


@dataclass(frozen=True, eq=False)
class Correlation:
    """The velocity correlation C(r) of Cavagna et al. (2010), in bins of distance.

    Attributes:
        distance: The mean distance of each bin's pairs.
        correlation: C(r), scaled so that C(0) is 1.
        pairs: How many pairs each bin holds.
        length: The distance at which C(r) first falls to 0, or NaN if it doesn't.
        speed_correlation, speed_length: The same of the speeds alone. NaN if all are equal.
    """

    distance: NDArray[np.float64]
    correlation: NDArray[np.float64]
    pairs: NDArray[np.int64]
    length: float
    speed_correlation: NDArray[np.float64]
    speed_length: float

    def plot(self, ax: Axes | None = None) -> Axes:
        """Both correlations over the distance."""
        require("matplotlib", "a plot")
        from ._structure_charts import plot_correlation

        return plot_correlation(self.distance, self.correlation, self.speed_correlation, ax)

    @classmethod
    def _of(cls, bins: NDArray[np.float64], length: float, speed_length: float) -> Correlation:
        return cls(
            bins[:, 0], bins[:, 1], bins[:, 2].astype(np.int64), length, bins[:, 3], speed_length
        )


def _tracks(
    positions: ArrayLike, velocities: ArrayLike | None, axes: tuple[str, ...]
) -> tuple[Floats, Floats | None]:
    array: NDArray[Any] = numbers("positions", positions)
    if array.ndim != len(axes) or array.shape[-1] not in (2, 3):
        raise Error(f"positions must have the shape ({', '.join(axes)}), not {array.shape}")
    # No measure depends on the origin, and map coordinates would lose their detail in 32 bits.
    known = array[np.isfinite(array).all(axis=-1)]
    if array.dtype != np.float32 and len(known):
        array = array - np.median(known, axis=0)
    moves = None if velocities is None else floats("velocities", velocities)
    if moves is not None and moves.shape != array.shape:
        raise Error(f"velocities must have the positions' shape {array.shape}, not {moves.shape}")
    return floats("positions", array), moves


def measure(
    tracks: ArrayLike | FilePath | Sequence[FilePath] | pd.DataFrame,
    velocities: ArrayLike | None = None,
    *,
    fps: float | None = None,
    link: float | None = None,
    scene: SceneLike | None = None,
    columns: ColumnChoices = None,
    resample: float | None = None,
) -> pd.DataFrame:
    """Measures tracked animals, and gives a row for each frame.

    Args:
        tracks: Positions of the shape (frames, animals, 2 or 3), with NaN where an animal was
            lost. Or a file: a .npy of that shape, a boid table or a tracker's CSV.
            Or a list with a file for each animal, or a DataFrame.
        velocities: For an array, of its shape. Default: each move since the previous frame.
        fps: Frames per second. Without it or a file's times, speeds are per frame.
        link: The distance that joins a group. Default: the scene's largest vision radius.
        scene: Says which axes wrap, and what wind to take out of the moves. Default: neither.
        columns: Which of a table's columns is which, as in `{"id": "fish", "time": "t"}`.
        resample: Puts animals with their own clocks on frames this many seconds apart.
    """
    require("pandas", "a table")
    if hasattr(tracks, "positions"):
        raise TypeError(
            f"tracks must be an array, a DataFrame or a path, not a {type(tracks).__name__}. "
            "A World has measure(), and a Run and Tracks have measures"
        )
    options = table_options(fps, columns, resample)
    keys = None if scene is None else Scene(scene)
    arena = arena_of(keys, link)
    if not is_table(tracks):
        if columns or resample:
            raise Error("columns and resample go with a table, not with an array")
        rows = _measure_array(tracks, velocities, fps, arena, keys)
    elif velocities is None:
        rows = _measure_table(tracks, options, arena, keys)
    else:
        raise Error("velocities go with an array of positions, not with a file")
    return data_frame(columns_of_rows(np.array(rows, np.float64)))


def _measure_array(
    positions: Any,
    velocities: ArrayLike | None,
    fps: float | None,
    arena: _native.Arena,
    scene: Scene | None,
) -> list[list[float]]:
    points, moves = _tracks(positions, velocities, ("frames", "animals", "2 or 3"))
    if scene is None and moves is None:
        warn_of_seams(points)
    wind = wind_of(scene if moves is None else None, timed=bool(fps))
    drift = (wind[: points.shape[2]] / (fps or 1)).astype(np.float32)
    rows = []
    for step, frame in enumerate(points):
        previous = points[step - 1] + drift if step else None
        own_moves = None if moves is None else moves[step]
        try:
            measures = arena.measure(frame, own_moves, previous, 1 / (fps or 1))
        except Error as error:
            raise Error(f"frame {step}: {error}") from None
        rows.append([step, step / fps if fps else math.nan, *measures])
    return rows


def _measure_table(
    table: Any, options: _native.TableOptions, arena: _native.Arena, scene: Scene | None
) -> list[list[float]]:
    rows, wind = [], wind_of(scene, timed=True).tolist()
    with opened(table, options) as reader:
        while row := reader.measure_next(arena, wind):
            rows.append(row)
    if len(rows) > 1:
        wind_of(scene, timed=not math.isnan(rows[-1][1]))
    return rows


def correlation(
    positions: ArrayLike, velocities: ArrayLike, *, bins: int = 40, scene: SceneLike | None = None
) -> Correlation:
    """The velocity correlation of one frame, from two arrays of the shape (animals, 2 or 3)."""
    points, moves = _tracks(positions, velocities, ("animals", "2 or 3"))
    bins = whole("bins", bins, 1, 2**31 - 1)
    arena = arena_of(None if scene is None else Scene(scene), None)
    return Correlation._of(*arena.correlation(points, moves, bins))
