"""Keys that change during a run."""

from __future__ import annotations

import bisect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Columns, whole
from ._native import Error
from ._scene import Scene, plain_value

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
                scene = Scene(scene, changes)
                _native.Arena.of(scene._native)  # checks the keys against each other
            except Error as error:
                raise Error(f"the schedule's step {step}: {error}") from None

    def follow(self, world: _native.World, step: int) -> int | None:
        """Makes the changes that are due, and says in how many steps the next ones are."""
        place = bisect.bisect_right(self.steps, step)
        if place and self.steps[place - 1] == step:
            world.apply(list(self.changes[place - 1].items()))
        return self.steps[place] - step if place < len(self.steps) else None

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
