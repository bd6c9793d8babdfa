"""The geometry that analyses of tracks share."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._native import Error
from ._scene import Scene

Doubles: TypeAlias = NDArray[np.float64]


def positive(name: str, value: float) -> float:
    if not 0 < value < math.inf:
        raise Error(f"{name} must be a number above 0, not {value}")
    return value


def unit(vectors: Doubles) -> Doubles:
    """NaN for a vector of no length."""
    with np.errstate(invalid="ignore"):
        directions: Doubles = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return directions


def in_own_frame(vectors: Doubles, velocities: Doubles, up: int = 1) -> Doubles:
    """The parts ahead, to the left and, in 3D, above. `up` is the axis that points up in 3D."""
    ahead = unit(velocities)
    if ahead.shape[-1] == 2:
        axes = [ahead, ahead[..., ::-1] * [-1, 1]]
    else:
        left = unit(np.cross(np.eye(3)[up], ahead))
        axes = [ahead, left, np.cross(ahead, left)]
    return np.stack([(vectors * axis).sum(axis=-1) for axis in axes], axis=-1)


@dataclass(frozen=True)
class Space:
    periods: Doubles  # the length of each axis that wraps, and 0 for the others

    @classmethod
    def of(cls, scene: Scene | None, dimensions: int) -> Space:
        if scene is None:
            return cls(np.zeros(dimensions))
        wraps = np.array(scene.get("world.edges")) == "wrap"
        return cls(np.where(wraps, np.array(scene.get("world.size"), float), 0))

    def _turns(self, vectors: Doubles) -> Doubles:
        return vectors / np.where(self.periods > 0, self.periods, np.inf)

    def laps(self, offsets: Doubles) -> Doubles:
        """The whole periods by which offsets exceed the short way, as lengths."""
        return self.periods * np.round(self._turns(offsets))

    def short_way(self, offsets: Doubles) -> Doubles:
        return offsets - self.laps(offsets)

    def wrapped(self, points: Doubles) -> Doubles:
        return points - self.periods * np.floor(self._turns(points))

    def pairs(self, points: Doubles, radius: float) -> NDArray[np.intp]:
        """The rows of each two points within the radius, once. NaN is nowhere."""
        from scipy.spatial import KDTree

        known = np.flatnonzero(~np.isnan(points[:, 0]))
        # Twice, since a point just below 0 is rounded to the period itself.
        tree = KDTree(self.wrapped(self.wrapped(points[known])), boxsize=self.periods)
        return known[tree.query_pairs(radius, output_type="ndarray")].reshape(-1, 2)


class Paths(Protocol):
    """The arrays of tracks."""

    _space: Space
    _up: int
    positions: Doubles
    times: Doubles
    ids: NDArray[Any]

    @property
    def interval(self) -> float: ...
    @property
    def velocities(self) -> Doubles: ...
    @property
    def accelerations(self) -> Doubles: ...
