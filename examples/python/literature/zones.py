"""Couzin et al. 2002: a swarm, a mill and a parallel group, and the hysteresis between them."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np

import volery

ORIENTATION, ATTRACTION = "species.fish.zones.orientation", "species.fish.zones.attraction"
FISH = {"count": 100, "steering": "couzin", "zones.repulsion": 1, "vision.angle": 270}
MOTION = {"speed.max": 3, "limits.turn": 40, "noise.amount": 0.05, "spawn.radius": 5}
SCENE: dict[str, Any] = {
    "world": {"size": [40, 40, 40], "edges": "open", "dt": 0.1},
    "species.fish": FISH | MOTION,
}
STAGE = 2000  # steps


def zones(orientation: float) -> dict[str, float]:
    return {ORIENTATION: orientation, ATTRACTION: orientation + 14}


def there_and_back(radii: list[float], seeds: int, stage: int = STAGE) -> Any:
    """A row for each frame in the second half of each stage, as the zone widens and narrows."""
    stages = [zones(radius) for radius in [*radii, *radii[::-1]]]
    schedule = {path: {i * stage: s[path] for i, s in enumerate(stages)} for path in stages[0]}
    steps, measures = stage * len(stages), ["polarization", "milling"]
    table = volery.sweep(
        SCENE,
        {},
        seeds=seeds,
        steps=steps,
        every=50,
        average=False,
        measures=measures,
        schedule=schedule,
    )
    table["zone"] = np.where(table["step"] <= steps / 2, "widening", "narrowing")
    return table[(table["step"] - 1) % stage >= stage / 2].query("step > 0")


if __name__ == "__main__":
    layout: Any = [
        ["swarm"] * 2 + ["mill"] * 2 + ["parallel group"] * 2,
        ["polarization"] * 3 + ["milling"] * 3,
    ]
    _, axes = plt.subplot_mosaic(layout, figsize=(9, 6.2), layout="constrained")
    for name, radius in {"swarm": 1, "mill": 3.5, "parallel group": 8}.items():
        world = volery.World(SCENE, zones(radius))
        world.step(6000)
        places = world.positions - world.positions.mean(axis=0)
        plane = np.linalg.svd(world.velocities)[2][:2].T  # in which they mostly swim
        axes[name].quiver(
            *(places @ plane).T,
            *(world.velocities @ plane).T,
            color="#1b6ca8",
            pivot="mid",
            scale=60,
        )
        axes[name].set(
            title=f"a {name}, at {radius}",
            xlim=(-14, 14),
            ylim=(-14, 14),
            aspect=1,
            xticks=[],
            yticks=[],
        )
    table = there_and_back(np.arange(1, 4.6, 0.25).tolist(), seeds=16)
    for measure in ("polarization", "milling"):
        volery.plot_sweep(table, ORIENTATION, measure, by="zone", ax=axes[measure])
        axes[measure].set(xlabel="radius of the zone of orientation", ylim=(0, 1))
    print(table.pivot_table(["polarization", "milling"], ORIENTATION, "zone").round(2))
    plt.savefig("zones.png", dpi=120)
