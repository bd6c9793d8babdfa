"""Pictures of a flock's structure, correlations and mixing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

from ._charts import _tidy
from ._space import Doubles


def plot_correlation(distance: Doubles, velocity: Doubles, speed: Doubles, ax: Axes | None) -> Axes:
    ax = ax or plt.subplots(layout="constrained")[1]
    ax.axhline(0, color="gray", linewidth=0.8)
    ax.plot(distance, velocity, label="velocity")
    ax.plot(distance, speed, label="speed")
    ax.set_xlabel("distance")
    ax.legend(frameon=False)
    _tidy(ax, "correlation")
    return ax


def plot_structure(columns: Mapping[str, Doubles], anisotropy: Sequence[float]) -> list[Axes]:
    axes = list(plt.subplots(1, 3, figsize=(11, 3.4), layout="constrained")[1])
    panels = {
        "spread over that of the thin axis": ("width_ratio", "length_ratio"),
        "ratio": ("level", "edge_spacing", "share"),
    }
    for ax, (label, names) in zip(axes, panels.items(), strict=False):
        for name in names:
            ax.plot(columns["time"], columns[name], label=name)
        ax.set(xlabel="time", ylim=(0, None))
        ax.legend(frameon=False)
        _tidy(ax, label)
    ranks = range(1, len(anisotropy) + 1)
    axes[2].plot(ranks, anisotropy, marker="o")
    axes[2].set(xlabel="neighbor, from the nearest", xticks=ranks, ylim=(0, 1.02))
    _tidy(axes[2], "anisotropy")
    return axes


def plot_mixing(lags: Doubles, displacement2: Doubles, kept: Doubles) -> list[Axes]:
    left, right = plt.subplots(1, 2, figsize=(8, 3.4), layout="constrained")[1]
    left.loglog(lags, displacement2, marker=".")
    right.plot(lags, kept, marker=".")
    right.set_ylim(0, 1)
    for ax, label in ((left, "mean squared displacement"), (right, "share of ten nearest kept")):
        ax.set_xlabel("lag")
        _tidy(ax, label)
    return [left, right]
