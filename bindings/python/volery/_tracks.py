"""Tracked animals as arrays, whatever they were saved as."""

from __future__ import annotations

import copy
import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import numbers, read_only, whole
from ._extras import require
from ._interactions import Delays, ForceMap, find_delays, map_forces
from ._lasting_groups import Groups, follow_groups
from ._measures import measure
from ._moves import check_aliasing, warn_of_seams, wind_of
from ._native import Error
from ._run import Run
from ._scene import Scene, SceneLike
from ._space import Doubles, Space, positive
from ._structure import Mixing, Structure, arena_of, measure_mixing, measure_structure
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


@dataclass(frozen=True)
class _Table:
    positions: Doubles
    times: Doubles
    ids: NDArray[Any]
    summary: str
    is_timed: bool  # The times are in seconds, and not in frames.
    has_altitude: bool
    top_speeds: Doubles  # along each axis, by its own velocity columns


def _read(table: Any, options: _native.TableOptions) -> _Table:
    options.needs_velocities = False
    with opened(table, options) as reader:
        frames = list(iter(reader.read_next, None))
        if not frames:
            raise Error("the table has no rows")
    steps, times, ids, places, velocities = zip(*frames, strict=True)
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
    speeds = np.nan_to_num(np.abs(np.concatenate(velocities))).max(axis=0, initial=0)
    summary = reader.summary()
    if hasattr(table, "to_csv"):
        summary = summary[summary.index("DataFrame") :]
    return _Table(
        positions,
        clock,
        np.array(labels),
        summary,
        bool(timed.any()),
        reader.has_altitude(),
        speeds,
    )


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
        self._up = 1  # the axis that points up in 3D
        # How much further than the short way round a wrapped world each move went, if any did.
        self._detours: Doubles | None = None
        table = _read(source, options) if is_table(source) else None
        if table:
            positions, times, self.ids = table.positions, table.times, table.ids
            self.summary, self._timed = table.summary, table.is_timed
            self._up = 2 if table.has_altitude else 1
        elif columns or resample:
            raise Error("columns and resample go with a table; other tracks have .resample()")
        elif isinstance(source, Run):
            if fps:
                raise Error("a run has its own times, so it takes no fps")
            positions, self.ids = source.positions.astype(float), source.ids
            times, self._detours = np.unique(source.columns["time"]), source._kept.detours()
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
        if table and table.is_timed and len(times) > 1:
            check_aliasing(table.top_speeds * np.diff(times).min(), self._space.periods)

    def __repr__(self) -> str:
        return f"<volery.Tracks of {len(self.ids):,} animals in {len(self.times):,} frames>"

    def _copy(self) -> Tracks:
        other = copy.copy(self)
        for derived in ("velocities", "accelerations"):
            vars(other).pop(derived, None)
        return other

    def _along(self, paths: Doubles, times: Doubles) -> Tracks:
        """The same animals on other paths, which aren't wrapped."""
        other = self._copy()
        other.positions, other.times = read_only(self._space.wrapped(paths)), read_only(times)
        detours = np.nan_to_num(self._space.laps(np.diff(paths, axis=0, prepend=np.nan)))
        other._detours = detours if detours.any() else None
        return other

    def _in(self, scene: Scene) -> Tracks:
        """The same tracks in another scene."""
        axes, other = len(scene.get("world.size")), self._copy()
        if axes != self.positions.shape[2]:
            raise Error(f"the tracks have {self.positions.shape[2]} axes, but the scene has {axes}")
        other.scene, other._space = scene, Space.of(scene, axes)
        if self.scene and (other._space.periods != self._space.periods).any():
            raise Error("the scene doesn't wrap as the tracks' own does")
        return other

    def _moves(self) -> Doubles:
        moves = self._space.short_way(np.diff(self.positions, axis=0, prepend=np.nan))
        return moves if self._detours is None else moves + self._detours

    def _unwrapped(self) -> Doubles:
        """Positions that go on past the seams, from each gap to the next."""
        jumps = self._moves() - np.diff(self.positions, axis=0, prepend=np.nan)
        return self.positions + np.cumsum(np.nan_to_num(jumps), axis=0)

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
        return read_only(self._moves() / np.diff(self.times, prepend=np.nan)[:, None, None])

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
        paths = self._unwrapped()
        padded = np.pad(paths, [(reach, reach), (0, 0), (0, 0)], constant_values=np.nan)
        window = range(2 * reach + 1)
        offsets = sum(padded[k : k + len(self.times)] - paths for k in window)
        return self._along(paths + offsets / len(window), self.times)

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
        paths = self._unwrapped()
        moves = paths[after] - paths[before]
        moves[self.times[after] - self.times[before] > 2.5 * np.median(np.diff(self.times))] = (
            np.nan
        )
        return self._along(paths[before] + (place - before)[:, None, None] * moves, times)

    def measures(self, link: float | None = None) -> pd.DataFrame:
        """The table of `volery.measure`, which takes the scene's wind out of the velocities."""
        wind = wind_of(self.scene, timed=self._timed)[: self.positions.shape[2]]
        table = measure(self.positions, self.velocities - wind, link=link, scene=self.scene)
        return table.assign(time=self.times)

    def structure(self, link: float | None = None, every: int = 1) -> Structure:
        """The shape and inner order of the largest group, in one frame of each `every`."""
        wind = wind_of(self.scene, timed=self._timed)[: self.positions.shape[2]]
        arena = arena_of(self.scene, link, self._up)
        return measure_structure(self, self.velocities - wind, arena, whole("every", every, 1))

    def mixing(self, longest: float, link: float | None = None) -> Mixing:
        """Diffusion and neighbor turnover in the largest group, at lags up to `longest` seconds."""
        arena = arena_of(self.scene, link)
        return measure_mixing(self, self._unwrapped(), arena, positive("longest", longest))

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
