"""Scores a scene against twelve measures of wild starlings: python starlings.py [SCENE [SEEDS]]

The ranges are from secondary accounts of Ballerini et al. 2008 and Cavagna et al. 2010 and 2013.
"""

import sys
from collections.abc import Iterable

import numpy as np

import volery

LINK = 5  # meters
FRAME = 0.1  # seconds
COUNTS = (400, 1500, 4000)
FIRST_SEED = 1001  # The scene was tuned on seeds below 1,000.

# A row passes if each of its measures is within its range.
ROWS: dict[str, dict[str, tuple[float, float]]] = {
    "Speed, m/s": {"center_speed": (6.9, 15.2)},
    "Nearest neighbor, m": {"nearest": (0.68, 1.51)},
    "Proportions": {"width_ratio": (2.0, 3.6), "length_ratio": (3.6, 7.6)},
    "Thin axis along gravity": {"level": (0.85, 1)},
    "Spacing, edge over center": {"edge_spacing": (0.65, 0.82)},
    "Anisotropy, 1st; 7th to 10th": {"anisotropy1": (0.7, 1), "far_anisotropy": (0.15, 0.5)},
    "Polarization": {"polarization": (0.90, 0.995)},
    "Range of the velocity correlation": {"velocity_range": (0.25, 0.45)},
    "Range of the speed correlation": {"speed_range": (0.26, 0.46)},
    "Diffusion exponent": {"exponent": (1.59, 1.87)},
    "Ten nearest kept after 1 s": {"kept": (0.69, 0.85)},
    "Share in one group": {"share": (0.95, 1)},
}


def measured(scene: str | volery.Scene, count: int, seed: int, seconds: float) -> dict[str, float]:
    """Lets the flock form for 30 s, and then measures its largest group for so many."""
    scene = volery.Scene(scene, {"species.starling.count": count, "world.seed": seed})
    others = {f"species.{name}.count": 0 for name in scene.names() if name != "starling"}
    world = volery.World(scene, others)
    every = round(FRAME / scene.get("world.dt"))
    world.step(every * round(30 / FRAME))
    tracks = volery.Tracks(world.run(every * round(seconds / FRAME), every=every, measures=[]))
    values = tracks.structure(LINK, every=round(3 / FRAME)).mean()
    mixing = tracks.mixing(1.5, LINK)
    return values | {
        "far_anisotropy": float(np.mean([values[f"anisotropy{n}"] for n in range(7, 11)])),
        "exponent": mixing.exponent(0.4, 1.5),
        "kept": float(np.interp(1, mixing.lags, mixing.kept)),
    }


def mean_over(
    scene: str | volery.Scene, count: int, seeds: Iterable[int], seconds: float = 60
) -> dict[str, float]:
    runs = [measured(scene, count, seed, seconds) for seed in seeds]
    return {name: float(np.mean([run[name] for run in runs])) for name in runs[0]}


def passes(row: str, values: dict[str, float]) -> bool:
    return all(low <= values[name] <= high for name, (low, high) in ROWS[row].items())


if __name__ == "__main__":
    name = sys.argv[1] if len(sys.argv) > 1 else "starlings"
    seeds = range(FIRST_SEED, FIRST_SEED + (int(sys.argv[2]) if len(sys.argv) > 2 else 4))
    flocks = [mean_over(name, count, seeds) for count in COUNTS]
    print("| Row | Wild starlings |", " | ".join(f"{count:,} birds" for count in COUNTS), "|")
    print("|---" * (2 + len(COUNTS)) + "|")
    for row, ranges in ROWS.items():
        cells = [row, "; ".join(f"{low:g} to {high:g}" for low, high in ranges.values())]
        for values in flocks:
            text = "; ".join(f"{values[measure]:.3g}" for measure in ranges)
            cells.append(text if passes(row, values) else f"**{text} (fails)**")
        print("|", " | ".join(cells), "|")
    totals = (str(sum(passes(row, values) for row in ROWS)) for values in flocks)
    print("| Rows passed | |", " | ".join(totals), "|")
