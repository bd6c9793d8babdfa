"""The shape of a flock's largest group, its inner order, and how it mixes."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import floats
from ._extras import require
from ._native import Error
from ._scene import Scene
from ._space import Doubles, Paths

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NAMES = ("count", *_native.STRUCTURE)


def arena_of(scene: Scene | None, link: float | None, up: int = 1) -> _native.Arena:
    arena = _native.Arena() if scene is None else _native.Arena.of(scene._native)
    arena.up = up
    if link is not None:
        arena.link = link
    return arena


def _near_zero(points: NDArray[Any]) -> NDArray[np.float32]:
    """Map coordinates would lose their detail in 32 bits."""
    known = points[~np.isnan(points[:, 0])]
    is_far = len(known) and np.abs(known[0]).max() > 100 * np.ptp(known, axis=0).max()
    return floats("positions", points - known[0] if is_far else points)


def structure_of(
    arena: _native.Arena, positions: NDArray[Any], velocities: NDArray[Any]
) -> dict[str, float]:
    row = arena.structure(_near_zero(positions), floats("velocities", velocities))
    return dict(zip(_NAMES, row, strict=True))


def _mean(values: Doubles) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else math.nan


@dataclass(frozen=True, eq=False)
class Structure:
    """The structure of some frames. `pandas.DataFrame` takes its `columns`.

    Attributes:
        columns: An array for `time` and for each measure, with NaN where that isn't defined.
    """

    columns: dict[str, Doubles]

    def mean(self) -> dict[str, float]:
        """Each measure's mean over the frames in which it is defined."""
        return {name: _mean(self.columns[name]) for name in _NAMES}

    def plot(self) -> list[Axes]:
        """The proportions, tilt and edge spacing over time, and the anisotropy by rank."""
        require("matplotlib", "a plot")
        from ._structure_charts import plot_structure

        ranks = [value for name, value in self.mean().items() if name.startswith("anisotropy")]
        return plot_structure(self.columns, ranks)


@dataclass(frozen=True, eq=False)
class Mixing:
    """How the animals of the largest group move among each other, as means over all origins.

    Attributes:
        lags: In seconds.
        displacement2: The mean squared displacement about their center.
        kept: The share of each one's ten nearest that are still among its ten nearest.
    """

    lags: Doubles
    displacement2: Doubles
    kept: Doubles

    def exponent(self, shortest: float = 0, longest: float = math.inf) -> float:
        """The power of the lag by which `displacement2` grows: 1 if diffusive, 2 if ballistic."""
        used = (self.lags >= shortest * (1 - 1e-6)) & (self.lags <= longest * (1 + 1e-6))
        if used.sum() < 2:
            raise Error(f"fewer than two lags lie from {shortest:g} to {longest:g}")
        if not (self.displacement2[used] > 0).all():
            return math.nan
        return float(np.polyfit(np.log(self.lags[used]), np.log(self.displacement2[used]), 1)[0])

    def plot(self) -> list[Axes]:
        """Both over the lag."""
        require("matplotlib", "a plot")
        from ._structure_charts import plot_mixing

        return plot_mixing(self.lags, self.displacement2, self.kept)


def measure_structure(
    paths: Paths, velocities: Doubles, arena: _native.Arena, every: int
) -> Structure:
    # The first frame has no velocities, so this counts back from the last.
    frames = range((len(paths.times) - 1) % every, len(paths.times), every)
    rows = [structure_of(arena, paths.positions[frame], velocities[frame]) for frame in frames]
    columns = {name: np.array([row[name] for row in rows]) for name in _NAMES}
    return Structure({"time": paths.times[frames], **columns})


def measure_mixing(
    paths: Paths, unwrapped: Doubles, arena: _native.Arena, longest: float
) -> Mixing:
    span, frames = math.floor(longest / paths.interval + 1e-6), len(paths.times)
    if not 0 < span < frames:
        raise Error(
            f"longest must be from one frame ({paths.interval:g}) to the length of the tracks "
            f"({(frames - 1) * paths.interval:g}), not {longest:g}"
        )
    rows = np.array(
        [
            [
                arena.mixing(_near_zero(unwrapped[origin]), _near_zero(unwrapped[origin + lag]))
                for lag in range(1, span + 1)
            ]
            for origin in range(0, frames - span, span)
        ]
    )
    displacement2, kept = np.apply_along_axis(_mean, 0, rows).T
    return Mixing(paths.interval * np.arange(1.0, span + 1), displacement2, kept)
