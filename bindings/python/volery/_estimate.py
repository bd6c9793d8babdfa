"""Estimates keys from accelerations, with earlier frames as instruments.

Tracking error is in both an animal's acceleration and its offsets to others, which biases least
squares. So the residuals are made orthogonal not to each key's effect now, but to its effect some
frames earlier, which is much like it and has other errors.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ._keys import key
from ._native import Error
from ._prediction import Predictor
from ._space import Doubles

BLOCKS = 20  # Stretches of frames. Residuals may depend on each other in any way within one.
LEAST_LAG = 3  # An acceleration spans three frames, and so does one frame's error.
_LONGEST_LAG = 20
_SPAN = 7  # the frames in an instrument
_FADED = 0.03  # a correlation
_MOST_ROUNDS = 25

# A neighbor is in or out, so only a wide step shows what a radius or an angle does.
# An interval, likewise, acts in whole frames.
_REACHES = ("radius", "angle", "margin", "repulsion", "orientation", "attraction", "interval")
_WIDE_STEP, _FINE_STEP = 0.06, 0.01
_HINTS = {
    "interval": " (start it above the time between two frames)",
    "inertia": " (start it above 0)",
}


@dataclass(frozen=True)
class Estimate:
    values: Doubles
    covariance: Doubles
    settled: bool
    lag: int


def _fading_lag(residuals: Doubles) -> int:
    """The frames after which residuals no longer resemble each other, for two lags in a row."""
    known = np.nan_to_num(residuals)
    longest = max(LEAST_LAG, min(_LONGEST_LAG, len(known) // 10))
    faded = [
        abs(np.vdot(known[lag:], known[:-lag])) <= _FADED * np.vdot(known, known)
        for lag in range(1, longest + 2)
    ]
    return next(
        (lag for lag in range(LEAST_LAG, longest) if faded[lag - 1] and faded[lag]), longest
    )


def _instruments(effects: Doubles, lag: int) -> Doubles:
    """A smooth mean of earlier effects, against which the jitter of accelerations cancels."""
    instruments = np.zeros_like(effects)
    for back, weight in enumerate(np.hanning(_SPAN + 2)[1:-1] if lag else [1], lag):
        instruments[back:] += weight * effects[: len(effects) - back]
    instruments /= np.sqrt((instruments**2).sum(axis=(0, 1, 2))).clip(min=1e-30)
    return instruments


class Estimator:
    """Fits to the frames given. `tick` is called after each pass over them."""

    def __init__(
        self,
        predictor: Predictor,
        paths: Sequence[str],
        start: Doubles,
        frames: range,
        tick: Callable[[int], object],
    ) -> None:
        self._predictor, self._paths, self._start = predictor, paths, start
        self._frames, self._tick = frames, tick
        self._bounds = np.array([(key(path).low, key(path).high) for path in paths]).T
        self._scales = np.where(start != 0, np.abs(start), 1)
        self._steps = np.array(
            [_WIDE_STEP if path.endswith(_REACHES) else _FINE_STEP for path in paths]
        )

    def _residuals(self, values: Doubles) -> Doubles:
        predicted = self._predictor.predict(
            dict(zip(self._paths, values.tolist(), strict=True)), self._frames
        )
        self._tick(1)
        return (predicted - self._predictor.observed)[self._frames]

    def _effects(self, values: Doubles) -> Doubles:
        """The change of each residual with each key, along a last axis. 0 if unknown."""
        columns = []
        for k, step in enumerate(
            np.diag(self._steps * np.maximum(np.abs(values), 0.1 * self._scales))
        ):
            below, above = np.clip([values - step, values + step], *self._bounds)
            columns.append((self._residuals(above) - self._residuals(below)) / (above - below)[k])
        effects: Doubles = np.nan_to_num(np.stack(columns, axis=-1))
        return effects

    def _solve(
        self, reduce: Callable[[Doubles], Doubles], start: Doubles, tolerance: float
    ) -> tuple[Doubles, bool]:
        """Makes a linear function of the residuals as small as it can be."""
        from scipy.optimize import least_squares

        def residuals(values: Doubles) -> Doubles:
            return reduce(np.nan_to_num(self._residuals(values)))

        def slopes(values: Doubles) -> Doubles:
            return reduce(self._effects(values))

        solution = least_squares(
            residuals,
            start,
            slopes,
            bounds=(self._bounds[0], self._bounds[1]),
            method="dogbox",
            x_scale=self._scales,
            xtol=1e-3,
            ftol=tolerance,
            gtol=None,
            max_nfev=_MOST_ROUNDS,
        )
        return solution.x, solution.status > 0

    def estimate(self, lag: int | None) -> Estimate:
        """With a lag of 0 it is plain least squares."""
        self._check_effects()
        values, settled = self._solve(
            lambda rows: rows.reshape(-1, *rows.shape[3:]), self._start, 1e-5
        )
        effects = self._effects(values)
        used = LEAST_LAG if lag is None else lag
        if used:
            values, settled = self._solve_with(_instruments(effects, used), values)
        if lag is None and (used := _fading_lag(self._residuals(values))) > LEAST_LAG:
            values, settled = self._solve_with(_instruments(effects, used), values)
        return Estimate(
            values, self._covariance(values, _instruments(effects, used)), settled, used
        )

    def _solve_with(self, instruments: Doubles, start: Doubles) -> tuple[Doubles, bool]:
        return self._solve(
            lambda rows: np.tensordot(instruments, rows, ([0, 1, 2], [0, 1, 2])), start, 1e-3
        )

    def effective_paths(self) -> list[str]:
        """Those that change some prediction, near their starting values."""
        effects = self._effects(self._start)
        return [path for k, path in enumerate(self._paths) if effects[..., k].any()]

    def _check_effects(self) -> None:
        effective = self.effective_paths()
        for path in self._paths:
            if path not in effective:
                hint = _HINTS.get(path.rpartition(".")[2], "")
                raise Error(f"{path} can't be fitted: it changes no animal's next step{hint}")

    def _covariance(self, values: Doubles, instruments: Doubles) -> Doubles:
        """The jackknife's: how the estimate moves as each block of frames is left out."""
        moments = np.einsum("fapk,fap->fk", instruments, np.nan_to_num(self._residuals(values)))
        slopes = np.einsum("fapk,fapl->fkl", instruments, self._effects(values))
        try:
            moves = [
                np.linalg.solve(
                    slopes.sum(axis=0) - slopes[block].sum(axis=0), moments[block].sum(axis=0)
                )
                for block in np.array_split(np.arange(len(moments)), BLOCKS)
            ]
        except np.linalg.LinAlgError:
            return np.full(slopes.shape[1:], np.inf)
        covariance: Doubles = np.atleast_2d(np.cov(moves, rowvar=False, bias=True)) * (BLOCKS - 1)
        return covariance
