"""A running flock."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import astuple, replace
from typing import Any, Literal, Protocol, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import (
    Floats,
    Ids,
    grid,
    indices,
    point_in_3d,
    rows,
    whole,
)
from ._boids import Boids, records
from ._extras import progress_bar
from ._measures import MEASURES, Correlation, measures_of_row
from ._native import Error
from ._readings import Convention, Explanation, Hit, Placement, Poses
from ._recording import Plan, record
from ._run import Run, Trajectories
from ._scene import FilePath, Keys, Scene, SceneLike, edits_of
from ._schedule import ScheduleLike
from ._structure import arena_of, structure_of
from ._tables import ColumnChoices, table_options

Force: TypeAlias = Callable[["World"], ArrayLike]
Reporters: TypeAlias = Mapping[str, Callable[["World"], float]]
Targets: TypeAlias = Literal["all", "boids", "solids"]


def _warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)


class Capturing(Protocol):
    def capture(self) -> None: ...


class World(Boids):
    """A running flock.

    Its arrays have one row per boid, in the order of `ids`. They are read-only copies, which
    later steps leave alone. To change the world, assign a whole array: `world.positions = new`.
    A call that raises `Error` changes nothing.

    Args:
        scene: A built-in scene's name, a TOML file, a dict of keys or a `Scene`.
        changes: Keys that override the scene's, as for `Scene`.
        start: A boid table (CSV), whose last frame replaces the scene's spawning.
        fps, columns, resample: How to read that table, as for `measure`.
        threads: 0 uses all cores. It never changes a result, and nor do the next two.
        simd: "auto", or one of `simd_targets()`.
        device: As for `set_device`.
    """

    __module__ = "volery"
    # Assigning to a misspelled array must fail, not add an attribute.
    __slots__ = ("__weakref__", "_threads")

    def __init__(
        self,
        scene: SceneLike,
        changes: Keys | None = None,
        *,
        start: FilePath | None = None,
        fps: float | None = None,
        columns: ColumnChoices = None,
        resample: float | None = None,
        threads: int = 0,
        simd: str = "auto",
        device: str = "cpu",
    ) -> None:
        if isinstance(scene, str | os.PathLike) and os.fspath(scene).endswith(".volery"):
            raise Error("World.load(file) resumes a checkpoint; World(Scene(file)) starts it anew")
        if not isinstance(start, str | os.PathLike | None):
            raise TypeError(
                f"start must be the path of a boid table, not a {type(start).__name__}; "
                "for arrays, assign world.positions or call world.add"
            )
        if fps is not None and start is None:
            raise Error("fps is that of a start table, and there is none")
        if (columns or resample) and start is None:
            raise Error("columns and resample are for a start table, and there is none")
        reading = table_options(fps, columns, resample)
        keys = Scene(scene, changes)._native
        self._threads = whole("threads", threads, most=2**31 - 1)
        if start is None:
            self._native = _native.World.spawn(keys, self._threads, simd)
        else:
            self._native, notes = _native.World.start_from(
                keys, start, reading, self._threads, simd
            )
            _warn(notes)
        _warn(keys.warnings())
        self.set_device(device)

    @classmethod
    def _of(cls, native: _native.World, threads: int, device: str = "cpu") -> World:
        world = cls.__new__(cls)
        world._native, world._threads = native, threads
        world.set_device(device)
        return world

    @classmethod
    def from_boids(
        cls,
        scene: SceneLike,
        positions: ArrayLike,
        velocities: ArrayLike = 0,
        species: str | None = None,
        *,
        threads: int = 0,
        simd: str = "auto",
        device: str = "cpu",
    ) -> World:
        """Starts from boids of one species, as for `add`, in place of the scene's spawning."""
        keys, threads = Scene(scene), whole("threads", threads, most=2**31 - 1)
        boids = records(keys, positions, velocities, species).view(np.uint32)
        _warn(keys.warnings())
        return cls._of(
            _native.World.from_boids(keys._native, boids, threads, simd), threads, device
        )

    @classmethod
    def from_bytes(cls, checkpoint: bytes, *, threads: int = 0, device: str = "cpu") -> World:
        """Resumes from what `to_bytes` gave."""
        threads = whole("threads", threads, most=2**31 - 1)
        return cls._of(_native.World.from_bytes(bytes(checkpoint), threads), threads, device)

    def to_bytes(self) -> bytes:
        """A checkpoint: what a .volery file holds."""
        return self._native.to_bytes()

    def restore(self, checkpoint: bytes) -> None:
        """Becomes the world of what `to_bytes` gave: a rollback."""
        self._native.restore(bytes(checkpoint))

    def checksum(self) -> int:
        """Of the simulation alone, for peers to compare. No drawing or reading changes it."""
        return self._native.checksum()

    @classmethod
    def load(
        cls, file: FilePath, *, threads: int = 0, simd: str = "auto", device: str = "cpu"
    ) -> World:
        """Resumes from a checkpoint, to the bits of an unbroken run."""
        threads = whole("threads", threads, most=2**31 - 1)
        return cls._of(_native.World.load(file, threads, simd), threads, device)

    def save(self, file: FilePath) -> None:
        """Writes a checkpoint (.volery). The file is replaced at once or not at all."""
        self._native.save(file)

    def __getstate__(self) -> tuple[bytes, int, dict[str, Any]]:
        return self._native.to_bytes(), self._threads, getattr(self, "__dict__", {})

    def __setstate__(self, state: tuple[bytes, int, dict[str, Any]]) -> None:
        checkpoint, self._threads, of_subclass = state
        self._native = _native.World.from_bytes(checkpoint, self._threads)
        for name, value in of_subclass.items():
            setattr(self, name, value)

    def __repr__(self) -> str:
        return f"<volery.World of {self.count:,} boids in {self.dimensions}D at step {self.steps}>"

    def set_stepping(self, stepping: str) -> None:
        """Chooses when steps are computed: "immediate", or ahead of time, "background" or "sliced".

        Ahead of time, an edit acts one step later, and a checkpoint, copy or checksum includes
        the step under way. A copy or pickle of a world starts as "immediate".
        """
        self._native.set_stepping(stepping)

    def set_device(self, device: str) -> None:
        """Chooses where the steps run: "cpu", "gpu", "gpu:N", or "auto" for the faster one.

        A GPU's fault is an `OSError` that says at which step the world can go on, on the CPU.
        A copy or pickle of a world starts on the CPU.
        """
        self._native.set_device(device)

    @property
    def device(self) -> str:
        """Where the next step will run: "cpu", or one of `gpu_devices()`."""
        return self._native.device()

    @property
    def why_cpu(self) -> str:
        """Why that is the CPU though a GPU was asked for, or else an empty text."""
        return self._native.why_cpu()

    def step(self, steps: int = 1) -> None:
        """Takes steps. Other threads run meanwhile, and Ctrl-C stops it between two steps."""
        left = whole("steps", steps)
        self._native.forget_events()
        while left:
            left -= self._native.step_briefly(left)[0]

    def advance(self, seconds: float, most_steps: int = 1000) -> int:
        """Takes the steps that fit into `seconds` plus what earlier calls left over.

        Returns how many that was. Time beyond `most_steps` is dropped.
        """
        return self._native.advance(seconds, whole("most_steps", most_steps, most=2**31 - 1))

    def run(
        self,
        steps: int,
        *,
        every: int = 1,
        trajectories: bool = True,
        measures: Iterable[str] = MEASURES,
        reporters: Reporters | None = None,
        by_species: bool = False,
        link: float | None = None,
        force: Force | None = None,
        schedule: ScheduleLike | None = None,
        recorder: Capturing | None = None,
        progress: bool | None = None,
    ) -> Run:
        """Takes steps, and records a frame now and after each `every` of them.

        Args:
            steps: How many steps to take.
            every: The steps from one frame to the next.
            trajectories: Whether to keep each frame's positions and velocities.
            measures: Which of `MEASURES` to take. "polarization" alone is much the cheapest.
            reporters: Further columns, each a function from the world to a number.
            by_species: Whether each species gets a row of its own in each frame.
            link: The distance that joins a group. Default: the largest vision radius.
            force: Called with the world before each step, and returns each boid's extra
                acceleration. It replaces those of `set_forces`, and ends with the run.
            schedule: Keys that change during the run. Each path has a dict of the values that
                begin at some steps, or a function of the step. Those count from the run's start.
            recorder: A `Recorder`, which then captures every step.
            progress: Whether to show a bar. Default: on a terminal or in a notebook.
        """
        plan = Plan.checked(steps, every, measures, reporters, by_species, link, force, schedule)
        plan = replace(plan, after_step=recorder.capture if recorder else None)
        plan.schedule.check(self.scene)
        kept = Trajectories(self, plan.frames, plan.every) if trajectories else None
        with progress_bar(plan.steps, "step", progress) as advance:
            columns = record(self, plan, advance, *((kept.add, kept.pace) if kept else ()))
        _warn(self.warnings())
        return Run(self.scene, columns, kept)

    @property
    def steps(self) -> int:
        """How many steps have been taken."""
        return self._native.steps()

    @property
    def time(self) -> float:
        """The simulated seconds."""
        return self._native.time()

    def profile(self) -> dict[str, float]:
        """The seconds in each phase of the step since the last call. The first gives zeros."""
        return self._native.profile()

    def set(self, path: str, value: Any) -> None:
        """Changes a key, or with a dict several at once. Only a dict adds a new item.

        A new `count` adds boids, or removes the species' newest. Edits take effect together:
        boids are pushed out of their way once, for the next step.
        """
        self.apply({path: value})

    def apply(self, changes: Keys) -> None:
        """Makes all of the changes, given as for `Scene`, or none. It costs what it changes.

        Only the resulting scene is checked, so keys that depend on each other go in any order.
        """
        if type(changes) is not dict or not self._native.apply_if_plain(changes):
            self._native.apply(edits_of(self._native, changes))

    def set_scene(self, scene: SceneLike) -> None:
        """Takes a whole other scene. Boids live on unless their species is gone."""
        self._native.set_scene(Scene(scene)._native)

    def erase(self, path: str) -> None:
        """Removes a goal, obstacle or species, or returns a key to its default."""
        self.set(path, None)

    def set_obstacle(self, name: str, source: Scene) -> None:
        """Makes `obstacles.NAME` what it is in another scene. A `prepared` one needs no baking."""
        self._native.set_obstacle(name, source._native)

    def set_mesh(self, name: str, vertices: ArrayLike, triangles: ArrayLike) -> None:
        """Makes `obstacles.NAME` a mesh of (n, 3) vertices and (m, 3) indices of them."""
        self._native.set_mesh(name, rows("vertices", vertices, 3), indices("triangles", triangles))

    def set_heights(self, name: str, heights: ArrayLike) -> None:
        """Makes `obstacles.NAME` a terrain of `heights[z, x]`. NaN is a hole."""
        self._native.set_heights(name, *grid("heights", heights))

    def teleport(self, path: str, at: ArrayLike) -> None:
        """Moves an obstacle. Unlike after `set`, it pushes no boids on its way there."""
        self._native.teleport(path, point_in_3d("at", at, self.dimensions))

    def placement(self, path: str) -> Placement:
        """Where a goal or obstacle is now, as it may move by itself."""
        position, rotation = self._native.placement(path)
        return Placement(self._point(position), np.array(rotation, np.float32))

    def shift_origin(self, origin: ArrayLike) -> None:
        """Makes a point the new 0, by subtracting it from all places in the world and its scene."""
        self._native.shift_origin(point_in_3d("origin", origin, self.dimensions))

    def warnings(self) -> list[str]:
        """What has gone wrong so far, such as a goal that can't be reached. `run` warns of it."""
        return self._native.warnings()

    def _point(self, numbers: list[float]) -> Floats:
        return np.array(numbers[: self.dimensions], np.float32)

    def poses(self, scale: float = 1, convention: Convention | None = None) -> Poses:
        """Where to draw each boid, as a model of that scale."""
        positions, rotations, columns = self._native.poses(
            scale, astuple(convention or Convention())
        )
        return Poses(positions, rotations, columns.reshape(-1, 4, 4).swapaxes(1, 2))

    def within(self, point: ArrayLike, radius: float) -> tuple[Ids, Floats]:
        """The ids and distances of the boids closer than `radius`, across wrapped edges too."""
        return self._native.within(point_in_3d("point", point, self.dimensions), radius)

    def nearest(self, point: ArrayLike, k: int = 1) -> tuple[Ids, Floats]:
        """The ids and distances of the `k` closest boids, the closest first."""
        return self._native.nearest(point_in_3d("point", point, self.dimensions), whole("k", k))

    def cast(
        self, start: ArrayLike, end: ArrayLike, radius: float = 0, targets: Targets = "all"
    ) -> Hit | None:
        """The first boid's body or solid that a ball meets on a straight way. Radius 0 is a ray."""
        if targets not in (known := get_args(Targets)):
            raise Error(f"targets must be one of {known}, not {targets!r}")
        start, end = (
            point_in_3d("start", start, self.dimensions),
            point_in_3d("end", end, self.dimensions),
        )
        if not (found := self._native.cast(start, end, radius, known.index(targets))):
            return None
        obstacle, boid, distance, point, normal = found
        boid_id, path = (None, self.path(obstacle)) if obstacle else (boid, None)
        return Hit(boid_id, path, distance, self._point(point), self._point(normal))

    def explain(self, id: int) -> Explanation:
        """Whom a boid sees, and each rule's share of its acceleration."""
        flockmates, strangers, rays, shares, total = self._native.explain(
            whole("id", id, most=2**32 - 1)
        )
        axes = self.dimensions
        return Explanation(
            flockmates,
            strangers,
            rays[:, :axes],
            {name: np.array(share[:axes], np.float32) for name, share in shares.items()},
            np.array(total[:axes], np.float32),
        )

    def polarization(self) -> float:
        """1 when all boids head the same way, near 0 in disorder, and NaN without boids."""
        order = self._native.polarization()
        return np.nan if order is None else order

    def measure(self, species: str | None = None, link: float | None = None) -> dict[str, float]:
        """The count and the `MEASURES` of one species or of all boids. NaN is not defined."""
        return measures_of_row(self._native.measure(_native.Gauge([species or ""], link, False)))

    def structure(self, species: str | None = None, link: float | None = None) -> dict[str, float]:
        """The shape and inner order of the largest group. NaN is not defined."""
        if species:
            self.count_of(species)  # This refuses an unknown name.
        chosen = self.species == species if species else slice(None)
        arena = arena_of(self.scene, link)
        return structure_of(arena, self.positions[chosen], self.velocities[chosen])

    def correlation(self, species: str | None = None, bins: int = 40) -> Correlation:
        """How alike two boids' departures from the mean velocity are, by their distance."""
        bins = whole("bins", bins, 1, 2**31 - 1)
        return Correlation._of(*self._native.correlation(species or "", bins))
