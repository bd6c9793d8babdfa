"""Ballerini et al. 2008: a flock that counts its nearest neighbors splits less under attack."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np

import volery

# In a disk of radius 1, either gives a bird about seven neighbors at the start.
VISIONS = {"within a radius": {"radius": 0.195}, "the seven nearest": {"nearest": 7}}
STEPS = 3000


def scene(vision: Any) -> dict[str, Any]:
    """Two hundred birds that only align, and a hawk that flies through them head-on."""
    fear = {"with": "hawk", "radius": 5, "pull": lambda d: -0.0025 / max(d, 0.02)}
    bird = {
        "count": 200,
        "steering": "vicsek",
        "speed.max": 0.25,
        "vision": vision,
        "pairs.fear": fear,
    }
    hawk = {"count": 1, "steering": "none"}
    return {
        "world": {"size": [10, 10], "edges": "open", "dt": 0.1},
        "species.bird": {**bird, "spawn": {"at": [0, 0], "radius": 1, "heading": [1, 0]}},
        "species.hawk": {
            **hawk,
            "spawn": {"at": [4, 0.4], "radius": 0, "heading": [-1, 0], "speed": 0.25},
        },
    }


def attacks(vision: Any, seeds: int) -> Any:
    """The pieces that each flock ends in. Both kinds are judged by the same gap between pieces."""
    table = volery.sweep(
        scene(vision), {}, seeds=seeds, steps=STEPS, warmup=STEPS, by_species=True, link=1
    )
    return table.query("species == 'bird'")["groups"]


if __name__ == "__main__":
    _, axes = plt.subplots(2, 2, figsize=(9, 5), sharex="row", sharey="row", layout="constrained")
    for (above, below), (name, vision), color in zip(
        axes.T, VISIONS.items(), ["#d95f02", "#1b6ca8"], strict=True
    ):
        paths = volery.World(scene(vision), {"world.seed": 5}).run(STEPS, every=5).positions
        above.plot(*paths[:, :-1].transpose(2, 0, 1), color=color, linewidth=0.3, alpha=0.6)
        above.plot(*paths[:40, -1].T, "k", linewidth=1.5)
        above.set(
            title=f"following those {name}" if "radius" in name else f"following {name}",
            xticks=[],
            yticks=[],
        )
        counts = attacks(vision, seeds=400)
        below.hist(counts, np.arange(0.5, 9), density=True, color=color, rwidth=0.85)
        below.set(xlabel="pieces after the attack", xticks=range(1, 9))
        print(f"{name}: {counts.mean():.1f} pieces, and {(counts == 1).mean():.0%} stay whole")
    axes[1, 0].set_ylabel("share of the attacks")
    for ax in axes.flat:
        ax.spines[["top", "right"]].set_visible(False)
    plt.savefig("topological.png", dpi=120)
