"""A world's boids, as arrays to read and to assign."""

from __future__ import annotations

import warnings

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Floats, Ids, indices, per_boid, read_only, rows, whole
from ._life import events_of, state_names, usual_masses
from ._native import Error
from ._readings import Boid
from ._scene import Scene

# The layout of the C++ struct Boid.
_BOID = np.dtype(
    [("id", "u4"), ("species", "u4"), ("position", "f4", 3), ("velocity", "f4", 3), ("mass", "f4")]
)


def records(
    scene: Scene, positions: ArrayLike, velocities: ArrayLike, species: str | None
) -> NDArray[np.void]:
    """New boids of one species, numbered from 0."""
    names, axes = scene.names(), len(scene.get("world.size"))
    if species not in names and (species is not None or len(names) != 1):
        raise Error(f"species must be a single name, one of {names}, not {species!r}")
    points = rows("positions", positions, axes)
    boids = np.zeros(len(points), _BOID)
    boids["id"] = np.arange(len(points))
    boids["species"] = 0 if species is None else names.index(species)
    boids["position"][:, :axes] = points
    boids["velocity"][:, :axes] = per_boid("velocities", velocities, points.shape)
    return boids


class Boids:
    """The part of `World` that has a row for each boid."""

    __slots__ = ("_native",)
    _native: _native.World

    @property
    def dimensions(self) -> int:
        """2 or 3."""
        return self._native.dimensions()

    @property
    def count(self) -> int:
        """How many boids there are."""
        return self._native.count()

    def count_of(self, species: str) -> int:
        """How many boids one species has."""
        return self._native.count_of(self.handle(f"species.{species}"))

    @property
    def scene(self) -> Scene:
        """The scene as it now stands."""
        return Scene._of(self._native.scene())

    def handle(self, path: str) -> int:
        """A number for an item such as "goals.hive", which lasts as long as the item does."""
        return self._native.handle(path)

    def path(self, handle: int) -> str:
        """The item that has a handle."""
        return self._native.path(whole("handle", handle, most=2**32 - 1))

    @property
    def ids(self) -> Ids:
        """Each boid's id, rising. An id is never used again."""
        return read_only(self._native.ids())

    @property
    def species(self) -> NDArray[np.str_]:
        """The name of each boid's species, so that `world.species == "hawk"` picks rows."""
        return read_only(np.array(self.scene.names(), np.str_)[self._boids()["species"]])

    @species.setter
    def species(self, names: ArrayLike) -> None:
        if np.shape(names) not in [(), (self.count,)]:
            raise Error(f"species must be one name, or one per boid, not {np.shape(names)}")
        distinct, which = np.unique(np.asarray(names, np.str_), return_inverse=True)
        handles = np.array([self.handle(f"species.{name}") for name in distinct])
        self._native.assign_species(np.full(self.count, handles[which], np.uint32))

    @property
    def positions(self) -> Floats:
        """The shape is (count, dimensions)."""
        return read_only(self._native.positions())

    @positions.setter
    def positions(self, values: ArrayLike) -> None:
        self._native.assign_positions(per_boid("positions", values, (self.count, self.dimensions)))

    @property
    def velocities(self) -> Floats:
        """The shape is (count, dimensions)."""
        return read_only(self._native.velocities())

    @velocities.setter
    def velocities(self, values: ArrayLike) -> None:
        self._native.assign_velocities(
            per_boid("velocities", values, (self.count, self.dimensions))
        )

    @property
    def masses(self) -> Floats:
        """How much each boid counts in its flockmates' cohesion."""
        boids = self._boids()
        usual = usual_masses(self._native.scene(), boids["species"], self._native.states())
        return read_only(np.where(boids["mass"] == 0, usual, boids["mass"]))

    @masses.setter
    def masses(self, values: ArrayLike) -> None:
        self._native.assign_masses(per_boid("masses", values, (self.count,)))

    @property
    def states(self) -> NDArray[np.str_]:
        """The name of each boid's state, which is empty in a species that has none."""
        species = self._boids()["species"]
        return read_only(state_names(self._native.scene(), species, self._native.states()))

    def state(self, id: int) -> str:
        """The name of one boid's state."""
        return self._native.state(whole("id", id, most=2**32 - 1))

    def endings(self, id: int) -> list[str]:
        """What would end a boid's state, a line for each trigger."""
        return self._native.endings(whole("id", id, most=2**32 - 1))

    def set_state(self, ids: ArrayLike, state: str) -> None:
        """Puts boids into a state of their species, and starts their time in it anew."""
        self._native.set_state(indices("ids", ids), state)

    def set_species(self, ids: ArrayLike, species: str) -> None:
        """A boid keeps its state if the new species has one of that name."""
        self._native.set_species(indices("ids", ids), self.handle(f"species.{species}"))

    @property
    def events(self) -> NDArray[np.void]:
        """What happened in the last `step`, `advance` or `run`, by step and then by id.

        The fields are step, time, event, id, other, name, x, y and z. `pandas.DataFrame` takes
        the array as it is. If several steps had over a million events, this raises `Error`.
        """
        return read_only(events_of(self._native))

    @property
    def animation(self) -> Floats:
        """(count, 4): each boid's phase, effort, index of its state, and own number in [0, 1)."""
        return read_only(self._native.animation())

    @property
    def clips(self) -> Floats:
        """(count, 8): what poses each boid's `BakedModel`.

        The columns are two clips, each as its index plus how far it has run, the weight of the
        second, the lift, and then the last step's changes of those four.
        """
        return read_only(self._native.clips())

    def boid(self, id: int) -> Boid:
        """One boid, by its id."""
        boids = self._native.boid(whole("id", id, most=2**32 - 1)).view(_BOID)
        position, velocity = (
            boids[name][0, : self.dimensions] for name in ("position", "velocity")
        )
        species = self.scene.names()[boids["species"][0]]
        role = f"{species}.states.{state}" if (state := self.state(id)) else species
        mass = boids["mass"][0] or np.float32(self.scene.get(f"species.{role}.mass"))
        return Boid(int(id), species, position, velocity, float(mass))

    def _boids(self) -> NDArray[np.void]:
        return self._native.boids().view(_BOID)

    def add(
        self, positions: ArrayLike, velocities: ArrayLike = 0, species: str | None = None
    ) -> Ids:
        """Adds boids, and returns their ids. `species` may be left out if there is only one."""
        boids = records(self.scene, positions, velocities, species)
        first = self._native.add(boids.view(np.uint32))
        return np.arange(first, first + len(boids), dtype=np.uint32)

    def remove(self, ids: ArrayLike) -> None:
        """Removes boids by their ids."""
        self._native.remove(indices("ids", ids))

    def set_forces(self, forces: ArrayLike) -> None:
        """Gives each boid an extra acceleration, which lasts until it is set again."""
        self._native.set_forces(per_boid("forces", forces, (self.count, self.dimensions)))

    def set_trait(self, key: str, values: ArrayLike, ids: ArrayLike | None = None) -> None:
        """Gives each boid, or those with some ids, its own value of a key such as "speed.max".

        NaN is the species' value again. A state that sets the key itself wins over a trait.
        """
        chosen = self.ids.copy() if ids is None else indices("ids", ids)
        known = self._native.trait_warnings()
        self._native.set_trait(key, chosen, per_boid(key, values, chosen.shape))
        for note in self._native.trait_warnings():
            if note not in known:
                warnings.warn(note, stacklevel=2)

    def trait(self, key: str) -> Floats:
        """The value of such a key that each boid acts by."""
        return read_only(self._native.trait(key))

    def pairs(
        self, radius: float | None = None
    ) -> tuple[NDArray[np.int32], NDArray[np.int32], Floats]:
        """The neighbor graph, as `(rows, others, offsets)`, with the rows in ascending order.

        It has every ordered pair in which a boid sees a flockmate or, with a radius, every one
        that is closer than that. Rows and others index `positions`, and an offset goes the short
        way from the boid to the other. Too large a graph raises `MemoryError` before it is built.
        """
        return self._native.pairs(radius)
