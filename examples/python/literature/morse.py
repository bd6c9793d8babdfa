"""D'Orsogna et al. 2006: particles in one Morse potential mill or flock, by how they start."""

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

import volery

ALPHA, BETA = 1.6, 0.5  # of the propulsion and the friction


def pull(d: float) -> float:
    """The slope of U = exp(-d / 0.5) - 0.5 exp(-d / 2)."""
    return float(0.5 / 2 * np.exp(-d / 2) - 1 / 0.5 * np.exp(-d / 0.5))


def propulsion(world: volery.World) -> NDArray[np.floating]:
    velocities = world.velocities
    thrust: NDArray[np.floating] = ALPHA - BETA * (velocities**2).sum(axis=1, keepdims=True)
    return thrust * velocities


def start(heading: list[float], count: int = 100) -> volery.World:
    particle = {"count": count, "steering": "none", "pairs.morse": {"radius": 20, "pull": pull}}
    spawn = {"radius": 2, "speed": 1, "heading": heading}
    world = {"size": [10, 10], "edges": "open", "dt": 0.005}
    return volery.World({"world": world, "species.particle": {**particle, "spawn": spawn}})


if __name__ == "__main__":
    _, axes = plt.subplots(1, 2, figsize=(8, 4.2), layout="constrained")
    for ax, title, heading in zip(axes, ["mill", "flock"], [[0.0, 0.0], [1.0, 0.3]], strict=True):
        world = start(heading)
        world.run(40_000, every=40_000, force=propulsion)
        places, velocities = world.positions - world.positions.mean(axis=0), world.velocities
        turning = places[:, 0] * velocities[:, 1] - places[:, 1] * velocities[:, 0]
        colors = np.where((turning < 0) & (title == "mill"), "#d95f02", "#1b6ca8")
        ax.quiver(*places.T, *velocities.T, color=colors, pivot="mid", scale=40, width=0.006)
        reach = 1.15 * np.abs(places).max()
        ax.set(title=f"a {title}", xlim=(-reach, reach), ylim=(-reach, reach), aspect=1)
        print(title, world.measure())
    plt.savefig("morse.png", dpi=120)
