"""Times one side from Python, and prints a line of JSON.

python flock.py volery SCENE STEPS
python flock.py mesa BOIDS SIDE
"""

import json
import sys
import time
from collections.abc import Callable


def nanoseconds(step: Callable[[], object], steps: int, boids: int) -> float:
    start = time.perf_counter_ns()
    for _ in range(steps):
        step()
    return (time.perf_counter_ns() - start) / (steps * boids)


def time_volery(scene: str, steps: int) -> dict[str, object]:
    from volery import World

    World(scene, threads=1).step(steps)  # a warm-up
    world = World(scene, threads=1)
    return {
        "ns": nanoseconds(world.step, steps, world.count),
        "positions": world.positions.tolist(),
    }


def time_mesa(boids: int, side: float) -> dict[str, object]:
    from mesa.examples import BoidFlockers  # type: ignore

    # Mesa's speed is a distance per step.
    model = BoidFlockers(boids, side, side, speed=2 / 60, vision=1, separation=0.4, seed=1)
    return {
        "ns": nanoseconds(model.step, 1, boids),
        "neighbors": sum(len(boid.neighbors) for boid in model.agents) / boids,
    }


if __name__ == "__main__":
    side, first, second = sys.argv[1:]
    if side == "volery":
        print(json.dumps(time_volery(first, int(second))))
    else:
        print(json.dumps(time_mesa(int(first), float(second))))
