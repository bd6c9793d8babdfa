"""Counts how often boids go round a wrapped world between the frames of a run."""

from __future__ import annotations

import math
from typing import Protocol

import numpy as np

from ._arrays import Floats, Ids
from ._scene import Scene
from ._space import Doubles, Space


class Moving(Protocol):
    @property
    def ids(self) -> Ids: ...
    @property
    def scene(self) -> Scene: ...
    @property
    def positions(self) -> Floats: ...
    @property
    def velocities(self) -> Floats: ...


class LapCounter:
    """Looks at the boids often enough that the short way from look to look is the true one."""

    def __init__(self, world: Moving) -> None:
        scene = world.scene
        self._world, self._ids, self._positions = world, world.ids, world.positions
        self._space = Space.of(scene, self._positions.shape[1])
        self._travel = np.zeros(self._positions.shape)
        self._dt, self._wind = scene.get("world.dt"), math.hypot(*scene.get("world.wind"))
        limits = [scene.get(path) for path in scene.paths() if path.endswith(".speed.max")]
        self._top_speed = max((limit for limit in limits if math.isfinite(limit)), default=0)
        self._stride, self._has_looked = 1, True

    @property
    def is_needed(self) -> bool:
        return bool(self._space.periods.any())

    def stride(self) -> int:
        """The most steps to take before the next call."""
        if not self._has_looked:
            self._look()
        self._has_looked = False
        # Without a top speed boids may speed up, so the stride has room for that and grows slowly.
        fastest = float(np.abs(self._world.velocities).max(initial=0))
        reach = (max(self._top_speed, 1.5 * fastest) + self._wind) * self._dt
        periods = self._space.periods
        safe = periods[periods > 0].min() / 3 / max(reach, 1e-30)
        self._stride = max(1, int(min(safe, 2 * self._stride)))
        return self._stride

    def _look(self) -> None:
        ids, positions = self._world.ids, self._world.positions
        if not np.array_equal(ids, self._ids):
            _, old, new = np.intersect1d(self._ids, ids, assume_unique=True, return_indices=True)
            before, travel = positions.copy(), np.zeros(positions.shape)
            before[new], travel[new] = self._positions[old], self._travel[old]
            self._positions, self._travel = before, travel
        self._travel += self._space.short_way(positions.astype(float) - self._positions)
        self._ids, self._positions, self._has_looked = ids, positions, True

    def take(self) -> Doubles:
        """How much further than the short way each living boid has gone since the last call."""
        self._look()
        detours = self._space.laps(self._travel)
        self._travel = np.zeros_like(self._travel)
        return detours
