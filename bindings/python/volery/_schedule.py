"""Keys that change during a run, which become cues of the world's scene."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Columns, whole
from ._native import Error
from ._scene import Scene, edits_of, plain_value

ScheduleLike: TypeAlias = Mapping[str, Mapping[int, Any] | Callable[[int], Any]]


def _stages(path: str, course: Any, steps: int) -> dict[int, Any]:
    """The value that begins at each step."""
    if callable(course):
        values = [plain_value(path, course(step)) for step in range(steps)]
        return {step: x for step, x in enumerate(values) if step == 0 or x != values[step - 1]}
    if not isinstance(course, Mapping):
        raise TypeError(f"{path} needs a dict of steps and values, or a function, not {course!r}")
    stages = {whole(f"a step of {path}", step): plain_value(path, x) for step, x in course.items()}
    if late := [step for step in stages if step >= max(steps, 1)]:
        raise Error(f"{path} changes at step {late[0]}, but the run has only {steps} steps")
    return stages


@dataclass(frozen=True)
class Schedule:
    """The keys to set after some numbers of steps, which ascend."""

    paths: tuple[str, ...] = ()
    steps: list[int] = field(default_factory=list)
    changes: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    def of(cls, courses: ScheduleLike | None, steps: int) -> Schedule:
        if not isinstance(courses, Mapping | None):
            raise TypeError(f"schedule must be a dict with an entry for each path, not {courses!r}")
        by_step: dict[int, dict[str, Any]] = {}
        for path, course in (courses or {}).items():
            if not isinstance(path, str):
                raise TypeError(f"a schedule is {{path: {{step: value}}}}, and {path!r} is no path")
            for step, value in _stages(path, course, steps).items():
                by_step.setdefault(step, {})[path] = value
        order = sorted(by_step)
        return cls(tuple(courses or ()), order, [by_step[step] for step in order])

    def scenes(self, scene: Scene) -> list[Scene]:
        """Those under which steps are taken."""
        stages = [] if self.steps[:1] == [0] else [scene]
        for changes in self.changes:
            stages.append(scene := Scene(scene, changes))
        return stages

    def check(self, scene: Scene) -> None:
        """Raises now what would otherwise spoil a run halfway."""
        for step, changes in zip(self.steps, self.changes, strict=True):
            try:
                Scene(scene, {"cues.trial": {"set": changes}})
                scene = Scene(scene, changes)
                _native.Arena.of(scene._native)  # checks the keys against each other
            except Error as error:
                raise Error(f"the schedule's step {step}: {error}") from None

    @contextlib.contextmanager
    def cued(self, world: _native.World, steps: range) -> Iterator[None]:
        """Gives a world, which is at the first of these steps, a cue for each change among them."""
        cues: dict[str, dict[str, Any]] = {}
        due = [pair for pair in zip(self.steps, self.changes, strict=True) if pair[0] in steps]
        if due:
            now, time, dt = steps.start, world.time(), world.scene().get("world.dt")
            for step, changes in due:
                now, time = step, time + (step - now) * dt
                cues[f"cues.schedule at step {step}"] = {"time": time, "set": changes}
                dt = changes.get("world.dt", dt)
            world.apply(edits_of(world, cues))
        try:
            yield
        finally:
            if cues:
                world.apply([(cue, None) for cue in cues])

    def columns(self, scene: Scene, frames: NDArray[np.int64]) -> Columns:
        """Each key's value during the step that led to a frame. `scene` is that of the first."""
        columns = {}
        for path in self.paths:
            own = [
                (at, c[path]) for at, c in zip(self.steps, self.changes, strict=True) if path in c
            ]
            values = [scene.get(path), *(value for _, value in own)]
            if not all(isinstance(value, int | float) for value in values):
                values = [str(value) for value in values]
            passed = np.searchsorted([at for at, _ in own], np.maximum(frames, 1))
            columns[path] = np.array(values)[passed]
        return columns
