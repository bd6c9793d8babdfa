"""Tracked animals as arrays, whatever they were saved as."""

from __future__ import annotations

import copy
import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import numbers, read_only
from ._extras import require
from ._interactions import Delays, ForceMap, find_delays, map_forces
from ._lasting_groups import Groups, follow_groups
from ._measures import measure
from ._moves import warn_of_seams, wind_of
from ._native import Error
from ._run import Run
from ._scene import Scene, SceneLike
from ._space import Doubles, Space, positive
from ._tables import ColumnChoices, is_table, opened, table_options

if TYPE_CHECKING:
    import pandas as pd

_FIRST_NAMED_ID = 2**32
_MOST_JITTER = 0.1  # of the usual interval, for frames that count as evenly spaced
_MOST_CELLS = 2**27  # frames times animals: 3 GB of 3D positions


def _check_size(frames: float, animals: int) -> None:
    if frames * animals > _MOST_CELLS:
        raise Error(
            f"{frames:,.0f} frames of {animals:,} animals are more than Tracks holds "
            f"({_MOST_CELLS:,} in product); volery.measure streams a table of any length"
        )


def _read(
    table: Any, options: _native.TableOptions
) -> tuple[Doubles, Doubles, NDArray[Any], str, bool]:
    """The positions, times, ids and summary, and whether the times are in seconds."""
    with opened(table, options) as reader:
        frames = list(iter(reader.read_next, None))
        if not frames:
            raise Error("the table has no rows")
    steps, times, ids, places = zip(*frames, strict=True)
    everyone = np.unique(np.concatenate(ids))
    _check_size(len(frames), len(everyone))
    positions = np.full((len(frames), len(everyone), places[0].shape[1]), np.nan)
    for frame, present, points in zip(positions, ids, places, strict=True):
        frame[np.searchsorted(everyone, present)] = points

    # A frame in which every animal was lost has no time of its own.
    timed = np.isfinite(times)
    clock = (
        np.interp(steps, np.array(steps)[timed], np.array(times)[timed])
        if timed.any()
        else np.array(steps)
    )
    names = reader.id_names()
    labels = [
        names[id - _FIRST_NAMED_ID] if id >= _FIRST_NAMED_ID else id for id in everyone.tolist()
    ]
    return positions, clock, np.array(labels), reader.summary(), bool(timed.any())


class Tracks:
    """The paths of some animals.

    Args:
        source: A tracker's file, a list with a file for each animal, a DataFrame, a `Run`, or
            positions of the shape (frames, animals, 2 or 3) with NaN where an animal was lost.
        fps, columns, resample: As for `measure`.
        scene: Says which axes wrap. Default: a run's own, or else none do.

    Attributes:
        positions: The shape is (frames, animals, dimensions).
        times: In seconds, or in frames if neither the source nor `fps` tells the time.
        ids: Each animal's number or name.
        summary: Which of a table's columns was taken for what.
    """

    __module__ = "volery"

    def __init__(
        self,
        source: Any,
        *,
        fps: float | None = None,
        columns: ColumnChoices = None,
        resample: float | None = None,
        scene: SceneLike | None = None,
    ) -> None:
        if scene is None and isinstance(source, Run):
            scene = source.scene
        self.scene = None if scene is None else Scene(scene)
        axes = len(self.scene.get("world.size")) if self.scene else 0
        options = table_options(fps, columns, resample, axes)
        self.summary, self._timed = "", bool(fps) or isinstance(source, Run)
        if is_table(source):
            positions, times, self.ids, self.summary, self._timed = _read(source, options)
        elif columns or resample:
            raise Error("columns and resample go with a table; other tracks have .resample()")
        elif isinstance(source, Run):
            if fps:
                raise Error("a run has its own times, so it takes no fps")
            positions, self.ids = source.positions.astype(float), source.ids
            times = np.unique(source.columns["time"])
        else:
            positions = numbers("positions", source).astype(float)
            if positions.ndim != 3 or positions.shape[2] not in (2, 3):
                raise Error(f"the shape must be (frames, animals, 2 or 3), not {positions.shape}")
            times, self.ids = np.arange(len(positions)) / (fps or 1), np.arange(positions.shape[1])
        if axes not in (0, positions.shape[2]):
            raise Error(f"the tracks have {positions.shape[2]} axes, but the scene has {axes}")
        if (np.diff(times) <= 0).any():
            raise Error("the times don't rise from frame to frame (give fps to time the frames)")
        positions[~np.isfinite(positions).all(axis=2)] = np.nan
        if self.scene is None:
            warn_of_seams(positions)
        self.positions, self.times = read_only(positions), read_only(times)
        self._space = Space.of(self.scene, positions.shape[2])

    def __repr__(self) -> str:
        return f"<volery.Tracks of {len(self.ids):,} animals in {len(self.times):,} frames>"

    def _with(self, positions: Doubles, times: Doubles) -> Tracks:
        other = copy.copy(self)
        for derived in ("velocities", "accelerations"):
            vars(other).pop(derived, None)
        other.positions, other.times = read_only(positions), read_only(times)
        return other

    @property
    def interval(self) -> float:
        """The time from one frame to the next. It is an error unless they are evenly spaced."""
        steps = np.diff(self.times)
        if not len(steps):
            raise Error("this needs more than one frame")
        if np.abs(steps / steps.mean() - 1).max() > _MOST_JITTER:
            raise Error(
                f"this needs evenly spaced frames, and these are {steps.min():g} to "
                f"{steps.max():g} apart (use resample)"
            )
        return float(steps.mean())

    @cached_property
    def velocities(self) -> Doubles:
        """Each move since the previous frame over its time, so NaN in the first frame."""
        moves = self._space.short_way(np.diff(self.positions, axis=0, prepend=np.nan))
        return read_only(moves / np.diff(self.times, prepend=np.nan)[:, None, None])

    @cached_property
    def accelerations(self) -> Doubles:
        """From the frames before and after, so NaN in the first and the last."""
        steps = np.diff(self.times, prepend=np.nan, append=np.nan)
        spans = (steps[:-1] + steps[1:]) / 2
        return read_only(np.diff(self.velocities, axis=0, append=np.nan) / spans[:, None, None])

    def smooth(self, seconds: float) -> Tracks:
        """Each position becomes the mean of those within half of `seconds`, or NaN near a gap."""
        reach = math.floor(positive("seconds", seconds) / 2 / self.interval + 1e-6)
        if not 0 < 2 * reach < len(self.times):
            raise Error(
                f"seconds must span from three frames ({2 * self.interval:g}) to all of them"
            )
        padded = np.pad(self.positions, [(reach, reach), (0, 0), (0, 0)], constant_values=np.nan)
        window = range(2 * reach + 1)
        offsets = sum(
            self._space.short_way(padded[k : k + len(self.times)] - self.positions) for k in window
        )
        return self._with(self._space.wrapped(self.positions + offsets / len(window)), self.times)

    def resample(self, seconds: float) -> Tracks:
        """Frames at the whole multiples of `seconds`, on straight lines between the nearest two.

        Nothing is made up beyond the ends, where an animal was lost, or over a gap of
        more than 2.5 usual intervals.
        """
        ends = self.times[[0, -1]] / positive("seconds", seconds)
        _check_size(ends[1] - ends[0], len(self.ids))
        if len(self.times) < 2:
            raise Error("this needs more than one frame")
        times = np.arange(math.ceil(ends[0] - 1e-6), math.floor(ends[1] + 1e-6) + 1) * float(
            seconds
        )
        place = np.interp(times, self.times, np.arange(len(self.times)))
        before, after = np.floor(place + 1e-6).astype(int), np.ceil(place - 1e-6).astype(int)
        moves = self._space.short_way(self.positions[after] - self.positions[before])
        moves[self.times[after] - self.times[before] > 2.5 * np.median(np.diff(self.times))] = (
            np.nan
        )
        positions = self.positions[before] + (place - before)[:, None, None] * moves
        return self._with(self._space.wrapped(positions), times)

    def measures(self, link: float | None = None) -> pd.DataFrame:
        """The table of `volery.measure`, which takes the scene's wind out of the velocities."""
        wind = wind_of(self.scene, timed=self._timed)[: self.positions.shape[2]]
        table = measure(self.positions, self.velocities - wind, link=link, scene=self.scene)
        return table.assign(time=self.times)

    def force_map(self, radius: float, bins: int = 20) -> ForceMap:
        """The mean speeding and turning, by where a neighbor is within `radius`."""
        require("scipy", "a force map")
        return map_forces(self, positive("radius", radius), bins)

    def delays(self, longest: float) -> Delays:
        """Who follows whom, trying each lag up to `longest` seconds."""
        return find_delays(self, positive("longest", longest))

    def groups(self, link: float) -> Groups:
        """Groups of animals joined by chains of distances within `link`, with labels that last."""
        require("scipy", "following groups")
        return follow_groups(self, positive("link", link))
