"""The loop behind a run and a sweep, which steps a world and measures it."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Columns, whole
from ._measures import MEASURES, columns_of_rows
from ._native import Error
from ._scene import Scene
from ._schedule import Schedule, ScheduleLike

OWN_COLUMNS = ("step", "time", "species", "count", "seed", "error", *MEASURES)


class Driven(Protocol):
    """What this loop needs of a world."""

    _native: _native.World

    @property
    def scene(self) -> Scene: ...
    def set_forces(self, forces: ArrayLike) -> None: ...


_World = TypeVar("_World", bound=Driven)
_Force = Callable[[Any], ArrayLike]
_Reporters = Mapping[str, Callable[[Any], float]]


@dataclass(frozen=True)
class Plan:
    """What to do and what to record, as in `World.run`."""

    steps: int
    every: int
    measures: tuple[str, ...]
    reporters: _Reporters
    by_species: bool
    link: float | None
    force: _Force | None
    schedule: Schedule
    first_step: int = 0
    """How far the schedule has come when the plan begins."""
    after_step: Callable[[], None] | None = None

    @classmethod
    def checked(
        cls,
        steps: int,
        every: int,
        measures: Iterable[str],
        reporters: _Reporters | None,
        by_species: bool,
        link: float | None,
        force: _Force | None,
        schedule: ScheduleLike | None,
        first_step: int = 0,
    ) -> Plan:
        names = (measures,) if isinstance(measures, str) else tuple(measures)
        for name in names:
            if name not in MEASURES:
                raise Error(f"measures must be among {', '.join(MEASURES)}, not {name!r}")
        for name, reporter in (reporters or {}).items():
            if not callable(reporter):
                raise TypeError(f"the reporter {name!r} must be a function, not {reporter!r}")
            if name in OWN_COLUMNS or "." in name:
                raise Error(f"a reporter can't be called {name!r}, like a path or built-in column")
        if force is not None and not callable(force):
            raise TypeError("force must be a function of the world; set_forces takes an array")
        steps, every = whole("steps", steps), whole("every", every, 1)
        link = None if link is None else float(link)
        timing = Schedule.of(schedule, first_step + steps), first_step
        return cls(
            steps, every, names, dict(reporters or {}), bool(by_species), link, force, *timing
        )

    @property
    def frames(self) -> int:
        return self.steps // self.every + 1


def drive(
    world: Driven,
    plan: Plan,
    advance: Callable[[int], object],
    gauge: _native.Gauge | None = None,
    look: Callable[[], None] | None = None,
    pace: Callable[[], int] | None = None,
) -> list[np.ndarray]:
    """Takes the plan's steps. At each frame it reads the gauge and calls `look`.

    The native loop keeps going without the GIL until Python has something to do. `pace` is called
    whenever it starts, and gives the most steps to take before the next call.
    """
    rows, done = [], 0
    world._native.forget_events()
    with contextlib.ExitStack() as ending:
        steps = range(plan.first_step, plan.first_step + plan.steps)
        ending.enter_context(plan.schedule.cued(world._native, steps))
        if plan.force:
            ending.callback(world.set_forces, 0)
        while done < plan.steps:
            to_frame = plan.every - done % plan.every
            stride = min(plan.steps - done, to_frame if look else plan.steps)
            if pace:
                stride = min(stride, pace())
            if plan.force:
                world.set_forces(_forces(world, plan.force))
            if plan.force or plan.after_step:
                stride = 1
            taken, measured = world._native.step_briefly(stride, gauge, to_frame, plan.every)
            if measured is not None:
                rows.append(measured)
            done += taken
            if plan.after_step:
                plan.after_step()
            if look and done % plan.every == 0:
                look()
            advance(taken)
    return rows


def _forces(world: Driven, force: _Force) -> ArrayLike:
    forces = force(world)
    if forces is None:
        raise TypeError("force must return the accelerations, or 0 for none, not None")
    return forces


def record(
    world: _World,
    plan: Plan,
    advance: Callable[[int], object],
    watch: Callable[[_World], None] | None = None,
    pace: Callable[[], int] | None = None,
) -> Columns:
    """Follows the plan, and shows each frame to `watch`. Gives the table of measures."""
    species = world.scene.names() if plan.by_species else [""]
    frames = plan.first_step + plan.every * np.arange(plan.frames)
    scheduled = plan.schedule.columns(world.scene, frames)
    gauge = _native.Gauge(species, plan.link, set(plan.measures) <= {"polarization"})
    reports: dict[str, list[float]] = {name: [] for name in plan.reporters}

    def look() -> None:
        for name, reporter in plan.reporters.items():
            reports[name].append(_report(name, reporter(world)))
        if watch:
            watch(world)

    rows = [world._native.measure(gauge)]
    look()
    rows += drive(world, plan, advance, gauge, look if watch or reports else None, pace)

    measured = columns_of_rows(np.concatenate(rows))
    columns = {name: measured[name] for name in ("step", "time")}
    if plan.by_species:
        columns["species"] = np.tile(np.array(species, np.str_), plan.frames)
    columns |= {name: measured[name] for name in ("count", *plan.measures)}
    per_frame: dict[str, Any] = {**reports, **scheduled}
    return columns | {name: np.repeat(values, len(species)) for name, values in per_frame.items()}


def _report(name: str, value: float) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        kind = type(value).__name__
        raise TypeError(f"the reporter {name!r} must return one number, not a {kind}") from None
