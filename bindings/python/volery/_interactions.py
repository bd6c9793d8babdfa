"""How tracked animals answer each other: force maps and delays."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import whole
from ._extras import require
from ._native import Error
from ._space import Doubles, Paths, in_own_frame, unit

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class ForceMap:
    """An animal's mean acceleration by a neighbor's place (Katz et al. 2011).

    The maps are indexed [ahead, left], and are NaN where no neighbor ever was.

    Attributes:
        edges: Of the bins, along both axes.
        speeding: The part of the acceleration along the animal's heading.
        turning: The part toward its left.
        counts: How many times a neighbor was in each bin.
    """

    edges: Doubles
    speeding: Doubles
    turning: Doubles
    counts: NDArray[np.int64]

    def plot(self) -> list[Axes]:
        """Both maps, with the animal in the middle and heading up."""
        require("matplotlib", "a plot")
        from ._track_charts import plot_force_map

        return plot_force_map(self.edges, self.speeding, self.turning)


def map_forces(tracks: Paths, radius: float, bins: int) -> ForceMap:
    edges = np.linspace(-radius, radius, whole("bins", bins, 1, 1000) + 1)
    sums = np.zeros((3, bins, bins))
    responses = in_own_frame(tracks.accelerations, tracks.velocities, tracks._up)
    for points, velocities, response in zip(
        tracks.positions, tracks.velocities, responses, strict=True
    ):
        pairs = tracks._space.pairs(points, radius)
        pairs = np.concatenate([pairs, pairs[:, ::-1]])
        focal, other = pairs[~np.isnan(response[pairs[:, 0]]).any(axis=1)].T
        places = in_own_frame(
            tracks._space.short_way(points[other] - points[focal]), velocities[focal], tracks._up
        )
        for total, weights in zip(
            sums, [None, response[focal, 0], response[focal, 1]], strict=True
        ):
            total += np.histogram2d(places[:, 0], places[:, 1], [edges, edges], weights=weights)[0]
    counts = np.where(sums[0] > 0, sums[0], np.nan)
    return ForceMap(edges, sums[1] / counts, sums[2] / counts, sums[0].astype(np.int64))


@dataclass(frozen=True, eq=False)
class Delays:
    """The directional correlation delay of each two animals (Nagy et al. 2010).

    Attributes:
        ids: The animals of the rows and columns.
        lag: `lag[i, j]` is how long after i's heading j's matches it best. Above 0, j follows i.
            It is NaN for two that were never seen together.
        correlation: The mean cosine between the two headings at that lag. A lag means little
            where this is low.
    """

    ids: NDArray[Any]
    lag: Doubles
    correlation: Doubles

    def plot(self, ax: Axes | None = None) -> Axes:
        """The lags as a matrix, with the leaders first."""
        require("matplotlib", "a plot")
        from ._track_charts import plot_delays

        return plot_delays(self.ids, self.lag, ax)


def find_delays(tracks: Paths, longest: float) -> Delays:
    frames, animals, _ = tracks.positions.shape
    interval = tracks.interval
    reach = math.floor(longest / interval + 1e-6)
    if not 0 < reach <= frames / 2:
        raise Error(f"longest must be from one frame ({interval:g}) to half of the tracks' time")
    headings = unit(tracks.velocities)
    seen = (~np.isnan(headings[..., 0])).astype(float)
    headings = np.nan_to_num(headings)
    best, lags = np.full((animals, animals), -np.inf), np.full((animals, animals), np.nan)
    for lag in range(reach + 1):
        cosines = np.tensordot(headings[: frames - lag], headings[lag:], axes=([0, 2], [0, 2]))
        counts = seen[: frames - lag].T @ seen[lag:]
        means = cosines / np.where(counts > 0, counts, np.nan)
        for signed, correlation in [(lag, means), (-lag, means.T)]:
            better = correlation > best + 1e-12  # A tie goes to the shorter lag.
            best[better], lags[better] = correlation[better], signed * interval
    return Delays(tracks.ids, lags, np.where(np.isnan(lags), np.nan, best))
