"""Times a route on the ground: over a square kilometer of hills, and in a map of tiles."""

import ctypes
import time

import numpy as np

import volery

WALKERS = {"count": 500, "gait": "walk", "speed.max": 3, "body.radius": 0.45, "vision.radius": 2}


class HeapInfo(ctypes.Structure):
    """glibc's `mallinfo2`."""

    _fields_ = (("sizes", ctypes.c_size_t * 10),)


def allocated_megabytes() -> float:
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = HeapInfo
    sizes = mallinfo().sizes
    mapped, in_use = sizes[4], sizes[7]
    return float(mapped + in_use) / 1e6


def step_milliseconds(world: volery.World) -> float:
    start = time.perf_counter()
    world.step()
    return (time.perf_counter() - start) * 1e3


def add_route(world: volery.World) -> str:
    world.step()
    world.set("goals.home.route", True)
    return f"made in {step_milliseconds(world):.0f} ms"


def hills() -> str:
    x, z = np.meshgrid(*[np.linspace(0, 1000, 513)] * 2)
    heights = sum(
        np.sin(x / wave + 1) * np.cos(z / wave / 1.2) * wave / 3 for wave in (70.0, 11.0, 3.1)
    )
    keys = {"world.size": [1000, 100, 1000], "world.edges": "bounce", "species.a": WALKERS}
    scene = volery.Scene({**keys, "goals.home.at": [500, 90, 500]}).with_heights("land", heights)
    world = volery.World(scene, {"obstacles.land.size": [1000, np.ptp(heights), 1000]}, threads=1)
    before = allocated_megabytes()
    made = add_route(world)
    slowest = 0.0
    for step in range(400):
        world.set("goals.home.at", [500 + step / 20, 90, 500])
        slowest = max(slowest, step_milliseconds(world))
    memory = allocated_megabytes() - before
    return f"{made}, {memory:.0f} MB more memory; with a moving goal, steps of {slowest:.1f} ms"


def tiles() -> str:
    walls = np.argwhere(np.random.default_rng(1).random((64, 64)) < 0.3).tolist()
    boxes = {
        f"obstacles.t{x}_{z}": {"at": [x + 0.5, 1, z + 0.5], "size": [1, 2, 1]} for x, z in walls
    }
    keys = {"world.size": [64, 6, 64], "world.edges": "bounce", "species.a": WALKERS}
    world = volery.World({**keys, "goals.home.at": [32, 0, 32], **boxes}, threads=1)
    made = add_route(world)
    world.erase(list(boxes)[len(boxes) // 2])
    slowest = max(step_milliseconds(world) for _ in range(150))
    return f"{len(boxes)} boxes, {made}; after erasing one, steps of {slowest:.1f} ms"


if __name__ == "__main__":
    print("Hills:", hills(), "at most")
    print("Tiles:", tiles(), "at most")
