"""Times the neighbor graph beside SciPy's, and forces beside a copy, as lines of JSON.

python graph.py BOIDS
"""

import json
import math
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.spatial import cKDTree

from volery import World

NEIGHBORS = 30


def timed(side: str, case: str, boids: int, work: Callable[[], Any]) -> Any:
    start = time.perf_counter_ns()
    result = work()
    print(json.dumps({"side": side, "case": case, "ns": (time.perf_counter_ns() - start) / boids}))
    return result


def compare(boids: int, axes: int) -> None:
    side = (boids / NEIGHBORS * math.pi * (1 if axes == 2 else 4 / 3)) ** (1 / axes)
    species = {"count": boids, "vision.radius": 1, "separation.radius": 0.4}
    world = World({"world.size": [side] * axes, "species.boid": species}, threads=1)
    world.pairs(1)  # SciPy, too, gets memory that has been used before
    world.step()
    positions = world.positions.astype(float) % side
    case = f"pairs-{axes}d"

    def scipy_pairs() -> Any:
        return cKDTree(positions, boxsize=side).query_pairs(1, output_type="ndarray")

    ours = timed("Volery", case, boids, lambda: len(world.pairs(1)[0]))
    theirs = 2 * len(timed("SciPy", case, boids, scipy_pairs))
    if abs(ours - theirs) > 1e-4 * theirs:  # they round differently at the radius
        sys.exit(f"Volery found {ours} pairs, and SciPy {theirs}")

    forces = np.ones((boids, axes), np.float32)
    world.set_forces(forces)
    world.step()
    timed("Volery", f"forces-{axes}d", boids, lambda: world.set_forces(forces))
    timed("a copy", f"forces-{axes}d", boids, forces.copy)


if __name__ == "__main__":
    for dimensions in (2, 3):
        compare(int(sys.argv[1]), dimensions)
