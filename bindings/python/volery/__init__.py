"""A fast, exact flocking engine.

>>> import volery
>>> world = volery.World("classic", {"species.boid.count": 500})
>>> world.run(100, every=10).positions.shape
(11, 500, 2)
"""

from ._baked_model import BakedModel
from ._charts import plot_sweep
from ._fit import Fit, fit
from ._keys import KeyInfo, key, keys
from ._measures import MEASURES, Correlation, correlation, measure
from ._native import Error, gpu_devices, simd_targets, version
from ._readings import Boid, Convention, Explanation, Hit, Placement, Poses
from ._recorder import Recorder
from ._run import Run
from ._scene import Scene, scenes
from ._sweep import sweep
from ._tracks import Tracks
from ._tree import Tree
from ._world import World

__version__ = version()

__all__ = [
    "MEASURES",
    "BakedModel",
    "Boid",
    "Convention",
    "Correlation",
    "Error",
    "Explanation",
    "Fit",
    "Hit",
    "KeyInfo",
    "Placement",
    "Poses",
    "Recorder",
    "Run",
    "Scene",
    "Tracks",
    "Tree",
    "World",
    "correlation",
    "fit",
    "gpu_devices",
    "key",
    "keys",
    "measure",
    "plot_sweep",
    "scenes",
    "simd_targets",
    "sweep",
]
