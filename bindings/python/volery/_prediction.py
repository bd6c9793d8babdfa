"""What a scene would have tracked animals do next, by the engine's own step."""

from __future__ import annotations

import copy
import math
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._keys import key
from ._native import Error
from ._scene import Scene
from ._space import Doubles, in_own_frame
from ._tracks import Tracks
from ._world import World

# Nothing in the tracks tells what these drew.
_RANDOM = (
    "noise.amount",
    "noise.diffusion",
    "noise.rotation",
    "wander.weight",
    "turbulence.weight",
    "speed.spread",
)
_LONGEST_PERIOD = 64  # frames; a prediction takes twice that many worlds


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


def _state_at(
    tracks: Tracks, frame: int, scene: Scene, origin: Doubles, animals: NDArray[np.intp]
) -> tuple[Doubles, Doubles]:
    points = tracks._space.short_way(tracks.positions[frame, animals] - origin)
    return points, tracks.velocities[frame, animals] - scene.get("world.wind")


def _present(tracks: Tracks, frame: int) -> NDArray[np.intp]:
    return np.flatnonzero(~np.isnan(tracks.velocities[frame, :, 0]))


@contextmanager
def _blaming(frame: int) -> Iterator[None]:
    try:
        with _quietly():
            yield
    except Error as error:
        raise Error(f"the tracks don't fit the scene in frame {frame}: {error}") from None


def world_at(tracks: Tracks, frame: int, scene: Scene, origin: Doubles) -> World:
    """The animals of a frame that have a velocity. Takes what `near_origin` gives."""
    points, velocities = _state_at(tracks, frame, scene, origin, _present(tracks, frame))
    with _blaming(frame):
        return World.from_boids(scene, points, velocities, threads=1)


class _Rollout:
    """Steps on from frames of the tracks.

    A boid with a memory or a rate of turn needs a past. So one world is then led along the tracks,
    and a copy of it runs on freely from each frame.

    Args:
        period, phase: All boids look at their neighbors in the frames `phase` + n × `period`.
    """

    def __init__(
        self, tracks: Tracks, scene: Scene, origin: Doubles, period: int, phase: int
    ) -> None:
        self._tracks, self._scene, self._origin = tracks, scene, origin
        self._period, self._phase = period, phase
        self._interval = species_prefix(scene) + "reaction.interval"
        self._has_past = period > 1 or scene.get(species_prefix(scene) + "turning.inertia") > 0

    def _step(self, world: World, frame: int) -> None:
        since_look = (frame - self._phase) % self._period
        if self._period > 1:
            world.set(
                self._interval,
                key(self._interval).high if since_look else self._scene.get("world.dt"),
            )
        world.step()

    def _starts(self, frames: range) -> Iterator[tuple[int, World, dict[int, int]]]:
        """Each frame with a world in its state, and the animal that each id stands for."""
        tracks, scene, origin = self._tracks, self._scene, self._origin
        if not self._has_past:
            for frame in frames:
                animals = dict(enumerate(_present(tracks, frame).tolist()))
                yield frame, world_at(tracks, frame, scene, origin), animals
            return
        world, animals = world_at(tracks, 0, scene, origin), {}
        for frame in range(1, frames.stop):
            present = set(_present(tracks, frame).tolist())
            world.remove([id for id in world.ids.tolist() if animals.get(id) not in present])
            animals = {id: animals[id] for id in world.ids.tolist()}
            new = np.array(sorted(present - set(animals.values())), np.intp)
            known = np.array(list(animals.values()), np.intp)
            with _blaming(frame):
                world.positions, world.velocities = _state_at(tracks, frame, scene, origin, known)
                if len(new):
                    ids = world.add(*_state_at(tracks, frame, scene, origin, new))
                    animals |= dict(zip(ids.tolist(), new.tolist(), strict=True))
            if frame in frames:
                yield frame, copy.copy(world), animals
            self._step(world, frame)

    def velocities_after(self, steps: int, frames: range) -> Doubles:
        """NaN outside those frames, and for a boid that a sink or a hunter took."""
        after = np.full_like(self._tracks.velocities, np.nan)
        for frame, world, animals in self._starts(frames):
            for step in range(steps):
                self._step(world, frame + step)
            rows = np.array([animals.get(id, -1) for id in world.ids.tolist()], np.intp)
            after[frame, rows[rows >= 0]] = world.velocities[rows >= 0]
        return after


class Predictor:
    """Compares mean accelerations in each animal's own frame, as (frames, animals, parts).

    Args:
        speeding: Whether the part along the heading counts, besides the turning.
        horizon: The frames over which the mean is taken.
        step: In seconds. Default: from one frame to the next.
    """

    def __init__(
        self,
        tracks: Tracks,
        scene: Scene,
        *,
        speeding: bool,
        horizon: int = 1,
        step: float | None = None,
    ) -> None:
        self._interval, self._horizon = step or tracks.interval, horizon
        calm = {path: 0 for path in scene.paths() if is_random(path) and scene.is_set(path)}
        self._scene, self._origin = near_origin(
            tracks, Scene(scene, {"world.dt": self._interval, **calm})
        )
        self._tracks = tracks
        self._velocities = tracks.velocities - scene.get("world.wind")
        self._parts = slice(0 if speeding else 1, None)
        changes = np.full_like(self._velocities, np.nan)
        changes[:-horizon] = self._velocities[horizon:] - self._velocities[:-horizon]
        self.observed = self._compared(changes / (horizon * tracks.interval))

    def _compared(self, accelerations: Doubles) -> Doubles:
        return in_own_frame(accelerations, self._velocities)[..., self._parts]

    def _mean_over_phases(self, scene: Scene, period: int, frames: range) -> Doubles:
        """The tracks don't tell when an animal looks, so this takes each time alike."""
        scene = Scene(scene, {species_prefix(scene) + "reaction.interval": None})
        rollouts = (_Rollout(self._tracks, scene, self._origin, period, k) for k in range(period))
        after: Doubles = np.mean([r.velocities_after(self._horizon, frames) for r in rollouts], 0)
        return after

    def predict(self, values: Mapping[str, Any], frames: range) -> Doubles:
        """NaN outside those frames."""
        scene = Scene(self._scene, values)
        interval = species_prefix(scene) + "reaction.interval"
        period = max(scene.get(interval) / self._interval, 1) if scene.applies(interval) else 1
        if period > _LONGEST_PERIOD:
            raise Error(f"fit takes a {interval} of up to {_LONGEST_PERIOD} frames, not {period:g}")
        after = self._mean_over_phases(scene, math.floor(period), frames)
        # Looks at an interval between two whole periods are the one or the other apart.
        if share := period % 1 * math.ceil(period) / period:
            after += share * (self._mean_over_phases(scene, math.ceil(period), frames) - after)
        changes = after - self._velocities.astype(np.float32)
        return self._compared(changes / (self._horizon * self._interval))
