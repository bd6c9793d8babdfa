"""Turns what users pass into the exact arrays and numbers that the native module takes."""

import math
import operator
from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import Error

Floats = NDArray[np.float32]
Ids = NDArray[np.uint32]
Columns = dict[str, NDArray[Any]]

_Scalar = TypeVar("_Scalar", bound=np.generic)


def whole(name: str, value: SupportsIndex, least: int = 0, most: int = 2**63 - 1) -> int:
    """Checks a count."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if not least <= number <= most:
        raise Error(f"{name} must be from {least} to {most:,}, not {number}")
    return number


def check_fps(fps: float | None) -> None:
    if fps is not None and not 0 < fps < math.inf:
        raise Error(f"fps must be a number above 0, not {fps}")


def numbers(name: str, values: ArrayLike) -> NDArray[Any]:
    """Real numbers of any width, with NaN for those that are masked."""
    try:
        array = np.asanyarray(values)
        if array.dtype.kind == "O":
            array = array.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise Error(f"{name} must be an array of numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise Error(f"{name} must be real numbers, not {array.dtype}")
    if isinstance(array, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(array), np.nan, array.data)
    return np.asarray(array)


def floats(name: str, values: ArrayLike) -> Floats:
    """Packed 32-bit floats. What is too large becomes infinite, for the engine to refuse."""
    with np.errstate(over="ignore"):
        return np.asarray(numbers(name, values), np.float32, order="C")


def rows(name: str, values: ArrayLike, width: int) -> Floats:
    """Any number of points. One point may stand alone."""
    array = floats(name, values)
    if array.shape in [(0,), (width,)]:
        return array.reshape(-1, width)
    if array.ndim != 2 or array.shape[1] != width:
        raise Error(f"{name} must have the shape (n, {width}), not {array.shape}")
    return array


def grid(name: str, values: ArrayLike) -> tuple[Floats, int]:
    """A 2D array and its number of columns. Masked entries become NaN."""
    array = floats(
        name,
        np.ma.filled(values.astype(float), np.nan)
        if isinstance(values, np.ma.MaskedArray)
        else values,
    )
    if array.ndim != 2:
        raise Error(f"{name} must have the shape (rows, columns), not {array.shape}")
    return array, array.shape[1]


def point_in_3d(name: str, values: ArrayLike, dimensions: int) -> list[float]:
    """One point, with 0 for the z that a flat one lacks."""
    point = floats(name, values)
    if point.shape not in [(dimensions,), (1, dimensions)]:
        raise Error(
            f"{name} must be one point of {dimensions} numbers, not of the shape {point.shape}"
        )
    return [*point.ravel().tolist(), 0.0][:3]


def per_boid(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    """One entry for each boid, or one for all of them."""
    array = floats(name, values)
    if array.shape not in [shape, shape[1:], ()]:
        raise Error(f"{name} must have the shape {shape}, one entry per boid, not {array.shape}")
    return np.ascontiguousarray(np.broadcast_to(array, shape))


def indices(name: str, values: ArrayLike) -> Ids:
    """Whole numbers that fit 32 bits, in one row."""
    array = np.asarray(values).ravel()
    if array.size and array.dtype.kind not in "iu":
        raise Error(f"{name} must be whole numbers, not {array.dtype}")
    wrong = array[(array < 0) | (array >= 2**32)]
    if wrong.size:
        raise Error(f"{name} must be from 0 to {2**32 - 1}, not {wrong[0]}")
    return array.astype(np.uint32)


def read_only(array: NDArray[_Scalar]) -> NDArray[_Scalar]:
    """Makes a write to a copy fail, where it would seem to change a world and do nothing."""
    array.flags.writeable = False
    return array
