"""Turns a function of the distance into the table that a pair rule holds."""

from collections.abc import Callable
from typing import Any

import numpy as np

from . import _native
from ._keys import key
from ._native import Error

_KNOTS = 1025


def tabulated(scene: _native.Scene, path: str, function: Callable[[float], Any]) -> list[float]:
    """Its values from 0 to the rule's radius. Where it has none at 0, the next one stands in."""
    info, radius = key(path), f"{path.rpartition('.')[0]}.radius"
    if info.type != "numbers":
        raise TypeError(f"{path} can't be a function: only a pair rule's pull and align can")
    # A radius that followed another key would stretch the table unnoticed.
    if not scene.is_set(radius):
        raise Error(f"{path} is a function, so {radius} must be given")
    distances = np.linspace(0, scene.get(radius), _KNOTS)
    with np.errstate(all="ignore"):
        values = [_at_zero(function), *(float(function(each)) for each in distances[1:])]
    if not np.isfinite(values[0]):
        values[0] = values[1]
    for distance, value in zip(distances[::-1], values[::-1], strict=True):
        if not info.low <= value <= info.high:
            raise Error(
                f"{path} is {value:g} at a distance of {distance:g}; "
                f"it must be within ±{info.high:g}, as np.clip can make it"
            )
    return values


def _at_zero(function: Callable[[float], Any]) -> float:
    try:
        return float(function(np.float64(0)))
    except (ZeroDivisionError, ValueError):  # as from math.log
        return np.nan
