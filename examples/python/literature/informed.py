"""Couzin et al. 2005: the larger a group, the smaller the share that has to know the way."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np

import volery

COUNT = "species.fish.count"
SCENE: dict[str, Any] = {
    "world": {"size": [10, 10], "edges": "open", "dt": 0.2},
    "species.fish": {
        "steering": "couzin",
        "zones": {"repulsion": 1, "attraction": 6, "overlap": True},
        "speed.max": 1,
        "limits.turn": np.degrees(2),
        "noise.amount": 0.01,
        "prefers.direction": [1, 0],
    },
}


def inform(world: volery.World, share: float) -> None:
    world.set_trait("prefers.weight", 0.5 * (world.ids < round(share * world.count)))


def accuracy(counts: list[int], shares: list[float], seeds: int) -> Any:
    """1 less the angular deviation from the preferred way, scaled so that chance gives 0."""
    table = volery.sweep(
        SCENE,
        {COUNT: counts, "share": shares},
        seeds=seeds,
        independent_seeds=True,
        steps=1000,
        warmup=950,
        measures=[],
        setup=inform,
        reporters={
            "vx": lambda w: w.velocities[:, 0].mean(),
            "vy": lambda w: w.velocities[:, 1].mean(),
        },
    )
    table["cosine"] = table["vx"] / np.hypot(table["vx"], table["vy"])
    return 1 - np.sqrt(1 - table.pivot_table("cosine", "share", COUNT))


if __name__ == "__main__":
    _, ax = plt.subplots(figsize=(6.4, 4), layout="constrained")
    colors = plt.colormaps["viridis"]([0.85, 0.6, 0.35, 0.05])
    for count, color in zip([10, 30, 100, 200], colors, strict=True):
        informed = np.unique(
            np.round(count * np.array([0, 1, 2, 3, 5, 7, 10, 15, 20, 30, 40, 50]) / 100)
        )
        found = accuracy([count], (informed / count).tolist(), seeds=300)[count]
        ax.plot(found, "o-", markersize=3.5, color=color, label=f"{count} fish")
        print(f"{count} fish reach 0.8 with a share of {found.index[found > 0.8][0]:.3f}")
    ax.set(xlabel="informed share", ylabel="accuracy", xlim=(0, 0.5), ylim=(-0.05, 1))
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False, reverse=True)
    plt.savefig("informed.png", dpi=120)
