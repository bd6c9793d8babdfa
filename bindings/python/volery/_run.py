"""What a run recorded."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Columns, Floats, Ids
from ._extras import data_frame, require
from ._laps import LapCounter
from ._native import Error
from ._scene import Scene
from ._space import Doubles

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.animation import FuncAnimation
    from matplotlib.axes import Axes

    from ._pictures import Footage


class Flock(Protocol):
    """The arrays of a world."""

    _native: _native.World

    @property
    def ids(self) -> Ids: ...
    @property
    def species(self) -> NDArray[np.str_]: ...
    @property
    def scene(self) -> Scene: ...
    @property
    def states(self) -> NDArray[np.str_]: ...
    @property
    def positions(self) -> Floats: ...
    @property
    def velocities(self) -> Floats: ...


def _same(a: Floats, b: Floats) -> bool:
    return np.array_equal(a, b, equal_nan=True)


class Trajectories:
    """Frames with a column for every boid that lived in any of them, and NaN where it didn't."""

    def __init__(self, world: Flock, frames: int, every: int) -> None:
        self.ids, self.species = world.ids, world.species
        self._frames = 0
        scene = world.scene
        self._has_states = any(scene.names(f"species.{name}.states") for name in scene.names())
        self.states: list[NDArray[np.str_]] = []  # of the living, in each frame
        self._traits: list[dict[str, Floats]] = []  # the same, where a boid has its own
        self._rows: list[int] = []
        laps = LapCounter(world) if every > 1 else None
        self._laps = laps if laps and laps.is_needed else None
        self.pace = self._laps.stride if self._laps else None
        self._detours: dict[int, tuple[Ids, Doubles]] = {}  # by frame, where there are any
        count, dimensions = world.positions.shape
        # Reserved whole, so that a run too long for the memory fails before its first step.
        try:
            self._state = np.empty((2, frames, count, dimensions), np.float32)
        except (MemoryError, ValueError):
            raise MemoryError(
                f"{frames:,} frames of {count:,} boids don't fit the memory; "
                "raise every, or pass trajectories=False"
            ) from None

    def add(self, world: Flock) -> None:
        ids, frame = world.ids, self._frames
        if np.array_equal(ids, self.ids):
            self._state[0, frame, : len(ids)] = world.positions
            self._state[1, frame, : len(ids)] = world.velocities
        else:
            self._admit(world, np.isin(ids, self.ids, invert=True))
            self._state[:, frame] = np.nan
            columns = np.searchsorted(self.ids, ids)
            self._state[:, frame, columns] = world.positions, world.velocities
        if self._laps and (detours := self._laps.take()).any():
            self._detours[frame] = ids, detours
        if self._has_states:
            self.states.append(world.states)
        traits, last = world._native.own_traits(), self._traits[-1] if self._traits else {}
        # Frames share the traits that haven't changed.
        unchanged = [key for key in traits if key in last and _same(traits[key], last[key])]
        self._traits.append(traits | {key: last[key] for key in unchanged})
        self._rows.append(len(ids))
        self._frames += 1

    def finish(self) -> None:
        """Lets go of the world."""
        self._laps = self.pace = None

    def detours(self) -> Doubles | None:
        """How much further than the short way each boid went to each frame, if any did."""
        if not self._detours:
            return None
        detours = np.zeros(self.state.shape[1:])
        for frame, (ids, lengths) in self._detours.items():
            detours[frame, np.searchsorted(self.ids, ids)] = lengths
        return detours

    def trait_columns(self) -> Columns:
        """A row for each frame and living boid."""
        return {
            key: np.concatenate(
                [
                    traits.get(key, np.full(rows, np.nan, np.float32))
                    for traits, rows in zip(self._traits, self._rows, strict=True)
                ]
            )
            for key in dict.fromkeys(key for traits in self._traits for key in traits)
        }

    def _admit(self, world: Flock, is_new: NDArray[np.bool_]) -> None:
        """New ids are above all earlier ones, so their columns go last."""
        self.ids = np.concatenate([self.ids, world.ids[is_new]])
        self.species = np.concatenate([self.species, world.species[is_new]])
        room = self._state.shape[2]
        if len(self.ids) > room:
            more = max(len(self.ids) - room, room // 4)
            margins = [(0, 0), (0, 0), (0, more), (0, 0)]
            self._state = np.pad(self._state, margins, constant_values=np.nan)

    @property
    def state(self) -> Floats:
        """Positions and velocities."""
        return self._state[:, :, : len(self.ids)]


class Run:
    """What `World.run` recorded.

    Attributes:
        scene: The scene at the run's end.
        columns: The table of measures as a dict of arrays, which needs no pandas.
    """

    __module__ = "volery"

    def __init__(self, scene: Scene, columns: Columns, trajectories: Trajectories | None) -> None:
        self.scene = scene
        self.columns = columns
        self._trajectories = trajectories
        if trajectories:
            trajectories.finish()

    def __repr__(self) -> str:
        return f"<volery.Run of {len(self.steps):,} frames, to step {self.steps[-1]}>"

    @cached_property
    def measures(self) -> pd.DataFrame:
        """A row for each frame, or for each frame and species."""
        return data_frame(self.columns)

    @property
    def steps(self) -> NDArray[np.int64]:
        """The step of each frame."""
        return np.unique(self.columns["step"])

    @property
    def _kept(self) -> Trajectories:
        if self._trajectories is None:
            raise Error("this run kept no trajectories, as it was given trajectories=False")
        return self._trajectories

    @property
    def ids(self) -> Ids:
        """The id of each boid that lived in any frame."""
        return self._kept.ids

    @property
    def species(self) -> NDArray[np.str_]:
        """The name of each of those boids' species."""
        return self._kept.species

    @property
    def positions(self) -> Floats:
        """The shape is (frames, boids, dimensions), with NaN where a boid wasn't alive."""
        return self._kept.state[0, ...]

    @property
    def velocities(self) -> Floats:
        """The shape is that of `positions`."""
        return self._kept.state[1, ...]

    def boid_table(self) -> pd.DataFrame:
        """The trajectories as a row for each frame and boid, as `volery run --out` writes them."""
        frame, boid = np.nonzero(~np.isnan(self.positions[..., 0]))
        steps, first_rows = np.unique(self.columns["step"], return_index=True)
        columns = {"step": steps[frame], "time": self.columns["time"][first_rows][frame]}
        columns |= {"id": self.ids[boid], "species": self.species[boid]}
        for prefix, vectors in [("", self.positions), ("v", self.velocities)]:
            for axis, values in zip("xyz", vectors[frame, boid].T, strict=False):
                columns[prefix + axis] = values
        if self._kept.states:
            columns["state"] = np.concatenate(self._kept.states)
        return data_frame(columns | self._kept.trait_columns())

    def plot(self, *names: str) -> list[Axes]:
        """Plots the named measures and reporters over time, or else all, each on its own axes."""
        require("matplotlib", "a plot")
        from ._charts import plot_measures

        return plot_measures(self.columns, names)

    def draw(self, frame: int = -1, ax: Axes | None = None) -> Axes:
        """Draws the boids of one frame as arrows, by default the last."""
        require("matplotlib", "a drawing")
        from ._pictures import Picture

        picture = Picture(self._footage(), ax)
        picture.show(frame)
        return picture.ax

    def animate(self, fps: float = 25, most_frames: int = 150) -> FuncAnimation:
        """An animation that plays in a notebook, and that `.save("flock.gif")` writes.

        A run of more than `most_frames` frames is thinned evenly.
        """
        require("matplotlib", "an animation")
        from ._pictures import animate

        return animate(self._footage(), fps, most_frames)

    def _footage(self) -> Footage:
        from ._pictures import Footage

        times = np.unique(self.columns["time"])
        return Footage(self.scene, times, self.species, self.positions, self.velocities)
