"""Neighbor queries in any number of dimensions."""

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, Ids, floats, rows, whole
from ._native import Error


class Tree:
    """Exact neighbor queries over points in 1 to 8 dimensions, by the engine's 2^N-ary tree.

    Args:
        points: The shape is (n, dimensions). They are copied, as 32-bit floats.
    """

    __module__ = "volery"

    def __init__(self, points: ArrayLike) -> None:
        self._points = floats("points", points).copy()
        if self._points.ndim != 2:
            raise Error(f"points must have the shape (n, dimensions), not {self._points.shape}")
        self._native = _native.Tree(self._points)

    def __reduce__(self) -> tuple[type["Tree"], tuple[Floats]]:
        return type(self), (self._points,)

    def __repr__(self) -> str:
        return "<volery.Tree of {:,} points in {}D>".format(*self._points.shape)

    def nearest(self, points: ArrayLike, k: int = 1) -> tuple[Ids, Floats]:
        """The indices and distances of the `k` closest points, the closest first.

        Both have a row for each of `points`, unless that is one point alone. Ties go to the lower
        index, and `k` is cut down to the size of the tree.
        """
        queries = rows("points", points, self._points.shape[1])
        shape = (len(queries), min(whole("k", k), len(self._points)))
        found, distances = np.empty(shape, np.uint32), np.empty(shape, np.float32)
        done = 0
        while done < len(queries):
            done += self._native.nearest_briefly(queries[done:], found[done:], distances[done:])
        return (
            (found[0], distances[0])
            if np.shape(points) == queries.shape[1:]
            else (found, distances)
        )

    def within(self, point: ArrayLike, radius: float) -> tuple[Ids, Floats]:
        """The indices and distances of the points closer than `radius`, the closest first."""
        query = floats("point", point)
        if query.shape != self._points.shape[1:]:
            raise Error(f"point must have the shape {self._points.shape[1:]}, not {query.shape}")
        found, distances = self._native.within(query, radius)
        order = np.lexsort((found, distances))
        return found[order], distances[order]
