"""A fast, exact flocking engine.

>>> import volery
>>> world = volery.World("classic", {"species.boid.count": 500})
>>> world.run(100, every=10).positions.shape
(11, 500, 2)
"""

from ._charts import plot_sweep
from ._measures import MEASURES, Correlation, correlation, measure
from ._native import Error, simd_targets, version
from ._run import Run
from ._scene import Scene, scenes
from ._sweep import sweep
from ._tree import Tree
from ._world import Explanation, World

__version__ = version()

__all__ = [
    "MEASURES",
    "Correlation",
    "Error",
    "Explanation",
    "Run",
    "Scene",
    "Tree",
    "World",
    "correlation",
    "measure",
    "plot_sweep",
    "scenes",
    "simd_targets",
    "sweep",
]
