"""What a scene would have tracked animals do next, by the engine's own step."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from ._native import Error
from ._scene import Scene
from ._space import Doubles, in_own_frame
from ._tracks import Tracks
from ._world import World

# Nothing in the tracks tells what these drew.
_RANDOM = ("noise.amount", "noise.diffusion", "wander.weight", "turbulence.weight", "speed.spread")


def is_random(path: str) -> bool:
    return path.endswith(_RANDOM)


def species_prefix(scene: Scene) -> str:
    """What the paths of a scene's one species begin with."""
    return f"species.{scene.names()[0]}."


@contextmanager
def _quietly() -> Iterator[None]:
    """Warnings would be about keys that are only being tried."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


def near_origin(tracks: Tracks, scene: Scene) -> tuple[Scene, Doubles]:
    """The scene about a new origin among the animals, and that origin.

    The engine's 32-bit positions would lose the detail of map coordinates.
    """
    axes = tracks.positions.shape[2]
    origin = np.nanmean(tracks.positions, axis=(0, 1)).astype(np.float32)
    with _quietly():
        world = World.from_boids(scene, np.zeros((0, axes)), np.zeros((0, axes)), threads=1)
        world.shift_origin(origin)
    return world.scene, origin.astype(float)


def world_at(tracks: Tracks, frame: int, scene: Scene, origin: Doubles) -> World:
    """The animals of a frame that have a velocity. Takes what `near_origin` gives."""
    present = ~np.isnan(tracks.velocities[frame, :, 0])
    points = tracks._space.short_way(tracks.positions[frame, present] - origin)
    velocities = tracks.velocities[frame, present] - scene.get("world.wind")
    try:
        with _quietly():
            return World.from_boids(scene, points, velocities, threads=1)
    except Error as error:
        raise Error(f"the tracks don't fit the scene in frame {frame}: {error}") from None


class Predictor:
    """Compares accelerations in each animal's own frame, as (frames, animals, parts).

    Args:
        speeding: Whether the part along the heading counts, besides the turning.
        step: In seconds. Default: from one frame to the next.
    """

    def __init__(
        self, tracks: Tracks, scene: Scene, *, speeding: bool, step: float | None = None
    ) -> None:
        self._interval = step or tracks.interval
        calm = {path: 0 for path in scene.paths() if is_random(path) and scene.is_set(path)}
        self._scene, self._origin = near_origin(
            tracks, Scene(scene, {"world.dt": self._interval, **calm})
        )
        self._tracks = tracks
        self._velocities = tracks.velocities - scene.get("world.wind")
        self._parts = slice(0 if speeding else 1, None)
        self.observed = self._compared(tracks.accelerations)

    def _compared(self, accelerations: Doubles) -> Doubles:
        return in_own_frame(accelerations, self._velocities)[..., self._parts]

    def predict(self, values: Mapping[str, Any], frames: range) -> Doubles:
        """NaN outside those frames."""
        scene = Scene(self._scene, values)
        changes = np.full_like(self._velocities, np.nan)
        for frame in frames:
            present = ~np.isnan(self._velocities[frame, :, 0])
            world = world_at(self._tracks, frame, scene, self._origin)
            world.step()
            # A boid that a sink or a hunter took has no next velocity.
            after = np.full((present.sum(), world.dimensions), np.nan)
            kept = world.ids < len(after)
            after[world.ids[kept]] = world.velocities[kept]
            changes[frame, present] = after - self._velocities[frame, present].astype(np.float32)
        return self._compared(changes / self._interval)
