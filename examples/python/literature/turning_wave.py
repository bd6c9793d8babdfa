"""Attanasi et al. 2014: a turn crosses a flock as a wave with inertia, and diffuses without."""

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

import volery

LENGTH, WIDTH, HEIGHT = 50, 6, 4  # birds, about 1 m apart
SPEED, SECONDS, DT = 10.0, 6.0, 0.005
MODELS = {"with inertia": {"inertia": 0.1, "damping": 0.05}, "without": {}}


def spread(
    turning: dict[str, float], seed: int = 1
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Nudges the 2% of a flock that are at one tip.

    Returns:
        Distances from that tip, and when the birds there had turned a tenth as far as the first.
    """
    random = np.random.default_rng(seed)
    places = np.indices((LENGTH, HEIGHT, WIDTH)).reshape(3, -1).T + 0.0
    places += random.uniform(-0.3, 0.3, places.shape)
    bird = {
        "vision.nearest": 7,
        "alignment.weight": 50,
        "cohesion.weight": 0,
        "separation.weight": 0,
        "speed": {"min": SPEED, "max": SPEED},
        "turning": turning,
    }
    scene = {"world": {"size": [100, 100, 100], "edges": "open", "dt": DT}, "species.bird": bird}
    world = volery.World.from_boids(scene, places, np.tile([0, 0, SPEED], (len(places), 1)))
    is_nudged = places[:, 0] <= np.quantile(places[:, 0], 0.02)
    sideways = SPEED / 100
    slabs = np.clip(np.round(places[:, 0]).astype(int), 0, LENGTH - 1)
    turned = []
    for _ in range(round(SECONDS / DT)):
        velocities = world.velocities.copy()
        velocities[is_nudged, 0] = sideways
        world.velocities = velocities
        world.step()
        turned.append(np.bincount(slabs, world.velocities[:, 0]) / (WIDTH * HEIGHT) > sideways / 10)
    reached = np.flatnonzero(np.any(turned, axis=0))[6:]
    return reached - places[is_nudged, 0].max(), DT * (1.0 + np.argmax(turned, axis=0)[reached])


def exponent(distances: NDArray[np.float64], times: NDArray[np.float64]) -> float:
    """The power of the time with which the turn spreads."""
    return float(np.polyfit(np.log(times), np.log(distances), 1)[0])


if __name__ == "__main__":
    ax = plt.subplots(figsize=(6, 4), layout="constrained")[1]
    for name, turning in MODELS.items():
        distances, times = spread(turning)
        label = f"{name}: t to the power {exponent(distances, times):.2f}"
        print(f"{label}, {distances[-1]:.0f} m in {times[-1]:.1f} s")
        ax.plot(times, distances, ".", label=label)
    ax.set(xlabel="seconds", ylabel="meters that the turn has spread", xlim=0, ylim=0)
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False)
    plt.savefig("turning-wave.png", dpi=120)
