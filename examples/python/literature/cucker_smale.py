"""Cucker and Smale 2007: velocities converge if influence decays slowly with distance."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np

import volery


def scene(beta: float, count: int = 200) -> dict[str, Any]:
    """Each bird takes on another's velocity at the rate 1 / (count · (1 + d²)^beta)."""
    influence = {"radius": 100, "align": lambda d: (1 + d**2) ** -beta / count}
    bird = {"count": count, "steering": "none", "spawn.speed": 1, "pairs.influence": influence}
    return {"world": {"size": [4, 4], "edges": "open", "dt": 0.02}, "species.bird": bird}


def spread(world: volery.World) -> float:
    """The root mean square of the departures from the mean velocity."""
    return float(np.sqrt(world.velocities.var(axis=0).sum()))


if __name__ == "__main__":
    _, ax = plt.subplots(figsize=(6.4, 4), layout="constrained")
    betas = [0, 0.25, 0.45, 0.75, 1, 1.5]
    colors = plt.colormaps["coolwarm"]([0, 0.12, 0.25, 0.75, 0.87, 1])
    for beta, color in zip(betas, colors, strict=True):
        run = volery.World(scene(beta)).run(2000, every=10, reporters={"spread": spread})
        ax.semilogy(run.columns["time"], run.columns["spread"], color=color, label=f"β = {beta}")
        print(f"β = {beta}: the spread goes from 1 to {run.columns['spread'][-1]:.2g}")
    ax.set(xlabel="time", ylabel="spread of the velocities", xlim=(0, 40), ylim=(1e-4, 1.5))
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False, reverse=True, loc="center left", bbox_to_anchor=(1, 0.5))
    plt.savefig("cucker-smale.png", dpi=120)
